"""Prose as sentences of words, numbers and marks."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from grader.document.model import Place
from grader.reading.mention import Number
from grader.reading.numbers import read_numbers
from grader.reading.vocabulary import Vocabulary, Word, phrase_key
from grader.reading.vocabulary.assignments import Assignment
from grader.reading.vocabulary.word import Meaning

LONGEST_SENTENCE = 1_500  # characters; anything longer is pasted data
LONGEST_NAME = 6  # tokens

_ENDS = re.compile(
    r"""(?<=[.!?]) (?<!\bs\.d\.) (?<!\b(?:vs|al|no|No|Rp)\.) (?<!\b[ei]\.[ge]\.) (?<!Fig\.|Adj\.) [*_]*\s+
    | \n(?=\s*(?:[-*•+]|\d{1,2}[.)])\s)  # before an item of a list
    | (?<=:)[*_]*\n(?!\s*-?\d) | \n\s*\n""",
    re.VERBOSE,
)
_SHORT_LINE = re.compile(r"^.{0,50}[\d%)] *\n(?=[A-Z])", re.MULTILINE)  # an item without a bullet
_NOT_PROSE = re.compile(
    r"""https?://\S+ | \]\([^)\s]*\) | </?(?!sup>)[a-z][^<>]{0,200}>  # links and tags
    | \\d?frac\{[^{}]{0,200}\}\{[^{}]{0,200}\}  # the working of a result
    | \\(?!times|cdot|beta|approx|pm\b|[Rr]ightarrow|to\b)[A-Za-z]+ | \\[()\[\]|]  # LaTeX
    | ^\W{0,3}\d{1,2}(?:\.\d{1,2})*[.)](?=\s) | \#\s?\d+  # the number of an item
    | (?<=\bAR)\(\d\d?\) | (?<=\bMA)\(\d\d?\)  # the order of a model
    | (?<=[A-Z])\(\d\s?,[\d\s,]{1,12}\) | \b[UN]\s\(0\s?[,;][^()]{1,12}\)  # ARIMA(2,1,1), U (0, 1)""",
    re.VERBOSE,
)
_FORMULA = re.compile(r"\\\[.{0,600}?\\\]|\$\$.{0,600}?\$\$", re.DOTALL)
_CITATION = re.compile(
    r"(?<!\w)\((?:[^()=]{0,80}[^\W\d][.,]* )?(?:19|20)\d\d[a-z]?\)|\[\d{1,2}(?:[,–-] ?\d)*\]|\[@[^]]{1,80}\]"
)
_MARKS = re.compile(r"->|=>|\\to\b|\\pm\b|\+/-|\bs[./]d\b\.?|[→⇒,;:()\[\]=/<>≤≥~±–—+−]|(?<!\w)-|(?<=[\d%])-")
_SAME_MARK = {
    "=>": "->", "→": "->", "⇒": "->", "\\to": "->", "\\pm": "±", "+/-": "±", "[": "(", "]": ")",
    "≤": "<", "≥": ">", "–": "-", "—": "-", "−": "-", "s.d.": "-", "s.d": "-", "s/d": "-",
}  # fmt: skip


@dataclass(frozen=True)
class Token(Word):
    """A word or known phrase, a number, or a mark."""

    number: Number | None = None

    @property
    def is_word(self) -> bool:
        return self.number is None and self.key[:1].isalpha()

    @property
    def is_unknown(self) -> bool:
        return self.is_word and not self.meaning


NOTHING = Token("", 0, 0)


