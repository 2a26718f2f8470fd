"""A report's prose as sentences of tokens, without what is theory, example or citation."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from grader.document.model import Block, Document, Place
from grader.linking.claims.idioms import with_idioms
from grader.reading.mention import Number
from grader.reading.numbers import read_numbers
from grader.reading.outline import section_of
from grader.reading.vocabulary import Vocabulary, Word

LONGEST_SENTENCE = 1_500  # characters; anything longer is pasted data

_ENDS = re.compile(
    r"""(?<=[.!?]) (?<!\bs\.d\.) (?<!\b(?:vs|al|no|No)\.) (?<!\b[ei]\.[ge]\.) (?<!Fig\.|Adj\.) [*_]*\s+
    | \n(?=\s*(?:[-*•+]|\d{1,2}[.)])\s)  # before an item of a list
    | (?<=:)[*_]*\n | \n\s*\n""",
    re.VERBOSE,
)
_SHORT_LINE = re.compile(r"^.{0,50}[\d%)]\n(?=[A-Z])", re.MULTILINE)  # an item without a bullet
_NOT_PROSE = re.compile(
    r"""https?://\S+ | \]\([^)\s]*\) | </?\w[^<>]{0,200}>  # links and tags
    | \\(?!times|cdot|beta|approx|[Rr]ightarrow|to\b)[A-Za-z]+ | \\[()\[\]|]  # LaTeX
    | ^\W{0,3}\d{1,2}(?:\.\d{1,2})*[.)](?=\s) | \#\s?\d+  # the number of an item
    | \b[UN]\s?\(\s?0\s?[,;][^()]{1,12}\)  # a distribution""",
    re.VERBOSE,
)
_PASTED_LOG = re.compile(r"\[={5}|s/step")
_FORMULA = re.compile(r"\\\[.{0,600}?\\\]|\$\$.{0,600}?\$\$", re.DOTALL)
_CITATION = re.compile(
    r"(?<!\w)\((?:[^()=]{0,80}[^\W\d][.,]* )?(?:19|20)\d\d[a-z]?\)|\[\d{1,2}(?:[,–-] ?\d)*\]|\[@[^]]{1,80}\]"
)
_MARKS = re.compile(
    r"""->|=>|→|⇒ | \\[Rr]ightarrow | \\to\b | \\approx | \bs[./]d\b\.?
    | [,;:()\[\]=/<>≤≥≈~±–—+−] | (?<=[\d\s%])-(?=[\d\s])""",
    re.VERBOSE,
)
_SAME_MARK = {
    "=>": "->", "→": "->", "⇒": "->", "\\rightarrow": "->", "\\Rightarrow": "->", "\\to": "->",
    "\\approx": "≈", "~": "≈", "[": "(", "]": ")", "≤": "<", "≥": ">",
    "–": "-", "—": "-", "−": "-", "s.d.": "-", "s.d": "-", "s/d": "-",
}  # fmt: skip
_UNCHECKED = ("bibliography", "contents")
_BACKGROUND = ("introduction", "literature")


@dataclass(frozen=True)
class Token(Word):
    """A word or known phrase, a number, or a mark."""

    number: Number | None = None

    @property
    def is_word(self) -> bool:
        return self.key[:1].isalpha()

    @property
    def is_unknown(self) -> bool:
        return self.is_word and self.meaning in ({}, {"cue": ("taste",)})

    @property
    def is_strange(self) -> bool:
        """Unknown, and not the name of a variable such as `x4`."""
        return self.is_unknown and self.key.isalpha() and len(self.key) > 1


NOTHING = Token("", 0, 0)


