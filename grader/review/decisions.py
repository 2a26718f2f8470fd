"""From what the page sends to marks."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from grader.checks.model import CheckResult, MarkingItem
from grader.document.model import Place
from grader.gradebook.final import points_if_rejected
from grader.gradebook.items import points_of_items
from grader.gradebook.marks import (
    ADJUSTMENT,
    ANNOTATION,
    COMMENT,
    Mark,
    finding_target,
    in_conflict,
    joined_comments,
)
from grader.gradebook.records import digest
from grader.gradebook.together import accepting, mark_on
from grader.language import Message, say
from grader.review.board import Paper

LONGEST_QUOTE = 1000
# `keep` makes the points that stand the person's own, and `follow` takes the model's proposal.
Action = Literal["", "accept", "reject", "full", "keep", "follow", "clear", "dismiss", "confirm"]


class RefusedError(Exception):
    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Decision:
    assignment: str
    student: str
    target: str
    # What the assistant was looking at. The class may have been graded or marked again since.
    content_hash: str
    max_points: float = 0
    seen: str = ""
    replaces: tuple[str, ...] = ()
    # What changes. A field that is None stays as it is.
    action: Action = ""
    points: str | None = None  # as typed; empty leaves the automatic result
    comment: str | None = None
    items: tuple[str, ...] | None = None
    place: Place = field(default_factory=Place)  # of an annotation
    quote: str = ""


def unchanged(paper: Paper, target: str) -> Decision:
    """A decision that changes nothing. The page sends it back with the changes filled in."""
    check, proposal = paper.automatic_check(target), paper.proposals.get(target)
    seen = (
        digest(check.suggested_points, list(map(finding_target, check.findings)), proposal) if check else ""
    )
    return Decision(
        *paper.key, target, paper.automatic.content_hash, check.max_points if check else 0, seen,
        tuple(paper.standing_ids(target)),
    )  # fmt: skip


def as_mark(decision: Decision, paper: Paper | None, by: str) -> Mark:
    if paper is None:
        raise RefusedError(say("review.outdated"))
    _refuse_if_unseen(decision, paper)
    if check := paper.automatic_check(decision.target):
        return _on_check(decision, paper, check, by)
    result, comment = paper.automatic, (decision.comment or "").strip()
    mark = Mark(*paper.key, decision.target, result.content_hash, by, result.source, comment=comment)
    if decision.target == COMMENT or decision.action == "clear":
        return mark
    if decision.target in map(finding_target, result.findings):
        confirmed = (decision.target,) if decision.action == "confirm" else ()
        return replace(mark, dismissed=decision.action == "dismiss", confirmed=confirmed)
    return _addition(decision, mark, paper)


def read_points(typed: str, least: float, most: float) -> float:
    """Read typed points, with a decimal dot or comma, and refuse any outside the bounds."""
    text = typed.strip().replace(",", ".").replace("−", "-")
    if re.fullmatch(r"[+-]?[0-9]*\.?[0-9]+", text) and least <= float(text) <= most:
        return float(text) + 0.0
    raise RefusedError(say("review.bad_points", typed=typed, least=float(least), most=float(most)))


def _refuse_if_unseen(decision: Decision, paper: Paper) -> None:
    now = unchanged(paper, decision.target)
    is_same = (now.content_hash, now.max_points) == (decision.content_hash, decision.max_points)
    if not is_same or decision.seen not in ("", now.seen):
        raise RefusedError(say("review.outdated"))
    if set(now.replaces) != set(decision.replaces):
        marks = paper.marks.get(decision.target)
        raise RefusedError(
            say("review.overtaken", student=paper.label, by=marks[-1].by) if marks else say("review.outdated")
        )


def _addition(decision: Decision, mark: Mark, paper: Paper) -> Mark:
    if not decision.target.startswith((ANNOTATION, ADJUSTMENT)):
        raise RefusedError(say("review.outdated"))
    if not mark.comment:
        raise RefusedError(say("review.needs_words"))
    if decision.target.startswith(ADJUSTMENT):
        most = paper.final.max_score
        return replace(mark, adjustment=read_points(decision.points or "", -most, most))
    if decision.place == Place():
        raise RefusedError(say("review.needs_place"))
    return replace(mark, place=decision.place, quote=decision.quote.strip()[:LONGEST_QUOTE])


def _on_check(decision: Decision, paper: Paper, check: CheckResult, by: str) -> Mark:
    blank, earlier = mark_on(paper.automatic, check, by), paper.marks.get(check.id, [])
    comment = joined_comments(earlier) if decision.comment is None else decision.comment.strip()
    blank = replace(blank, comment=comment)
    if decision.action == "clear":
        return replace(blank, comment="")
    if decision.action == "follow":
        return _following(blank, paper, check)
    if decision.action in ("accept", "reject"):
        return _answering(blank, check, is_accepted=decision.action == "accept")
    if decision.action == "full":
        return replace(blank, points=check.max_points)
    if decision.items is not None:
        return _with_items(blank, decision.items, paper)
    if decision.points is not None:
        return _with_points(blank, decision.points, check)
    return _keeping(blank, earlier, check, confirms=decision.action == "keep")


def _answering(mark: Mark, check: CheckResult, *, is_accepted: bool) -> Mark:
    if check.suggested_points is None:
        raise RefusedError(say("review.no_suggestion"))
    if is_accepted:
        return accepting(mark, check)
    return replace(mark, points=points_if_rejected(check), verdict="rejected")


def _with_points(mark: Mark, typed: str, check: CheckResult) -> Mark:
    points = read_points(typed, 0, check.max_points) if typed.strip() else None
    is_suggested = points is not None and points == check.suggested_points
    return accepting(mark, check) if is_suggested else replace(mark, points=points)


def _with_items(mark: Mark, names: tuple[str, ...], paper: Paper) -> Mark:
    final = paper.final_check(mark.target)
    known: list[MarkingItem] = (
        [*(final.mark.items if final.mark else ()), *final.marking_items] if final else []
    )
    items = tuple({item.id: item for item in known if item.id in names}.values())
    if len(items) < len(set(names)) or sum(item.kind == "level" for item in items) > 1:
        raise RefusedError(say("review.outdated"))
    return replace(mark, items=items, points=points_of_items(items, mark.max_points) if items else None)


def _following(mark: Mark, paper: Paper, check: CheckResult) -> Mark:
    proposal = paper.proposals.get(check.id)
    if not (proposal and proposal.items):
        raise RefusedError(say("review.no_suggestion"))
    return _with_items(replace(mark, comment=mark.comment or proposal.comment), proposal.items, paper)


def _keeping(mark: Mark, earlier: list[Mark], check: CheckResult, *, confirms: bool) -> Mark:
    """Keep the points. A comment alone does not confirm a mark that was given on earlier work."""
    if in_conflict(earlier):
        raise RefusedError(say("review.conflict"))
    last = next((each for each in reversed(earlier) if each.points is not None), None)
    if last is None:
        return replace(mark, points=check.points if confirms else None)
    points = last.points_of(check.max_points)
    mark = replace(mark, points=points, items=last.items, verdict=last.verdict, confirmed=last.confirmed)
    if confirms:
        return mark
    return replace(mark, content_hash=last.content_hash, evidence=last.evidence, from_model=last.from_model)
