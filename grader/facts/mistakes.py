"""What the usual slips would give, so that a wrong value can be traced to its cause.

Each slip has a message of the same name in the `mistakes` catalogue.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from grader import metrics
from grader.catalog.metrics import MetricType, metric_type
from grader.facts.measurement import Measurement
from grader.facts.measuring import (
    MOST_SILHOUETTE_ROWS,
    as_numbers,
    by_class,
    is_usable,
    numeric_pairs,
    original_features,
    predicted_labels,
    working_features,
)
from grader.facts.models import Model, Prediction
from grader.facts.tables import Labels
from grader.terms import Metric

Slips = Iterator[tuple[Metric, str, Any]]  # the metric, the slip, and what it gives
MOST_CLASSES = 10


def mistaken_measurements(model: Model, metric: Metric) -> list[Measurement]:
    found = [Measurement(model, m, as_numbers(v), mistake=slip) for m, slip, v in _unsupervised(model)]
    found += [
        Measurement(model, metric, as_numbers(value), prediction.role, mistake=slip, prediction=prediction)
        for prediction in model.predictions
        for slip, value in _of_prediction(model, prediction, metric_type(metric))
    ]
    return [each for each in found if each.metric == metric and is_usable(each)]


def _of_prediction(model: Model, prediction: Prediction, metric: MetricType) -> Iterator[tuple[str, Any]]:
    if prediction.actual is None or prediction.kind == "stages" or metric.task != model.task:
        return
    if model.task == "regression":
        for pair, (slip, formula) in product(numeric_pairs(model, prediction), metric.slips.items()):
            yield from ((slip, value) for value in np.ravel(formula(*pair)))
    elif len(np.unique(prediction.actual)) <= MOST_CLASSES:
        for labels in predicted_labels(model, prediction):
            yield from _of_labels(prediction.actual, labels, metric)


def _of_labels(actual: Labels, predicted: Labels, metric: MetricType) -> Iterator[tuple[str, Any]]:
    classes = np.unique(np.concatenate([actual, predicted]))
    matrix = metrics.confusion_matrix(actual, predicted)
    if metric.takes == "labels":
        yield from ((slip, formula(actual, predicted)) for slip, formula in metric.slips.items())
    elif metric.takes == "matrix":
        for slip, formula in metric.slips.items():
            yield from ((slip, value) for value, _ in by_class(formula(matrix), matrix, classes))
        yield "swapped_arguments", np.average(metric.of(matrix.T), weights=matrix.sum(axis=0))
    elif len(classes) == 2:
        yield "from_labels", metric.of(actual == classes[1], (predicted == classes[1]).astype(float))


def _unsupervised(model: Model) -> Slips:
    x, original = working_features(model), original_features(model)
    if x is None or not np.isfinite(x).all():
        return
    if model.family == "pca":
        shares = metrics.variance_shares(x)
        yield "variance_share", "deviation_for_variance", np.sqrt(shares) / np.sqrt(shares).sum()
    if model.clusters is not None and original is not None and not np.array_equal(x, original):
        yield "cluster_means", "standardised_units", metrics.cluster_means(x, model.clusters)
        if len(x) <= MOST_SILHOUETTE_ROWS and len(np.unique(model.clusters)) > 1:
            yield "silhouette", "other_scale", metrics.silhouettes(original, model.clusters).mean()
