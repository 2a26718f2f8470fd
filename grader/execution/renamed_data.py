"""Finds the course's data set in work that knows it by another file name."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import unquote

from grader.document.code import without_comments
from grader.document.model import Document
from grader.errors import UserError
from grader.intake.sheet import csv_lines

_CSV_NAME = re.compile(r"""([^"'/\\\n]+\.csv)["'?]""", re.IGNORECASE)
_WRITES = re.compile(r"\b(to_csv|write[._]csv2?|savetxt)\(")


def renamed_data(document: Document, files: Mapping[str, Path], data: Mapping[str, Path]) -> dict[str, Path]:
    """The work reads one CSV file, which is nowhere, and knows all columns of just one of the course's."""
    lines = [line for block in document.code for line in without_comments(block.text).splitlines()]
    at_hand = {name.rpartition("/")[2].casefold() for name in (*files, *data)}
    read = _names_in(lines) - _names_in(filter(_WRITES.search, lines))
    addressed = _names_in(line for line in lines if "://" in line and "read" not in line)
    names = {name for name in read if name not in addressed or name.casefold() not in at_hand}
    if len(names) != 1 or {name.casefold() for name in names} & at_hand:
        return {}
    (name,) = names
    if set(name) & set("/\\:*?<>|") or any(own.lower().endswith(".csv") for own in files):
        return {}
    seen = "\n".join(text for b in document.code for text in (b.text, *(each.text for each in b.outputs)))
    known = [path for path in data.values() if path.suffix.lower() == ".csv" and _has_columns_of(path, seen)]
    return {name: known[0]} if len(known) == 1 else {}


def _names_in(lines: Iterable[str]) -> set[str]:
    return {unquote(name) for line in lines for name in _CSV_NAME.findall(line)}


def _has_columns_of(path: Path, text: str) -> bool:
    try:
        header = next((cells for _, cells in csv_lines(path)), [])
    except UserError:
        return False
    columns = [cell.strip() for cell in header if cell.strip()]
    return len(columns) > 1 and all(column in text for column in columns)
