"""An assistant's word on whether two works are one student's."""

from collections.abc import Collection
from pathlib import Path

from grader.errors import UserError
from grader.gradebook.book import Gradebook
from grader.gradebook.identity import Work

CODE_LENGTH = 8  # of the start of a work's id, by which a person names it


def tie(book: Gradebook, old: Work, current: Work) -> None:
    """The marks of `old` count for `current` from now on, and a result that `old` has goes."""
    with book.transaction():
        book.works.set_aside(old)
        book.works.tie(old.id, current.id)
        book.works.settle()


def keep_apart(book: Gradebook, old: Work, current: Work) -> None:
    """They are two students, so `old` gets back the result that `current` took the place of."""
    with book.transaction():
        book.works.tie(old.id, None)
        book.works.deny(old.id, current.id)
        book.works.settle()
        if all(doubt.held.id != old.id for doubt in book.works.doubts()):  # or it may yet be another's
            book.works.bring_back(book.works.all()[old.id])
            book.works.settle()


def ask_again(book: Gradebook, old: Work, current: Work) -> None:
    """Undoes either answer."""
    with book.transaction():
        book.works.set_aside(book.works.all()[old.id])
        book.works.update(old)
        book.works.tie(old.id, None)
        book.works.deny(old.id, current.id, is_denied=False)
        book.works.settle()


def work_named(name: str, among: Collection[Work], assignment: str | None) -> Work:
    """By its file as `grades.csv` names it, its path, its student, or the code that the lists give it."""
    path = Path(name).resolve()
    found = [
        work
        for work in among
        if assignment is None or work.assignment in ("", assignment)
        if work.file == path
        or name in (work.source, work.student.name, work.student.label, work.id[:CODE_LENGTH])
    ]
    if not found:
        raise UserError(f"No work is named {name}. `grades.csv` and `grade marks unmatched` list them.")
    if len(found) > 1:
        listed = "".join(
            f"\n  {it.id[:CODE_LENGTH]}  {it.assignment or '?'}: {str(it.file)!r}" for it in found
        )
        raise UserError(f"{name} fits several works. Give its code, its whole path, or --assignment:{listed}")
    return found[0]
