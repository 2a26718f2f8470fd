"""The measurements that tests and the summaries of models give."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.catalog.tests import kind_and_method
from grader.facts.measurement import Measurement
from grader.facts.measuring import as_numbers, is_usable, predicted_labels
from grader.facts.models import Model, Prediction
from grader.facts.record import Record
from grader.facts.statistics.summaries import SummaryEvent
from grader.facts.tables import Table, same_partition

TERM = "term "  # starts `Measurement.of` for a coefficient, or for a row of a test's table
INTERCEPT = "(Intercept)"
_WITH_A_LINK = ("logistic", "other")  # a Poisson model's rate ratios are worked out as odds ratios are
_AS_A_RATIO = {"coefficient": "odds_ratio", "interval": "odds_interval"}


@dataclass(eq=False)
class StatisticalTest(Model):
    """A test with its input, as `SummaryEvent` describes that. Its kind is its family."""

    samples: tuple[Table, ...] = ()
    groups: Table | None = None
    counts: Table | None = None
    of_model: Model | None = None


def summary_measurements(record: Record, models: Sequence[Model]) -> list[Measurement]:
    by_fit = {model.fit: model for model in models if model.fit is not None}
    found: list[Measurement] = []
    for event in record.of(SummaryEvent):
        fitted = None if event.fit is None else by_fit.get(event.fit)
        if event.scored:
            found += _scores(event, record, models)
        elif model := _test(event, record, fitted) if event.test else fitted:
            names = _plain_terms(model)
            found += [
                Measurement(
                    model, v.metric, tuple(v.numbers), v.rows, names.get(v.of, v.of), called_in=event.cell
                )
                for v in event.values
            ]
    summarised = {each.model for each in found if each.metric == "coefficient"}
    found += [each for model in by_fit.values() if model not in summarised for each in _coefficients(model)]
    return [each for each in [*found, *_worked_out(found)] if is_usable(each)]


def _worked_out(found: Sequence[Measurement]) -> Iterator[Measurement]:
    """What students make of a term by hand: its interval at 1.96 standard errors, and both as ratios."""
    terms: dict[tuple[Model, str], list[Measurement]] = defaultdict(list)
    for each in found:
        if each.of.startswith(TERM) and each.model.family in _WITH_A_LINK:
            terms[each.model, each.of].append(each)
    for own in terms.values():
        given = {each.metric: each.numbers[0] for each in own if each.numbers}
        if {"coefficient", "standard_error"} <= given.keys():
            limits = given["coefficient"] + np.array([-1.96, 1.96]) * given["standard_error"]
            own.append(replace(own[0], metric="interval", numbers=as_numbers(limits), called_in=None))
            yield own[-1]
        for each in (each for each in own if each.metric in _AS_A_RATIO):
            ratios = as_numbers(np.exp(np.minimum(each.numbers, 700)))
            yield replace(each, metric=_AS_A_RATIO[each.metric], numbers=ratios, called_in=None)


def _test(event: SummaryEvent, record: Record, of_model: Model | None) -> StatisticalTest:
    kind, method = kind_and_method(event.test)
    return StatisticalTest(
        kind, {"method": method, **event.settings}, event.cell, "test", name=event.test, line=event.line,
        samples=tuple(filter(None, map(record.table, event.samples))),
        groups=record.table(event.groups), counts=record.table(event.counts), of_model=of_model,
    )  # fmt: skip


def _scores(event: SummaryEvent, record: Record, models: Sequence[Model]) -> Iterator[Measurement]:
    """Give a summary's scores to each model that made those predictions, against the same truth."""
    scored, truth = record.table(event.scored), record.table(event.truth)
    made = [(model, p) for model in models if model.task == "classification" for p in model.predictions]
    for model, prediction in made:
        if scored and truth and _was_scored(model, prediction, scored, truth):
            for value in event.values:
                yield Measurement(
                    model, value.metric, tuple(value.numbers), prediction.role, value.of,
                    prediction=prediction, called_in=event.cell,
                )  # fmt: skip


def _was_scored(model: Model, prediction: Prediction, scored: Table, truth: Table) -> bool:
    if prediction.actual is None or not same_partition(truth.labels(), prediction.actual):
        return False
    return any(same_partition(scored.labels(), own) for own in predicted_labels(model, prediction))


def _plain_terms(model: Model) -> dict[str, str]:
    """Map statsmodels' names to ours: it has two for the intercept, and numbers an array's columns."""
    numbered = {f"{TERM}x{number}": TERM + name for number, name in enumerate(feature_names(model), 1)}
    given = {TERM + name for name in feature_names(model)}
    intercepts = {TERM + name: TERM + INTERCEPT for name in ("const", "Intercept")}
    return {term: name for term, name in numbered.items() if term not in given} | intercepts


def _coefficients(model: Model) -> Iterator[Measurement]:
    """The coefficients of a model whose library names no terms, such as scikit-learn."""
    names, values = [INTERCEPT, *feature_names(model)], model.learned.coefficients
    if len(names) == len(values):
        for name, value in zip(names, values, strict=True):
            yield Measurement(model, "coefficient", (value,), of=TERM + name)


def feature_names(model: Model) -> list[str]:
    """The features' names as the model got them, or as the data has them, or `x1`, `x2` and so on."""
    if model.x is None:
        return []
    names = [f"x{number}" for number in range(1, model.x.width + 1)]
    if model.x.columns and list(model.x.columns) != names:
        return list(model.x.columns)
    if model.trace and (columns := model.trace.source.table.columns):
        for position, origin in enumerate(model.trace.origins[: len(names)]):
            names[position] = columns[origin.column] if origin else names[position]
    return names
