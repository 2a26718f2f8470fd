"""The class list: a plain roster, a Moodle worksheet or a Canvas gradebook."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from grader.errors import UserError
from grader.intake import names
from grader.intake.dates import read_moment
from grader.intake.model import Student
from grader.intake.sheet import Table, clean, read_tables
from grader.intake.words import fold, words


@dataclass(frozen=True)
class Member:
    student: Student
    row: int  # its position in the table
    group: str = ""
    submitted: datetime | None = None


def read_roster(path: Path) -> list[Member]:
    tables = read_tables(path)
    tables = [table for table in tables if table.header] or [_with_guessed_header(tables[0])]
    found: dict[str, Member] = {}
    for table in tables:
        times = table.column("submitted")
        for member in members_of(table):
            student = member.student
            earlier = found.get(student.key)
            if earlier and fold(earlier.student.name) != fold(student.name):
                both = f"{earlier.student.name} and {student.name}"
                raise table.error(member.row, f"{both} have the same number. Correct one of them.")
            if earlier and not (student.number or student.lms_id):  # namesakes stay two people
                member = replace(member, student=replace(student, key=f"{student.key}#{len(found)}"))
            found[member.student.key] = replace(member, submitted=_time(table, member.row, times[member.row]))
    if not found:
        raise UserError(f"{path} lists no students. It needs a column such as NIM, Nama or Name.")
    return list(found.values())


def lms_of(table: Table) -> Literal["moodle", "canvas"] | None:
    if table.columns("identifier") and table.columns("grade"):
        return "moodle"
    first = [fold(cell) for cell in table.header[:8]]
    return "canvas" if {"id", "section"} <= set(first) and {"student", "lastname"} & set(first) else None


def members_of(table: Table) -> Iterator[Member]:
    lms = lms_of(table)
    ids = table.column("identifier" if lms == "moodle" else "id")
    numbers = table.column("number") if lms or table.columns("number") else ids
    parts = zip(table.column("name"), table.column("first_name"), table.column("last_name"), strict=True)
    groups = table.column("group")
    for row, (full, first, last) in enumerate(parts):
        name, number = full or f"{first} {last}".strip(), numbers[row]
        lms_id = _whole(table, row, ids[row]).split()[-1:] if lms else []
        lms_id = re.findall(r"\d+$", "".join(lms_id))
        number = _whole(table, row, number) if re.search(r"\d", number) else ""
        if (lms and not lms_id) or not (lms_id or number or _is_a_name(name)):
            continue  # Canvas's `Points Possible`, a total, a signature
        number = number or names.student_number(name) or ""
        key = f"number:{names.number_key(number)}" if number else f"roster:{fold(name)}"
        student = Student(key, name or ids[row] or number, number or None)
        if lms:
            student = replace(student, key=f"{lms}:{lms_id[0]}", lms_id=lms_id[0], lms=lms)
        yield Member(student, row, groups[row] if lms == "moodle" else "")


def _is_a_name(text: str) -> bool:
    return bool(re.search(r"[^\W\d]", text)) and fold(text).partition(" ")[0] not in words("footer")


def _whole(table: Table, row: int, number: str) -> str:
    """A number as it was typed, before a spreadsheet formatted it."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", number, re.IGNORECASE):
        fix = "Format the column as text and enter the numbers again."
        raise table.error(row, f"a spreadsheet has rounded the number to {number}. {fix}")
    if re.fullmatch(r"\d{1,3}(,\d{3})+", number):
        return number.replace(",", "")
    return re.sub(r"^(\d+)[.,]00?$", r"\1", number)


def _time(table: Table, row: int, text: str) -> datetime | None:
    try:
        return read_moment(text, needs_time=True) if text.strip("-–") else None
    except ValueError as error:
        raise table.error(row, f"{error}. The worksheet as Moodle wrote it needs no change.") from None


def _with_guessed_header(table: Table) -> Table:
    """A bare list: the column of long numbers, and the column of words."""
    header = []
    for column in zip(*table.rows, strict=True):
        cells = [clean(cell) for cell in column]
        if all(re.fullmatch(r"[A-Za-z]{0,2}\d[\w.]{4,}", cell) for cell in cells):
            header.append("student number")
        else:
            header.append("name" if all(re.fullmatch(r"[^\d@]{2,}", cell) for cell in cells) else "")
    if header.count("student number") != 1:
        raise UserError(f"{table.path} has no header row with a column such as NIM, Nama or Name. Add one.")
    return replace(table, header=header)
