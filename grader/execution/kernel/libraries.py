"""The libraries that the warm parent imports and exercises ahead of a notebook that uses them.

A library is always loaded with the same modules, so what a notebook finds in it does not depend on which
notebooks came before.
"""

from __future__ import annotations

import importlib
import io
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple


def _show_a_table() -> None:
    import pandas as pd

    table = pd.read_csv(io.StringIO("a,b\n1.5,x\n2.5,y\n"))
    for shown in (table, table.describe(), table.groupby("b").mean()):
        repr(shown)
        shown.to_html(notebook=True)


def _draw_a_figure() -> None:
    """Without pyplot, whose choice of a backend must be left to the kernel."""
    from matplotlib.figure import Figure

    importlib.import_module("IPython.core.pylabtools")
    figure = Figure()
    axes = figure.subplots()
    axes.plot([0, 1], label="a")
    axes.scatter([0], [1])
    axes.legend()
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")


def _fit_a_model() -> None:
    """The first k-means or kNN searches every loaded library for thread pools."""
    from sklearn.cluster import KMeans

    KMeans(2, random_state=0).fit([[0.0], [1.0], [2.0]])


def _fit_to_a_table() -> None:
    import pandas as pd
    from sklearn.preprocessing import StandardScaler

    StandardScaler().fit(pd.DataFrame({"a": [0.0, 1.0]}))


class _Library(NamedTuple):
    sign: str  # a pattern in code that needs it
    modules: str = ""
    exercise: Callable[[], None] | None = None  # fills caches, and triggers imports made on first use


_LIBRARIES = {
    "numpy": _Library("numpy|pandas|matplotlib|scipy|sklearn", "random linalg ma"),
    "pandas": _Library("pandas|seaborn|as_frame", "plotting", _show_a_table),
    "matplotlib": _Library(
        r"matplotlib|seaborn|\.(plot|hist|boxplot|style)\b|Display\.", "pyplot", _draw_a_figure
    ),
    "scipy": _Library("scipy", "stats cluster.hierarchy spatial.distance optimize"),
    "sklearn": _Library(
        "sklearn",
        "cluster compose datasets decomposition ensemble inspection linear_model metrics model_selection "
        "naive_bayes neighbors neural_network pipeline preprocessing svm tree",
        _fit_a_model,
    ),
    # scikit-learn reads data frames through it.
    "narwhals": _Library(r"(?s)\A(?=.*sklearn).*(pandas|as_frame)", exercise=_fit_to_a_table),
    "joblib": _Library("joblib"),
    "seaborn": _Library("seaborn"),
    "statsmodels": _Library("statsmodels", "api formula.api stats.outliers_influence"),
    "mlxtend": _Library("mlxtend", "frequent_patterns preprocessing"),
}


def used_by(code: str) -> list[str]:
    return [name for name, library in _LIBRARIES.items() if re.search(library.sign, code)]


def load(name: str) -> None:
    """A library that is missing or broken is left for the notebook's own import to report."""
    library = _LIBRARIES[name]
    with suppress(Exception):
        importlib.import_module(name)
        for module in library.modules.split():
            importlib.import_module(f"{name}.{module}")
        if library.exercise:
            with warnings.catch_warnings():
                library.exercise()
