"""The `show` check: each wanted value is shown, and is what the student's own model gives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.catalog.metrics import ANY_SCORE, is_result, metric_type, taking
from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.lineup import by_method
from grader.checks.model import Item, Outcome, Scope
from grader.checks.observing import among_many, fault, joined, missing, suggested, suspected, unsure
from grader.checks.rules.importance import check_importance
from grader.checks.shortfall import Shortfall
from grader.checks.wording import model_name, value_name, wanted_name
from grader.course.specs import Show, Wanted
from grader.facts.measurement import Measurement
from grader.facts.measuring import interval_measurements, measurements_of
from grader.facts.models import UNKNOWN, Model
from grader.facts.tables import class_name
from grader.facts.thresholds import cut_at
from grader.language import Message, say
from grader.linking.links import TELLING_DIGITS, Link, Linker, Mentions, best_link, telling_digits, written
from grader.linking.literals import typed_in
from grader.terms import Metric

CLASS_RATES = tuple(metric.name for metric in taking("matrix"))
HELD_OUT = ("test", "validation", "oob")
TIE = 1e-4  # of a score; closer ones are equal


@dataclass
class _Slot:
    """One value to show: a metric of one wanted model."""

    label: Message
    metric: Metric
    models: list[Model]  # the student's versions of that model
    truths: list[Measurement]
    link: Link | None = None
    wrong_class: str | None = None  # the one that its rates take for positive, if another is asked for


def check_show(spec: Show, case: Case) -> Outcome:
    asked = case.rubric.select(spec)
    models = {wanted: found for wanted in asked if (found := _models_for(wanted, spec, case))}
    if spec.best_by:
        return _for_the_best(spec, spec.best_by, list(models), case)
    are_most_there = 2 * len(models) >= len(asked)
    absent = (_without(wanted, spec, case, are_most_there) for wanted in asked if wanted not in models)
    return joined([*_shown(spec, models, case), *absent])


def _models_for(wanted: Wanted, spec: Show, case: Case) -> list[Model]:
    if spec.rows != "validation":
        return case.models(wanted)
    found = case.candidates(wanted)
    is_scored = any(model.validation for model in found) or case.chose_on_test(wanted)
    return found if is_scored or not case.observed else []


def _shown(spec: Show, models: dict[Wanted, list[Model]], case: Case) -> list[Outcome]:
    linker = case.linker_for(spec)
    slots = [
        slot
        for wanted, found in models.items()
        for name, versions in _apart(wanted, found, case)
        for slot in _slots(spec, name, versions, _measurements(spec, wanted, versions, case), linker)
    ]
    # The value with the fewest places picks first. Specificity may be read off a recall, so it picks last.
    places = {id(slot): len({id(link.mentions[0]) for link in linker.links(slot.truths)}) for slot in slots}
    for slot in sorted(slots, key=lambda slot: (slot.metric == "specificity", places[id(slot)])):
        links = linker.links(slot.truths)
        meant = [link for link in links if (_is_meant if spec.is_open else _is_its_own)(link, case)]
        slot.link = best_link(link for link in meant if not _is_given(link, case)) or best_link(meant)
        if slot.link:
            linker.take(slot.link.mentions)
    of_some_model = {slot.metric for slot in slots if slot.link and spec.confirm_each}
    outcomes = ((slot, _judge(slot, spec, case, linker)) for slot in slots)
    return [suggested(outcome) if slot.metric in of_some_model else outcome for slot, outcome in outcomes]


def _is_given(link: Link, case: Case) -> bool:
    return case.is_given(link.mentions[0].place.cell) and case.is_given(link.measurement.model.cell)


def _is_its_own(link: Link, case: Case) -> bool:
    """A short number with no model's name belongs to the model that predicts in its cell and gives it."""
    first = link.mentions[0]
    if first.subject.family or sum(map(telling_digits, link.mentions)) >= TELLING_DIGITS:
        return True
    if _is_exactly_another(link, case):
        return False
    givers = {each.model for each in case.explanations_of(first)}
    here = {model for model in givers if any(p.cell == first.place.cell for p in model.predictions)}
    return not here or link.measurement.model in here


def _is_exactly_another(link: Link, case: Case) -> bool:
    """A bare `1.0` is the accuracy that is 1, and not the loss that would round to it."""
    first = link.mentions[0]
    own = (each for each in case.explanations_of(first) if each.model is link.measurement.model)
    is_exact = any(each.numbers == (first.number.value,) for each in own)
    return is_exact and not first.subject.metric and link.measurement.numbers != (first.number.value,)


