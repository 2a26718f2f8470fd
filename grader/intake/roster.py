"""The class list: a plain roster, a Moodle worksheet or a Canvas gradebook."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from grader.errors import UserError
from grader.intake import names, times
from grader.intake.kinds import split_suffix
from grader.intake.model import Student
from grader.intake.sheet import Table, clean, read_tables
from grader.intake.words import fold, words

_STUDENT_NUMBER = re.compile(r"[A-Za-z]{0,2}\d[\w./]{4,}")
# A phone, a national id, a date, and a time or a mark.
_NOT_A_STUDENT_NUMBER = re.compile(r"(0?8|62)\d{8,}|\d{16}|\d+[./]\d+[./]\d{1,4}|\d+\.\d+")


@dataclass(frozen=True)
class Member:
    student: Student
    row: int  # its position in the table
    group: str = ""
    submitted: datetime | None = None
    due: datetime | None = None  # the student's own deadline in Moodle
    is_draft: bool = False  # uploaded to Moodle, and never submitted


def read_roster(path: Path) -> list[Member]:
    tables = read_tables(path)
    found: dict[str, Member] = {}
    for table in map(_with_guessed_columns, [table for table in tables if table.header] or tables[:1]):
        for member in _with_times(table):
            student, earlier = member.student, found.get(member.student.key)
            if earlier and (student.number or student.lms_id or member.submitted):
                member = _joined(earlier, member, table)
            elif earlier:  # namesakes stay two people
                member = replace(member, student=replace(student, key=f"{student.key}#{len(found)}"))
            found[member.student.key] = member
    if not found:
        raise UserError(f"{path} lists no students. It needs a column such as NIM, Nama or Name.")
    return list(found.values())


def _with_times(table: Table) -> Iterator[Member]:
    members = {member.row: member for member in members_of(table)}
    handed_in, statuses = times.submitted(table, members), table.column("status")
    due = times.own_deadlines(table, members) if lms_of(table) == "moodle" else {}
    for row, member in members.items():
        is_draft = times.status_says(statuses[row], "status_draft")
        yield replace(member, submitted=handed_in.get(row), due=due.get(row), is_draft=is_draft)


def _joined(earlier: Member, member: Member, table: Table) -> Member:
    """Merge two rows of one student. A sheet of times has a row for each attempt, and the last counts."""
    moments = [each.submitted for each in (earlier, member) if each.submitted]
    both = earlier.student.name, member.student.name
    if names.are_two_people(*both) if moments else fold(both[0]) != fold(both[1]):
        raise table.error(member.row, f"{' and '.join(both)} have the same number. Correct one of them.")
    fuller = max(earlier, member, key=lambda each: len(each.student.name))
    return replace(fuller, submitted=max(moments, key=datetime.timestamp, default=None))


def lms_of(table: Table) -> Literal["moodle", "canvas"] | None:
    if table.columns("identifier") and table.columns("grade"):
        return "moodle"
    first = [fold(cell) for cell in table.header[:8]]
    return "canvas" if {"id", "section"} <= set(first) and {"student", "lastname"} & set(first) else None


def members_of(table: Table) -> Iterator[Member]:
    lms = lms_of(table)
    ids = table.column("identifier" if lms == "moodle" else "id")
    numbers = table.column("number") if lms or table.columns("number") else ids
    groups = table.column("group")
    for row, name in enumerate(_names(table)):
        number = _number(table, row, numbers[row], name)
        # Canvas's `Points Possible`, a total and a signature are rows too, and have no student.
        if lms and (lms_id := re.search(r"\d+$", _whole(table, row, ids[row]))):
            student = Student(f"{lms}:{lms_id[0]}", name or ids[row], number, lms_id[0], lms=lms)
            yield Member(student, row, groups[row] if lms == "moodle" else "")
        elif not lms and number:
            yield Member(Student(f"number:{names.number_key(number)}", name or number, number), row)
        elif not lms and _is_a_name(name):
            yield Member(Student(f"roster:{fold(name)}", name), row)


def _names(table: Table) -> list[str]:
    """Each row's name, or its file's name in a sheet of times that has no other."""
    columns = (table.column(name) for name in ("name", "first_name", "last_name", "file"))
    return [
        full or f"{first} {last}".strip() or split_suffix(file.rpartition("/")[2])[0]
        for full, first, last, file in zip(*columns, strict=True)
    ]


def _number(table: Table, row: int, cell: str, name: str) -> str | None:
    """A row's student number: from its own column, or else from the name, as under `Nama/NIM`."""
    if cell != name and any(map(str.isdecimal, cell)):
        return _whole(table, row, cell)
    return names.student_number(name)


def _is_a_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and fold(text).partition(" ")[0] not in words("footer")


def _whole(table: Table, row: int, number: str) -> str:
    """A number as it was typed, before a spreadsheet formatted it."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", number, re.IGNORECASE):
        fix = "Format the column as text and enter the numbers again."
        raise table.error(row, f"a spreadsheet has rounded the number to {number}. {fix}")
    if re.fullmatch(r"\d{1,3}(,\d{3})+", number):
        return number.replace(",", "")
    return re.sub(r"^(\d+)[.,]00?$", r"\1", number)


def _with_guessed_columns(table: Table) -> Table:
    """Where no header says so, the numbers and the names are known by what their columns hold."""
    columns = [[clean(cell) for cell in column] for column in zip(*table.rows, strict=True)]
    header = table.header + [""] * (len(columns) - len(table.header))
    numbered = [at for at, cells in enumerate(columns) if _holds_numbers(cells, bool(table.header))]
    if not table.header and len(numbered) != 1:
        raise UserError(f"{table.path} has no header row with a column such as NIM, Nama or Name. Add one.")
    if len(numbered) == 1 and not (table.columns("number") or table.columns("id") or lms_of(table)):
        header[numbered[0]] = "student number"
    named = [at for at, cells in enumerate(columns) if _holds_names(cells)]
    if named and not any(_names(table)) and not lms_of(table):
        header[named[0]] = "name"
    return replace(table, header=header)


def _holds_numbers(cells: Sequence[str], has_header: bool) -> bool:
    """Whether a column holds student numbers. Under an unknown header, phones and dates do not count."""
    is_doubtful = len(set(cells)) < len(cells) or any(map(_NOT_A_STUDENT_NUMBER.fullmatch, cells))
    return all(map(_STUDENT_NUMBER.fullmatch, cells)) and not (has_header and is_doubtful)


def _holds_names(cells: Sequence[str]) -> bool:
    is_text = all(len(cell) > 1 and "@" not in cell and not any(map(str.isdecimal, cell)) for cell in cells)
    return is_text and 2 * len(set(cells)) > len(cells)
