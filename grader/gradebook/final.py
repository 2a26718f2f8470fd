"""The final result that a person's marks make of an automatic one."""

from collections.abc import Sequence
from dataclasses import replace

from grader.checks.model import Adjustment, Annotation, CheckResult, Finding, Item, Marked, Result, Status
from grader.gradebook.items import ItemEdit, item_now, latest_items, points_of_items, rescaled
from grader.gradebook.marks import (
    ADJUSTMENT,
    ANNOTATION,
    COMMENT,
    WHOLE,
    WHOLE_POINTS,
    Mark,
    finding_target,
    in_conflict,
    joined_comments,
    standing,
)
from grader.language import say

Marks = dict[str, list[Mark]]  # by target


def markable_checks(result: Result) -> tuple[CheckResult, ...]:
    """Work that could not be checked is one question for a person, never a zero."""
    title, message = say("review.whole_title"), say("review.whole_message")
    whole = CheckResult(WHOLE, title, "execution", "review", None, WHOLE_POINTS, message, manual=True)
    return result.checks or (whole,)


def counting_marks(result: Result, history: Sequence[Mark], edits: Sequence[ItemEdit] = ()) -> Marks:
    """Those that stand, with their items as they are now. One on this very work outranks the others."""
    checks = {check.id: check for check in markable_checks(result)}
    counting = {}
    for target, marks in standing(history).items():
        marks = [mark for mark in marks if mark.content_hash == result.content_hash] or marks
        counting[target] = [_with_items_now(mark, checks.get(target), edits) for mark in marks]
    return counting


def apply_marks(result: Result, history: Sequence[Mark] = (), edits: Sequence[ItemEdit] = ()) -> Result:
    if result.checks and not history and not edits:
        return result
    marks = counting_marks(result, history, edits)
    checks = tuple(
        _final_check(check, marks, edits, result.content_hash) for check in markable_checks(result)
    )
    final = replace(result, checks=checks, remarks=_upheld(result.remarks, marks))
    remaining = {finding_target(finding) for finding in final.findings}
    return replace(
        final,
        comment=joined_comments(marks.get(COMMENT, [])),
        dismissed=tuple(finding for finding in result.findings if finding_target(finding) not in remaining),
        annotations=tuple(
            Annotation(
                mark.comment, mark.place, mark.quote, mark.by, mark.content_hash != result.content_hash
            )
            for mark in additions(marks, ANNOTATION)
        ),
        adjustments=tuple(
            Adjustment(mark.adjustment, mark.comment, mark.by) for mark in additions(marks, ADJUSTMENT)
        ),
    )


def additions(marks: Marks, kind: str) -> list[Mark]:
    """The annotations, or the adjustments, that nobody has taken back."""
    return [some[-1] for target, some in marks.items() if target.startswith(kind) and some[-1].comment]


def is_dismissed(finding: Finding, marks: Marks) -> bool:
    return any(mark.dismissed for mark in marks.get(finding_target(finding), ()))


def is_stale(mark: Mark, check: CheckResult, content_hash: str) -> bool:
    return mark.content_hash != content_hash and not (mark.evidence and mark.evidence == check.evidence)


def _with_items_now(mark: Mark, check: CheckResult | None, edits: Sequence[ItemEdit]) -> Mark:
    if not (mark.items and check):
        return mark
    latest, worth = latest_items(check, edits), check.max_points
    items = tuple(item_now(rescaled(item, mark.max_points, worth), latest) for item in mark.items)
    return replace(mark, items=items, points=points_of_items(items, worth), max_points=worth)


def _upheld(findings: Sequence[Finding], marks: Marks) -> tuple[Finding, ...]:
    confirmed = {target for some in marks.values() for mark in some for target in mark.confirmed}
    return tuple(
        replace(finding, certain=True) if finding_target(finding) in confirmed else finding
        for finding in findings
        if not is_dismissed(finding, marks)
    )


def _final_check(
    check: CheckResult, marks: Marks, edits: Sequence[ItemEdit], content_hash: str
) -> CheckResult:
    offered = tuple(each.item for each in latest_items(check, edits).values() if not each.is_retired)
    check, own = replace(_without_dismissed(check, marks), marking_items=offered), marks.get(check.id, [])
    if in_conflict(own):
        return _reopened(check, "review.in_conflict")
    deciding = [mark for mark in own if mark.points_of(check.max_points) is not None]
    said = deciding or [mark for mark in own if mark.comment]
    if not said:
        return check
    last, stale = said[-1], all(is_stale(mark, check, content_hash) for mark in said)
    marked = Marked(last.by, last.at, joined_comments(own), bool(deciding), stale, last.items)
    return _decided(replace(check, mark=marked), last)


def _decided(check: CheckResult, mark: Mark) -> CheckResult:
    points = mark.points_of(check.max_points)
    if points is None:
        return check
    status: Status = "passed" if points >= check.max_points else "partial" if points else "failed"
    if status == "passed":
        check = replace(check, findings=(), items=tuple(map(_granted, check.items)), hint=None)
    elif mark.verdict:
        is_accepted = mark.verdict == "accepted"
        findings = tuple(finding for finding in check.findings if finding.certain or is_accepted)
        check = replace(check, findings=findings, items=answered(check, is_accepted=is_accepted))
    message = say("review.marked_by", by=mark.by)
    return replace(check, status=status, points=points, suggested_points=None, message=message)


def answered(check: CheckResult, *, is_accepted: bool) -> tuple[Item, ...]:
    """The items once the suggestion is answered."""
    denied = _denied_by_rejection([item for item in check.items if item.met is None])

    def answer(item: Item) -> Item:
        is_met = item.likely if is_accepted else item not in denied
        return _granted(item) if is_met else replace(item, met=is_met)

    return tuple(answer(item) if item.met is None else item for item in check.items)


def _denied_by_rejection(undecided: list[Item]) -> list[Item]:
    """Rejecting a suspected fault denies nothing. Rejecting a pass denies what was seen and doubted.

    What merely could not be seen is denied only when there is nothing else to reject.
    """
    if any(item.likely is False for item in undecided):
        return []
    return [item for item in undecided if not item.absent] or undecided


def points_if_rejected(check: CheckResult) -> float:
    answers = [item.met for item in answered(check, is_accepted=False)]
    earned = answers.count(True) / len(answers) if answers else float(not check.suggested_points)
    return round(check.max_points * (earned if check.partial else earned == 1), 2)


def _granted(item: Item) -> Item:
    return item if item.met else replace(item, met=True, why=None, expected=None, kind="", likely=None)


def _without_dismissed(check: CheckResult, marks: Marks) -> CheckResult:
    """Points that were lost to a withdrawn accusation are for a person to decide."""
    findings = _upheld(check.findings, marks)
    withdrawn = [finding.message for finding in check.findings if is_dismissed(finding, marks)]
    if not withdrawn:
        return replace(check, findings=findings)
    # One finding may stand for several items, so with the last finding they all go.
    items = tuple(
        replace(item, met=None, why=None, likely=True)
        if False in (item.met, item.likely) and (item.why in withdrawn or not findings)
        else item
        for item in check.items
    )
    check = replace(check, findings=findings, items=items)
    return check if check.status == "passed" else _reopened(check, "review.after_dismissal")


def _reopened(check: CheckResult, why: str) -> CheckResult:
    return replace(check, status="review", points=None, suggested_points=None, message=say(why))
