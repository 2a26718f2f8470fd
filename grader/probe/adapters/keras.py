"""Keras: networks that are given arrays."""

from types import ModuleType
from typing import Any

import numpy as np

from .. import kit, summaries
from ..kit import Call, watch
from ..summaries import values
from ..tables import shape_of
from .batches import MOST_EPOCHS, as_classes
from .estimators import connection_weights

BATCH = 512
_SCALING_LAYERS = {"Normalization": "standardise", "Rescaling": "rescale"}
_METRICS = {
    "acc": "accuracy", "binary_accuracy": "accuracy", "categorical_accuracy": "accuracy",
    "sparse_categorical_accuracy": "accuracy", "mean_squared_error": "mse", "mean_absolute_error": "mae",
    "root_mean_squared_error": "rmse",
}  # fmt: skip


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
    if classifies and y is not None:
        y = as_classes(np.asarray(y))
    kinds = [type(layer).__name__ for layer in model.layers]
    dense = [layer for layer in model.layers if type(layer).__name__ == "Dense"]
    settings = {"layers": len(dense) - 1, "neurons": dense[0].units} if len(dense) > 1 else {}
    held_out = call["validation_data"] if isinstance(call["validation_data"], tuple | list) else None
    kit.fit(
        model,
        "network",
        "classification" if classifies else "regression",
        x,
        y,
        settings={"iterations": call["epochs"], "rate": _rate(model.optimizer), **settings},
        parameters={
            "convolutions": sum(kind.startswith("Conv") for kind in kinds),
            "batch_size": call["batch_size"] or 32,
            "optimizer": type(model.optimizer).__name__.lower(),
        },
        steps=[step for layer, step in _SCALING_LAYERS.items() if layer in kinds],
        stopped_on=held_out[0] if held_out and _is_steered(call["callbacks"]) else None,
        importance=connection_weights([layer.get_weights()[0] for layer in dense]),
        stopped_at=len(call.result.epoch),
    )
    summaries.summary(model, _history(call.result.history, _METRICS.get(loss, loss)))
    if held_out:
        _score(model, *held_out[:2])


def _is_steered(callbacks: Any) -> bool:
    """A callback stops the training, or lowers its rate, by a score of the validation rows."""
    listed = callbacks if isinstance(callbacks, list | tuple) else [callbacks]
    return any(hasattr(each, "patience") and str(each.monitor).startswith("val_") for each in listed)


def _rate(optimizer: Any) -> float | None:
    """It is kept in single precision."""
    rate = optimizer.get_config().get("learning_rate")
    return float(f"{rate:.6g}") if isinstance(rate, float) else None


def _history(history: dict[str, list[float]], loss: str) -> summaries.Values:
    """What was printed after each epoch. The last one's values are the model's own."""
    found = []
    for key, scores in history.items():
        name, rows = key.removeprefix("val_"), "validation" if key.startswith("val_") else "train"
        metric = loss if name == "loss" and loss in ("mse", "mae") else _METRICS.get(name, name)
        for epoch, score in list(enumerate(scores, 1))[-MOST_EPOCHS:]:
            found += values("" if epoch == len(scores) else f"epoch {epoch}", rows, **{metric: score})
    return found


def _report(model: Any, x: Any, output: Any) -> None:
    if note := kit.fits.get(model):
        kit.predict(model, x, output, "score" if note.task == "classification" else "value")


def _predicted(call: Call) -> None:
    _report(call[0], call["x"], call.result)


def _evaluated(call: Call) -> None:
    if call["y"] is not None:
        _score(call[0], call["x"], call["y"])


def _score(model: Any, x: Any, y: Any) -> None:
    """Keras keeps no predictions as it scores, so they are made again. `predict` would draw by chance."""
    note = kit.fits.get(model)
    if note and shape_of(x):
        rows = np.asarray(x)
        output = np.concatenate(
            [model.predict_on_batch(rows[at : at + BATCH]) for at in range(0, len(rows), BATCH)]
        )
        _report(model, x, output)
        kit.metric("loss", as_classes(np.asarray(y)) if note.task == "classification" else y, output)
