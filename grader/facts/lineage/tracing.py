"""A `Trace` says which rows of a data set a table holds, and what its columns went through.

`Sources` makes traces from what the probe saw. `trace` makes one from values alone, for work by hand.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, tee

import numpy as np
from numpy.typing import NDArray

from grader.facts.tables import Floats, Indices, Table
from grader.terms import Basis

CLOSE = 1e-6  # of a column's range: single precision still matches
FEWEST_TO_SOLVE = 5  # distinct values that a column needs before its scaling is searched for
MOST_ANCHORS = 4  # columns that are tried as the start of a match
MOST_MATCHES = 12
MOST_SCALINGS = 40
MOST_WAYS = 60  # for one column, over all of the source's
SCALINGS = ("standardise", "rescale")  # the kinds of step that only shift and scale


@dataclass(frozen=True)
class Origin:
    """An array's column is `(source column - shift) / scale`."""

    column: int
    shift: float = 0
    scale: float = 1

    @property
    def raw(self) -> bool:
        return self.scales_like(Origin(self.column))

    def scales_like(self, other: "Origin") -> bool:
        slack = 1e-4 * abs(self.scale)
        return abs(self.scale - other.scale) <= slack and abs(self.shift - other.shift) <= slack


class Source:
    """A whole data set: the course's, which has a name, or a table of the student's own."""

    def __init__(self, table: Table, name: str = "") -> None:
        self.table, self.name = table, name
        self._scalings: dict[int, list[Origin]] = {}
        self._levels: dict[int, tuple[Floats, Indices]] = {}

    def __len__(self) -> int:
        return self.table.rows

    @property
    def is_whole(self) -> bool:
        """False for a table so long that only some rows have values here."""
        return self.table.is_whole

    @cached_property
    def values(self) -> Floats:
        return np.nan_to_num(self.table.values, nan=0, posinf=0, neginf=0)

    @cached_property
    def everything(self) -> "Trace":
        rows, columns = np.arange(len(self)), range(self.table.width)
        origins = tuple(Origin(k) if self.is_whole else None for k in columns)
        return Trace(self, rows, origins, rows, tuple(History(frozenset({k})) for k in columns))

    def levels(self, column: int) -> tuple[Floats, Indices]:
        """A column's distinct values, and each row's place among them."""
        if column not in self._levels:
            self._levels[column] = np.unique(self.values[:, column], return_inverse=True)
        return self._levels[column]

    @cached_property
    def distinct_rows(self) -> int:
        return len({row.tobytes() for row in self.values})

    def scalings(self, column: int) -> list[Origin]:
        """No scaling, then those met so far: test rows are usually scaled as the training rows were."""
        return self._scalings.setdefault(column, [Origin(column)])

    def remember(self, origins: Sequence[Origin | None]) -> None:
        for origin in filter(None, origins):
            known = self.scalings(origin.column)
            if len(known) < MOST_SCALINGS and not any(map(origin.scales_like, known)):
                known.append(origin)


@dataclass(frozen=True, eq=False)
class Step:
    """A call that a table went through. Its kinds are those of `TransformEvent` and `TakeEvent`."""

    name: str
    kind: str
    cell: int
    line: str = ""
    given: "Trace | None" = None  # the rows that it was fitted on, or chose from
    taken: int = 0  # how many rows it chose
    parts: tuple[str, ...] = ()  # the kinds of the steps that it is a chain of

    @property
    def learns(self) -> bool:
        return self.kind not in ("train", "test", "sample")


@dataclass(frozen=True)
class History:
    """Of one column: the source's columns that it was made from, and the learnt steps on the way."""

    made_from: frozenset[int] = frozenset()
    steps: frozenset[Step] = frozenset()


