"""Test rows that were trained on, or whose copies were."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from grader.facts.events import TakeEvent
from grader.facts.lineage.sites import Site, site_of, site_of_data, site_of_repeats, site_of_rows
from grader.facts.lineage.sources import Sources
from grader.facts.lineage.tracing import Step, Trace
from grader.facts.models import Model
from grader.facts.tables import Floats, Indices, Table
from grader.terms import Basis

FEWEST_COLUMNS = 3  # in which two rows must agree, to be taken for copies
MOST_BY_CHANCE = 0.5  # of the test rows, those that a wrong match could put among the training rows


@dataclass(frozen=True)
class Overlap:
    shared: int  # test rows that were trained on
    site: Site
    copied_by: Step | None = None  # the resampling before the split that put them on both sides
    is_of_a_file: bool = False  # the test rows were read from a file of their own
    basis: Basis = "observed"

    @property
    def is_learnt(self) -> bool:
        """A resampler such as SMOTE learnt from the test rows. The split itself may be sound."""
        return bool(self.copied_by and self.copied_by.learns)


def find_overlap(model: Model, train: Trace, test: Trace, sources: Sources) -> Overlap | None:
    """Only rows with no look-alike prove an overlap. The count adds those whose whole kind was trained on."""
    if not (test.share_in(train) and len(test.sure_beside(train))):
        return None
    if not (test.splits or _are_the_same_rows(model, train, test)):
        return Overlap(int(train.mask[test.rows].sum()), site_of(model), basis="read")
    left_out = np.bincount(test.kinds, weights=~train.mask)
    shared = int((left_out[test.kinds[test.rows]] == 0).sum())
    if step := next(_copyings(test, sources), None):
        return Overlap(shared, site_of(step), step)
    if site := site_of_repeats(test, sources):
        return Overlap(shared, site, Step("", "sample", site.cell))
    for table, reading in sources.held.loaded.items():
        if (
            table.rows == len(test.rows)
            and reading.function != "datasets"
            and sources.follow(table).same_rows(test)
        ):
            return Overlap(shared, site_of(reading), is_of_a_file=True)
    site = None if test.splits or train.mask.all() else site_of_rows(test, sources)
    return Overlap(shared, site or site_of(model))


def _are_the_same_rows(model: Model, train: Trace, test: Trace) -> bool:
    """Rows that were matched by value are borne out by the features that the model was given for both."""
    x = model.features_for(test)
    if not (model.x and x):
        return True
    trained = {row.tobytes() for row in np.round(model.x.numbers, 6)}
    shared = x.numbers[train.mask[test.rows]]
    return test.share_in(train) > MOST_BY_CHANCE or all(
        row.tobytes() in trained for row in np.round(shared, 6)
    )


def _copyings(test: Trace, sources: Sources) -> Iterator[Step]:
    """The resamplings that were given test rows, and repeated some."""
    record = sources.held.record
    for take in record.of(TakeEvent):
        output = (
            record.seen(take.outputs[0]) if take.kind in ("sample", "resample") and take.outputs else None
        )
        rows = sources.follow(output) if output else None
        if rows and rows.takes and test.share_in(rows) > 0 and rows.mask.sum() < len(rows.rows):
            yield rows.takes[-1]


def repeated_rows(rows: Trace) -> Indices:
    """For each row of the source, the first that equals it in every column."""
    values = np.nan_to_num(rows.source.table.numbers, nan=np.inf)
    _, first, groups = np.unique(values, axis=0, return_index=True, return_inverse=True)
    return np.asarray(first[groups.ravel()])


def holds_every_row(rows: Trace) -> bool:
    """But for duplicates and rows with gaps, which may have been dropped."""
    if rows.mask.all() or not rows.source.is_whole:
        return bool(rows.mask.all())
    firsts, is_complete = repeated_rows(rows), np.isfinite(rows.source.table.numbers).all(axis=1)
    return bool(is_complete.any() and np.isin(firsts[is_complete], firsts[rows.mask]).all())


def copies_across(train: Trace, test: Trace, sources: Sources) -> Overlap | None:
    """Test rows that the data holds twice, the other time among the training rows.

    Rows may agree by chance, unless some column tells nearly all the others apart.
    """
    first, other = train.source.table, test.source.table
    if not (first.is_whole and other.is_whole) or (tables := _common_columns(first, other)) is None:
        return None
    own, theirs = (np.nan_to_num(numbers, nan=np.inf) for numbers in tables)
    trained = {row.tobytes() for row in own[train.mask]}
    others = test.rows[~train.mask[test.rows]] if first is other else test.rows
    shared = sum(row.tobytes() in trained for row in theirs[others])
    distinct = np.unique(own, axis=0) if shared else own[:0]
    if not shared or max(len(np.unique(c)) for c in distinct.T) < 0.9 * len(distinct):
        return None
    return Overlap(shared, site_of_data(test.source, sources) or Site(0))


def _common_columns(first: Table, other: Table) -> tuple[Floats, Floats] | None:
    if first.columns == other.columns and first.width == other.width:
        return (first.numbers, other.numbers) if first.width >= FEWEST_COLUMNS else None
    names = [name for name in first.columns[: first.width] if name in other.columns[: other.width]]
    own, theirs = (table.numbers[:, list(map(table.columns.index, names))] for table in (first, other))
    return (own, theirs) if len(names) >= FEWEST_COLUMNS else None
