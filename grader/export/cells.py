"""What a workbook's cells hold, and writing them as xlsx."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import xlsxwriter

_NARROWEST, _WIDEST = 16, 70  # columns, in characters
_LOOKS = {
    "heading": {"bold": True, "bg_color": "#DDE5EE", "text_wrap": True, "valign": "top"},
    "text": {"num_format": "@"},
    "held": {"bg_color": "#FFE9A8"},
    "absent": {"bg_color": "#F6D5D5", "italic": True},
}


@dataclass(frozen=True)
class Held:
    """Left blank, and tinted, until a person has decided."""


@dataclass(frozen=True)
class Absent:
    """The zero for work that was never handed in."""


@dataclass(frozen=True)
class Formula:
    text: str  # never holds a user's text
    value: float | str  # for a program that shows the workbook without calculating it


Cell = str | float | Held | Absent | Formula | None
Rows = list[list[Cell]]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Rows
    is_list: bool = True  # its rows can be sorted and filtered


def as_xlsx(sheets: Sequence[Sheet]) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        looks = {name: book.add_format(look) for name, look in _LOOKS.items()}
        taken: set[str] = set()
        for sheet in sheets:
            page = book.add_worksheet(_sheet_name(sheet.name, taken))
            for at, row in enumerate(sheet.rows):
                for column, cell in enumerate(row):
                    _write(page, at, column, cell, looks)
            _lay_out(page, sheet)
    return content.getvalue()


def _write(page: Any, row: int, column: int, cell: Cell, looks: dict[str, Any]) -> None:
    match cell:
        case Held():
            page.write_blank(row, column, None, looks["held"])
        case Absent():
            page.write_number(row, column, 0, looks["absent"])
        case Formula(text, value):
            page.write_formula(row, column, f"={text}", None, value)
        case str():  # never as a formula, a link or a number
            page.write_string(row, column, cell, looks["text" if row else "heading"])
        case int() | float():
            page.write_number(row, column, cell)


def _lay_out(page: Any, sheet: Sheet) -> None:
    header, *body = sheet.rows
    for column in range(len(header)):
        texts = (cell for row in body for cell in row[column : column + 1] if isinstance(cell, str))
        page.set_column(column, column, min(_WIDEST, max(_NARROWEST, max(map(len, texts), default=0) + 2)))
    page.set_row(0, 48 if any(len(str(cell)) > _NARROWEST for cell in header) else None)
    if sheet.is_list:
        page.freeze_panes(1, 2)
        page.autofilter(0, 0, len(body), len(header) - 1)


def _sheet_name(name: str, taken: set[str]) -> str:
    """Excel wants at most 31 characters, none of a few signs, and no name twice."""
    name = re.sub(r"[][:*?/\\']", "-", name)[:31]
    if name.casefold() in taken:
        name = f"{name[:27]} {len(taken)}"
    taken.add(name.casefold())
    return name
