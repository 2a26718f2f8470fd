"""The figures of a clustering."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from grader import metrics
from grader.checks.figures.panel import Likeness, Panel, stand_on
from grader.facts.measuring import working_features
from grader.facts.tables import Floats

ENOUGH_SUMS = 5
CURVE_POINTS = range(4, 41)
MOSTLY_FALLING = 0.75
STEEP = 3  # how many times its last value an elbow's first is
MOST_CENTRES = 50  # points that may be drawn beside the rows


def elbow(panel: Panel) -> Likeness:
    """An elbow shows the student's sums for several K, or falls from the total through one of them."""
    models = [model for model in panel.case.all_models if model.family == "kmeans"]
    own = [each.numbers[0] for each in panel.case.values_of(models, "wss")]
    sums = np.unique([round(value, 7) for value in own if value > 0])
    for form, axis in product((sums, np.log(sums), np.log10(sums)), panel.axes):
        if sum(stand_on(np.array([value]), axis) for value in form) >= ENOUGH_SUMS:
            return Likeness.YES
    totals = [metrics.wss(x, np.zeros(len(x))) for m in models if (x := working_features(m)) is not None]
    curves = [y[np.argsort(x)] for x, y in panel.series("line", "points", "bars") if len(y) in CURVE_POINTS]
    falling = [y for y in curves if y[0] == y.max() and (np.diff(y) < 0).mean() >= MOSTLY_FALLING]
    if any(_falls_from_total(y, totals, own) for y in falling):
        return Likeness.YES
    return Likeness.LIKELY.when(any(map(_is_shaped_like_one, falling)))


def _falls_from_total(curve: Floats, totals: Sequence[float], own: Sequence[float]) -> bool:
    """Whether the curve falls from the total sum of squares through one of `own`, at any scale."""
    forms = [curve, *(curve * total / curve[0] for total in totals if len(curve) >= ENOUGH_SUMS)]
    return any(
        np.isclose(totals, form[0], rtol=0.01).any() and np.isclose(form[1:, None], own, rtol=0.02).any()
        for form in forms
    )


def _is_shaped_like_one(curve: Floats) -> bool:
    """Whether a curve falls as steeply as an elbow. Shares of variance fall too, and do not count."""
    are_shares = np.isclose(curve.sum(), (1, 100)).any()
    return not are_shares and len(curve) >= ENOUGH_SUMS and curve[0] >= STEEP * curve[-1]


def dendrogram(panel: Panel) -> Likeness:
    return Likeness.YES.when(panel.has("dendrogram"))


def clusters(panel: Panel) -> Likeness:
    points = sum(len(x) for x, _ in panel.series("points"))
    earlier = (model.clusters for model in panel.case.all_models if model.cell <= panel.event.cell)
    return Likeness.YES.when(any(c is not None and 0 <= points - len(c) <= MOST_CENTRES for c in earlier))
