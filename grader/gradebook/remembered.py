"""The options that an output folder keeps from one `grade` to the next."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.errors import UserError
from grader.files import write_whole
from grader.gradebook.book import HOME, Gradebook, stored_name
from grader.gradebook.database import FILE_NAME
from grader.gradebook.records import digest, dump

_MEMO = "options"
_COPIES = Path(".work", "rosters")


@dataclass(frozen=True)
class Remembered:
    language: str | None = None  # only one that was asked for, so that `course.yaml` decides until then
    rosters: dict[str, str] = field(default_factory=dict)  # by the path that was graded
    copies: dict[str, str] = field(default_factory=dict)  # of each roster, relative to the output folder


def remembered(out: Path) -> Remembered:
    if not (out / FILE_NAME).is_file():
        return Remembered()
    with Gradebook(out) as book:
        _follow_a_move(book)
        return book.recalled(Remembered, _MEMO)


def remember(book: Gradebook, path: Path, roster: Path | None, language: str | None) -> None:
    out, before = book.path.parent, book.recalled(Remembered, _MEMO)
    rosters, copies = dict(before.rosters), dict(before.copies)
    if roster:
        name = rosters[stored_name(path)] = stored_name(roster)
        copies[name] = (_COPIES / digest(name) / Path(name).name).as_posix()
        write_whole(out / copies[name], roster.read_bytes())
    book.remember(_MEMO, Remembered(language or before.language, rosters, copies))
    book.remember(HOME, stored_name(out))


def roster_of(out: Path, path: Path) -> Path | None:
    """The roster that `path` was last graded with, or the copy of it if that is gone."""
    before = remembered(out)
    name = before.rosters.get(stored_name(path))
    if name is None:
        return None
    copy = [out / before.copies[name]] if name in before.copies else []
    for file in Path(name), *copy, Path(Path(name).name):
        if file.is_file():
            return file
    raise UserError(f"This class was graded with {name}, which is gone. Give its roster with --roster.")


def roster_of_same_class(out: Path, content_hashes: Iterable[str]) -> Path | None:
    """A class that was downloaded again under another name is known by the work that has not changed."""
    if not remembered(out).rosters:
        return None
    with Gradebook(out) as book:
        origins = {work.content_hash: Path(work.origin) for work in book.works.current().values()}
        unread = {
            result.content_hash for result in book.automatic_results().values() if result.basis == "nothing"
        }
    same = {origins[each] for each in content_hashes if each in origins and each not in unread}
    rosters = {roster_of(out, origin) for origin in same} - {None}
    return rosters.pop() if len(rosters) == 1 else None


def _follow_a_move(book: Gradebook) -> None:
    """After the course's folder was moved, the stored paths lead to where the files are now."""
    here = stored_name(book.path.parent)
    if book.recall(HOME) in (None, dump(here)):
        return

    def located(name: str) -> str:
        return name and stored_name(book.located(Path(name)))

    with book.transaction():
        before = book.recalled(Remembered, _MEMO)
        rosters = {located(path): located(roster) for path, roster in before.rosters.items()}
        copies = {located(roster): copy for roster, copy in before.copies.items()}
        for work in book.works.all().values():
            book.works.update(replace(work, origin=located(work.origin)))
        book.remember(_MEMO, replace(before, rosters=rosters, copies=copies))
        book.remember(HOME, here)
