"""Runs a rubric's checks on one case."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.gate import Sight
from grader.checks.model import Finding, Item, Outcome, Scope
from grader.checks.observing import suggested, unsure
from grader.checks.remarks import remarks
from grader.checks.rules.running import check_runs
from grader.checks.suggesting import held_to_the_code, with_suggestions
from grader.checks.wording import model_name
from grader.course.rubric import Check
from grader.course.specs import Grid
from grader.language import say, verbatim

log = logging.getLogger(__name__)
_ABOUT_COLUMNS = ("wrong_data", "target_leak")
_LEAKS = ("target_leak", "preprocessing_leak")


@dataclass(frozen=True)
class Outcomes:
    by_check: dict[str, Outcome]
    remarks: list[Finding]
    sight: Sight = field(default_factory=Sight)


def judge(
    case: Case, witness: Case | None, types: Mapping[str, CheckType], source: Case | None = None
) -> Outcomes:
    """`witness` is a second view of the same work, which can only pass a check that is open.

    `source` has the code to read where the case has none that ran, as behind a knitted report.
    """
    with np.errstate(all="ignore"):
        if witness and witness.observed and not _is_met(check_runs(True, witness)):
            witness = None  # a report's code confirms nothing unless it runs and prints what the report does
        views = _Views(case, witness, source, _sight(case))
        outcomes = {check.entry.id: views.judged(types[check.type], check) for check in case.rubric.checks}
        return Outcomes(outcomes, _remarks(case), views.sight)


@dataclass(frozen=True)
class _Views:
    case: Case
    witness: Case | None
    source: Case | None
    sight: Sight

    def judged(self, kind: CheckType, check: Check) -> Outcome:
        try:
            outcome = self._outcome(kind, check, self.case)
            outcome = with_suggestions(outcome, check, self._with_code(self.case), self.sight.unseen)
            if self.witness and _may_yet_pass(outcome):
                second = self._outcome(kind, check, self.witness)
                if _is_met(second) and not _rests_on_the_unseen(second, self.witness):
                    return replace(second, items=tuple(replace(each, absent=None) for each in second.items))
            return outcome
        except Exception as error:  # our fault is never the student's
            log.debug("check %s failed", check.entry.id, exc_info=True)
            why = say("checks.crashed", error=f"{type(error).__name__}: {error}")
            return unsure(verbatim(check.entry.id), why)

    def _outcome(self, kind: CheckType, check: Check, case: Case) -> Outcome:
        outcome = kind.check(check.spec, case)
        if kind.group in ("execution", "report"):
            return outcome
        outcome = _unless_on_other_data(held_to_the_code(outcome, check, self._with_code(case)), check, case)
        items = (_unless_pictured(_on_what_it_ran(item, case), case) for item in outcome.items)
        return replace(outcome, items=tuple(items))

    def _with_code(self, case: Case) -> Case:
        return case if case.observed and case.evidence.code.cells else self.source or case


def _unless_on_other_data(outcome: Outcome, check: Check, case: Case) -> Outcome:
    """Ask about a requirement that only a model on other data meets, as it may be another exercise's.

    Work that is all on other data has one mistake, which the `data` check charges.
    """
    if case.may_have_left_out_the_task:
        outcome = suggested(outcome)
    asked = case.rubric.select(check.spec) if isinstance(check.spec, Grid) else []
    groups = filter(None, map(case.models, asked))
    stray = next((models[-1] for models in groups if all(map(case.is_on_other_data, models))), None)
    is_whole = not case.trouble.hides_models
    if not stray or (is_whole and all(map(case.is_on_other_data, case.all_models))):
        return outcome
    why = say("data.only_on_other_data", model=model_name(stray), name=list(case.data_spec.set))
    items = (replace(item, met=None, likely=True, why=why) if item.met else item for item in outcome.items)
    return replace(outcome, items=tuple(items))


def _on_what_it_ran(item: Item, case: Case) -> Item:
    """Doubt what was seen in a cell that may have run otherwise for the student.

    It ran here on what a failure left undone, on another copy of the data, or on an import that we guessed.
    """
    guessed = case.trouble.guessed
    if item.met and guessed and (item.place is None or item.place.cell in guessed):
        place = case.evidence.code.place(min(guessed))
        return replace(item, met=None, likely=True, why=say("checks.after_trouble", place=place.message()))
    is_spoiled = item.place is not None and item.place.cell in case.trouble.spoiled
    is_spoiled = is_spoiled or (item.kind in _ABOUT_COLUMNS and case.may_have_other_columns)
    return replace(item, basis="read") if item.met is False and is_spoiled else item


def _unless_pictured(item: Item, case: Case) -> Item:
    """A value that no output shows may be in a screenshot."""
    may_be_pictured = case.has_pictures and item.met is False and item.kind == "missing_metric"
    return replace(item, basis="read") if may_be_pictured else item


def _may_yet_pass(outcome: Outcome) -> bool:
    """It is open, and nothing that was observed or read in the code speaks against it."""
    is_open = any(item.met is None for item in outcome.items)
    is_doubted = any(item.met is False or item.kind in _LEAKS for item in outcome.items)
    return is_open and not is_doubted


def _rests_on_the_unseen(outcome: Outcome, witness: Case) -> bool:
    return any(item.absent and witness.blind(item.absent) for item in outcome.items)


def _remarks(case: Case) -> list[Finding]:
    try:
        return remarks(case)
    except Exception:  # they cost nothing, so no grade waits for them
        log.debug("remarks failed", exc_info=True)
        return []


def _is_met(outcome: Outcome) -> bool:
    return all(item.met for item in outcome.items)


def _sight(case: Case) -> Sight:
    unseen = {scope: reason for scope in get_args(Scope) if (reason := case.blind(scope))}
    given = (block.place for block in case.evidence.document.code if case.handout.gave_code(block.text))
    return Sight(unseen, tuple(given))
