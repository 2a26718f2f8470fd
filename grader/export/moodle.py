"""Moodle's grading worksheet and its zip of feedback files."""

import html
import io
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from grader.checks.model import Result
from grader.errors import UserError
from grader.export.filling import Filling
from grader.export.model import Export, comments, scaled
from grader.feedback.paths import PAGE_NAME
from grader.feedback.sheets import as_text
from grader.intake.times import status_says
from grader.intake.words import fold, words
from grader.language import Translator, say


def fill_worksheet(
    path: Path, results: Sequence[Result], assignment: str | None, translate: Translator
) -> Export:
    expected = (
        "a Moodle grading worksheet: it needs the columns Identifier and Grade, in English or Indonesian"
    )
    sheet = Filling(path, "moodle", expected)
    table = sheet.table
    if table.columns("scale"):
        raise UserError(f"{path} is graded on a scale of words. Set the assignment's grade type to Point.")
    found = sheet.assignments(results)
    if assignment is None and len(found) > 1:
        raise UserError(
            f"The students in {path} have results for {', '.join(found)}. Choose with --assignment."
        )
    commented = table.columns("comments")[:1]
    changeable, statuses = table.column("changeable"), table.column("status")
    for row, result in sheet.finals(results, assignment or next(iter(found), None)):
        if fold(changeable[row]) in words("no"):  # Moodle would skip the row without a word
            sheet.export.hold(result, say("export.grade_locked"))
            continue
        _put_grade(sheet, row, result, statuses[row])
        for column in commented:
            table.rows[row][column] = _with_comments(table.rows[row][column], comments(result, translate))
    # Moodle reads a row's date of grading in English only, and skips a graded row whose date is unread.
    sheet.export.advice = [say("export.moodle_advice")] if sheet.export.count else []
    return sheet.finished(read_back=commented, encoding="utf-8-sig")


def _put_grade(sheet: Filling, row: int, result: Result, status: str) -> None:
    maxima = sheet.table.columns("maximum")
    maximum = sheet.number(row, maxima[0]) if maxima else None
    grade = scaled(result, maximum)
    if maximum and grade > maximum:  # Moodle would skip it
        sheet.export.note(result, say("export.capped", grade=grade, maximum=maximum))
        grade = maximum
    for topic in ("status_draft", "status_locked"):
        if status_says(status, topic):
            sheet.export.note(result, say(f"export.{topic}"))
    # In Indonesian the marker's column has the same header as the grade's, and comes first.
    sheet.put(row, max(sheet.table.columns("grade")), result, grade)


def _with_comments(existing: str, written: list[str]) -> str:
    """Add comments to the existing one. Moodle replaces its comment with the cell, shown as HTML."""
    lines = [as_text(html.escape(text, quote=False)).replace("\n", "<br>") for text in written]
    return "<br>".join(filter(None, [existing, *(line for line in lines if line not in existing)]))


def feedback_zip(pages: Sequence[tuple[Result, Path]]) -> Export:
    """The pages of one assignment, each under the name that Moodle gave its student's files."""
    by_id: dict[str | None, list[tuple[Result, Path]]] = defaultdict(list)
    for result, page in pages:
        by_id[result.student.lms_id].append((result, page))
    export, packed = Export(), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for same in by_id.values():
            if final := export.final([result for result, _ in same]):
                # Versions before 4.1 need the last underscore, and later ones accept it.
                name = f"{final.student.lms_prefix}_assignsubmission_file_/{PAGE_NAME}"
                archive.writestr(name, same[0][1].read_bytes())
                export.count += 1
    export.content = packed.getvalue()
    return export
