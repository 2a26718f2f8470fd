"""Which files `grade export` makes from one or more output folders."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.checks.model import Result
from grader.course.term import Term
from grader.errors import UserError
from grader.export.canvas import fill_gradebook
from grader.export.model import Export
from grader.export.moodle import feedback_zip, fill_worksheet
from grader.export.workbook import workbook
from grader.feedback.paths import page_path
from grader.feedback.publish import republish
from grader.intake.roster import read_roster
from grader.language import Translator

WORKBOOK = "grades.xlsx"


@dataclass(frozen=True)
class Request:
    folders: Sequence[Path]
    assignment: str | None = None
    moodle: Path | None = None
    canvas: Path | None = None
    column: str | None = None
    roster: Path | None = None
    term: Term | None = None


def exports(request: Request, translate: Translator) -> dict[str, Export]:
    """Make each file, by name. Nothing is written yet, so a refusal leaves no half of an export."""
    folders = {folder.resolve(): folder for folder in request.folders}.values()
    pages = [(result, folder / page_path(result)) for folder in folders for result in republish(folder)]
    results = [result for result, _ in pages]
    chosen = _chosen(results, request.assignment)
    roster = read_roster(request.roster) if request.roster else []
    wanted = [each for each in results if each.assignment in (*chosen, None)]
    files = {WORKBOOK: workbook(wanted, roster, None if request.assignment else request.term, translate)}
    if request.moodle:
        files["moodle-worksheet.csv"] = fill_worksheet(request.moodle, results, request.assignment, translate)
    for name in chosen:
        if own := [
            (each, page) for each, page in pages if each.assignment == name and each.student.lms_prefix
        ]:
            files[f"moodle-feedback-{name}.zip"] = feedback_zip(own)
    if request.canvas:
        files["canvas-gradebook.csv"] = fill_gradebook(
            request.canvas, results, request.assignment, request.column
        )
    return files


def _chosen(results: Sequence[Result], assignment: str | None) -> list[str]:
    graded = sorted({each.assignment for each in results if each.assignment})
    if assignment and assignment not in graded:
        raise UserError(f"Nothing was graded as {assignment}. There are results for: {', '.join(graded)}.")
    return [assignment] if assignment else graded
