"""scikit-learn's functions: data sets, splits, scaling, metrics and importance."""

import inspect
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from .. import kit, randomness
from ..kit import Call, watch, when_imported
from ..patching import hidden, intercept
from ..watching import running, safely
from . import estimators

_SCALINGS = {
    "scale": "standardise",
    "minmax_scale": "rescale",
    "maxabs_scale": "rescale",
    "robust_scale": "rescale",
}
TAKES_ROWS = "_safe_indexing"  # a documented function, through which every split and sample goes
_INFORMATION = "mutual_info_classif mutual_info_regression"  # which scale and fit for their own ends


def install() -> None:
    when_imported("sklearn.datasets", _patch_datasets)
    when_imported(
        "sklearn.preprocessing", lambda module: watch(module, " ".join(_SCALINGS), _scaled, direct=True)
    )
    when_imported("sklearn.model_selection", _patch_splits)
    when_imported("sklearn.feature_selection", _patch_scores)
    when_imported("sklearn.inspection", _patch_inspection)
    when_imported("sklearn.utils", _patch_resampling)


def _watch_random(module: ModuleType, names: str, after: Any, **options: Any) -> None:
    watch(module, names, after, before=randomness.before_call, **options)


def _drew(call: Call) -> None:
    randomness.after_call([(call.name, call["random_state"], True)])


def _patch_scores(module: ModuleType) -> None:
    _watch_random(module, _INFORMATION, _informed)
    watch(module, "f_classif f_regression r_regression chi2", _ranked, direct=True)


def _informed(call: Call) -> None:
    _drew(call)
    _ranked(call)


def _ranked(call: Call) -> None:
    kit.ranking(call.name, call[0])


def _patch_datasets(module: ModuleType) -> None:
    names = [name for name in vars(module) if name.startswith(("load_", "make_", "fetch_"))]
    _watch_random(module, " ".join(names), _loaded, missed="values")


def _loaded(call: Call) -> None:
    _drew(call)
    result = call.result
    if isinstance(result, dict):
        kit.data(call.name, x=result.get("data"), y=result.get("target"), columns=result.get("feature_names"))
    elif isinstance(result, tuple):
        names = inspect.signature(call.function).parameters if call.name.startswith("make_") else {}
        kit.data(call.name, x=result[0], y=result[1], scalars={name: call[name] for name in names})


def _patch_splits(module: ModuleType) -> None:
    _watch_random(module, "train_test_split", _split, keep_inner=True)
    for splitter in (module.BaseCrossValidator, module.StratifiedShuffleSplit.__base__):
        intercept(splitter, "split", _around_folds)


def _split(call: Call) -> None:
    if call.kwargs.get("shuffle", True):
        randomness.after_call([(call.name, call.kwargs.get("random_state"), True)])
    for side, (kind, positions) in enumerate(zip(("train", "test"), _positions(call), strict=False)):
        kit.take(kind, call.name, call.args, call.result[side::2], positions)


def _patch_resampling(module: ModuleType) -> None:
    watch(module, TAKES_ROWS, None)
    _watch_random(module, "shuffle resample", _resampled, direct=True, keep_inner=True)


def _resampled(call: Call) -> None:
    _drew(call)
    outputs = call.result if len(call.args) > 1 else [call.result]
    for positions in _positions(call)[:1]:
        kit.take("sample", call.name, call.args, outputs, positions)


def _positions(call: Call) -> list[Any]:
    return [inner[1] for inner in call.inner if inner.name == TAKES_ROWS]


@hidden
def _around_folds(call: Call) -> Iterator[Any]:
    """A splitter with no seed of its own draws from the global generator later, and is noticed there."""
    if not running.inside:
        for name, seed, _ in safely("", list, estimators.random_sources(call[0])) or ():
            if isinstance(seed, int | np.integer):
                randomness.drawn(name, seeded=True, seed=seed)
    folds: Iterator[Any] = call.run()
    return folds


def _scaled(call: Call) -> None:
    by_column = call["axis"] == 0 and call["with_std"] is not False
    kit.transform(
        None, _SCALINGS[call.name] if by_column else "other", call.name, call[0], call.result, fitted=True
    )


def _patch_inspection(module: ModuleType) -> None:
    _watch_random(module, "permutation_importance", _permuted)
    watch(module, "partial_dependence", None)
    watch(module.PartialDependenceDisplay, "from_estimator", None)


def _permuted(call: Call) -> None:
    _drew(call)
    results = [call.result] if "importances_mean" in call.result else call.result.values()
    for result in results:
        kit.metric("importance", call["y"], None, result["importances_mean"], model=call["estimator"])
