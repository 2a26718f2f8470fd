"""The `show` check: each wanted value is shown, and is what the student's own model gives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.diagnosis import Diagnosis, Verdict, hardcoded, written
from grader.checks.matching import Match, Matcher
from grader.checks.model import Finding, Item, Outcome
from grader.checks.observing import joined, unsure
from grader.checks.rules.importance import check_importance
from grader.checks.wording import value_name, wanted_name
from grader.course.specs import Show, Wanted
from grader.facts.measurement import Measurement
from grader.facts.measuring import interval_quantities
from grader.facts.models import Model
from grader.language import Message, say
from grader.terms import LOSSES, Metric

CLASS_RATES = ("precision", "recall", "specificity", "f1")
LOWER_IS_BETTER = (*LOSSES, "wss")


@dataclass
class _Slot:
    """One value to show: a metric of one wanted model."""

    wanted: Wanted
    metric: Metric
    models: list[Model]
    truths: list[Measurement]
    found: tuple[Measurement, Match] | None = None


def check_show(spec: Show, case: Case) -> Outcome:
    asked = case.rubric.select(spec)
    models = {wanted: found for wanted in asked if (found := _models_for(wanted, spec, case))}
    if spec.best_by:
        return _for_the_best(spec, spec.best_by, list(models), case)
    # A missing model has already cost its own points, unless so many are missing that little is left to show.
    absent = [wanted for wanted in asked if wanted not in models]
    excused = 2 * len(models) >= len(asked) and all(case.is_charged(w) and not case.doubt(w) for w in absent)
    outcomes = (
        [] if excused else [_without_model(w, metric, spec, case) for w in absent for metric in spec.metrics]
    )
    return joined([*_shown(spec, models, case), *outcomes])


def _models_for(wanted: Wanted, spec: Show, case: Case) -> list[Model]:
    if spec.rows != "validation":
        return case.models(wanted)
    found = case.candidates(wanted)
    unvalidated = (
        case.observed and not any(model.validation for model in found) and not case.chose_on_test(wanted)
    )
    return [] if unvalidated else found


def _shown(spec: Show, models: dict[Wanted, list[Model]], case: Case) -> list[Outcome]:
    matcher = case.matcher_for(spec)
    slots = [slot for wanted in models for slot in _slots(spec, wanted, models[wanted], case, matcher)]
    # The value with the fewest places picks first. Specificity may be read off a recall, so it picks last.
    places = {id(slot): len({id(match[0]) for _, match in matcher.options(slot.truths)}) for slot in slots}
    for slot in sorted(slots, key=lambda slot: (slot.metric == "specificity", places[id(slot)])):
        slot.found = matcher.find(slot.truths)
        if slot.found:
            matcher.take(slot.found[1])
    outcomes = [_judge(slot, spec, case, matcher) for slot in slots]
    # Where right values stand under other names, the labels may have been misread, so none is called missing.
    if any(item.why and item.why.key == "checks.other_label" for each in outcomes for item in each.items):
        return [
            _left_open(each) if not (each.items[0].met or each.items[0].shown) else each for each in outcomes
        ]
    return outcomes


def _left_open(outcome: Outcome) -> Outcome:
    return Outcome(tuple(replace(item, met=None) for item in outcome.items))


def _slots(spec: Show, wanted: Wanted, models: list[Model], case: Case, matcher: Matcher) -> list[_Slot]:
    def on(rows: str | None) -> list[Measurement]:
        found = [quantity for model in models for quantity in case.quantities(model)]
        return [q for q in found if rows is None or q.rows in (rows, None)]

    quantities = on(spec.rows)
    if (
        spec.rows == "validation"
        and not any(q.rows == "validation" for q in quantities)
        and case.chose_on_test(wanted)
    ):
        quantities = [replace(q, rows=None) for q in on("test")]  # the `choose` check has named that fault
    if "prediction_interval" in spec.metrics:
        quantities += [
            q for m in models for q in interval_quantities(m, spec.at, spec.level) if not q.mistake
        ]
    quantities = [q for q in quantities if q.metric not in CLASS_RATES or (q.of == "each") == spec.per_class]
    positive = _positive_class(quantities, spec.metrics, matcher)
    quantities = [
        q for q in quantities if q.metric not in CLASS_RATES or q.of in (positive, "each", "average")
    ]
    return [
        _Slot(wanted, metric, models, [q for q in quantities if q.metric == metric])
        for metric in spec.metrics
    ]


def _positive_class(
    quantities: Sequence[Measurement], metrics: Sequence[Metric], matcher: Matcher
) -> str | None:
    """Either class may be the positive one, but one model's rates must all take the same."""
    rates = [
        q
        for q in quantities
        if q.metric in CLASS_RATES and q.metric in metrics and q.of not in ("each", "average")
    ]
    votes: Counter[str] = Counter()
    for name, metric in {(q.of, q.metric) for q in rates}:
        matches = matcher.options([q for q in rates if (q.of, q.metric) == (name, metric)])
        # One class's recall is the other's specificity, so a number under the rate's own name counts more.
        votes[name] += bool(matches) + 4 * any(match[0].subject.metric == metric for _, match in matches)
    return max((q.of for q in rates), key=lambda name: votes[name], default=None)


