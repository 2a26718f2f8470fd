"""The steps before a model, in scikit-learn and imbalanced-learn: transformers and samplers."""

from typing import Any

import numpy as np

from .. import kit
from ..tables import shape_of
from . import estimators
from .estimators import is_a

_STATELESS = ("HashingVectorizer", "FeatureHasher", "DictVectorizer", "MissingIndicator")
_KINDS = {"RobustScaler": "rescale", "_BaseImputer": "impute", "SelectorMixin": "select"}


def is_sampler(step: Any) -> bool:
    return is_a(step, "SamplerMixin")


def kinds(steps: list[Any]) -> list[str]:
    return ["own" if _is_own(s) else "unit_rows" if is_a(s, "Normalizer") else _kind(s) for s in steps]


def _is_own(step: Any) -> bool:
    """It runs the student's code, which may do anything."""
    function = step.func if is_a(step, "FunctionTransformer") else type(step)
    return getattr(function, "__module__", "") == "__main__"


def _kind(step: Any) -> str:
    if is_sampler(step):
        return "resample"
    fills_a_constant = is_a(step, "SimpleImputer") and step.strategy == "constant"
    if estimators.is_encoder(step) or fills_a_constant or is_a(step, *_STATELESS):
        return "encode"
    if is_a(step, "PowerTransformer") and step.standardize:
        return "standardise"
    return next((kind for name, kind in _KINDS.items() if is_a(step, name)), estimators.step_kind(step))


def _describe(step: Any) -> tuple[str, str]:
    """The kind and name of a step or, if it has parts, of those that learn. A student's own may not."""
    parts = [part for part in estimators.leaves(step) if not _is_own(part)]
    learners = {type(part).__name__: _kind(part) for part in parts if _kind(part) != "encode"}
    if not learners:
        return "encode", type(step).__name__
    others = set(learners.values()) - {"impute"} or {"impute"}
    return others.pop() if len(others) == 1 else "other", " + ".join(learners)


def report_fit(step: Any, x: Any, output: Any) -> None:
    if is_a(step, "SelectorMixin"):
        kit.ranking(type(step).__name__, x)
    if output is None and is_a(step, "SelectorMixin"):  # its columns are often picked by hand
        cells = x.iloc if hasattr(x, "iloc") else x.tocsr() if hasattr(x, "tocsr") else np.asarray(x)
        output = cells[:, step.get_support(indices=True)]
    parts = kinds(estimators.leaves(step)) if is_a(step, "Pipeline") else []
    kit.transform(step, *_describe(step), x, output, fitted=True, used=_surely_used(step, x), parts=parts)


def report_use(step: Any, x: Any, output: Any) -> None:
    kit.transform(step, *_describe(step), x, output, fitted=False, used=_surely_used(step, x))


def _surely_used(step: Any, x: Any) -> list[int] | None:
    return [] if any(map(_is_own, estimators.leaves(step))) else used_columns(step, x)


def report_inverse(step: Any, x: Any, output: Any) -> None:
    """Only of one column: predictions that are put back on the response's own scale."""
    if shape_of(x)[1:] == (1,) and _kind(step) != "encode":
        kit.transform(step, "inverse", type(step).__name__, x, output, fitted=False)


def used_columns(model: Any, x: Any) -> list[int] | None:
    """The columns that a first `ColumnTransformer` does not drop. None if all, and empty if unknown."""
    first, *later = _steps_in_order(model)
    if any(map(_may_drop_columns, later if is_a(first, "ColumnTransformer") else [first, *later])):
        return []
    if not is_a(first, "ColumnTransformer") or len(shape_of(x)) != 2:
        return None
    names, positions = list(getattr(x, "columns", ())), np.arange(x.shape[1])
    named: set[int] = set()
    used: set[int] = set()
    for _, part, columns in first.transformers:
        if getattr(columns, "__module__", "") == "__main__":  # the student's function is not run twice
            return []
        chosen = columns(x) if callable(columns) else columns
        own = np.ravel(positions[_as_positions(chosen, names)]).tolist()
        named.update(own)
        used.update(own if part != "drop" else ())
    used.update(set(positions.tolist()) - named if first.remainder != "drop" else ())
    return None if len(used) == len(positions) and first.remainder != "drop" else sorted(used)


def _steps_in_order(model: Any) -> list[Any]:
    if is_a(model, "Pipeline"):
        steps = (step for _, step in model.steps if step not in (None, "passthrough"))
        return [each for step in steps for each in _steps_in_order(step)]
    if is_a(model, "BaseSearchCV", "TransformedTargetRegressor"):
        return _steps_in_order(model.estimator if is_a(model, "BaseSearchCV") else model.regressor)
    if is_a(
        model,
        "OneVsRestClassifier",
        "OneVsOneClassifier",
        "CalibratedClassifierCV",
        "BaseThresholdClassifier",
    ):
        return _steps_in_order(model.estimator)
    return [model]


def _may_drop_columns(step: Any) -> bool:
    """It picks columns by name, or holds a step that does, or is a transformer that we do not know."""
    if is_a(step, "ColumnTransformer"):
        return step.remainder == "drop" or any(part[1] == "drop" for part in step.transformers)
    own = getattr(step, "__dict__", {})
    members = [*own.get("transformer_list", ()), *own.get("estimators", ())]
    inner = (each for member in members if isinstance(member, tuple) for each in _steps_in_order(member[1]))
    library = type(step).__module__.partition(".")[0]
    is_unknown = estimators.is_transformer(step) and library not in ("sklearn", "imblearn", "__main__")
    return is_unknown or any(map(_may_drop_columns, inner))


def _as_positions(columns: Any, names: list[Any]) -> Any:
    if isinstance(columns, slice):
        start = names.index(columns.start) if isinstance(columns.start, str) else columns.start
        stop = names.index(columns.stop) + 1 if isinstance(columns.stop, str) else columns.stop
        return slice(start, stop, columns.step)
    return [names.index(each) if isinstance(each, str) else each for each in np.ravel(columns).tolist()]


def report_sampler(sampler: Any, x: Any, y: Any, new_x: Any, new_y: Any) -> None:
    positions = getattr(sampler, "sample_indices_", None)
    if positions is None or len(positions) != len(new_y):
        positions = _stand_ins(np.ravel(y), np.ravel(new_y), kept_first=is_a(sampler, "BaseOverSampler"))
    kit.take("resample", type(sampler).__name__, [x, y], [new_x, new_y], positions)


def _stand_ins(y: Any, new_y: Any, *, kept_first: bool) -> Any:
    """For each new row, the real rows of its class in turn. An oversampler keeps the real ones in front."""
    positions = np.zeros(len(new_y), dtype=int)
    for label in set(new_y.tolist()):
        positions[new_y == label] = np.resize(np.flatnonzero(y == label), np.sum(new_y == label))
    if kept_first:
        positions[: len(y)] = np.arange(len(y))
    return positions
