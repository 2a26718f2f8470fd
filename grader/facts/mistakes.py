"""What the usual slips would give, so that a wrong value can be traced to its cause.

Each slip has a message of the same name in the `mistakes` catalogue.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader import metrics
from grader.facts.measurement import Measurement
from grader.facts.measuring import (
    MOST_SILHOUETTE_ROWS,
    as_numbers,
    numeric_pairs,
    original_features,
    predicted_labels,
    working_features,
)
from grader.facts.models import Model
from grader.facts.tables import Floats, Labels
from grader.terms import Metric

Slips = Iterator[tuple[Metric, str, Any]]
MOST_BROADCAST_ROWS = 2000


def mistaken_quantities(model: Model) -> list[Measurement]:
    found = [
        Measurement(model, metric, as_numbers(v), mistake=slip) for metric, slip, v in _unsupervised(model)
    ]
    for prediction in model.predictions:
        slips: list[tuple[Metric, str, Any]] = []
        if model.task == "regression" and prediction.kind == "value":
            slips = [slip for pair in numeric_pairs(model, prediction)[:1] for slip in _regression(*pair)]
            if prediction.role == "oob" and slips:
                actual, predicted = numeric_pairs(model, prediction)[0]
                slips.append(("rmse", "r2_for_error", metrics.r2(actual, predicted)))
        elif model.task == "classification" and prediction.actual is not None:
            for labels in predicted_labels(model, prediction):
                slips += _classification(prediction.actual, labels)
        found += [
            Measurement(
                model, metric, as_numbers(value), prediction.role, mistake=slip, prediction=prediction
            )
            for metric, slip, value in slips
        ]
    return [quantity for quantity in found if all(map(np.isfinite, quantity.numbers))]


def _regression(actual: Floats, predicted: Floats) -> Slips:
    error, n = actual - predicted, len(actual)
    mse = metrics.mse(actual, predicted)
    yield "rmse", "no_root", mse
    yield "mse", "extra_root", np.sqrt(mse)
    yield "rmse", "extra_root", mse**0.25
    yield "mse", "sum_for_mean", mse * n
    yield "rmse", "sum_for_mean", np.sqrt(mse * n)
    yield "mae", "sum_for_mean", np.abs(error).sum()
    yield "rmse", "root_too_early", np.sqrt(mse * n) / n
    yield "rmse", "root_too_early", np.abs(error).mean()
    yield "mse", "square_too_late", error.mean() ** 2
    yield "rmse", "square_too_late", abs(error.mean())
    for sign in (1, -1):
        yield "mae", "signed_error", sign * error.mean()
        yield "mape", "signed_error", sign * np.mean(error / actual)
    yield "mae", "median_for_mean", np.median(np.abs(error))
    yield "mape", "swapped_arguments", metrics.mape(predicted, actual)
    yield "r2", "swapped_arguments", metrics.r2(predicted, actual)
    yield "r2", "unexplained_share", 1 - metrics.r2(actual, predicted)
    yield "r2", "correlation", np.corrcoef(actual, predicted)[0, 1]
    yield "r2", "explained_over_total", np.mean((predicted - actual.mean()) ** 2) / np.var(actual)
    if n <= MOST_BROADCAST_ROWS:
        for metric in ("mse", "rmse", "mae"):
            yield metric, "broadcast", metrics.REGRESSION[metric](actual[:, None], predicted)


def _classification(actual: Labels, predicted: Labels) -> Slips:
    classes = np.unique(np.concatenate([actual, predicted]))
    if len(classes) > 10:
        return
    matrix = metrics.confusion_matrix(actual, predicted)
    rates = metrics.class_rates(matrix)
    yield "accuracy", "error_rate", 1 - metrics.accuracy(actual, predicted)
    yield "recall", "precision_for_recall", rates["precision"]
    for c in range(len(classes)):
        yield "recall", "precision_for_recall", rates["precision"][c]
        yield "precision", "recall_for_precision", rates["recall"][c]
        yield "specificity", "false_positive_rate", 1 - rates["specificity"][c]
        yield "f1", "arithmetic_mean", (rates["precision"][c] + rates["recall"][c]) / 2
        yield "f1", "no_factor_two", rates["f1"][c] / 2
    if len(classes) == 2:
        yield "auc", "auc_from_labels", rates["recall"].mean()
        for c in range(2):
            yield "specificity", "negative_predictive_value", rates["precision"][c]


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
