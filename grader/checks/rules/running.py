"""The `runs` check: the code runs to its end, and the saved outputs are its own."""

import re
from typing import Literal

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Item, Outcome
from grader.checks.observing import fault, joined, met, unsure
from grader.checks.staleness import stale_output
from grader.course.spec import Yes
from grader.document.chunks import has_code_elsewhere
from grader.document.code import without_comments
from grader.facts.trouble import Failure
from grader.language import Message, say

_GRAVEST_FIRST = ("own", "suspected", "doubtful")
_BLANK = re.compile(r"_{3}|NotImplementedError")  # left for the student, so no fault of the handout's


def check_runs(spec: Literal[True], case: Case) -> Outcome:
    label = say("checks.runs_label")
    ran, stale = _to_the_end(label, case), stale_output(case)
    if stale is None:
        return ran
    # Another version of a library can change any result, so a difference is never more than a suggestion.
    old, why = stale
    current = fault(say("running.current_label"), "stale_output", why, old.place, old.quote, basis="read")
    return joined([ran, current] if ran.items[0].met else [ran])


def _to_the_end(label: Message, case: Case) -> Outcome:
    failures = [each for each in case.trouble.failures if each.blame != "excused"]
    # What fails in a cell that the handout gave must not hide what fails in the student's own.
    failures.sort(key=lambda each: (_is_given(each, case), _GRAVEST_FIRST.index(each.blame)))
    if failures and _is_given(failures[0], case) and _BLANK.search(failures[0].quote):
        return unsure(label, failures[0].why, failures[0].place, likely=False)
    if failures:
        return _reported(label, failures[0])
    if case.evidence.document.is_source and not _has_own_code(case):
        return fault(label, "cell_error", say("running.nothing_to_run"), basis="read")
    return met(label) if case.observed else unsure(label, case.why_not_run)


def _reported(label: Message, failure: Failure) -> Outcome:
    if failure.is_obstacle:
        place = failure.place if failure.place.cell else None
        return Outcome((Item(label, None, place=place, why=failure.why, quote=failure.quote, likely=True),))
    basis: Literal["observed", "read"] = "observed" if failure.blame == "own" else "read"
    return fault(label, failure.kind, failure.why, failure.place, failure.quote, basis=basis)


def _is_given(failure: Failure, case: Case) -> bool:
    return not failure.is_obstacle and case.is_given(failure.place.cell)


def _has_own_code(case: Case) -> bool:
    code = case.evidence.code
    sources = (source for source in map(code.source, code.cells) if without_comments(source).strip())
    has_children = any(map(has_code_elsewhere, case.evidence.document.code))
    return has_children or not all(map(case.handout.gave_code, sources))


RUNS = CheckType(
    "runs", Yes, "execution", check_runs, "The code runs to its end, and its saved outputs are current."
)
