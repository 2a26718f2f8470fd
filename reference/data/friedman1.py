"""Friedman #1: ten independent uniform predictors, of which only the first five affect the response."""

import numpy as np
from numpy.typing import NDArray

FEATURES = 10
RANGE = (0.0, 1.0)


def signal(x: NDArray[np.float64]) -> NDArray[np.float64]:
    """The response without its noise."""
    x1, x2, x3, x4, x5 = x.T[:5]
    return np.asarray(10 * np.sin(np.pi * x1 * x2) + 20 * (x3 - 0.5) ** 2 + 10 * x4 + 5 * x5)
