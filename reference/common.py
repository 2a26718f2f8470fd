"""The steps that several assignments share: getting data, splitting it, scaling it and scoring it."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from grader import metrics
from grader.metrics import Array
from grader.terms import Metric

from .data import friedman1
from .r_random import RRandom


def read_table(name: str) -> pd.DataFrame:
    return pd.read_csv(Path(__file__).parent / "data" / name)


def friedman(rows: int, seed: int) -> tuple[Array, Array]:
    """Drawn as `mlbench.friedman1` draws it: the predictors column by column, then the noise."""
    random = RRandom(seed)
    x = random.uniform(rows * friedman1.FEATURES).reshape(friedman1.FEATURES, rows).T
    return x, friedman1.signal(x) + random.normal(rows)


def split(rows: int, size: int, seed: int) -> tuple[Array, Array]:
    """The numbers of `size` training rows, in drawn order, and of the other rows."""
    train = RRandom(seed).sample(rows, size)
    return train, np.setdiff1d(np.arange(rows), train)


def split_each_class(labels: Array, size: int, seed: int) -> tuple[Array, Array]:
    """The same, with `size` training rows of every class."""
    random = RRandom(seed)
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    train = np.concatenate([rows[random.sample(len(rows), size)] for rows in classes])
    return train, np.setdiff1d(np.arange(len(labels)), train)


def standardise(x: Array, by: Array, ddof: int = 1) -> Array:
    """Z-scores from the mean and deviation of `by`: the training rows, never the test rows."""
    return np.asarray((x - by.mean(axis=0)) / by.std(axis=0, ddof=ddof))


def errors(names: Iterable[Metric], actual: Array, predicted: Array) -> list[tuple[Metric, tuple[float]]]:
    """Each regression metric's name and number, as a `Value` takes them."""
    return [(name, (metrics.REGRESSION[name](actual, predicted),)) for name in names]
