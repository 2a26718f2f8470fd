"""The entries of a report's bibliography."""

import re
import unicodedata
from dataclasses import dataclass

from grader.document.model import Document, Place
from grader.document.printed import below
from grader.reading.outline import section_of

YEAR = r"(?<![\w/])(?<!\d[.,–-])(?:1[6-9]|20)\d\d(?![\d/]|[.,–-]\d)"

_MARKER = re.compile(r"\s*(?:\[(\d{1,3})\]|(\d{1,3})[.)](?!\d)|[•§*-])\s*")
_AUTHOR_FIRST = re.compile(r"(?:[a-z]{2,3} )?[^\W\d][\w'’ -]{1,30},? (?:[A-Z]\.|[A-Z]{1,3}[,. ])")
_SURELY_AN_ENTRY = re.compile(rf"{_AUTHOR_FIRST.pattern}.{{0,200}}?\({YEAR}[a-z]?\)[.,] \w")
_AUTHOR_AND_YEAR = re.compile(rf"[A-Z][^\d]{{2,80}}[.,(] ?{YEAR}[a-z]?[).]+ \w")
_FEWEST_WORDS = 4
_LONGEST_SKIP = 3  # in the numbers of a list

_Line = tuple[str, Place, bool]  # and whether it starts a paragraph


@dataclass(frozen=True)
class Entry:
    text: str
    place: Place
    number: int | None  # `[3]` or `3.`
    first_author: frozenset[str]  # the words of the name, and an organisation's initials
    names: frozenset[str]  # every word before the year
    years: tuple[str, ...]  # of publication first


def name_key(word: str) -> str:
    """Without letter case, accents or a possessive ending."""
    plain = unicodedata.normalize("NFKD", re.sub(r"['’]s$", "", word).casefold())
    return "".join(filter(str.isalnum, plain))


def names_in(text: str) -> list[str]:
    return [
        key for word in re.findall(r"[^\W\d][\w\u0300-\u036f'’-]*", text) if len(key := name_key(word)) > 1
    ]


def entries(document: Document) -> list[Entry]:
    """Those under a bibliography's heading, and unmistakable ones wherever they stand."""
    lines: list[_Line] = []
    for block, section in zip(document.blocks, section_of(document), strict=True):
        if block.kind == "table" and section == "bibliography":
            lines += [(" ".join(row), block.place, True) for row in block.rows]
        elif block.kind == "prose" and (section == "bibliography" or is_entry(block.text)):
            texts = enumerate(block.text.split("\n"))
            lines += [(text.strip(), below(block.place, offset), offset == 0) for offset, text in texts]
    found = [_entry(text, place) for text, place in _split(lines)]
    return [each for each in found if each.number or "http" in each.text or _is_long_enough(each)]


def is_entry(text: str) -> bool:
    return bool(_SURELY_AN_ENTRY.match(_unmarked(text[:300])))


def _is_long_enough(entry: Entry) -> bool:
    """`Bengkulu, 27 Oktober 2026` under the list is not part of it."""
    return bool(entry.years) and len(names_in(entry.text)) >= _FEWEST_WORDS - ("(" in entry.text)


def _unmarked(text: str) -> str:
    marker = _MARKER.match(text)
    return text[marker.end() :] if marker else text


def _split(lines: list[_Line]) -> list[tuple[str, Place]]:
    """Entries may be one to a line, or wrapped over lines, paragraphs and pages."""
    groups: list[tuple[list[str], Place]] = []
    is_whole = is_marked = False  # of the entry so far
    for line, place, starts_paragraph in lines:
        marker = None if _goes_on(line, groups) else _MARKER.match(line)
        opens = (_AUTHOR_FIRST.match(line) or _AUTHOR_AND_YEAR.match(line)) and is_whole
        opens = opens or (starts_paragraph and (line.startswith("http") or not line[:1].islower()))
        if not groups or marker or (opens and not is_marked and not groups[-1][0][-1].endswith((",", "&"))):
            groups.append(([], place))
            is_whole, is_marked = False, bool(marker)
        groups[-1][0].append(line)
        is_whole = is_whole or bool(re.search(YEAR, line)) or "http" in line
    return [(" ".join(texts), place) for texts, place in groups]


def _goes_on(line: str, groups: list[tuple[list[str], Place]]) -> bool:
    """A wrapped line may start with a page or a volume. An entry's number follows the one before it."""
    marker = _MARKER.match(line)
    if not groups or not marker or not marker[2]:
        return False
    earlier = _MARKER.match(groups[-1][0][0])
    last = int(earlier[1] or earlier[2] or 0) if earlier else 0
    return groups[-1][0][-1].endswith(("-", "–", ",")) or int(marker[2]) > last + _LONGEST_SKIP


def _entry(text: str, place: Place) -> Entry:
    marker = _MARKER.match(text)
    number = int(marker[1] or marker[2]) if marker and (marker[1] or marker[2]) else None
    body = re.sub(r"(?:https?://|www\.|doi:)\S+", "", _unmarked(text))[:1000]
    years = re.findall(rf"\(({YEAR})", body) + re.findall(YEAR, body)
    authors = re.split(YEAR, body)[0]
    first = re.split(r",|&| and | dan |\(|(?<=\w\w)\. ", authors)[0]
    initials = "".join(word[0] for word in first.split() if word[0].isupper())
    own = frozenset(names_in(first) + names_in(initials) * (len(initials) > 2))
    return Entry(text, place, number, own, own | frozenset(names_in(authors)), tuple(dict.fromkeys(years)))
