"""Tables in plain text: cells between tabs, bars or wide gaps, or a header over columns of numbers."""

import re

from grader.document.labels import caption_label
from grader.document.paragraphs import is_contents_entry

Row = tuple[str, ...]

_VALUE = re.compile(r"[-−+]?\d[\d.,]*(?<![.,])(?:e[-+]?\d+)?%?|NA|NaN|[-–—]")
_RULE = re.compile(r"[-=+|: ]{5,}")
_LIST_MARK = re.compile(r"\s*(?:\w{1,3}[.)]|\d+(?:\.\d+)+\.?(?=\s+[A-Z])|\[\d+\]|[•§*·o-])\s")
_GAP = re.compile(r" {2,}")
_SEPARATORS = (re.compile(r"\t"), re.compile(r"(?<!\\)\|"), _GAP)
_LONGEST_ROW = 400


def table_at(lines: list[str], start: int) -> list[Row]:
    """The rows of the table whose header is `lines[start]`, one a line; a ruled line gives an empty row."""
    header = lines[start]
    if len(header) > _LONGEST_ROW or _LIST_MARK.match(header) or caption_label(header):
        return []
    if is_contents_entry(header) or _RULE.fullmatch(header):
        return []
    for separator in _SEPARATORS:
        if rows := _separated(lines, start, separator):
            return rows
    return _numeric(lines, start)


def _cells(line: str, separator: re.Pattern[str]) -> Row:
    return tuple(cell.strip() for cell in separator.split(line.strip(" ").strip("|")))


def _separated(lines: list[str], start: int, separator: re.Pattern[str]) -> list[Row]:
    header = _cells(lines[start], separator)
    if len(header) < 2 or any(cell.startswith(":") for cell in header) or not any(header[:-1]):
        return []
    rows = [header]
    width = None
    for index in range(start + 1, len(lines)):
        row = () if _RULE.fullmatch(lines[index]) else _cells(lines[index], separator)
        # Row names have no header of their own.
        if row and len(row) not in ((width,) if width else (len(header), len(header) + 1)):
            break
        width = width or len(row)
        rows.append(row)
    # Two values in one cell: the gap between two columns was too narrow to see.
    if not width or any(
        _trailing_values(cell.split()) > 1 for row in rows for cell in row if separator is _GAP
    ):
        return []
    return [("",) * (width - len(header)) + header, *rows[1:]]


def _trailing_values(words: list[str]) -> int:
    count = 0
    while count < len(words) and _VALUE.fullmatch(words[-1 - count]):
        count += 1
    # In `k = 5 0.93` the 5 belongs to the row's name.
    return count - (0 < count < len(words) and words[-1 - count].endswith(("=", ":")))


def _numeric(lines: list[str], start: int) -> list[Row]:
    header = lines[start].split()
    if len(header) < 2 or _trailing_values(header) or lines[start].rstrip().endswith((".", ":", ",")):
        return []
    body: list[list[str]] = []
    for index in range(start + 1, len(lines)):
        words = lines[index].split()
        if not _trailing_values(words) or len(words) - _trailing_values(words) > 8:
            break
        body.append(words)
    columns = min([len(header), *map(_trailing_values, body)])
    if len(body) < (1 if columns > 2 else 2) or len(header) > 3 * columns + 3:
        return []
    # A cover's `Kelompok 4` and `2 Januari 2027` end in a number too.
    if columns == 1 and (len(header) > 3 or all(words[-1].isdecimal() for words in body)):
        return []
    if all(len(words) == columns for words in body):
        names = _column_names(["", *header], columns)
        return [] if names[0] else [names[1:], *map(tuple, body)]
    return [_column_names(header, columns), *((" ".join(w[:-columns]), *w[-columns:]) for w in body)]


def _column_names(words: list[str], columns: int) -> Row:
    """`Model MSE latih MSE uji` repeats a word, so its names have two words each."""
    rest = words[1:]
    size = len(rest) // columns if len(rest) % columns == 0 and len(set(rest)) < len(rest) else 1
    first = len(words) - size * columns
    names = (" ".join(words[index : index + size]) for index in range(first, len(words), size))
    return (" ".join(words[:first]).strip(), *names)
