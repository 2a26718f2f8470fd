"""A person's marks, and the final result that they make of an automatic one."""

import math
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from grader.checks.model import CheckResult, Finding, Marked, Result, Status
from grader.gradebook.records import digest
from grader.language import say

# Targets that are not a rubric's checks. A finding's target comes from `finding_target`.
WHOLE = ":whole"  # the one check of a submission that could not be checked
COMMENT = ":comment"  # a comment on the whole work
WHOLE_POINTS = 100


@dataclass(frozen=True)
class Mark:
    """One decision, never changed or deleted: a later mark names it in `replaces`.

    So histories merge in any order, and two marks made without sight of each other both stand.
    """

    assignment: str  # empty when it was not recognised
    student: str  # `Student.key`
    target: str  # a check's id, `WHOLE`, `COMMENT` or a finding
    content_hash: str  # of the work that the person saw
    by: str
    source: str = ""  # of that work
    points: float | None = None  # None leaves the automatic result
    max_points: float = 0  # what the check was worth then
    comment: str = ""
    dismissed: bool = False
    replaces: tuple[str, ...] = ()
    at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def validate(self) -> None:
        """Raises ValueError for what no review page could have recorded."""
        datetime.fromisoformat(self.at)
        if not 0 <= (self.points or 0) <= self.max_points < math.inf:
            raise ValueError(f"{self.points} of {self.max_points} points")

    def points_of(self, max_points: float) -> float | None:
        """The same share of what the check is worth now."""
        if self.points is None or max_points == self.max_points:
            return self.points
        if self.points == self.max_points:
            return max_points if self.points else None
        return round(self.points / self.max_points * max_points, 2)


def finding_target(finding: Finding) -> str:
    """A name for a finding that outlives a renamed file and an edited tolerance."""
    place, message = finding.place, finding.message
    words = [value for value in message.values.values() if not isinstance(value, float)]
    return ":finding:" + digest(finding.kind, place.cell, place.line, finding.quote, message.key, words)


def standing(history: Sequence[Mark]) -> dict[str, list[Mark]]:
    """One submission's marks that nothing replaces, by target, oldest first."""
    replaced = {earlier for mark in history for earlier in mark.replaces}
    marks = defaultdict(list)
    for mark in sorted(history, key=lambda mark: (mark.at, mark.id)):
        if mark.id not in replaced:
            marks[mark.target].append(mark)
    return dict(marks)


def in_conflict(marks: Sequence[Mark]) -> bool:
    worth = marks[-1].max_points if marks else 0
    return len({mark.points_of(worth) for mark in marks} - {None}) > 1


def is_dismissed(finding: Finding, marks: dict[str, list[Mark]]) -> bool:
    return bool(marks) and any(mark.dismissed for mark in marks.get(finding_target(finding), ()))


def joined_comments(marks: Iterable[Mark]) -> str:
    return "\n".join(dict.fromkeys(mark.comment for mark in marks if mark.comment))


def markable_checks(result: Result) -> tuple[CheckResult, ...]:
    """Work that could not be checked is one question for a person, never a zero."""
    title, message = say("review.whole_title"), say("review.whole_message")
    whole = CheckResult(WHOLE, title, "execution", "review", None, WHOLE_POINTS, message, manual=True)
    return result.checks or (whole,)


def apply_marks(result: Result, history: Sequence[Mark] = ()) -> Result:
    if result.checks and not history:
        return result
    marks = standing(history)
    dismissed = tuple(finding for finding in result.findings if is_dismissed(finding, marks))
    checks = tuple(
        _with_marks(_without(check, dismissed), marks.get(check.id, []), result.content_hash)
        for check in markable_checks(result)
    )
    return replace(
        result,
        checks=checks,
        remarks=tuple(finding for finding in result.remarks if finding not in dismissed),
        comment=joined_comments(marks.get(COMMENT, [])),
        dismissed=dismissed,
    )


def _without(check: CheckResult, dismissed: Sequence[Finding]) -> CheckResult:
    """Points that were lost to a withdrawn accusation are for a person to decide."""
    withdrawn = [finding.message for finding in check.findings if finding in dismissed]
    if not withdrawn:
        return check
    findings = tuple(finding for finding in check.findings if finding not in dismissed)
    # One finding may stand for several items, so with the last finding they all go.
    items = tuple(
        replace(item, met=None, why=None)
        if item.met is False and (item.why in withdrawn or not findings)
        else item
        for item in check.items
    )
    check = replace(check, findings=findings, items=items)
    if check.status == "passed":
        return check
    return replace(check, status="review", points=None, message=say("review.after_dismissal"))


def _with_marks(check: CheckResult, marks: Sequence[Mark], content_hash: str) -> CheckResult:
    if in_conflict(marks):
        return replace(check, status="review", points=None, message=say("review.in_conflict"))
    deciding = [mark for mark in marks if mark.points_of(check.max_points) is not None]
    said = deciding or [mark for mark in marks if mark.comment]
    if not said:
        return check
    last = said[-1]
    stale = all(mark.content_hash != content_hash for mark in said)
    check = replace(check, mark=Marked(last.by, last.at, joined_comments(marks), bool(deciding), stale))
    points = last.points_of(check.max_points)
    if points is None:
        return check
    status: Status = "passed" if points >= check.max_points else "partial" if points else "failed"
    return replace(check, status=status, points=points, message=say("review.marked_by", by=last.by))
