"""Where a result stands: what is lost, what is in doubt and what is still open."""

from collections.abc import Iterable
from dataclasses import replace

from grader.checks.model import CheckResult, Finding, Item, Result
from grader.document.model import Place
from grader.language import Message, say


def open_points(result: Result) -> float:
    return sum(check.max_points for check in result.checks if check.points is None)


def has_score(result: Result) -> bool:
    """Whether anything is decided yet. If not, the work has no score, rather than a zero."""
    return open_points(result) < result.max_score


def suggested_score(result: Result) -> float | None:
    """The score if every suggestion is accepted; None when there is no suggestion."""
    if all(check.points is not None or check.suggested_points is None for check in result.checks):
        return None
    accepted = (
        replace(check, points=check.suggested_points) if check.points is None else check
        for check in result.checks
    )
    return replace(result, checks=tuple(accepted)).score


def kinds_of(result: Result) -> dict[str, str]:
    """Each kind of finding, the gravest first, and whether it is a `mistake`, a `doubt` or a `remark`."""
    in_checks = [finding for check in result.checks for finding in check.findings]
    kinds = {finding.kind: "mistake" for finding in in_checks if finding.certain}
    for finding in [*in_checks, *result.remarks]:
        kinds.setdefault(finding.kind, "remark" if finding.certain else "doubt")
    return kinds


def lost(check: CheckResult) -> float:
    return 0 if check.points is None else check.max_points - check.points


def falls_short(check: CheckResult) -> bool:
    """Whether a check lost points, or is open and already holds a certain mistake."""
    return lost(check) > 0 or (check.points is None and any(item.met is False for item in check.items))


def to_fix(result: Result) -> list[CheckResult]:
    """The checks to fix: code that does not run, which often causes the rest, then the costliest."""
    short = (check for check in result.checks if falls_short(check) or (stop_in(check) and check.is_open))
    return sorted(short, key=lambda check: (check.group != "execution", -lost(check)))


def to_look_at(result: Result) -> list[CheckResult]:
    """The open checks that hold a suspected mistake and no certain one."""
    return [
        check
        for check in result.checks
        if check.points is None and not (falls_short(check) or stop_in(check)) and doubts(check)
    ]


def doubts(check: CheckResult) -> list[Finding]:
    """A check's unconfirmed findings or, if it has none, its suspected items as findings."""
    findings = [finding for finding in check.findings if not finding.certain]
    suspected = [item for item in check.items if _is_suspected(item)]
    unnamed = (Finding("", i.why, i.place or Place(), i.quote, False) for i in suspected if i.why)
    return findings or list({repr(finding.message): finding for finding in unnamed}.values())


def _is_suspected(item: Item) -> bool:
    """Whether an item is probably a mistake, and was not merely unseen in a run that was cut short."""
    return item.met is None and item.likely is False and (bool(item.kind) or not item.absent)


def stop_in(check: CheckResult) -> Item | None:
    """The item that says at which cell the code stopped, whoever's fault that is."""
    stops = (item for item in check.items if item.label.key == "checks.runs_label" and not item.met)
    return next((item for item in stops if item.place and (item.place.cell or item.place.line)), None)


def why_not_run(result: Result) -> Message | None:
    """Why the work could not be read or its code stopped, until a person has dealt with that."""
    if result.basis == "nothing" and result.awaits_person:
        return next(iter([*(each.message for each in result.remarks), *reversed(result.notes)]), None)
    stops = (stop_in(check) for check in result.checks if not check.mark)
    return next((stop.why for stop in stops if stop), None)


def as_told(result: Result) -> Result:
    """Reword a result for its student, so that in any template nothing unconfirmed reads as a fact."""
    return replace(result, checks=tuple(map(_check_as_told, result.checks)), remarks=hedged(result.remarks))


def hedged(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(
        each if each.certain else replace(each, message=_suspected(each.message)) for each in findings
    )


def _check_as_told(check: CheckResult) -> CheckResult:
    certain = [finding.message for finding in check.findings if finding.certain]
    suspected = [finding.message for finding in check.findings if not finding.certain]
    items = tuple(_item_as_told(item, certain, suspected, check.points is None) for item in check.items)
    reworded = (new.why for old, new in zip(check.items, items, strict=True) if old.why == check.message)
    message = next(reworded, None) or check.message
    return replace(check, items=items, findings=hedged(check.findings), message=message)


def _item_as_told(item: Item, certain: list[Message], suspected: list[Message], is_open: bool) -> Item:
    if item.met is not None or not item.why:
        return item
    if item.why in certain:  # a person has confirmed it
        return replace(item, met=False)
    if _is_suspected(item) or item.why in suspected:
        return replace(item, why=_suspected(item.why))
    return replace(item, why=say("page.undecided", text=item.why) if is_open else None)


def _suspected(message: Message) -> Message:
    return say("page.suspected", text=message)
