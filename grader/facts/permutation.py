"""Permutation importance that the student wrote, recomputed from the predictions for the altered rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from grader.facts.lineage.tracing import Trace
from grader.facts.measuring import measure, standardised
from grader.facts.models import Model, Prediction
from grader.facts.tables import Table

Trial = tuple[Table, Table]  # rows that a model was given, and what it predicted
MOST_TRIALS = 2000


def add_importances(model: Model, trials_by_cell: Mapping[int, Sequence[Trial]]) -> None:
    for trials in trials_by_cell.values():
        model.learned.importance.extend(_importances(model, trials))


def _importances(model: Model, trials: Sequence[Trial]) -> Iterator[list[float]]:
    """How far each metric moved when a feature was shuffled, as a difference and as a ratio."""
    for prediction in model.predictions if len(trials) <= MOST_TRIALS else ():
        if not (model.trace and prediction.trace and prediction.output):
            continue
        altered = feature_finder(prediction.trace, model.trace.columns)
        base = _scores(model, prediction)
        by_feature: dict[int, list[list[float]]] = defaultdict(list)
        for x, output in trials if base else ():
            if output.values.shape == prediction.output.values.shape and (feature := altered(x)) is not None:
                scores = _scores(model, replace(prediction, output=output))
                by_feature[feature] += [scores] if len(scores) == len(base) else []
        if 0 < len(by_feature) == len(model.trace.columns) and all(by_feature.values()):
            means = np.array([np.mean(by_feature[j], axis=0) for j in sorted(by_feature)])
            for before, after in zip(base, means.T, strict=True):
                yield (after - before).tolist()
                if before:
                    yield from ((after / before).tolist(), (after / before - 1).tolist())


def feature_finder(rows: Trace, columns: Sequence[int]) -> Callable[[Table], int | None]:
    """Make a function that finds the one column in which a table, at any scale, differs from `rows`."""
    original = standardised(rows.source.values[rows.rows][:, columns])

    @cache
    def altered(x: Table) -> int | None:
        if x.values.shape != original.shape:
            return None
        (changed,) = np.nonzero(np.abs(standardised(x.values) - original).max(axis=0) > 1e-4)
        return int(changed[0]) if len(changed) == 1 else None

    return altered


def _scores(model: Model, prediction: Prediction) -> list[float]:
    measured = measure(model, prediction)
    return [
        value for metric, value, of in measured if isinstance(value, float) and not of and metric != "trees"
    ]
