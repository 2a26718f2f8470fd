"""How much of what is uncommon in a class each two submissions share."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from grader.similarity.shingles import Hashes

# What more students than this have is common, however large the class. It also bounds the work for one
# submission, so the whole grows with the class and not with its pairs.
MAX_RING = 40


def most_who_may_share(class_size: int) -> int:
    return max(2, min(class_size // 2, MAX_RING))


class Overlap:
    """An inverted index of one channel, without the handout and what most of the class has."""

    def __init__(self, hashes: Sequence[Hashes], handout: Hashes, doubt: float) -> None:
        """`doubt` is added to each side's weight, so that sharing very little never scores high."""
        size = len(hashes)
        values = np.concatenate(hashes)
        owners = np.repeat(np.arange(size), [len(each) for each in hashes])
        distinct, runs, counts = np.unique(values, return_inverse=True, return_counts=True)
        uncommon = (counts <= most_who_may_share(size)) & ~np.isin(distinct, handout)
        # The fewer have a run, the more it says. One that two have weighs 1.
        self._weights = np.where(uncommon, np.log((size + 1) / np.maximum(counts, 2)), 0) / np.log(
            (size + 1) / 2
        )
        self._totals = np.bincount(owners, self._weights[runs], size) + doubt
        shared = (uncommon & (counts > 1))[runs]
        owners, runs = owners[shared], runs[shared]
        self._distinct, self._counts = distinct, counts
        self._runs_of = np.split(runs, np.searchsorted(owners, np.arange(1, size)))
        order = np.argsort(runs, kind="stable")
        self._owners = owners[order]
        self._starts = np.searchsorted(runs[order], np.arange(len(distinct)))

    def shares(self, one: int) -> NDArray[np.float64]:
        """With each submission, the shared part of the smaller side's uncommon runs."""
        runs = self._runs_of[one]
        counts = self._counts[runs]
        postings = np.repeat(self._starts[runs] - (np.cumsum(counts) - counts), counts) + np.arange(
            counts.sum()
        )
        shared = np.bincount(
            self._owners[postings], np.repeat(self._weights[runs], counts), len(self._totals)
        )
        return np.asarray(shared / np.minimum(self._totals, self._totals[one]))

    def shared(self, one: int, other: int) -> Iterator[int]:
        yield from self._distinct[np.intersect1d(self._runs_of[one], self._runs_of[other])].tolist()
