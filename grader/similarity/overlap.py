"""How much of what is uncommon in a class two submissions share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from grader.similarity.shingles import Hashes

# A submission's rarest runs are looked up until this many others were met. That bounds the work for
# each, so the whole grows with the class and not with its pairs.
MAX_LOOKUPS = 20_000
CANDIDATES = 10


def most_who_may_share(class_size: int) -> int:
    return max(2, class_size // 2)


class Overlap:
    """An inverted index of one channel, without the handout and what most of the class has."""

    def __init__(self, hashes: Sequence[Hashes], handout: Hashes, enough: float) -> None:
        """A submission counts as weighing at least `enough`, so that a few runs never score high."""
        size = len(hashes)
        owners = np.repeat(np.arange(size), [len(each) for each in hashes])
        self._hashes, runs, self._counts = np.unique(
            np.concatenate(hashes), return_inverse=True, return_counts=True
        )
        uncommon = (self._counts <= most_who_may_share(size)) & ~np.isin(self._hashes, handout)
        # The fewer have a run, the more it says. In a small class, one that two have weighs 1.
        rarity = np.log((size + 1) / np.maximum(self._counts, 2)) / min(2, np.log((size + 1) / 2))
        self._weights = np.where(uncommon, rarity, 0)
        self._totals = np.maximum(np.bincount(owners, self._weights[runs], size), enough)
        shared = (uncommon & (self._counts > 1))[runs]
        owners, runs = owners[shared], runs[shared]
        self._runs_of = np.split(runs, np.searchsorted(owners, np.arange(1, size)))
        order = np.argsort(runs, kind="stable")
        self._owners = owners[order]
        self._starts = np.searchsorted(runs[order], np.arange(len(self._hashes)))

    def candidates(self, one: int) -> list[int]:
        """Those who share most of its rarest runs."""
        runs = self._runs_of[one][np.argsort(self._counts[self._runs_of[one]], kind="stable")]
        runs = runs[np.cumsum(self._counts[runs]) <= MAX_LOOKUPS]
        counts = self._counts[runs]
        found = np.repeat(self._starts[runs] - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        met = np.bincount(self._owners[found], np.repeat(self._weights[runs], counts))
        others = np.flatnonzero(met)
        best = np.argsort(-met[others] / np.sqrt(self._totals[others]), kind="stable")
        return [int(other) for other in others[best[: CANDIDATES + 1]] if other != one]

    def share(self, one: int, other: int) -> float:
        weight = self._weights[self._in_both(one, other)].sum()
        return min(1.0, float(weight / np.sqrt(self._totals[one] * self._totals[other])))

    def shared(self, one: int, other: int) -> list[int]:
        return list(self._hashes[self._in_both(one, other)].tolist())

    def _in_both(self, one: int, other: int) -> NDArray[np.intp]:
        return np.intersect1d(self._runs_of[one], self._runs_of[other], assume_unique=True)
