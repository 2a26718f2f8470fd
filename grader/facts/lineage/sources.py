"""Follows each table back to the data set whose rows it holds.

A table that a call made takes its rows from that call. Any other is aligned with an older table: by its
row labels, by its order, or at last by its values. One that fits no older table is a data set itself.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from grader.facts.events import TransformEvent
from grader.facts.lineage.alignment import Alignment, Parent, shares_a_key
from grader.facts.lineage.history import Earlier, after_own_code, after_step, covering, only
from grader.facts.lineage.holdings import Holdings, Making
from grader.facts.lineage.tracing import Source, Step, Trace
from grader.facts.record import Record
from grader.facts.tables import Table

FEWEST_ROWS = 5
MOST_PARENTS = 8  # of each sort, that one table is compared with
MOST_NARROW = 3
MOST_FAILURES = 100  # searches by value that find nothing, in one run
MOST_DEPTH = 60  # tables in one chain
SAME_FILE = 0.75  # of a loaded table's columns, those that must follow another's for it to be that data


class Sources:
    def __init__(self, record: Record, course: Sequence[tuple[str, Table]]) -> None:
        self.held = Holdings(record)
        self.first_cell = self.held.first_cell
        self.own = sorted((t for t in self.first_cell if not t.outlines), key=lambda table: -len(table))
        self.course = [Source(table, name) for name, table in course]
        self.used: list[Source] = []  # those that models were fitted on
        self._sources = {source.table: source for source in self.course}
        self._traces: dict[Table, Trace] = {source.table: source.everything for source in self.course}
        self._parents: dict[Table, Parent] = {}
        self._joins: dict[tuple[Source, Source], Alignment | None] = {}
        self._steps: dict[int, Step] = {}
        self._open: list[Table] = []  # being followed now
        self._last: Table | None = None  # in which a search by value last succeeded
        self._failures = 0

    def wrap(self, table: Table) -> Source:
        return self._sources.setdefault(table, Source(table))

    def of_fit(self, x: Table, y: Table | None, used: Sequence[int] | None = None) -> Trace | None:
        """The rows that a model was fitted on. `used` are the columns that it reads, if not all."""
        if x.rows < FEWEST_ROWS:
            return None
        if y and y.values.shape == (x.rows, 1):
            self.held.response.setdefault(x, y)
        rows = self.follow(x)
        rows.source.remember(rows.origins)
        if rows.source not in self.used:
            self.used.append(rows.source)
        return only(rows, used) if used else rows

    def follow(self, table: Table) -> Trace:
        if table not in self._traces:
            if table in self._open or len(self._open) >= MOST_DEPTH:
                return self.wrap(table).everything
            self._open.append(table)
            found = self._from_call(table) or self._from_older(table)
            self._traces[self._open.pop()] = found or self.wrap(table).everything
        return self._traces[table]

    def is_loaded(self, source: Source) -> bool:
        """It came from a file, a library or the course, and is not of the student's making."""
        return bool(source.name) or source.table in self.held.loaded

    def name_of(self, source: Source) -> str:
        """Of the course's data set that it is, even if the file is too large to be read here."""
        loading = self.held.loaded.get(source.table)
        return source.name or (
            str(loading.scalars.get("course_file", "")).partition(".")[0] if loading else ""
        )

    @cached_property
    def names_loaded(self) -> set[str]:
        return {self.name_of(self.follow(table).source) for table in self.held.loaded} - {""}

    def names_behind(self, source: Source) -> set[str]:
        """The course's data sets that a table of the student's was summed up or put together from."""
        if self.is_loaded(source):
            return set()
        loaded = {self.follow(table).source for table in self.held.loaded}
        return {self.name_of(other) for other in loaded if shares_a_key(source.table, other.table)} - {""}

    def within(self, rows: Trace, other: Trace) -> Trace:
        """A file's rows as rows of the other's data, if the student joined that from several files."""
        file, joined = rows.source, other.source
        if not (self.is_loaded(file) and not self.is_loaded(joined) and len(file) < len(joined)):
            return rows
        if (file, joined) not in self._joins:
            self._joins[file, joined] = Parent(joined.table, is_data=True).by_value(file.table, None)
        if (found := self._joins[file, joined]) is None:
            return rows
        return replace(_with_look_alikes(joined.everything, found), rows=found.positions[rows.rows])

    def _from_call(self, table: Table) -> Trace | None:
        """Where several calls gave this very table, the one that learnt from the fewest rows."""
        makings = self.held.makings.get(table, [])[:MOST_PARENTS]
        return min((self._made(table, making) for making in makings), key=_rows_learnt_from, default=None)

    def _made(self, table: Table, making: Making) -> Trace:
        given, event = Earlier(making.given, self.follow(making.given), making.positions), making.event
        if isinstance(event, TransformEvent):
            return after_step(table, given, self._learnt_step(event), event.used)
        rows = given.rows if table.width == making.given.width else after_step(table, given, None, None)
        step = Step(event.name, event.kind, event.cell, event.line, given.trace, table.rows)
        return replace(rows, takes=(*rows.takes, step))

    def _learnt_step(self, use: TransformEvent) -> Step | None:
        fit = self.held.fits.get(use.id)
        if fit is None or use.kind in ("encode", "inverse"):
            return None
        if fit.id not in self._steps:
            x = self.held.record.seen(fit.x)
            given = self.follow(x) if x else None
            self._steps[fit.id] = Step(fit.name, fit.kind, fit.cell, fit.line, given, parts=tuple(fit.parts))
        return self._steps[fit.id]

    def _from_older(self, table: Table) -> Trace | None:
        found = self._aligned(table) if table.rows >= FEWEST_ROWS else None
        if found is None:
            return None
        parent, alignment = found
        earlier = Earlier(parent, _with_look_alikes(self.follow(parent), alignment), alignment.positions)
        source, rows = earlier.trace.source, earlier.rows
        others = [(t, self.follow(t)) for t in self._outputs_before(table, learnt=True) if t is not parent]
        others += [(source.table, source.everything)] * (parent is not source.table)
        return after_own_code(table, earlier, list(filter(None, (covering(*each, rows) for each in others))))

    def _aligned(self, table: Table) -> tuple[Table, Alignment] | None:
        y, least = self.held.response.get(table), SAME_FILE if table in self.held.loaded else 0
        known = ((parent, parent.by_identity(table, y)) for parent in self._candidates(table, by_value=False))
        best = _best(known, least, enough=1)
        if best is None and self._failures < MOST_FAILURES:
            # A loop takes its rows from the same table each time.
            parents = sorted(self._candidates(table, by_value=True), key=lambda p: p.table is not self._last)
            best = _best(((parent, parent.by_value(table, y)) for parent in parents), least, SAME_FILE)
            self._failures += best is None
            self._last = best[0] if best else self._last
        return best

    def _candidates(self, table: Table, by_value: bool) -> Iterator[Parent]:
        """The tables that this one may have been made from, the likeliest first."""
        held, age = self.held, self.held.age(table)

        def may_hold(other: Table) -> bool:
            if by_value:
                return 3 * other.rows >= table.rows or other in held.loaded
            return other.rows == table.rows or (table.index is not None and 2 * other.rows > table.rows)

        def is_older(other: Table) -> bool:
            return may_hold(other) and held.age(other) < age and not self._waits(other)

        loaded = list(filter(is_older, held.loaded))[-MOST_PARENTS:]
        made = [t for t in self._outputs_before(table, learnt=False) if may_hold(t)]
        own = islice(filter(is_older, held.largest_first(min(table.width, 8) / 2)), MOST_PARENTS)
        # A few columns may give many features, as a polynomial or a count of words does.
        as_long = (t for t in held.largest_first(2) if t.rows == table.rows and t.columns and is_older(t))
        narrow = () if by_value else islice(as_long, MOST_NARROW)
        course = self._course_tables_for(table) if not loaded or table in held.loaded else []
        order = [*loaded, *course, *made, *own] if by_value else [*made, *loaded, *course, *own, *narrow]
        for other in dict.fromkeys(order):
            is_data = other in held.loaded or other in held.makings or other not in held.number
            yield self._parents.setdefault(other, Parent(other, is_data))

    def _course_tables_for(self, table: Table) -> list[Table]:
        """A search that fails is slow, so data of a size that the run never held is tried last."""
        long_enough = (source.table for source in self.course if len(source) >= table.rows)
        return sorted(
            long_enough, key=lambda each: len(each) != table.rows and len(each) not in self.held.sizes
        )

    def _waits(self, table: Table) -> bool:
        """It was made from a table that is being followed now, and so cannot be that one's parent."""
        return not self.held.behind(table).isdisjoint(self._open)

    def _outputs_before(self, table: Table, *, learnt: bool) -> Iterator[Table]:
        """The latest tables that calls gave before this one was seen; with `learnt`, those of steps alone."""
        number = self.held.number.get(table, np.inf)
        outputs = (
            output
            for output in self.held.outputs
            if self.held.number[output] < number and output.rows >= FEWEST_ROWS
            if not learnt or self.held.makings[output][0].learns
            if not self._waits(output)
        )
        return islice(outputs, 2 * MOST_PARENTS)


def _best(
    tried: Iterable[tuple[Parent, Alignment | None]], least: float, enough: float
) -> tuple[Table, Alignment] | None:
    """The first alignment in which `enough` of the columns agree, or else the one in which most do."""
    found = []
    for parent, alignment in tried:
        if alignment and alignment.share >= enough:
            return parent.table, alignment
        found += [(parent.table, alignment)] if alignment and alignment.share >= least else []
    return max(found, key=lambda each: each[1].share, default=None)


def _rows_learnt_from(rows: Trace) -> int:
    return sum(len(step.given.rows) for step in rows.steps if step.given and step.learns)


def _with_look_alikes(parent: Trace, alignment: Alignment) -> Trace:
    """Rows that the values could not tell apart stay in doubt in every later table."""
    if alignment.kinds is None:
        return parent
    alike = np.bincount(alignment.kinds)[alignment.kinds] > 1
    kinds = parent.kinds.copy()
    kinds[parent.rows[alike]] = kinds.max() + 1 + alignment.kinds[alike]
    return replace(parent, kinds=kinds)
