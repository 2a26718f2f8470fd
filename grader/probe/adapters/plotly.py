"""plotly: a figure that is shown or written, as one panel."""

from types import ModuleType
from typing import Any

from .. import kit
from ..kit import Call, record, watch
from .matplotlib import LAYERS, Layer, layer


def install() -> None:
    kit.when_imported("plotly.basedatatypes", _patch)


def _patch(module: ModuleType) -> None:
    watch(module.BaseFigure, "show _ipython_display_ write_html write_image", _shown, missed="plots")


def _shown(call: Call) -> None:
    figure = call[0]
    traces = figure.data[:LAYERS]
    layout = figure.layout
    text = [
        layout.title.text,
        layout.xaxis.title.text,
        layout.yaxis.title.text,
        *(each.name for each in traces),
    ]
    record.once("plot", layers=list(map(_layer, traces)), text=[str(each) for each in text if each])


def _layer(trace: Any) -> Layer:
    if trace.type in ("scatter", "scattergl"):
        return layer("line" if "lines" in (trace.mode or "lines") else "points", trace.x, trace.y)
    if trace.type in ("box", "histogram"):
        return layer(trace.type, y=trace.y if trace.x is None else trace.x)
    if trace.type == "bar":
        return layer("bars", y=trace.x if trace.orientation == "h" else trace.y)
    return layer("grid", y=trace.z) if trace.type == "heatmap" else layer("other")
