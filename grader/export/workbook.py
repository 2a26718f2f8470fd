"""A course's grades as a formatted xlsx: the course, each assignment by check, and what is not final."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

import xlsxwriter

from grader.checks.model import Result
from grader.export.course import Person, people_of
from grader.export.model import Export, comments, scaled
from grader.intake.roster import Member
from grader.language import Translator


@dataclass(frozen=True)
class Held:
    """A cell that is left blank, and tinted, until a person has decided."""


Cell = str | float | Held | None
Rows = list[list[Cell]]


def workbook(results: Sequence[Result], roster: Sequence[Member], translate: Translator) -> Export:
    export, people = Export(), people_of(results, roster)
    maxima = {
        name: _maximum([each for each in results if each.assignment == name])
        for name in sorted({each.assignment for each in results if each.assignment})
    }
    sheets = [(translate("export.sheet_course"), _course(people, maxima, export, translate))]
    sheets += [(name, _assignment(people, name, most, translate)) for name, most in maxima.items()]
    if export.held:
        header: list[Cell] = [translate(f"export.{key}") for key in ("name", "assignment", "reason")]
        held: Rows = [[each.student, each.assignment, translate(each.text)] for each in export.held]
        sheets.insert(1, (translate("export.sheet_held"), [header, *held]))
    export.content = _written(sheets)
    return export


def _maximum(results: Sequence[Result]) -> float:
    """Work that could not be checked is marked out of 100, whatever the rubric's total."""
    checked = [each for each in results if each.basis != "nothing"]
    return max(each.max_score for each in checked or results)


def _course(
    people: Sequence[Person], maxima: dict[str, float], export: Export, translate: Translator
) -> Rows:
    columns = [*maxima.items(), (translate("export.total"), float(sum(maxima.values())))]
    rows: Rows = [[*_who(translate), *(_out_of(name, most, translate) for name, most in columns)]]
    for person in people:
        finals = {name: export.final(results) for name, results in person.results.items()}
        cells: dict[str | None, Cell] = {
            name: scaled(each, maxima.get(name or "")) if each else Held() for name, each in finals.items()
        }
        scores = [cell for cell in cells.values() if isinstance(cell, int | float)]
        export.count += len(scores)
        total: Cell = Held() if len(scores) < len(finals) else round(sum(scores), 2) if scores else None
        rows.append([*_named(person), *map(cells.get, maxima), total])
    return rows


def _assignment(people: Sequence[Person], name: str, most: float, translate: Translator) -> Rows:
    graded = [(person, result) for person in people for result in person.results.get(name, ())]
    checks = {check.id: check for _, result in graded for check in result.checks}
    titles = [_out_of(translate(check.title), check.max_points, translate) for check in checks.values()]
    ending = [translate(f"export.{key}") for key in ("late", "comments", "file")]
    rows: Rows = [[*_who(translate), translate("export.score"), *titles, *ending]]
    for person, result in graded:
        points: dict[str, Cell] = {check.id: check.points for check in result.checks}
        points |= {check.id: Held() for check in result.open_checks}
        is_final = not result.awaits_person and len(person.results[name]) == 1
        start: list[Cell] = [*_named(person), scaled(result, most) if is_final else Held()]
        late = round(100 * result.late_penalty, 2) or None
        rows.append(
            [*start, *map(points.get, checks), late, "\n".join(comments(result, translate)), result.source]
        )
    return rows


def _who(translate: Translator) -> list[Cell]:
    return [translate("export.number"), translate("export.name")]


def _named(person: Person) -> list[Cell]:
    student = person.student
    return [student.number, student.name if student.number else student.label]


def _out_of(title: str, most: float, translate: Translator) -> str:
    return f"{title} ({translate.number(most, 2)})"


def _written(sheets: Sequence[tuple[str, Rows]]) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "bg_color": "#DDE5EE", "text_wrap": True, "valign": "top"})
        text, held = book.add_format({"num_format": "@"}), book.add_format({"bg_color": "#FFE9A8"})
        taken: set[str] = set()
        for name, rows in sheets:
            sheet = book.add_worksheet(_sheet_name(name, taken))
            for at, row in enumerate(rows):
                for column, cell in enumerate(row):
                    if isinstance(cell, Held):
                        sheet.write_blank(at, column, None, held)
                    elif isinstance(cell, str):  # never as a formula, a link or a number
                        sheet.write_string(at, column, cell, text if at else heading)
                    elif cell is not None:
                        sheet.write_number(at, column, cell)
            for column in range(len(rows[0])):
                widest = max(
                    (len(cell) for row in rows[1:] if isinstance(cell := row[column], str)), default=0
                )
                sheet.set_column(column, column, min(70, max(16, widest + 2)))
            sheet.set_row(0, 48 if any(len(str(cell)) > 16 for cell in rows[0]) else None)
            sheet.freeze_panes(1, 2)
            sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
    return content.getvalue()


def _sheet_name(name: str, taken: set[str]) -> str:
    """Excel wants at most 31 characters, none of a few signs, and no name twice."""
    name = re.sub(r"[][:*?/\\']", "-", name)[:31]
    if name.casefold() in taken:
        name = f"{name[:27]} {len(taken)}"
    taken.add(name.casefold())
    return name
