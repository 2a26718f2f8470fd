"""The options that an output folder keeps from one `grade` to the next."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from grader.gradebook.book import FILE_NAME, Gradebook
from grader.gradebook.records import dump, load

_MEMO = "options"


@dataclass(frozen=True)
class Remembered:
    language: str | None = None  # only one that was asked for, so that `course.yaml` decides until then
    rosters: dict[str, str] = field(default_factory=dict)  # by the path that was graded

    def roster_of(self, path: Path) -> Path | None:
        roster = self.rosters.get(_name(path))
        return Path(roster) if roster and Path(roster).is_file() else None


def remembered(out: Path) -> Remembered:
    if not (out / FILE_NAME).is_file():
        return Remembered()
    with Gradebook(out) as book:
        return _recall(book)


def remember(book: Gradebook, path: Path, roster: Path | None, language: str | None) -> None:
    before = _recall(book)
    rosters = before.rosters | ({_name(path): _name(roster)} if roster else {})
    book.remember(_MEMO, Remembered(language or before.language, rosters))


def roster_of_same_class(out: Path, content_hashes: Iterable[str]) -> Path | None:
    """A class that was downloaded again under another name is known by the work that has not changed."""
    before = remembered(out)
    if not before.rosters:
        return None
    with Gradebook(out) as book:
        read = (entry for entry in book.entries().values() if entry.result.basis != "nothing")
        origins = {entry.result.content_hash: Path(entry.origin) for entry in read}
    rosters = {before.roster_of(origins[each]) for each in content_hashes if each in origins} - {None}
    return rosters.pop() if len(rosters) == 1 else None


def _recall(book: Gradebook) -> Remembered:
    return load(Remembered, book.recall(_MEMO) or b"{}")


def _name(path: Path) -> str:
    """As it will be read back: a path may hold bytes that are not text."""
    return load(str, dump(str(path.resolve())))
