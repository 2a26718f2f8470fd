"""R's default random numbers, so that `set.seed(123)` gives the same data and split in Python."""

import numpy as np
from scipy.special import ndtri

from grader.metrics import Array


class RRandom:
    """The stream that follows `set.seed(seed)` in R 3.6 and later."""

    def __init__(self, seed: int) -> None:
        words = [seed]
        for _ in range(51 + 624):
            words.append((69069 * words[-1] + 1) % 2**32)
        self._twister = np.random.MT19937()
        self._twister.state = {
            "bit_generator": "MT19937",
            "state": {"key": np.array(words[-624:], dtype=np.uint32), "pos": 624},
        }

    def uniform(self, count: int) -> Array:
        """`runif(count)`"""
        return np.asarray(self._twister.random_raw(count) / 2**32)

    def normal(self, count: int) -> Array:
        """`rnorm(count)`"""
        coarse, fine = self.uniform(2 * count).reshape(count, 2).T
        return np.asarray(ndtri((np.floor(2**27 * coarse) + fine) / 2**27))

    def sample(self, n: int, size: int, *, replace: bool = False) -> Array:
        """`sample(n, size, replace)`, but counted from 0."""
        pool, drawn = list(range(n)), []
        for _ in range(size):
            index = self._below(len(pool))
            drawn.append(pool[index])
            if not replace:
                pool[index] = pool[-1]
                pool.pop()
        return np.array(drawn)

    def _below(self, n: int) -> int:
        """Take 16 bits of each draw until there are enough, and try again if the index is too great."""
        bits = (n - 1).bit_length()
        while True:
            index = 0
            for _ in range(bits // 16 + 1):
                index = index << 16 | int(self._twister.random_raw()) >> 16
            index %= 1 << bits
            if index < n:
                return index
