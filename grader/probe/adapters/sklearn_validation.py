"""scikit-learn's cross-validation and searches."""

from typing import Any

import numpy as np

from .. import kit, randomness
from ..kit import Call
from . import estimators, sklearn_steps
from .estimators import is_a

Candidates = list[tuple[Any, ...]]


def _metric(scoring: Any, model: Any) -> tuple[str, int]:
    """The metric behind a scorer, and the sign that makes its errors positive."""
    if scoring is None:
        if is_a(model, "ClassifierMixin", "RegressorMixin"):
            return "accuracy" if is_a(model, "ClassifierMixin") else "r2", 1
        return "score", 1
    if isinstance(scoring, str):
        name, sign = scoring.removeprefix("neg_"), -1 if scoring.startswith("neg_") else 1
    else:
        name = getattr(getattr(scoring, "_score_func", scoring), "__name__", "score")
        sign = getattr(scoring, "_sign", 1)
    return name, sign


def _scorers(scoring: Any) -> dict[str, Any]:
    """Each scorer, under the name that results give it."""
    if isinstance(scoring, list | tuple | set):
        return {name: name for name in scoring}
    return scoring if isinstance(scoring, dict) else {"score": scoring}


def _report(model: Any, x: Any, y: Any, scoring: Any, folds: int | None, tried: Candidates) -> None:
    """`tried` holds each candidate's changes to the parameters, its scores, and any training scores."""
    last, steps = estimators.unwrap(model)
    name, sign = _metric(scoring, last)
    by_method: dict[tuple[str, str], Candidates] = {}
    for changes, *scores in tried:
        swapped = next((value for value in changes.values() if hasattr(value, "predict")), last)
        settings = estimators.parameters(swapped, changes) | estimators.settings(swapped, changes)
        method = estimators.family(swapped), type(swapped).__name__
        by_method.setdefault(method, []).append(
            (settings, *(sign * np.asarray(each, dtype=float) for each in scores))
        )
    before = {"steps": sklearn_steps.kinds(steps), "used": sklearn_steps.used_columns(model, x)}
    for (family, estimator), candidates in by_method.items():
        kit.validation(family, x, y, candidates, name=estimator, folds=folds, metric=name, **before)


def _folds(cv: Any) -> int | None:
    if cv is None or isinstance(cv, int | np.integer):
        return int(cv or 5)
    return len(cv) if isinstance(cv, list) else getattr(cv, "n_splits", None)


def searches_one_split(model: Any) -> bool:
    """Such a search may be how a student fits and tests each model of a grid."""
    cv: Any = model.cv if is_a(model, "BaseSearchCV") else None
    return (cv.get_n_splits() if is_a(cv, "PredefinedSplit") else _folds(cv)) == 1


def report_search(model: Any, x: Any, y: Any) -> None:
    """A search, or an estimator that tunes itself."""
    if not is_a(model, "BaseSearchCV"):
        last, _ = estimators.unwrap(model)
        folds = None if last.cv is None and is_a(last, "_BaseRidgeCV") else _folds(last.cv)
        _report(model, x, y, getattr(last, "scoring", None), folds, [({}, [])])
        return
    results, folds = model.cv_results_, model.n_splits_
    for key, scoring in _scorers(model.scoring).items():
        if f"split0_test_{key}" in results:
            parts = (part for part in ("test", "train") if f"split0_{part}_{key}" in results)
            scores = (
                np.column_stack([results[f"split{fold}_{part}_{key}"] for fold in range(folds)])
                for part in parts
            )
            _report(model, x, y, scoring, folds, list(zip(results["params"], *scores, strict=True)))


def _pooled(model: Any, y: Any, predicted: Any) -> tuple[str | None, list[float]]:
    """`cross_val_predict` gives no scores, so the one over all of its predictions is sent."""
    actual = np.ravel(y)
    if np.shape(predicted) != actual.shape:
        return None, []
    if estimators.task(estimators.unwrap(model)[0], y) == "regression":
        return "neg_mean_squared_error", [-np.mean((actual - predicted) ** 2)]
    return "accuracy", [np.mean(actual == predicted)]


def cross_validated(call: Call) -> None:
    model, x, y, result = call["estimator"], call["X"], call["y"], call.result
    randomness.after_call(estimators.random_sources(model, call["cv"]))
    if call.name == "cross_val_predict":
        scoring, pooled = _pooled(model, y if call["method"] == "predict" else None, result)
        _report(model, x, y, scoring, _folds(call["cv"]), [({}, pooled)])
    elif call.name == "validation_curve":
        changes = [{call["param_name"]: value} for value in call["param_range"]]
        _report(
            model,
            x,
            y,
            call["scoring"],
            result[1].shape[1],
            list(zip(changes, result[1], result[0], strict=True)),
        )
    else:
        results = result if isinstance(result, dict) else {"test_score": result}
        for key, scoring in _scorers(call["scoring"]).items():
            if (scores := results.get(f"test_{key}")) is not None:
                _report(model, x, y, scoring, len(scores), [({}, scores, results.get(f"train_{key}", ()))])
