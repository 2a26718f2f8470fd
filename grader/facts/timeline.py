"""When each value of a series was observed, by the dates in the data."""

from collections.abc import Iterable, Iterator
from datetime import datetime

import numpy as np

from grader.facts.tables import Floats, Table

# `01/02/2024` fits two of these. Both readings are kept, and work is right if it is right by either.
_FORMATS = (
    "%Y-%m-%d", "%Y-%m", "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%Y/%m/%d", "%Y/%m",
    "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%m/%Y", "%b-%y", "%b %Y", "%B %Y",
    "%d-%b-%Y",
)  # fmt: skip
_TIMESTAMPS = 1e13  # pandas' dates arrive as counts of micro- or nanoseconds
ENOUGH_DATED = 0.3  # the others were filled in, or repeat


def times_of(train: Floats, test: Floats, tables: Iterable[Table]) -> Iterator[tuple[Floats, Floats]]:
    """For each dated column that holds these values, the times of those that stand in it once."""
    for table in tables:
        for column in (column for column in range(table.width) if column not in table.levels):
            values, rows, counts = np.unique(table.values[:, column], return_index=True, return_counts=True)
            single = dict(zip(values[counts == 1].tolist(), rows[counts == 1].tolist(), strict=True))
            earlier, later = ([single[v] for v in part.tolist() if v in single] for part in (train, test))
            if len(earlier) > ENOUGH_DATED * len(train) and len(later) > ENOUGH_DATED * len(test):
                yield from ((times[earlier], times[later]) for times in _dates(table))


def _dates(table: Table) -> Iterator[Floats]:
    for column in range(table.width):
        values = table.values[:, column]
        if not np.isfinite(values).all():
            continue
        if column in table.levels:
            yield from (times[values.astype(int)] for times in _readings(table.levels[column]))
        elif np.median(np.abs(values)) > _TIMESTAMPS and not (values % 1000).any():
            yield values


def _readings(labels: list[str]) -> Iterator[Floats]:
    for form in _FORMATS:
        try:
            yield np.array(
                [(datetime.strptime(label, form) - datetime.min).total_seconds() for label in labels]
            )
        except ValueError:
            continue
