"""What a judge says of one claim."""

from dataclasses import dataclass
from typing import Literal

from grader.document.model import Place
from grader.language import Message, say
from grader.reading.mention import Number


@dataclass(frozen=True)
class Verdict:
    word: Literal["supported", "contradicted", "unverified"]
    evidence: Place | None = None
    reason: Message | None = None
    by_code: bool = False  # it rests on the code alone, so it holds whatever a run gives
    setting: str = ""  # that the code seems to give other values


UNVERIFIED = Verdict("unverified")


def supported(evidence: Place | None) -> Verdict:
    return Verdict("supported", evidence)


def contradicted(evidence: Place, reason: Message, *, by_code: bool = False) -> Verdict:
    return Verdict("contradicted", evidence, reason, by_code)


def differs(stated: Number, shown: str, place: Place) -> Verdict:
    return contradicted(
        place, say("claims.output_differs", stated=stated.text, shown=shown, place=place.message())
    )
