"""Least squares of fuel economy on weight, for the cars of `mtcars`."""

import numpy as np

from grader import metrics
from grader.course.expected import Value

from .common import errors, read_table, split

VARIANTS = ("course",)  # every library gives the same line
SEEDS = 500


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    cars = read_table("mtcars.csv")
    weight, mpg = cars["wt"].to_numpy(), cars["mpg"].to_numpy()
    train, test = split(32, 24, 123 if seed is None else seed)

    slope, intercept = np.polyfit(weight[train], mpg[train], deg=1)
    predicted = intercept + slope * weight
    interval = metrics.prediction_interval(weight[train], mpg[train], at=np.array([3.0]))
    on_test = errors(["mae", "rmse"], mpg[test], predicted[test])
    return [
        Value("intercept", (intercept,), "linear"),
        Value("slope", (slope,), "linear"),
        Value("r2", (metrics.r2(mpg[train], predicted[train]),), "linear", rows="train"),
        *(Value(*error, "linear", rows="test") for error in on_test),
        Value("prediction_interval", tuple(interval), "linear"),
    ]
