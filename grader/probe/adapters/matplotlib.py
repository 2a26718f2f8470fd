"""matplotlib: what each panel holds when its figure is displayed or saved.

The finished artists are read, so whatever draws through matplotlib (seaborn, pandas) is covered.
"""

from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from .. import kit, randomness
from ..kit import Call, record, watch
from ..recorder import PLOTS
from ..tables import NUMBER, shape_of
from .estimators import is_a

LAYERS = 60  # of one panel
Layer = dict[str, Any]
_summarised = kit.Notes()  # by panel


def install() -> None:
    kit.when_imported("matplotlib.backend_bases", _patch)
    kit.when_imported("matplotlib.axes._axes", _patch_summaries)
    kit.when_imported("matplotlib_inline", _show_from_the_start)
    kit.when_imported("seaborn", _patch_seaborn)


def _patch(module: ModuleType) -> None:
    watch(module.FigureCanvasBase, "print_figure", lambda call: report_figure(call[0].figure), missed="plots")


def _patch_summaries(module: ModuleType) -> None:
    """The artists of these plots no longer hold the values that they were drawn from."""

    def binned(call: Call) -> None:
        _keep(call[0], "points", call[1], call[2])

    def boxes(call: Call) -> None:
        _keep(call[0], "bars", None, [box["med"] for box in call[1]])
        _keep(call[0], "box")

    watch(module.Axes, "hexbin hist2d", binned, missed="")
    watch(module.Axes, "bxp", boxes, missed="")
    watch(
        module.Axes, "hist", lambda call: _keep(call[0], "histogram", None, _vector(call[1])), missed="plots"
    )


def _keep(axes: Any, kind: str, x: Any = None, y: Any = None) -> None:
    _summarised[axes] = [*(_summarised.get(axes) or []), layer(kind, x, y)]


def _vector(values: Any) -> Any:
    """None for several, or for the name of a column."""
    is_flat_list = isinstance(values, list) and all(isinstance(value, NUMBER) for value in values)
    shape = shape_of(values)
    return values if is_flat_list or (shape and shape[1:] in ((), (1,))) else None


def _show_from_the_start(package: ModuleType) -> None:
    """With an older matplotlib, the backend sets itself up too late for the figures of its first cell."""
    inline = package.backend_inline
    if (shell := inline.get_ipython()) and inline.matplotlib.__version_info__ < (3, 10):
        inline.configure_inline_support(shell, "inline")


def _patch_seaborn(seaborn: ModuleType) -> None:
    watch(seaborn, "stripplot catplot", _jittered, before=randomness.before_call, missed="")
    watch(seaborn, "histplot displot", _distributed, missed="plots")


def _distributed(call: Call) -> None:
    if call["kind"] in (None, "hist"):
        named = call["y"] if call["x"] is None else call["x"]
        values = call["data"] if named is None else call["data"][named] if isinstance(named, str) else named
        for axes in call.result.axes.flat if call.name == "displot" else [call.result]:
            _keep(axes, "histogram", None, _vector(values))


def _jittered(call: Call) -> None:
    randomness.after_call([(call.name, None, False)])
    for axes in call.result.axes.flat if call["kind"] == "box" else ():
        _keep(axes, "box")


def layer(kind: str, x: Any = None, y: Any = None, **fields: Any) -> Layer:
    """A layer of more points than the budget allows keeps its kind."""
    arrays = {"x": x, "y": y}
    fits = all(np.size(values) <= PLOTS.values for values in arrays.values())
    return {"kind": kind, **{name: record.array(it, PLOTS) for name, it in arrays.items() if fits}, **fields}


def report_figure(figure: Any) -> None:
    for axes in figure.get_axes():
        if not axes.get_visible() or hasattr(axes, "_colorbar"):
            continue
        layers = [each for _, each in zip(range(LAYERS), _layers(axes), strict=False)]
        legend = axes.get_legend()
        text = [axes.get_title(side) for side in ("center", "left", "right")]
        text += [axes.get_xlabel(), axes.get_ylabel(), *(each.get_text() for each in figure.texts)]
        text += [each.get_text() for each in legend.get_texts()] if legend else []
        numbers = [each.get_text()[:200] for each in axes.texts[:400]]
        if layers or numbers:
            text = [each[:200] for each in text if each]
            record.once("plot", layers=layers, text=text, numbers=numbers, table=_table(axes))


