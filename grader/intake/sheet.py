"""A CSV or xlsx file as people save it: any separator, a title above the header, empty rows."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from grader.errors import UserError
from grader.files import decoded
from grader.intake.words import fold, headers, words

MAX_MB, MAX_ROWS, MAX_COLUMNS = 50, 100_000, 1_000
HEADER_WITHIN = 40  # rows
_KNOWN = ("number", "name", "first_name", "last_name", "identifier", "grade", "id", "submitted", "file")
_TYPED_FREELY = ("number", "name", "submitted")
LONGEST_HEADER = 100  # characters

Lines = list[tuple[int, list[str]]]  # the cells of each row that has any, with the row's number


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]  # empty when no row names a known column
    rows: list[list[str]]  # each at least as long as the header
    numbers: list[int]  # of the rows, as a spreadsheet counts them

    def columns(self, name: str) -> list[int]:
        """The positions of the columns that the catalogues call `name`, the most telling first."""
        spelt = [_spellings(cell, name) for cell in self.header]
        return [index for known in _known(name) for index, cell in enumerate(spelt) if known in cell]

    def column(self, name: str) -> list[str]:
        """The first such column that holds anything; empty cells when there is none."""
        cells = ([clean(row[index]) for row in self.rows] for index in self.columns(name))
        return next(filter(any, cells), [""] * len(self.rows))

    def error(self, position: int, problem: str) -> UserError:
        return UserError(f"{self.path}, row {self.numbers[position]}: {problem}")


def _letters(text: str) -> str:
    """`N I M` and `N.I.M.` are `nim`."""
    return fold(text).replace(" ", "")


@cache
def _known(name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_letters, headers(name))))


@lru_cache(maxsize=4096)
def _spellings(header: str, name: str) -> frozenset[str]:
    """The forms by which a header is known. `NIM/NPM` and `Nama (sesuai KTM)` are known by a part."""
    parts = header.partition("(")[0].split("/") if name in _TYPED_FREELY else []
    return frozenset(map(_letters, [header, *parts]))


def _is_header(cell: str, name: str) -> bool:
    return len(cell) <= LONGEST_HEADER and not _spellings(cell, name).isdisjoint(_known(name))


def clean(cell: str) -> str:
    """Remove stray spaces, and the marks that keep a spreadsheet from reading `007` as a number."""
    return re.sub(r"""^'(?=\d)|^="(.*)"$""", r"\1", " ".join(cell.replace("\u200b", "").split()))


def read_tables(path: Path) -> list[Table]:
    """A table for each visible sheet that has anything on it."""
    if not path.is_file():
        raise UserError(f"{path} is not a file. Give a CSV or xlsx file.")
    if path.stat().st_size > MAX_MB * 2**20:
        raise UserError(f"{path} is past the limit of {MAX_MB} MB for a sheet.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers", ".pdf", ".docx"):
        raise UserError(f"{path}: {path.suffix} files cannot be read. Save it as CSV or xlsx.")
    sheets = workbook_lines(path) if zipfile.is_zipfile(path) else [csv_lines(path)]
    tables = [_table(path, lines) for lines in sheets if lines]
    if not tables:
        raise UserError(f"{path} is empty.")
    return tables


def lists_students(path: Path) -> bool:
    """Whether a file starts like a roster or a sheet of marks, which no student's code may read."""
    cells = _first_cells(path)
    found = {name for name in _KNOWN for cell in cells if _is_header(cell, name)}
    has_marks = any(not words("mark").isdisjoint(fold(cell).split()) for cell in cells)
    return "number" in found or (has_marks and not found.isdisjoint(("name", "last_name", "identifier")))


def _first_cells(path: Path) -> list[str]:
    if path.suffix.lower() == ".xlsx":
        with suppress(UserError):
            return [cell for lines in workbook_lines(path, HEADER_WITHIN) for _, row in lines for cell in row]
    if path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        return []
    with path.open("rb") as file:
        return re.split(r"[,;|\t\r\n]", decoded(file.read(1000)))


def _known_cells(cells: Sequence[str]) -> int:
    return sum(any(_is_header(cell, name) for name in _KNOWN) for cell in set(cells))


def _table(path: Path, lines: Lines) -> Table:
    # Of equals the last: a title block may have its own `Nama` line.
    count, at = max((_known_cells(cells), at) for at, (_, cells) in enumerate(lines[:HEADER_WITHIN]))
    header = lines[at][1] if count else []
    below = [line for line in lines[at + 1 if count else 0 :] if line[1] != header]
    width = max(len(cells) for _, cells in lines[at if count else 0 :])
    rows = [cells + [""] * (width - len(cells)) for _, cells in below]
    return Table(path, header, rows, [number for number, _ in below])


def _lines(path: Path, rows: Iterator[list[str]]) -> Lines:
    lines: Lines = []
    for number, cells in enumerate(rows, 1):
        if any(cell.strip() for cell in cells):
            lines.append((number, cells))
        if len(lines) > MAX_ROWS or len(cells) > MAX_COLUMNS:
            raise UserError(f"{path} is past the limit of {MAX_ROWS} rows and {MAX_COLUMNS} columns.")
    return lines


def csv_lines(path: Path) -> Lines:
    text = decoded(path.read_bytes())
    if "\0" in text:
        raise UserError(f"{path} is not a CSV or xlsx file. Save it as one.")

    def rows(text: str, separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator)

    def merit(separator: str) -> tuple[int, int]:
        start = list(rows(text[:20_000], separator))[:HEADER_WITHIN]
        return max(map(_known_cells, start), default=0), sum(len(cells) > 1 for cells in start)

    csv.field_size_limit(MAX_MB * 2**20)  # a worksheet's cell can hold a student's whole online text
    separators = ["\t", *(each for each in ";,|" if each in text)]
    return _lines(path, rows(text, max(separators, key=merit)))


def workbook_lines(path: Path, rows: int | None = None) -> list[Lines]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_MB * 2**20:
                raise UserError(f"{path} is past the limit of {MAX_MB} MB for a sheet.")
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            return [_worksheet(path, sheet, rows) for sheet in visible]
    except (KeyError, ValueError, OSError, SyntaxError, zipfile.BadZipFile) as error:
        raise UserError(f"{path} is not an xlsx workbook ({error}). Save it as CSV or xlsx.") from None


def _worksheet(path: Path, sheet: Any, rows: int | None) -> Lines:
    sheet.reset_dimensions()  # some programs record a wrong size
    return _lines(
        path, ([_shown(cell) for cell in row[:MAX_COLUMNS]] for row in sheet.iter_rows(max_row=rows))
    )


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        has_clock = value.time() != time() or "h" in cell.number_format.lower()
        return f"{value:%Y-%m-%d %H:%M:%S}" if has_clock else f"{value:%Y-%m-%d}"
    if isinstance(value, int | float) and value == int(value):
        # A number with the format `0000000` shows its leading zeros.
        return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return "" if value is None else str(value)
