"""The `test` check: this test was run on these variables, and its values are shown."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from grader.catalog.tests import TESTS, kind_and_method
from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import best_of, fault, joined, met, missing, suspected, unsure
from grader.checks.reported import is_shown_one_sided, may_be_shown, name_of, sighting
from grader.checks.wording import one_of
from grader.course.data_specs import Data
from grader.course.statistics_specs import HypothesisTest
from grader.facts.lineage.overlap import repeated_rows
from grader.facts.lineage.tracing import Source
from grader.facts.measurement import Measurement
from grader.facts.statistics.replayed_tests import replayed_tests
from grader.facts.statistics.summary_measurements import StatisticalTest
from grader.facts.statistics.tested import RESIDUALS, Tested, what_was_tested
from grader.facts.statistics.variables import key
from grader.language import Message, say, verbatim
from grader.linking.literals import typed_in

MOST_TESTS = 100  # of the wanted kind and its relatives, counted from the last
# The calls that turn a statistic into a p-value or a critical value, as a test by hand must.
_DISTRIBUTIONS = {
    "cdf", "sf", "ppf", "isf", "pt", "qt", "pf", "qf", "pchisq", "qchisq", "pnorm", "qnorm", "pbinom",
}  # fmt: skip


@dataclass(frozen=True)
class _Run:
    """One test that the student ran."""

    test: StatisticalTest
    tested: Tested
    values: Sequence[Measurement]

    def of(self, metric: str) -> list[Measurement]:
        return [value for value in self.values if value.metric == metric]


def check_test(spec: HypothesisTest, case: Case) -> Outcome:
    runs = _runs(spec, case)
    right = [run for run in runs if _answers(run, spec)] or _by_hand(spec, case)
    if right:
        return best_of(joined([_as_asked(run, spec, case), _shown(run, spec, case)]) for run in right)
    others = [other for other in case.rubric.specs(HypothesisTest) if other is not spec]
    spare = [run for run in runs if not any(_answers(run, other) for other in others)]
    return _doubt(spec, spare, case) or _absent(spec, spare, case)


def check_rows_tested(spec: Data, label: Message, case: Case) -> Outcome:
    """The largest test holds every complete row, or no repeated one. The others may be of one group."""
    run = {value.model: None for value in case.evidence.measurements}
    test = max((each for each in run if isinstance(each, StatisticalTest)), key=_size, default=None)
    table = next(filter(None, map(case.data.table, spec.set)), None)
    if not (test and table and _size(test)):
        return unsure(label, say("data.rows_unknown"), likely=True)
    complete = table.numbers[np.isfinite(table.numbers).all(axis=1)]
    if spec.distinct and (repeats := _size(test) - len(set(repeated_rows(Source(table).everything)))) > 0:
        why = say("data.duplicates", count=repeats)
        return fault(label, "wrong_data", why, case.place_of(test), test.line, basis="read")
    if not spec.all_rows or _size(test) >= len(np.unique(complete, axis=0)):
        return met(label, place=case.place_of(test))
    why = say("data.other_size", found=_size(test), wanted=table.rows)
    return fault(label, "wrong_data", why, case.place_of(test), test.line, basis="read")


def _size(test: StatisticalTest) -> int:
    """The number of rows behind it, or 0 if that is not known."""
    if test.counts:
        return int(np.nansum(test.counts.values))
    if test.of_model:
        return test.of_model.y.rows if test.of_model.y else 0
    sizes = [sample.rows for sample in test.samples]
    is_paired = test.family == "correlation" or test.settings["method"] in ("paired", "wilcoxon")
    return max(sizes, default=0) if is_paired else sum(sizes)


def _kinds(spec: HypothesisTest) -> list[tuple[str, str]]:
    return [kind_and_method(name) for name in spec.kind]


def _runs(spec: HypothesisTest, case: Case) -> list[_Run]:
    """The student's tests of the wanted kinds, of related kinds, and of kinds that the catalog lacks."""
    kinds = {kind for kind, _ in _kinds(spec)}
    kinds.update(*(TESTS[kind].relatives.split() for kind in kinds & TESTS.keys()))
    values = defaultdict(list)
    for value in case.evidence.measurements:
        test = value.model
        if isinstance(test, StatisticalTest) and (test.family in kinds or test.family not in TESTS):
            values[test].append(value)
    models = case.evidence.models
    return [
        _Run(t, what_was_tested(t, case.variables, models), values[t]) for t in list(values)[-MOST_TESTS:]
    ]