def _table(axes: Any) -> list[list[str]]:
    """A drawn table, or a heat map's annotations under the names on its axes."""
    if axes.tables:
        cells = {at: cell.get_text().get_text()[:200] for at, cell in axes.tables[0].get_celld().items()}
        rows, columns = sorted({row for row, _ in cells}), {-1, *(column for _, column in cells)}
        return [[cells.get((row, column), "") for column in sorted(columns)] for row in rows[:100]]
    if not 4 <= len(axes.texts) <= 400:
        return []
    cells = {tuple(each.get_position()): each.get_text()[:200] for each in axes.texts}
    across = {each.get_position()[0]: each.get_text() for each in axes.get_xticklabels()}
    down = {each.get_position()[1]: each.get_text() for each in axes.get_yticklabels()}
    if cells.keys() != {(x, y) for x in across for y in down}:
        return []
    return [["", *across.values()], *([name, *(cells[x, y] for x in across)] for y, name in down.items())]


def _layers(axes: Any) -> Iterator[Layer]:
    if _is_a_tree(axes):
        yield layer("tree")
    yield from _summarised.get(axes) or ()
    if wedges := [each for each in axes.patches if is_a(each, "Wedge")]:
        yield layer("bars", y=[(each.theta2 - each.theta1) / 360 for each in wedges])
    yield from map(_image, axes.images)
    yield from filter(None, map(_collection, axes.collections))
    bars = [each for each in axes.containers if is_a(each, "BarContainer") and len(each)]
    yield from map(_bars, bars)
    yield from filter(None, (_line(each, axes) for each in axes.lines))
    if axes.tables or len(axes.patches) > sum(map(len, bars)):
        yield layer("other")


def _is_a_tree(axes: Any) -> bool:
    """Boxes of text, and nothing else."""
    has_boxes = any(is_a(each, "Annotation") and each.get_bbox_patch() for each in axes.texts)
    return has_boxes and not (axes.axison or axes.lines or axes.collections)


def _image(image: Any) -> Layer:
    return layer("grid", y=image.get_array()) if image.get_array().ndim == 2 else layer("other")


def _collection(collection: Any) -> Layer | None:
    if is_a(collection, "PathCollection"):
        points: Any = np.ma.filled(np.ma.asarray(collection.get_offsets(), dtype=float), np.nan)
        return layer("points", points[:, 0], points[:, 1]) if len(points) else None
    if is_a(collection, "QuadMesh", "PolyQuadMesh") and collection.get_array() is not None:
        rows, columns = np.array(collection.get_coordinates().shape[:2]) - 1
        values = np.ma.getdata(collection.get_array())
        return layer("grid", y=values.reshape(rows, columns) if values.size == rows * columns else values)
    if is_a(collection, "LineCollection"):
        links = [path.vertices for path in collection.get_paths()[:20]]
        if links and all(_is_link(link) for link in links):
            return layer("dendrogram")
    return layer("other")


def _is_link(corners: Any) -> bool:
    """Three sides of a rectangle, upright or lying."""
    if corners.shape != (4, 2):
        return False
    return any(a[0] == a[1] and b[1] == b[2] and a[2] == a[3] for a, b in (corners.T, corners.T[::-1]))


def _bars(container: Any) -> Layer:
    bars = [bar for bar in container if bar is not None]
    if getattr(container, "orientation", None) == "horizontal":
        places = [(bar.get_y() + bar.get_height() / 2, bar.get_width()) for bar in bars]
    else:
        places = [(bar.get_x() + bar.get_width() / 2, bar.get_height()) for bar in bars]
    return layer("bars", *np.array(places, dtype=float).reshape(-1, 2).T)


def _line(line: Any, axes: Any) -> Layer | None:
    points = np.asarray(line.get_xydata(), dtype=float)
    if is_a(line, "AxLine", "_AxLine"):
        (x, y), through, slope = line._xy1, line._xy2, line._slope
        if through is not None and through[0] != x:
            slope = (through[1] - y) / (through[0] - x)
        return (
            layer("other") if slope is None else layer("straight", line=kit.numbers([y - slope * x, slope]))
        )
    if not np.isfinite(points).any():
        return None
    if line.get_transform() is axes.get_yaxis_transform():  # axhline
        return layer("straight", line=[float(points[0, 1]), 0.0])
    if line.get_transform() is axes.get_xaxis_transform():  # axvline
        return layer("other")
    label = str(line.get_label())[:200] if axes.get_legend() else ""
    return layer("points" if line.get_linestyle() == "None" else "line", *points.T, label=label)
