"""The metric formulas, shared by the references and by the recomputation of students' results."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.terms import Metric

Array = NDArray[Any]


def mse(actual: Array, predicted: Array) -> float:
    return float(np.mean((actual - predicted) ** 2))


def rmse(actual: Array, predicted: Array) -> float:
    return float(np.sqrt(mse(actual, predicted)))


def mae(actual: Array, predicted: Array) -> float:
    return float(np.mean(np.abs(actual - predicted)))


def mape(actual: Array, predicted: Array) -> float:
    """As a fraction."""
    with np.errstate(divide="ignore", invalid="ignore"):  # not finite where an actual value is zero
        return float(np.mean(np.abs((actual - predicted) / actual)))


def r2(actual: Array, predicted: Array) -> float:
    return float(1 - np.mean((actual - predicted) ** 2) / np.var(actual))


REGRESSION: dict[Metric, Callable[[Array, Array], float]] = {
    "mse": mse, "rmse": rmse, "mae": mae, "mape": mape, "r2": r2,
}  # fmt: skip


def accuracy(actual: Array, predicted: Array) -> float:
    return float(np.mean(actual == predicted))


def confusion_matrix(actual: Array, predicted: Array) -> Array:
    """A row for each actual class and a column for each predicted one, both in sorted order."""
    classes, codes = np.unique(np.concatenate([actual, predicted]), return_inverse=True)
    pairs = codes[: len(actual)] * len(classes) + codes[len(actual) :]
    return np.bincount(pairs, minlength=len(classes) ** 2).reshape(len(classes), -1)


def class_rates(matrix: Array) -> dict[Metric, Array]:
    """Each rate, taking each class of a confusion matrix in turn as the positive one. 0/0 is 0."""
    hits, actual, predicted = np.diag(matrix), matrix.sum(axis=1), matrix.sum(axis=0)
    others = matrix.sum() - actual
    return {
        "precision": hits / np.maximum(predicted, 1),
        "recall": hits / np.maximum(actual, 1),
        "specificity": (others - predicted + hits) / np.maximum(others, 1),
        "f1": 2 * hits / np.maximum(actual + predicted, 1),
    }


def auc(is_positive: Array, score: Array) -> float:
    """The chance that a positive row scores above a negative one, with a tie counting half."""
    negatives, positives = np.sort(score[~is_positive]), score[is_positive]
    below = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    return float(below.sum() / (2 * np.float64(len(negatives) * len(positives))))


def cluster_sizes(clusters: Array) -> Array:
    return np.unique(clusters, return_counts=True)[1]


def cluster_means(x: Array, clusters: Array) -> Array:
    return np.array([x[clusters == cluster].mean(axis=0) for cluster in np.unique(clusters)])


def wss(x: Array, clusters: Array) -> float:
    """The within-cluster sum of squares."""
    return float(wss_by_cluster(x, clusters).sum())


def wss_by_cluster(x: Array, clusters: Array) -> Array:
    codes = np.unique(clusters, return_inverse=True)[1]
    return np.bincount(codes, ((x - cluster_means(x, clusters)[codes]) ** 2).reshape(len(x), -1).sum(axis=1))


def distances(a: Array, b: Array) -> Array:
    """Euclidean, from each row of `a` to each row of `b`."""
    squares = np.zeros((len(a), len(b)))
    for column in range(a.shape[1]):
        squares += (a[:, column, None] - b[None, :, column]) ** 2
    return np.sqrt(squares)


def _distances_within(x: Array) -> Array:
    """By one matrix product, which is far faster than `distances` but does not keep ties exact."""
    centred = x - x.mean(axis=0)
    squares = centred @ (-2 * centred.T)
    lengths = -squares.diagonal() / 2
    squares += lengths
    squares += lengths[:, None]
    return np.asarray(np.sqrt(np.abs(squares, out=squares), out=squares))


def silhouettes(x: Array, clusters: Array) -> Array:
    """Each row's silhouette width; 0 for a row that is alone in its cluster."""
    _, codes, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    totals = _distances_within(x) @ np.eye(len(sizes))[codes]
    rows = np.arange(len(x))
    within = totals[rows, codes] / np.maximum(sizes[codes] - 1, 1)
    totals[rows, codes] = np.inf
    nearest = (totals / sizes).min(axis=1)
    return np.where(sizes[codes] > 1, (nearest - within) / np.maximum(within, nearest), 0)


def variance_shares(x: Array) -> Array:
    """Each principal component's share of the variance, largest first."""
    variances = np.linalg.svd(x - x.mean(axis=0), compute_uv=False) ** 2
    return np.asarray(variances / variances.sum())


def prediction_interval(
    x: Array, y: Array, at: Array, level: float = 0.95, *, of_mean: bool = False
) -> Array:
    """The limits for a new row `at`, from least squares of `y` on the columns of `x`.

    With `of_mean`, the narrower confidence interval of the mean response.
    """
    from scipy.special import stdtrit  # slow to import, and seldom needed

    design, point = np.column_stack([np.ones(len(x)), x]), np.append(1, at)
    coefficients = np.linalg.lstsq(design, y, rcond=None)[0]
    freedom = len(x) - design.shape[1]
    variance = np.sum((y - design @ coefficients) ** 2) / freedom
    leverage = point @ np.linalg.pinv(design.T @ design) @ point
    half = stdtrit(freedom, (1 + level) / 2) * np.sqrt(variance * (leverage + (not of_mean)))
    return np.asarray(point @ coefficients + np.array([-half, half]))


def rule_measures(has_left: Array, has_right: Array) -> dict[Metric, float]:
    """Support, confidence and lift, from which baskets hold each side of a rule."""
    support = np.mean(has_left & has_right)
    confidence = support / np.mean(has_left)
    return {
        "support": float(support),
        "confidence": float(confidence),
        "lift": float(confidence / np.mean(has_right)),
    }
