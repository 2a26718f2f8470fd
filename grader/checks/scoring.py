"""Turns each check's outcome into points."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from grader.checks.judging import Outcomes
from grader.checks.model import CheckResult, Finding, Outcome
from grader.checks.registry import CheckType
from grader.course.rubric import Check, Rubric
from grader.course.spec import Wording
from grader.language import Message, catalogue, say, verbatim


@dataclass(frozen=True)
class Scores:
    checks: tuple[CheckResult, ...]
    remarks: tuple[Finding, ...]


def score(outcomes: Outcomes, rubric: Rubric, types: Mapping[str, CheckType], language: str) -> Scores:
    results, remarks, causes = [], list(outcomes.remarks), set[str]()
    for check in rubric.checks:
        outcome = outcomes.by_check[check.entry.id]
        if check.entry.points:
            results.append(_result(check, types[check.type], _followed_through(outcome, causes), language))
        else:
            remarks += outcome.findings
    return Scores(tuple(results), tuple(remarks))


def _followed_through(outcome: Outcome, earlier: set[str]) -> Outcome:
    """Forgive the mistakes that an earlier check has charged for, and note this one's."""
    repeated = [item for item in outcome.items if item.met is False and item.cause in earlier]
    items = [
        replace(i, met=True, why=say("checks.counted_once")) if i in repeated else i for i in outcome.items
    ]
    earlier.update(item.cause for item in items if item.cause)
    findings = [f for f in outcome.findings if not any(f.message == item.why for item in repeated)]
    return Outcome(tuple(items), tuple(findings))


def _result(check: Check, kind: CheckType, outcome: Outcome, language: str) -> CheckResult:
    entry, items = check.entry, outcome.items
    status, right = outcome.status, sum(item.met is True for item in items)
    if not entry.partial and any(item.met is False for item in items):
        status, right = "failed", 0
    points = None if status == "review" else round(entry.points * right / len(items), 2)
    manual = check.type == "manual"
    title = entry.title or (check.spec if manual else None)
    default = f"checks.title_{check.type}"
    reasons = (item.why for met in (False, None) for item in items if item.met is met and item.why)
    return CheckResult(
        entry.id,
        _in(language, title) if title else say(default) if default in catalogue("en") else verbatim(entry.id),
        entry.group or kind.group, status, points, entry.points,
        next(reasons, say("checks.passed" if items else "checks.manual")),
        items=() if manual else items,
        findings=tuple(_one_of_each(outcome)),
        hint=_in(language, entry.hint) if entry.hint and status in ("failed", "partial") else None,
        manual=manual, hidden=entry.hidden,
    )  # fmt: skip


def _one_of_each(outcome: Outcome) -> Iterator[Finding]:
    """A slip in a helper shows in every model's value; one finding names it."""
    causes: set[str] = set()
    for index, finding in enumerate(outcome.findings):
        cause = next((item.cause for item in outcome.items if item.why == finding.message), "")
        if cause not in causes and finding not in outcome.findings[:index]:
            yield finding
        causes |= {cause} - {""}


def title_of(rubric: Rubric, language: str) -> Message:
    return _in(language, rubric.header.title or rubric.name)


def _in(language: str, text: Wording) -> Message:
    return verbatim(text if isinstance(text, str) else text.get(language) or next(iter(text.values()), ""))
