"""What an adapter works with.

An adapter is a module with a function `install()`. A course's own adapter file is given this module:

    def install(probe):
        def fitted(call):
            model = call[0]
            probe.fit(model, "knn", "classification", call["X"], call["y"], settings={"k": model.k})

        def predicted(call):
            probe.predict(call[0], call["X"], call.result)

        def patch(library):
            probe.watch(library.Neighbours, "fit", fitted)
            probe.watch(library.Neighbours, "predict", predicted)

        probe.when_imported("library", patch)

Families, settings and metrics are named as in `grader.terms`.
"""

import itertools
import math
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .patching import Call, when_imported
from .recorder import DATA, MODELS, STAGES, STEPS, record
from .tables import NUMBER, shape_of
from .watching import watch

__all__ = [
    "Call", "data", "fit", "metric", "predict", "record", "take", "transform", "validation", "watch",
    "when_imported",
]  # fmt: skip

_ids = itertools.count(1)


@dataclass(frozen=True)
class Fit:
    id: int
    task: str
    rows: int
    boosted_on: int | None = None  # the features of a late tree in boosting by hand


class Notes:
    """Something noted about each of a library's objects, without touching it or keeping it alive."""

    def __init__(self) -> None:
        self._notes: dict[int, tuple[Any, Any]] = {}

    def __setitem__(self, subject: Any, note: Any) -> None:
        key = id(subject)
        self._notes[key] = weakref.ref(subject, lambda _: self._notes.pop(key, None)), note

    def get(self, subject: Any) -> Any:
        return self._notes.get(id(subject), (None, None))[1]


fits = Notes()
transforms = Notes()


class _Boosting:
    """Follows trees that are fitted on the same features to ever smaller residuals."""

    def __init__(self) -> None:
        self.x: int | None = None
        self.variance = 0.0
        self.length = 0

    def is_late(self, x: int | None, y: Any) -> bool:
        variance = float(np.asarray(y, dtype=float).var())
        continues = x is not None and x == self.x and variance < self.variance
        self.x, self.variance, self.length = x, variance, self.length + 1 if continues else 1
        return self.length >= 4


_boosting = _Boosting()


def numbers(values: Any) -> list[float]:
    return [float(value) for value in np.asarray(values, dtype=float).ravel()[:2_000]]


def clean(settings: dict[str, Any] | None) -> dict[str, float | str]:
    """The settings that are a number or a word."""
    return {
        name: value if isinstance(value, str) else float(value)
        for name, value in (settings or {}).items()
        if isinstance(value, str) or (isinstance(value, NUMBER) and math.isfinite(value))
    }


def _rows(x: Any) -> int:
    shape = shape_of(x)
    return int(shape[0]) if shape else len(x) if isinstance(x, list | tuple) else 0


def fit(
    model: Any,
    family: str,
    task: str,
    x: Any,
    y: Any = None,
    *,
    name: str = "",
    settings: dict[str, Any] | None = None,
    parameters: dict[str, Any] | None = None,
    steps: list[str] | None = None,
    step_names: list[str] | None = None,
    used: list[int] | None = None,
    stopped_on: Any = None,
    **learned: Any,
) -> None:
    """Report a fit. `learned` is as in the record, with arrays for ids. `model` may be None, given `name`."""
    features = record.rows(x)
    late = family == "tree" and task == "regression" and _boosting.is_late(features, y)
    note = Fit(next(_ids), task, _rows(x), features if late else None)
    if model is not None:
        fits[model] = note
    for key in learned.keys() & {"fitted", "oob_prediction", "clusters"}:
        learned[key] = record.array(learned[key])
    record.event(
        "fit",
        id=note.id,
        family=family,
        name=name or type(model).__name__,
        task=task,
        settings=clean(settings),
        parameters=clean(parameters),
        x=features,
        y=None if late or task == "unsupervised" else record.array(y),
        steps=steps or [],
        step_names=step_names or [],
        used=used,
        stopped_on=None if stopped_on is None else record.rows(stopped_on, STEPS),
        learned={key: value for key, value in learned.items() if value is not None},
    )


