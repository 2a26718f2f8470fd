"""Which data an assignment is about, found in the student's run without the help of any fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from grader.facts.lineage.sources import Sources
from grader.facts.lineage.tracing import Origin, Source, Trace
from grader.facts.models import Model, Response
from grader.facts.tables import Floats, Indices

MOST_CLASSES = 10  # a numeric response with no more values than this is taken for classes


@dataclass(frozen=True)
class Simulation:
    """Independent uniform features, and the response that they give before noise is added."""

    features: int
    low: float
    high: float
    signal: Callable[[Floats], Floats]

    def stretched(self, values: Floats) -> Floats:
        """Each column put back on the features' range, whose ends a sample falls just short of."""
        count = len(values)
        shares = (values - values.min(axis=0)) / np.ptp(values, axis=0)
        return np.asarray(self.low + (self.high - self.low) * (1 + (count - 1) * shares) / (count + 1))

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
    """The student's first table of such features, with the first column that is the signal plus noise."""
    for table in (table for table in sources.own if table.width >= simulation.features):
        source = sources.wrap(table)
        columns = simulation.columns_in(source)
        if len(columns) != simulation.features:
            continue
        signal = simulation.signal(source.values[:, columns])
        if (response := _response_to(signal, sources)) is not None:
            return Problem(source, tuple(columns), Response(response, None))
    return None


def _response_to(signal: Floats, sources: Sources) -> Floats | None:
    """Find the first column that is the signal plus noise. Predictions may be closer, but come later."""
    tables = [table for table in sources.own if len(table) == len(signal)]
    columns = np.vstack([table.values.T for table in tables])
    cells = np.concatenate([[sources.first_cell[table]] * table.width for table in tables])
    errors = np.nan_to_num(np.mean((columns - signal) ** 2, axis=1), nan=np.inf)
    errors[errors < 1e-12] = np.var(signal) / 2  # the signal itself is the response only if nothing else is
    is_noisy = (errors < np.var(signal) / 2) & (np.mean(columns - signal, axis=1) ** 2 < errors / 10)
    best = int(np.lexsort((errors, np.where(is_noisy, cells, np.inf)))[0])
    return columns[best].copy() if errors[best] < np.var(signal) else None


def fitted_problem(models: Sequence[Model]) -> Problem | None:
    """The data of the first model that could be traced."""
    traced = ((model.trace, model.response) for model in models if model.trace and model.trace.columns)
    for rows, response in traced:
        return Problem(rows.source, tuple(rows.columns), response and replace(response, scaling=None))
    return None
