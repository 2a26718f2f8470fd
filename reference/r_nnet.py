"""R's `nnet` for regression, which has no twin in scikit-learn: logistic hidden units, a linear output."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from grader.metrics import Array

from .r_random import RRandom


@dataclass(frozen=True)
class Network:
    hidden: Array  # a row for each hidden unit: its bias, then a weight for each input
    output: Array  # the bias, then a weight for each hidden unit

    def activations(self, x: Array) -> Array:
        total = self.hidden[:, 0] + x @ self.hidden[:, 1:].T
        return np.asarray(np.where(np.abs(total) > 15, total > 0, expit(total)))

    def predict(self, x: Array) -> Array:
        return np.asarray(self.output[0] + self.activations(x) @ self.output[1:])


def fit_network(x: Array, y: Array, neurons: int, iterations: int, seed: int) -> Network:
    """Minimise the sum of squared errors, from weights that are uniform between -0.7 and 0.7."""
    first_layer = neurons * (x.shape[1] + 1)
    inputs = np.column_stack([np.ones(len(x)), x])

    def network(weights: Array) -> Network:
        return Network(weights[:first_layer].reshape(neurons, -1), weights[first_layer:])

    def loss(weights: Array) -> float:
        return float(np.sum((network(weights).predict(x) - y) ** 2))

    def gradient(weights: Array) -> Array:
        net = network(weights)
        active, error = net.activations(x), 2 * (net.predict(x) - y)
        hidden_error = np.outer(error, net.output[1:]) * active * (1 - active)
        return np.concatenate([(hidden_error.T @ inputs).ravel(), [error.sum()], error @ active])

    start = -0.7 + 1.4 * RRandom(seed).uniform(first_layer + neurons + 1)
    return network(_minimise(loss, gradient, start, iterations))


def _minimise(
    loss: Callable[[Array], float], gradient: Callable[[Array], Array], point: Array, iterations: int
) -> Array:
    """The variable-metric method: J. C. Nash, Compact Numerical Methods for Computers, algorithm 21."""
    height, slopes = loss(point), gradient(point)
    iteration, updates = 1, 0  # `updates` counts from the last restart of the inverse Hessian
    while iteration < iterations:
        if updates == 0:
            inverse = np.eye(len(point))
        direction = -inverse @ slopes
        step, lower = _line_search(loss, point, height, direction, float(direction @ slopes))
        progressed = lower > 1e-4 and abs(lower - height) > 1e-8 * (abs(height) + 1e-8)
        point, height = point + step, lower
        if not progressed:
            if updates == 0:
                break
            updates = 0
            continue
        previous, slopes = slopes, gradient(point)
        change = slopes - previous
        iteration += 1
        curvature = step @ change
        if curvature > 0 and updates < 2 * len(point):
            turned = inverse @ change
            stretched = (1 + change @ turned / curvature) * step - turned
            inverse += (np.outer(stretched, step) - np.outer(step, turned)) / curvature
            updates += 1
        else:
            updates = 0
    return point


def _line_search(
    loss: Callable[[Array], float], point: Array, height: float, direction: Array, slope: float
) -> tuple[Array, float]:
    """Shrink the step until the loss falls enough. Gives the step and the new loss; no step if none does."""
    length = 1.0
    while slope < 0 and np.any(10 + point != 10 + (point + length * direction)):
        lower = loss(point + length * direction)
        if lower <= height + 1e-4 * slope * length:
            return length * direction, lower
        length *= 0.2
    return np.zeros_like(point), height
