"""Reads format 1, in which marks were stored under a student's key and belonged to no work."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from grader.checks.model import Result
from grader.gradebook.database import SCHEMA, Database
from grader.gradebook.identity import Key, Work
from grader.gradebook.marks import Mark
from grader.gradebook.records import digest, dump, load
from grader.gradebook.works import Works
from grader.intake.model import Student


def upgrade(database: Database) -> None:
    """Every mark goes on counting for the result that it counted for."""
    results = database.execute("SELECT origin, result FROM results ORDER BY rowid").fetchall()
    former = database.execute("SELECT assignment, student, source FROM former_sources").fetchall()
    marks = [
        replace(database.read(Mark, data), assignment=assignment, student=student)
        for assignment, student, data in database.execute(
            "SELECT assignment, student, mark FROM marks ORDER BY rowid"
        )
    ]
    for statement in *(f"DROP TABLE {name}" for name in ("results", "marks", "former_sources")), *SCHEMA:
        database.execute(statement)
    works, heads = Works(database), dict[Key, Work]()
    for origin, data in results:
        with suppress(ValueError):  # its marks are held until the work is graded again
            result = load(Result, data)
            head = Work.of(result, origin)
            works.make_current(heads.setdefault(head.key, head), result)
    for assignment, student, source in former:
        if known := heads.get((assignment, student)):
            works.add(replace(Work(assignment, known.student, source, known.content_hash), head=known.id))
    marked, marks = works_of_marks(marks, heads)
    for work in marked:
        works.add(work)
    database.executemany("INSERT INTO marks VALUES (?, ?, ?)", [(m.id, m.work, dump(m)) for m in marks])
    works.settle()


def works_of_marks(marks: Iterable[Mark], heads: dict[Key, Work]) -> tuple[Sequence[Work], list[Mark]]:
    """The works that these marks were given on, and the marks with their work.

    A work is tied to the head of its key, if there is one. With none, a shared key ties nothing.
    """
    works, placed = {}, []
    for mark in marks:
        head, file = heads.get((mark.assignment, mark.student)), (mark.source, mark.content_hash)
        if head and file == (head.source, head.content_hash):
            work = head
        else:
            student = head.student if head else _student_of(mark)
            name = digest(mark.assignment, mark.student, file)
            work = Work(mark.assignment, student, *file, id=name, head=head.id if head else "")
        works[work.id] = work
        placed.append(replace(mark, work=work.id))
    return list(works.values()), placed


def _student_of(mark: Mark) -> Student:
    student = Student(mark.student, mark.student.rpartition(":")[2])
    match mark.student.split(":"):
        case ["moodle", name]:
            return replace(student, lms="moodle", lms_id=name)
        case ["canvas", name]:
            return replace(student, lms="canvas", lms_id=name)
    return student