@dataclass(frozen=True)
class Sentence:
    text: str
    tokens: tuple[Token, ...]  # only as far as it states the student's own findings
    place: Place  # of its first line
    block: int
    section: str | None
    is_heading: bool = False
    is_cut_short: bool = False  # it goes on with an `if` or a `for example`

    def at(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else NOTHING

    def says(self, *cues: str, start: int = 0, end: int | None = None) -> bool:
        return any(token.cues(*cues) for token in self.tokens[max(start, 0) : end])

    def place_of(self, start: int) -> Place:
        return _moved(self.place, self.text, start)

    def clause(self, index: int) -> range:
        """The tokens around `index`, up to a `whereas` or a semicolon on each side."""
        start = max((at + 1 for at in self._breaks if at < index), default=0)
        return range(start, min((at for at in self._breaks if at > index), default=len(self.tokens)))

    def stretch(self, index: int) -> range:
        """The tokens around `index`, up to a comma on each side."""
        clause = self.clause(index)
        commas = [at for at in clause if self.tokens[at].key == "," and not self.at(at + 1).number]
        start = max((at + 1 for at in commas if at < index), default=clause.start)
        return range(start, min((at for at in commas if at > index), default=clause.stop))

    def is_tentative(self, start: int, *, is_setting: bool) -> bool:
        """Whether the words at this character tell what might be or was asked for, not what was found."""
        at = sum(token.end <= start for token in self.tokens)
        cues = ("tentative",) if is_setting else ("tentative", "condition")
        return self.says(*cues, start=self.clause(at).start, end=min(self.stretch(at).stop, at + 9))

    @cached_property
    def _breaks(self) -> list[int]:
        def parts_a_list(at: int) -> bool:
            return bool(self.at(at - 1).number and (self.at(at + 1).number or self.at(at + 1).cues("and")))

        tokens = enumerate(self.tokens)
        return [
            at for at, each in tokens if each.cues("contrast") or (each.key == ";" and not parts_a_list(at))
        ]


def read_sentences(document: Document, vocabulary: Vocabulary) -> Iterator[Sentence]:
    for index, (block, section) in enumerate(zip(document.blocks, section_of(document), strict=True)):
        if block.kind not in ("prose", "heading") or section in _UNCHECKED:
            continue
        is_own = section not in _BACKGROUND
        place, done = block.place, 0
        for start, text in _split(block):
            place, done = _moved(place, block.text[done:start], start - done), start
            if len(text) > LONGEST_SENTENCE or _PASTED_LOG.search(text):
                continue
            tokens = with_idioms(tokenise(_masked(text, block.kind == "heading"), vocabulary))
            says_own = any(token.cues("own") for token in tokens)
            is_own = is_own or says_own
            if is_own and (says_own or not _CITATION.search(text)) and not text.endswith("?"):
                real = _real(tokens)
                is_cut_short = list(real[-1:]) != tokens[-1:]
                yield Sentence(text, real, place, index, section, block.kind == "heading", is_cut_short)


def tokenise(text: str, vocabulary: Vocabulary) -> list[Token]:
    tokens = [Token("", n.start, n.end, number=n) for n in read_numbers(text, prose=True)]
    taken = {at for token in tokens for at in range(token.start, token.end)}
    for mark in _MARKS.finditer(text):
        if mark.start() not in taken:
            tokens.append(Token(_SAME_MARK.get(mark[0], mark[0]), *mark.span()))
            taken.update(range(*mark.span()))
    words: list[Token] = []
    for word in vocabulary.prose.words(text):
        if word.start in taken:
            continue
        if not word.is_digits:
            words.append(Token(word.key, word.start, word.end, word.meaning))
        elif words and text[words[-1].end : word.start] in ("", ".", "_", "_{"):  # x.4 and PC1 are one name
            key = words[-1].key + word.key
            words[-1] = Token(key, words[-1].start, word.end)
    return sorted(tokens + words, key=lambda token: token.start)


def names_in(tokens: Sequence[Token]) -> list[str]:
    """The words that may name a variable or a class."""
    return [token.name("name") or token.key for token in tokens if token.is_unknown or token.name("name")]


def rule_in(tokens: tuple[Token, ...]) -> list[str]:
    """Rules of one item a side, as `left>right`."""
    return [
        f"{tokens[at - 1].key}>{tokens[at + 1].key}"
        for at in range(1, len(tokens) - 1)
        if tokens[at].key == "->"
        and not (at > 2 and tokens[at - 2].key in (",", "+") and tokens[at - 3].is_unknown)
    ]


def _moved(place: Place, text: str, start: int) -> Place:
    return replace(place, line=place.line + text.count("\n", 0, start)) if place.line else place


def _split(block: Block) -> Iterator[tuple[int, str]]:
    cuts = {end.end() for end in _ENDS.finditer(block.text)}
    cuts |= {line.end() for line in _SHORT_LINE.finditer(block.text)}
    edges = sorted(cuts | {0, len(block.text)})
    for start, end in pairwise(edges):
        text = block.text[start:end]
        if text.strip():
            yield start + len(text) - len(text.lstrip()), text.strip()


def _masked(text: str, is_heading: bool) -> str:
    """The text with all that is not prose blanked out, so that positions stay as they are."""

    def blank(found: re.Match[str]) -> str:
        return " " * len(found[0])

    if not text.isascii():  # a PDF's formulas are in mathematical italics
        text = "".join(
            unicodedata.normalize("NFKC", c) if "\U0001d400" <= c <= "\U0001d7ff" else c for c in text
        )
    text = _FORMULA.sub(lambda found: found[0] if re.search(r"\d[.,}]\d\d", found[0]) else blank(found), text)
    text = _NOT_PROSE.sub(blank, _CITATION.sub(blank, text))
    return re.sub(r"^\W*[\d.]+", blank, text) if is_heading else text


def _real(tokens: list[Token]) -> tuple[Token, ...]:
    """Drop all after an `if` or a `for example`: to the end of its brackets, or else of the sentence."""
    kept: list[Token] = []
    depth, unreal_at = 0, None
    if any(token.name("metric") in ("confidence", "lift") for token in tokens):
        return tuple(tokens)  # `if bread then milk` is a rule
    for token in tokens:
        depth += (token.key == "(") - (token.key == ")")
        if unreal_at is not None and depth < unreal_at and unreal_at > 0:
            unreal_at = None
        if unreal_at is None and token.cues("unreal"):
            unreal_at = max(depth, 0)
        if unreal_at is None:
            kept.append(token)
    return tuple(kept)
