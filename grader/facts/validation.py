"""Cross-validation and holdouts, whether a library ran them or the student wrote the loop.

Each setting that was validated becomes one model, which stands for all of its folds.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from grader.catalog.metrics import metric_type
from grader.facts.events import ValidationEvent
from grader.facts.lineage.sources import Sources
from grader.facts.lineage.tracing import Trace
from grader.facts.measuring import measure
from grader.facts.models import Model, Prediction, Validation
from grader.facts.observed import implied_settings
from grader.facts.record import Record
from grader.facts.tables import Floats, Table
from grader.terms import Metric, Settings

Fold = tuple[Model, Prediction]
_AVERAGE = re.compile(r"_(macro|weighted|micro|ov[or](_weighted)?)$")  # as in the scorer `f1_macro`


def library_validations(record: Record, sources: Sources) -> Iterator[Model]:
    for event in record.of(ValidationEvent):
        x, y = record.table(event.x), record.table(event.y)
        metric = metric_type(_AVERAGE.sub("", event.metric))
        numeric = metric.task == "regression"
        seen, used = record.seen(event.x), None if event.used is None else tuple(event.used)
        rows = sources.of_fit(seen, y, used) if seen else None
        for candidate in event.candidates:
            scores, on_train = (_scores(metric.name, own) for own in (candidate.scores, candidate.on_train))
            yield Model(
                event.family, implied_settings(candidate.settings), event.cell,
                "regression" if numeric else "classification",
                name=event.name, parameters=candidate.settings, line=event.line,
                x=x, outline=None if x else seen, used=used, y=y, trace=rows, steps=tuple(event.steps),
                validation=Validation(event.folds, scores, event.cap, candidate.recommended, on_train),
            )  # fmt: skip


def _scores(name: str, folds: Sequence[float]) -> tuple[tuple[Metric, float], ...]:
    """The mean over the folds first, then each fold's own score, and how far those lie apart."""
    if not (name and folds):
        return ()
    scores = [(name, value) for value in [float(np.mean(folds)), *folds]]
    if name == "mse":
        roots = np.sqrt(np.abs(folds))
        scores += [("rmse", float(value)) for value in (roots.mean(), np.sqrt(abs(np.mean(folds))), *roots)]
    deviations = [float(np.std(folds, ddof=ddof)) for ddof in (0, 1) if len(folds) > 1]
    return (*scores, *(("spread", times * deviation) for deviation in deviations for times in (1, 2)))


def hand_validations(models: Sequence[Model]) -> Iterator[Model]:
    groups: dict[tuple[object, ...], list[Fold]] = defaultdict(list)
    for model in models:
        for prediction in model.predictions:
            rows, own = prediction.trace, model.trace
            if prediction.role in ("validation", "test") and rows and own:
                settings = {**model.settings, **prediction.settings}
                if model.family == "tree":  # the depth that it reaches differs from fold to fold
                    settings = {}
                given = sorted((model.parameters | settings).items(), key=lambda item: item[0])
                key = model.name, model.family, model.cell, prediction.role, prediction.kind, *given
                groups[own.source, rows.source, *key].append((model, prediction))
    for folds in (each for group in groups.values() for each in _by_features(group)):
        held_out = {_held(prediction).mask.tobytes() for _, prediction in folds}
        if folds[0][1].role == "validation" or len(held_out) > 2:  # folds over all rows look like test sets
            yield from _validated(folds, len(held_out))


def _by_features(folds: list[Fold]) -> list[list[Fold]]:
    """A loop may try several numbers of features on the same folds. A vectoriser's differ by the fold."""
    by_width: dict[int, list[Fold]] = defaultdict(list)
    for model, prediction in folds:
        by_width[model.x.width if model.x else 0].append((model, prediction))
    held_out = {_held(prediction).mask.tobytes() for _, prediction in folds}
    is_even = len({len(each) for each in by_width.values()}) == 1
    return list(by_width.values()) if is_even and len(held_out) < len(folds) else [folds]


def _held(prediction: Prediction) -> Trace:
    assert prediction.trace is not None
    return prediction.trace


def _validated(folds: list[Fold], count: int) -> Iterator[Model]:
    first, prediction = folds[0]
    assert first.trace is not None
    traces = (rows for m, p in folds for rows in (m.trace, p.trace) if rows)
    seen = np.any([rows.mask for rows in traces if rows.source is first.trace.source], axis=0)
    whole = replace(first, trace=replace(first.trace, rows=np.flatnonzero(seen)), predictions=[], fit=None)
    settings: Settings = {**first.settings, **prediction.settings}
    if isinstance(limit := first.parameters.get("max_depth"), float):
        settings["depth"] = limit  # and not what the first fold's tree grew to
    if prediction.kind != "stages":
        yield replace(whole, settings=settings, validation=Validation(count, tuple(_fold_scores(folds))))
        return
    cap = int(cast(float, settings.get("trees", 0))) or None
    curves = [stage_errors(prediction) for _, prediction in folds]
    if any(curve is None or len(curve) != cap for curve in curves):
        settings.pop("trees", None)  # validated, but too large to tell which number won
        yield replace(whole, settings=settings, validation=Validation(count, cap=cap))
        return
    errors = np.array(curves)
    for best in {int(mean.argmin()) for mean in (errors.mean(axis=0), np.sqrt(errors).mean(axis=0))}:
        validation = Validation(count, _scores("mse", errors[:, best].tolist()), cap)
        yield replace(whole, settings={**settings, "trees": best + 1.0}, validation=validation)


def _fold_scores(folds: list[Fold]) -> Iterator[tuple[Metric, float]]:
    """Each metric's scores over the folds, with accuracy or the MSE first."""
    by_metric: dict[tuple[Metric, str], list[tuple[float, int]]] = defaultdict(list)
    for model, prediction in folds:
        measured: dict[tuple[Metric, str], float] = {}
        for metric, value, of in measure(model, prediction):
            if isinstance(value, float) and metric_type(metric).task:
                measured.setdefault((metric, of), value)
        for key, value in measured.items():
            by_metric[key].append((value, len(_held(prediction).rows)))
    for (metric, _), scores in by_metric.items():
        values, sizes = zip(*scores, strict=True)
        yield from _scores(metric, values)[: 1 if len(folds) == 1 else None]
        if len(set(sizes)) > 1:
            yield metric, float(np.average(values, weights=sizes))


def stage_errors(prediction: Prediction) -> Floats | None:
    """The MSE after each number of trees."""
    if prediction.output is None or prediction.actual is None or prediction.actual.dtype.kind != "f":
        return None
    return np.asarray(((prediction.output.values - prediction.actual[:, None]) ** 2).mean(axis=0))


def stages_in_use(model: Model, numbers: set[int]) -> list[Prediction]:
    """Test predictions that the student may have taken out of the stages, at one of these `numbers`."""
    return [
        replace(
            staged, kind="value", output=Table(staged.output.values[:, [n - 1]]), settings={"trees": float(n)}
        )
        for staged in model.predictions
        if staged.kind == "stages"
        and staged.role == "test"
        and staged.output
        and staged.output.width == model.settings.get("trees")
        for n in sorted(numbers)
        if 1 <= n <= staged.output.width
    ]
