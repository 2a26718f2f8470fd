"""Runs a rubric's checks on one case."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from grader.checks.case import Case
from grader.checks.model import Finding, Outcome
from grader.checks.registry import CheckType
from grader.checks.remarks import remarks
from grader.checks.running import check_runs
from grader.checks.wording import unsure
from grader.course.rubric import Check
from grader.language import say, verbatim

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcomes:
    by_check: dict[str, Outcome]
    remarks: list[Finding]


def judge(case: Case, witness: Case | None, types: Mapping[str, CheckType]) -> Outcomes:
    """`witness` is a second view of the same work, which can only pass a check that is open."""
    outcomes = {}
    with np.errstate(all="ignore"):
        if witness and witness.observed and check_runs(True, witness).status != "passed":
            witness = None  # a report's code confirms nothing unless it runs and prints what the report does
        for check in case.rubric.checks:
            outcome = _outcome(types[check.type], check, case)
            if witness and outcome.status == "review" and not outcome.findings:
                second = _outcome(types[check.type], check, witness)
                outcome = second if second.status == "passed" else outcome
            outcomes[check.entry.id] = outcome
        return Outcomes(outcomes, remarks(case))


def _outcome(kind: CheckType, check: Check, case: Case) -> Outcome:
    try:
        return kind.check(check.spec, case)
    except Exception as error:  # our fault is never the student's
        log.debug("check %s failed", check.entry.id, exc_info=True)
        why = say("checks.crashed", error=f"{type(error).__name__}: {error}")
        return unsure(verbatim(check.entry.id), why)
