"""Which known work a newly graded one is, or takes the place of.

A mark belongs to the work that was marked. Works are tied into one family, and then share their marks, only
when that is sure: the content is the same and names no other student, the LMS's id is the same, or an
assistant says so. Keys, names and student numbers are guesses, so alone they only choose whom to ask about.
"""

import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Literal

from grader.checks.model import Result
from grader.intake.model import Student
from grader.intake.names import are_two_people, may_be_one_person, personal_words
from grader.intake.words import fold

Key = tuple[str, str]  # the assignment (empty when not recognised) and `Student.key`
State = Literal["current", "held", "removed"]
NAMESAKE = " @"  # in the key of a second student of one key, before a number
FEWEST_FOR_A_CLASS = 2


@dataclass(frozen=True)
class Work:
    """One version of what a student handed in, under one file name."""

    assignment: str
    student: Student
    source: str
    content_hash: str
    origin: str = ""  # the path that was graded; empty if that was on another machine
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    head: str = ""  # the id of the work that stands for its family; empty if it does so itself
    state: State = "held"  # of a head. Only a current one has a result

    @classmethod
    def of(cls, result: Result, origin: str) -> "Work":
        return cls(result.assignment or "", result.student, result.source, result.content_hash, origin)

    @property
    def family(self) -> str:
        return self.head or self.id

    @property
    def is_current(self) -> bool:
        return not self.head and self.state == "current"

    @property
    def key(self) -> Key:
        return self.assignment, self.student.key

    @property
    def guessed_key(self) -> str:
        return self.student.key.partition(NAMESAKE)[0]

    @property
    def file(self) -> Path:
        origin = Path(self.origin)
        return origin if origin.name == self.source else origin / self.source

    @property
    def account(self) -> str | None:
        """The LMS's id, if the LMS named the work. One that a roster lent by a like name is a guess."""
        is_named = self.student.lms_id in re.split(r"[\W_]+", self.source)
        return f"{self.student.lms}:{self.student.lms_id}" if is_named else None


Trait = Callable[[Work], tuple[Hashable, ...]]
Condition = Callable[[Work, Work], bool]  # of the known work and the new one


def key_of(result: Result) -> Key:
    return result.assignment or "", result.student.key


class Pairing:
    """Pairs new works with known families, one to one. Where two would fit, neither is taken."""

    def __init__(self, new: Sequence[Work]) -> None:
        self._new = new
        self.found: dict[str, Work] = {}  # by the new work's id

    def by(self, trait: Trait, known: Iterable[Work], condition: Condition = lambda old, new: True) -> None:
        taken = {old.family for old in self.found.values()}
        alike = grouped((old for old in known if old.family not in taken), trait)
        fitting = {
            new.id: {old.family: old for old in alike[trait(new)] if _fits(old, new) and condition(old, new)}
            for new in self._new
            if new.id not in self.found
        }
        claims = Counter(family for families in fitting.values() for family in families)
        for new_id, families in fitting.items():
            if [claims[family] for family in families] == [1]:
                (self.found[new_id],) = families.values()


def sure_ties(new: Sequence[Work], known: Sequence[Work], marked: set[str]) -> dict[str, Work]:
    """By a new work's id, the known work that it surely is. `marked` holds the families that have marks."""
    current = [old for old in known if old.is_current]
    copied = _copied_classes(new, current)
    known_content = {old.content_hash for old in current}
    refilled = {work.source for work in new if work.content_hash not in known_content}

    def is_moved(old: Work, new: Work) -> bool:
        return old.guessed_key == new.guessed_key or old.origin in copied or not old.file.exists()

    def is_renamed(old: Work, new: Work) -> bool:
        """Otherwise the same content is a classmate's copy."""
        is_vacated = old.origin in copied or (_same_place(old, new) and _name_the_same_student(old, new))
        return is_vacated and old.source not in refilled

    pairing = Pairing(new)
    for among in current, known:
        pairing.by(lambda work: (*_the_file(work), work.origin), among)
    for trait in _the_file, lambda work: (work.content_hash,), lambda work: (work.source,), lambda work: ():
        pairing.by(_with_account(trait), current)
    pairing.by(_the_file, current, is_moved)
    pairing.by(_named_content, current)
    pairing.by(lambda work: (work.assignment, work.content_hash), current, is_renamed)
    # Marks belong to their assignment, so a work that has some stays under it.
    movable = [old for old in current if old.family not in marked or not old.assignment]
    pairing.by(lambda work: (work.source, work.content_hash), movable, _same_place)
    pairing.by(lambda work: (work.account,), [old for old in current if not old.assignment])
    return pairing.found


def late_ties(set_aside: Sequence[Work], current: Sequence[Work]) -> dict[str, str]:
    """By family, the current one that it surely is. Several may be one, as when three assistants merge."""
    ties: dict[str, str] = {}
    for trait in _the_file, _with_account(lambda work: ()), _named_content:
        alike = grouped(current, trait)
        for old in set_aside:
            families = {new.family for new in alike[trait(old)] if _fits(old, new)}
            if len(families) == 1:
                ties.setdefault(old.family, families.pop())
    return ties


