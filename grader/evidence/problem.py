"""Which data an assignment is about, found in the student's run without the help of any fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from grader.evidence.models import Model, Response
from grader.evidence.sources import Sources
from grader.evidence.tables import Floats, Indices
from grader.evidence.tracing import Origin, Source, Trace

MOST_CLASSES = 10  # a numeric response with no more values than this is taken for classes


@dataclass(frozen=True)
class Simulation:
    """Independent uniform features, and the response that they give before noise is added."""

    features: int
    low: float
    high: float
    signal: Callable[[Floats], Floats]

    def columns_in(self, source: Source) -> list[int]:
        within = (source.values.min(axis=0) >= self.low) & (source.values.max(axis=0) <= self.high)
        return [k for k in np.flatnonzero(within).tolist() if len(source.levels(k)[0]) > MOST_CLASSES]


@dataclass(frozen=True, eq=False)
class Problem:
    source: Source
    features: tuple[int, ...]
    response: Response | None

    @property
    def task(self) -> Literal["regression", "classification"]:
        return "regression" if self.response and self.response.values.dtype.kind == "f" else "classification"

    def rows(self, rows: Indices) -> Trace:
        origins = tuple(Origin(column) for column in self.features)
        return Trace(self.source, rows, origins, np.arange(len(self.source)))


def course_problem(source: Source, response: str | None, features: Sequence[str]) -> Problem:
    table = source.table
    target = table.columns.index(response) if response else None
    numeric = [k for k in range(table.width) if k not in table.levels and k != target]
    columns = tuple([table.columns.index(name) for name in features] or numeric)
    if target is None:
        return Problem(source, columns, None)
    classes = target in table.levels or len(source.levels(target)[0]) <= MOST_CLASSES
    return Problem(
        source, columns, Response(table.labels(target) if classes else source.values[:, target], target)
    )


def simulated_problem(sources: Sources, simulation: Simulation) -> Problem | None:
    """The student's first table of such features, with the column that follows the signal most closely."""
    for table in (table for table in sources.own if table.width >= simulation.features):
        source = sources.wrap(table)
        columns = simulation.columns_in(source)
        if len(columns) != simulation.features:
            continue
        signal = simulation.signal(source.values[:, columns])
        others = [
            other.values[:, k]
            for other in sources.own
            if len(other) == len(table)
            for k in range(other.width)
        ]
        errors = np.nan_to_num([np.mean((other - signal) ** 2) for other in others], nan=np.inf)
        errors[errors < 1e-12] = (
            np.var(signal) / 2
        )  # the signal itself is the response only if nothing else is
        if errors.min() < np.var(signal):
            return Problem(source, tuple(columns), Response(others[int(errors.argmin())], None))
    return None


def fitted_problem(models: Sequence[Model]) -> Problem | None:
    """The data of the first model that could be traced."""
    traced = ((model.trace, model.response) for model in models if model.trace)
    for rows, response in traced:
        return Problem(rows.source, tuple(rows.columns), response and replace(response, scaling=None))
    return None
