"""Something that the prose states, with what the reading found of it."""

from dataclasses import dataclass, field
from typing import Literal

from grader.document.model import Place
from grader.language import Message
from grader.reading.mention import Subject

# number     a result
# count      of rows, columns or anything else that is no result
# setting    a value that the code was given
# winner     a model named as the best
# ranking    the worst model, or the top rule or variable
# inference  what a test or a coefficient is said to mean
ClaimKind = Literal["number", "count", "setting", "winner", "ranking", "inference"]
Word = Literal["supported", "contradicted", "unverified"]


@dataclass(frozen=True)
class Verdict:
    word: Word = "unverified"
    evidence: Place | None = None
    reason: Message | None = None  # why it is contradicted, or why what should be checkable is not


@dataclass(frozen=True)
class Claim:
    """A verdict rests on reading, so it only ever suggests."""

    text: str
    verdict: Word
    place: Place
    sentence: str
    subject: Subject = field(default_factory=Subject)
    kind: ClaimKind = "number"
    evidence: Place | None = None
    reason: Message | None = None
    start: int = 0  # of `text` in `sentence`
    section: str | None = None  # a key of `[sections]` in `words/layout.toml`
