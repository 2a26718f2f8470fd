"""What a model, or anything before it, learnt from the rows that it is tested on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from grader.facts.events import AverageEvent, TransformEvent
from grader.facts.lineage.sites import Site, site_of, site_of_column
from grader.facts.lineage.sources import Sources
from grader.facts.lineage.tracing import SCALINGS, Origin, Step, Trace, line_between
from grader.facts.models import Model
from grader.facts.tables import Floats, Indices, Table
from grader.terms import Basis

# By a step's kind or a leak's `how`: the words of a rubric's `allow`, of which any one lets it pass.
PURPOSES = {
    "standardise": "scaling", "rescale": "scaling", "impute": "filling", "neighbours": "filling",
    "select": "selecting", "ranking": "selecting", "spread": "scaling cutting",
}  # fmt: skip
MOST_GROUPS = 30
FEWEST_GROUPS = 4  # any coding of fewer is nearly a line through their means

# The rows that a statistic may be taken from, and those it may not.
RowSets = tuple[list[Indices], list[Indices]]
# `step`: a library's, named in `Leak.step`.
# `on_test`: the test rows got a step of their own, and nothing of it reached the model.
# The others are the student's own code.
How = Literal["step", "on_test", "scaling", "filling", "neighbours", "means", "counts", "spread", "ranking"]


@dataclass(frozen=True)
class Leak:
    how: How
    site: Site
    step: str = ""
    basis: Basis = "derived"
    kind: str = ""  # of the step

    def is_among(self, purposes: Sequence[str]) -> bool:
        own = PURPOSES.get(self.kind) or PURPOSES.get(self.how, self.how)
        return any(purpose in purposes for purpose in own.split())


def find_leaks(model: Model, train: Trace, test: Trace, sources: Sources) -> Iterator[Leak]:
    """The surest first."""
    yield from _learnt_from(test, _steps(model, train, sources), sources)
    if test.source is train.source and train.source.is_whole:
        is_prepared = _was_loaded_prepared(train, sources)
        for leak in _by_hand(model, train, test, sources):
            yield replace(leak, basis="read") if is_prepared else leak
    yield from filter(None, [_before_own_table(model, train, test, sources), _on_test(model, train, test)])


def _was_loaded_prepared(train: Trace, sources: Sources) -> bool:
    """The run read a copy of the data that was scaled or filled already, by whoever made that file."""
    data = train.source.table
    for table in sources.held.loaded:
        rows = sources.follow(table)
        if rows.source is train.source and table is not data and table.is_whole:
            origins = [(j, origin) for j, origin in enumerate(rows.origins) if origin]
            gaps = (
                np.isnan(data.numbers[rows.rows, each.column]) & ~np.isnan(table.numbers[:, j])
                for j, each in origins
            )
            if not rows.raw or any(filled.any() for filled in gaps):
                return True
    return False


def leaks_into_folds(validation: Model, sources: Sources) -> Iterator[Leak]:
    """Steps fitted once on all the rows that were then cross-validated."""
    return _learnt_from(validation.trace, validation.trace.steps, sources) if validation.trace else iter(())


def _learnt_from(rows: Trace, steps: Sequence[Step], sources: Sources) -> Iterator[Leak]:
    for step in steps:
        if step.given and step.learns and sources.within(rows, step.given).share_in(step.given) > 0.5:
            yield Leak("step", site_of(step), step.name, "observed", step.kind)


def _before_own_table(model: Model, train: Trace, test: Trace, sources: Sources) -> Leak | None:
    """A step on all the rows, whose output went into a table that could not be followed, such as windows."""
    record, made = sources.held.record, train.source.table
    for use in record.of(TransformEvent) if not sources.is_loaded(train.source) else ():
        fit = sources.held.fits.get(use.id)
        given, x, output = (record.seen(array) for array in (fit.x if fit else None, use.x, use.output))
        if not (fit and given and x and output) or use.cell > model.cell or use.kind in ("encode", "inverse"):
            continue
        is_on_all = given.rows >= len(train.rows) + len(test.rows)
        if is_on_all and sources.follow(given).source is not train.source and _went_into(x, output, made):
            return Leak("step", site_of(fit), fit.name, "read", fit.kind)
    return None


def _went_into(x: Table, output: Table, made: Table) -> bool:
    new = np.setdiff1d(output.numbers.astype(np.float32), x.numbers.astype(np.float32))
    return bool(np.isin(made.numbers.astype(np.float32), new).mean() >= 0.5)


def _steps(model: Model, train: Trace, sources: Sources) -> list[Step]:
    """Of the features, and of a response that a step made."""
    held = sources.held
    makings = (
        [making for table in held.behind(model.y) for making in held.makings.get(table, ())]
        if model.y
        else []
    )
    if not (model.y and any(isinstance(making.event, TransformEvent) for making in makings)):
        return train.steps
    return train.steps + [step for step in sources.follow(model.y).steps if step.kind != "resample"]


def _by_hand(model: Model, train: Trace, test: Trace, sources: Sources) -> Iterator[Leak]:
    honest = [train.rows, np.flatnonzero(train.mask), np.flatnonzero(~test.mask)]
    leaky = [np.arange(len(train.source)), np.flatnonzero(train.mask | test.mask)]

    def is_leaky(origins: Sequence[Origin | None], values: Floats) -> bool:
        found = (any(scaled_with(origins, values, rows) for rows in sets) for sets in (honest, leaky))
        return not next(found) and next(found)

    if is_leaky(train.origins, train.source.table.numbers):
        j = next(j for j, origin in enumerate(train.origins) if origin and not origin.raw)
        yield Leak("scaling", site_of_column(model, j, sources, as_scaled=True))
    for j, basis in _standardised_together(model, train, test, sources):
        yield Leak("scaling", site_of_column(model, j, sources, as_scaled=True), basis=basis)
    if model.response and is_leaky((model.response.scaling,), model.response.values[:, None]):
        yield Leak("scaling", site_of(model))
    yield from _filled(model, train, test, sources, (honest, leaky))
    of_all = {coding for rows in leaky for coding in _codings(model, train, rows)}
    for j, how in sorted(of_all and of_all - set(_codings(model, train, train.rows))):
        yield Leak(how, site_of_column(model, j, sources), basis="derived" if how == "means" else "read")


def _standardised_together(
    model: Model, train: Trace, test: Trace, sources: Sources
) -> Iterator[tuple[int, Basis]]:
    """Features of the student's making, such as logarithms, that are standard only with the test rows."""
    x, is_loaded = model.features_for(test), sources.is_loaded(train.source)
    if not (model.x and x):
        return
    both = np.vstack([model.x.numbers, x.numbers])
    has_unit_spread = np.minimum(*(np.abs(both.std(axis=0, ddof=ddof) - 1) for ddof in (0, 1))) < 1e-6
    is_centred, is_alone = (np.abs(rows.mean(axis=0)) < 1e-6 for rows in (both, model.x.numbers))
    for j in np.flatnonzero(has_unit_spread & is_centred & ~is_alone).tolist():
        if not is_loaded or train.origins[j] is None:  # else the data was given so
            yield j, "derived" if is_loaded else "read"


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


