"""A table of numbers, from the probe's record or from a course's data file."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Table:
    values: Floats  # rows by columns; a text column holds indices into its `levels`
    columns: tuple[str, ...] = ()
    levels: dict[int, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return int(self.values.shape[1])
