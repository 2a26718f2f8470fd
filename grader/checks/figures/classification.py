"""The figures of a classifier, and those of trees."""

import re
from collections.abc import Iterator

import numpy as np

from grader.checks.case import Case
from grader.checks.figures.panel import ENOUGH_POINTS, Likeness, Panel
from grader.facts.events import PlotEvent
from grader.facts.tables import Floats

SAME_AREA = 2e-3
SAME_SHARE = 0.006  # a matrix of shares may be rounded to two places
FEWEST_NODES = 3
FEWEST_CELLS = 4
_CONDITION = re.compile(r"[<>≤≥]=? *-?\d")


def roc(panel: Panel) -> Likeness:
    """A ROC curve surely counts if the work draws the curves of at least half of its models."""
    case = panel.case
    if not any(_areas(panel)):
        return Likeness.NO
    drawn = [area for event in case.evidence.record.of(PlotEvent) for area in _areas(Panel(event, case))]
    own = [[each.numbers[0] for each in case.values_of(versions, "auc")] for versions in case.graded]
    matched = sum(any(abs(area - auc) < SAME_AREA for area in drawn for auc in areas) for areas in own)
    return Likeness.YES if matched and 2 * matched >= len(own) else Likeness.LIKELY


def _areas(panel: Panel) -> Iterator[float]:
    """The area under each series of the panel that could be a ROC curve."""
    for x, y in panel.series("line", "points"):
        known = np.isfinite(x + y)
        scale = 100 if known.any() and y[known].max() > 1.001 else 1
        for across in (x[known] / scale, 1 - x[known] / scale):  # some plot specificity, on a reversed axis
            order = np.lexsort((y[known], across))
            if _is_curve(across[order], y[known][order] / scale, panel.case):
                fpr, tpr = np.r_[0, across[order], 1], np.r_[0, y[known][order] / scale, 1]
                yield float(np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2))


def _is_curve(fpr: Floats, tpr: Floats, case: Case) -> bool:
    """Whether the points rise to the corner, or stop short of it in whole counts of the two classes."""
    if len(fpr) <= 2 or (np.diff(tpr) < -1e-9).any() or fpr[0] < -1e-9:
        return False
    if np.allclose([fpr[-1], tpr[-1]], 1, atol=1e-6):
        return True
    tests = (p.actual for model in case.all_models for p in model.on("test") if p.actual is not None)
    sizes = {tuple(np.unique(actual, return_counts=True)[1]) for actual in tests}
    counts = (np.c_[fpr, tpr] * pair for two in sizes if len(two) == 2 for pair in (two, two[::-1]))
    return max(fpr[-1], tpr[-1]) <= 1 and any(np.allclose(c, c.round(), rtol=0, atol=1e-6) for c in counts)


def tree(panel: Panel) -> Likeness:
    """A tree that was drawn by hand is known by the conditions and leaves written in the panel."""
    written = panel.event.numbers
    if panel.has("tree"):
        return Likeness.YES
    if len(written) < FEWEST_NODES or panel.has("bars") or panel.has("grid"):
        return Likeness.NO
    if panel.has("points") or any(len(x) > ENOUGH_POINTS for x, _ in panel.series("line")):
        return Likeness.UNLIKELY  # data with notes on it
    return Likeness.YES if any(map(_CONDITION.search, written)) else Likeness.LIKELY


def confusion_matrix(panel: Panel) -> Likeness:
    values = panel.case.values_of(panel.case.all_models, "confusion_matrix")
    matrices = [np.reshape(each.numbers, (round(len(each.numbers) ** 0.5), -1)) for each in values]
    if any(_is_written(panel, matrix) or _is_shaded(panel, matrix) for matrix in matrices):
        return Likeness.YES
    is_square = any(grid.shape[0] == grid.shape[1] and np.nanmin(grid) >= 0 for grid in panel.tables("grid"))
    if is_square or any(_pairs_classes(panel, matrix) for matrix in matrices):
        return Likeness.LIKELY
    return Likeness.UNLIKELY.when(len(panel.event.numbers) >= FEWEST_CELLS and not panel.axes)


def _is_written(panel: Panel, matrix: Floats) -> bool:
    return sorted(panel.event.numbers) == sorted(f"{count:.0f}" for count in matrix.ravel())


def _is_shaded(panel: Panel, matrix: Floats) -> bool:
    """Whether a heat map holds the matrix, as counts or shares, alone or stacked with others."""
    totals = (1, matrix.sum(), matrix.sum(axis=0), matrix.sum(axis=1, keepdims=True))
    forms = [
        np.sort((scale * matrix / np.maximum(total, 1)).ravel()) for total in totals for scale in (1, 100)
    ]
    grids = (each for grid in panel.tables("grid") for each in (grid, grid.T))
    stacks = (grid for grid in grids if grid.shape[1] == len(matrix) and not grid.size % matrix.size)
    parts = (np.sort(np.nan_to_num(part)) for grid in stacks for part in grid.reshape(-1, matrix.size))
    return any(np.allclose(part, form, atol=SAME_SHARE) for part in parts for form in forms)


def _pairs_classes(panel: Panel, matrix: Floats) -> bool:
    """Whether the panel has a bar for each count, or dots with the classes on both axes."""
    bars = [height for _, y in panel.series("bars") for height in y if height]
    dots = [np.unique(axis.round()).tolist() for pair in panel.series("points") for axis in pair]
    is_crossed = bool(dots) and all(axis == list(range(1, len(matrix) + 1)) for axis in dots)
    return is_crossed or sorted(bars) == sorted(matrix[matrix > 0])
