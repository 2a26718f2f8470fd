"""Turns each check's outcome into points."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.checks.case import Case
from grader.checks.model import CheckResult, Finding, Item, Outcome, Status
from grader.checks.registry import CheckType
from grader.checks.remarks import remarks
from grader.checks.running import check_runs
from grader.checks.wording import unsure
from grader.course.rubric import Check
from grader.course.spec import Wording
from grader.errors import UserError
from grader.language import Message, catalogue, say, verbatim

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scores:
    checks: tuple[CheckResult, ...]
    remarks: tuple[Finding, ...]


def score(case: Case, witness: Case | None, types: Mapping[str, CheckType], language: str) -> Scores:
    """`witness` is a second view of the same work, which can only pass a check that is open."""
    results, causes = [], set[str]()
    with np.errstate(all="ignore"):
        found = remarks(case)
        if witness and witness.observed and _status(check_runs(True, witness).items) != "passed":
            witness = None  # a report's code confirms nothing unless it runs and prints what the report does
        for check in case.rubric.checks:
            kind = types[check.type]
            outcome = _outcome(kind, check, case)
            if witness and _status(outcome.items) == "review" and not outcome.findings:
                second = _outcome(kind, check, witness)
                outcome = second if _status(second.items) == "passed" else outcome
            if check.entry.points:
                results.append(_result(check, kind, _followed_through(outcome, causes), language))
            else:
                found += outcome.findings
    return Scores(tuple(results), tuple(found))


def _outcome(kind: CheckType, check: Check, case: Case) -> Outcome:
    try:
        return kind.check(check.spec, case)
    except UserError:
        raise
    except Exception as error:  # our fault is never the student's
        log.debug("check %s failed", check.entry.id, exc_info=True)
        return unsure(
            verbatim(check.entry.id), say("checks.crashed", error=f"{type(error).__name__}: {error}")
        )


def _followed_through(outcome: Outcome, earlier: set[str]) -> Outcome:
    """Forgive the mistakes that an earlier check has charged for, and note this one's."""
    repeated = [item for item in outcome.items if item.met is False and item.cause in earlier]
    items = [
        replace(i, met=True, why=say("checks.counted_once")) if i in repeated else i for i in outcome.items
    ]
    earlier.update(item.cause for item in items if item.cause)
    findings = [f for f in outcome.findings if not any(f.message == item.why for item in repeated)]
    return Outcome(tuple(items), tuple(findings))


def _status(items: Sequence[Item]) -> Status:
    states = {item.met for item in items}
    if None in states or not states:
        return "review"
    return "passed" if states == {True} else "failed" if states == {False} else "partial"


def _result(check: Check, kind: CheckType, outcome: Outcome, language: str) -> CheckResult:
    entry, items = check.entry, outcome.items
    status, right = _status(items), sum(item.met is True for item in items)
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


def _in(language: str, text: Wording) -> Message:
    return verbatim(text if isinstance(text, str) else text.get(language) or next(iter(text.values()), ""))
