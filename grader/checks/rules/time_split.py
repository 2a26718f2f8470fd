"""The `time_split` check: the test rows are the end of the series, and no model was fitted on them."""

from collections.abc import Iterator

import numpy as np

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import best_of, fault, joined, met, missing, suggested, unsure, worst_of
from grader.checks.rules.splitting import OVERLAP
from grader.course.statistics_specs import TimeSplit
from grader.facts.forecasting.timeline import are_dated, times_of
from grader.facts.measurement import Measurement
from grader.facts.models import Model, Prediction, settings_of
from grader.facts.tables import Floats, Table
from grader.language import Message, say
from grader.linking.links import TELLING_DIGITS, telling_digits

# A filled-in value may happen to equal another date's, so a stray one or two prove nothing.
LATE_IN_TRAINING = 0.9
TOO_MANY_EARLIER = 0.25
ROUNDING = 2  # rows, of a share


def check_time_split(spec: TimeSplit, case: Case) -> Outcome:
    last, apart = _label(spec), say("forecasts.apart_label")
    models = [m for m in case.all_models if m.task in ("regression", "classification") and m.is_final]
    tested = [model for model in models if model.on("test")]
    tested = [model for model in tested if case.is_reported(model)] or tested
    families = [[m for m in tested if m.family == family] for family in {m.family: None for m in tested}]
    overlap = next(_overlaps(models, tested, apart, case), None)
    if not tested:
        return joined([_untested(models, last, case), *filter(None, [overlap])])
    order = worst_of(best_of(_check_order(model, spec, last, case) for model in group) for group in families)
    return joined([order, overlap or _kept_apart(models, tested, apart, case)])


def _label(spec: TimeSplit) -> Message:
    if spec.test is None:
        return say("forecasts.last_label")
    if spec.test >= 1:
        return say("forecasts.last_rows_label", rows=spec.test)
    return say("forecasts.last_share_label", share=round(100 * spec.test, 6))


def _has_every_row(model: Model, case: Case) -> bool:
    """Whether the model was fitted on as many rows as the largest file has, and predicted no others."""
    rows, largest = model.trace, max((table.rows for table in case.evidence.sources.held.loaded), default=0)
    is_whole = rows is not None and bool(rows.mask.all()) and 0 < largest <= len(rows.source)
    return is_whole and not model.perturbed


def _untested(models: list[Model], label: Message, case: Case) -> Outcome:
    place = case.place_of(models[-1]) if models else None
    if models and all(_has_every_row(model, case) for model in models):
        return missing(label, "wrong_split", say("forecasts.no_split"), place)
    return unsure(label, say("forecasts.rows_unknown"), place, likely=bool(models))


def _overlaps(models: list[Model], tested: list[Model], label: Message, case: Case) -> Iterator[Outcome]:
    """The proved ones first. Beside a tested model of its family it is a question, unless it was mended."""
    for has_relatives in (False, True):
        for model in models:
            relatives = [other for other in tested if other.family == model.family]
            is_mended = any((m.name, settings_of(m)) == (model.name, settings_of(model)) for m in relatives)
            if bool(relatives) == has_relatives and not is_mended and (found := _overlap(model, label, case)):
                yield suggested(found) if relatives else found


def _overlap(model: Model, label: Message, case: Case) -> Outcome | None:
    """Find shown scores that come from the model's fitted values for the end of the series."""
    for value in (value for value in case.measurements(model) if value.rows == "train"):
        rows = value.prediction.trace if value.prediction else None
        if rows and 2 * len(rows.rows) <= len(rows.source) == rows.rows[-1] + 1 and _is_shown(value, case):
            why = say("forecasts.fitted_on_test", rows=len(rows.rows))
            return fault(label, OVERLAP, why, case.place_of(model), model.line, cause=OVERLAP)
    return None


def _is_shown(value: Measurement, case: Case) -> bool:
    """Whether the value is shown under any metric's label, even a wrong one."""
    matches = case.linker.matches(value, any_label=True)
    return any(
        telling_digits(mention) >= TELLING_DIGITS and mention.subject.metric for mention, *_ in matches
    )


