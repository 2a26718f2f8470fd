"""Reports what a library says of its own model or test; see `grader.facts.statistics.summaries`."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from . import kit
from .recorder import record
from .tables import shape_of

MOST_TERMS = 100
MOST_SAMPLES = 30
MOST_IN_A_CELL = 300  # more are a simulation, whose single results nobody shows

Values = list[dict[str, Any]]
_sent_in_cell: dict[int, int] = {}


def has_room() -> bool:
    """Counts one more report in this cell."""
    count = _sent_in_cell[record.cell] = _sent_in_cell.get(record.cell, 0) + 1
    return count <= MOST_IN_A_CELL


def values(of: str = "", rows: str | None = None, **by_metric: Any) -> Values:
    return [
        {"metric": metric, "numbers": kit.numbers(value), "of": of, "rows": rows}
        for metric, value in by_metric.items()
        if value is not None
    ]


def term_values(terms: Iterable[Any], **columns: Any) -> Values:
    """Each column has an entry for each term."""
    tables = {metric: np.asarray(column) for metric, column in columns.items() if column is not None}
    return [
        value
        for row, term in enumerate(list(terms)[:MOST_TERMS])
        for value in values(f"term {term}", **{metric: table[row] for metric, table in tables.items()})
    ]


def summary(model: Any, reported: Values) -> None:
    if note := kit.fits.get(model):
        record.event("summary", fit=note.id, values=reported)


def test(
    name: str, reported: Values, samples: Iterable[Any] = (), *, groups: Any = None, counts: Any = None,
    model: Any = None, **settings: Any,
) -> None:  # fmt: skip
    note = kit.fits.get(model)
    vectors = [sample for sample in samples if shape_of(sample) or isinstance(sample, list | tuple)]
    record.event(
        "summary",
        test=name,
        fit=note.id if note else None,
        samples=[sent for sent in map(record.array, vectors[:MOST_SAMPLES]) if sent is not None],
        groups=record.array(groups),
        counts=record.array(counts),
        settings=kit.clean(settings),
        values=reported,
    )
