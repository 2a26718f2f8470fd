"""What a model, or anything before it, learnt from the rows that it is tested on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from grader.facts.events import AverageEvent, TakeEvent
from grader.facts.models import Model
from grader.facts.sites import Site, site_of, site_of_column, site_of_data, site_of_repeats, site_of_rows
from grader.facts.sources import Sources
from grader.facts.tables import Floats, Indices
from grader.facts.tracing import SCALINGS, Origin, Step, Trace, line_between
from grader.terms import Basis

FEWEST_GROUPS = 4  # any coding of fewer is nearly a line through their means


@dataclass(frozen=True)
class Leak:
    # `step`: a library's, named in `step`. `scaling`, `filling` and `means` are the student's own code.
    # `on_test`: the test rows got a step of their own, and nothing of it reached the model.
    how: Literal["step", "scaling", "filling", "means", "on_test"]
    site: Site
    step: str = ""
    basis: Basis = "derived"


@dataclass(frozen=True)
class Overlap:
    shared: int  # test rows that were trained on
    site: Site
    copied_by: Step | None = None  # the resampling before the split that put them on both sides
    is_of_a_file: bool = False  # the test rows were read from a file of their own


def find_leak(model: Model, train: Trace, test: Trace, sources: Sources) -> Leak | None:
    fitted = (step for step in _steps(model, train, sources) if step.given and step.learns)
    for step in fitted:
        if step.given and test.share_in(step.given) > 0.5:
            return Leak("step", site_of(step), step.name, "observed")
    by_hand = _by_hand(model, train, test, sources) if test.source is train.source else iter(())
    return next(by_hand, None) or _on_test(model, train, test)


def leak_into_folds(validation: Model) -> Leak | None:
    """A step fitted once on all the rows that were then cross-validated."""
    rows = validation.trace
    for step in rows.steps if rows else ():
        if rows and step.given and step.learns and rows.share_in(step.given) > 0.5:
            return Leak("step", site_of(step), step.name, "observed")
    return None


def _steps(model: Model, train: Trace, sources: Sources) -> list[Step]:
    """Of the features, and of a response that a step made."""
    y = model.y
    if y is None or y not in sources.held.makings or model.response is None:
        return train.steps
    return train.steps + [step for step in sources.follow(y).steps if step.kind != "resample"]


def _by_hand(model: Model, train: Trace, test: Trace, sources: Sources) -> Iterator[Leak]:
    if not train.source.is_whole:
        return
    honest = [train.rows, np.flatnonzero(train.mask), np.flatnonzero(~test.mask)]
    leaky = [np.arange(len(train.source)), np.flatnonzero(train.mask | test.mask)]

    def is_leaky(origins: Sequence[Origin | None], values: Floats) -> bool:
        found = (any(scaled_with(origins, values, rows) for rows in sets) for sets in (honest, leaky))
        return not next(found) and next(found)

    if is_leaky(train.origins, train.source.table.numbers):
        j = next(j for j, origin in enumerate(train.origins) if origin and not origin.raw)
        yield Leak("scaling", site_of_column(model, j, sources, as_scaled=True))
    if model.response and is_leaky((model.response.scaling,), model.response.values[:, None]):
        yield Leak("scaling", site_of(model))
    yield from _filled(model, train, test, sources, (honest, leaky))
    of_all = {j for rows in leaky for j in _coded_as_means(model, train, rows)}
    for j in sorted(of_all - set(_coded_as_means(model, train, train.rows))):
        yield Leak("means", site_of_column(model, j, sources))


def scaled_with(origins: Sequence[Origin | None], values: Floats, rows: Indices) -> bool:
    """Whether the scaling is made from the statistics of exactly these rows."""
    scaled = [origin for origin in origins if origin and not origin.raw]
    scaled = [origin for origin in scaled if np.isfinite(values[rows, origin.column]).all()]
    if not (scaled and len(rows) > 1):
        return False
    part = values[rows][:, [origin.column for origin in scaled]]
    shift, scale = np.array([(origin.shift, origin.scale) for origin in scaled]).T

    def close(a: Floats, b: Floats) -> bool:
        return bool((np.abs(a - b) <= 1e-5 * np.abs(scale)).all())

    def statistics() -> Iterator[bool]:
        yield close(shift, part.mean(axis=0))
        yield close(scale, part.std(axis=0)) or close(scale, part.std(axis=0, ddof=1))
        yield close(scale, np.ptp(part, axis=0)) or close(2 * scale, np.ptp(part, axis=0))
        yield close(scale, np.abs(part).max(axis=0))
        yield close(scale, np.subtract(*np.percentile(part, [75, 25], axis=0)))

    return any(statistics())


def _filled(
    model: Model, train: Trace, test: Trace, sources: Sources, sets: tuple[list[Indices], list[Indices]]
) -> Iterator[Leak]:
    """Gaps that the student's own code filled with an average over the test rows too."""
    most = min(len(train.source) - test.mask.sum(), (train.mask | test.mask).sum() - 1)
    for j, column, value in _fillings(model, train):
        slack = 1e-6 * np.nanstd(column)
        calls = [
            call
            for call in sources.held.record.of(AverageEvent)
            if call.cell <= model.cell and any(abs(average - value) <= slack for average in call.values)
        ]
        honest, leaky = (any(_is_average(value, column[rows], slack) for rows in each) for each in sets)
        if calls and all(call.rows > most for call in calls) and (value or not honest):
            yield Leak(
                "filling",
                site_of(calls[-1]),
                basis="read" if honest and calls[-1].name == "mode" else "derived",
            )
        elif leaky and not honest and not calls:
            is_round = value == round(value, 2)  # it may have been typed
            yield Leak("filling", site_of_column(model, j, sources), basis="read" if is_round else "derived")


