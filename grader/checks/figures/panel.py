"""One panel of a figure, as the recognisers see it."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from grader.checks.case import Case
from grader.facts.events import PlotEvent
from grader.facts.tables import Floats

ENOUGH_POINTS = 10  # distinct values that do not meet by accident


class Likeness(IntEnum):
    """Whether a panel is the figure. The middle two are questions, with their suggested answers."""

    NO = 0
    UNLIKELY = 1
    LIKELY = 2
    YES = 3

    def when(self, condition: object) -> "Likeness":
        return self if condition else Likeness.NO


@dataclass(frozen=True)
class Panel:
    event: PlotEvent
    case: Case

    def has(self, kind: str) -> bool:
        return any(layer.kind == kind for layer in self.event.layers)

    def says(self, word: str) -> bool:
        return word in " ".join(self.event.text).lower()

    def tables(self, kind: str) -> list[Floats]:
        """The `y` table of each layer of this kind."""
        tables = (self.case.evidence.record.table(each.y) for each in self.event.layers if each.kind == kind)
        return [table.values for table in tables if table]

    def series(self, *kinds: str) -> Iterator[tuple[Floats, Floats]]:
        table = self.case.evidence.record.table
        lone = []  # points that were drawn one at a time
        for layer in (layer for layer in self.event.layers if layer.kind in kinds):
            x, y = table(layer.x), table(layer.y)
            if x and y and len(x) == len(y) == 1:
                lone.append((x.vector[0], y.vector[0]))
            elif y:
                yield x.vector if x and len(x) == len(y) else np.arange(len(y), dtype=float), y.vector
        if lone:
            yield np.array(lone)[:, 0], np.array(lone)[:, 1]

    @cached_property
    def axes(self) -> list[Floats]:
        """The sorted values that stand on each axis, whatever the layer."""
        series = self.series("points", "line", "bars", "histogram", "box")
        axes = (np.concatenate(axis) for axis in zip(*series, strict=True))
        return [np.sort(axis[np.isfinite(axis)]) for axis in axes]

    def holds(self, values: Floats) -> bool:
        return any(stand_on(values, axis) for axis in self.axes)

    def holds_rounded(self, values: Floats) -> bool:
        """Whether the values are on an axis. Rounded ones agree by chance, so all must be there."""
        rounded = (np.isin(values.round(n), axis.round(6)).all() for n in (1, 2, 3, 4) for axis in self.axes)
        return self.holds(values) or any(rounded)


def stand_on(values: Floats, axis: Floats) -> bool:
    """Whether all of the values are on a sorted axis, or enough that it is no accident."""
    if len(axis) < 2 or not len(values):
        return False
    nearest = axis[np.searchsorted((axis[1:] + axis[:-1]) / 2, values)]
    there = np.abs(nearest - values) <= 1e-6 * (1 + np.abs(values))
    return bool(there.all() or len(np.unique(values[there])) >= ENOUGH_POINTS)
