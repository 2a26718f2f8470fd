"""A table of numbers, from the probe's record or from a course's data file."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[np.str_]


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

    @property
    def vector(self) -> Floats:
        return self.values[:, 0]

    def labels(self, column: int = 0) -> Labels:
        """A column as class names, so that the number 1, the text "1" and true are one class."""
        distinct, codes = np.unique(self.values[:, column], return_inverse=True)
        levels = dict(enumerate(self.levels.get(column, [])))
        return np.array([class_name(levels.get(value, value)) for value in distinct.tolist()])[codes]


def class_name(label: str | float) -> str:
    text = label if isinstance(label, str) else f"{label:g}"
    return {"true": "1", "false": "0"}.get(text.lower(), text.removesuffix(".0"))


def same_partition(a: NDArray[Any], b: NDArray[Any]) -> bool:
    """Whether two labellings differ in their names alone."""
    first, second = a.tolist(), b.tolist()
    return len(a) == len(b) and len(set(first)) == len(set(second)) == len(
        set(zip(first, second, strict=True))
    )
