"""Finds the whole series that a forecasting model was fitted on a stretch of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from grader.facts.events import ValuesEvent
from grader.facts.forecasting.timeline import NEARLY_ALL, times_of
from grader.facts.lineage.sources import Sources
from grader.facts.lineage.tracing import Origin, Source, Trace
from grader.facts.record import Record
from grader.facts.tables import Floats, Indices, Table

FEWEST_POINTS = 3
WIDEST = 30  # columns of a table that is searched for a series
MOST_COLUMNS = 400
MOST_STARTS = 50  # places where one value stands, that are tried as the start of a stretch
MOST_CLASSES = 10  # a column with no more different values is no series
MOSTLY = 0.6
SAME_LEVEL = 0.03


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers that the student's code held."""

    values: Floats
    name: str = ""
    cell: int = 0


@dataclass(frozen=True)
class Scale:
    """How a series was changed before it was modelled. `undo` is None for differences."""

    apply: Callable[[Floats], Floats]
    undo: Callable[[Floats], Floats] | None


AS_IT_IS = Scale(np.asarray, np.asarray)
_SCALES = (
    Scale(np.log, np.exp),
    Scale(np.log1p, np.expm1),
    Scale(np.log10, lambda values: 10**values),
    Scale(np.sqrt, np.square),
    Scale(lambda values: np.diff(values, prepend=np.nan), None),
    AS_IT_IS,
)


@dataclass(frozen=True, eq=False)
class Stretch:
    """Points of a whole series, whose source has two columns: the position and the value."""

    source: Source
    start: int
    end: int
    scale: Scale = AS_IT_IS


def values_of(source: Source) -> Floats:
    return source.table.values[:, 1]


def points(source: Source, positions: Indices) -> Trace:
    return Trace(source, positions, (Origin(0),), np.arange(len(source)))


def in_own_units(output: Floats, rows: Indices, stretch: Stretch) -> Floats:
    if stretch.scale.undo:
        return stretch.scale.undo(output)
    before = values_of(stretch.source)[rows - 1]
    return np.asarray(before[0] + np.cumsum(output) if rows[0] >= stretch.end else before + output)