@dataclass(frozen=True, eq=False)
class Trace:
    source: Source
    rows: Indices
    origins: tuple[Origin | None, ...]  # for each of the array's columns; None for one made some other way
    kinds: Indices  # for each row of the source; rows of one kind are alike in every traced column
    history: tuple[History, ...] = ()  # for each of the array's columns; empty for work by hand
    takes: tuple[Step, ...] = ()  # the splits and resamplings that chose these rows, in order

    @cached_property
    def steps(self) -> list[Step]:
        """Every step behind these rows and columns, from the first."""
        learnt = sorted({s for column in self.history for s in column.steps}, key=lambda s: (s.cell, s.name))
        return sorted([*learnt, *self.takes], key=lambda step: step.cell)

    @property
    def splits(self) -> list[Step]:
        return [step for step in self.takes if step.kind in ("train", "test")]

    @property
    def is_set_aside(self) -> bool:
        """A library's split held these rows out."""
        return (
            bool(self.splits) and self.splits[-1].kind == "test" and self.splits[-1].taken == len(self.rows)
        )

    @property
    def originals(self) -> list[int]:
        """The source's columns of which the array's are copies, or logarithms and the like."""
        single = (min(each.made_from) for each in self.history if len(each.made_from) == 1)
        return list(dict.fromkeys(single)) if self.history else self.columns

    @property
    def made_from(self) -> set[int]:
        """The source's columns that are behind any of the array's."""
        return set(self.columns).union(*(column.made_from for column in self.history))

    @property
    def columns(self) -> list[int]:
        return [origin.column for origin in self.origins if origin]

    @property
    def raw(self) -> bool:
        return all(origin.raw for origin in self.origins if origin)

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        return np.bincount(self.rows, minlength=len(self.source)) > 0

    @cached_property
    def told_apart(self) -> NDArray[np.bool_]:
        """For each row of the source, whether it has no look-alike."""
        return np.asarray(np.bincount(self.kinds)[self.kinds] == 1)

    @cached_property
    def sure(self) -> Indices:
        """The rows that are known for certain."""
        return np.asarray(self.rows[self.told_apart[self.rows]])

    def sure_beside(self, other: "Trace") -> Indices:
        """Those of them of which it is certain too whether the other holds them."""
        return np.asarray(self.sure[other.told_apart[self.sure]])

    def values(self) -> Floats:
        """The traced columns of these rows, scaled as the origins say."""
        shift, scale = np.array([(origin.shift, origin.scale) for origin in self.origins if origin]).T
        return np.asarray((self.source.values[self.rows][:, self.columns] - shift) / scale)

    def standardised(self) -> "Trace":
        """These unscaled rows, scaled by their own means and standard deviations."""
        x = self.values()
        origins = map(Origin, self.columns, x.mean(axis=0), np.maximum(x.std(axis=0), 1e-12))
        return replace(self, origins=tuple(origins))

    def share_in(self, other: "Trace") -> float:
        """How much of this array lies among the other's rows."""
        if other.source is not self.source or not len(self.rows):
            return 0
        sure = self.sure_beside(other)
        return float(other.mask[sure if len(sure) else self.rows].mean())

    def basis_beside(self, other: "Trace") -> Basis:
        """How `share_in` is known. Rows that have look-alikes were matched by a guess."""
        return "derived" if len(self.sure_beside(other)) else "read"

    def same_rows(self, other: "Trace") -> bool:
        return len(self.rows) == len(other.rows) and self.share_in(other) == other.share_in(self) == 1

    def preferring(self, wanted: NDArray[np.bool_]) -> "Trace":
        """Among look-alike rows, take the wanted ones first."""
        if len(self.sure) == len(self.rows):
            return self
        return replace(self, rows=_pick_rows(self.kinds[self.rows], self.kinds, wanted))


def trace(
    values: Floats, source: Source, *, columns: Sequence[int | None] = (), solve: bool = True
) -> Trace | None:
    """Trace every row and at least half of the columns of `values` to the source.

    `columns` says which source column each must come from. Without `solve`, only known scalings are tried.
    """
    if not source.is_whole:
        return None
    search = _Search(values, source, columns, solve)
    best: Trace | None = None
    for found in search.matches():
        if best is None or len(found.columns) > len(best.columns):
            best = found
        if len(best.columns) >= search.wanted:
            break
    if best is None or len(best.columns) < (search.wanted if columns else search.wanted / 2):
        return None
    source.remember(best.origins)
    return best


def matches(values: Floats, source: Source) -> Iterator[Trace]:
    """Some ways for the rows of `values` to be the source's, which the caller must judge."""
    return islice(_Search(values, source, (), solve=True).matches(), MOST_MATCHES)


def line_between(values: Floats, original: Floats, column: int = 0) -> Origin | None:
    """How `values` is a shifted and scaled copy of `original`, if it is."""
    low, high = values.argmin(), values.argmax()
    if values[low] == values[high] or original[low] == original[high]:
        return Origin(column) if np.array_equal(values, original) else None
    scale = (original[high] - original[low]) / (values[high] - values[low])
    shift = original[low] - scale * values[low]
    slack = 10 * CLOSE * abs(original[high] - original[low])
    fits = np.abs(values * scale + shift - original).max() <= slack
    return Origin(column, float(shift), float(scale)) if fits else None


