"""Regressions on time. Their features are made up, so no row of the data tells what they forecast."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from grader import metrics
from grader.facts.events import PredictEvent
from grader.facts.forecasting.series import FEWEST_POINTS, SeriesFinder, Stretch, in_own_units, values_of
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model, Prediction
from grader.facts.tables import Floats, Table

EVEN = 0.15  # of a step, by which a clock's steps may differ: months are not all as long
HIGHEST_DEGREE = 3
MOST_MODELS = 40


def add_trend_forecasts(
    models: Sequence[Model], finder: SeriesFinder, holds: Callable[[float], bool]
) -> None:
    """Give a test prediction to each regression that has none, and has a clock among its features."""
    untested = [m for m in models if m.task == "regression" and not _has_other_rows(m)]
    for model in untested[-MOST_MODELS:]:
        clock = _clock(model.x) if model.x else None
        if clock is None or model.y is None:
            continue
        stretch = finder.stretch(model.y)
        asked = [_prediction(stretch, *made) for made in _asked(model, clock, finder)]
        extended = (_prediction(stretch, model.cell, made) for made in _extended(model, stretch, finder))
        forecasts = [*filter(None, asked)] or [p for p in extended if p and _is_scored(p, holds)]
        if forecasts:
            model.predictions = [p for p in model.predictions if p.role != "test"]
            model.predictions += [replace(p, trace=_rows_left(model, len(p.output or ()))) for p in forecasts]


def _has_other_rows(model: Model) -> bool:
    """Whether the model was tested on other rows. Evenly spaced later times can pass for training rows."""
    tests = (prediction for prediction in model.on("test") if prediction.actual is not None)
    return any(not (each.trace and model.trace and each.trace.share_in(model.trace) == 1) for each in tests)


def reads_only_a_clock(model: Model) -> bool:
    return model.x is not None and model.x.width == 1 and _clock(model.x) is not None


def _rows_left(model: Model, count: int) -> Trace | None:
    """The data's rows that the model was not fitted on, if there are exactly `count` of them."""
    rest = np.flatnonzero(~model.trace.mask) if model.trace else ()
    return replace(model.trace, rows=np.asarray(rest)) if model.trace and len(rest) == count else None


def _clock(x: Table) -> int | None:
    """The column that rises by even steps."""
    steps = np.diff(x.values, axis=0)
    if len(steps) < FEWEST_POINTS:
        return None
    usual = np.median(steps, axis=0)
    clocks = np.flatnonzero((usual > 0) & (np.abs(steps - usual) <= EVEN * usual).all(axis=0))
    return int(clocks[0]) if len(clocks) else None


def _asked(model: Model, clock: int, finder: SeriesFinder) -> Iterator[tuple[int, Floats]]:
    """What the library predicted for the times that come next, with the cell that asked."""
    assert model.x is not None
    times = model.x.values[:, clock]
    for event in (event for event in finder.record.of(PredictEvent) if event.fit == model.fit):
        x, output = finder.record.table(event.x), finder.record.table(event.output)
        if event.kind == "value" and x and output and (x.width, len(x)) == (model.x.width, len(output)):
            later = x.values[:, clock] > times[-1]
            if later.any() and _clock(Table(np.r_[times, x.values[later, clock]][:, None])) is not None:
                yield event.cell, output.vector[later]


def _extended(model: Model, stretch: Stretch, finder: SeriesFinder) -> Iterator[Floats]:
    """Carry a polynomial trend forward over the later rows, as students often do by hand."""
    fitted = finder.record.table(model.learned.fitted)
    if fitted and len(fitted) > HIGHEST_DEGREE + 1 and np.isfinite(fitted.vector).all():
        curve = np.polynomial.Polynomial.fit(np.arange(len(fitted)), fitted.vector, HIGHEST_DEGREE)
        values = curve(np.arange(len(fitted) + len(stretch.source) - stretch.end))
        if np.allclose(values[: len(fitted)], fitted.vector):
            yield values[len(fitted) :]


def _prediction(stretch: Stretch, cell: int, values: Floats) -> Prediction | None:
    rows = np.arange(stretch.end, len(stretch.source))[: len(values)]
    if not len(rows):
        return None
    output = Table(in_own_units(values[: len(rows)], rows, stretch)[:, None])
    return Prediction(cell, "value", output, None, values_of(stretch.source)[rows], "test")


def _is_scored(made: Prediction, holds: Callable[[float], bool]) -> bool:
    assert made.actual is not None and made.output is not None
    formulas = (metrics.mae, metrics.mse, metrics.rmse, metrics.mape)
    return any(holds(formula(made.actual, made.output.vector)) for formula in formulas)
