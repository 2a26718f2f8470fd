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
_WORD = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"(?<![^\W_])(?<!\d[.,])[A-Za-z]{0,3}\d[A-Za-z\d]*(?:[./-][A-Z]{0,2}\d+)*")


@dataclass(frozen=True)
class Anonymiser:
    own_words: Set[str]  # of the writers' names, in any case
    class_words: Set[str]  # of anyone's name, when capitalised: "Best" or "Utama" may be a word as well
    numbers: Set[str]

    @classmethod
    def of(cls, writer: Student, everyone: Iterable[Student], work: str) -> "Anonymiser":
        writers = [writer, *writer.members]
        people = [*writers, *(person for each in everyone for person in (each, *each.members))]
        numbers = {_bare(person.number or "") for person in people}
        return cls(
            {word for person in writers for word in _name_words(person)},
            {word for person in people for word in _name_words(person) | _short_words(person)}
            | _signers(work),
            {number for number in numbers if len(number) >= _SHORTEST_NUMBER},
        )

    def __call__(self, text: str) -> str:
        text = _HOME_FOLDER.sub(REMOVED, _ADDRESS.sub(REMOVED, text))
        text = _DIGITS.sub(lambda found: REMOVED if self._is_number(found[0]) else found[0], text)
        text = _after_label().sub(lambda found: found[1] + (found[2] and REMOVED), text)
        return _WORD.sub(lambda found: REMOVED if self._is_name(found[0]) else found[0], text)

    def _is_name(self, word: str) -> bool:
        known = self.class_words if word[0].isupper() else self.own_words
        return any(part in known for part in tokens(word))

    def _is_number(self, text: str) -> bool:
        parts = [text, *re.findall(r"(?<![\d.])\d+", text)]
        return any(_bare(part) in self.numbers for part in parts) or _has_a_student_numbers_form(text)


def _name_words(student: Student) -> set[str]:
    """Also run together, as in a login or a file's name."""
    names = [name for name in (student.name, student.signed) if telling_words(name)]
    return {word for name in names for word in (*telling_words(name), "".join(tokens(name)))}


def _short_words(student: Student) -> set[str]:
    """Such as Li or Ng."""
    return {word.casefold() for word in student.name.split() if len(word) == 2 and word.istitle()}


def _signers(work: str) -> set[str]:
    """The words of names that are on no list: after `Oleh:`, and beside or above a student number."""
    lines = [line for line in map(str.strip, work.splitlines()) if line]
    names = []
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if (labelled := _after_label().search(line)) and ":" in labelled[1]:
            names.append(labelled[2] if _capitalised(labelled[2]) or numbers_in(line) else after)
        if any(map(_has_a_student_numbers_form, _DIGITS.findall(line))):
            names.append(line if personal_words(_capitalised(line)) else before)
    return {word for name in names if _is_name_like(name) for word in personal_words(_capitalised(name))}


def _capitalised(text: str) -> str:
    return " ".join(word for word in _WORD.findall(text) if word[0].isupper())


def _is_name_like(text: str) -> bool:
    """A sentence has words in lower case, beyond a `bin` or a `van`."""
    return sum(word.islower() for word in _WORD.findall(text)) <= 1


def _has_a_student_numbers_form(text: str) -> bool:
    return bool(numbers_in(text)) and not re.fullmatch(r"\d+\.\d+|\d{1,3}(\.\d{3})+", text)


def _bare(number: str) -> str:
    return re.sub(r"[\W_]", "", number).upper().lstrip("0")


@cache
def _after_label() -> re.Pattern[str]:
    """The rest of a line such as `Nama: Contoh Ani` or `| NIM | 123 |`, for people who are on no list."""
    labels = "|".join(sorted({*headers("name"), *headers("number"), *words("author")}))
    before = r"(?:^|[|,;])[^\w\n]{0,8}(?:\w+ (?=oleh|by))?"
    return re.compile(rf"(?im)({before}(?:{labels}|by)s?[ \t*_]*[:|][ \t*_:]*)(.*)")
