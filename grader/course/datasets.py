"""The course's data: files, of which CSV and xlsx are read as tables, and simulations in Python."""

import re
import runpy
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from grader.errors import UserError
from grader.facts.problem import Simulation
from grader.facts.tables import Table
from grader.intake.sheet import csv_lines, workbook_lines
from grader.intake.words import fold, words

# A larger file is still given to the students' code, and known by its name alone.
MOST_TABLE_BYTES = {".csv": 20_000_000, ".xlsx": 1_000_000}
_MISSING = {"", "na", "n/a", "null", "?", "-", "#n/a", "#div/0!", "#value!"}
# A column is written in one way: with no mark between thousands, or as 1,250.5 or as 1.250,5.
_SPELLINGS: list[tuple[re.Pattern[str], dict[int, Any]]] = [
    (re.compile(r".*"), str.maketrans(",", ".")),
    (re.compile(r"-?\d{1,3}([,\s]?\d{3})*(\.\d+)?"), str.maketrans("", "", ", \xa0\u202f")),
    (re.compile(r"-?\d{1,3}([.\s]?\d{3})*(,\d+)?"), str.maketrans(",", ".", ". \xa0\u202f")),
]


@dataclass(frozen=True)
class DataSets:
    """A set's name is its file's, up to the first dot: `iris.uci.csv` is another edition of `iris`."""

    files: dict[str, Path] = field(default_factory=dict)
    tables: Sequence[tuple[str, Table]] = ()
    simulations: dict[str, Simulation] = field(default_factory=dict)
    # By file: the columns that only other editions have.
    foreign_columns: dict[str, set[str]] = field(default_factory=dict)
    folders: Sequence[Path] = ()  # of pictures or texts

    def files_for(self, code: str) -> dict[str, Path]:
        """The files that this code gets. A folder may be large, so it goes only to code that names it."""
        named = (each for each in self.folders if re.search(rf"(?i)\b{re.escape(each.name)}\b", code))
        return self.files | {
            path.relative_to(folder.parent).as_posix(): path
            for folder in named
            for path in sorted(folder.rglob("*"))
            if path.is_file()
        }

    @property
    def names(self) -> set[str]:
        return {*map(set_name, self.files.values()), *self.simulations}

    def table(self, name: str) -> Table | None:
        return next((table for other, table in self.tables if other == name), None)


def set_name(path: Path) -> str:
    return path.name.partition(".")[0]


def load_datasets(folder: Path) -> DataSets:
    paths = sorted(
        (path for path in folder.glob("*") if path.is_file()), key=lambda path: (len(path.suffixes), path)
    )
    files = {path.name: path for path in paths if path.suffix.lower() not in (".py", ".md", ".headers")}
    sheets = [path for path in paths if path.stat().st_size <= MOST_TABLE_BYTES.get(path.suffix.lower(), -1)]
    tables = [(set_name(path), table) for path in sheets if (table := _table(path))]
    simulations = {path.stem: _simulation(path) for path in paths if path.suffix == ".py"}
    foreign = {set_name(path): _foreign_columns(path, tables) for path in paths if path.suffix == ".headers"}
    by_file = {name: foreign.get(set_name(path), set()) for name, path in files.items()}
    folders = [path for path in sorted(folder.glob("[!._]*")) if path.is_dir()]
    return DataSets(files, tables, simulations, by_file, folders)


def _foreign_columns(headers: Path, tables: Sequence[tuple[str, Table]]) -> set[str]:
    """`NAME.headers` has one line for each edition of the set that the course does not hold."""
    own = next((table.columns for name, table in tables if name == set_name(headers)), ())
    return {cell.strip() for _, cells in csv_lines(headers) for cell in cells} - {"", *own}


def _simulation(path: Path) -> Simulation:
    try:
        module = runpy.run_path(str(path))
        return Simulation(module["FEATURES"], module["RANGE"][0], module["RANGE"][1], module["signal"])
    except Exception as error:
        needs = "A Python file here is a simulated data set, with FEATURES, RANGE and signal(x)."
        raise UserError(f"{path}: {type(error).__name__}: {error}. {needs}") from error


def _table(path: Path) -> Table | None:
    """None for a workbook of several sheets, of which the work may read any."""
    try:
        sheets = workbook_lines(path) if path.suffix.lower() == ".xlsx" else [csv_lines(path)]
    except UserError:  # too many rows
        return None
    lines, *others = list(filter(None, sheets)) or [[]]
    rows = [] if others else [[cell.strip() for cell in cells] for _, cells in lines]
    width = max(map(len, rows), default=0)
    while rows and width > 1 and sum(map(bool, rows[0])) < 2:  # a title above the header
        del rows[0]
    if len(rows) < 2:
        return None
    header, *body = ([*row, *[""] * (width - len(row))] for row in rows)
    header, body = _with_one_header(header, _without_totals(body))
    columns, levels = [], {}
    for index, cells in enumerate(zip(*body, strict=True)):
        if numbers := _numbers(cells):
            columns.append(numbers)
        else:
            names, codes = np.unique(cells, return_inverse=True)
            columns.append(codes.tolist())
            levels[index] = names.tolist()
    return Table(np.array(columns, dtype=float).T, tuple(header), levels)


def _without_totals(body: list[list[str]]) -> list[list[str]]:
    """Drop last rows labelled `Total` or `Rata-rata`, unless rows above them have such labels too."""

    def is_labelled(row: list[str]) -> bool:
        label = next((cell for cell in row if cell and not _numbers([cell])), "")
        return not words("summary").isdisjoint(fold(label).split()[:2])

    end = len(body)
    while end > 1 and is_labelled(body[end - 1]):
        end -= 1
    return body if end < len(body) and any(map(is_labelled, body[:end])) else body[:end]


def _with_one_header(header: list[str], body: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """Fold a second header row, which holds units or the real names, into the first."""
    second, *rest = body
    if all(cell.lower() in _MISSING or _numbers([cell]) for cell in second):
        return header, body
    above_numbers = [
        cell
        for cell, cells in zip(second, zip(*rest, strict=True), strict=False)
        if cell.lower() not in _MISSING and _numbers(cells)
    ]
    if not above_numbers or any(_numbers([cell]) for cell in above_numbers):
        return header, body
    if not all(header[1:]) or len(set(header)) < len(header):  # the first row only groups the columns
        header = [name or group for group, name in zip(header, second, strict=True)]
    return header, rest


def _numbers(cells: Sequence[str]) -> list[float] | None:
    """A column's cells as numbers, or None for a column of text."""
    given = {cell for cell in cells if cell.lower() not in _MISSING}
    for form, marks in _SPELLINGS:
        if all(map(form.fullmatch, given)):
            with suppress(ValueError):
                return [float(cell.translate(marks)) if cell in given else np.nan for cell in cells]
    return None