def _kept_apart(models: list[Model], tested: list[Model], label: Message, case: Case) -> Outcome:
    fitted = [model for model in models if model.family != "naive"]
    if fitted and all(_has_every_row(model, case) for model in fitted):
        return missing(label, OVERLAP, say("forecasts.no_split"), case.place_of(fitted[-1]))
    for model in tested:
        rows = model.on("test")[0].trace
        if rows and model.trace and (share := rows.share_in(model.trace)) > 0:
            why = say("forecasts.fitted_on_test", rows=round(share * len(rows.rows)))
            basis = "read" if model.rows_assumed else rows.basis_beside(model.trace)
            return fault(label, OVERLAP, why, case.place_of(model), model.line, basis=basis, cause=OVERLAP)
    return met(label)


def _check_order(model: Model, spec: TimeSplit, label: Message, case: Case) -> Outcome:
    test, place = model.on("test")[0], case.place_of(model)
    dated = list(_times(model, test, case))
    in_file = [(model.trace.rows, test.trace.rows)] if model.trace and test.trace else []
    if not (dated or in_file):
        return unsure(label, say("forecasts.rows_unknown"), place, likely=True)
    earlier = min(np.mean(later < np.quantile(times, LATE_IN_TRAINING)) for times, later in dated or in_file)
    if earlier >= TOO_MANY_EARLIER:
        why = say("forecasts.not_last", share=round(100 * float(earlier)))
        return fault(label, "wrong_split", why, place, basis="derived" if dated else "read")
    doubt = None if dated else _without_dates(model, test, label, case)
    return doubt or _check_length(model, test, spec, label, case)


def _without_dates(model: Model, test: Prediction, label: Message, case: Case) -> Outcome | None:
    """With no dates to go by, trust the student's order unless the file gives reason to doubt it."""
    if model.task != "regression" or test.actual is None:
        return None
    if _is_scattered(test.actual, case):
        return fault(label, "wrong_split", say("forecasts.scattered"), case.place_of(model), basis="read")
    if are_dated(test.actual, _loaded(case)):
        return unsure(label, say("forecasts.order_unknown"), case.place_of(model), likely=True)
    return None


def _loaded(case: Case) -> list[Table]:
    return [*case.evidence.sources.held.loaded, *(table for _, table in case.evidence.course_data)]


def _times(model: Model, test: Prediction, case: Case) -> Iterator[tuple[Floats, Floats]]:
    if model.task == "regression" and model.y and test.actual is not None:
        train = model.response.values[model.trace.rows] if model.response and model.trace else model.y.vector
        yield from times_of(train, test.actual, _loaded(case))


def _is_scattered(actual: Floats, case: Case) -> bool:
    """Whether the test values lie scattered through the file, and not in one stretch."""
    for column in (column for table in _loaded(case) for column in table.values.T):
        rows = np.flatnonzero(np.isin(column, actual))
        if len(rows) == len(actual) and np.isin(actual, column).all():
            return bool(np.median(np.diff(rows, prepend=rows[0] - 1)) > 1)
    return False


def _check_length(model: Model, test: Prediction, spec: TimeSplit, label: Message, case: Case) -> Outcome:
    place, rows = case.place_of(model), test.trace
    scored = len(test.output or ())
    total = len(rows.source) if rows else scored + len(model.y or ())
    # Missing points are set aside but not scored, and a forecast may stop short of the series' end.
    lengths = {scored, total - int(model.trace.rows.max()) - 1} if model.trace and rows else {scored}
    if spec.test is None:
        return met(label, str(scored), place)
    wanted, slack = (spec.test, 0) if spec.test >= 1 else (spec.test * total, ROUNDING)
    if any(abs(length - wanted) <= slack for length in lengths):
        return met(label, str(scored), place)
    why = say("forecasts.other_length", rows=scored, wanted=round(wanted))
    if model.family in ("arima", "smoothing", "naive"):
        return fault(label, "wrong_split", why, place)
    return unsure(label, why, place, likely=False)  # lagged features use up some rows


TIME_SPLIT = CheckType(
    "time_split",
    TimeSplit,
    "data",
    check_time_split,
    "The test rows are the last ones in time, and are apart.",
)
