"""The metrics. To add one, write its record here, and its words and its name in each language.

The list is open: a metric with no record is known by its library's name, and is never recomputed.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from grader import metrics
from grader.metrics import Array

Formula = Callable[..., Any]
ANY_SCORE = "any"  # in a rubric, whichever score the student picks


@dataclass(frozen=True)
class MetricType:
    """`takes` says what the formula and the slips are given.

    `values` and `labels`: the actual and the predicted ones. `matrix`: the confusion matrix, for a rate of
    each class. `scores`: which rows are positive, and their scores. `model`: there is no formula.
    """

    name: str
    takes: Literal["values", "labels", "matrix", "scores", "model"] = "model"
    formula: Formula | None = None
    better: Literal["lower", "higher"] | None = None
    is_share: bool = False  # it may be shown as a percentage
    is_count: bool = False
    is_symmetric: bool = False  # swapping its arguments changes only the weights of its average
    calls: str = ""  # the libraries' names for it
    relatives: str = ""  # metrics that an instructor may accept in its place
    slips: Mapping[str, Formula] = field(default_factory=dict)  # each has a message in `mistakes.toml`
    words: tuple[str, ...] = ()  # of a course's own metric; ours are in the languages' folders

    def of(self, *given: Array) -> Any:
        return self.formula(*given) if self.formula else np.nan

    @property
    def task(self) -> str | None:
        """Whose predictions it scores, if it is such a score."""
        if self.takes == "model" or self.is_count:
            return None
        return "regression" if self.takes == "values" else "classification"


def _broadcast(formula: Formula) -> Formula:
    """A column minus a row gives every pair's difference."""
    return lambda a, p: formula(a[:, None], p) if len(a) <= 2000 else np.nan


def _rate(name: str) -> Formula:
    return lambda matrix: metrics.class_rates(matrix)[name]


def _jaccard(matrix: Array) -> Array:
    hits = np.diag(matrix)
    return np.asarray(hits / np.maximum(matrix.sum(axis=0) + matrix.sum(axis=1) - hits, 1))


def _balanced_accuracy(actual: Array, predicted: Array) -> float:
    return float(np.mean([np.mean(predicted[actual == name] == name) for name in np.unique(actual)]))


def _kappa(actual: Array, predicted: Array) -> float:
    shares = metrics.confusion_matrix(actual, predicted) / len(actual)
    by_chance = shares.sum(axis=0) @ shares.sum(axis=1)
    return float((np.trace(shares) - by_chance) / (1 - by_chance)) if by_chance < 1 else np.nan


def _log_loss(is_positive: Array, score: Array) -> float:
    if score.min() < 0 or score.max() > 1:
        return np.nan
    return float(-np.mean(np.log(np.clip(np.where(is_positive, score, 1 - score), 2.220446e-16, 1))))


_precision, _recall, _specificity, _f1 = map(_rate, ("precision", "recall", "specificity", "f1"))

