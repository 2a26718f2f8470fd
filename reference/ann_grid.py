"""Six networks with one hidden layer on Friedman #1: three sizes by two limits on the iterations."""

from collections.abc import Callable
from itertools import product

import numpy as np
from sklearn.neural_network import MLPRegressor

from grader.course.expected import Value
from grader.metrics import Array
from grader.terms import Settings

from .common import errors, friedman, split, standardise
from .r_nnet import fit_network

MLP_OPTIONS: dict[str, dict[str, str]] = {
    "mlp": {},
    "mlp-logistic": {"activation": "logistic", "solver": "lbfgs"},
    "mlp-scaled": {"solver": "lbfgs"},
}
VARIANTS = ("course", *MLP_OPTIONS)
SEEDS = 15


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    data_seed, model_seed = (234, 918) if seed is None else (seed, seed + 1)
    x, y = friedman(200, data_seed)
    train, test = split(200, 160, model_seed)
    if variant == "mlp-scaled":
        x = standardise(x, by=x[train])

    values = []
    for neurons, iterations in product([10, 20, 30], [250, 500]):
        predict, olden = fit(x[train], y[train], neurons, iterations, model_seed, variant)
        settings: Settings = {"neurons": neurons, "iterations": iterations}
        on_train = errors(["mse"], y[train], predict(x[train]))
        on_test = errors(["mse", "rmse", "mae", "mape", "r2"], y[test], predict(x[test]))
        values += [Value(*error, "network", settings, "train") for error in on_train]
        values += [Value(*error, "network", settings, "test") for error in on_test]
        values.append(Value("importance", tuple(np.abs(olden) / np.abs(olden).sum()), "network", settings))
    return values


def fit(
    x: Array, y: Array, neurons: int, iterations: int, seed: int, variant: str
) -> tuple[Callable[[Array], Array], Array]:
    """A network's predictor, and Olden's importance: each input's weights times the output's, summed."""
    if variant == "course":
        network = fit_network(x, y, neurons, iterations, seed)
        return network.predict, network.output[1:] @ network.hidden[:, 1:]
    mlp = MLPRegressor(hidden_layer_sizes=[neurons], max_iter=iterations, random_state=seed)
    mlp.set_params(**MLP_OPTIONS[variant]).fit(x, y)
    return mlp.predict, mlp.coefs_[0] @ mlp.coefs_[1][:, 0]
