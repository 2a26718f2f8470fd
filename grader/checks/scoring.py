"""Takes each check's outcome through the gate, and words the result as the rubric does."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.checks.check_type import CheckType
from grader.checks.gate import Decision, decide
from grader.checks.judging import Outcomes
from grader.checks.model import CheckResult, Finding, Item
from grader.checks.rules.manual import criterion_of
from grader.checks.wording import known_or
from grader.course.rubric import Check, Rubric
from grader.course.spec import Wording
from grader.language import Message, say, verbatim


@dataclass(frozen=True)
class Scores:
    checks: tuple[CheckResult, ...]
    remarks: tuple[Finding, ...]


def score(outcomes: Outcomes, rubric: Rubric, types: Mapping[str, CheckType], language: str) -> Scores:
    results, remarks, charged = [], list(outcomes.remarks), set[str]()
    for check in rubric.checks:
        entry = check.entry
        decision = decide(
            outcomes.by_check[entry.id], outcomes.sight, entry.points,
            partial=entry.partial, charged=charged if entry.points else set(), confirm=entry.confirm,
        )  # fmt: skip
        if entry.points:
            results.append(_result(check, types[check.type], decision, language))
        else:
            remarks += decision.findings
    return Scores(tuple(results), tuple(remarks))


def _result(check: Check, kind: CheckType, decision: Decision, language: str) -> CheckResult:
    entry, manual = check.entry, check.type == "manual"
    title = entry.title or (criterion_of(check.spec).text if manual else None)
    unmet = [item for item in decision.items if not item.met and item.why]
    gravest = min(unmet, key=_mildness, default=None)
    falls_short = any(False in (item.met, item.likely) for item in decision.items)
    return CheckResult(
        entry.id,
        _worded(language, title) if title else known_or(f"checks.title_{check.type}", entry.id),
        entry.group or kind.group, decision.status, decision.points, entry.points,
        (gravest and gravest.why) or say("checks.passed" if decision.items else "checks.manual"),
        items=() if manual else decision.items,
        findings=decision.findings,
        hint=_worded(language, entry.hint) if entry.hint and falls_short else None,
        manual=manual, hidden=entry.hidden, suggested_points=decision.suggested_points,
    )  # fmt: skip


def _mildness(item: Item) -> tuple[bool, bool, bool]:
    """Order items for the check's message: a loss, a likely loss, then a doubt about something seen."""
    return item.met is None, item.likely is not False, item.met is None and item.absent is not None


def title_of(rubric: Rubric, language: str) -> Message:
    return _worded(language, rubric.header.title or rubric.name)


def _worded(language: str, text: Wording) -> Message:
    return verbatim(text if isinstance(text, str) else text.get(language) or next(iter(text.values()), ""))
