"""A table of numbers, from the probe's record or from a course's data file."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.probe.texts import amount_in, number_for

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Table:
    values: Floats  # rows by columns; a text column holds indices into its `levels`
    columns: tuple[str, ...] = ()
    levels: dict[int, list[str]] = field(default_factory=dict)
    index: Floats | None = None  # a label for each row, unless they only count from 0
    outlines: tuple[int, int] | None = None  # the shape of the table that this stands in for; see ArrayEvent

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def width(self) -> int:
        return int(self.values.shape[1])

    @property
    def vector(self) -> Floats:
        return self.values[:, 0]

    @cached_property
    def rows(self) -> int:
        """The number of rows. An outline stands for more than it holds."""
        return self.outlines[0] if self.outlines else len(self)

    @cached_property
    def held(self) -> Indices:
        """The positions of the rows that have values here, which for an outline are not all."""
        if self.index is None or not self.outlines or self.width != self.outlines[1]:
            return np.arange(len(self))
        half = len(self) // 2
        return np.concatenate([np.arange(len(self) - half), np.argsort(self.index, kind="stable")[:half]])

    @cached_property
    def is_whole(self) -> bool:
        """Whether the table has a value or a fingerprint for each row, in order."""
        return not self.outlines or np.array_equal(self.held, np.arange(self.rows))

    @cached_property
    def numbers(self) -> Floats:
        """The values, with each text as a number that is the same in every table. Missing is NaN."""
        numbers = np.where(np.isfinite(self.values), self.values, np.nan)
        for column, levels in self.levels.items():
            by_code = np.array([*map(number_for, levels), np.nan])
            codes = np.nan_to_num(numbers[:, column], nan=len(levels)).clip(0, len(levels))
            numbers[:, column] = by_code[codes.astype(np.intp)]
        return numbers

    @cached_property
    def texts(self) -> frozenset[int]:
        """The columns whose `numbers` have no order. One of numerals or amounts is not among them."""
        return frozenset(k for k, levels in self.levels.items() if None in map(amount_in, levels))

    def stands_for(self, table: "Table") -> bool:
        """Whether this is an outline of that very table."""
        if not self.outlines or self.outlines != table.values.shape or self.width != table.width:
            return False
        return np.array_equal(self.numbers, table.numbers[self.held], equal_nan=True)

    def part(self, rows: Indices) -> "Table":
        part = Table(self.values[rows], self.columns, self.levels)
        vars(part).update(numbers=self.numbers[rows], texts=self.texts)  # or each would be worked out again
        return part

    def name(self, column: int) -> str:
        return self.columns[column] if column < len(self.columns) else ""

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
