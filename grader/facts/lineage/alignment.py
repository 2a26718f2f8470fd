"""Finds the rows of one table in another, where no call that the probe saw says how it was made.

Row labels and the order of the rows are tried first, and then the values. The columns must bear out each.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.facts.lineage.columns import beside, mixed_from, relations, varies
from grader.facts.lineage.tracing import Source, Trace, matches
from grader.facts.tables import Floats, Indices, Table

COMPARED = 200  # rows that must bear out an alignment
TELLING = 8  # rows that must differ from a column's commonest value, for its agreement to be no chance
MOST_DUMMIES = 12
MOST_KEYS = 30  # columns that are tried as the key of a summary, or as logarithms
NEARLY_ALL = 0.9  # rows that differ must not be matched with the same row
MANY_ROWS = 30  # fewer may agree by chance in some columns, so all of their columns must agree
LEAST_SURE = 0.3  # of rows matched by value, those that must have no look-alike


@dataclass(frozen=True, eq=False)
class Alignment:
    positions: Indices  # in the parent, of each row
    share: float  # of the columns that follow the parent's
    kinds: Indices | None = None  # for rows matched by value: which of the parent's rows look alike


class Parent:
    """A table that others may have been made from. `is_data` if it was loaded, or a step gave it."""

    def __init__(self, table: Table, is_data: bool) -> None:
        self.table, self.is_data = table, is_data

    def by_identity(self, child: Table, y: Table | None) -> Alignment | None:
        """`y` is a response that came with the child's rows."""
        # Rows that kept the data's labels need little proof: one column may have become a polynomial's many.
        # Labels that only count up may have been reset, and a lagged column would then agree by them.
        is_drawn = child.index is not None and (np.diff(child.index) < 0).any()
        is_labelled = bool(is_drawn) and self.is_data and MANY_ROWS <= child.rows < self.table.rows
        found = (self._borne_out(child, y, each, is_labelled) for each in self._identities(child))
        return max(filter(None, found), key=lambda alignment: alignment.share, default=None)

    def _identities(self, child: Table) -> Iterator[Indices]:
        in_order = np.arange(child.rows)
        if child.rows == self.table.rows:
            yield in_order
        if child.index is not None:
            labels, order = self._labels
            places = np.searchsorted(labels, child.index).clip(max=len(labels) - 1)
            is_new = child.rows != self.table.rows or not np.array_equal(order[places], in_order)
            if is_new and np.array_equal(labels[places], child.index):
                yield order[places]

    @cached_property
    def _labels(self) -> tuple[Floats, Indices]:
        index = np.arange(float(self.table.rows)) if self.table.index is None else self.table.index
        return np.unique(index, return_index=True)

    def _borne_out(
        self, child: Table, y: Table | None, positions: Indices, is_labelled: bool = False
    ) -> Alignment | None:
        own, theirs = beside(child, self.table, positions, COMPARED)
        if len(own) < 2:
            return None
        found = relations(own, theirs)
        agreeing = [j for j in np.flatnonzero(varies(own.numbers)).tolist() if found[j]]
        share = len(agreeing) / max(varies(own.numbers).sum(), 1)
        used = {relation.column for j in agreeing if (relation := found[j])}
        is_named = self.is_data or (child.rows == self.table.rows and len(self.table.columns) > 1)
        is_enough = (
            share >= 0.5 or is_labelled or (is_named and 2 * len(used) >= varies(theirs.numbers).sum())
        )
        may_be_sorted = (self.is_data and child.rows == self.table.rows) or len(used) > 2
        if is_enough and any(_is_telling(own.numbers[:, j], may_be_sorted) for j in agreeing):
            return Alignment(positions, share)
        if not agreeing and child.rows == self.table.rows and own.width > 1 and all(mixed_from(own, theirs)):
            return Alignment(positions, share)
        if y and (
            self.is_data or len(self.table.columns) > 1
        ):  # such as text that was cleaned beyond recognition
            labels, theirs = beside(y, self.table, positions, COMPARED)
            if relations(labels, theirs)[0] and _is_telling(labels.numbers[:, 0], False):
                return Alignment(positions, share)
        return None

    def by_value(self, child: Table, y: Table | None) -> Alignment | None:
        if not (child.is_whole and self.table.is_whole):
            return None
        values = np.column_stack([child.numbers, y.numbers]) if y else child.numbers
        distinct = len({row.tobytes() for row in values})
        best = None
        for match in matches(values, self._searched) if NEARLY_ALL * distinct <= len(self.table) else ():
            found = self._judged(child, match) if match.mask.sum() >= NEARLY_ALL * distinct else None
            if found and (best is None or found.share > best.share):
                best = self._sharpened(child, values, match) or found
            if best and (best.share == 1 or len(match.columns) > 2):
                break
        return best

    def _judged(self, child: Table, match: Trace) -> Alignment | None:
        """Rows with look-alikes may be mixed up, so the others must bear the match out."""
        (sure,) = np.nonzero(match.told_apart[match.rows])
        is_most = 2 * len(child) >= len(self.table) and len(match.columns) > 2
        if len(sure) < LEAST_SURE * len(child) and not is_most:
            return None
        rows = sure if len(sure) >= MANY_ROWS else np.arange(len(child))
        found = self._borne_out(child.part(rows), None, match.rows[rows])
        if found is None or (found.share < 1 and len(rows) < MANY_ROWS):
            return None
        # Windows over a series match it in one column or another, each at other rows.
        is_one_way = found.share > 0.5 or len(match.columns) > 2
        return Alignment(match.rows, found.share, match.kinds) if is_one_way else None

    def _sharpened(self, child: Table, values: Floats, match: Trace) -> Alignment | None:
        """The sure rows show how the columns of few values were scaled, and those tell more rows apart."""
        (sure,) = np.nonzero(match.told_apart[match.rows])
        if len(sure) == len(child) and all(match.origins):
            self._searched.remember(match.origins)
            return None
        found = relations(Table(values[sure]), self._searched.table.part(match.rows[sure]))
        self._searched.remember([relation.line for relation in found if relation])
        again = next(matches(values, self._searched), None) if len(sure) < len(child) else None
        return self._judged(child, again) if again and len(again.sure) > len(sure) else None

    @cached_property
    def _searched(self) -> Source:
        """The table, with the other forms that its columns may take: codes, dummies, logarithms."""
        table, columns = self.table, [self.table.numbers]
        for k, levels in table.levels.items():
            codes = table.values[:, [k]]
            columns += [codes, codes == np.arange(len(levels))] if len(levels) <= MOST_DUMMIES else [codes]
        for k in set(range(table.width)) - table.texts if self.is_data and table.width <= MOST_KEYS else ():
            column = table.numbers[:, [k]]
            if not (column < 0).any() and len(np.unique(column)) > MOST_DUMMIES:
                columns += [np.log1p(column), np.log(np.where(column > 0, column, np.nan))]
        return Source(Table(np.hstack(columns)))


def _is_telling(column: Floats, may_be_sorted: bool) -> bool:
    """A column that is nearly constant, or sorted, agrees with other rows too."""
    steps = np.nan_to_num(np.diff(column))
    is_sorted = (steps >= 0).all() or (steps <= 0).all()
    uncommon = len(column) - np.unique(column, return_counts=True)[1].max()
    return bool(uncommon >= min(TELLING, len(column) / 3) and (may_be_sorted or not is_sorted))


def shares_a_key(made: Table, data: Table) -> bool:
    """Whether a table has a row for each value of one of the data's columns, or holds the data's rows."""
    own = [np.unique(column[np.isfinite(column)]) for column in made.numbers.T[:MOST_KEYS]]
    own += [] if made.index is None else [np.unique(made.index)]
    for column in data.numbers.T[:MOST_KEYS]:
        values = np.unique(column[np.isfinite(column)])
        for fewer, more in (sorted((values, key), key=len) for key in own):
            is_a_count = np.array_equal(fewer, np.arange(len(fewer)))
            if TELLING <= len(fewer) >= len(more) / 2 and not is_a_count and np.isin(fewer, more).all():
                return True
    return False
