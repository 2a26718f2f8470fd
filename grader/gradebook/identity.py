"""Which stored result a newly graded submission takes the place of."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath

from grader.checks.model import Result
from grader.intake.model import Student
from grader.intake.namesakes import told_apart
from grader.language import Message, say

Key = tuple[str, str]  # the assignment (empty when not recognised) and `Student.key`
NAMESAKE = " @"  # in the key of a second student of one name, before a number


@dataclass(frozen=True)
class Entry:
    result: Result
    origin: str  # the path that was graded

    @property
    def file(self) -> Path:
        origin = Path(self.origin)
        return origin if origin.name == self.result.source else origin / self.result.source


def key_of(result: Result) -> Key:
    return result.assignment or "", result.student.key


def apart_from_namesakes(results: Sequence[Result], origin: str, stored: dict[Key, Entry]) -> list[Result]:
    """A name alone does not make one section's `ani.ipynb` a new attempt at another section's."""
    namesakes = _by_name(stored)
    # A class that was moved or downloaded again is known by the work that has not changed.
    same_class = {origin} | {
        old.origin
        for new in results
        for old in namesakes[key_of(new)]
        if old.result.content_hash == new.content_hash and old.result.basis != "nothing"
    }

    def key_for(new: Result) -> str:
        earlier, file = namesakes[key_of(new)], Entry(new, origin).file
        own = [old for old in earlier if old.file == file or old.result.content_hash == new.content_hash]
        if own := own or [old for old in earlier if old.origin in same_class]:
            return min(own, key=lambda old: old.file != file).result.student.key
        numbered = (f"{new.student.key}{NAMESAKE}{number}" for number in count(2))
        taken = {old.result.student.key for old in earlier}
        return next(key for key in numbered if key not in taken) if earlier else new.student.key

    return [
        new
        if new.student.number or new.student.lms_id
        else replace(new, student=replace(new.student, key=key_for(new)))
        for new in results
    ]


def with_distinct_keys(results: Sequence[Result], stored: dict[Key, Entry]) -> list[Result]:
    """Two files under one student's key both get a result. The one already stored keeps the key."""

    def seniority(result: Result) -> tuple[bool, bool, str]:
        old = stored[key_of(result)].result if key_of(result) in stored else result
        return old.content_hash != result.content_hash, old.source != result.source, result.source

    distinct: dict[Key, Result] = {}
    for result in sorted(results, key=seniority):
        if key_of(result) in distinct:
            student = replace(result.student, key=f"{result.student.key} ({result.source})")
            result = replace(result, student=student)
        distinct[key_of(result)] = result
    return list(distinct.values())


def former_keys(
    results: Sequence[Result], origin: str, stored: dict[Key, Entry], marked: set[Key]
) -> dict[Key, Key]:
    """The earlier key of each result that was renamed, matched to a roster or given another assignment."""
    current = {key_of(result) for result in results}
    unseen = {key: old.result for key, old in stored.items() if key not in current}
    gone = {key: old for key, old in unseen.items() if _same_place(stored[key], origin)}
    former: dict[Key, Key] = {}

    def match(trait: Callable[[Result], Hashable], among: dict[Key, Result]) -> None:
        candidates = defaultdict(list)
        for key, old in among.items():
            candidates[trait(old)].append(key)
        for new in results:
            if key_of(new) not in stored and key_of(new) not in former:
                keys = [key for key in candidates[trait(new)] if key in unseen and _may_be(among[key], new)]
                if len(keys) == 1:
                    former[key_of(new)] = keys[0]
                    del unseen[keys[0]]

    match(lambda result: (result.assignment, result.source, result.content_hash), unseen)
    match(lambda result: (result.assignment, result.source), gone)
    match(lambda result: (result.assignment, result.content_hash), gone)
    # Marks belong to their assignment, so a result that has some stays where it is.
    movable = {key: old for key, old in gone.items() if key not in marked or not old.assignment}
    match(lambda result: (result.source, result.content_hash), movable)
    match(lambda result: result.source, {key: old for key, old in movable.items() if not old.assignment})
    return former


def withdrawn_keys(results: Sequence[Result], origin: str, stored: dict[Key, Entry]) -> set[Key]:
    """Results whose file now counts under another key, or was taken out of the class's folder.

    A folder that holds none of its earlier work is an inbox for late files, and withdraws nothing.
    """
    current = {key_of(result) for result in results}
    files = {(result.source, result.content_hash) for result in results}
    here = {key: old.result for key, old in stored.items() if old.origin == origin}
    still_here = {key for key, old in here.items() if (old.source, old.content_hash) in files}
    whole_class = {assignment for assignment, _ in still_here} if origin and Path(origin).is_dir() else set()
    in_class = {key: Path(origin, old.source) for key, old in here.items() if key[0] in whole_class}
    removed = {key for key, file in in_class.items() if not file.exists()}
    # A folder that was taken for a class may turn out to be one student's, or the reverse.
    sources = {PurePosixPath(result.source) for result in results}
    folders = {folder for source in sources for folder in source.parents}
    regrouped = {
        key
        for key, old in here.items()
        if (source := PurePosixPath(old.source)) in folders or sources.intersection(source.parents)
    }
    return (still_here | removed | regrouped) - current


def with_distinctions(entries: dict[Key, Entry]) -> dict[Key, Student]:
    """Each result's student, told apart from any namesake in that assignment."""
    by_assignment = defaultdict(list)
    for key in entries:
        by_assignment[key[0]].append(key)
    students: dict[Key, Student] = {}
    for keys in by_assignment.values():
        found = told_apart([entries[key].result.student for key in keys], [entries[key].file for key in keys])
        students.update(zip(keys, found, strict=True))
    return students


def namesake_notes(origin: str, stored: dict[Key, Entry]) -> Iterator[Message]:
    for entries in _by_name(stored).values():
        if len(entries) > 1 and any(entry.origin == origin for entry in entries):
            files = [str(entry.file) for entry in entries]
            yield say("review.namesakes", student=entries[0].result.student.name, files=files)


def _by_name(stored: dict[Key, Entry]) -> dict[Key, list[Entry]]:
    entries = defaultdict(list)
    for (assignment, student), entry in stored.items():
        entries[assignment, student.partition(NAMESAKE)[0]].append(entry)
    return entries


def _same_place(old: Entry, origin: str) -> bool:
    """Whether the old file would have been seen now, had it kept its name.

    Otherwise the same content is a classmate's copy, which must not take the result or its marks.
    """
    before = Path(old.origin)
    was_alone = before.name == old.result.source and before.parent == Path(origin).parent
    return old.origin == origin or (was_alone and not before.exists())


def _may_be(old: Result, new: Result) -> bool:
    """Two accounts are two people. So are two numbers, unless they are on the same work."""
    accounts = {old.student.lms_id, new.student.lms_id} - {None}
    numbers = {old.student.number, new.student.number} - {None}
    return len(accounts) < 2 and (len(numbers) < 2 or old.content_hash == new.content_hash)
