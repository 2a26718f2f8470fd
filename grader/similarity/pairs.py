"""The pairs of a class that are unusually alike."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from grader.language import Message, say
from grader.similarity.coincidences import Coincidence, Two, coincidences
from grader.similarity.fingerprint import hashes_of
from grader.similarity.model import Channel, Fingerprint, Pair, Passage
from grader.similarity.overlap import Overlap, voices
from grader.similarity.passages import passages, starts_by_hash
from grader.similarity.shingles import Start, runs_of

MAX_PAIRS = 100
MAX_PARTNERS = 5  # of one submission, so that one large ring does not fill the list
# A pair is listed from FLOOR up if it is also MARGIN above what is usual in the class,
# and from SURE up whatever the rest of the class is like.
FLOOR, MARGIN, SURE = 0.45, 0.25, 0.9
ENOUGH: dict[Channel, float] = {"code": 80, "wording": 40, "prose": 40}  # uncommon runs; fewer say too little
TRUST: dict[Channel, float] = {"code": 1, "wording": 0.5, "prose": 1}
WORTH_MENTIONING = 0.2


@dataclass(frozen=True)
class _Match:
    two: Two
    shares: dict[Channel, float]
    coincidences: list[Coincidence]

    @property
    def score(self) -> float:
        """Each kind of evidence takes its part of the doubt that is left."""
        weights = [TRUST[channel] * share for channel, share in self.shares.items()]
        weights += [each.weight for each in self.coincidences]
        return 1 - math.prod(1 - weight for weight in weights)

    @property
    def reasons(self) -> tuple[Message, ...]:
        least = min(WORTH_MENTIONING, max(self.shares.values()))  # the largest share is always given
        told = {channel: share for channel, share in self.shares.items() if share >= least and share > 0}
        shares = (say(f"similarity.{channel}", percent=round(100 * share)) for channel, share in told.items())
        return (*shares, *(each.description for each in self.coincidences))


class _Comparison:
    """Of the submissions of one assignment, each known by its position."""

    def __init__(self, prints: Sequence[Fingerprint], handout: Fingerprint) -> None:
        self._prints = prints
        self._coincidences = coincidences(prints, handout)
        hashes = {channel: [hashes_of(one, channel) for one in prints] for channel in ENOUGH}
        main: Channel = "code" if 2 * sum(len(each) > 0 for each in hashes["code"]) > len(prints) else "prose"
        voice = voices(hashes[main], hashes_of(handout, main))
        self._overlaps = {
            channel: Overlap(hashes[channel], hashes_of(handout, channel), enough, voice)
            for channel, enough in ENOUGH.items()
        }
        self._starts = lru_cache(maxsize=16)(self._find_starts)

    def nearest(self) -> Iterator[list[_Match]]:
        """Each submission's closest others, the closest first."""
        candidates: list[set[Two]] = [set() for _ in self._prints]
        for two in self._coincidences:
            for one in two:
                candidates[one].add(two)
        for one, twos in enumerate(candidates):
            for overlap in self._overlaps.values():
                twos |= {(min(one, other), max(one, other)) for other in overlap.candidates(one)}
            yield sorted(map(self._match, twos), key=_rank)[:MAX_PARTNERS]

    def passages(self, one: int, other: int) -> list[Passage]:
        mine, theirs = self._starts(one), self._starts(other)
        matches = [
            (mine[channel][value], theirs[channel][value])
            for channel, overlap in self._overlaps.items()
            for value in overlap.shared_hashes(one, other)
        ]
        return passages(self._prints[one].pieces, self._prints[other].pieces, matches)

    def _match(self, two: Two) -> _Match:
        shares = {channel: overlap.share(*two) for channel, overlap in self._overlaps.items()}
        return _Match(two, shares, self._coincidences.get(two, []))

    def _find_starts(self, one: int) -> dict[Channel, dict[int, Start]]:
        """Only listed pairs need these, so a fingerprint does not carry them."""
        return {channel: starts_by_hash(runs) for channel, runs in runs_of(self._prints[one].pieces).items()}


def similar_pairs(
    fingerprints: Mapping[str, Fingerprint],
    handout: Fingerprint | None = None,
    teams: Mapping[str, str | None] | None = None,
) -> list[Pair]:
    """The most alike first. `fingerprints` and `teams` are by source."""
    sources = _one_of_each_team(sorted(fingerprints), teams or {})
    if len(sources) < 2:
        return []
    comparison = _Comparison([fingerprints[source] for source in sources], handout or Fingerprint())
    return [
        Pair(
            first=sources[match.two[0]],
            second=sources[match.two[1]],
            score=round(match.score, 3),
            code=round(match.shares["code"], 3),
            prose=round(match.shares["prose"], 3),
            reasons=match.reasons,
            passages=tuple(comparison.passages(*match.two)),
        )
        for match in _standing_out(list(comparison.nearest()))
    ]


def _one_of_each_team(sources: list[str], teams: Mapping[str, str | None]) -> list[str]:
    """The members of a team hand in the same work, so one stands for all."""
    standing_for = {teams.get(source): source for source in sources}
    return [source for source in sources if not (team := teams.get(source)) or standing_for[team] == source]


def _standing_out(nearest: list[list[_Match]]) -> list[_Match]:
    # The second nearest, so that the bar stays that of honest work even if everyone copied in pairs.
    usual = statistics.median(matches[1].score if len(matches) > 1 else 0 for matches in nearest)
    bar = min(SURE, max(FLOOR, usual + MARGIN))
    listed = {
        match.two: match
        for matches in nearest
        for match in matches
        if match.score >= bar or any(each.weight >= FLOOR for each in match.coincidences)
    }
    return sorted(listed.values(), key=_rank)[:MAX_PAIRS]


def _rank(match: _Match) -> tuple[float, Two]:
    return -match.score, match.two
