"""The student's variables, read as rows of the assignment's data."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader import metrics
from grader.facts.events import PredictEvent, ValuesEvent
from grader.facts.lineage.sources import FEWEST_ROWS
from grader.facts.lineage.tracing import Origin, Source, Trace, trace
from grader.facts.models import Model, Prediction
from grader.facts.permutation import feature_finder
from grader.facts.problem import Problem
from grader.facts.tables import Floats, Table
from grader.linking.evidence import Evidence
from grader.terms import Family, Settings

Split = tuple[Trace, Trace]  # the rows trained on, and the rows held out
MOST_TABLES = 600
MOST_SPLITS = 40


@dataclass
class Workings:
    evidence: Evidence
    problem: Problem
    sizes: tuple[float, ...] = ()  # every number of trees that the rubric asks for
    _traces: dict[Table, Trace | None] = field(default_factory=dict)

    @cached_property
    def events(self) -> list[ValuesEvent]:
        return self.evidence.record.of(ValuesEvent)

    @property
    def response(self) -> NDArray[Any]:
        """The response's value for each row of the data. Only supervised methods may ask for it."""
        assert self.problem.response is not None
        return self.problem.response.values

    def tables(self, events: Iterable[ValuesEvent], arguments_only: bool = False) -> list[Table]:
        arrays = (
            a for e in events for name, a in e.arrays.items() if name in e.arguments or not arguments_only
        )
        return list(dict.fromkeys(filter(None, map(self.evidence.record.table, arrays))))

    @cached_property
    def first_cell(self) -> dict[Table, int]:
        return {table: event.cell for event in reversed(self.events) for table in self.tables([event])}

    @cached_property
    def library_outputs(self) -> set[Table | None]:
        return {self.evidence.record.table(event.output) for event in self.evidence.record.of(PredictEvent)}

    @cached_property
    def left_over(self) -> dict[int, set[Table]]:
        """For the `id` of each turn of a loop, the tables that the turn before held already."""
        before: dict[tuple[object, ...], set[Table]] = {}
        found = {}
        for event in (event for event in self.events if event.scope == "loop"):
            site, tables = (event.cell, event.function, *event.arguments), set(self.tables([event]))
            found[id(event)], before[site] = tables & before.get(site, set()), tables
        return found

    def traced(self, table: Table) -> Trace | None:
        """The rows that a table of features holds, scaled or not."""
        source, wanted = self.problem.source, self.problem.features
        values = table.values.T if len(table) == len(wanted) < table.width else table.values
        rows, width = values.shape
        if not (FEWEST_ROWS <= rows <= len(source) and len(wanted) <= width <= source.table.width + 2):
            return None
        if table not in self._traces and len(self._traces) < MOST_TABLES:
            found = trace(values, source)
            origins = {origin.column: origin for origin in found.origins if origin} if found else {}
            has_all = found and origins.keys() >= set(wanted)
            self._traces[table] = (
                replace(found, origins=tuple(map(origins.get, wanted))) if found and has_all else None
            )
        return self._traces.get(table)

    def row_sets(self, tables: Sequence[Table]) -> Iterator[Trace]:
        """Every proper part of the data that the tables hold or point to."""
        for table in tables:
            for rows in [self.traced(table), *self._pointed_to(table)]:
                if rows and FEWEST_ROWS <= len(rows.rows) == rows.mask.sum() < len(rows.source):
                    yield rows

    def _pointed_to(self, table: Table) -> Iterator[Trace | None]:
        """The rows that a vector selects: as row numbers, a mask, fold numbers or part of the response."""
        total, vector, response = len(self.problem.source), table.vector, self.problem.response
        if table.width > 1 or not FEWEST_ROWS <= len(table) <= total:
            return
        distinct = np.unique(vector)
        if len(vector) == total and len(distinct) == 2:
            yield from (self.problem.rows(self._order[vector == side]) for side in distinct)
        elif len(distinct) == len(vector) and (vector == vector.round()).all():
            rows = vector.astype(np.intp) - (self.evidence.language == "r")
            if rows.min() >= 0 and rows.max() < total:
                yield self.problem.rows(self._order[rows])
        elif response and self.problem.task == "regression":
            found = trace(table.values, self._responses, solve=False)
            if found and len(found.sure) < len(found.rows):
                found = self._told_apart(table)
            yield found and self.problem.rows(found.rows)

    def _told_apart(self, y: Table) -> Trace | None:
        """Trace responses that repeat, with the help of a table of features of the same length."""
        features = self.problem.source.values[:, self.problem.features]
        both = Source(Table(np.column_stack([features, self._responses.values])))
        for x in self.first_cell:
            if len(x) == len(y) and self.traced(x):
                found = trace(np.column_stack([x.values, y.values]), both, solve=False)
                if found and len(found.columns) == both.table.width:
                    return found
        return None

    @cached_property
    def _responses(self) -> Source:
        return Source(Table(self.response[:, None]))

    @cached_property
    def _order(self) -> np.ndarray:
        """The row order of the student's own, perhaps shuffled, copy of the data. Row numbers count in it."""
        whole = [rows for rows in self.whole_tables if len(rows.sure) > 0.9 * len(rows.rows)]
        return whole[-1].rows if whole else np.arange(len(self.problem.source))

    @cached_property
    def whole_tables(self) -> list[Trace]:
        whole = (self.traced(table) for table in self.first_cell if len(table) == len(self.problem.source))
        return sorted(filter(None, whole), key=lambda rows: rows.raw, reverse=True)

    @cached_property
    def splits(self) -> list[Split]:
        """Candidates for the main split, the likeliest first."""
        test = self.evidence.test_rows.get(self.problem.source)
        sets = [*filter(None, [test]), *self.row_sets(list(reversed(self.first_cell)))]
        half = len(self.problem.source) / 2
        held = _distinct(rows for rows in sets if len(rows.rows) <= half)
        trained = _distinct(rows for rows in sets if len(rows.rows) >= half)
        paired = [(a, b) for b in held for a in trained if a.source is b.source and (a.mask ^ b.mask).all()]
        alone = [(self._rest(b), b) for b in held if not any(b is pair[1] for pair in paired)]
        alone += [(a, self._rest(a)) for a in trained if not any(a is pair[0] for pair in paired)]
        return sorted(paired + alone, key=lambda pair: not (test and pair[1].same_rows(test)))[:MOST_SPLITS]

    def inner_splits(self, events: Sequence[ValuesEvent]) -> list[Split]:
        """Splits among the training rows: two parts that the code holds, or one part and the rest."""
        found: list[Split] = []
        for train, _ in self.splits[:1]:
            sets = _distinct(self.row_sets(self.tables(events) + list(reversed(self.first_cell))))
            inner = [rows for rows in sets if rows.share_in(train) == 1 and len(rows.rows) < len(train.rows)]
            for held in (rows for rows in inner if 2 * len(rows.rows) <= len(train.rows)):
                rest = self.problem.rows(np.flatnonzero(train.mask & ~held.preferring(train.mask).mask))
                found.append((next((rows for rows in inner if rows.same_rows(rest)), rest), held))
        return found[:MOST_SPLITS]

    @cached_property
    def shuffles(self) -> list[tuple[ValuesEvent, Table, Trace]]:
        """Calls that are handed one side of the main split, with one feature altered."""
        calls = [event for event in self.events if event.scope == "call"]
        found = []
        for rows in self.splits[0] if self.splits else ():
            altered = feature_finder(rows, self.problem.features)
            given = ((call, x) for call in calls for x in self.tables([call], arguments_only=True))
            found += [(call, x, rows) for call, x in given if altered(x) is not None]
        return found

    def is_scored(self, rows: Trace, predicted: Floats) -> bool:
        """Whether the student's code holds these numeric predictions, or two of their scores."""
        actual = self.response[rows.rows]
        if not np.corrcoef(actual, predicted)[0, 1] < 1 - 1e-9:
            return False
        same = (table for table in self.first_cell if table.values.shape == (len(predicted), 1))
        scores = [metrics.rmse(actual, predicted), metrics.mae(actual, predicted)]
        return any(np.allclose(t.vector, predicted) for t in same) or all(map(self.evidence.holds, scores))

    def starts(self, size: float) -> set[int]:
        """Where an ensemble may begin among members that are made one after another."""
        others = [other for other in self.sizes if other != size]
        return {int(sum(before)) for n in range(len(others) + 1) for before in combinations(others, n)}

    def _rest(self, rows: Trace) -> Trace:
        return self.problem.rows(np.flatnonzero(~rows.mask))

    def scalings(self, events: Iterable[ValuesEvent]) -> list[tuple[Origin | None, ...]]:
        traces = filter(None, map(self.traced, self.tables(events)))
        return list(dict.fromkeys(rows.origins for rows in traces if not rows.raw))

    def model(self, family: Family, settings: Settings, cell: int, train: Trace) -> Model:
        return Model(
            family, dict(settings), cell, self.problem.task, "hand",
            x=Table(train.values()), trace=train, response=self.problem.response,
        )  # fmt: skip

    def prediction(self, cell: int, rows: Trace, output: Table) -> Prediction:
        kind = "label" if output.levels else "value" if self.problem.task == "regression" else "score"
        return Prediction(cell, kind, output, rows, self.response[rows.rows])  # type: ignore[arg-type]


def _distinct(sets: Iterable[Trace]) -> list[Trace]:
    """One trace for each order of rows, preferring a scaled one."""
    found: dict[bytes, Trace] = {}
    for rows in sets:
        key = rows.sure.tobytes() if len(rows.sure) > 0.9 * len(rows.rows) else rows.rows.tobytes()
        if key not in found or (found[key].raw and not rows.raw):
            found[key] = rows
    return list(found.values())
