"""Figures that would open a window or a widget are drawn into the notebook, or else skipped."""

from types import ModuleType
from typing import Any

from ..kit import Call, when_imported
from ..patching import hidden, intercept
from .files import accommodated

_NEEDS_NO_SCREEN = ("agg", "pdf", "svg", "ps", "cairo")


def install() -> None:
    when_imported("matplotlib", _patch_matplotlib)
    when_imported("plotly.io._renderers", lambda module: intercept(module, "show", _around_export))
    when_imported("plotly.io._kaleido", lambda module: intercept(module, "write_image", _around_export))


def _patch_matplotlib(matplotlib: ModuleType) -> None:
    intercept(matplotlib, "use", _around_use)
    # matplotlib-inline 0.2 calls this, which came with matplotlib 3.7. Without it nothing can be drawn.
    if not hasattr(matplotlib.RcParams, "_get"):
        matplotlib.RcParams._get = dict.__getitem__


@hidden
def _around_use(call: Call) -> Any:
    if call.by_student and str(call[0]).lower() not in _NEEDS_NO_SCREEN:
        return accommodated("viewer", f"matplotlib.use({call[0]!r})")
    return call.run()


@hidden
def _around_export(call: Call) -> Any:
    """plotly makes a picture with Kaleido and a browser. The figure is recorded without them."""
    try:
        return call.run()
    except (ValueError, RuntimeError) as error:
        if "kaleido" not in str(error).lower():
            raise
    return accommodated("viewer", f"plotly.io.{call.name}")


def start(shell: Any) -> None:
    enable = shell.enable_matplotlib
    shell.enable_matplotlib = lambda gui=None: enable("inline")  # `%matplotlib notebook`, `widget` or `qt`
