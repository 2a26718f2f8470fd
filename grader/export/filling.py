"""Filling in a sheet that an LMS gave, and leaving the rest of it as it was."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.checks.model import Result
from grader.errors import UserError
from grader.export.model import Export, Remark
from grader.feedback.sheets import as_text
from grader.intake.matching import Matcher
from grader.intake.namesakes import told_apart
from grader.intake.roster import lms_of, members_of
from grader.intake.sheet import Table, read_tables
from grader.language import say

_NUMBER = re.compile(r"-?\d[\d.,]*")


class Filling:
    def __init__(self, path: Path, lms: str, expected: str) -> None:
        table = next((each for each in read_tables(path) if lms_of(each) == lms), None)
        if table is None:
            raise UserError(f"{path} is not {expected}.")
        self.table: Table = table
        self.export = Export()
        members = list(members_of(table))
        students = told_apart([member.student for member in members])
        self._members = [replace(member, student=s) for member, s in zip(members, students, strict=True)]
        self._matcher = Matcher(self._members)

    def assignments(self, results: Sequence[Result]) -> list[str]:
        """The assignments for which someone on the sheet has a result."""
        listed = {each.assignment for each in results if self._matcher.match(each.student).members}
        if not listed:
            raise UserError(
                f"Nobody in {self.table.path} has a result here. Download the sheet of the class and "
                "assignment that were graded."
            )
        return sorted(filter(None, listed))

    def finals(self, results: Sequence[Result], assignment: str | None) -> Iterator[tuple[int, Result]]:
        """Each row that has a final result. Every other result of the assignment is held."""
        by_row: dict[int, list[Result]] = defaultdict(list)
        for result in results:
            for row in self._rows_of(result, wanted=result.assignment in (assignment, None)):
                by_row[row].append(result)
        for member in self._members:
            found = [each for each in by_row[member.row] if each.assignment in (assignment, None)]
            if not found:
                why = say("export.other_assignment" if by_row[member.row] else "export.no_result")
                self.export.notes.append(Remark(member.student.label, assignment, why))
            elif final := self.export.final([each for each in found if each.assignment] or found):
                yield member.row, replace(final, student=member.student)  # notes name the row, not its group

    def _rows_of(self, result: Result, *, wanted: bool) -> list[int]:
        """The sheet's rows for a result, several for a group. A `wanted` result with none is held."""
        match = self._matcher.match(result.student)
        rows = [] if match.partial else [member.row for member in match.members]
        if wanted and not rows:
            maybe = [member.student.label for member in match.doubts or match.members]
            self.export.hold(result, say("export.unsure", names=maybe) if maybe else say("export.no_row"))
        return rows

    def number(self, row: int, column: int) -> float | None:
        """Read a maximum grade, whose last mark is the decimal one: `100,00` or `1,000.00`."""
        text = self.table.rows[row][column].strip()
        if not text:
            return None
        if not _NUMBER.fullmatch(text) or re.search(r"[.,]\d{3}$", text):
            raise self.table.error(row, f"`{text}` is not a maximum grade. Write one like 100.00.")
        return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))

    def put(self, row: int, column: int, result: Result, grade: float) -> None:
        # Both systems read a dot as the decimal mark in every language. English Moodle cuts off at a comma.
        old, new = self.table.rows[row][column].strip(), f"{grade:.2f}"
        if old.upper() == "EX":
            self.export.hold(result, say("export.excused"))
            return
        if old and not re.fullmatch(rf"{re.escape(new.rstrip('0').rstrip('.'))}\.?0*", old.replace(",", ".")):
            self.export.note(result, say("export.replaced", old=old, new=new))
        self.table.rows[row][column] = new
        self.export.count += 1

    def finished(self, read_back: Collection[int], encoding: str) -> Export:
        """Write the sheet. Text is kept from running as a formula, except in the `read_back` columns."""
        sheet = io.StringIO()
        writer = csv.writer(sheet)
        writer.writerow(self.table.header)
        for row in self.table.rows:
            writer.writerow(
                cell if column in read_back or cell == "-" or _NUMBER.fullmatch(cell) else as_text(cell)
                for column, cell in enumerate(row[: len(self.table.header)])
            )
        self.export.content = sheet.getvalue().encode(encoding, errors="replace")
        return self.export
