"""How much of what is uncommon in a class two submissions share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from grader.similarity.shingles import Hashes

# A submission's rarest runs are looked up until this many others were met. That bounds the work for
# each, so the whole grows with the class and not with its pairs.
MAX_LOOKUPS = 20_000
CANDIDATES = 10
SAME_WORK = 0.95  # the share of runs from which a submission is a copy of what most of the class has


def most_who_may_share(class_size: int) -> int:
    return max(2, class_size // 2)


def voices(hashes: Sequence[Hashes], handout: Hashes) -> NDArray[np.float64]:
    """How much each submission counts towards what is common. A majority's copies count as one.

    Students who share a starter add work of their own to it. Copies hold what most have, and nothing else.
    """
    own = [np.setdiff1d(each, handout, assume_unique=True) for each in hashes]
    runs, counts = np.unique(np.concatenate(own), return_counts=True)
    common = runs[counts > most_who_may_share(len(own))]
    is_copy = np.array(
        [np.isin(each, common).sum() > SAME_WORK * max(len(each), len(common)) for each in own], dtype=bool
    )
    return np.where(is_copy, 1 / max(1, is_copy.sum()), 1.0)


class Overlap:
    """An inverted index of one channel, without the handout and what most of the class has."""

    def __init__(
        self, hashes: Sequence[Hashes], handout: Hashes, enough: float, voice: NDArray[np.float64]
    ) -> None:
        """A submission counts as weighing at least `enough`, so that a few runs never score high."""
        size = len(hashes)
        # A run is known by its position in `_hashes`. Each (owner, run) is one submission's having it.
        owners = np.repeat(np.arange(size), [len(each) for each in hashes])
        self._hashes, runs, self._counts = np.unique(
            np.concatenate(hashes), return_inverse=True, return_counts=True
        )
        bearers, everyone = np.bincount(runs, voice[owners]).round(6), round(voice.sum())
        uncommon = (bearers <= most_who_may_share(everyone)) & ~np.isin(self._hashes, handout)
        # The fewer have a run, the more it says. In a small class, one that two have weighs 1.
        among = max(2, everyone) + 1
        rarity = np.log(among / np.maximum(bearers, 2)) / min(2, np.log(among / 2))
        self._weights = np.where(uncommon, rarity, 0)
        self._totals = np.maximum(np.bincount(owners, self._weights[runs], size), enough)
        # Only runs that several have are indexed: by owner, and the owners by run.
        shared = (uncommon & (self._counts > 1))[runs]
        owners, runs = owners[shared], runs[shared]
        self._runs_of = np.split(runs, np.searchsorted(owners, np.arange(1, size)))
        order = np.argsort(runs, kind="stable")
        self._owners = owners[order]
        self._first_owner = np.searchsorted(runs[order], np.arange(len(self._hashes)))

    def candidates(self, one: int) -> list[int]:
        """Those who share most of its rarest runs."""
        runs = self._runs_of[one][np.argsort(self._counts[self._runs_of[one]], kind="stable")]
        runs = runs[np.cumsum(self._counts[runs]) <= MAX_LOOKUPS]
        counts = self._counts[runs]
        owners = self._owners[_ranges(self._first_owner[runs], counts)]
        in_common = np.bincount(owners, np.repeat(self._weights[runs], counts))
        others = np.setdiff1d(np.flatnonzero(in_common), [one], assume_unique=True)
        best = np.argsort(-in_common[others] / np.sqrt(self._totals[others]), kind="stable")
        return [int(other) for other in others[best[:CANDIDATES]]]

    def share(self, one: int, other: int) -> float:
        """The weight that they have in common, over the geometric mean of their own."""
        weight = self._weights[self._in_both(one, other)].sum()
        return min(1.0, float(weight / np.sqrt(self._totals[one] * self._totals[other])))

    def shared_hashes(self, one: int, other: int) -> list[int]:
        return list(self._hashes[self._in_both(one, other)].tolist())

    def _in_both(self, one: int, other: int) -> NDArray[np.intp]:
        return np.intersect1d(self._runs_of[one], self._runs_of[other], assume_unique=True)


def _ranges(starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """`range(start, start + length)` for each, one after another."""
    before = np.cumsum(lengths) - lengths
    offsets: NDArray[np.intp] = np.repeat(starts - before, lengths)
    return offsets + np.arange(len(offsets))