def predict(
    model: Any,
    x: Any,
    output: Any,
    kind: str = "",
    *,
    classes: Any = None,
    settings: dict[str, Any] | None = None,
) -> None:
    """Report a prediction by a model that `fit` was told of. `classes` names the columns of scores."""
    note: Fit | None = fits.get(model)
    if note is None or _is_mesh(x, note):
        return
    features = record.rows(x)
    if features is not None and features == note.boosted_on:
        return
    kind = kind or ("value" if note.task == "regression" else "label")
    sent = record.array(output, STAGES if kind == "stages" else MODELS, classes)
    record.event("predict", fit=note.id, kind=kind, x=features, output=sent, settings=clean(settings))


def _is_mesh(x: Any, note: Fit) -> bool:
    """The grid of points behind a picture of decision regions, which is no data."""
    shape = shape_of(x)
    return len(shape) == 2 and shape[1] == 2 and shape[0] >= max(10_000, 5 * note.rows)


def transform(
    step: Any,
    kind: str,
    name: str,
    x: Any,
    output: Any = None,
    *,
    fitted: bool,
    used: list[int] | None = None,
    parts: Sequence[str] = (),
) -> None:
    """Report a scaler or the like. `step` is the object fitted or applied, or None for a function."""
    number = (None if fitted else transforms.get(step)) or next(_ids)
    if step is not None:
        transforms[step] = number
    tables = {"x": record.rows(x, STEPS), "output": record.rows(output, STEPS)}
    record.event(
        "transform", id=number, kind=kind, name=name, fitted=fitted, used=used, parts=parts, **tables
    )


def take(kind: str, name: str, tables: Any, outputs: Any, positions: Any) -> None:
    """Report a split or a resampling: each of `outputs` holds the rows of its table at `positions`."""
    given, taken = (
        [record.rows(table, MODELS if math.prod(shape_of(table)[1:]) == 1 else STEPS) for table in side]
        for side in (tables, outputs)
    )
    record.event("take", kind=kind, name=name, tables=given, outputs=taken, positions=record.array(positions))


def spread(call: Call) -> None:
    """Report that quantiles, ranks or the like were taken over the rows of a call's first argument."""
    if call["axis"] in (None, 0, "index"):
        record.once("spread", name=call.name, rows=_rows(call[0]))


def ranking(name: str, x: Any) -> None:
    """Report that the columns of `x` were scored."""
    if len(shape := shape_of(x)) == 2:
        record.once("ranking", name=name, rows=shape[0], width=shape[1])


def validation(family: str, x: Any, y: Any, candidates: list[tuple[Any, ...]], **fields: Any) -> None:
    """Report cross-validation. A candidate is its settings, its scores and perhaps its training scores."""
    tried = [
        {"settings": clean(settings), "scores": numbers(scores), "on_train": numbers(on_train)}
        for settings, scores, *on_train in candidates
    ]
    record.event("validation", family=family, x=record.rows(x), y=record.array(y), candidates=tried, **fields)


def metric(
    name: str, truth: Any, predicted: Any, values: Any = (), model: Any = None, **options: Any
) -> None:
    note = fits.get(model)
    record.event(
        "metric",
        metric=name,
        truth=record.array(truth),
        predicted=record.array(predicted),
        fit=note.id if note else None,
        values=numbers(values),
        options=clean(options),
    )


def data(function: str, *, columns: Any = None, scalars: dict[str, Any] | None = None, **arrays: Any) -> None:
    """Report what a library loaded or generated. `columns` names those of `x`."""
    ids = {name: record.rows(value, DATA, columns if name == "x" else None) for name, value in arrays.items()}
    if sent := {name: number for name, number in ids.items() if number is not None}:
        record.event("values", scope="data", function=function, arrays=sent, scalars=clean(scalars))
