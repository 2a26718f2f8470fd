"""Keras: networks that are given arrays."""

from types import ModuleType
from typing import Any

import numpy as np

from .. import kit
from ..kit import Call, watch
from .estimators import connection_weights


def install() -> None:
    for name in ("keras", "tf_keras"):
        kit.when_imported(name, _patch)


def _patch(keras: ModuleType) -> None:
    watch(keras.Model, "fit", _fitted)
    watch(keras.Model, "predict", _predicted)
    watch(keras.Model, "evaluate", _evaluated)


def _fitted(call: Call) -> None:
    model, x, y = call[0], call["x"], call["y"]
    if y is None:
        kit.record.gap("models", "a network was fed from a generator or a tf.data set")
    loss = str(getattr(model.loss, "__name__", None) or getattr(model.loss, "name", model.loss)).lower()
    classifies = "entropy" in loss or "hinge" in loss
    if classifies and np.ndim(y) == 2 and np.shape(y)[1] > 1:
        y = np.asarray(y).argmax(axis=1)
    dense = [layer for layer in model.layers if type(layer).__name__ == "Dense"]
    settings = {"layers": len(dense) - 1, "neurons": dense[0].units} if len(dense) > 1 else {}
    kit.fit(
        model,
        "network",
        "classification" if classifies else "regression",
        x,
        y,
        settings={"iterations": call["epochs"], **settings},
        steps=["standardise" for layer in model.layers if type(layer).__name__ == "Normalization"],
        importance=connection_weights([layer.get_weights()[0] for layer in dense]),
        stopped_at=len(call.result.epoch),
    )


def _report(model: Any, x: Any, output: Any) -> None:
    if note := kit.fits.get(model):
        kit.predict(model, x, output, "score" if note.task == "classification" else "value")


def _predicted(call: Call) -> None:
    _report(call[0], call["x"], call.result)


def _evaluated(call: Call) -> None:
    """Keras scores batch by batch and keeps no predictions, so they are made again."""
    if call["y"] is not None:
        _report(call[0], call["x"], call[0].predict(call["x"], verbose=0))
