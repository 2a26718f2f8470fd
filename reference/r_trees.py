"""R's `rpart` and `ipred::bagging` at their default settings, in scikit-learn's terms."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from grader.metrics import Array

from .r_random import RRandom

LIMITS = {"min_samples_split": 20, "min_samples_leaf": 7, "random_state": 0}


def regression_tree(x: Array, y: Array) -> DecisionTreeRegressor:
    """A split stays only if it explains 1% of the variance, as with `cp = 0.01`."""
    return DecisionTreeRegressor(ccp_alpha=0.01 * np.var(y), **LIMITS).fit(x, y)


def classification_tree(x: Array, y: Array, depth: int) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(max_depth=depth, **LIMITS).fit(x, y)


def bootstrap_samples(rows: int, count: int, seed: int) -> list[Array]:
    """The rows of each tree. `ipred` draws nothing else, so a smaller ensemble starts a larger one."""
    random = RRandom(seed)
    return [random.sample(rows, rows, replace=True) for _ in range(count)]
