"""The native interfaces of xgboost and LightGBM. Their scikit-learn wrappers need nothing more."""

from types import ModuleType
from typing import Any

import numpy as np

from .. import kit
from ..kit import Call, Notes, watch, when_imported
from .estimators import XGBOOST_DEFAULTS, named_settings

_LIGHTGBM_DEFAULTS = {"rate": 0.1, "leaves": 31}
_METRICS = {"l2": "mse", "l1": "mae"}
_contents = Notes()  # the features and labels that went into a DMatrix or a Dataset


def install() -> None:
    when_imported("xgboost", lambda module: _patch(module, module.DMatrix))
    when_imported("lightgbm", lambda module: _patch(module, module.Dataset))


def _patch(module: ModuleType, container: type) -> None:
    watch(container, "__init__", _filled)
    watch(module, "train", _trained)
    watch(module, "cv", _validated)
    watch(module.Booster, "predict", _predicted)


def _filled(call: Call) -> None:
    _contents[call[0]] = call["data"], call["label"]


def _settings(call: Call) -> dict[str, Any]:
    defaults = XGBOOST_DEFAULTS if type(call[1]).__name__.endswith("DMatrix") else _LIGHTGBM_DEFAULTS
    return defaults | {"trees": call["num_boost_round"]} | named_settings("boosting", dict(call["params"]))


def _trained(call: Call) -> None:
    booster, (x, y) = call.result, _contents.get(call[1]) or (None, None)
    objective = str(dict(call["params"]).get("objective", ""))
    task = "classification" if objective.startswith(("binary", "multi")) else "regression"
    if hasattr(booster, "feature_importance"):
        importance = [kit.numbers(booster.feature_importance(kind)) for kind in ("split", "gain")]
        used = booster.best_iteration or booster.current_iteration()
        watched = call["valid_sets"] if booster.best_iteration else None
    else:
        names = booster.feature_names or [f"f{column}" for column in range(booster.num_features())]
        scores = [booster.get_score(importance_type=kind) for kind in ("weight", "gain", "total_gain")]
        importance = [[float(score.get(name, 0)) for name in names] for score in scores]
        used = booster.num_boosted_rounds()
        watched = [rows for rows, _ in call["evals"]] if hasattr(booster, "best_iteration") else None
    last = watched[-1] if watched and isinstance(watched, list | tuple) else watched
    kit.fit(
        booster, "boosting", task, x, y, settings=_settings(call), importance=importance, stopped_at=used,
        stopped_on=(_contents.get(last) or [None])[0],
    )  # fmt: skip


def _validated(call: Call) -> None:
    x, y = _contents.get(call[1]) or (None, None)
    key = [name for name in call.result if name.endswith("-mean") and not name.startswith("train")][-1]
    name = key.removesuffix("-mean").removeprefix("test-").removeprefix("valid ")
    curve = np.asarray(call.result[key], dtype=float)
    best = int(curve.argmax() if name in ("auc", "aucpr") else curve.argmin())
    candidate = _settings(call) | {"trees": best + 1}, [curve[best]]
    folds = getattr(call["folds"], "n_splits", None) or call["nfold"]
    fields = {"folds": folds, "metric": _METRICS.get(name, name), "cap": call["num_boost_round"]}
    kit.validation("boosting", x, y, [candidate], **fields)


def _predicted(call: Call) -> None:
    note = kit.fits.get(call[0])
    if note and not any(asked for name, asked in call.kwargs.items() if name.startswith("pred_")):
        x = (_contents.get(call[1]) or [call[1]])[0]
        trees = call["num_iteration"] or (call["iteration_range"] or (0, 0))[1] or None
        kind = "score" if note.task == "classification" else "value"
        kit.predict(call[0], x, call.result, kind, settings={"trees": trees})
