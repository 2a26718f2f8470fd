"""Whose score a re-grade changed, and why."""

from dataclasses import dataclass

from grader.checks.model import CheckResult, Result
from grader.intake.model import Student
from grader.language import Message, say


@dataclass(frozen=True)
class Change:
    student: Student
    assignment: str | None
    old: float
    new: float
    why: Message


def change_between(old: Result, new: Result) -> Change | None:
    if old.content_hash != new.content_hash:
        reasons = [say("review.change_resubmitted")]
    elif old.assignment != new.assignment:
        reasons = [say("review.change_assignment", assignment=new.assignment or "?")]
    else:
        before, after = ({check.id: check for check in result.checks} for result in (old, new))
        reasons = [why for name in before | after if (why := _why(name, before.get(name), after.get(name)))]
        if old.late_penalty != new.late_penalty:
            reasons.append(say("review.change_late", old=old.late_penalty * 100, new=new.late_penalty * 100))
    if not reasons:
        return None
    return Change(new.student, new.assignment, old.score, new.score, say("review.change", reasons=reasons))


def _why(name: str, old: CheckResult | None, new: CheckResult | None) -> Message | None:
    if old and new:
        if (old.points, old.max_points) == (new.points, new.max_points):
            return None
        return say("review.change_points", check=name, old=_points(old), new=_points(new))
    if new:
        return say("review.change_added", check=name, new=_points(new))
    return say("review.change_removed", check=name)


def _points(check: CheckResult) -> Message:
    return say("review.fraction", points="?" if check.points is None else check.points, of=check.max_points)
