"""Headings and captions, known by their wording."""

import re
from dataclasses import dataclass
from typing import Literal

from grader.document.words import any_of, cache_by_course, pattern, section_names

_MOST_TITLE_WORDS = 14
_ROMAN = {"I": 1, "V": 5, "X": 10}
LABEL_KINDS = ("figure", "chart", "table")
FIGURE_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,2}"


@dataclass(frozen=True)
class Numbered:
    """A heading, split into its number and its title. `BAB II`, `2.`, `II.` and `B.` are all `(2,)`."""

    style: Literal["chapter", "digits", "roman", "letter", "none"]
    number: tuple[int, ...]
    title: str


@dataclass(frozen=True)
class Label:
    """The start of a caption: `Gambar 2.1`."""

    kind: str  # one of LABEL_KINDS, each numbered on its own
    number: tuple[int, ...]
    is_part: bool  # `Figure 2b`
    text: str
    title: str


def digits(number: str) -> tuple[int, ...]:
    return tuple(map(int, number.split(".")))


def _roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral.upper()]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))


@cache_by_course
def _chapter() -> re.Pattern[str]:
    return re.compile(rf"{pattern('chapter')} (\d{{1,2}}|(?ai:[IVX]{{1,5}}))\b(?!\.\d)[ .:)–—-]*")


def split_number(heading: str) -> Numbered:
    text = " ".join(heading.split())
    if found := _chapter().match(text):
        number = int(found[1]) if found[1].isdecimal() else _roman(found[1])
        return Numbered("chapter", (number,), text[found.end() :])
    if found := re.match(r"(\d{1,2}(?:\.\d{1,2}){0,4})(?:[.)] ?| )(?=\D)", text):
        return Numbered("digits", digits(found[1]), text[found.end() :])
    if found := re.match(r"([IVX]{1,5})[.)] ", text):
        return Numbered("roman", (_roman(found[1]),), text[found.end() :])
    if found := re.match(r"([A-Z])[.)] ", text):
        return Numbered("letter", (ord(found[1]) - ord("A") + 1,), text[found.end() :])
    return Numbered("none", (), text)


def bare_title(heading: str) -> str:
    """A heading in lower case, without its number, emoji or punctuation."""
    undecorated = re.sub(r"^\W+", "", heading)
    return " ".join(re.findall(r"[^\W_]+(?:-[^\W_]+)*|&", split_number(undecorated).title.casefold()))


@cache_by_course
def _joined_names() -> re.Pattern[str]:
    name = any_of(section_names())
    return re.compile(rf"{name}(?: {pattern('and')} \w+)?|\w+ {pattern('and')} {name}")


def is_section_name(text: str) -> bool:
    """Whether a text is only a section's name, such as `Referensi :` or `Kesimpulan dan Saran`."""
    return len(text) < 80 and _joined_names().fullmatch(bare_title(text)) is not None


def is_title(text: str) -> bool:
    """Whether a text is short and capitalised, and no sentence, row of numbers, date or reference."""
    return (
        text[:1].isupper()
        and len(text.split()) <= _MOST_TITLE_WORDS
        and not text.endswith((".", ",", ";", ":"))
        and not re.search(r"\d[.,]\d+%?$|\t|^\w+ \d{4}$|\(\d{4}\w?\)\.|[.,] \d{4}[.,]|://", text)
    )


def heading_level(line: str) -> int:
    """The level of a line that reads as a heading, whatever its style; 0 for any other line."""
    if len(line) > 200:
        return 0
    heading = split_number(line)
    if heading.style == "none":
        return int(line.lstrip()[:1].isupper() and is_section_name(line) and not line.endswith("."))
    if heading.style == "chapter":
        return int(not heading.title or is_title(heading.title))
    return len(heading.number) if is_title(heading.title) or is_section_name(line) else 0


@cache_by_course
def label_pattern() -> str:
    """A pattern for `Gambar`, `Fig.` or `Tabel`, with a group named after each kind."""
    return "(?:" + "|".join(f"(?P<{kind}>{pattern(kind)})" for kind in LABEL_KINDS) + r")\.?\s*"


def kind_of(found: re.Match[str]) -> str:
    return next(kind for kind in LABEL_KINDS if found[kind])


@cache_by_course
def _label() -> re.Pattern[str]:
    number = rf"(?P<number>{FIGURE_NUMBER})(?!\d|\.\d)(?P<part>[a-h]\b| ?\([a-h]\))?"
    return re.compile(rf"\s*(?P<text>{label_pattern()}{number})\s*(?P<mark>[.:–—-](?!\d))?\s*")


def caption_label(text: str) -> Label | None:
    """The label of a caption. `Gambar 3 menampilkan ... .` is a sentence, and has none."""
    found = _label().match(text) if len(text) <= 1000 else None
    if not found:
        return None
    title = text[found.end() :].strip()
    is_phrase = len(title.split()) <= 7 and re.fullmatch(r"\w[^.:,\n]*", title)
    if title and not (found["mark"] or title[0].isupper() or is_phrase):
        return None
    return Label(kind_of(found), digits(found["number"]), bool(found["part"]), found["text"], title)