def start_in(whole: Floats, part: Floats) -> int | None:
    """Where `part` stands in `whole`. A missing value on either side agrees with anything."""
    known = np.flatnonzero(np.isfinite(part))
    if len(known) < FEWEST_POINTS or len(part) > len(whole):
        return None
    anchors = known[[0, len(known) // 2, -1]].tolist()
    starts = (np.flatnonzero(_agree(whole, part[at]))[:MOST_STARTS] - at for at in anchors)
    for start in sorted(set(np.concatenate(list(starts)).tolist())):
        there = whole[max(start, 0) : start + len(part)]
        if start >= 0 and len(there) == len(part):
            same = _agree(there, part)
            if same.mean() >= MOSTLY and (same | np.isnan(there + part)).all():
                return int(start)
    return None


def _agree(values: Floats, others: Floats | float) -> np.ndarray:
    return np.asarray(np.abs(values - others) <= 1e-6 * np.abs(others) + 1e-12)


class SeriesFinder:
    def __init__(self, record: Record, sources: Sources, forecasts: Floats) -> None:
        """`forecasts` are all the forecast values: a column that runs on with them is not data."""
        self.record, self.course, self.forecasts = record, sources.course, forecasts
        self.sources = sources
        self._data = [*sources.held.loaded, *(source.table for source in self.course)]
        self.first_cell: dict[Source, int] = {}
        self._sources: dict[bytes, Source] = {}
        self._stretches: dict[Table, Stretch] = {}

    @cached_property
    def held(self) -> list[Column]:
        cells: dict[Table, int] = {}
        for event in self.record.of(ValuesEvent):
            for table in filter(None, map(self.record.table, event.arrays.values())):
                if event.scope != "loop":
                    cells.setdefault(table, event.cell)
        return [column for table, cell in cells.items() for column in _columns(table, cell)][:MOST_COLUMNS]

    def is_data(self, values: Floats) -> bool:
        """Whether most of the values stand in a table that was loaded, or in the course's."""
        return any(np.isin(values, table.values).mean() >= MOSTLY for table in self._data)

    def is_in_time(self, cut: Stretch) -> bool:
        """Whether the values follow their dates, or move up and down in small steps as a series does."""
        whole = values_of(cut.source)
        dated = times_of(whole[: cut.start], whole[cut.start :], self._data)
        if any((np.diff(np.concatenate(times)) > 0).mean() > NEARLY_ALL for times in dated):
            return True
        known = whole[np.isfinite(whole)]
        steps = np.diff(known)
        moves = steps.min(initial=0) < 0 < steps.max(initial=0) and steps.var() < known.var()
        # The points of a plot's grid do too, but in equal steps.
        return bool(moves and np.isclose(steps, np.median(steps)).mean() < MOSTLY)

    def stretch(self, series: Table) -> Stretch:
        """Find a series within its whole. One that is part of nothing longer is its own whole."""
        if series not in self._stretches:
            with np.errstate(all="ignore"):
                found = self._in_known(series.vector) or self._in_held(series.vector)
            own = Column(series.vector, "".join(series.columns))
            self._stretches[series] = found or Stretch(self.source(own), 0, len(series))
        return self._stretches[series]

    def continued(self, stretch: Stretch, rest: Floats) -> Stretch:
        """The same stretch, in a whole that goes on with rows that were kept elsewhere."""
        whole = Column(np.r_[values_of(stretch.source), rest], stretch.source.table.columns[1])
        return Stretch(self.source(whole), stretch.start, stretch.end, stretch.scale)

    def source(self, column: Column) -> Source:
        if (key := column.values.tobytes()) not in self._sources:
            course, name = self._course_column(column) or ("", column.name)
            table = Table(np.c_[np.arange(len(column.values)), column.values], ("time", name))
            self._sources[key] = Source(table, course)
            self.first_cell[self._sources[key]] = column.cell
        return self._sources[key]

    def _course_column(self, own: Column) -> tuple[str, str] | None:
        """The course's data set and column that `own` copies, or sums up by week or month."""
        columns = [(source.name, column) for source in self.course for column in _columns(source.table, 0)]
        same = ((name, c.name) for name, c in columns if np.isin(own.values, c.values).mean() >= MOSTLY)
        summed = (
            (name, c.name) for name, c in columns if name in self.sources.names_loaded and _sums_up(own, c)
        )
        return next(chain(same, summed), None)

    def _in_known(self, part: Floats) -> Stretch | None:
        for source in self._sources.values():
            start = start_in(values_of(source), part)
            if start is not None and start + len(part) < len(source):
                return Stretch(source, start, start + len(part))
        return None

    def _in_held(self, part: Floats) -> Stretch | None:
        """Find `part` in the held column that runs on longest after it, preferring the data's units."""
        found = [
            (len(column.values) - start - len(part), scale is not AS_IT_IS, column, start, scale)
            for scale in _SCALES
            for column in self.held
            if len(column.values) >= len(part)
            and (start := start_in(scale.apply(column.values), part)) is not None
            and not self._are_forecasts(column.values[start + len(part) :])
        ]
        if not found:
            return None
        *_, column, start, scale = max(found, key=lambda f: (*f[:2], -np.isnan(f[2].values).sum(), -f[3]))
        return Stretch(self.source(self._filled(column, start + len(part))), start, start + len(part), scale)

    def _are_forecasts(self, values: Floats) -> bool:
        return len(values) > 0 and bool((np.isnan(values) | np.isin(values, self.forecasts)).mean() > MOSTLY)

    def _filled(self, column: Column, cut: int) -> Column:
        """Fill a column's gaps as the student did, if that was done in each part after the split."""
        values = column.values.copy()
        for part in (values[:cut], values[cut:]) if np.isnan(values).any() else ():
            for other in (c.values for c in self.held if len(c.values) == len(part)):
                if np.isfinite(other).all() and start_in(part, other) == 0:
                    part[:] = other
        return Column(values, column.name, column.cell)

    def ends(self, tested: Sequence[Floats]) -> Iterator[Stretch]:
        """Find the tested or held vectors that are the end of a longer column, as test rows are."""
        by_length = sorted(self.held, key=lambda column: len(column.values))
        longest = {column.values[-FEWEST_POINTS:].tobytes(): column for column in by_length}
        for values in [*tested, *(column.values for column in self.held)]:
            whole = longest.get(values[-FEWEST_POINTS:].tobytes())
            if whole and _is_end_of(whole.values, values):
                start = len(whole.values) - len(values)
                known = self._in_known(whole.values[:start])
                is_known = known is not None and len(known.source) == len(whole.values)
                yield Stretch(
                    known.source if known and is_known else self.source(whole), start, len(whole.values)
                )


def _sums_up(own: Column, column: Column) -> bool:
    if own.name not in ("", column.name) or 2 * len(own.values) > len(column.values):
        return False
    known, theirs = (each.values[np.isfinite(each.values)] for each in (own, column))
    levels = ((total(known), total(theirs)) for total in (np.sum, np.mean) if len(known) and len(theirs))
    return any(abs(ours - right) <= SAME_LEVEL * abs(right) for ours, right in levels)


def _is_end_of(whole: Floats, part: Floats) -> bool:
    is_varied = len(np.unique(part)) > min(MOSTLY * len(part), MOST_CLASSES)
    return is_varied and 2 * len(part) <= len(whole) and start_in(whole[-len(part) :], part) == 0


def _columns(table: Table, cell: int) -> Iterator[Column]:
    is_searched = len(table) >= FEWEST_POINTS and table.width <= WIDEST
    for at in (at for at in range(table.width) if is_searched and at not in table.levels):
        yield Column(table.values[:, at], table.name(at) or ("" if table.width == 1 else str(at)), cell)
