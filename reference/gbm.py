"""Gradient boosting on Friedman #1 at three learning rates, with the number of trees cross-validated."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.inspection import permutation_importance
from sklearn.model_selection import KFold

from grader import metrics
from grader.course.expected import Value
from grader.metrics import Array
from grader.terms import Settings

from .common import errors, friedman, split

# The cap on trees is the student's, and moves the error more than the library does.
CAP_AND_LEAVES = {"course": (5000, 3), "depth-2": (1000, 4), "few-trees": (100, 3)}
VARIANTS = tuple(CAP_AND_LEAVES)
SEEDS = 10


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    seed = 234 if seed is None else seed
    x, y = friedman(1000, seed)
    train, test = split(1000, 800, seed)
    cap, leaves = CAP_AND_LEAVES[variant]

    values, fitted = [], []
    for rate in [0.01, 0.05, 0.10]:
        model = HistGradientBoostingRegressor(
            learning_rate=rate, max_iter=cap, max_depth=2, max_leaf_nodes=leaves, min_samples_leaf=10
        )
        trees = choose_trees(model, x[train], y[train], seed)
        model.set_params(max_iter=trees).fit(x[train], y[train])
        settings: Settings = {"rate": rate}
        on_test = errors(["mse", "rmse", "mae", "r2"], y[test], model.predict(x[test]))
        values.append(Value("trees", (trees,), "boosting", settings))
        values += [Value(*error, "boosting", settings, "test") for error in on_test]
        fitted.append(model)

    best = min(fitted, key=lambda model: metrics.rmse(y[test], model.predict(x[test])))
    drops = permutation_importance(best, x[test], y[test], n_repeats=2, random_state=seed).importances_mean
    shares = drops.clip(0) / drops.clip(0).sum()
    return [*values, Value("importance", tuple(shares), "boosting", {"rate": best.learning_rate})]


def choose_trees(model: HistGradientBoostingRegressor, x: Array, y: Array, seed: int) -> int:
    """The number of trees with the least error over five folds of the training rows."""
    curves = []
    for inside, held_out in KFold(5, shuffle=True, random_state=seed).split(x):
        stages = model.fit(x[inside], y[inside]).staged_predict(x[held_out])
        curves.append([metrics.mse(y[held_out], predicted) for predicted in stages])
    return int(np.argmin(np.mean(curves, axis=0))) + 1
