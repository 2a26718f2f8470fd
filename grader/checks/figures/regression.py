"""The figures of a regression or a forecast."""

from collections.abc import Iterator

import numpy as np

from grader.checks.figures.panel import ENOUGH_POINTS, Likeness, Panel
from grader.facts.events import FitEvent, PredictEvent
from grader.facts.forecasting.forecasts import IN_TIME
from grader.facts.measuring import numeric_pairs
from grader.facts.models import Model
from grader.facts.statistics.tested import residuals as residuals_of
from grader.facts.statistics.tested import residuals_behind
from grader.facts.tables import Floats

FEWEST_POINTS = 5
LOOSELY_FOLLOWING = 0.3  # a correlation
STANDARDISED = 0.97  # the least correlation of residuals with their studentised form


def _regressions(panel: Panel) -> list[Model]:
    return [model for model in panel.case.all_models if model.task == "regression"]


def actual_vs_predicted(panel: Panel) -> Likeness:
    made = ((m, p) for m in _regressions(panel) for p in m.predictions if p.kind == "value")
    pairs = (pair for model, prediction in made for pair in numeric_pairs(model, prediction))
    if any(panel.holds_rounded(actual) and panel.holds_rounded(predicted) for actual, predicted in pairs):
        return Likeness.LIKELY if panel.has("histogram") else Likeness.YES
    if residuals(panel) is Likeness.YES:
        return Likeness.NO
    if any(_follow_each_other(x, y) for x, y in panel.series("points")):
        return Likeness.LIKELY
    after_a_fit = any(model.cell <= panel.event.cell for model in panel.case.all_models)
    is_density = not panel.axes and (panel.has("grid") or panel.has("other"))
    return Likeness.UNLIKELY.when(after_a_fit and is_density)


def _follow_each_other(x: Floats, y: Floats) -> bool:
    """Whether x and y are correlated and on one scale, as actual and predicted values are."""
    if len(x) < FEWEST_POINTS or not (np.ptp(x) > 0 and np.ptp(y) > 0):
        return False
    return bool(
        np.corrcoef(x, y)[0, 1] > LOOSELY_FOLLOWING and abs(x.mean() - y.mean()) < max(x.std(), y.std())
    )


def residuals(panel: Panel) -> Likeness:
    models = [model for model in _regressions(panel) if model.cell <= panel.event.cell]
    errors = (sign * each for model in models for each in residuals_of(model) for sign in (1, -1))
    if any(np.ptp(each) > 0 and panel.holds(each) for each in errors if len(each)):
        return Likeness.YES
    drawn = (axis for pair in panel.series("points", "line", "histogram") for axis in pair)
    if any(_is_centred(axis) and residuals_behind(axis, models, STANDARDISED) for axis in drawn):
        return Likeness.YES
    return Likeness.LIKELY.when(panel.says("resid") or panel.says("sisaan"))


def _is_centred(values: Floats) -> bool:
    """Whether the values centre on 0. That tells a weak model's residuals from its response."""
    return len(values) >= ENOUGH_POINTS and bool(abs(np.nanmean(values)) < np.nanstd(values) / 4)


def fitted_line(panel: Panel) -> Likeness:
    lines = list(_straight_lines(panel))
    for model in (model for versions in panel.case.graded for model in versions):
        values = panel.case.measurements(model)
        found = [each.numbers[0] for each in values if each.metric in ("intercept", "slope")]
        fits = list(zip(found[::2], found[1::2], strict=False))
        if any(np.allclose(line, fit, rtol=5e-3) for line in lines for fit in fits):
            return Likeness.YES
    if any(abs(line[1]) > 1e-9 and not np.allclose(line, (0, 1), atol=1e-6) for line in lines):
        return Likeness.LIKELY
    return Likeness.UNLIKELY.when(panel.has("points") and panel.has("other"))


def _straight_lines(panel: Panel) -> Iterator[tuple[float, float]]:
    """The intercept and slope of each straight line in the panel."""
    yield from (layer.line for layer in panel.event.layers if layer.line)
    for x, y in panel.series("line"):
        if np.isfinite(x + y).all() and np.ptp(x) > 0:
            slope, intercept = np.polyfit(x, y, 1)
            if np.allclose(intercept + slope * x, y, atol=1e-4 * (1 + np.ptp(y))):
                yield intercept, slope


def forecast(panel: Panel) -> Likeness:
    """A forecast beside the series, whether its test rows or its past."""
    drawn = [y for _, y in panel.series("line", "points") if len(y) > 2]
    if any(map(panel.holds_rounded, _forecasts(panel))):
        return Likeness.YES if len(drawn) > 1 else Likeness.LIKELY
    is_later = any(model.cell <= panel.event.cell for model in _regressions(panel))
    return Likeness.UNLIKELY.when(is_later and len(drawn) > 1 and panel.has("line"))


def _forecasts(panel: Panel) -> Iterator[Floats]:
    """The forecasts for the test rows or beyond the data. Naive ones only repeat the series."""
    for model in (model for model in _regressions(panel) if model.family != "naive"):
        tests = {each.prediction: None for each in panel.case.measurements(model) if each.rows == "test"}
        yield from (predicted for made in tests if made for _, predicted in numeric_pairs(model, made))
    record = panel.case.evidence.record
    in_time = {fit.id for fit in record.of(FitEvent) if IN_TIME in fit.steps and fit.family != "naive"}
    outputs = (record.table(made.output) for made in record.of(PredictEvent) if made.fit in in_time)
    yield from (output.vector for output in outputs if output and len(output) > 1)
