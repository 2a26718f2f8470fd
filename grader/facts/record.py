"""Reads the probe's record, which came from the student's process and is not trusted."""

import base64
import io
import zlib
from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated, TypeVar, cast

import numpy as np
from pydantic import Field, TypeAdapter

from grader.facts.events import ArrayEvent, ArrayId, Event, GapEvent, InCell
from grader.facts.statistics.summaries import SummaryEvent
from grader.facts.tables import Floats, Table

MOST_LINES = 200_000  # a short line takes twenty times its size once it is read
MOST_VALUES = 30_000_000  # in all the arrays, once they are unpacked
MOST_ROWS = 5_000_000  # of a table that is outlined

_EVENT: TypeAdapter[Event | SummaryEvent] = TypeAdapter(
    Annotated[Event | SummaryEvent, Field(discriminator="event")]
)
E = TypeVar("E", bound=InCell)


@dataclass
class Record:
    events: dict[type, list[InCell]] = field(default_factory=dict)
    tables: dict[ArrayId, Table] = field(default_factory=dict)
    outlines: dict[ArrayId, Table] = field(default_factory=dict)
    damaged: bool = False

    def of(self, kind: type[E]) -> list[E]:
        return cast(list[E], self.events.get(kind, []))

    def table(self, array: ArrayId | None) -> Table | None:
        return None if array is None else self.tables.get(array)

    def seen(self, array: ArrayId | None) -> Table | None:
        """A table or its outline, either of which tells its rows."""
        return None if array is None else self.tables.get(array) or self.outlines.get(array)

    def missed(self, what: str) -> bool:
        return self.damaged or any(gap.missed == what for gap in self.of(GapEvent))


def read_record(content: bytes) -> Record:
    """Keep every line that is well formed; any other, or one too many, marks the record as damaged."""
    record = Record(damaged=content.count(b"\n") > MOST_LINES)
    room = MOST_VALUES
    for line in islice(io.BytesIO(content), MOST_LINES):
        try:
            event = _EVENT.validate_json(line)
            if isinstance(event, ArrayEvent):
                table = _table(event, room)
                room -= table.values.size + table.rows
                if table.values.size:
                    (record.outlines if table.outlines else record.tables)[event.id] = table
            else:
                record.events.setdefault(type(event), []).append(event)
        except (ValueError, zlib.error):
            record.damaged = True
    return record


def _table(event: ArrayEvent, room: int) -> Table:
    rows, size = event.outlines[0] if event.outlines else event.rows, event.rows * event.width
    has_its_levels = all(0 <= column < event.width for column in event.levels)
    if not (0 <= size <= room - rows and event.rows <= 2 * rows <= 2 * MOST_ROWS and has_its_levels):
        raise ValueError("an array of an impossible shape")
    values = _numbers(event.data, size, event.packed).reshape(event.width, event.rows).T
    index = _numbers(event.index, rows, event.packed) if event.index else None
    return Table(values, tuple(event.columns), event.levels, index, event.outlines)


def _numbers(text: str, count: int, packed: bool) -> Floats:
    data = base64.b64decode(text)
    data = zlib.decompressobj().decompress(data, 8 * count + 1) if packed else data
    return np.frombuffer(data, dtype="<f8").reshape(count)
