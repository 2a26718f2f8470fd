"""The tables that a run held: when each first appeared, and the call that made it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.facts.events import (
    FitEvent,
    InCell,
    TakeEvent,
    TransformEvent,
    ValidationEvent,
    ValuesEvent,
)
from grader.facts.record import Record
from grader.facts.tables import Indices, Table

MOST_BEHIND = 100  # tables
NO_LOADING = ("sample",)  # it reports data that the student had already


@dataclass(frozen=True, eq=False)
class Making:
    """A call that made one table from the rows of another."""

    event: TakeEvent | TransformEvent
    given: Table
    positions: Indices

    @property
    def learns(self) -> bool:
        return isinstance(self.event, TransformEvent) and self.event.kind != "encode"


class Holdings:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.number = {table: number for number, table in (record.tables | record.outlines).items()}
        self.first_cell: dict[Table, int] = {}
        self.variables: dict[tuple[Table, str], int] = {}  # the cell in which a name first held a table
        self.loaded: dict[Table, ValuesEvent] = {}
        self.makings: dict[Table, list[Making]] = {}
        self.response: dict[Table, Table] = {}  # the vector that was split or fitted with it
        self.fits = {step.id: step for step in record.of(TransformEvent) if step.fitted}
        self._behind: dict[Table, set[Table]] = {}
        self._by_size: dict[float, list[Table]] = {}
        self._note_variables()
        self._note_calls()
        self._note_outlined()
        self._place = {table: place for place, table in enumerate(self.first_cell)}

    def age(self, table: Table) -> tuple[float, bool, int, int]:
        """Older tables sort first. A cell reports its variables as it ends, so there the larger is older."""
        cell = self.first_cell.get(table, np.inf)
        return cell, table not in self.loaded, -table.rows, self._place.get(table, len(self._place))

    def largest_first(self, least_width: float) -> list[Table]:
        """The tables that were not loaded. A lone column tells least of where it came from."""
        if least_width not in self._by_size:
            own = (t for t in self.first_cell if t not in self.loaded and t.width >= least_width)
            self._by_size[least_width] = sorted(own, key=lambda t: (-t.rows, t.width == 1, self.age(t)))
        return self._by_size[least_width]

    @cached_property
    def outputs(self) -> list[Table]:
        """The tables that calls gave, the latest first."""
        return sorted(self.makings, key=self.number.__getitem__, reverse=True)

    @cached_property
    def sizes(self) -> set[int]:
        return {table.rows for table in self.first_cell}

    def behind(self, table: Table) -> set[Table]:
        """It, and every table that calls made it from or learnt from on the way."""
        if table not in self._behind:
            found, waiting = {table}, [table]
            while waiting and len(found) < MOST_BEHIND:
                new = {
                    t for making in self.makings.get(waiting.pop(), ()) for t in self._inputs(making)
                } - found
                found |= new
                waiting += new
            self._behind[table] = found
        return self._behind[table]

    def _inputs(self, making: Making) -> list[Table]:
        fit = self.fits.get(making.event.id) if isinstance(making.event, TransformEvent) else None
        return list(filter(None, [making.given, self.record.seen(fit.x) if fit else None]))

    def _hold(self, array: int | None, event: InCell) -> Table | None:
        if table := self.record.seen(array):
            self.first_cell[table] = min(self.first_cell.get(table, event.cell), event.cell)
        return table

    def _note_variables(self) -> None:
        for event in sorted(self.record.of(ValuesEvent), key=lambda event: event.scope != "data"):
            for name, array in event.arrays.items():
                table = self._hold(array, event)
                if table and event.scope != "data":
                    self.variables.setdefault((table, name), event.cell)
                elif table and event.function not in NO_LOADING and name != "y":
                    self.loaded.setdefault(table, event)

    def _note_calls(self) -> None:
        record = self.record
        for take in record.of(TakeEvent):
            self._note_take(take)
        fits: list[FitEvent | ValidationEvent] = [*record.of(FitEvent), *record.of(ValidationEvent)]
        for fit in fits:
            self._pair(record.seen(fit.x), record.table(fit.y))
        for step in reversed(record.of(TransformEvent)):
            given, output = self._hold(step.x, step), self._hold(step.output, step)
            if given and output and given.rows == output.rows:
                self._made(output, Making(step, given, np.arange(given.rows)))
                self._pair(given, self.response.get(output))

    def _note_outlined(self) -> None:
        """A call's large output is only outlined, and may be sent whole later, when a model is given it."""
        outlines = [table for table in self.makings if table.outlines]
        for table in self.record.tables.values() if outlines else ():
            for outline in outlines:
                if self.number[outline] < self.number[table] and outline.stands_for(table):
                    self.makings.setdefault(table, self.makings[outline])

    def _note_take(self, take: TakeEvent) -> None:
        tables, outputs = (
            [self._hold(array, take) for array in side] for side in (take.tables, take.outputs)
        )
        for x, *others in filter(None, (tables, outputs)):
            for other in others:
                self._pair(x, other)
        taken = self.record.table(take.positions)
        for given, output in zip(tables, outputs, strict=False):
            if given and output and taken and len(taken) == output.rows:
                positions = np.nan_to_num(taken.vector).clip(0, given.rows - 1).astype(np.intp)
                self._made(output, Making(take, given, positions))

    def _made(self, output: Table, making: Making) -> None:
        if self.number[making.given] < self.number[output]:  # else the output was there before the call
            self.makings.setdefault(output, []).append(making)

    def _pair(self, x: Table | None, y: Table | None) -> None:
        if x and y and y.values.shape == (x.rows, 1):
            self.response.setdefault(x, y)
