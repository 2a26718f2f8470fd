"""Tells a student's copy of a course's data file from an edition of their own."""

import csv
from dataclasses import dataclass
from pathlib import Path

from grader.files import decoded

_LOOKED_AT = 2**16  # bytes
_NO_TABLE = ("<", "version https://git-lfs")  # a web page or a pointer, saved in place of the data


@dataclass(frozen=True)
class Copy:
    is_malformed: bool = False
    has_other_columns: bool = True


def compare(own: Path, courses: Path) -> Copy:
    if own.suffix.lower() != ".csv":
        return Copy()
    rows, original = _rows(own), _rows(courses)
    if _is_malformed(rows):
        return Copy(is_malformed=not _is_malformed(original), has_other_columns=False)
    return Copy(has_other_columns=not original or set(rows[0]) - {""} != set(original[0]) - {""})


def _rows(path: Path) -> list[list[str]]:
    with path.open("rb") as file:
        lines = decoded(file.read(_LOOKED_AT)).splitlines()
    separator = max(",;\t", key=lines[0].count) if lines else ","
    try:
        return [row for row in csv.reader(lines, delimiter=separator) if row][:20]
    except csv.Error:
        return []


def _is_malformed(rows: list[list[str]]) -> bool:
    """It has no rows, or its header does not name them all. R leaves the first column unnamed."""
    if len(rows) < 2 or rows[0][0].lstrip().startswith(_NO_TABLE):
        return True
    named = len(rows[0]) - next((at for at, name in enumerate(reversed(rows[0])) if name), 0)
    return any(any(row[named + 1 :]) for row in rows[1:])
