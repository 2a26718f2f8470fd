"""Finds the response that a model was fitted to, for every row of its data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.facts.events import TakeEvent, TransformEvent
from grader.facts.lineage.columns import beside, relations
from grader.facts.lineage.sources import Sources
from grader.facts.lineage.tracing import Origin, Trace, line_between
from grader.facts.models import UNKNOWN, Response, Transform
from grader.facts.tables import Floats, Table, same_partition

MOST_SCALED_SPREAD = 1.2  # the standard deviation of a column that was standardised or rescaled
MOST_BESIDE = 24  # tables of the source's length that are searched
MOST_CLASSES = 20

Curve = Callable[[Floats], Floats]
CURVES: dict[str, tuple[Curve, Curve]] = {
    "log": (np.log, np.exp),
    "log1p": (np.log1p, np.expm1),
    "log10": (np.log10, lambda values: 10**values),
    "log2": (np.log2, np.exp2),
    "sqrt": (np.sqrt, np.square),
}


@dataclass(frozen=True, eq=False)
class _Column:
    """Something that may be the response, for every row of the source."""

    values: Floats
    position: int | None  # in the source


def find_response(y: Table, rows: Trace, numeric: bool, sources: Sources) -> Response | None:
    if len(y) != len(rows.rows):
        return None
    columns = list(_columns(y, rows, sources))
    with np.errstate(all="ignore"):
        found = _of_numbers(y, rows, columns, sources) if numeric else _of_classes(y, rows, columns)
    loading = sources.held.loaded.get(rows.source.table)
    if (
        found
        and found.column is None
        and sources.is_loaded(rows.source)
        and not (loading and "y" in loading.arrays)
    ):
        return replace(found, column=_made_from(y, rows))
    return found


def truth(response: Response, own: Trace, rows: Trace) -> NDArray[Any] | None:
    """The response for these rows, which may be another file's, if it is known for all of them."""
    values = response.values if rows.source is own.source else _in_other_file(response, own, rows)
    if values is None:
        return None
    found = values[rows.rows]
    return None if (np.isnan(found) if found.dtype.kind == "f" else found == UNKNOWN).any() else found


def _in_other_file(response: Response, own: Trace, rows: Trace) -> NDArray[Any] | None:
    first, other = own.source.table, rows.source.table
    name = "" if response.column is None else first.name(response.column)
    if not (name and name in other.columns and own.source.is_whole and rows.source.is_whole):
        return None
    known, asked = first.numbers[:, first.columns.index(name)], other.numbers[:, other.columns.index(name)]
    if response.values.dtype.kind != "f":
        return _classes_by_value(known, response.values, asked)
    forward = response.transform.forward if response.transform else np.asarray
    with np.errstate(all="ignore"):
        return forward(asked) if np.allclose(forward(known), response.values, equal_nan=True) else None


def _columns(y: Table, rows: Trace, sources: Sources) -> Iterator[_Column]:
    """The source's own columns, then the vectors that were split with its rows, then tables as long."""
    source = rows.source
    if source.is_whole:
        table, features = source.table, rows.made_from
        for k in sorted(range(table.width), key=lambda k: (table.name(k) != y.name(0), k in features, -k)):
            yield _Column(table.numbers[:, k], k)
    for take in sources.held.record.of(TakeEvent):
        x = sources.held.record.seen(take.tables[0]) if take.kind == "test" and take.tables else None
        if x and (vector := sources.held.response.get(x)) and (split := sources.follow(x)).source is source:
            yield _scattered(vector, split)
    for table in [t for t in sources.own if len(t) == len(source) and t is not source.table][:MOST_BESIDE]:
        yield from (_Column(column, None) for column in table.numbers.T[::-1])
    yield _scattered(y, rows)


def _scattered(vector: Table, rows: Trace) -> _Column:
    values = np.full(len(rows.source), np.nan)
    values[rows.rows] = vector.numbers[:, 0]
    return _Column(values, None)