def _is_of_kind(test: StatisticalTest, spec: HypothesisTest) -> bool:
    return any(
        test.family == kind and method in ("", test.settings["method"]) for kind, method in _kinds(spec)
    )


def _is_about(run: _Run, spec: HypothesisTest) -> bool:
    return not (spec.of or spec.by) or run.tested.is_of([*spec.of, *spec.by])


def _answers(run: _Run, spec: HypothesisTest) -> bool:
    return _is_of_kind(run.test, spec) and _is_about(run, spec)


def _by_hand(spec: HypothesisTest, case: Case) -> list[_Run]:
    """Tests worked out by hand: their statistic, recomputed from the student's tables, is shown."""
    names = [*spec.of, *spec.by]
    return [
        _Run(test, Tested(()), values)
        for kind, _ in _kinds(spec)
        for values in replayed_tests(kind, names, case.variables.tables, spec.null_value)
        if values and isinstance(test := values[0].model, StatisticalTest) and _is_of_kind(test, spec)
        if (seen := sighting(values[:1], case)) and seen.place.cell in case.evidence.code.cells
    ]


def _as_asked(run: _Run, spec: HypothesisTest, case: Case) -> Outcome:
    label, place = _label(spec), case.place_of(run.test)
    seen = sighting(run.values[:1], case) if run.test.known_by == "hand" else None
    if seen and seen.mentions and (why := typed_in(case.linker, seen.mentions)):
        return suspected(label, "hardcoded_result", why, seen.mentions[0])
    for setting, wanted in (("null_value", spec.null_value), ("sides", spec.sides)):
        used = run.test.settings.get(setting, wanted)
        if wanted is not None and used != wanted:
            why = say(f"statistics.other_{setting}", used=used, wanted=wanted)
            if (setting, wanted) == ("sides", 1) and is_shown_one_sided(run.of("p_value"), case):
                return unsure(label, why, place, likely=True)
            return fault(label, "missing_configuration", why, place, run.test.line)
    if spec.interaction and not any(":" in value.of for value in run.values):
        # It may be tested by comparing two models, or under a name of the student's.
        why = say("statistics.no_interaction")
        return fault(label, "missing_configuration", why, place, run.test.line, basis="read")
    return case.only_given(label, place) if case.is_given(run.test.cell) else met(label, place=place)


def _shown(run: _Run, spec: HypothesisTest, case: Case) -> Outcome:
    label, place = _values_label(spec), case.place_of(run.test)
    # A correlation is reported by its coefficient as often as by its t.
    statistics = run.of("statistic") + (run.of("estimate") if run.test.family == "correlation" else [])
    statistic = sighting(statistics, case, place)
    near = statistic.place if statistic else place
    seen = {
        m: statistic if m == "statistic" else sighting(run.of(m), case, near) for m in spec.show if run.of(m)
    }
    lacking = [metric for metric, found in seen.items() if not found]
    if not lacking:
        return met(label, "; ".join(found.text for found in seen.values() if found), near)
    why = say("statistics.not_shown", values=list(map(name_of, lacking)), name=_label(spec))
    if all(may_be_shown(run.of(metric), case) for metric in lacking):
        return unsure(label, why, place, likely=True)
    if lacking == ["p_value"] and is_shown_one_sided(run.of("p_value"), case):
        return unsure(label, why, place, likely=spec.sides != 2)
    if run.test.known_by == "hand":
        return unsure(label, why, near, likely=False)
    return missing(label, "missing_metric", why, place, among="values")


def _doubt(spec: HypothesisTest, spare: Sequence[_Run], case: Case) -> Outcome | None:
    """A question, if anything in the run could be the wanted test."""
    own_kind = [run for run in spare if _is_of_kind(run.test, spec)]
    doubts = (_about_input(run, spec, case) for run in own_kind)
    relatives = (_about_relative(run, spec, case) for run in spare if not own_kind)
    return next(filter(None, chain(doubts, relatives)), None) or _about_work_by_hand(spec, case)


