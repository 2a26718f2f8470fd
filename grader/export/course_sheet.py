"""The workbook's first sheet: a row for each student, with every assignment's score and the term's grade."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from xlsxwriter.utility import xl_range

from grader.export.cells import Absent, Cell, Formula, Held, Rows, Sheet
from grader.export.course import Doubles, Person
from grader.export.model import Export, Remark, scaled
from grader.export.term import Scheme
from grader.export.term_columns import TermColumns
from grader.language import Message, Translator, say

FIRST_SCORE = 2  # the column after the student's number and name


@dataclass
class CourseSheet:
    people: Sequence[Person]
    maxima: Mapping[str, float]  # of each graded assignment
    scheme: Scheme | None  # None when the course has no term
    export: Export  # is told what is not final
    translate: Translator

    def __post_init__(self) -> None:
        self._doubles = Doubles(self.people)
        labs = self.scheme.labs if self.scheme else ()
        self._counted = {lab.name for lab in labs}
        self._ungraded = {lab.name: lab.out_of for lab in labs if lab.name not in self.maxima}

    def sheets(self) -> list[Sheet]:
        """The course's sheet, followed by the sheet of the term's rules if there are any."""
        t = self.translate
        columns = [
            *self.maxima.items(),
            (t("export.total"), sum(self.maxima.values())),
            *self._ungraded.items(),
        ]
        header: list[Cell] = [*who_header(t), *(out_of(name, most, t) for name, most in columns)]
        places = {name: at for at, (name, _) in enumerate(columns, FIRST_SCORE)}
        term = self.scheme and TermColumns(self.scheme, places, len(header), t)
        rows: Rows = [header + term.header() if term else header]
        for row, person in enumerate(self.people, 2):
            cells = self._cells(person)
            rows.append([*who(person), *cells.values(), _total(row, [*cells.values()])])
            rows[-1] += [Held() for _ in self._ungraded] + (term.cells(row, _scores(cells)) if term else [])
        self.export.advice += self._advice() if term else []
        return [Sheet(t("export.sheet_course"), rows), *([term.rules()] if term else [])]

    def _cells(self, person: Person) -> dict[str, Cell]:
        finals = {name: self.export.final(results) for name, results in person.results.items()}
        self.export.count += sum(map(bool, finals.values()))
        cells: dict[str, Cell] = {}
        for name, most in self.maxima.items():
            if name in finals:
                cells[name] = scaled(final, most) if (final := finals[name]) else Held()
            else:
                cells[name] = self._not_handed_in(person, name) if name in self._counted else None
        return cells

    def _not_handed_in(self, person: Person, name: str) -> Cell:
        """A zero for missing work, or a held cell if it may be here under another name or assignment."""
        if None in person.results:
            why = say("export.no_assignment", file=person.results[None][0].source)
        elif double := self._doubles.who_handed_in(name, person):
            why = say("export.may_be_same", name=double.student.label)
        else:
            self.export.notes.append(Remark(person.student.label, name, say("export.zero")))
            return Absent()
        self.export.held.append(Remark(person.student.label, name, why))
        return Held()

    def _advice(self) -> Iterator[Message]:
        if self._ungraded:
            yield say("export.no_results", names=list(self._ungraded))
        if unweighted := [name for name in self.maxima if name not in self._counted]:
            yield say("export.no_weight", names=unweighted)
        if not self._ungraded and not any(person.is_listed for person in self.people):
            yield say("export.no_roster")


def _scores(cells: Mapping[str, Cell]) -> dict[str, float]:
    zeroed = {name: 0.0 if isinstance(cell, Absent) else cell for name, cell in cells.items()}
    return {name: cell for name, cell in zeroed.items() if isinstance(cell, int | float)}


def _total(row: int, cells: Sequence[Cell]) -> Cell:
    """The formula for a student's total, which stays blank until each held grade is filled in."""
    if not cells:
        return None
    scores = [cell for cell in cells if isinstance(cell, int | float)]
    span = xl_range(row - 1, FIRST_SCORE, row - 1, FIRST_SCORE + len(cells) - 1)
    needed = sum(cell is not None for cell in cells)
    value = round(sum(scores), 2) if needed and Held() not in cells else ""
    return Formula(f'IF(COUNT({span})<{needed or 1},"",SUM({span}))', value)


def who_header(translate: Translator) -> list[Cell]:
    return [translate("export.number"), translate("export.name")]


def who(person: Person) -> list[Cell]:
    student = person.student
    return [student.number, student.name if student.number else student.label]


def out_of(title: str, most: float, translate: Translator) -> str:
    return f"{title} ({translate.number(most, 2)})"
