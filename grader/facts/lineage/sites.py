"""Where in the code a table was made."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from grader.facts.events import InCell
from grader.facts.lineage.columns import Relation, beside, relations
from grader.facts.lineage.history import covering
from grader.facts.lineage.sources import FEWEST_ROWS, Sources
from grader.facts.lineage.tracing import Source, Step, Trace
from grader.facts.models import Model
from grader.facts.tables import Table

MOST_TRIED = 40  # variables that are followed, to find one


@dataclass(frozen=True)
class Site:
    """The line of a call that the probe saw or, for the student's own code, what it set."""

    cell: int
    line: str = ""
    variable: str = ""
    column: str = ""


def site_of(call: InCell | Step | Model) -> Site:
    return Site(call.cell, call.line)


def _holders(rows: Trace, sources: Sources) -> Iterator[tuple[Site, Table, Trace]]:
    """The variables with at least as many rows of the same data, in the order in which they were set."""
    fewest = max(int(rows.mask.sum()), FEWEST_ROWS)
    held = (
        (Site(cell, variable=name), table)
        for (table, name), cell in sources.held.variables.items()
        if table.rows >= fewest and table.width > 1
    )
    for site, table in islice(held, MOST_TRIED):
        if (trace := sources.follow(table)).source is rows.source:
            yield site, table, trace


def site_of_rows(rows: Trace, sources: Sources) -> Site | None:
    """Where these rows were set apart."""
    if rows.splits:
        return site_of(rows.splits[0])
    return next((site for site, _, trace in _holders(rows, sources) if trace.same_rows(rows)), None)


def site_of_repeats(rows: Trace, sources: Sources) -> Site | None:
    """Where the student's own code put copies of these rows into a larger table."""
    for site, table, trace in _holders(rows, sources):
        copies = np.bincount(trace.rows, minlength=len(rows.source))[rows.sure]
        if table.rows > len(rows.rows) and copies.max(initial=0) > 1:
            return site
    return None


def site_of_data(source: Source, sources: Sources) -> Site | None:
    """Where the data was loaded or made."""
    for table, event in sources.held.loaded.items():
        if sources.follow(table).source is source:
            return Site(event.cell, event.line, event.function)
    held = sources.held.variables.items()
    return next((Site(cell, variable=name) for (table, name), cell in held if table is source.table), None)


def site_of_features(model: Model, sources: Sources) -> Site:
    """Where the model's columns were picked."""
    own, width = model.trace, model.x.width if model.x else 0
    if own is None:
        return site_of(model)
    alike = [
        (site, table)
        for site, table, trace in _holders(own, sources)
        if trace.made_from == own.made_from and table.width <= width
    ]
    was_only_loaded = len(alike) > 1 and alike[0][1] in sources.held.loaded
    return alike[was_only_loaded][0] if alike else site_of(model)


def site_of_column(model: Model, j: int, sources: Sources, *, as_scaled: bool = False) -> Site:
    """Where one feature got its values, apart from a later scaling unless it is wanted `as_scaled`."""
    own, x = model.trace, model.x
    if own is None or x is None:
        return site_of(model)
    feature = Table(x.numbers[:, [j]])

    def is_it(relation: Relation) -> bool:
        return relation.is_copy if as_scaled else bool(relation.line) and not relation.fills

    for site, table, trace in _holders(own, sources):
        earlier = covering(table, trace, own)
        (relation,) = relations(*beside(feature, table, earlier.positions)) if earlier else (None,)
        if relation and is_it(relation):
            return replace(site, column=table.name(relation.column))
    return site_of(model)