def _about_input(run: _Run, spec: HypothesisTest, case: Case) -> Outcome | None:
    """Ask about a test whose input is unknown or student-made, or that has extra variables."""
    label, place, wanted, tested = _label(spec), case.place_of(run.test), [*spec.of, *spec.by], run.tested
    is_plain = all(name == RESIDUALS or case.variables.is_original(name) for name in [*tested.names, *wanted])
    if tested.is_guess or not (tested.is_known and is_plain):
        return unsure(label, say("statistics.input_unknown", name=label), place, likely=True)
    has_more = set(map(key, wanted)) < set(map(key, tested.names))
    return _suggested(run, spec, _run_on(run, spec), case) if has_more else None


def _about_relative(run: _Run, spec: HypothesisTest, case: Case) -> Outcome | None:
    if run.tested.is_known and not _is_about(run, spec):
        return None
    why = say("statistics.other_test", used=_test_name(run.test), name=_label(spec))
    return _suggested(run, spec, why, case)


def _suggested(run: _Run, spec: HypothesisTest, why: Message, case: Case) -> Outcome:
    """Ask a person whether this test will do in place of the wanted one."""
    return fault(
        _label(spec), "missing_configuration", why, case.place_of(run.test), run.test.line, basis="read"
    )


def _about_work_by_hand(spec: HypothesisTest, case: Case) -> Outcome | None:
    code, label = case.evidence.code, _label(spec)
    for statement in code.program.statements:
        if any(call.name in _DISTRIBUTIONS for call in statement.calls):
            place = code.place(statement.cell, statement.lines.start)
            return unsure(label, say("statistics.perhaps_by_hand", name=label), place, likely=False)
    return None


def _absent(spec: HypothesisTest, spare: Sequence[_Run], case: Case) -> Outcome:
    label, values = _label(spec), _values_label(spec)
    instead = next((run for run in reversed(spare) if _is_of_kind(run.test, spec)), None)
    place = case.place_of(instead.test) if instead else None
    why = _run_on(instead, spec) if instead else say("statistics.not_run", name=label)
    outcomes = [missing(label, "missing_configuration", why, place)]
    if instead and (seen := sighting(instead.of("statistic") + instead.of("p_value"), case)):
        why = say(
            "statistics.values_of_other", shown=seen.text, used=_inputs(instead.tested.names), name=label
        )
        outcomes.append(missing(values, "wrong_metric", why, place))
    elif spec.show:
        why = say("statistics.not_shown", values=list(map(name_of, spec.show)), name=label)
        outcomes.append(missing(values, "missing_metric", why, place))
    quote = instead.test.line if instead else ""
    return Outcome(tuple(replace(item, quote=quote) for item in joined(outcomes).items))


def _run_on(run: _Run, spec: HypothesisTest) -> Message:
    used, wanted = _inputs(run.tested.names), _inputs([*spec.of, *spec.by])
    return say("statistics.other_input", name=_test_name(run.test), used=used, wanted=wanted)


def _inputs(names: Sequence[str]) -> list[Message]:
    return [say("statistics.residuals") if name == RESIDUALS else verbatim(name) for name in names]


def _test_name(test: StatisticalTest) -> Message:
    return _kind_name(test.family, str(test.settings["method"]))


def _kind_name(kind: str, method: str) -> Message:
    if method in ("", "f", "z"):  # the usual one
        return name_of(kind)
    return say("statistics.by_method", name=name_of(kind), method=name_of(method))


def _label(spec: HypothesisTest) -> Message:
    name = one_of([_kind_name(kind, method) for kind, method in _kinds(spec)])
    name = say("statistics.of", name=name, variables=_inputs(spec.of)) if spec.of else name
    return say("statistics.by", name=name, variables=_inputs(spec.by)) if spec.by else name


def _values_label(spec: HypothesisTest) -> Message:
    return say("statistics.values_label", values=list(map(name_of, spec.show)))


TEST = CheckType(
    "test",
    HypothesisTest,
    "results",
    check_test,
    "This test is run on these variables, and its values are shown.",
)
