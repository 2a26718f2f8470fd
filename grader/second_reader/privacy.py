"""Takes names, student numbers and email and web addresses out of a text."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cache

from grader.intake.model import Student
from grader.intake.names import numbers_in, personal_words, telling_words, tokens
from grader.intake.words import headers, words

REMOVED = "[removed]"
_SHORTEST_NUMBER = 4  # digits; a shorter one cannot be told from a result
_ADDRESS = re.compile(r"https?://[^\s)\"']+|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_HOME_FOLDER = re.compile(r"(?i)(?<=[/\\]users[/\\])\\?[^/\\\n]+|(?<=/home/)[^/\s]+")
_WORD = re.compile(r"[^\W\d_]+(?:['’](?!s\b)[^\W\d_]+)*")
_DIGITS = re.compile(r"(?<![^\W_])(?<!\d[.,])[A-Za-z]{0,3}\d[A-Za-z\d]*(?:(?:/[A-Z]{2,3})?[./-]\d+)*")
_AMOUNT = re.compile(r"\d+\.\d+|\d{1,3}(\.\d{3})+")
_VALUE = re.compile(r"[:=][\s*]*\d")
_PARTICLES = {"bin", "binti", "van", "de", "al"}


@dataclass(frozen=True)
class Anonymiser:
    own_words: Set[str]  # of the writers' names, removed in any case
    class_words: Set[str]  # of anyone's name, removed when capitalised: "best" or "utama" is a word as well
    numbers: Set[str]

    @classmethod
    def of(cls, writer: Student, everyone: Iterable[Student], work: str) -> "Anonymiser":
        writers = [writer, *writer.members]
        people = [*writers, *(person for each in everyone for person in (each, *each.members))]
        own = {word for name in _names(writers) for word in (*telling_words(name), "".join(tokens(name)))}
        listed = {word for name in _names(people) for word in tokens(name) if len(word) > 1}
        numbers = {_bare(person.number or "") for person in people}
        return cls(own, own | listed | _signers(work), {n for n in numbers if len(n) >= _SHORTEST_NUMBER})

    def __call__(self, text: str) -> str:
        text = _HOME_FOLDER.sub(REMOVED, _ADDRESS.sub(REMOVED, text))
        text = _DIGITS.sub(lambda found: REMOVED if self._is_number(found[0]) else found[0], text)
        text = _labelled().sub(lambda found: found[1] + (found[2] and REMOVED), text)
        return _WORD.sub(lambda found: REMOVED if self._is_name(found[0]) else found[0], text)

    def _is_name(self, word: str) -> bool:
        known = self.class_words if word[0].isupper() else self.own_words
        return not known.isdisjoint([*tokens(word), *tokens(re.sub("['’]", " ", word))])

    def _is_number(self, text: str) -> bool:
        parts = [] if _AMOUNT.fullmatch(text) else [text, *re.findall(r"(?<![\d.])\d+", text)]
        return not self.numbers.isdisjoint(map(_bare, parts)) or _may_be_a_students_number(text)


def _names(people: Iterable[Student]) -> list[str]:
    """People's names, without those that were made from a file's name and name no person."""
    return [name for person in people for name in (person.name, person.signed) if telling_words(name)]


def _signers(work: str) -> set[str]:
    """The words of names that are on no list: after `Oleh:`, and beside or above a student number."""
    lines = [line for line in map(str.strip, work.splitlines()) if line]
    names = []
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        labelled = _labelled().search(line)
        if labelled and ":" in labelled[1]:
            names.append(labelled[2] or after)
        if any(map(_may_be_a_students_number, _DIGITS.findall(line))) and (
            labelled or not _VALUE.search(line)
        ):
            names.append(line if personal_words(_DIGITS.sub("", line)) else before)
    return {word for name in filter(_is_capitalised, names) for word in personal_words(name)}


def _is_capitalised(text: str) -> bool:
    """Whether every word has a capital, as in a name and unlike a sentence."""
    return all(word[0].isupper() or word in _PARTICLES for word in _WORD.findall(text))


def _may_be_a_students_number(text: str) -> bool:
    return bool(numbers_in(text)) and not _AMOUNT.fullmatch(text)


def _bare(number: str) -> str:
    return re.sub(r"[\W_]", "", number).upper().lstrip("0")


@cache
def _labelled() -> re.Pattern[str]:
    """A label and the rest of its line, as in `Nama: Contoh Ani`, `Disusun oleh:` or `| NIM | 123 |`."""
    labels = "|".join(sorted({*headers("name"), *headers("number"), *words("author"), "by"}))
    before = r"(?:^|[|,;])[^\w\n]{0,8}(?:\w+ (?=oleh|by))?"
    return re.compile(rf"(?im)({before}(?:{labels})s?[ \t*_]*[:|][ \t*_:]*)(.*)")