def replaced_works(new: Sequence[Work], current: Sequence[Work], same_class: set[str]) -> dict[str, Work]:
    """By a new work's id, the work of which it seems to be a new attempt or name. That moves no mark."""

    def is_next(old: Work, new: Work) -> bool:
        is_near = old.origin in same_class or old.file == new.file
        return is_near and not _are_two_people(old, new)

    def is_next_by_name(old: Work, new: Work) -> bool:
        is_near = old.origin in same_class or bool(new.student.number or new.student.lms_id)
        return is_near and _may_be_one(old, new)

    def has_left(old: Work, new: Work) -> bool:
        return _same_place(old, new) and not old.file.exists()

    pairing = Pairing(new)
    pairing.by(lambda work: (work.assignment, work.file), current, is_next)
    pairing.by(lambda work: (work.assignment, work.source), current, is_next)
    pairing.by(lambda work: (work.assignment, work.guessed_key), current, is_next_by_name)
    pairing.by(lambda work: (work.assignment, work.content_hash), current, has_left)
    pairing.by(lambda work: (work.file,), [old for old in current if not old.assignment], is_next)
    return pairing.found


def likely_owners(held: Sequence[Work], current: Sequence[Work]) -> set[tuple[str, str]]:
    """The ids of a held work and a current one that may be one student's."""
    traits: list[Trait] = [
        lambda work: (work.content_hash,),
        lambda work: (PurePosixPath(work.source).name, fold(work.student.name)),
        lambda work: (work.source,),
        lambda work: (work.guessed_key,),
    ]
    pairs = set()
    for trait in traits:
        alike = grouped(current, trait)
        pairs |= {
            (old.id, new.id)
            for old in held
            for new in alike[trait(old)]
            if old.assignment in ("", new.assignment) and _fits(old, new)
            if old.content_hash == new.content_hash or _may_be_one(old, new)
        }
    return pairs


def withdrawn_works(new: Sequence[Work], before: Sequence[Work], origin: str) -> list[Work]:
    """Of the works that were current, those whose file now counts otherwise or has left the class's folder.

    A folder that holds none of its earlier work is an inbox for late files, and withdraws nothing.
    """
    files = {(work.source, work.content_hash) for work in new}
    here = [old for old in before if old.origin == origin]
    still_here = [old for old in here if (old.source, old.content_hash) in files]
    whole_class = {old.assignment for old in still_here} if origin and Path(origin).is_dir() else set()
    removed = [old for old in here if old.assignment in whole_class and not old.file.exists()]
    # A folder that was taken for a class may turn out to be one student's, or the reverse.
    sources = {PurePosixPath(work.source) for work in new}
    folders = {folder for source in sources for folder in source.parents}
    regrouped = [
        old
        for old in here
        if (source := PurePosixPath(old.source)) in folders or sources.intersection(source.parents)
    ]
    return list(dict.fromkeys([*still_here, *removed, *regrouped]))


def with_free_key(work: Work, taken: set[Key], former: Work | None = None) -> Work:
    """No work replaces another for having its key. It keeps its former key if it can."""
    kept = [former.student.key] if former and former.guessed_key == work.guessed_key else []
    numbered = (f"{work.guessed_key}{NAMESAKE}{number}" for number in count(2))
    keys = (key for some in (kept, [work.student.key], numbered) for key in some)
    free = next(key for key in keys if (work.assignment, key) not in taken)
    return replace(work, student=replace(work.student, key=free))


def grouped(works: Iterable[Work], trait: Trait) -> dict[tuple[Hashable, ...], list[Work]]:
    """A work whose trait holds a None is like no other."""
    groups = defaultdict(list)
    for work in works:
        if None not in (value := trait(work)):
            groups[value].append(work)
    return groups


def _the_file(work: Work) -> tuple[Hashable, ...]:
    return work.assignment, work.source, work.content_hash


def _named_content(work: Work) -> tuple[Hashable, ...]:
    return work.assignment, work.content_hash, work.guessed_key, fold(work.student.name)


def _with_account(trait: Trait) -> Trait:
    return lambda work: (work.assignment, work.account, *trait(work))


def _copied_classes(new: Sequence[Work], current: Sequence[Work]) -> set[str]:
    """The origins of which most works are among the new ones. A few that are could be classmates' copies."""
    contents = {(work.assignment, work.content_hash) for work in new}
    copied = set()
    for works in grouped(current, lambda work: (work.origin, work.assignment)).values():
        own = {(work.assignment, work.content_hash) for work in works}
        if len(own & contents) >= FEWEST_FOR_A_CLASS and 2 * len(own & contents) > len(own):
            copied.add(works[0].origin)
    return copied - {work.origin for work in new}


def _same_place(old: Work, new: Work) -> bool:
    """Whether the old file would have been seen now, had it kept its name."""
    before = Path(old.origin)
    was_alone = before.name == old.source and before.parent == Path(new.origin).parent
    return old.origin == new.origin or (was_alone and not before.exists())


def _fits(old: Work, new: Work) -> bool:
    """Two accounts are two people, whatever else they share."""
    return not _differ(old.account, new.account)


def _are_two_people(old: Work, new: Work) -> bool:
    one, other = old.student, new.student
    return _differ(one.number, other.number) or are_two_people(one.signed, other.signed)


def _may_be_one(old: Work, new: Work) -> bool:
    return not _are_two_people(old, new) and (old.source == new.source or _names_agree(old, new))


def _name_the_same_student(old: Work, new: Work) -> bool:
    """Where the numbers differ, only a shared name shows that one of them was corrected."""
    one, other = old.student, new.student
    if _differ(one.number, other.number):
        return may_be_one_person(personal_words(one.name), personal_words(other.name))
    return _names_agree(old, new)


def _names_agree(old: Work, new: Work) -> bool:
    return not are_two_people(old.student.name, new.student.name)


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other) and one != other
