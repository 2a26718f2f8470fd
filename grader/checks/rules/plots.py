"""The `plot` check: a figure is recognised by the values behind it, never by its title."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from grader import metrics
from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import fault, met, unsure
from grader.checks.rules.importance import check_importance
from grader.course.plot_specs import PlotKind
from grader.course.spec import AtLeastOne, Named
from grader.facts.events import PlotEvent
from grader.facts.measuring import numeric_pairs, working_features
from grader.facts.tables import Floats
from grader.language import say

ENOUGH_POINTS = 10
ENOUGH_SUMS = 5
_CONDITION = re.compile(r"[<>≤≥]=? *-?\d")


@dataclass(frozen=True)
class _Panel:
    event: PlotEvent
    case: Case

    def series(self, *kinds: str) -> Iterator[tuple[Floats, Floats]]:
        table = self.case.evidence.record.table
        lone = []  # points that were drawn one at a time
        for layer in self.event.layers:
            x, y = table(layer.x), table(layer.y)
            if layer.kind in kinds and x and y and len(x) == len(y) == 1:
                lone.append((x.vector[0], y.vector[0]))
            elif layer.kind in kinds and y:
                yield x.vector if x and len(x) == len(y) else np.arange(len(y), dtype=float), y.vector
        if lone:
            yield np.array(lone)[:, 0], np.array(lone)[:, 1]

    def has(self, kind: str) -> bool:
        return any(layer.kind == kind for layer in self.event.layers)

    def axes(self) -> list[Floats]:
        """All that stands on each axis, whatever the layer."""
        series = list(self.series("points", "line", "bars"))
        return [np.concatenate(axis) for axis in zip(*series, strict=True)]

    def predictions(self) -> Iterator[tuple[Floats, Floats]]:
        for model in (model for model in self.case.all_models if model.task == "regression"):
            for prediction in (p for p in model.predictions if p.kind == "value"):
                yield from numeric_pairs(model, prediction)


# A recogniser says True when the panel is that figure, None when it might be, and False when it is not.
Recogniser = Callable[[_Panel], bool | None]


def check_plot(kinds: tuple[PlotKind, ...], case: Case) -> Outcome:
    """Any one of the kinds will do."""
    names = [say(f"terms.plot_{kind}") for kind in kinds]
    label = names[0] if len(names) == 1 else say("terms.any_of", names=names)
    panels = [_Panel(event, case) for event in case.evidence.record.of(PlotEvent)]
    verdicts = [(RECOGNISERS[kind](panel), panel.event.cell) for panel in panels for kind in kinds]
    for verdict, cell in verdicts:
        if verdict:
            return met(label, place=case.evidence.code.place(cell))
    pictured = [b.place for b in case.evidence.document.blocks if any(o.kind == "image" for o in b.outputs)]
    if pictured and "any" in kinds:
        return met(label, place=pictured[0])
    read = {
        panel.event.cell for panel in panels if any(layer.kind != "other" for layer in panel.event.layers)
    }
    unread = [
        place for place in pictured if place.cell not in read and place.cell in case.evidence.code.cells
    ]
    likely = [case.evidence.code.place(cell) for verdict, cell in verdicts if verdict is None] + unread
    if (blind := case.blind("plots")) or likely:
        return unsure(label, blind or say("checks.plot_unclear"), next(iter(likely), None))
    return fault(label, "missing_figure", say("checks.missing_figure", name=label))


def _among(values: Floats, axis: Floats) -> bool:
    """Whether the values stand on the axis: all of them, or enough that it is no accident."""
    axis = np.sort(axis[np.isfinite(axis)])
    if len(axis) < 2:
        return False
    nearest = axis[np.searchsorted((axis[1:] + axis[:-1]) / 2, values)]
    there = np.abs(nearest - values) <= 1e-6 * (1 + np.abs(values))
    return bool(there.all() or len(np.unique(values[there])) >= ENOUGH_POINTS)


def _is_drawn(values: Floats, axes: list[Floats]) -> bool:
    """Rounded values meet by accident, so of those every one must be there."""
    rounded = (np.isin(values.round(n), axis.round(6)).all() for n in (1, 2, 3, 4) for axis in axes)
    return any(_among(values, axis) for axis in axes) or any(rounded)


def _actual_vs_predicted(panel: _Panel) -> bool | None:
    axes, pairs = panel.axes(), list(panel.predictions())
    if any(_is_drawn(actual, axes) and _is_drawn(predicted, axes) for actual, predicted in pairs):
        return True
    if _residuals(panel):
        return False
    for x, y in panel.series("points"):  # two axes on one scale that follow each other
        if len(x) >= 5 and np.corrcoef(x, y)[0, 1] > 0.3 and abs(x.mean() - y.mean()) < max(x.std(), y.std()):
            return None
    after_a_fit = any(model.cell <= panel.event.cell for model in panel.case.all_models)
    is_density = not axes and (panel.has("grid") or panel.has("other"))
    return None if after_a_fit and is_density else False


def _residuals(panel: _Panel) -> bool | None:
    errors = [sign * (actual - predicted) for actual, predicted in panel.predictions() for sign in (1, -1)]
    if any(_among(error, axis) for error in errors for axis in panel.axes()):
        return True
    return None if panel.has("bars") and "resid" in " ".join(panel.event.text).lower() else False


def _fitted_line(panel: _Panel) -> bool | None:
    lines = [layer.line for layer in panel.event.layers if layer.line]
    for x, y in panel.series("line"):
        if np.isfinite(x + y).all() and np.ptp(x) > 0:
            slope, intercept = np.polyfit(x, y, 1)
            if np.allclose(intercept + slope * x, y, atol=1e-4 * (1 + np.ptp(y))):
                lines.append((intercept, slope))
    for versions in panel.case.graded:
        for model in versions:
            found = [q.numbers[0] for q in panel.case.quantities(model) if q.metric in ("intercept", "slope")]
            fits = list(zip(found[::2], found[1::2], strict=True))
            if any(np.allclose(line, fit, rtol=5e-3) for line in lines for fit in fits):
                return True
    sloping = [line for line in lines if abs(line[1]) > 1e-9 and not np.allclose(line, (0, 1), atol=1e-6)]
    return None if sloping or (panel.has("points") and panel.has("other")) else False


def _are_rates(fpr: Floats, tpr: Floats, case: Case) -> bool:
    """Whole shares of the two classes, as along a curve that is zoomed in on or stops short of a corner."""
    tests = (p.actual for model in case.all_models for p in model.on("test") if p.actual is not None)
    sizes = {tuple(np.unique(actual, return_counts=True)[1]) for actual in tests}
    counts = (np.c_[fpr, tpr] * pair for two in sizes if len(two) == 2 for pair in (two, two[::-1]))
    return max(fpr[-1], tpr[-1]) <= 1 and any(np.allclose(c, c.round(), rtol=0, atol=1e-6) for c in counts)


def _roc_areas(panel: _Panel) -> Iterator[float]:
    for x, y in panel.series("line", "points"):
        known = np.isfinite(x + y)
        scale = 100 if known.any() and y[known].max() > 1.001 else 1
        for across in (x[known] / scale, 1 - x[known] / scale):  # some plot specificity, on a reversed axis
            order = np.lexsort((y[known], across))
            fpr, tpr = across[order], y[known][order] / scale
            rising = len(fpr) > 2 and (np.diff(tpr) >= -1e-9).all()
            if not (rising and fpr[0] >= -1e-9):
                continue
            if np.allclose([fpr[-1], tpr[-1]], 1, atol=1e-6) or _are_rates(fpr, tpr, panel.case):
                fpr, tpr = np.r_[0, fpr, 1], np.r_[0, tpr, 1]
                yield float(np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2))


def _roc(panel: _Panel) -> bool | None:
    case = panel.case
    if not any(_roc_areas(panel)):
        return False
    drawn = [area for event in case.evidence.record.of(PlotEvent) for area in _roc_areas(_Panel(event, case))]
    own = [
        [q.numbers[0] for m in versions for q in case.quantities(m) if q.metric == "auc"]
        for versions in case.graded
    ]
    matched = sum(any(abs(area - auc) < 2e-3 for area in drawn for auc in areas) for areas in own)
    return True if matched and 2 * matched >= len(own) else None


def _tree(panel: _Panel) -> bool | None:
    """One that is drawn by hand has its conditions and leaves written in it."""
    written = panel.event.numbers
    if panel.has("tree"):
        return True
    if len(written) < 3 or panel.has("bars") or panel.has("grid"):
        return False
    is_annotated_data = panel.has("points") or any(len(x) > ENOUGH_POINTS for x, _ in panel.series("line"))
    return True if any(map(_CONDITION.search, written)) and not is_annotated_data else None


def _confusion_matrix(panel: _Panel) -> bool | None:
    case = panel.case
    grids = [
        t.values
        for layer in panel.event.layers
        if layer.kind == "grid" and (t := case.evidence.record.table(layer.y))
    ]
    matrices = [
        q for model in case.all_models for q in case.quantities(model) if q.metric == "confusion_matrix"
    ]
    for quantity in matrices:
        matrix = np.reshape(quantity.numbers, (round(len(quantity.numbers) ** 0.5), -1))
        totals = (1, matrix.sum(), matrix.sum(axis=0), matrix.sum(axis=1, keepdims=True))
        forms = [
            np.sort((factor * matrix / np.maximum(total, 1)).ravel())
            for total in totals
            for factor in (1, 100)
        ]
        stacked = (each for grid in grids for each in (grid, grid.T) if each.shape[1] == len(matrix))
        parts = (
            part for each in stacked if not each.size % matrix.size for part in each.reshape(-1, matrix.size)
        )
        cells = (np.sort(np.nan_to_num(part)) for part in parts)
        is_written = sorted(panel.event.numbers) == sorted(f"{count:.0f}" for count in quantity.numbers)
        if is_written or any(np.allclose(values, form, atol=0.006) for values in cells for form in forms):
            return True
    if any(_pairs_classes(panel, np.array(quantity.numbers)) for quantity in matrices):
        return None
    counts = (grid for grid in grids if grid.shape[0] == grid.shape[1] and np.nanmin(grid) >= 0)
    written = len(panel.event.numbers) >= 4 and not panel.axes()  # in boxes that the student drew
    return None if written or any(True for _ in counts) else False


def _pairs_classes(panel: _Panel, counts: Floats) -> bool:
    """A confusion matrix drawn as a bar for each count, or as dots with the classes on both axes."""
    bars = [height for _, y in panel.series("bars") for height in y if height]
    classes = round(len(counts) ** 0.5)
    dots = [np.unique(axis.round()).tolist() for pair in panel.series("points") for axis in pair]
    is_crossed = bool(dots) and all(axis == list(range(1, classes + 1)) for axis in dots)
    return is_crossed or sorted(bars) == sorted(counts[counts > 0])


def _elbow(panel: _Panel) -> bool | None:
    """It starts at the total sum of squares, and passes through the wanted partition's."""
    models = [model for model in panel.case.all_models if model.family == "kmeans"]
    totals = [
        metrics.wss(x, np.zeros(len(x))) for model in models if (x := working_features(model)) is not None
    ]
    own = [q.numbers[0] for model in models for q in panel.case.quantities(model) if q.metric == "wss"]
    # Whatever else is drawn with them, the student's own sums for several K are that figure.
    sums = np.unique([round(value, 7) for value in own if value > 0])
    for form, axis in product((sums, np.log(sums), np.log10(sums)), panel.axes()):
        if sum(_among(np.array([value]), axis) for value in form) >= ENOUGH_SUMS:
            return True
    verdict: bool | None = False
    for x, y in panel.series("line", "points", "bars"):
        y = y[np.argsort(x)]
        if 4 <= len(y) <= 40 and y[0] == y.max() and (np.diff(y) < 0).mean() >= 0.75:
            # The curve may be drawn for each row, or as a share of the total.
            in_full = [
                y * factor for total in totals for factor in (1, total / y[0]) if len(y) > 4 or factor == 1
            ]
            if any(
                np.isclose(totals, c[0], rtol=0.01).any() and np.isclose(c[1:, None], own, rtol=0.02).any()
                for c in in_full
            ):
                return True
            is_other_curve = np.isclose(y.sum(), (1, 100)).any() or len(y) <= 4 or y[0] < 3 * y[-1]
            verdict = verdict if is_other_curve else None  # variances and silhouettes fall too
    return verdict


def _clusters(panel: _Panel) -> bool | None:
    points = sum(len(x) for x, _ in panel.series("points"))
    sizes = [len(model.clusters) for model in panel.case.all_models if model.clusters is not None]
    clustered = any(m.clusters is not None and m.cell <= panel.event.cell for m in panel.case.all_models)
    return bool(clustered and any(size <= points <= size + 50 for size in sizes))


def _importance(panel: _Panel) -> bool | None:
    if not panel.has("bars"):
        return False
    models = panel.case.all_models
    return (
        True
        if models and check_importance(say("terms.importance"), models, panel.case).items[0].met
        else None
    )


RECOGNISERS: dict[PlotKind, Recogniser] = {
    "actual_vs_predicted": _actual_vs_predicted,
    "fitted_line": _fitted_line,
    "residuals": _residuals,
    "roc": _roc,
    "confusion_matrix": _confusion_matrix,
    "tree": _tree,
    "importance": _importance,
    "elbow": _elbow,
    "dendrogram": lambda panel: panel.has("dendrogram"),
    "clusters": _clusters,
    "any": lambda panel: bool(panel.event.layers),
}


PLOT = CheckType("plot", AtLeastOne[Named[PlotKind]], "figures", check_plot, "One of these figures is drawn.")