@dataclass(frozen=True)
class Sentence:
    text: str
    tokens: tuple[Token, ...]
    place: Place  # of its first line
    assignments: tuple[Assignment, ...] = ()

    def at(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else NOTHING

    def between(self, start: int, stop: int) -> tuple[Token, ...]:
        return self.tokens[max(start, 0) : max(stop, 0)]

    def says(self, *cues: str, start: int = 0, stop: int = LONGEST_SENTENCE) -> bool:
        return any(token.cues(*cues) for token in self.between(start, stop))

    def place_of(self, start: int) -> Place:
        return _moved(self.place, self.text[:start])

    def clause(self, index: int) -> range:
        """The tokens around `index`, up to a `whereas` or a semicolon on each side."""
        return _around(index, self._clause_ends, len(self.tokens))

    def stretch(self, index: int) -> range:
        """The tokens around `index`, up to a comma or a `because` on each side."""
        return _around(index, self._stretch_ends, len(self.tokens))

    @property
    def cites(self) -> bool:
        return bool(_CITATION.search(self.text))

    @cached_property
    def _clause_ends(self) -> list[int]:
        return [
            at
            for at, token in enumerate(self.tokens)
            if token.cues("contrast") or (token.key == ";" and not self._is_in_list(at))
        ]

    @cached_property
    def _stretch_ends(self) -> list[int]:
        return self._clause_ends + [
            at
            for at, token in enumerate(self.tokens)
            if token.cues("because") or (token.key in (",", ":") and not self._is_in_list(at))
        ]

    def _is_in_list(self, at: int) -> bool:
        following = self.at(at + 2) if self.at(at + 1).cues("and") else self.at(at + 1)
        return bool(self.at(at - 1).number and following.number)


def only_one(kind: str, tokens: Sequence[Token]) -> str | None:
    """What the tokens name of a kind, unless they name two."""
    named = {token.name(kind) for token in tokens} - {None}
    return named.pop() if len(named) == 1 else None


def _around(index: int, ends: list[int], length: int) -> range:
    start = max((end + 1 for end in ends if end < index), default=0)
    return range(start, min((end for end in ends if end > index), default=length))


def read_sentences(
    text: str, place: Place, vocabulary: Vocabulary, learned: Mapping[str, Meaning]
) -> Iterator[Sentence]:
    """`learned` holds the names that the work itself gives to its models, variables and measures."""
    cuts = {found.end() for pattern in (_ENDS, _SHORT_LINE) for found in pattern.finditer(text)}
    done = 0
    for start, end in pairwise(sorted(cuts | {0, len(text)})):
        words = text[start:end].strip()
        start = text.index(words, start)
        place, done = _moved(place, text[done:start]), start
        if 0 < len(words) <= LONGEST_SENTENCE:
            masked = _masked(words)
            reading = vocabulary.prose.read(masked)
            tokens = _with_learned(_tokens(masked, reading.words), learned)
            yield Sentence(words, tuple(tokens), place, reading.assignments)


def _moved(place: Place, past: str) -> Place:
    return replace(place, line=place.line + past.count("\n")) if place.line else place


def _masked(text: str) -> str:
    """The text with all that is not prose blanked out, so that positions stay as they are."""

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    if not text.isascii():  # a PDF's formulas are in mathematical italics
        text = re.sub("[\U0001d400-\U0001d7ff]", lambda c: unicodedata.normalize("NFKC", c[0])[:1], text)
    text = _FORMULA.sub(lambda found: found[0] if re.search(r"\d[.,}]\d\d", found[0]) else blank(found), text)
    return _NOT_PROSE.sub(blank, _CITATION.sub(blank, text))


def _tokens(text: str, words: Sequence[Word]) -> list[Token]:
    in_phrases = {at for word in words if word.meaning for at in range(word.start + 1, word.end)}
    numbers = [number for number in read_numbers(text, prose=True) if number.start not in in_phrases]
    tokens = [Token(phrase_key(n.text), n.start, n.end, number=n) for n in numbers]
    taken = {at for token in tokens for at in range(token.start, token.end)}
    for mark in _MARKS.finditer(text):
        if mark.start() not in taken and mark.start() not in in_phrases:
            tokens.append(Token(_SAME_MARK.get(mark[0], mark[0]), *mark.span()))
            taken.update(range(*mark.span()))
    named: list[Token] = []
    for word in (word for word in words if word.start not in taken):
        if not word.is_digits:
            named.append(Token(word.key, word.start, word.end, word.meaning))
        elif named and text[named[-1].end : word.start] in ("", ".", "_", "_{"):  # x.4 and PC1 are one name
            named[-1] = Token(named[-1].key + word.key, named[-1].start, word.end)
    return sorted(tokens + named, key=lambda token: token.start)


def _with_learned(tokens: list[Token], learned: Mapping[str, Meaning]) -> Iterator[Token]:
    """Join the tokens of each learned name into one, the longest name first."""
    at = 0
    while at < len(tokens):
        longest, end, key, meaning = tokens[at], at + 1, "", dict(tokens[at].meaning)
        for last in range(at, min(at + LONGEST_NAME, len(tokens)) if longest.is_word else at):
            key += "" if tokens[last].key == "->" else tokens[last].key
            meaning |= {kind: names for kind, names in tokens[last].meaning.items() if kind == "family"}
            if key in learned and tokens[last].key != "->":
                kept = meaning if last == at else {k: v for k, v in meaning.items() if k == "family"}
                longest, end = Token(key, tokens[at].start, tokens[last].end, learned[key] | kept), last + 1
        yield longest
        at = end
