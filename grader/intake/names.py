"""What the name of a file or folder says about whose it is."""

import re
from collections import defaultdict
from collections.abc import Collection, Set
from functools import lru_cache

from grader.intake.words import catalogues, fold, words

_COPY = re.compile(r"\s*\((\d{1,3})\)$")  # a browser's `tugas (1)`
_VERSION = re.compile(r"(?i)(?<![a-z])(?:v|ver|vers[a-z]+|rev[a-z]*)[ _-]?(\d\d?)$")
_DATE = re.compile(r"20[2-4]\d(0[1-9]|1[0-2])([0-2]\d|3[01])|([0-2]\d|3[01])(0[1-9]|1[0-2])20[2-4]\d")
_DRIVE_STAMP = re.compile(r"-\d{8}T\d{6}Z(-\d+)+")
# IF1840312 or MAS61211. A student number has at most one letter in front, or a label such as NIM.
_COURSE_CODE = re.compile(r"(?<![^\W_])(?!NIM|NPM|NRP|NIU|ID|NO)[A-Z]{2,4}\d{4,7}(?!\d)")
# 2110512001, G64190001, A11.2021.13456
_NUMBER = re.compile(r"(?<![^\W_])[A-Za-z]\d[A-Za-z\d]{2}\d{4,}|[A-Za-z]?\d{2,3}(?:\.\d{2,6}){2,}|\d{7,}")
_YEARS = range(2020, 2050)
_NAMELESS = ("generic", "report", "draft", "final", "handout", "section", "everyone", "number_label")


def tokens(name: str) -> list[str]:
    """Split a name into words and numbers: `TugasAkhir_ani2` is tugas, akhir, ani, 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _DRIVE_STAMP.sub("", _COPY.sub("", name)))
    return re.findall(r"\d+|[^\W\d]+", fold(spaced))


def has_word(name: str, *topics: str) -> bool:
    return not words(*topics).isdisjoint(tokens(name))


@lru_cache(maxsize=4096)
def owner(name: str) -> tuple[str, ...]:
    """The words that could name a person: none for `Laporan Praktikum 3 kelas A`, `ani` for `ani_final`."""
    parts = tokens(name)
    if len(parts) == 1 and parts[0].isdecimal() and int(parts[0]) not in _YEARS:
        return tuple(parts)
    kept: list[str] = []
    for before, word in zip(["", *parts], parts, strict=False):
        if word in words(*_NAMELESS) or (before in words("section") and len(word) < 7):
            continue
        if not word.isdecimal() or len(word) > 4 or kept[-1:] == [before]:
            kept.append(word)
    return tuple(kept)


def telling_words(name: str) -> set[str]:
    """The words that could name a person, without initials."""
    return {word for word in owner(name) if len(word) > 2}


def may_be_one_person(one: Set[str], other: Set[str]) -> bool:
    """Whether one name is the other, or a part of it."""
    return bool(one and other) and (one <= other or other <= one)


def are_two_people(one: str, other: str) -> bool:
    """Whether both texts name a person, and neither name is a part of the other."""
    first, second = personal_words(one), personal_words(other)
    return bool(first and second) and not may_be_one_person(first, second)


def personal_words(name: str) -> set[str]:
    """The words that could name a person, without initials, numbers or a course's code."""
    return {word for word in telling_words(_COURSE_CODE.sub(" ", name)) if not word.isdecimal()}


def student_number(name: str, course_codes: Set[str] = frozenset()) -> str | None:
    """The one student number in a name."""
    found = numbers_in(name) - course_codes
    return found.pop() if len(found) == 1 else None


def numbers_in(name: str) -> set[str]:
    """The numbers that have the form of a student number. A date and a course's code do not."""
    return {
        number.upper()
        for number in _NUMBER.findall(_COURSE_CODE.sub(" ", _DRIVE_STAMP.sub("", name)))
        if sum(map(str.isdecimal, number)) >= 6 and not _DATE.fullmatch(number.replace(".", ""))
    }


def course_codes(works: Collection[str]) -> frozenset[str]:
    """The numbers that stand in the names of most of a class's works, beside different people's names."""
    bearers = defaultdict(list)
    for name in works:
        for number in numbers_in(name):
            bearers[number].append(name)
    return frozenset(
        number
        for number, named in bearers.items()
        if 2 * len(named) > len(works) and any(are_two_people(max(named, key=len), each) for each in named)
    )


def version(name: str) -> int:
    """The version in a name: 2 for `tugas (2)`, `tugas-2`, `tugas_v2` and `tugas revisi 2`."""
    found = _COPY.search(name) or _VERSION.search(name)
    return int(found[1]) if found else split_count(name)[1]


def split_count(name: str) -> tuple[str, int]:
    """Split `tugas-2` into tugas and 2. Canvas names a file so when it is uploaded again."""
    start, _, count = name.rpartition("-")
    return (start, int(count)) if start and count.isdecimal() and len(count) < 3 else (name, 0)


def without_version(name: str) -> str:
    """Remove a name's version. `tugas-2` keeps its number, which may be the assignment's."""
    return _VERSION.sub("", _COPY.sub("", name))


def names_a_person(name: str) -> bool:
    return any(not word.isdecimal() for word in owner(name))


def names_a_class(name: str) -> bool:
    return has_word(name, "section", "everyone") and not owner(name)


def names_a_section(name: str) -> bool:
    return has_word(name, "section") and len(tokens(name)) > 1


def names_a_sitting(name: str) -> bool:
    """Whether a name only says when a class meets: `Senin pagi`, `susulan` or `Rabu B`."""
    times = words("sitting") | {day for each in catalogues() for day in each["days"]}
    return {word in times for word in telling_words(name)} == {True}


def may_name_a_class(name: str) -> bool:
    """Whether a name names nobody, or looks like `B`, `TI-3A`, `Senin 1` or `Kelas Statistika`."""
    return (
        has_word(name, "section", "everyone")
        or names_a_sitting(name)
        or all(len(word) < 3 for word in owner(name))
    )


def assignment_named(name: str, assignments: Collection[str]) -> str | None:
    return next((each for each in assignments if fold(each) == fold(name)), None)


def number_key(number: str) -> str:
    """A student number for comparing, without the leading zeros and dots that often get lost."""
    return fold(number).replace(" ", "").lstrip("0")
