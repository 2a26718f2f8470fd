"""The figures that describe data, and need no model."""

from statistics import NormalDist

import numpy as np

from grader.checks.figures.panel import ENOUGH_POINTS, Likeness, Panel
from grader.facts.tables import Floats

PLOTTING_OFFSETS = (0, 0.3175, 0.5)  # of the formulas by which libraries place the quantiles
QUANTILES = 0.9999  # the least correlation with those
FEWEST_BINS = 4
FEWEST_QUANTILES = 6


def box(panel: Panel) -> Likeness:
    return (
        Likeness.YES if panel.has("box") else Likeness.LIKELY.when(panel.has("other") and panel.says("box"))
    )


def histogram(panel: Panel) -> Likeness:
    if panel.has("histogram"):
        return Likeness.YES
    if panel.says("histogram"):
        return Likeness.LIKELY
    counts = (y for _, y in panel.series("bars") if len(y) >= FEWEST_BINS)
    return Likeness.UNLIKELY.when(any((y == y.round()).all() for y in counts))


def qq(panel: Panel) -> Likeness:
    rising = [(x, y) for x, y in _points(panel, FEWEST_QUANTILES) if _rise_together(x, y)]
    if any(_are_normal_quantiles(axis) for pair in rising for axis in pair):
        return Likeness.YES
    return Likeness.LIKELY.when(panel.says("q-q") or panel.says("qq") or panel.says("quantile"))


def scatter(panel: Panel) -> Likeness:
    clouds = list(panel.series("points"))
    x = np.concatenate([[], *(x for x, _ in clouds)])
    if len(x) < ENOUGH_POINTS or panel.has("box") or qq(panel) is Likeness.YES:
        return Likeness.NO
    is_against_index = (np.diff(x) == 1).all()
    return Likeness.LIKELY if is_against_index else Likeness.YES


def _points(panel: Panel, fewest: int) -> list[tuple[Floats, Floats]]:
    known = ((x[np.isfinite(x + y)], y[np.isfinite(x + y)]) for x, y in panel.series("points"))
    return [(x, y) for x, y in known if len(x) >= fewest and np.ptp(x) > 0 and np.ptp(y) > 0]


def _rise_together(x: Floats, y: Floats) -> bool:
    return bool((np.diff(y[np.lexsort((y, x))]) >= 0).all())


def _are_normal_quantiles(values: Floats) -> bool:
    ranks, quantile = np.arange(1, len(values) + 1), np.vectorize(NormalDist().inv_cdf)
    forms = (quantile((ranks - offset) / (len(values) + 1 - 2 * offset)) for offset in PLOTTING_OFFSETS)
    return any(np.corrcoef(np.sort(values), form)[0, 1] > QUANTILES for form in forms)
