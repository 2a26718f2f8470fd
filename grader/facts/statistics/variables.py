"""Tells which columns of the data a vector, a set of groups or a table of counts was taken from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from grader.facts.events import ValuesEvent
from grader.facts.lineage.tracing import line_between
from grader.facts.record import Record
from grader.facts.tables import Floats, Table

MOST_TABLES = 12  # of the student's own
MOST_COLUMNS = 100  # of one table
MOST_LEVELS = 30  # of a column that parts rows into groups
FEWEST_VALUES = 3  # fewer are in any column by chance
MISSING = "nan"

Names = frozenset[str]  # the columns that one input may be; empty when that is not known
_WRAPPING = re.compile(r"\[T\.[^]]*\]|[\w.]+\$|[\w.]+\(")  # a level, a data frame's name, a function


def key(name: str) -> str:
    """A name's letters and digits, so that `Jam Belajar`, `Jam.Belajar` and `jam_belajar` are equal."""
    return re.sub(r"[\W_]+", "", name).casefold()


class Variables:
    """The named columns of the course's data, of the tables that were loaded, and of those made from them."""

    def __init__(self, record: Record, course: Iterable[Table]) -> None:
        held = {
            (table, event.scope == "data"): None
            for event in record.of(ValuesEvent)
            for table in map(record.table, event.arrays.values())
            if table and table.width > 1 and table.columns
        }
        loaded = [table for table, is_loaded in held if is_loaded][:MOST_TABLES]
        own = [table for table, is_loaded in held if not is_loaded][-MOST_TABLES:]
        headers = {key(name) for table in loaded + own for name in table.columns}
        used = [table for table in course if 2 * len(headers & set(map(key, table.columns))) > table.width]
        self.original = used + loaded
        self.tables = list(dict.fromkeys(self.original + own))
        self._names = {
            key(name): name for table in reversed(self.tables) for name in table.columns if key(name)
        }
        self._counts = cache(lambda table, column: Counter(table.labels(column).tolist()))

    def is_original(self, name: str) -> bool:
        """Whether a column came with the data, so that its name means the same to everyone."""
        return any(key(name) in map(key, table.columns) for table in self.original)

    def named_in(self, term: str) -> Names:
        """The column behind `factor(d$cyl)6`, `C(gender)[T.P]` or `gender_P`; several for an interaction."""
        parts = (key(_WRAPPING.sub("", part)) for part in term.split(":"))
        known = (max(filter(part.startswith, self._names), key=len, default="") for part in parts)
        return frozenset(self._names[name] for name in known if name)

    def holding(self, sample: Table) -> Names:
        """The columns that hold these values, preferring loaded tables and the same order."""
        counts = _present(sample)
        for tables in (self.original, self.tables) if counts.total() >= FEWEST_VALUES else ():
            found = [(t, j) for t, j in _columns(tables) if self._holds(t, j, counts, self._counts(t, j))]
            in_order = [(t, j) for t, j in found if len(found) > 1 and _is_in_order(sample, t, j)]
            if names := frozenset(t.columns[j] for t, j in in_order or found):
                return (names & self.named_in("".join(sample.columns))) or names
        return frozenset()

    def rescaled_in(self, sample: Table) -> Names:
        """The data's own columns, as any table holds them, of which this is a shifted and scaled copy."""
        alike = (t for t in self.tables if len(t) == len(sample) and not sample.levels)
        named = ((t, j) for t, j in _columns(alike) if self.is_original(t.columns[j]))
        return frozenset(t.columns[j] for t, j in named if line_between(sample.vector, t.values[:, j]))

    def parting(self, samples: Sequence[Table], names: Names) -> Names:
        """The columns whose levels part one of the named columns into these samples."""
        wanted = list(map(_present, samples))
        for tables in (self.original, self.tables):
            found = frozenset(
                table.columns[by]
                for table, column in _columns(tables)
                if table.columns[column] in names
                for by in self._grouping_columns(table)
                if by != column and self._parts(table, column, by, wanted)
            )
            if found:
                return found
        return frozenset()

    def parting_by_two(self, samples: Sequence[Table], names: Names) -> list[Names]:
        """The two columns whose levels together part a named column into just these samples."""
        wanted = sorted(sorted(_present(sample).elements()) for sample in samples)
        for table, column in ((t, j) for t, j in _columns(self.original) if t.columns[j] in names):
            values, others = table.labels(column), set(self._grouping_columns(table)) - {column}
            for pair in combinations(sorted(others), 2):
                cells = np.unique(table.values[:, pair], axis=0, return_inverse=True)[1].ravel()
                parts = (values[(cells == cell) & (values != MISSING)] for cell in range(len(samples)))
                if cells.max() + 1 == len(samples) and sorted(sorted(p.tolist()) for p in parts) == wanted:
                    return [frozenset({table.columns[by]}) for by in pair]
        return []

    def crossed_in(self, counts: Table) -> list[Names]:
        """The two columns whose cross-table this is, or the one whose levels it counts."""
        wanted, size = _sorted_counts(counts.values), 1 if 1 in counts.values.shape else 2
        for table in self.tables:
            for columns in combinations(self._grouping_columns(table), size):
                rows = table.values[:, columns]
                cells = np.unique(rows[np.isfinite(rows).all(axis=1)], axis=0, return_counts=True)[1]
                if _sorted_counts(cells) == wanted:
                    return [frozenset({table.columns[column]}) for column in columns]
        return [frozenset()]

    def _grouping_columns(self, table: Table) -> list[int]:
        return [j for _, j in _columns([table]) if 1 < len(self._counts(table, j)) <= MOST_LEVELS]

    def _holds(self, table: Table, column: int, sample: Counter[str], among: Counter[str]) -> bool:
        """Whether `among` holds the sample, allowing for filled-in gaps and a few mended outliers."""
        strange = (sample - among).total()
        return (
            strange <= min(self._counts(table, column)[MISSING], sample.total() // 3) + sample.total() // 20
        )

    def _parts(self, table: Table, column: int, by: int, samples: Sequence[Counter[str]]) -> bool:
        values, levels = table.labels(column), table.labels(by)
        groups = [Counter(values[levels == level].tolist()) for level in np.unique(levels)]
        unplaced = Counter(values[levels == MISSING].tolist())
        places = [
            {n for n, group in enumerate(groups) if self._holds(table, column, sample, group + unplaced)}
            for sample in samples
        ]
        return all(places) and len(set().union(*places)) >= len(samples)


def _columns(tables: Iterable[Table]) -> Iterator[tuple[Table, int]]:
    return ((table, column) for table in tables for column in range(min(len(table.columns), MOST_COLUMNS)))


def _present(sample: Table) -> Counter[str]:
    return Counter(label for label in sample.labels().tolist() if label != MISSING)


def _is_in_order(sample: Table, table: Table, column: int) -> bool:
    rest = iter(table.labels(column).tolist())
    return all(label in rest for label in sample.labels().tolist() if label != MISSING)


def _sorted_counts(cells: Floats | Sequence[int] | np.ndarray) -> list[float]:
    return sorted(float(count) for count in np.ravel(cells) if count > 0)
