"""Forecasts: models whose rows are points in time.

The probe sends such a fit with the step `in_time` and its series as `y`. Each prediction has the setting
`start`: the position of its first value, counted from 0 along that series, or along `x` if the fitted
model was carried over to another series.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from grader.facts.events import FitEvent, MetricEvent, PredictEvent
from grader.facts.forecasting.baselines import baselines
from grader.facts.forecasting.series import (
    AS_IT_IS,
    MOSTLY,
    SeriesFinder,
    Stretch,
    in_own_units,
    points,
    start_in,
    values_of,
)
from grader.facts.forecasting.trends import add_trend_forecasts
from grader.facts.lineage.sources import Sources
from grader.facts.models import Model, Prediction, Response, Role
from grader.facts.record import Record
from grader.facts.tables import Floats, Table

IN_TIME = "in_time"
MOST_TESTED = 20
FEWEST_STEPS = 3  # one-step forecasts in a row that make a walk forward


@dataclass(frozen=True)
class _Piece:
    """Predicted values, from a position in the whole series on."""

    cell: int
    start: int
    values: Floats


@dataclass(frozen=True)
class _Fit:
    event: FitEvent
    stretch: Stretch
    pieces: list[_Piece]


def is_in_time(model: Model) -> bool:
    """Whether the model was fitted on a series, so that only `forecast_models` can read it."""
    return IN_TIME in model.steps


def forecast_models(
    record: Record, sources: Sources, holds: Callable[[float], bool], others: Sequence[Model] = ()
) -> list[Model]:
    """The run's forecasting models, with the naive ones that were written by hand.

    `holds` tells whether the student's code arrived at a value.
    Among the `others` that libraries fitted, a regression on time is given its forecast.
    """
    events = {fit.id: fit for fit in record.of(FitEvent) if IN_TIME in fit.steps and record.table(fit.y)}
    predictions = defaultdict(list)
    for event in (event for event in record.of(PredictEvent) if event.fit in events):
        predictions[event.fit].append(event)
    outputs = (record.table(event.output) for own in predictions.values() for event in own)
    finder = SeriesFinder(record, sources, np.concatenate([[], *(t.vector for t in outputs if t)]))
    fits = _walks([_fit(event, predictions[number], finder) for number, event in events.items()])
    add_trend_forecasts(others, finder, holds)
    ends = _distinct(finder.ends(list(islice(_scored_values(others, record), MOST_TESTED))))
    models = [_model(fit, _test_end(fit, fits), finder) for fit in fits]
    cuts = _cuts(models, ends) or list(filter(finder.is_in_time, ends[:MOST_TESTED]))
    for model in models:
        model.predictions += list(_fitted_parts(model, cuts))
    return models + baselines(cuts, [*models, *others], finder, holds)


def _scored_values(models: Sequence[Model], record: Record) -> Iterator[Floats]:
    """The actual values that other regressions were tested on, and those that a metric was given."""
    tests = (made for model in models if model.task == "regression" for made in model.on("test"))
    yield from (made.actual for made in tests if made.actual is not None)
    truths = dict.fromkeys(record.table(call.truth) for call in record.of(MetricEvent))
    yield from (truth.vector for truth in truths if truth)


def _fit(event: FitEvent, predictions: Sequence[PredictEvent], finder: SeriesFinder) -> _Fit:
    table = finder.record.table
    stretch = finder.stretch(table(event.y) or Table(np.zeros((1, 1))))
    pieces = []
    if fitted := table(event.learned.fitted):  # an autoregression has none for its first points
        pieces.append(_Piece(event.cell, stretch.end - len(fitted), fitted.vector))
    for made in predictions:
        output, other, start = table(made.output), table(made.x), made.settings.get("start")
        first = stretch.start if other is None else _start_of(other, stretch)
        if output and first is not None and isinstance(start, float) and np.isfinite(start):
            stretch, piece = _with_truth(
                stretch, _Piece(made.cell, first + int(start), output.vector), finder
            )
            pieces.append(piece)
    return _Fit(event, stretch, pieces)


def _start_of(series: Table, stretch: Stretch) -> int | None:
    with np.errstate(all="ignore"):
        whole = stretch.scale.apply(values_of(stretch.source))
    follows = np.array_equal(whole[stretch.end : stretch.end + len(series)], series.vector)
    return stretch.end if follows else start_in(whole, series.vector)


def _with_truth(stretch: Stretch, piece: _Piece, finder: SeriesFinder) -> tuple[Stretch, _Piece]:
    """Find the true values for a forecast beyond the series: rows kept elsewhere, or fitted on."""
    whole = values_of(stretch.source)
    if piece.start != len(whole):
        return stretch, piece
    held = (c.values for c in finder.held if len(c.values) == len(piece.values))
    kept_apart = (v for v in held if np.isin(v, whole).mean() < MOSTLY and finder.is_data(v))
    truth = next(_scored_against(piece.values, finder.record), None)
    if truth is not None and (start := start_in(whole, truth)) is not None:
        return stretch, replace(piece, start=start)
    truth = next(kept_apart, None) if truth is None else truth
    return (stretch if truth is None else finder.continued(stretch, truth)), piece


def _scored_against(forecast: Floats, record: Record) -> Iterator[Floats]:
    for call in record.of(MetricEvent):
        pair = record.table(call.truth), record.table(call.predicted)
        for truth, predicted in (pair, pair[::-1]):
            is_scored = predicted and np.array_equal(predicted.vector, forecast)
            if is_scored and truth and len(truth) == len(forecast):
                yield truth.vector


def _walks(fits: Sequence[_Fit]) -> list[_Fit]:
    """Join each run of refits, one after each new point, into one fit with one forecast."""
    runs: list[list[_Fit]] = []
    for fit in fits:
        if runs and _is_next_step(runs[-1][-1], fit):
            runs[-1].append(fit)
        else:
            runs.append([fit])
    return [_walk(run) for run in runs]


def _is_next_step(last: _Fit, fit: _Fit) -> bool:
    is_same = (last.event.cell, last.event.name) == (fit.event.cell, fit.event.name)
    return is_same and last.stretch.source is fit.stretch.source and fit.stretch.end == last.stretch.end + 1


def _walk(run: Sequence[_Fit]) -> _Fit:
    first = run[0]
    steps = {p.start: p for fit in run for p in fit.pieces if p.start >= fit.stretch.end}
    walked: list[float] = []
    while (step := steps.get(first.stretch.end + len(walked))) is not None:
        walked.append(step.values[0])
    if len(walked) < FEWEST_STEPS:
        return first
    kept = [piece for piece in first.pieces if len(piece.values) > 1]
    return replace(first, pieces=[*kept, _Piece(run[-1].event.cell, first.stretch.end, np.array(walked))])


def _test_end(fit: _Fit, fits: Sequence[_Fit]) -> int:
    """Where the test rows end. A forecast that stops earlier was made to validate."""
    source = fit.stretch.source
    ends = (
        min(piece.start + len(piece.values), len(source))
        for other in fits
        if other.stretch.source is source and other.stretch.end < len(source)
        for piece in other.pieces
    )
    return max(ends, default=len(source))


def _model(fit: _Fit, test_end: int, finder: SeriesFinder) -> Model:
    event, stretch = fit.event, fit.stretch
    positions, whole = np.arange(stretch.start, stretch.end), values_of(stretch.source)
    is_plain = finder.is_data(whole)  # else it may have been changed in a way that the student undoes
    return Model(
        event.family, dict(event.settings), event.cell, "regression", name=event.name, line=event.line,
        parameters=event.parameters, fit=event.id, x=Table(positions[:, None].astype(float), ("time",)),
        y=finder.record.table(event.y), trace=points(stretch.source, positions), response=Response(whole, 1),
        predictions=[
            replace(prediction, certain=is_plain)
            for piece in fit.pieces
            for prediction in _predictions(piece, stretch, test_end)
        ],
    )  # fmt: skip


def _predictions(piece: _Piece, stretch: Stretch, test_end: int) -> Iterator[Prediction]:
    """Split a piece into fitted and later points, each in the data's units and as it was modelled."""
    whole = values_of(stretch.source)
    positions = piece.start + np.arange(len(piece.values))
    later: Role = "test" if positions[-1] + 1 >= test_end else "validation"
    parts: dict[Role, np.ndarray] = {"train": positions < stretch.end, later: positions >= stretch.end}
    if all(part.any() for part in parts.values()):
        parts["mixed"] = np.ones(len(positions), dtype=bool)
    for role, side in parts.items():
        part = side & (positions >= 0) & (positions < len(whole))
        rows, output = positions[part], piece.values[part]
        with np.errstate(all="ignore"):
            forms = [(whole[rows], in_own_units(output, rows, stretch))] if len(rows) else []
            forms += [(stretch.scale.apply(whole)[rows], output)] if stretch.scale is not AS_IT_IS else []
        for actual, predicted in forms:
            if (known := np.isfinite(actual + predicted)).any():
                rows_known, table = points(stretch.source, rows[known]), Table(predicted[known, None])
                yield Prediction(piece.cell, "value", table, rows_known, actual[known], role)


