"""The families of models. A model of no family is `other`, and is asked for by its library's name."""

import re
from dataclasses import dataclass
from typing import Literal

from grader.terms import Setting


@dataclass(frozen=True)
class Method:
    name: str
    task: Literal["regression", "classification", "either", "clustering", "other"]
    settings: tuple[str, ...] = ()  # that a rubric may ask for, under the names in `grader.terms`
    telling: tuple[str, ...] = ()  # those that tell two of its models apart in a message
    measures: tuple[str, ...] = ()  # what it gives besides the scores of its task
    has_ties: bool = False  # which versions of a library break differently


_TREE = ("depth", "leaves")
_ALL = (
    Method("linear", "regression", measures=("intercept", "slope", "prediction_interval", "adjusted_r2")),
    Method("logistic", "classification", ("iterations",)),
    Method("knn", "either", ("k",), ("k",), has_ties=True),
    Method("svm", "either", ("kernel",)),
    Method("naive_bayes", "classification"),
    Method("tree", "either", _TREE),
    Method("forest", "either", ("trees", *_TREE)),
    Method("bagging", "either", ("trees", *_TREE), ("trees",)),
    Method("boosting", "either", ("rate", "trees", *_TREE), ("rate",), ("trees",)),
    Method("network", "either", ("neurons", "iterations", "layers", "rate"), ("neurons", "iterations")),
    Method("kmeans", "clustering", ("k", "starts", "iterations"), ("k",)),
    Method("hierarchical", "clustering", ("linkage", "k"), ("linkage", "k")),
    Method("dbscan", "clustering", ("radius", "min_points"), measures=("noise_points",)),
    Method("mixture", "clustering", ("k",), ("k",)),
    Method("pca", "other", ("components",), measures=("variance_share",)),
    Method("rules", "other"),
    Method("arima", "regression"),
    Method("smoothing", "regression"),
    Method("naive", "regression"),
    Method("other", "either"),
)
METHODS = {method.name: method for method in _ALL}

# What a rubric calls any model of a task.
TASKS = {
    "regressor": "regression",
    "classifier": "classification",
    "clusterer": "unsupervised",
    "reducer": "unsupervised",
}


def name_key(name: str) -> str:
    """Equal for a method's names in the libraries: `Ridge`, `RidgeCV` and `RidgeClassifier`."""
    squeezed = re.sub(r"[\W_]", "", name.rpartition("::")[2].lower())
    return re.sub(r"(?<=.)(regressor|classifier|regression|cv)+$", "", squeezed)


def same_setting(a: Setting | None, b: Setting | None) -> bool:
    if isinstance(a, float | int) and isinstance(b, float | int):
        return abs(a - b) <= 1e-6 * abs(b)
    return str(a).lower() == str(b).lower()
