"""Old spellings that libraries have dropped, where a new one means the same."""

import functools
import inspect
from types import ModuleType
from typing import Any

from ..kit import Call, when_imported
from ..patching import hidden, intercept
from ..watching import adjust
from .files import accommodated

_RENAMED = [  # module, classes, old argument, new argument
    ("sklearn.cluster", "AgglomerativeClustering", "affinity", "metric"),
    ("sklearn.preprocessing", "OneHotEncoder", "sparse", "sparse_output"),
    ("sklearn.ensemble", "BaggingRegressor BaggingClassifier", "base_estimator", "estimator"),
    ("sklearn.ensemble", "AdaBoostRegressor AdaBoostClassifier", "base_estimator", "estimator"),
    ("seaborn", "FacetGrid", "size", "height"),
]
_DISPLAYS = {"plot_confusion_matrix": "ConfusionMatrixDisplay", "plot_roc_curve": "RocCurveDisplay"}


def install() -> None:
    for module, classes, old, new in _RENAMED:
        when_imported(module, functools.partial(_patch_renamed, classes, old, new))
    when_imported("sklearn.metrics", _patch_metrics)
    when_imported("pandas", _patch_pandas)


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


def _restore(owner: Any, old: str, function: Any) -> None:
    @hidden
    def restored(*args: Any, **kwargs: Any) -> Any:
        accommodated("old_api", old, function.__qualname__)
        return function(*args, **kwargs)

    if not hasattr(owner, old):
        setattr(owner, old, restored)


def _patch_metrics(metrics: ModuleType) -> None:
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
    for old, display in _DISPLAYS.items():
        if not hasattr(metrics, old):
            _restore(metrics, old, getattr(metrics, display).from_estimator)


def _patch_pandas(pandas: ModuleType) -> None:
    if not hasattr(pandas.DataFrame, "applymap"):
        _restore(pandas.DataFrame, "applymap", pandas.DataFrame.map)
    _retry(pandas.DataFrame, "drop", "Cannot specify both 'axis'", "drop(columns=, axis=)", axis=0)
    _retry(pandas.DataFrame, "corr", "could not convert string", "corr()", numeric_only=True)


def _retry(owner: type, name: str, refusal: str, old: str, **arguments: Any) -> None:
    """Where a newer library refuses what an older one accepted, ask again with `arguments`."""

    @hidden
    def around(call: Call) -> Any:
        try:
            return call.run()
        except ValueError as error:
            if refusal not in str(error) or not call.by_student:
                raise
        accommodated("old_api", old, ", ".join(f"{key}={value}" for key, value in arguments.items()))
        call.kwargs.update(arguments)
        return call.run()

    intercept(owner, name, around)
