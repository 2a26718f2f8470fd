"""The citations in a report's prose: `(Breiman, 1996)`, `Hastie dkk. (2009)` and `[3]`."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from grader.document.model import Block, Document, Place
from grader.document.printed import below
from grader.document.words import cache_by_course, pattern, words
from grader.reading.bibliography import YEAR, is_entry, names_in
from grader.reading.outline import section_of

_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]{4,400})[)\]]")
_YEARS = re.compile(rf"{YEAR}[a-z]?(?:, ?{YEAR}[a-z]?)*(?=\s*$|\s*[:,])")
_NUMERIC = re.compile(
    r"(?<![\w)$])\[(\d{1,3}(?:\s*(?:[,;–-]|\][–-]\[)\s*\d{1,3}){0,20})(?:, [a-z]+\. ?[\d–-]+)?\]"
)
_MATH = re.compile(r"\$[^$\n]{1,300}\$|\\\([^\n]{1,300}?\\\)")
_NAME = r"[A-ZÀ-ÞŠŽŁ][\w'’-]*\.?"
_LOOK_BACK = 120


@dataclass(frozen=True)
class Citation:
    text: str
    place: Place
    names: tuple[str, ...] = ()
    year: str = ""
    numbers: tuple[int, ...] = ()
    is_sure: bool = False  # `Motor Trend (1974)` and `[1, 5]` may be something else


def citing_blocks(document: Document) -> list[Block]:
    return [
        block
        for block, section in zip(document.blocks, section_of(document), strict=True)
        if block.kind in ("prose", "caption", "table", "heading")
        and section not in ("bibliography", "contents")
        and not is_entry(block.text)
    ]


def citations(document: Document) -> list[Citation]:
    found = []
    for block in citing_blocks(document):
        text = _MATH.sub(lambda math: " " * len(math[0]), unicodedata.normalize("NFC", block.text))
        found += [*_author_year(text, block.place), *_numeric(text, block.place)]
    return found


def has_generated_bibliography(document: Document) -> bool:
    """`[@breiman1996]`: the list is made from a BibTeX file when the source is rendered."""
    return any(re.search(r"\[-?@\w", block.text) for block in document.blocks if block.kind == "prose")


class _Lines:
    """Places in a block's text, asked for in order."""

    def __init__(self, text: str, place: Place) -> None:
        self.text, self.place, self.offset = text, place, 0

    def at(self, offset: int) -> Place:
        self.place = below(self.place, self.text.count("\n", self.offset, offset))
        self.offset = offset
        return self.place


def _numeric(text: str, start: Place) -> Iterator[Citation]:
    lines = _Lines(text, start)
    for found in _NUMERIC.finditer(text):
        numbers: list[int] = []
        for first, last in re.findall(r"(\d+)(?:\]?\s*[–-]\s*\[?(\d+))?", found[1]):
            numbers += range(int(first), int(last or first) + 1)
        if numbers and 0 not in numbers and numbers == sorted(set(numbers)):
            yield Citation(
                found[0], lines.at(found.start()), numbers=tuple(numbers), is_sure=len(numbers) == 1
            )


@cache_by_course
def _authors() -> re.Pattern[str]:
    """Authors that end a text."""
    others = pattern("others").replace(r"et\ al", r"et\.?\s*al")
    link = rf"(?:,?\s+(?:{pattern('and')}\s+)?|\s+(?:van|von|de|der|den|al|bin)\s+)"
    return re.compile(
        rf"(?<![\w'’-])(?P<names>{_NAME}(?:{link}{_NAME}){{0,9}})(?P<others>,?\s+{others}\.?)?(?P<comma>\s*,)?\s*$"
    )


def _author_year(text: str, start: Place) -> Iterator[Citation]:
    lines = _Lines(text, start)
    for brackets in _IN_BRACKETS.finditer(text):
        for part in re.finditer(r"[^;]+", brackets[1]):
            years = _YEARS.search(part[0])
            if not years:
                continue
            inside = part[0][: years.start()]
            is_narrative = not inside.strip()
            before = (
                text[max(brackets.start() - _LOOK_BACK, 0) : brackets.start()] if is_narrative else inside
            )
            authors = _authors().search(before[-_LOOK_BACK:])
            if authors and (names := _names(authors["names"], is_narrative)):
                written = " ".join(names if is_narrative else authors["names"].split()) + (
                    authors["others"] or ""
                )
                place = lines.at(brackets.start(1) + part.start() + years.start())
                for year in re.findall(YEAR, years[0]):
                    quote = f"{written} ({year})" if is_narrative else part[0]
                    keys = tuple(key for key in names_in(" ".join(names)) if key not in words("and"))
                    is_sure = bool(authors["others"] or (authors["comma"] and not is_narrative))
                    if keys:
                        yield Citation(" ".join(quote.split()), place, keys, year, is_sure=is_sure)


def _names(written: str, is_narrative: bool) -> list[str]:
    """The words of the authors' names. The sentence before and words such as `Menurut` are left out."""
    names = (re.split(r"(?<=\w\w\w)\.\s+", written)[-1] if is_narrative else written).split()
    last_common = max(
        (i for i, n in enumerate(names) if n.strip(".,").casefold() in words("not_authors")), default=-1
    )
    return names[last_common + 1 :]