def _is_meant(link: Link, case: Case) -> bool:
    """Of so many values, one may equal a number by chance. Its digits must tell, or its name or call."""
    truth, first = link.measurement, link.mentions[0]
    if sum(map(telling_digits, link.mentions)) >= TELLING_DIGITS or truth.metric == "confusion_matrix":
        return True
    is_named = first.subject.metric == truth.metric and truth.metric not in CLASS_RATES
    return (is_named or bool(truth.called_in)) and not _may_be_of_training(link, case)


def _may_be_of_training(link: Link, case: Case) -> bool:
    """No label says which rows, and the same model scores as much on those that it learnt from."""
    truth, first = link.measurement, link.mentions[0]
    alike = (
        each
        for each in case.explanations_of(first)
        if (each.model, each.metric) == (truth.model, truth.metric)
    )
    return truth.rows != "train" and not first.subject.rows and any(each.rows == "train" for each in alike)


def _apart(wanted: Wanted, models: list[Model], case: Case) -> list[tuple[Message, list[Model]]]:
    """Where several different models are wanted, each is asked for the values, those with results first."""
    if wanted.count == 1 or not case.observed:
        return [(wanted_name(wanted), models)]
    groups = by_method(models)
    if len(groups) == 1:
        groups = [[model] for model in models if model.is_final] or groups
    groups.sort(key=lambda group: not any(map(case.is_reported, group)))
    return [(model_name(group[0]), group) for group in groups[: wanted.count]]


def _measurements(spec: Show, wanted: Wanted, models: list[Model], case: Case) -> list[Measurement]:
    every = [each for model in models for each in as_defined(spec, model, case)]
    found = [each for each in every if spec.rows is None or each.rows in (spec.rows, None)]
    if spec.rows == "validation" and not any(each.rows for each in found) and case.chose_on_test(wanted):
        found = [
            replace(each, rows=None) for each in every if each.rows == "test"
        ]  # `choose` names the fault
    return found + [each for each in _intervals(spec, models) if not each.mistake]


def as_defined(spec: Show, model: Model, case: Case) -> list[Measurement]:
    """A model's measurements, at the threshold and in the units that are asked for."""
    kept = [each for each in case.measurements(model) if not _other_definition(each, spec)]
    cuts = cut_at(model, spec.threshold) if spec.threshold else ()
    return kept + [each for cut in cuts for each in measurements_of(model, cut)]


def _other_definition(measurement: Measurement, spec: Show) -> str:
    """The slip that the measurement may be, where the check says how it is to be taken."""
    if (
        spec.threshold
        and measurement.prediction
        and metric_type(measurement.metric).takes in ("labels", "matrix")
    ):
        return "other_threshold"
    return "on_logarithms" if spec.original_units and measurement.of == "logarithm" else ""


def _intervals(spec: Show, models: list[Model]) -> list[Measurement]:
    return [each for model in models if spec.at for each in interval_measurements(model, spec.at, spec.level)]


def _slots(
    spec: Show, name: Message, models: list[Model], measurements: list[Measurement], linker: Linker
) -> list[_Slot]:
    asked = [each for each in measurements if _is_wanted(each, spec) and _is_as_asked(each, spec)]
    if spec.is_open:
        return [_Slot(_label(name, ANY_SCORE, spec), ANY_SCORE, models, asked)]
    votes = class_votes(asked, linker)
    wanted = spec.positive and class_name(spec.positive)
    named = {of for model in models for of, own in classes_in_data(model).items() if wanted and own == wanted}
    # Either class may be the positive one, but one model's rates must all take the same.
    positive = max(votes, key=lambda of: (votes[of], of in named), default=None)
    wrong = positive if named and positive not in named else None
    asked = [each for each in asked if not each.of.startswith("class ") or each.of == positive]
    asked.sort(key=lambda each: each.of != positive)
    return [
        _Slot(_label(name, metric, spec), metric, models, truths, wrong_class=wrong)
        for metric in spec.metrics
        for truths in [[each for each in asked if each.metric == metric]]
    ]


def is_score(measurement: Measurement) -> bool:
    """It says how good its model is. One that has no record does if a library made it from predictions."""
    is_of_predictions = bool(measurement.prediction and measurement.called_in)
    return is_result(measurement.metric) or measurement.metric == "confusion_matrix" or is_of_predictions


def _is_wanted(measurement: Measurement, spec: Show) -> bool:
    if ANY_SCORE not in spec.metrics:
        return measurement.metric in spec.metrics
    is_of_clusters = measurement.rows is None and measurement.model.task == "unsupervised"
    return is_score(measurement) and bool(spec.rows or measurement.rows in HELD_OUT or is_of_clusters)