def _cuts(models: Sequence[Model], ends: Sequence[Stretch]) -> list[Stretch]:
    """The test rows: those that were forecast, or else the ends of series that the student set aside."""
    traces = [p.trace for model in models for p in model.on("test") if p.trace]
    cuts = [Stretch(rows.source, int(rows.rows[0]), int(rows.rows[-1]) + 1) for rows in traces]
    modelled = {model.trace.source for model in models if model.trace}
    return _distinct(cuts or (end for end in ends if end.source in modelled))


def _distinct(cuts: Iterable[Stretch]) -> list[Stretch]:
    return list({(cut.source, cut.start, cut.end): cut for cut in cuts}.values())


def _fitted_parts(model: Model, cuts: Sequence[Stretch]) -> Iterator[Prediction]:
    """The fitted values for the test rows, which a student who fitted on them may show as a forecast."""
    for made, cut in ((made, cut) for made in model.on("train") for cut in cuts):
        rows, output = made.trace, made.output
        if rows and output and made.actual is not None and rows.source is cut.source:
            part = (rows.rows >= cut.start) & (rows.rows < cut.end)
            if part.any() and not part.all():
                trace, table = points(cut.source, rows.rows[part]), Table(output.values[part])
                yield replace(made, trace=trace, output=table, actual=made.actual[part])
