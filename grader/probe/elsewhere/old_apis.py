"""Arguments that libraries have renamed, where the new name means exactly the same."""

import functools
import inspect
from types import ModuleType
from typing import Any

from ..kit import Call, when_imported
from ..patching import hidden, intercept
from ..watching import adjust
from .files import accommodated

_RENAMED = [  # module, classes, old name, new name
    ("sklearn.cluster", "AgglomerativeClustering", "affinity", "metric"),
    ("sklearn.preprocessing", "OneHotEncoder", "sparse", "sparse_output"),
    ("sklearn.ensemble", "BaggingRegressor BaggingClassifier", "base_estimator", "estimator"),
    ("sklearn.ensemble", "AdaBoostRegressor AdaBoostClassifier", "base_estimator", "estimator"),
]


def install() -> None:
    for module, *rest in _RENAMED:
        when_imported(module, functools.partial(_patch_renamed, *rest))
    when_imported("sklearn.metrics", _patch_squared)
    when_imported("pandas", _patch_applymap)


def _accepts(function: Any, name: str) -> bool:
    return name in inspect.signature(function).parameters


def _patch_renamed(classes: str, old: str, new: str, module: ModuleType) -> None:
    def rename(call: Call) -> None:
        if old in call.kwargs:
            call.kwargs[new] = call.kwargs.pop(old)
            accommodated("old_api", f"{old}=", f"{new}=")

    for name in classes.split():
        if not _accepts(getattr(module, name), old):
            adjust(getattr(module, name), "__init__", rename)


def _patch_squared(metrics: ModuleType) -> None:
    @hidden
    def around(call: Call) -> Any:
        if "squared" in call.kwargs:
            squared = call.kwargs.pop("squared")
            function = metrics.mean_squared_error if squared else metrics.root_mean_squared_error
            accommodated("old_api", f"mean_squared_error(squared={bool(squared)})", function.__name__)
            return function(*call.args, **call.kwargs)
        return call.run()

    if not _accepts(metrics.mean_squared_error, "squared"):
        intercept(metrics, "mean_squared_error", around)


def _patch_applymap(pandas: ModuleType) -> None:
    @hidden
    def applymap(table: Any, *args: Any, **kwargs: Any) -> Any:
        accommodated("old_api", "DataFrame.applymap", "DataFrame.map")
        return table.map(*args, **kwargs)

    if not hasattr(pandas.DataFrame, "applymap"):
        pandas.DataFrame.applymap = applymap