def _is_as_asked(measurement: Measurement, spec: Show) -> bool:
    """A validation's score, and the reference's, do not say how they were averaged."""
    if metric_type(measurement.metric).takes != "matrix":
        return True
    if spec.per_class or measurement.of == "each":
        return spec.per_class and measurement.of == "each"
    average = "binary" if measurement.of.startswith("class ") else measurement.of
    return spec.average in (None, average) or average in ("", "average")


def class_votes(measurements: Sequence[Measurement], linker: Linker) -> Counter[str]:
    """For each class, from the last, how much the shown rates speak for it as the positive one."""
    rates = [each for each in measurements if each.of.startswith("class ")]
    votes = Counter({each.of: 0 for each in reversed(rates)})
    for name, metric in {(each.of, each.metric) for each in rates}:
        links = linker.links(each for each in rates if (each.of, each.metric) == (name, metric))
        # One class's recall is the other's specificity, so a number under the rate's own name counts more.
        votes[name] += bool(links) + 4 * any(link.mentions[0].subject.metric == metric for link in links)
    return votes


def classes_in_data(model: Model) -> dict[str, str]:
    """The data file's name for each of the model's classes, as in `class 1`: `yes`. A merged one has none."""
    response, source = model.response, model.trace.source if model.trace else None
    if model.task != "classification" or not (response and source and source.name):
        return {}
    if response.column is None or not source.is_whole:
        return {}
    pairs = set(zip(response.values.tolist(), source.table.labels(response.column).tolist(), strict=True))
    names = Counter(own for own, _ in pairs)
    return {f"class {own}": name for own, name in pairs if own != UNKNOWN and names[own] == 1}


def _judge(slot: _Slot, spec: Show, case: Case, linker: Linker) -> Outcome:
    if slot.metric == "importance":
        return check_importance(slot.label, slot.models, case)
    if slot.link is None:
        return Outcome(((_no_score if spec.is_open else _falls_short)(slot, spec, case, linker),))
    truth, mentions = slot.link
    first = mentions[0]
    if _is_given(slot.link, case):
        return case.only_given(slot.label, first.place)
    if why := typed_in(linker, mentions, truth):
        return suspected(slot.label, "hardcoded_result", why, first)
    if truth.of == slot.wrong_class:
        why = say("checks.other_class", name=slot.label, shown=written(mentions), positive=spec.positive)
        return suspected(slot.label, "wrong_metric", why, first)
    is_worked_out = truth.called_in or case.evidence.computed(truth.numbers[0]) or not case.observed
    is_named = first.subject.metric or linker.is_named_in_code(truth.metric, first)
    if len(mentions) == 1 and not (is_worked_out or is_named) and linker.may_be_chance(first):
        return among_many(slot.label, first, likely=False)
    return Outcome((Item(slot.label, True, written(mentions), _expected(truth, mentions), first.place),))


def _no_score(slot: _Slot, spec: Show, case: Case, linker: Linker) -> Item:
    """Always a question: a figure, or a measure that we do not know, may be a fair evaluation too."""
    if link := linker.find(slot.truths):
        why = say("checks.score_unconfirmed", name=slot.label, shown=written(link.mentions))
        return unsure(slot.label, why, link.mentions[0].place, likely=True).items[0]
    named = {mention.subject.metric for mention in case.evidence.mentions}
    for metric in dict.fromkeys(truth.metric for truth in slot.truths if truth.metric in named):
        own = replace(slot, metric=metric, truths=[each for each in slot.truths if each.metric == metric])
        if (item := _falls_short(own, spec, case, linker)).place:
            return replace(item, basis="read")
    is_stated = any(case.is_stated(truth) for truth in slot.truths if truth.called_in)
    why = say("checks.no_score", name=slot.label)
    return Item(slot.label, None, why=why, kind="" if is_stated else "missing_metric", likely=is_stated)


def _falls_short(slot: _Slot, spec: Show, case: Case, linker: Linker) -> Item:
    reported = [model for model in slot.models if case.is_reported(model)] or slot.models
    truths = sorted(slot.truths, key=lambda truth: truth.model not in reported)
    model = truths[0].model if truths else reported[-1]
    rows = truths[0].rows if truths and spec.rows != "validation" else spec.rows
    wanted = Measurement(model, slot.metric, (), rows, spec.average or "")
    slips = [each for each in _intervals(spec, slot.models) if each.mistake]
    others = [
        replace(m, mistake=slip) for m in case.values_of(slot.models) if (slip := _other_definition(m, spec))
    ]
    item = Shortfall(case, linker, slot.label, wanted, truths, slot.models, [*slips, *others]).item()
    item = replace(item, basis="read") if any(each.metric == slot.metric for each in others) else item
    # Whatever stands in its place, the loss rests on the right value being nowhere.
    absent: Scope | None = "values" if item.met is False and item.basis != "read" else None
    return replace(item, expected=_expected(truths[0], ()) if truths else None, absent=absent)


