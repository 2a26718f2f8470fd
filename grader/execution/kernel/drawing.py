"""Spares a figure the trial drawing that IPython makes only to find the edges of its picture."""

from __future__ import annotations

import functools
from typing import Any

from IPython.core import pylabtools


def draw_once() -> None:
    import matplotlib

    stock = pylabtools.print_figure

    @functools.wraps(stock)
    def print_figure(figure: Any, fmt: str = "png", bbox_inches: Any = "tight", **options: Any) -> Any:
        if fmt == "png" and bbox_inches == "tight" and _is_laid_out(figure):
            edges = figure.get_tightbbox(figure.canvas.get_renderer())
            bbox_inches = edges.padded(matplotlib.rcParams["savefig.pad_inches"])
        return stock(figure, fmt, bbox_inches, **options)  # type: ignore[no-untyped-call]

    vars(pylabtools)["print_figure"] = print_figure


def _is_laid_out(figure: Any) -> bool:
    """A layout engine, and axes in three dimensions, place things only as they are drawn."""
    has_engine = not hasattr(figure, "get_layout_engine") or figure.get_layout_engine()
    is_flat = bool(figure.axes) and all(axes.name == "rectilinear" for axes in figure.axes)
    return is_flat and not has_engine and hasattr(figure.canvas, "get_renderer")
