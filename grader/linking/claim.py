"""Something that the prose states, with what the reading found of it."""

from dataclasses import dataclass, field
from typing import Literal

from grader.document.model import Place
from grader.language import Message
from grader.reading.mention import Subject

# A `winner` is a model named as the best. A `ranking` is the worst model, one that is best only for a
# purpose or at one setting, or the top rule or variable.
ClaimKind = Literal["number", "setting", "winner", "ranking"]


@dataclass(frozen=True)
class Claim:
    """A number or a winner that the prose states, with its verdict."""

    text: str
    verdict: Literal["supported", "contradicted", "unverified"]
    place: Place
    sentence: str
    subject: Subject = field(default_factory=Subject)
    kind: ClaimKind = "number"
    evidence: Place | None = None
    reason: Message | None = None
    start: int = 0  # of `text` in `sentence`
    setting: str = ""  # which one it is, where only the text of the code contradicts it
    stands_alone: bool = False  # the conclusion calls it best, with its own scores and with no rival