def _fillings(model: Model, train: Trace) -> Iterator[tuple[int, Floats, float]]:
    """Each feature whose gaps the student filled with one value, with its column of the data and that value."""
    x, table = model.x, train.source.table
    for j, (origin, history) in enumerate(zip(train.origins, train.history, strict=False)):
        if (
            x
            and origin
            and origin.column not in table.texts
            and all(s.kind in SCALINGS for s in history.steps)
        ):
            column = table.numbers[:, origin.column]
            filled = x.numbers[np.isnan(column[train.rows]), j] * origin.scale + origin.shift
            if len(filled) and np.ptp(filled) <= 1e-6 * np.nanstd(column):
                yield j, column, float(np.round(filled[0], 9))


def _is_average(value: float, column: Floats, slack: float) -> bool:
    known = column[np.isfinite(column)]
    return len(known) > 0 and min(abs(known.mean() - value), abs(np.median(known) - value)) <= slack


def _coded_as_means(model: Model, train: Trace, rows: Indices) -> Iterator[int]:
    """The features that are a category's mean response over these rows."""
    x, response, table = model.x, model.response, train.source.table
    if x is None or response is None:
        return
    y = response.values if model.task == "regression" else response.values == response.values[train.rows[0]]
    for j, (origin, history) in enumerate(zip(train.origins, train.history, strict=False)):
        if origin is None and len(history.made_from) == 1 and len(np.unique(x.values[:, j])) >= FEWEST_GROUPS:
            groups = np.unique(table.values[:, min(history.made_from)], return_inverse=True)[1]
            sums, counts = (
                np.bincount(groups[rows], weights, groups.max() + 1) for weights in (y[rows], None)
            )
            if line_between(x.numbers[:, j], (sums / np.maximum(counts, 1))[groups[train.rows]]):
                yield j


def _on_test(model: Model, train: Trace, test: Trace) -> Leak | None:
    for step in test.steps:
        if step.learns and step.given and step.given.share_in(test) == 1 and step not in train.steps:
            return Leak("on_test", site_of(step), step.name, "read")
    differs = any(a and b and not a.scales_like(b) for a, b in zip(train.origins, test.origins, strict=False))
    if differs and test.source.is_whole and scaled_with(test.origins, test.source.table.numbers, test.rows):
        return Leak("on_test", site_of(model), basis="read")
    return None


def find_overlap(model: Model, train: Trace, test: Trace, sources: Sources) -> Overlap | None:
    """Only rows with no look-alike prove an overlap. The count adds those whose whole kind was trained on."""
    if not (len(test.sure) and test.share_in(train)):
        return None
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


def copies_across(train: Trace, test: Trace, sources: Sources) -> Overlap | None:
    """Test rows that the data holds twice, the other time among the training rows.

    Rows may agree by chance, unless some column tells nearly all the others apart.
    """
    first, other = train.source.table, test.source.table
    names = [name for name in first.columns if name in other.columns]
    if not (train.source.is_whole and test.source.is_whole) or (first is not other and len(names) < 2):
        return None
    own, theirs = (
        np.nan_to_num(
            t.numbers if first is other else t.numbers[:, [t.columns.index(n) for n in names]], nan=np.inf
        )
        for t in (first, other)
    )
    trained = {row.tobytes() for row in own[train.mask]}
    shared = sum(row.tobytes() in trained for row in theirs[test.rows])
    distinct = np.unique(own, axis=0) if shared else own[:0]
    if not shared or first.width < 3 or max(len(np.unique(c)) for c in distinct.T) < 0.9 * len(distinct):
        return None
    return Overlap(shared, site_of_data(test.source, sources) or Site(0))
