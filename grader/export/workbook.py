"""A course's grades as a formatted xlsx: the course, each assignment by check, and what is not final."""

from collections.abc import Sequence

from grader.checks.model import Result
from grader.course.term import Term
from grader.export.cells import Cell, Held, Rows, Sheet, as_xlsx
from grader.export.course import Person, people_of
from grader.export.course_sheet import CourseSheet, out_of, who, who_header
from grader.export.model import Export, comments, scaled
from grader.export.term import scheme_of
from grader.intake.roster import Member
from grader.language import Translator, say


def workbook(
    results: Sequence[Result], roster: Sequence[Member], term: Term | None, translate: Translator
) -> Export:
    export, people = Export(), people_of(results, roster)
    maxima = {
        name: _maximum([each for each in results if each.assignment == name])
        for name in sorted({each.assignment for each in results if each.assignment})
    }
    if len(maxima) > 1 and not term:
        export.advice.append(say("export.no_term"))
    scheme = scheme_of(term, maxima) if term and maxima else None
    sheets = CourseSheet(people, maxima, scheme, export, translate).sheets()
    if export.held:
        header: list[Cell] = [translate(f"export.{key}") for key in ("name", "assignment", "reason")]
        held: Rows = [[each.student, each.assignment, translate(each.text)] for each in export.held]
        sheets.append(Sheet(translate("export.sheet_held"), [header, *held]))
    sheets += [Sheet(name, _assignment(people, name, most, translate)) for name, most in maxima.items()]
    export.content = as_xlsx(sheets)
    return export


def _maximum(results: Sequence[Result]) -> float:
    """The rubric's total. Work that could not be checked is out of 100, so it is passed over."""
    checked = [each for each in results if each.basis != "nothing"]
    return max(each.max_score for each in checked or results)


def _assignment(people: Sequence[Person], name: str, most: float, translate: Translator) -> Rows:
    graded = [(person, result) for person in people for result in person.results.get(name, ())]
    checks = {check.id: check for _, result in graded for check in result.checks}
    titles = [out_of(translate(check.title), check.max_points, translate) for check in checks.values()]
    ending = [translate(f"export.{key}") for key in ("late", "comments", "file")]
    rows: Rows = [[*who_header(translate), translate("export.score"), *titles, *ending]]
    for person, result in graded:
        points: dict[str, Cell] = {check.id: check.points for check in result.checks}
        points |= {check.id: Held() for check in result.open_checks}
        is_final = not result.awaits_person and len(person.results[name]) == 1
        start: list[Cell] = [*who(person), scaled(result, most) if is_final else Held()]
        late = round(100 * result.late_penalty, 2) or None
        rows.append(
            [*start, *map(points.get, checks), late, "\n".join(comments(result, translate)), result.source]
        )
    return rows
