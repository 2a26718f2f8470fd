"""The pairs of a class that are unusually alike."""

import math
import statistics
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
# A pair is listed from FLOOR up if it is also MARGIN above what is usual in the class,
# and from SURE up whatever the rest of the class is like.
FLOOR, MARGIN, SURE = 0.45, 0.25, 0.9
ENOUGH = {"code": 80.0, "wording": 40.0, "prose": 40.0}  # uncommon runs; fewer say too little
TRUST = {"code": 1.0, "wording": 0.5, "prose": 1.0}
WORTH_MENTIONING = 0.2


@dataclass(frozen=True)
class _Match:
    one: int
    other: int
    score: float
    shares: dict[str, float]
    coincidences: list[tuple[float, Message]]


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
            [_hashes(each, channel) for each in prints], _hashes(handout, channel), ENOUGH[channel]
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
            reasons=(*_described(match.shares), *(message for _, message in match.coincidences)),
            passages=tuple(passages(prints[one].pieces, prints[other].pieces, places)),
        )

    return [pair(match) for match in _standing_out(list(_nearest(prints, handout, overlaps)))]


def _hashes(fingerprint: Fingerprint, channel: str) -> Hashes:
    return np.frombuffer(dict(fingerprint.hashes).get(channel, b""), dtype=np.uint64)


def _nearest(
    prints: Sequence[Fingerprint], handout: Fingerprint, overlaps: Mapping[str, Overlap]
) -> Iterator[list[_Match]]:
    """Each submission's closest others. Every kind of evidence takes its part of what doubt is left."""
    found: dict[int, dict[int, list[tuple[float, Message]]]] = defaultdict(lambda: defaultdict(list))
    for one, other, weight, message in coincidences(prints, handout):
        found[one][other].append((weight, message))
        found[other][one].append((weight, message))

    def match(one: int, other: int) -> _Match:
        shares = {channel: overlap.share(one, other) for channel, overlap in overlaps.items()}
        chances = found[one].get(other, [])
        weights = [TRUST[channel] * share for channel, share in shares.items()] + [
            each for each, _ in chances
        ]
        score = 1 - math.prod(1 - weight for weight in weights)
        return _Match(one, other, score, shares, chances)

    for one in range(len(prints)):
        others = {*found[one], *(other for overlap in overlaps.values() for other in overlap.candidates(one))}
        matches = [match(min(one, other), max(one, other)) for other in sorted(others)]
        yield sorted(matches, key=lambda each: -each.score)[:MAX_PARTNERS]


def _standing_out(nearest: list[list[_Match]]) -> list[_Match]:
    # The second nearest, so that the bar stays that of honest work even if everyone copied in pairs.
    usual = statistics.median(matches[1].score if len(matches) > 1 else 0 for matches in nearest)
    bar = min(SURE, max(FLOOR, usual + MARGIN))
    listed = {
        (each.one, each.other): each
        for matches in nearest
        for each in matches
        if each.score >= bar or any(weight >= FLOOR for weight, _ in each.coincidences)
    }
    return sorted(listed.values(), key=lambda each: (-each.score, each.one, each.other))[:MAX_PAIRS]


def _described(shares: Mapping[str, float]) -> list[Message]:
    return [
        say(f"similarity.{channel}", percent=round(100 * share))
        for channel, share in shares.items()
        if share >= min(WORTH_MENTIONING, max(shares.values())) and share > 0
    ]
