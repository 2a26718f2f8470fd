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

    from .drawing import draw_once

    draw_once()
    figure = Figure()
    axes = figure.subplots()
    axes.plot([0, 1], label="a")
    axes.scatter([0], [1])
    axes.bar(["b"], [1])
    axes.annotate("0.5", (0, 0), bbox={"boxstyle": "round"}, arrowprops={"arrowstyle": "<-"})
    axes.set(title="a", xlabel="x", ylabel="y")
    axes.legend()
    figure.colorbar(axes.imshow([[0, 1]]))
    figure.tight_layout()
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")


def _fit_models() -> None:
    """The first k-means searches every library for thread pools, and Python tunes code on its first calls."""
    from sklearn import cluster, ensemble, linear_model, metrics, model_selection, neighbors, neural_network
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    rows, labels = [[float(row), row % 3] for row in range(12)], [0, 1] * 6
    cluster.KMeans(2, random_state=0).fit(rows)
    model_selection.train_test_split(rows, labels, stratify=labels, random_state=0)
    metrics.classification_report(labels, labels)
    for model in (
        linear_model.LinearRegression(),
        neighbors.KNeighborsClassifier(1),
        ensemble.RandomForestClassifier(4, random_state=0),
        neural_network.MLPRegressor((2,), max_iter=10, random_state=0),
    ):
        model_selection.cross_val_score(make_pipeline(StandardScaler(), model), rows, labels, cv=2)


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
        _fit_models,
    ),
    # scikit-learn reads data frames through it.
    "narwhals": _Library(r"(?s)\A(?=.*sklearn).*(pandas|as_frame)", exercise=_fit_to_a_table),
    "joblib": _Library("joblib"),
    "seaborn": _Library("seaborn"),
    "openpyxl": _Library(r"openpyxl|\.xlsx\b"),
    "imblearn": _Library("imblearn", "over_sampling under_sampling pipeline"),
    "xgboost": _Library("xgboost"),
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
                warnings.simplefilter("ignore")
                library.exercise()
