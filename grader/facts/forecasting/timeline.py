"""When each value of a series was observed, by the dates in the data."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import product

import numpy as np

from grader.facts.tables import Floats, Indices, Table

# `01/02/2024` fits two of these. Both readings are kept, and work is right if it is right by either.
_FORMATS = (
    "%Y-%m-%d", "%Y-%m", "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%Y/%m/%d", "%Y/%m",
    "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%m/%Y", "%b-%y", "%b %Y", "%B %Y",
    "%d-%b-%Y",
)  # fmt: skip
_TIMESTAMPS = 1e13  # pandas' dates arrive as counts of micro- or nanoseconds
ENOUGH_DATED = 0.3  # the others were filled in, or repeat
CLEANED = 0.75  # the share of a series that is as the file has it, after gaps and outliers were mended
NEARLY_ALL = 0.9

Rows = tuple[Indices, Indices]  # of the training values, and of the test values


def times_of(train: Floats, test: Floats, tables: Iterable[Table]) -> Iterator[tuple[Floats, Floats]]:
    """For each dated column that holds these values, the times of those that can be placed in it."""
    for table in tables:
        numeric = (table.values[:, column] for column in range(table.width) if column not in table.levels)
        columns = [column for column in numeric if np.isin(train, column).mean() > ENOUGH_DATED]
        for times, column in product(_dates(table) if columns else (), columns):
            if rows := _in_a_row(train, test, column, times) or _by_value(train, test, column):
                yield times[rows[0]], times[rows[1]]


def are_dated(values: Floats, tables: Iterable[Table]) -> bool:
    return any(
        np.isin(values, t.values).mean() > NEARLY_ALL and next(_dates(t), None) is not None for t in tables
    )


def _in_a_row(train: Floats, test: Floats, column: Floats, times: Floats) -> Rows | None:
    """Place the values as the column's last rows: by date, in the file's order, or backwards."""
    series, by_date = np.r_[train, test], np.argsort(times, kind="stable")
    for order in (by_date, np.arange(len(column)), by_date[::-1]):
        for kept in (order, order[np.isfinite(column[order])]):
            rows = kept[-len(series) :]
            if len(rows) == len(series) and (column[rows] == series).mean() > CLEANED:
                return rows[: len(train)], rows[len(train) :]
    return None


def _by_value(train: Floats, test: Floats, column: Floats) -> Rows | None:
    """Place the values that stand in the column only once, if there are enough of them."""
    values, rows, counts = np.unique(column, return_index=True, return_counts=True)
    single = dict(zip(values[counts == 1].tolist(), rows[counts == 1].tolist(), strict=True))
    earlier, later = (np.array([single[v] for v in part.tolist() if v in single]) for part in (train, test))
    is_enough = len(earlier) > ENOUGH_DATED * len(train) and len(later) > ENOUGH_DATED * len(test)
    return (earlier, later) if is_enough else None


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