def _made_from(y: Table, rows: Trace) -> int | None:
    table = rows.source.table
    if y.name(0) and y.name(0) in table.columns:
        return table.columns.index(y.name(0))
    (relation,) = relations(*beside(y, table, rows.rows))
    return relation.column if relation else None


def _line(y: Floats, column: Floats) -> Origin | None:
    """The column may have gaps that were filled."""
    known = np.isfinite(y) & np.isfinite(column)
    return line_between(y[known], column[known]) if known.mean() > 0.5 else None


def _of_numbers(y: Table, rows: Trace, columns: list[_Column], sources: Sources) -> Response | None:
    fitted = y.numbers[:, 0]
    in_source = [column for column in columns if column.position is not None]
    own = (
        Response(c.values, c.position, line) for c in columns if (line := _line(fitted, c.values[rows.rows]))
    )
    first = next(own, None)
    if first is None or first.column is None:
        curved = (r for column in in_source for r in _curved(fitted, rows, column, sources))
        first = min(curved, key=lambda r: not (r.scaling and r.scaling.raw), default=first)
    if first is None or first.transform or rows.source.name or np.nanstd(first.values) > MOST_SCALED_SPREAD:
        return first
    # A student who scales the response holds it twice, and the original is wanted.
    return next((other for other in own if np.nanstd(other.values) > MOST_SCALED_SPREAD), first)


def _curved(fitted: Floats, rows: Trace, column: _Column, sources: Sources) -> Iterator[Response]:
    given = column.values[rows.rows]
    if not (np.diff(fitted[np.argsort(given)][: np.isfinite(given).sum()]) >= -1e-9).all():
        return
    for name, (forward, back) in (CURVES | _steps_on(sources)).items():
        if line := _line(fitted, forward(given)):
            yield Response(
                forward(column.values), column.position, line, Transform(name, column.values, forward, back)
            )


def _steps_on(sources: Sources) -> dict[str, tuple[Curve, Curve]]:
    """Each library step on one column, as far as the run applied and undid it."""
    record = sources.held.record
    pairs: dict[str, dict[float, float]] = {}
    for step in record.of(TransformEvent):
        x, output = record.table(step.x), record.table(step.output)
        if x and output and x.values.shape == output.values.shape == (len(x), 1) and step.kind != "impute":
            before, after = (output, x) if step.kind == "inverse" else (x, output)
            pairs.setdefault(step.name, {}).update(
                zip(before.vector.tolist(), after.vector.tolist(), strict=True)
            )
    return {name: (_curve(known), _curve({v: k for k, v in known.items()})) for name, known in pairs.items()}


def _curve(points: dict[float, float]) -> Curve:
    x, y = np.array(sorted(points.items())).T
    return lambda values: np.interp(values, x, y, left=np.nan, right=np.nan)


def _of_classes(y: Table, rows: Trace, columns: list[_Column]) -> Response | None:
    """A column with the same classes or, failing that, one whose few values were grouped into them."""
    labels = y.labels()
    *others, own = columns
    same = (c for c in others if _same_classes(labels, np.nan_to_num(c.values[rows.rows], nan=np.inf)))
    grouped = (c for c in others if c.position is not None and _groups(labels, c.values[rows.rows]))
    column = next(same, None) or next(grouped, own)
    return Response(_classes_by_value(column.values[rows.rows], labels, column.values), column.position)


def _same_classes(labels: NDArray[Any], column: Floats) -> bool:
    return same_partition(labels[:12], column[:12]) and same_partition(labels, column)


def _groups(labels: NDArray[Any], column: Floats) -> bool:
    count = len(np.unique(column))
    pairs = zip(labels.tolist(), column.tolist(), strict=True)
    return count <= min(MOST_CLASSES, len(column) / 3) and len(set(pairs)) == count


def _classes_by_value(known: Floats, labels: NDArray[Any], asked: Floats) -> NDArray[Any]:
    names = {
        value: label for value, label in zip(known.tolist(), labels.tolist(), strict=True) if value == value
    }
    return np.array([names.get(value, UNKNOWN) for value in asked.tolist()])
