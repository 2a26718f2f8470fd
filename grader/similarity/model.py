"""What is kept of each submission, and what comparing gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from grader.document.model import CodeLanguage, Place
from grader.language import Message

Kind = Literal["code", "prose"]
# `code` has the student's own names taken out, and `wording` is what it says in strings and comments.
Channel = Literal["code", "wording", "prose"]


@dataclass(frozen=True)
class Piece:
    """A code cell or a paragraph."""

    kind: Kind
    text: str
    place: Place
    language: CodeLanguage | None = None


@dataclass(frozen=True)
class Fingerprint:
    pieces: tuple[Piece, ...] = ()
    hashes: Mapping[Channel, bytes] = field(default_factory=dict)  # of its runs of tokens, 64 bits each
    seeds: frozenset[int] = frozenset()
    results: frozenset[str] = frozenset()  # values that depend on randomness which nobody seeded


@dataclass(frozen=True)
class Excerpt:
    text: str  # the student's own text: escape it
    place: Place


@dataclass(frozen=True)
class Passage:
    """Two excerpts to show side by side."""

    kind: Kind
    first: Excerpt
    second: Excerpt


@dataclass(frozen=True)
class Pair:
    first: str  # a submission's `source`
    second: str
    score: float  # from 0 to 1; pairs are ranked by it
    code: float  # the share of uncommon code that the two have in common, from 0 to 1
    prose: float
    reasons: tuple[Message, ...] = ()
    passages: tuple[Passage, ...] = ()
