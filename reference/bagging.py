"""One regression tree on Friedman #1, against the mean of 25, 50 and 100 trees on bootstrap samples."""

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from grader import metrics
from grader.course.expected import Value
from grader.metrics import Array
from grader.terms import Metric, Settings

from .common import errors, friedman, split
from .r_trees import bootstrap_samples, regression_tree

VARIANTS = ("course", "unpruned")  # R prunes its trees; scikit-learn grows them in full
ASKED: list[Metric] = ["mse", "rmse", "mae", "r2"]


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    seed = 123 if seed is None else seed
    x, y = friedman(500, seed)
    train, test = split(500, 350, seed)
    grow = regression_tree if variant == "course" else full_tree

    baseline = grow(x[train], y[train]).predict(x[test])
    values = [Value(*error, "tree", rows="test") for error in errors(ASKED, y[test], baseline)]

    # A row for each tree: what it predicts for all the data, and which training rows it never saw.
    samples = [train[sample] for sample in bootstrap_samples(len(train), 100, seed)]
    predictions = np.array([grow(x[sample], y[sample]).predict(x) for sample in samples])
    unseen = np.array([~np.isin(train, sample) for sample in samples])
    for trees in [25, 50, 100]:
        settings: Settings = {"trees": trees}
        on_test = errors(ASKED, y[test], predictions[:trees, test].mean(axis=0))
        out_of_bag = out_of_bag_rmse(y[train], predictions[:trees, train], unseen[:trees])
        values += [Value(*error, "bagging", settings, "test") for error in on_test]
        values.append(Value("rmse", (out_of_bag,), "bagging", settings, "oob"))
    return values


def full_tree(x: Array, y: Array) -> DecisionTreeRegressor:
    return DecisionTreeRegressor(random_state=0).fit(x, y)


def out_of_bag_rmse(actual: Array, predictions: Array, unseen: Array) -> float:
    """Each row is predicted by the trees that did not see it, and left out if they all did."""
    rows = unseen.any(axis=0)
    return metrics.rmse(actual[rows], np.average(predictions[:, rows], axis=0, weights=unseen[:, rows]))