def _expected(truth: Measurement, mentions: Mentions) -> Message:
    """In the student's own unit: a percentage where they show one."""
    shown, first = mentions[0].number if mentions else None, truth.numbers[0]
    is_percent = shown and first and (shown.percent or 99 < shown.value / first < 101)
    numbers = [number * (100 if is_percent else 1) for number in truth.numbers[:4]]
    key = "reference_value" if truth.model.known_by == "reference" else "own_value"
    return say(f"checks.{key}", values=numbers, more="; …" if len(truth.numbers) > 4 else "")


def _label(model: Message, metric: Metric, spec: Show) -> Message:
    kind = metric_type(metric)
    is_of_rows = kind.takes != "model" or kind.better or kind.is_share
    name = value_name(
        metric, spec.rows if is_of_rows else None, spec.average if kind.takes == "matrix" else None
    )
    return say("terms.of_model", name=name, model=model)


def _without(wanted: Wanted, spec: Show, case: Case, are_most_there: bool) -> Outcome:
    metrics = [ANY_SCORE] if spec.is_open else spec.metrics
    return joined(_without_model(wanted, metric, spec, case, are_most_there) for metric in metrics)


def _without_model(wanted: Wanted, metric: Metric, spec: Show, case: Case, are_most_there: bool) -> Outcome:
    label = _label(wanted_name(wanted), metric, spec)
    if doubt := case.doubt(wanted, spec.rows if spec.rows == "validation" else None):
        return unsure(label, doubt, likely=True)
    is_counted = case.is_charged(wanted) and are_most_there
    for mention in (each for each in case.evidence.mentions if each.subject.metric == metric):
        if why := typed_in(case.linker, (mention,)):
            typed = fault(label, "hardcoded_result", why, mention.place, mention.quote)
            return suggested(typed) if is_counted else Outcome((replace(typed.items[0], absent="models"),))
    key = "candidate_not_validated" if spec.rows == "validation" else "never_fitted"
    why = say(f"checks.{key}", model=wanted_name(wanted))
    if is_counted:  # its absence has cost points already, so a person says whether its values cost more
        return unsure(label, say("checks.model_counted", model=wanted_name(wanted)), likely=True)
    return missing(label, "" if case.is_charged(wanted) else "missing_configuration", why)


def best_models(
    wanted: Sequence[Wanted], metric: Metric, case: Case, average: str | None = None
) -> dict[Wanted, list[Model]]:
    """Those with the best test value, ties included.

    A side experiment on other rows does not compete. Of several versions on the same rows, any may.
    """
    sign = 1 if metric_type(metric).better == "lower" else -1
    tested = {one: found for one in wanted if (found := _test_scores(one, metric, average, case))}
    uses = Counter(rows for found in tested.values() for rows in dict.fromkeys(map(_rows_of, found)))
    losses = {}
    for one, found in tested.items():
        usual = max(uses[_rows_of(each)] for each in found)
        competing = [each for each in found if uses[_rows_of(each)] == usual and each.of != "correlation"]
        losses[one] = [sign * each.numbers[0] for each in competing or found[:1]]
    bar = min(map(max, losses.values()), default=0)
    return {one: case.models(one) for one, own in losses.items() if min(own) - bar <= TIE * abs(bar)}


def _test_scores(wanted: Wanted, metric: Metric, average: str | None, case: Case) -> list[Measurement]:
    found = [
        each
        for model in case.reported(wanted)
        for each in case.measurements(model)
        if (each.metric, each.rows) == (metric, "test") and len(each.numbers) == 1
        if average in (None, "binary" if each.of.startswith("class ") else each.of)
    ]
    shown = [each for each in found if case.linker.is_plainly_shown(each)]
    return [each for each in shown if case.linker.is_shown_as_itself(each)] or shown or found[:1]


def _rows_of(measurement: Measurement) -> bytes:
    actual = measurement.prediction.actual if measurement.prediction else None
    return b"" if actual is None else np.sort(actual).tobytes()


def _for_the_best(spec: Show, metric: Metric, present: list[Wanted], case: Case) -> Outcome:
    if best := best_models(present, metric, case):
        tied = [model for models in best.values() for model in models]
        return joined(_shown(spec, {next(iter(best)): tied}, case))
    if present:
        return unsure(value_name(spec.metrics[0], None), case.blind() or say("checks.no_best"))
    asked = case.rubric.select(spec)[0]
    return _without(asked, spec, case, False)


SHOW = CheckType("show", Show, "results", check_show, "These values are shown, and are the models' own.")
