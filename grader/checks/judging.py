"""Runs a rubric's checks on one case."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.gate import Sight
from grader.checks.model import Finding, Outcome, Scope
from grader.checks.observing import unsure
from grader.checks.remarks import remarks
from grader.checks.rules.running import check_runs
from grader.course.rubric import Check
from grader.language import say, verbatim

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcomes:
    by_check: dict[str, Outcome]
    remarks: list[Finding]
    sight: Sight = field(default_factory=Sight)


def judge(case: Case, witness: Case | None, types: Mapping[str, CheckType]) -> Outcomes:
    """`witness` is a second view of the same work, which can only pass a check that is open."""
    outcomes = {}
    with np.errstate(all="ignore"):
        if witness and witness.observed and not _is_met(check_runs(True, witness)):
            witness = None  # a report's code confirms nothing unless it runs and prints what the report does
        for check in case.rubric.checks:
            outcome = _outcome(types[check.type], check, case)
            if witness and any(item.met is None for item in outcome.items):
                second = _outcome(types[check.type], check, witness)
                outcome = second if _is_met(second) else outcome
            outcomes[check.entry.id] = outcome
        return Outcomes(outcomes, remarks(case), _sight(case))


def _is_met(outcome: Outcome) -> bool:
    return all(item.met for item in outcome.items)


def _sight(case: Case) -> Sight:
    unseen = {scope: reason for scope in get_args(Scope) if (reason := case.blind(scope))}
    given = (block.place for block in case.evidence.document.code if case.handout.gave_code(block.text))
    return Sight(unseen, tuple(given))


def _outcome(kind: CheckType, check: Check, case: Case) -> Outcome:
    try:
        return kind.check(check.spec, case)
    except Exception as error:  # our fault is never the student's
        log.debug("check %s failed", check.entry.id, exc_info=True)
        why = say("checks.crashed", error=f"{type(error).__name__}: {error}")
        return unsure(verbatim(check.entry.id), why)
