"""A Canvas gradebook."""

import re
from collections.abc import Sequence
from pathlib import Path

from grader.checks.model import Result
from grader.errors import UserError
from grader.export.filling import Filling
from grader.export.model import Export, scaled
from grader.intake.sheet import Table
from grader.intake.words import fold

_ASSIGNMENT = re.compile(r"(?s)(?P<title>.*) \((?P<id>\d+)\)\s*")


def fill_gradebook(
    path: Path, results: Sequence[Result], assignment: str | None, column: str | None
) -> Export:
    """Each assignment goes in the column whose title holds its name, unless `column` says where."""
    sheet = Filling(path, "canvas", "a Canvas gradebook: it needs the columns Student, ID and Section")
    table = sheet.table
    found = sheet.assignments(results)
    chosen = [assignment] if assignment else found
    if column and len(chosen) > 1:
        raise UserError(
            f"--column takes one assignment's grades. Choose with --assignment: {', '.join(found)}."
        )
    columns = [_column(table, column or name, only=len(chosen) == 1 and not column) for name in chosen]
    if len(set(columns)) < len(columns):
        raise UserError(f"{path}: two assignments fit one column. Give --assignment and --column.")
    points = next((at for at, row in enumerate(table.rows) if "points possible" in map(fold, row[:2])), None)
    for name, index in zip(chosen, columns, strict=True):
        maximum = None if points is None else sheet.number(points, index)
        for row, result in sheet.finals(results, name):
            sheet.put(row, index, result, scaled(result, maximum or None))
    for result in results if not chosen else ():
        sheet.export.final([result])
    after_section = [fold(cell) for cell in table.header].index("section") + 1
    # Canvas takes a byte order mark for a part of the first header, and then does not know `LastName`.
    return sheet.finished(read_back=range(after_section, len(table.header)), encoding="utf-8")


def _column(table: Table, wanted: str, *, only: bool) -> int:
    """Find the column for an assignment. With `only`, a gradebook's single assignment always fits."""
    titled = {at: found for at, cell in enumerate(table.header) if (found := _ASSIGNMENT.fullmatch(cell))}
    exact = [at for at, found in titled.items() if fold(wanted) in map(fold, (found[0], *found.groups()))]
    partly = [at for at, found in titled.items() if f" {fold(wanted)} " in f" {fold(found['title'])} "]
    fitting = exact or partly or (list(titled) if only else [])
    if len(fitting) != 1:
        listing = "".join(f"\n  {table.header[at]}" for at in fitting or titled)
        raise UserError(
            f"{table.path}: which column is for {wanted}? Give its title or id with --column.{listing}"
        )
    return fitting[0]
