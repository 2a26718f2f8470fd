"""From what the page sends to marks."""

import re
from dataclasses import dataclass

from grader.gradebook.book import Gradebook
from grader.gradebook.final import markable_checks
from grader.gradebook.marks import COMMENT, Mark, finding_target
from grader.language import Message, say


class RefusedError(Exception):
    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Decision:
    assignment: str
    student: str
    target: str
    # What the assistant was looking at. The class may have been graded again since.
    content_hash: str
    max_points: float = 0
    points: str = ""  # as typed; empty leaves the automatic result
    comment: str = ""
    dismissed: bool = False


def as_mark(decision: Decision, book: Gradebook, by: str) -> Mark:
    result = book.automatic_result((decision.assignment, decision.student))
    if result is None or result.content_hash != decision.content_hash:
        raise RefusedError(say("review.outdated"))
    worth = {check.id: check.max_points for check in markable_checks(result)}
    worth |= dict.fromkeys([COMMENT, *map(finding_target, result.findings)], 0)
    if worth.get(decision.target) != decision.max_points:
        raise RefusedError(say("review.outdated"))
    return Mark(
        decision.assignment,
        decision.student,
        decision.target,
        decision.content_hash,
        by,
        result.source,
        points=_points(decision.points.strip(), decision.max_points),
        max_points=decision.max_points,
        comment=decision.comment.strip(),
        dismissed=decision.dismissed,
    )


def _points(typed: str, max_points: float) -> float | None:
    if not typed:
        return None
    if re.fullmatch(r"[0-9]*[.,]?[0-9]+", typed) and (points := float(typed.replace(",", "."))) <= max_points:
        return points
    raise RefusedError(say("review.bad_points", of=max_points))