def _judge(slot: _Slot, spec: Show, case: Case, matcher: Matcher) -> Outcome:
    label, found = _label(slot.wanted, slot.metric, spec), slot.found
    if slot.metric == "importance":
        return check_importance(label, slot.models, case)
    if found is None:
        diagnosis = _diagnosis(slot, spec, case, matcher)
        found = None if diagnosis.suspects else matcher.find_despite_titles(slot.truths)
        if found is None:
            verdict = diagnosis.verdict()
            matcher.take(verdict.shown)
            return _unmet(label, verdict, next(iter(diagnosis.truths), None))
        matcher.take(found[1])
    truth, match = found
    if typed := hardcoded(case, match, truth):
        return _unmet(label, typed, truth)
    return Outcome((Item(label, True, written(match), _expected(truth, match), match[0].place),))


def _diagnosis(slot: _Slot, spec: Show, case: Case, matcher: Matcher) -> Diagnosis:
    reported = [model for model in slot.models if case.is_reported(model)] or slot.models
    truths = sorted(slot.truths, key=lambda truth: truth.model not in reported)
    model = truths[0].model if truths else reported[-1]
    of = next((truth.of for truth in truths if truth.of not in ("", "average", "correlation")), "")
    rows = truths[0].rows if truths and spec.rows != "validation" else spec.rows
    intervals = [q for m in slot.models if spec.at for q in interval_quantities(m, spec.at, spec.level)]
    slips = [quantity for quantity in intervals if quantity.mistake]
    return Diagnosis(case, matcher, Measurement(model, slot.metric, (), rows, of), truths, slot.models, slips)


def _unmet(label: Message, verdict: Verdict, truth: Measurement | None) -> Outcome:
    place = verdict.shown[0].place if verdict.shown else None
    expected = _expected(truth, verdict.shown) if truth else None
    item = Item(
        label,
        False if verdict.kind else None,
        written(verdict.shown),
        expected,
        place,
        verdict.why,
        verdict.cause,
    )
    if verdict.kind is None:
        return Outcome((item,))
    finding = Finding(verdict.kind, verdict.why)
    return Outcome(
        (item,), (replace(finding, place=place, quote=verdict.shown[0].quote) if place else finding,)
    )


def _expected(truth: Measurement, match: Match) -> Message:
    """In the student's own unit: a percentage where they show one."""
    first = truth.numbers[0]
    percent = (
        bool(match) and first != 0 and (match[0].number.percent or 99 < match[0].number.value / first < 101)
    )
    numbers = [number * (100 if percent else 1) for number in truth.numbers[:4]]
    key = "reference_value" if truth.model.known_by == "reference" else "own_value"
    return say(f"checks.{key}", values=numbers, more="; …" if len(truth.numbers) > 4 else "")


def _label(wanted: Wanted, metric: Metric, spec: Show) -> Message:
    rows = (
        spec.rows
        if metric not in ("trees", "intercept", "slope", "prediction_interval", "importance")
        else None
    )
    return say("terms.of_model", name=value_name(metric, rows), model=wanted_name(wanted))


def _without_model(wanted: Wanted, metric: Metric, spec: Show, case: Case) -> Outcome:
    label = _label(wanted, metric, spec)
    if doubt := case.doubt(wanted, spec.rows if spec.rows == "validation" else None):
        return unsure(label, doubt)
    labelled = (
        shown
        for shown in case.evidence.shown
        if shown.subject.metric == metric
        or (not shown.subject.metric and shown.subject.rows == spec.rows and shown.subject.settings)
    )
    if typed := next(filter(None, (hardcoded(case, (shown,)) for shown in labelled)), None):
        return _unmet(label, replace(typed, cause=f"{metric}:typed"), None)
    key = "candidate_not_validated" if spec.rows == "validation" else "never_fitted"
    why = say(f"checks.{key}", model=wanted_name(wanted))
    findings = () if case.is_charged(wanted) else (Finding("missing_configuration", why),)
    return Outcome((Item(label, False, why=why),), findings)


def best_models(wanted: Sequence[Wanted], metric: Metric, case: Case) -> dict[Wanted, list[Model]]:
    """Those with the best test value, ties at four digits included.

    A side experiment on other rows does not compete. Of several versions on the same rows, any may.
    """
    sign = 1 if metric in LOWER_IS_BETTER else -1
    tested = {}
    for one in wanted:
        found = [
            q
            for m in case.reported(one)
            for q in case.quantities(m)
            if (q.metric, q.rows) == (metric, "test")
        ]
        if found:
            tested[one] = [q for q in found if case.matcher.is_plainly_shown(q)] or found[:1]
    uses = Counter(rows for found in tested.values() for rows in dict.fromkeys(map(_rows_of, found)))
    scores = {}
    for one, found in tested.items():
        usual = max(uses[_rows_of(q)] for q in found)
        scores[one] = [
            sign * q.numbers[0] for q in found if uses[_rows_of(q)] == usual and q.of != "correlation"
        ]
        scores[one] = scores[one] or [sign * found[0].numbers[0]]
    bar = min(map(max, scores.values()), default=0)
    return {one: case.models(one) for one, own in scores.items() if min(own) - bar <= 1e-4 * abs(bar)}


def _rows_of(quantity: Measurement) -> bytes:
    actual = quantity.prediction.actual if quantity.prediction else None
    return b"" if actual is None else np.sort(actual).tobytes()


def _for_the_best(spec: Show, metric: Metric, present: list[Wanted], case: Case) -> Outcome:
    best = best_models(present, metric, case)
    if not best:
        asked = case.rubric.select(spec)[0]
        if present:
            return unsure(value_name(spec.metrics[0], None), case.blind() or say("checks.no_best"))
        return joined(_without_model(asked, one, spec, case) for one in spec.metrics)
    tied = [model for models in best.values() for model in models]
    return joined(_shown(spec, {next(iter(best)): tied}, case))


SHOW = CheckType("show", Show, "results", check_show, "These values are shown, and are the models' own.")
