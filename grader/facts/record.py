"""Reads the probe's record, which came from the student's process and is not trusted."""

import base64
import io
from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated, TypeVar, cast

import numpy as np
from pydantic import Field, TypeAdapter

from grader.facts.events import ArrayEvent, ArrayId, Event, GapEvent, InCell
from grader.facts.summaries import SummaryEvent
from grader.facts.tables import Table

MOST_LINES = 200_000  # a short line takes twenty times its size once it is read

_EVENT: TypeAdapter[Event | SummaryEvent] = TypeAdapter(
    Annotated[Event | SummaryEvent, Field(discriminator="event")]
)
E = TypeVar("E", bound=InCell)


@dataclass
class Record:
    events: dict[type, list[InCell]] = field(default_factory=dict)
    tables: dict[ArrayId, Table] = field(default_factory=dict)
    damaged: bool = False

    def of(self, kind: type[E]) -> list[E]:
        return cast(list[E], self.events.get(kind, []))

    def table(self, array: ArrayId | None) -> Table | None:
        return None if array is None else self.tables.get(array)

    def missed(self, what: str) -> bool:
        return self.damaged or any(gap.missed == what for gap in self.of(GapEvent))


def read_record(content: bytes) -> Record:
    """Keep every line that is well formed; any other, or one too many, marks the record as damaged."""
    record = Record(damaged=content.count(b"\n") > MOST_LINES)
    for line in islice(io.BytesIO(content), MOST_LINES):
        try:
            event = _EVENT.validate_json(line)
            if isinstance(event, ArrayEvent):
                values = np.frombuffer(base64.b64decode(event.data), dtype="<f8")
                values = values.reshape(event.width, event.rows).T
                if values.size:
                    record.tables[event.id] = Table(values, tuple(event.columns), event.levels)
            else:
                record.events.setdefault(type(event), []).append(event)
        except ValueError:
            record.damaged = True
    return record
