"""The pairs of a class that are unusually alike."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from grader.language import Message, say
from grader.similarity.coincidences import coincidences
from grader.similarity.model import Fingerprint, Pair
from grader.similarity.overlap import Overlap
from grader.similarity.passages import passages, starts_by_hash
from grader.similarity.shingles import RUN, Hashes, runs_of

MAX_PAIRS = 100
MAX_PARTNERS = 5  # of one submission, so that one large ring does not fill the list
# A pair is listed from FLOOR up if it is also MARGIN above the class's usual nearest neighbour,
# and from SURE up whatever the rest of the class is like.
FLOOR, MARGIN, SURE = 0.45, 0.2, 0.85
DOUBT = {"code": 40.0, "wording": 25.0, "prose": 20.0}
TRUST = {"code": 1.0, "wording": 0.5, "prose": 1.0}
WORTH_MENTIONING = 0.2


@dataclass(frozen=True)
class _Match:
    one: int
    other: int
    score: float
    shares: dict[str, float]
    coincidences: list[Message]


def similar_pairs(
    fingerprints: Mapping[str, Fingerprint],
    handout: Fingerprint | None = None,
    teams: Mapping[str, str | None] | None = None,
) -> list[Pair]:
    """The most alike first. The members of a team hand in the same work, so one stands for all."""
    teams, handout = teams or {}, handout or Fingerprint()
    sources = sorted({teams.get(source) or (source,): source for source in sorted(fingerprints)}.values())
    if len(sources) < 2:
        return []
    prints = [fingerprints[source] for source in sources]
    overlaps = {
        channel: Overlap(
            [_hashes(each, channel) for each in prints], _hashes(handout, channel), DOUBT[channel]
        )
        for channel in RUN
    }

    @lru_cache(maxsize=16)
    def starts(index: int) -> dict[int, tuple[int, int]]:
        return starts_by_hash(runs_of(prints[index].pieces))

    def pair(match: _Match) -> Pair:
        one, other = match.one, match.other
        shared = [value for overlap in overlaps.values() for value in overlap.shared(one, other)]
        places = [(starts(one)[value], starts(other)[value]) for value in shared]
        return Pair(
            sources[one],
            sources[other],
            score=round(match.score, 3),
            code=round(match.shares["code"], 3),
            prose=round(match.shares["prose"], 3),
            reasons=(*_described(match.shares), *match.coincidences),
            passages=tuple(passages(prints[one].pieces, prints[other].pieces, places)),
        )

    return [pair(match) for match in _standing_out(list(_nearest(prints, handout, overlaps)))]


def _hashes(fingerprint: Fingerprint, channel: str) -> Hashes:
    return np.frombuffer(dict(fingerprint.hashes).get(channel, b""), dtype=np.uint64)


def _nearest(
    prints: Sequence[Fingerprint], handout: Fingerprint, overlaps: Mapping[str, Overlap]
) -> Iterator[list[_Match]]:
    """Each submission's closest others. Every kind of evidence takes its part of what doubt is left."""
    found: dict[int, list[tuple[int, float, Message]]] = defaultdict(list)
    for one, other, weight, message in coincidences(prints, handout):
        found[one].append((other, weight, message))
        found[other].append((one, weight, message))
    for one in range(len(prints)):
        shares = {channel: overlap.shares(one) for channel, overlap in overlaps.items()}
        doubt = np.prod([1 - TRUST[channel] * share for channel, share in shares.items()], axis=0)
        for other, weight, _ in found[one]:
            doubt[other] *= 1 - weight
        doubt[one] = np.inf
        yield [
            _Match(
                min(one, other),
                max(one, other),
                float(1 - doubt[other]),
                {channel: float(share[other]) for channel, share in shares.items()},
                [message for partner, _, message in found[one] if partner == other],
            )
            for other in np.argsort(doubt, kind="stable")[: min(MAX_PARTNERS, len(prints) - 1)].tolist()
        ]


def _standing_out(nearest: list[list[_Match]]) -> list[_Match]:
    # The lower quartile, so that the bar stays that of honest work even if half the class copied.
    usual = float(np.quantile([matches[0].score for matches in nearest], 0.25)) if len(nearest) > 3 else 0
    bar = min(SURE, max(FLOOR, usual + MARGIN))
    listed = {(each.one, each.other): each for matches in nearest for each in matches if each.score >= bar}
    return sorted(listed.values(), key=lambda each: (-each.score, each.one, each.other))[:MAX_PAIRS]


def _described(shares: Mapping[str, float]) -> list[Message]:
    return [
        say(f"similarity.{channel}", percent=round(100 * share))
        for channel, share in shares.items()
        if share >= min(WORTH_MENTIONING, max(shares.values())) and share > 0
    ]
