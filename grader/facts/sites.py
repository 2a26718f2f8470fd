"""Where in the code a table was made."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from grader.facts.events import InCell
from grader.facts.models import Model
from grader.facts.sources import FEWEST_ROWS, Sources
from grader.facts.tables import Table
from grader.facts.tracing import Source, Step, Trace

MOST_TRIED = 40  # variables that are followed, to find one


@dataclass(frozen=True)
class Site:
    """The line of a call that the probe saw or, for the student's own code, the variable that it set."""

    cell: int
    line: str = ""
    variable: str = ""


def site_of(call: InCell | Step | Model) -> Site:
    return Site(call.cell, call.line)


def first_holder(sources: Sources, fewest: int, fits: Callable[[Table, Trace], bool]) -> Site | None:
    """The first variable of at least so many rows whose table fits."""
    held = sources.held.variable
    tables = (table for table in held if table.rows >= max(fewest, FEWEST_ROWS) and table.width > 1)
    found = next((table for table in islice(tables, MOST_TRIED) if fits(table, sources.follow(table))), None)
    return found and Site(held[found][1].cell, variable=held[found][0])


def site_of_rows(rows: Trace, sources: Sources) -> Site | None:
    """Where these rows were set apart."""
    if split := rows.splits:
        return site_of(split[0])
    return first_holder(sources, len(rows.rows), lambda _, other: other.same_rows(rows))


def site_of_data(source: Source, sources: Sources) -> Site | None:
    """Where the data was loaded or made."""
    for table, event in sources.held.loaded.items():
        if sources.follow(table).source is source:
            return Site(event.cell, event.line, event.function)
    name, event = sources.held.variable.get(source.table, ("", None))
    return Site(event.cell, variable=name) if event else None


def site_of_features(model: Model, sources: Sources, computed: str = "") -> Site:
    """Where the model's columns were picked, or where the one named `computed` was made."""
    own, width = model.trace, model.x.width if model.x else 0
    if own is None:
        return site_of(model)
    if computed and (made := first_holder(sources, 0, lambda table, _: computed in table.columns)):
        return Site(made.cell, variable=computed)

    def is_picked(table: Table, other: Trace) -> bool:
        has_them = other.source is own.source and other.made_from == own.made_from
        return has_them and table not in sources.held.loaded and table.width <= width

    return first_holder(sources, int(own.mask.sum()), is_picked) or site_of(model)