class _Search:
    """Match one column's values, join further columns until rows are told apart, then explain the rest."""

    def __init__(self, values: Floats, source: Source, columns: Sequence[int | None], solve: bool) -> None:
        self.values = np.nan_to_num(values, nan=0, posinf=0, neginf=0)
        self.source, self.columns, self.solve = source, columns, solve
        self.ordered = np.sort(self.values, axis=0)
        variety = 1 + np.count_nonzero(np.diff(self.ordered, axis=0), axis=0)
        usable = [j for j in range(values.shape[1]) if not columns or columns[j] is not None]
        self.order = sorted((j for j in usable if variety[j] > 1), key=lambda j: -variety[j])
        self.wanted = len(self.order)
        self._found: dict[int, Iterator[tuple[Origin, Indices]]] = {}

    def matches(self) -> Iterator[Trace]:
        for anchor in self.order[: 1 if self.columns else MOST_ANCHORS]:
            for origin, codes in self._candidates(anchor):
                yield self._join(anchor, origin, codes)

    def _candidates(self, j: int) -> Iterator[tuple[Origin, Indices]]:
        """Found once, and only so many: a few evenly spaced values fit a large source in endless ways."""
        if j not in self._found:
            self._found[j] = islice(self._ways(j), MOST_WAYS)
        self._found[j], again = tee(self._found[j])
        return again

    def _ways(self, j: int) -> Iterator[tuple[Origin, Indices]]:
        """Each way for column `j` to come from the source, with the level that each row then has."""
        given = self.columns[j] if self.columns else None
        others = sorted(range(self.source.table.width), key=lambda k: abs(k - j))
        options = others if given is None else [given]
        distinct = np.unique(self.ordered[:, j])
        options = [k for k in options if len(self.source.levels(k)[0]) >= len(distinct)]
        known = False
        for k in options:
            levels = self.source.levels(k)[0]
            for origin in self.source.scalings(k):
                codes, close = _nearest(self.values[:, j] * origin.scale + origin.shift, levels)
                if close.all():
                    known = True
                    yield origin, codes
        if self.solve and not known and len(distinct) >= FEWEST_TO_SOLVE:
            for k in options:
                levels = self.source.levels(k)[0]
                for shift, scale in _solve_scaling(distinct, levels):
                    yield Origin(k, shift, scale), _nearest(self.values[:, j] * scale + shift, levels)[0]

    def _join(self, anchor: int, origin: Origin, keys: Indices) -> Trace:
        kinds, used = self.source.levels(origin.column)[1], {origin.column}
        for j in self.order:
            if kinds.max() + 1 >= self.source.distinct_rows:
                break
            for other, codes in self._candidates(j) if j != anchor else ():
                levels, source_codes = self.source.levels(other.column)
                pairs, joined = np.unique(kinds * len(levels) + source_codes, return_inverse=True)
                found = np.minimum(np.searchsorted(pairs, keys * len(levels) + codes), len(pairs) - 1)
                if other.column not in used and np.array_equal(pairs[found], keys * len(levels) + codes):
                    keys, kinds = found, joined
                    used.add(other.column)
                    break
        rows = _pick_rows(keys, kinds, np.ones(len(kinds), dtype=bool))
        return Trace(self.source, rows, self._explain(rows), kinds)

    def _explain(self, rows: Indices) -> tuple[Origin | None, ...]:
        original = self.source.values[rows]
        centred = original - original.mean(axis=0)
        likeness = np.abs((self.values - self.values.mean(axis=0)).T @ centred)
        likeness /= np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
        origins: list[Origin | None] = [None] * self.values.shape[1]
        for j in self.order:
            given = self.columns[j] if self.columns else None
            k = int(likeness[j].argmax()) if given is None else given
            origins[j] = line_between(self.values[:, j], original[:, k], k)
        return tuple(origins)


def _nearest(values: Floats, levels: Floats) -> tuple[Indices, NDArray[np.bool_]]:
    codes = ((levels[1:] + levels[:-1]) / 2).searchsorted(values)
    return codes, np.abs(levels[codes] - values) <= CLOSE * (levels[-1] - levels[0])


def _solve_scaling(distinct: Floats, levels: Floats) -> list[tuple[float, float]]:
    """Shifts and scales that put every distinct value on a level.

    A sample's least and greatest values lie near the source's own, so only those pairs are tried.
    """
    reach = min(len(levels) - len(distinct) + 1, 8 + 8 * len(levels) // len(distinct), 120)
    low, high = np.tile(levels[:reach], reach), levels[::-1][:reach].repeat(reach)
    low, high = low[high > low], high[high > low]
    scale = (high - low) / (distinct[-1] - distinct[0])
    shift = low - scale * distinct[0]
    for sample in (distinct[[len(distinct) // 2]], distinct[1:5], distinct):
        fits = _nearest(np.outer(scale, sample) + shift[:, None], levels)[1].all(axis=1)
        if not fits.any():
            return []
        scale, shift = scale[fits], shift[fits]
    return list(zip(shift.tolist(), scale.tolist(), strict=True))[:MOST_SCALINGS]


def _pick_rows(keys: Indices, kinds: Indices, wanted: NDArray[np.bool_]) -> Indices:
    """A source row for each key; repeats of a key take that kind's rows in turn."""
    by_kind, sizes = np.lexsort((~wanted, kinds)), np.bincount(kinds)
    order = np.argsort(keys, kind="stable")
    turn = np.empty_like(keys)
    turn[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return by_kind[(np.cumsum(sizes) - sizes)[keys] + turn % sizes[keys]]
