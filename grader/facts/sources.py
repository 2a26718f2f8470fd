"""The data sets that a run may have used, and the search among them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from grader.facts.events import ValuesEvent
from grader.facts.models import Response
from grader.facts.record import Record
from grader.facts.tables import Table, same_partition
from grader.facts.tracing import Source, Trace, line_between, trace

FEWEST_ROWS = 5
MOST_OWN_SOURCES = 12
MOST_SCALED_SPREAD = 1.2  # the standard deviation of a column that was standardised or rescaled


class Sources:
    """The course's data sets first, then the student's own tables from the largest down."""

    def __init__(self, record: Record, course: Sequence[tuple[str, Table]]) -> None:
        events = sorted(record.of(ValuesEvent), key=lambda event: event.scope != "data")
        self.first_cell: dict[Table, int] = {}
        for event in events:
            for table in filter(None, map(record.table, event.arrays.values())):
                self.first_cell.setdefault(table, event.cell)
        self.own = sorted(self.first_cell, key=lambda table: -len(table))
        self.course = [Source(table, name) for name, table in course]
        self.used: list[Source] = []
        self._wrapped: dict[Table, Source] = {}
        self._traces: dict[tuple[Table, Table | None], Trace | None] = {}

    def of_fit(self, x: Table, y: Table | None) -> Trace | None:
        """Trace a model's rows. The response tells apart those whose features are alike."""
        alone = self._traced(x, None)
        if alone and len(alone.sure) < len(alone.rows) and y and y.values.shape == (len(x), 1):
            return self._traced(x, y) or alone
        return alone

    def _traced(self, x: Table, y: Table | None) -> Trace | None:
        if (x, y) not in self._traces:
            self._traces[x, y] = self._trace(x, y)
        return self._traces[x, y]

    def _trace(self, x: Table, y: Table | None) -> Trace | None:
        if len(x) < FEWEST_ROWS:
            return None
        values = np.column_stack([x.values, y.values]) if y else x.values
        for source in self._candidates(x):
            found = trace(values, source)
            if found and any(found.origins[: x.width]) and not _repeats_by_chance(found):
                if source not in self.used:
                    self.used.append(source)
                return replace(found, origins=found.origins[: x.width])
        return None

    def _candidates(self, x: Table) -> Iterator[Source]:
        def holds(table: Table) -> bool:
            return len(table) >= len(x) and 2 * table.width >= x.width

        course = sorted((source for source in self.course if holds(source.table)), key=self._lacks_whole)
        own = [table for table in self.own if holds(table)][:MOST_OWN_SOURCES]
        sizes = {len(table) for table in [x, *self.own]}
        # A search that fails is slow, so course data of a size that the run never held is tried late.
        yield from dict.fromkeys(
            [
                *(source for source in self.used if len(source) > len(x) and holds(source.table)),
                *(source for source in course if len(source) in sizes),
                *(self.wrap(table) for table in own if len(table) > len(x)),
                *course,
                *map(self.wrap, [*own, x]),
            ]
        )

    def wrap(self, table: Table) -> Source:
        if table not in self._wrapped:
            self._wrapped[table] = Source(table)
        return self._wrapped[table]

    def _lacks_whole(self, source: Source) -> bool:
        """Editions of a data set share most rows, so the one that the student loaded whole goes first."""
        if sum(other.name == source.name for other in self.course) == 1:
            return False
        whole = next((table for table in self.own if len(table) == len(source) and table.width > 2), None)
        found = trace(whole.values, source, solve=False) if whole else None
        return not (found and len(found.columns) >= source.table.width - 1)

    def response(self, y: Table, rows: Trace, numeric: bool) -> Response | None:
        """The column, in the source or beside it, whose values on the fitted rows are `y`."""
        first = None
        for found in self._responses(y, rows, numeric) if len(y) == len(rows.rows) else ():
            # A student who scales the response holds it twice, and the original is wanted.
            if not numeric or rows.source.name or np.nanstd(found.values) > MOST_SCALED_SPREAD:
                return found
            first = first or found
        return first

    def _responses(self, y: Table, rows: Trace, numeric: bool) -> Iterator[Response]:
        fitted = y.vector if numeric else y.labels()
        beside = [table for table in self.own if len(table) == len(rows.source)]
        for table in [rows.source.table, *beside]:
            for column in reversed(range(table.width)):
                whole = table.values[:, column]
                place = column if table is rows.source.table else None
                if numeric and (scaling := line_between(y.vector, whole[rows.rows])):
                    yield Response(whole, place, scaling)
                if not numeric and _same_classes(fitted, whole[rows.rows]):
                    names = dict(zip(whole[rows.rows].tolist(), fitted.tolist(), strict=True))
                    yield Response(np.array([names.get(code, "?") for code in whole.tolist()]), place)


def _same_classes(labels: np.ndarray, column: np.ndarray) -> bool:
    return same_partition(labels[:12], column[:12]) and same_partition(labels, column)


def _repeats_by_chance(found: Trace) -> bool:
    """A column of few values, such as counts, fits into any source that has those values."""
    return len(found.columns) <= 2 and len(np.unique(found.rows)) < 0.5 * len(found.rows)
