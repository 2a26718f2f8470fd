"""Naive forecasts that a student wrote by hand, known by replaying them."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from grader import metrics
from grader.facts.forecasting.series import SeriesFinder, Stretch, points, values_of
from grader.facts.models import Model, Prediction, Response
from grader.facts.tables import Floats, Table
from grader.terms import Settings

USUAL_PERIODS = (4, 7, 12, 24, 52)
WINDOWS = (3, 4, 5, 6, 7, 12)  # of a moving average
MOST_CUTS = 12
_LAG = re.compile(r"(?i)lag|shift|prev|t[-_]\d|^\d+$")  # or a column of an array, which has only a number
_ASKED_FOR = ("last", "seasonal")  # one score is enough to know these by


def baselines(
    cuts: Sequence[Stretch], fitted: Sequence[Model], finder: SeriesFinder, holds: Callable[[float], bool]
) -> list[Model]:
    """The naive forecasts that no library made, and whose values or scores the student's code holds."""
    made = [p.output.vector for m in fitted if m.family == "naive" for p in m.on("test") if p.output]
    periods = {int(p) for m in fitted if isinstance(p := m.settings.get("period"), float) and 1 < p < 1000}
    features = {name for model in fitted if (x := model.x or model.outline) for name in x.columns}
    found = []
    for cut in cuts[:MOST_CUTS]:
        whole = values_of(cut.source)
        actual = whole[cut.start : cut.end]
        for settings, forecast in _replays(whole, cut, sorted(periods | set(USUAL_PERIODS))):
            if not np.isfinite(actual + forecast).all() or any(_same(forecast, other) for other in made):
                continue
            needed = 1 if settings["baseline"] in _ASKED_FOR else 2
            cell = _cell_holding(forecast, finder, features)
            if cell is not None or sum(map(holds, _scores(actual, forecast))) >= needed:
                made.append(forecast)
                found.append(_model(settings, forecast, cut, cell or finder.first_cell[cut.source]))
    return found


def _replays(whole: Floats, cut: Stretch, periods: Sequence[int]) -> Iterator[tuple[Settings, Floats]]:
    """Each naive forecast, made once from the training points and again one step at a time."""
    history, rows = whole[: cut.start], np.arange(cut.start, cut.end)
    steps = np.arange(len(rows))
    if len(history) < 2:
        return
    yield {"baseline": "last"}, np.full(len(rows), history[-1])
    yield {"baseline": "last"}, whole[rows - 1]
    for period in (period for period in periods if period <= len(history)):
        yield {"baseline": "seasonal", "period": float(period)}, history[-period:][steps % period]
        yield {"baseline": "seasonal", "period": float(period)}, whole[rows - period]
    yield {"baseline": "mean"}, np.full(len(rows), history.mean())
    yield {"baseline": "drift"}, history[-1] + (steps + 1) * (history[-1] - history[0]) / (len(history) - 1)
    for window in (window for window in WINDOWS if window <= len(history)):
        settings: Settings = {"baseline": "moving_average", "window": float(window)}
        yield settings, np.full(len(rows), history[-window:].mean())
        yield (
            settings,
            np.convolve(whole[cut.start - window : cut.end - 1], np.ones(window) / window, "valid"),
        )


def _same(values: Floats, others: Floats) -> bool:
    return len(values) == len(others) and np.allclose(values, others, rtol=1e-7, atol=0)


def _cell_holding(forecast: Floats, finder: SeriesFinder, features: set[str]) -> int | None:
    """The first cell that holds these values, apart from lagged features, which look the same."""
    columns = (each for each in finder.held if each.name not in features and not _LAG.search(each.name))
    return next((column.cell for column in columns if _same(column.values, forecast)), None)


def _scores(actual: Floats, forecast: Floats) -> list[float]:
    with np.errstate(all="ignore"):
        scores = [
            formula(actual, forecast) for formula in (metrics.mae, metrics.mse, metrics.rmse, metrics.mape)
        ]
    return [float(score) for score in scores if np.isfinite(score) and score > 0]


def _model(settings: Settings, forecast: Floats, cut: Stretch, cell: int) -> Model:
    whole, history, rows = values_of(cut.source), np.arange(cut.start), np.arange(cut.start, cut.end)
    prediction = Prediction(
        cell, "value", Table(forecast[:, None]), points(cut.source, rows), whole[rows], "test"
    )
    return Model(
        "naive", settings, cell, "regression", "hand", x=Table(history[:, None].astype(float), ("time",)),
        y=Table(whole[history, None]), trace=points(cut.source, history), response=Response(whole, 1),
        predictions=[prediction],
    )  # fmt: skip