def holds_test_rows(size: int, train: Trace, test: Trace) -> Basis | None:
    """How it is known that a table of so many rows holds test rows, if it may.

    The model may have been given fewer than the training rows, as after undersampling.
    """
    apart, used = len(train.source) - int(test.mask.sum()), int((train.mask | test.mask).sum())
    splits = [step for step in train.splits if step.given]
    if size > apart or (splits and size > splits[0].taken) or (size == used and not splits):
        return "derived"
    return "read" if used <= size < apart and not splits else None


def _filled(model: Model, train: Trace, test: Trace, sources: Sources, sets: RowSets) -> Iterator[Leak]:
    """Gaps that the student's own code filled with an average over the test rows too."""
    for j, gaps in _fillings(model, train):
        honest, leaky = (any(map(gaps.are_averages_over, each)) for each in sets)
        calls = [call for call in sources.held.record.of(AverageEvent) if call.cell <= model.cell]
        calls = [call for call in calls if any(map(gaps.hold, call.values))]
        is_round = gaps.hold(round(gaps.values[0], 2))  # it may have been typed
        bases = {holds_test_rows(call.rows, train, test) for call in calls}
        if calls and all(bases) and not (honest and gaps.hold(0)):
            is_proved = bases == {"derived"} and calls[-1].name != "mode"
            yield Leak("filling", site_of(calls[-1]), basis="derived" if is_proved else "read")
        elif leaky and not honest and not calls:
            yield Leak("filling", site_of_column(model, j, sources), basis="read" if is_round else "derived")
        elif not gaps.hold(gaps.values[0]) and gaps.come_from_neighbours(test.mask):
            yield Leak("neighbours", site_of_column(model, j, sources), basis="read")


