"""Carries each column's origin, and the steps that it went through, from table to table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.facts.lineage.columns import Relation, beside, is_named_for, mixed_from, relations
from grader.facts.lineage.tracing import SCALINGS, History, Origin, Step, Trace
from grader.facts.tables import Indices, Table

MOST_MIXED_ROWS = 200  # that are compared
Column = tuple[Origin | None, History]


@dataclass(frozen=True, eq=False)
class Earlier:
    """A table that was followed already, and where in it each row of a later table lies."""

    table: Table
    trace: Trace
    positions: Indices

    @property
    def rows(self) -> Trace:
        return replace(self.trace, rows=self.trace.rows[self.positions])


def after_step(output: Table, given: Earlier, step: Step | None, used: Sequence[int] | None) -> Trace:
    """What a library's step made of a table. `step` is None if it learnt nothing."""
    steps = [each.steps for k, each in enumerate(given.trace.history) if not used or k in used]
    read = [each for k, each in enumerate(given.trace.history) if used is None or k in used]
    mixed = History(
        frozenset().union(*(each.made_from for each in read)),
        frozenset().union(*steps),
    )
    columns: list[Column] = []
    for relation in relations(*beside(output, given.table, given.positions)):
        is_read = relation and (not used or relation.column in used or relation.is_copy)
        origin, history = _inherited(relation, given.trace) if relation and is_read else (None, mixed)
        if step and (step.kind == "select" or not (relation and relation.is_copy)):
            history = replace(history, steps=history.steps | {step})
        columns.append((origin, history))
    return _with(given.rows, columns)


def after_own_code(table: Table, parent: Earlier, others: Sequence[Earlier]) -> Trace:
    """What the student's code made of `parent`, perhaps with columns from `others`.

    Each column takes the closest explanation and, of equally close ones, that which learnt least.
    """
    options: list[list[tuple[tuple[int, ...], Column]]] = [[] for _ in range(table.width)]
    for earlier in [parent, *others]:
        found = relations(*beside(table, earlier.table, earlier.positions))
        if _is_the_selection(found, earlier):
            return _with(
                parent.rows, [_inherited(relation, earlier.trace) for relation in filter(None, found)]
            )
        for j, relation in enumerate(found):
            options[j] += _explanations(table.name(j), relation, earlier)
    if not any(options):
        return _with(parent.rows, list(_mixtures(table, parent)))
    unknown: tuple[tuple[int, ...], Column] = (), (None, History())
    return _with(
        parent.rows, [min(each, key=lambda option: option[0], default=unknown)[1] for each in options]
    )


def _mixtures(table: Table, parent: Earlier) -> Iterator[Column]:
    for parts in mixed_from(*beside(table, parent.table, parent.positions, MOST_MIXED_ROWS)):
        histories = [parent.trace.history[k] for k in parts]
        made_from = frozenset().union(*(each.made_from for each in histories))
        yield None, History(made_from, frozenset().union(*(each.steps for each in histories)))


def _explanations(
    name: str, relation: Relation | None, earlier: Earlier
) -> Iterator[tuple[tuple[int, ...], Column]]:
    if relation:
        column = _inherited(relation, earlier.trace)
        is_close = relation.is_one_to_one
        distance = not relation.line, not is_close, is_close and relation.fills, not relation.is_copy
        yield (0, *distance, _learnt(column[1])), column
        return
    for k, original in enumerate(earlier.table.columns[: earlier.table.width]):
        if is_named_for(name, original):
            history = earlier.trace.history[k]
            yield (1, -len(original), _learnt(history)), (None, history)


def _is_the_selection(found: list[Relation | None], earlier: Earlier) -> bool:
    """Just the columns that a selector kept, however the student picked them out."""
    selected = any(step.kind == "select" for step in earlier.trace.steps)
    return selected and all(found) and len({r.column for r in found if r}) == earlier.table.width


def _learnt(history: History) -> int:
    return sum(len(step.given.rows) for step in history.steps if step.given)


def _inherited(relation: Relation, earlier: Trace) -> Column:
    origin, history, line = earlier.origins[relation.column], earlier.history[relation.column], relation.line
    if line and not line.raw:  # scaling anew leaves nothing of an earlier scaling
        history = replace(history, steps=frozenset(s for s in history.steps if s.kind not in SCALINGS))
    if not (origin and line):
        return None, history
    return Origin(origin.column, origin.shift + origin.scale * line.shift, origin.scale * line.scale), history


def _with(rows: Trace, columns: list[Column]) -> Trace:
    origins, history = zip(*columns, strict=True)
    return replace(rows, origins=origins, history=history)


def covering(table: Table, trace: Trace, rows: Trace) -> Earlier | None:
    """The table with this trace, if it holds all of `rows` or their look-alikes."""
    if trace.source is not rows.source:
        return None
    by_row, by_kind = np.full(len(trace.source), -1), np.full(rows.kinds.max() + 1, -1)
    by_row[trace.rows[::-1]] = by_kind[rows.kinds[trace.rows[::-1]]] = np.arange(len(trace.rows))[::-1]
    places = np.where(trace.mask[rows.rows], by_row[rows.rows], by_kind[rows.kinds[rows.rows]])
    return Earlier(table, trace, places) if (places >= 0).all() else None


def only(rows: Trace, used: Sequence[int]) -> Trace:
    """With nothing known of the other columns."""
    columns = enumerate(zip(rows.origins, rows.history, strict=True))
    return _with(rows, [column if j in used else (None, History()) for j, column in columns])
