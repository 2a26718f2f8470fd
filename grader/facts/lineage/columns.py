"""How the columns of a table were made from those of another table with the same rows."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from grader.facts.lineage.tracing import Origin, line_between
from grader.facts.tables import Floats, Indices, Table

MOST_COMPARISONS = 2_000_000  # rows times columns times columns; a longer table is sampled
FEWEST_COMPARED = 60  # rows
NEARLY_ALL = 0.9  # of the rows
MOST_MIXED = 64  # columns
TIED = 1e-7  # of a column's range


@dataclass(frozen=True)
class Relation:
    """A column follows the other table's `column`: it is a copy, a coding, a logarithm or the like."""

    column: int
    line: Origin | None  # where it is a shifted and scaled copy
    is_one_to_one: bool  # it loses none of that column's values or, for numbers, their order
    fills: bool  # it has values where that column has none

    @property
    def is_copy(self) -> bool:
        return self.line is not None and self.line.raw and not self.fills


def beside(child: Table, parent: Table, positions: Indices, most: int | None = None) -> tuple[Table, Table]:
    """Each row of `child` and the parent's at its position, as far as both are held."""
    places = np.full(max(parent.rows, len(parent)), -1)
    places[parent.held] = np.arange(len(parent))
    theirs = places[positions[child.held]]
    (both,) = np.nonzero(theirs >= 0)
    if most and len(both) > most:
        both = both[np.linspace(0, len(both) - 1, most).astype(np.intp)]
    return child.part(both), parent.part(theirs[both])


def varies(numbers: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.fmax.reduce(numbers, initial=-np.inf) > np.fmin.reduce(numbers, initial=np.inf))


def relations(child: Table, parent: Table) -> list[Relation | None]:
    """For each column of `child`, the one that it follows in a table of the same rows."""
    if not len(child):
        return [None] * child.width
    if child.columns == parent.columns and _is_a_copy(child.numbers, parent.numbers):
        return [Relation(j, Origin(j), is_one_to_one=True, fills=False) for j in range(child.width)]
    likeness = np.abs(_centred(child.numbers).T @ _centred(parent.numbers))
    named = {name: k for k, name in enumerate(parent.columns)}
    found: list[Relation | None] = []
    for j in range(child.width):
        tried = [named[child.name(j)]] if child.name(j) in named else []
        tried += [int(likeness[j].argmax())] if likeness[j].any() else [j] * (child.width == parent.width)
        found.append(next((r for k in tried if (r := _relation(child, j, parent, k)).line), None))
    if rest := [j for j, relation in enumerate(found) if relation is None]:
        for j, k in _followed(child, rest, parent).items():
            found[j] = _relation(child, j, parent, k)
    return found


def mixed_from(child: Table, parent: Table) -> list[frozenset[int]]:
    """For each column of `child`, the numeric columns that it is a weighted sum of, as a component is."""
    known = [
        k for k in range(parent.width) if k not in parent.texts and np.isfinite(parent.numbers[:, k]).all()
    ]
    none: list[frozenset[int]] = [frozenset()] * child.width
    if not (1 < len(known) <= min(MOST_MIXED, len(child) / 3) and np.isfinite(child.numbers).all()):
        return none
    terms, sums = _centred(parent.numbers[:, known]), _centred(child.numbers)
    weights, _, rank, _ = np.linalg.lstsq(terms, sums, rcond=1e-8)
    is_sum = np.linalg.norm(terms @ weights - sums, axis=0) < 1e-6
    parts = (frozenset(compress(known, np.abs(each) > 1e-5)) for each in weights.T * is_sum[:, None])
    return list(parts) if rank == terms.any(axis=0).sum() else none


def is_named_for(name: str, original: str) -> bool:
    """`city`, or a dummy such as `city_Bogor`."""
    return bool(original) and (name == original or name.startswith(f"{original}_"))


def _is_a_copy(own: Floats, other: Floats) -> bool:
    return own.shape == other.shape and bool((own == other).all())


def _centred(numbers: Floats) -> Floats:
    known = np.isfinite(numbers)
    means = np.where(known, numbers, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    centred = np.where(known & varies(numbers), numbers - means, 0)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300))


def _relation(child: Table, j: int, parent: Table, k: int) -> Relation:
    own, other = child.numbers[:, j], parent.numbers[:, k]
    known = np.isfinite(own) & np.isfinite(other)
    line = line_between(own[known], other[known], k) if known.any() else None
    if not line and k in parent.texts and _are_the_same_texts(own[known], other[known]):
        line = Origin(k)
    is_coding = line and not line.raw and (j in child.texts or k in parent.texts)
    is_one_to_one = bool(line) or k in parent.texts or _keeps_order(own[known], other[known])
    return Relation(k, None if is_coding else line, is_one_to_one, bool((np.isfinite(own) & ~known).any()))


def _are_the_same_texts(own: Floats, other: Floats) -> bool:
    """Free text that was read in another encoding differs in a few rows. Chance cannot match so many."""
    same = own[own == other]
    return len(same) >= NEARLY_ALL * len(own) and 2 * len(np.unique(same)) > len(own)


def _keeps_order(own: Floats, other: Floats) -> bool:
    order = np.argsort(other)
    steps = np.diff(own[order])[np.diff(other[order]) > 0]
    return bool((steps > 0).all() or (steps < 0).all())


def _followed(child: Table, columns: list[int], parent: Table) -> dict[int, int]:
    """Of several that a column follows, the one that it is named for, or else the one of fewest values."""
    count = max(MOST_COMPARISONS // (len(columns) * parent.width), FEWEST_COMPARED)
    rows = slice(None, None, max(len(child) // count, 1))
    values, originals = child.numbers[rows][:, columns], parent.numbers[rows]
    follows = np.array(
        [followers(values, originals[:, k], k not in parent.texts) for k in range(parent.width)]
    )
    return {
        j: min(
            np.flatnonzero(options).tolist(),
            key=lambda k: (not is_named_for(child.name(j), parent.name(k)), len(np.unique(originals[:, k]))),
        )
        for j, options in zip(columns, follows.T, strict=True)
        if options.any()
    }


def followers(values: Floats, original: Floats, is_ordered: bool = True) -> NDArray[np.bool_]:
    """Which columns rise or fall with `original`, or have one value for each of its few values."""
    order = np.argsort(original)[: np.isfinite(original).sum()]
    tied = np.diff(original[order]) == 0
    has_few_values = 3 * tied.sum() >= 2 * len(tied)
    steps = np.diff(values[order], axis=0)
    steps[np.isnan(steps)] = 0
    steps[np.abs(steps) <= TIED * np.abs(steps).max(axis=0, initial=0)] = 0
    monotone = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)
    return np.asarray(
        steps.any(axis=0) & ~steps[tied].any(axis=0) & (has_few_values | (monotone & is_ordered))
    )
