"""Stores as CSV the data that a solution has in another form: that is how it is known in students' work."""

import csv
import io
import math
import re
from collections.abc import Iterator
from pathlib import Path

from grader.authoring.folder import DATA
from grader.checks.case import Case
from grader.course.datasets import set_name
from grader.facts.events import FitEvent, ValuesEvent
from grader.facts.tables import Table
from grader.linking.baskets import course_baskets, own_baskets

_READERS = re.compile(r"read.*|fread|vroom|import")
_LOADERS = re.compile(r"(load|fetch)_\w+|data|datasets")


def tables_to_store(case: Case, assignment: str) -> Iterator[tuple[str, bytes]]:
    """Generated data is not among them, as a student may use another seed."""
    if any(model.trace and not model.trace.source.name for model in case.all_models):
        for name, table, label in _loaded(case):
            if name not in case.data.names:
                yield f"{DATA}/{name}.csv", _as_csv(table, label)
    record = case.evidence.record
    mined = [x for fit in record.of(FitEvent) if fit.family == "rules" and (x := record.table(fit.x))]
    if mined and not any(holds_baskets(other, case) for _, other in case.data.tables):
        yield f"{DATA}/{assignment}-baskets.csv", _as_csv(mined[0], None)


def holds_baskets(table: Table, case: Case) -> bool:
    """Whether the work has just these baskets."""
    baskets = course_baskets(table)
    own = own_baskets(case.evidence.record, baskets) if len(baskets.items) > 1 else []
    widths = {
        len(x.columns)
        for fit in case.evidence.record.of(FitEvent)
        if (x := case.evidence.record.table(fit.x))
    }
    return any(other.contents == baskets.contents for other in own) and (
        not widths or len(baskets.items) in widths
    )


def _loaded(case: Case) -> Iterator[tuple[str, Table, Table | None]]:
    """Each table from a library, a workbook or the like, with its name and any response beside it."""
    record = case.evidence.record
    for event in (event for event in record.of(ValuesEvent) if event.scope == "data"):
        file = event.scalars.get("course_file") if _READERS.fullmatch(event.function) else None
        for key, array in event.arrays.items() if file or _LOADERS.fullmatch(event.function) else ():
            if key != "y" and (table := record.table(array)) and table.width > 1:
                name = set_name(Path(str(file))) if file else event.function.partition("_")[2] or key
                yield re.sub(r"[^\w -]+", "_", name), table, record.table(event.arrays.get("y"))


def _as_csv(table: Table, label: Table | None) -> bytes:
    names = table.columns or [f"x{number + 1}" for number in range(table.width)]
    columns = [[name, *_cells(table, index)] for index, name in enumerate(names)]
    if label and len(label) == len(table):
        columns.append(["target", *_cells(label, 0)])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue().encode()


def _cells(table: Table, column: int) -> Iterator[str]:
    levels = table.levels.get(column)
    for value in table.values[:, column].tolist():
        yield "" if math.isnan(value) else levels[int(value)] if levels else repr(value).removesuffix(".0")
