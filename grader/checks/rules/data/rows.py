"""Whether a model was fitted on the rows that the rubric asks for."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from grader.checks.case import Case
from grader.checks.each_model import tested_rows
from grader.checks.rules.data.difference import Difference
from grader.course.data_specs import Data, Kept, Range
from grader.facts.lineage.overlap import holds_every_row, repeated_rows
from grader.facts.lineage.sites import site_of_data
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model
from grader.facts.tables import Indices, Table, class_name
from grader.language import say

NEARLY_ALL = 0.8
FEWEST_GAPS = 4  # fewer rows may all have fallen among the test rows


def of_the_rows(model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
    yield from _of_the_reading(rows, case)
    yield from _of_their_number(model, rows, spec, case)
    yield from _of_the_gaps(rows, case) if spec.filled else ()
    yield from _of_the_filter(model, rows, spec, case)


def _sides(model: Model, rows: Trace, case: Case) -> list[Trace]:
    """The training rows, and the test rows if they come from the same table."""
    test = tested_rows(model, case)
    return [rows, test] if test and test.source is rows.source else [rows]


def _of_the_reading(rows: Trace, case: Case) -> Iterator[Difference]:
    """Suspect a file of which only the first rows were read, as by a forgotten `nrows`."""
    sources = case.evidence.sources
    read = [
        each.rows for table in sources.held.loaded if (each := sources.follow(table)).source is rows.source
    ]
    longest = max(map(len, read), default=len(rows.source))
    is_only_its_start = len(read) == len(sources.held.loaded) and all(each.max() < longest for each in read)
    if longest < NEARLY_ALL * len(rows.source) and is_only_its_start:
        why = say("data.other_size", found=longest, wanted=len(rows.source))
        yield Difference(why, site_of_data(rows.source, sources), likely=False)


def _of_their_number(model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
    source, wants_all = rows.source, model.task == "unsupervised" and bool(spec.features) and not spec.only
    if not source.is_whole or not (spec.distinct or wants_all or spec.all_rows):
        return
    firsts, sides = repeated_rows(rows), _sides(model, rows, case)
    if spec.distinct and (repeats := _duplicates_kept(sides, firsts)):
        site = site_of_data(source, case.evidence.sources)
        yield Difference(say("data.duplicates", count=repeats), site, cause="train_test_overlap")
    if (wants_all or spec.all_rows) and not holds_every_row(rows):
        why = say("data.other_size", found=len(rows.rows), wanted=len(source))
        is_split = len(sides) > 1 or bool(model.validation or model.on("validation"))
        yield Difference(why, likely=False if is_split and not wants_all else None)


def _of_the_gaps(rows: Trace, case: Case) -> Iterator[Difference]:
    has_gaps = rows_with_gaps(rows)
    if has_gaps.sum() >= FEWEST_GAPS and not has_gaps[rows.rows].any():
        why = say("data.gaps_dropped", count=int(has_gaps.sum()))
        yield Difference(why, site_of_data(rows.source, case.evidence.sources), likely=False)


def rows_with_gaps(rows: Trace) -> NDArray[np.bool_]:
    """Of the source, those with a gap in a column that a feature is made from."""
    read = sorted(rows.made_from)
    return np.asarray(np.isnan(rows.source.table.numbers[:, read]).any(axis=1) & rows.source.is_whole)


def _of_the_filter(model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
    source, sides = rows.source, _sides(model, rows, case)
    for name, kept in spec.only.items():
        if not (source.is_whole and name in source.table.columns):
            yield Difference(say("data.rows_unknown"), likely=True)
        elif count := surely_among(sides, rows_outside(source.table, name, kept)):
            site = site_of_data(source, case.evidence.sources)
            yield Difference(say("data.rows_not_left_out", count=count, name=name), site)


def rows_outside(table: Table, name: str, kept: Kept) -> NDArray[np.bool_]:
    """The rows that a filter leaves out. One with a gap in that column is not among them."""
    column = table.columns.index(name)
    values = table.numbers[:, column]
    if not isinstance(kept, Range):
        return ~np.isin(table.labels(column), list(map(class_name, kept))) & np.isfinite(values)
    limits = (
        (np.less, kept.at_least), (np.greater, kept.at_most),
        (np.less_equal, kept.above), (np.greater_equal, kept.below),
    )  # fmt: skip
    outside = np.zeros(len(values), dtype=bool)
    for is_beyond, limit in limits:
        outside |= limit is not None and is_beyond(values, limit)
    return outside


def surely_among(sides: list[Trace], marked: NDArray[np.bool_]) -> int:
    """How many marked rows were used at the least, whichever of its look-alikes each row really is."""
    used, kinds = np.any([side.mask for side in sides], axis=0), sides[0].kinds
    if any(not np.array_equal(side.kinds, kinds) for side in sides):
        return sum(surely_among([side], marked) for side in sides)
    excess = np.bincount(kinds, weights=used) - np.bincount(kinds, weights=~marked)
    return int(excess.clip(0).sum())


def _duplicates_kept(sides: list[Trace], firsts: Indices) -> int:
    """A few may be other rows that were matched by value. Nearly all of them cannot be."""
    used, sure = (
        np.unique(np.concatenate(each)) for each in zip(*((s.rows, s.sure) for s in sides), strict=True)
    )
    kept, surely = (len(rows) - len(np.unique(firsts[rows])) for rows in (used, sure))
    possible = np.isin(firsts, firsts[used]).sum() - len(np.unique(firsts[used]))
    return kept if surely or kept >= NEARLY_ALL * possible else 0