_BUILT_IN = (
    MetricType(
        "mse", "values", metrics.mse, "lower", calls="mean_squared_error", relatives="rmse",
        slips={
            "extra_root": metrics.rmse,
            "sum_for_mean": lambda a, p: np.sum((a - p) ** 2),
            "square_too_late": lambda a, p: np.mean(a - p) ** 2,
            "broadcast": _broadcast(metrics.mse),
        },
    ),
    MetricType(
        "rmse", "values", metrics.rmse, "lower", calls="root_mean_squared_error", relatives="mse",
        slips={
            "no_root": metrics.mse,
            "extra_root": lambda a, p: metrics.mse(a, p) ** 0.25,
            "sum_for_mean": lambda a, p: np.linalg.norm(a - p),
            "root_too_early": lambda a, p: [np.linalg.norm(a - p) / len(a), metrics.mae(a, p)],
            "square_too_late": lambda a, p: abs(np.mean(a - p)),
            "r2_for_error": metrics.r2,
            "broadcast": _broadcast(metrics.rmse),
        },
    ),
    MetricType(
        "mae", "values", metrics.mae, "lower", calls="mean_absolute_error",
        slips={
            "sum_for_mean": lambda a, p: np.abs(a - p).sum(),
            "signed_error": lambda a, p: [np.mean(a - p), np.mean(p - a)],
            "median_for_mean": lambda a, p: np.median(np.abs(a - p)),
            "broadcast": _broadcast(metrics.mae),
        },
    ),
    MetricType(
        "mape", "values", metrics.mape, "lower", is_share=True, calls="mean_absolute_percentage_error",
        slips={
            "signed_error": lambda a, p: [np.mean((a - p) / a), np.mean((p - a) / a)],
            "swapped_arguments": lambda a, p: metrics.mape(p, a),
        },
    ),
    MetricType(
        "r2", "values", metrics.r2, "higher", is_share=True, relatives="adjusted_r2",
        slips={
            "swapped_arguments": lambda a, p: metrics.r2(p, a),
            "unexplained_share": lambda a, p: 1 - metrics.r2(a, p),
            "correlation": lambda a, p: np.corrcoef(a, p)[0, 1],
            "explained_over_total": lambda a, p: np.mean((p - a.mean()) ** 2) / np.var(a),
        },
    ),
    MetricType("adjusted_r2", better="higher", is_share=True, relatives="r2"),
    MetricType(
        "accuracy", "labels", metrics.accuracy, "higher", is_share=True,
        relatives="balanced_accuracy", slips={"error_rate": lambda a, p: 1 - metrics.accuracy(a, p)},
    ),
    MetricType(
        "balanced_accuracy", "labels", _balanced_accuracy, "higher", is_share=True, relatives="accuracy"
    ),
    MetricType("cohen_kappa", "labels", _kappa, "higher", is_share=True),
    MetricType("confusion_matrix", "labels", metrics.confusion_matrix, is_count=True),
    MetricType(
        "precision", "matrix", _precision, "higher", is_share=True,
        slips={"recall_for_precision": _recall},
    ),
    MetricType(
        "recall", "matrix", _recall, "higher", is_share=True,
        slips={"precision_for_recall": _precision},
    ),
    MetricType(
        "specificity", "matrix", _specificity, "higher", is_share=True,
        slips={
            "false_positive_rate": lambda m: 1 - _specificity(m),
            "negative_predictive_value": lambda m: _precision(m)[::-1],
        },
    ),
    MetricType(
        "f1", "matrix", _f1, "higher", is_share=True, is_symmetric=True,
        slips={
            "arithmetic_mean": lambda m: (_precision(m) + _recall(m)) / 2,
            "no_factor_two": lambda m: _f1(m) / 2,
        },
    ),
    MetricType(
        "jaccard", "matrix", _jaccard, "higher", is_share=True, is_symmetric=True,
        calls="jaccard_similarity_score",
    ),
    MetricType("auc", "scores", metrics.auc, "higher", is_share=True, calls="roc_auc_score roc_auc"),
    MetricType("log_loss", "scores", _log_loss, "lower"),
    MetricType("silhouette", better="higher", is_share=True, calls="silhouette_samples"),
    MetricType("wss", better="lower"),
    *(MetricType(name, is_share=True) for name in ("variance_share", "cumulative_share")),
    *(MetricType(name, is_share=True) for name in ("support", "confidence")),
    *(MetricType(name, is_count=True) for name in ("trees", "cluster_sizes", "clusters", "noise_points")),
    *map(MetricType, ("intercept", "slope", "prediction_interval", "importance", "cluster_means", "lift")),
    # What a statistical test or a model's summary gives.
    MetricType("pseudo_r2", is_share=True, relatives="r2"),
    *map(MetricType, ("statistic", "p_value", "df", "interval", "estimate", "coefficient", "standard_error")),
    *map(MetricType, ("odds_ratio", "odds_interval", "vif", "aic", "bic", "log_likelihood")),
    *map(MetricType, ("deviance", "null_deviance", "residual_error")),
)  # fmt: skip

METRICS = {metric.name: metric for metric in _BUILT_IN}
_BY_CALL = {call: metric.name for metric in _BUILT_IN for call in metric.calls.split()}


def use_course_metrics(own: Iterable[MetricType]) -> None:
    METRICS.clear()
    METRICS.update({metric.name: metric for metric in (*_BUILT_IN, *own)})


def metric_type(name: str) -> MetricType:
    """A library's `fbeta_score` is the metric `fbeta`, and its `f1_score` is our `f1`."""
    name = _BY_CALL.get(name, name).removesuffix("_score")
    return METRICS.get(name) or MetricType(name, is_share=True)


def taking(*kinds: str) -> list[MetricType]:
    return [metric for metric in METRICS.values() if metric.takes in kinds]


def is_result(name: str) -> bool:
    """It says how good a model is, unlike a coefficient or a cluster's size."""
    return metric_type(name).better is not None or name == "variance_share"