@dataclass
class _Gaps:
    """The training rows that have no value in one column of the data, and what the model was given there."""

    data: Table
    column: Floats
    rows: Indices
    values: Floats

    def hold(self, values: float | Floats) -> bool:
        return bool((np.abs(self.values - values) <= 1e-6 * np.nanstd(self.column)).all())

    def are_averages_over(self, rows: Indices) -> bool:
        """Means or medians: of them all, or within the groups of another column."""
        rows = rows[np.isfinite(self.column[rows])]
        others = () if self.hold(self.values[0]) else self.data.numbers.T
        groupings = [np.zeros(len(self.column)), *(c for c in others if len(np.unique(c)) <= MOST_GROUPS)]
        for groups, average in product(groupings, (np.mean, np.median)):
            members = {name: self.column[rows[groups[rows] == name]] for name in set(groups[self.rows])}
            averages = {name: average(values) for name, values in members.items() if len(values)}
            if self.hold(np.array([averages.get(name, np.nan) for name in groups[self.rows]])):
                return True
        return False

    def come_from_neighbours(self, among: NDArray[np.bool_]) -> bool:
        """Copied or interpolated from the nearest known rows of the file, some of which are `among` these."""
        (known,) = np.nonzero(np.isfinite(self.column))
        places = np.searchsorted(known, self.rows)
        before, after = known[(places - 1).clip(0)], known[places.clip(max=len(known) - 1)]
        ways = (
            (self.column[before], before),
            (self.column[after], after),
            (np.interp(self.rows, known, self.column[known]), np.concatenate([before, after])),
        )
        return any(self.hold(values) and among[used].any() for values, used in ways)


def _fillings(model: Model, train: Trace) -> Iterator[tuple[int, _Gaps]]:
    """Each numeric feature whose gaps were filled, and not by a library's step."""
    x, data = model.x, train.source.table
    for j, (origin, history) in enumerate(zip(train.origins, train.history, strict=False)):
        is_by_hand = all(step.kind in SCALINGS for step in history.steps)
        if x and origin and is_by_hand and origin.column not in data.texts:
            column = data.numbers[:, origin.column]
            is_gap = np.isnan(column[train.rows])
            values = x.numbers[is_gap, j] * origin.scale + origin.shift
            if len(values) and np.isfinite(values).all():
                yield j, _Gaps(data, column, train.rows[is_gap], values)


def _codings(model: Model, train: Trace, rows: Indices) -> Iterator[tuple[int, Literal["means", "counts"]]]:
    """The features that are a category's mean response, or its count, over these rows."""
    x, response, data = model.x, model.response, train.source.table
    if x is None or response is None:
        return
    values = response.values
    scales = [values if model.task == "regression" else values == values[train.rows[0]]]
    scales += [response.transform.original] if response.transform else []
    for j, (origin, history) in enumerate(zip(train.origins, train.history, strict=False)):
        if origin is None and len(history.made_from) == 1 and len(np.unique(x.values[:, j])) >= FEWEST_GROUPS:
            groups = np.unique(data.values[:, min(history.made_from)], return_inverse=True)[1]
            counts = np.maximum(np.bincount(groups[rows], minlength=groups.max() + 1), 1)
            means = (np.bincount(groups[rows], y[rows], len(counts)) / counts for y in scales)
            is_known = np.isfinite(data.numbers[train.rows, min(history.made_from)])
            feature, own = x.numbers[is_known, j], groups[train.rows][is_known]
            if any(line_between(feature, each[own]) for each in means):
                yield j, "means"
            elif line_between(feature, counts[own].astype(float)):
                yield j, "counts"


def _on_test(model: Model, train: Trace, test: Trace) -> Leak | None:
    for step in test.steps:
        if step.learns and step.given and step.given.share_in(test) == 1 and step not in train.steps:
            return Leak("on_test", site_of(step), step.name, "read", step.kind)
    pairs = zip(train.origins, test.origins, strict=False)
    differs = any(a and b and a.column == b.column and not a.scales_like(b) for a, b in pairs)
    if differs and test.source.is_whole and scaled_with(test.origins, test.source.table.numbers, test.rows):
        return Leak("on_test", site_of(model), basis="read", kind="standardise")
    return None
