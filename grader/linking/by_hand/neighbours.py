"""Nearest neighbours that were written from scratch."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from grader import metrics
from grader.facts.events import ValuesEvent
from grader.facts.lineage.tracing import Origin, Trace, line_between
from grader.facts.models import Model, Validation
from grader.facts.tables import Floats, Labels, Table, same_partition
from grader.linking.by_hand.workings import Split, Workings
from grader.reading.numbers import agrees
from grader.terms import Settings

Origins = tuple[Origin | None, ...]
MOST_NEIGHBOURS = 31
MOST_SCALINGS = 6  # those nearest to the training rows' own come first
MOST_DISTANCES = 4_000_000


def nearest_neighbours(workings: Workings, settings: Settings) -> Iterator[Model]:
    problem, evidence = workings.problem, workings.evidence
    if problem.response is None or problem.task != "classification":
        return
    names = {name for event in workings.events for name in event.scalars}
    if not (evidence.names_family("knn") or "k" in map(evidence.vocabulary.setting_named, names)):
        return
    found = list(_neighbour_models(workings, settings))
    # Another model's classes often equal kNN's, and its scores never do.
    with_scores = [model for model in found if any(p.kind == "score" for p in model.predictions)]
    yield from found if "k" in settings else with_scores or found


def _neighbour_models(workings: Workings, settings: Settings) -> Iterator[Model]:
    evidence = workings.evidence
    named = evidence.values_of_setting("k")
    for cell, group in groupby(workings.events, key=lambda event: event.cell):
        events = list(group)
        held = {value for event in events for value in event.scalars.values()} | evidence.code.literals(cell)
        # With any K, some other model's classes would be matched by chance.
        choices = {settings["k"]} & held if "k" in settings else named or _k_from_votes(workings, events)
        vectors = _own_columns(workings, events)
        for k in sorted(int(k) for k in choices if k in range(1, MOST_NEIGHBOURS + 1) or "k" in settings):
            splits = workings.splits[:3] + workings.inner_splits(events)
            yield from filter(None, (_replay_neighbours(workings, k, s, events, vectors) for s in splits))
            yield from _leave_one_out(workings, k, cell)


def _k_from_votes(workings: Workings, events: list[ValuesEvent]) -> set[float]:
    """Guess K from a vector of vote shares, whose smallest step is 1/K."""
    vectors = (table.vector for table in workings.tables(events) if table.width == 1)
    steps = (np.diff(np.unique(vector)) for vector in vectors)
    return {float(round(1 / gaps.min())) for gaps in steps if len(gaps) > 1 and gaps.min() > 0.01}


def _own_columns(workings: Workings, events: list[ValuesEvent]) -> list[Table]:
    """The columns that may be kNN's predictions, and not another model's equal ones or the truth."""
    named = any("knn" in workings.evidence.code.names(event.cell) for event in events[:1])
    returned = {workings.evidence.record.table(event.arrays.get("return")) for event in events}
    in_own_code = named or any(event.scope == "call" for event in events)
    tables = [
        t for t in workings.tables(events) if t in returned or named or t not in workings.library_outputs
    ]
    columns = (column for table in tables if in_own_code for column in table.values.T)
    return [Table(column[:, None]) for column in columns if len(set(column[:40].tolist())) <= MOST_NEIGHBOURS]


def _leave_one_out(workings: Workings, k: int, cell: int) -> Iterator[Model]:
    """Recognise leave-one-out by the accuracy that its cell shows, since it leaves no vector."""
    shown = [
        s.number
        for s in workings.evidence.printed
        if s.place.cell == cell and s.number.digits >= 3 and s.subject.settings.get("k", k) == k
    ]
    train = workings.splits[0][0] if shown and workings.splits else None
    if train and len(train.rows) ** 2 <= MOST_DISTANCES:
        for origins in workings.scalings(workings.events)[:3]:
            rows = replace(train, origins=origins)
            vote = _vote(workings, k, rows, rows)
            settled = vote.settled
            least = int(((vote.winners == workings.response[rows.rows]) & settled).sum())
            possible = [hits / len(rows.rows) for hits in range(least, least + int((~settled).sum()) + 1)]
            scores = [p for p in possible if any(agrees(n, p) or agrees(n, 100 * p) for n in shown)]
            if scores and workings.evidence.defines_functions:
                validation = Validation(len(rows.rows), tuple(("accuracy", score) for score in scores))
                yield replace(workings.model("knn", {"k": float(k)}, cell, rows), validation=validation)
                return


def _replay_neighbours(
    workings: Workings, k: int, split: Split, events: list[ValuesEvent], vectors: list[Table]
) -> Model | None:
    train, held = split
    vectors = [vector for vector in vectors if len(vector) == len(held.rows)]
    if not vectors or k >= len(train.rows) or len(train.rows) * len(held.rows) > MOST_DISTANCES:
        return None
    raw = workings.problem.rows(train.rows)
    textbook, centre = raw.standardised().origins, raw.values().mean(axis=0)
    handed_raw = any((rows := workings.traced(table)) and rows.raw for table in workings.tables(events))
    seen = workings.scalings(events) or ([] if handed_raw else workings.scalings(workings.events))
    seen.sort(key=lambda origins: not np.allclose([o.shift for o in origins if o], centre))

    @cache
    def vote(origins: Origins) -> _Vote:
        return _vote(workings, k, replace(train, origins=origins), replace(held, origins=origins))

    def model_with(origins: Origins, outputs: list[Table]) -> Model:
        model = workings.model("knn", {"k": float(k)}, events[0].cell, replace(train, origins=origins))
        rows = replace(held, origins=origins)
        model.predictions += [workings.prediction(model.cell, rows, output) for output in outputs]
        return model

    candidates = [*seen[:MOST_SCALINGS], raw.origins, textbook]
    for origins in candidates:
        if scores := vote(origins).shares_among(vectors):
            return model_with(origins, [*vote(origins).classes_among(vectors)[:3], scores[0]])
    for origins in candidates:
        if labels := vote(origins).classes_among(vectors):
            model = model_with(origins, [*labels[:3], *_scores_behind(labels[0], workings.tables(events))])
            if origins is raw.origins and vote(textbook).classes_among(vectors):
                model.x = None  # scaled or not, the predictions are the same
            return model
    return None


def _scores_behind(labels: Table, tables: list[Table]) -> list[Table]:
    """Vectors of more than two values that part two predicted classes at some cut."""
    second = labels.vector == 1
    if len(labels.levels[0]) != 2 or not second.any():
        return []
    vectors = (t for t in tables if t.values.shape == labels.values.shape and len(np.unique(t.vector)) > 2)
    return [table for table in vectors if metrics.auc(second, table.vector) in (0, 1)]


@dataclass(frozen=True)
class _Vote:
    winners: Labels
    settled: NDArray[np.bool_]  # no tie had a say
    counts: Floats  # the neighbours of the first class

    def classes_among(self, vectors: list[Table]) -> list[Table]:
        sure = self.settled
        agreeing = [
            v for v in vectors if sure.mean() > 0.7 and same_partition(v.vector[sure], self.winners[sure])
        ]
        agreeing.sort(key=lambda vector: not same_partition(vector.vector, self.winners))
        return [as_classes(v, self.winners) for v in {v.vector.tobytes(): v for v in agreeing}.values()]

    def shares_among(self, vectors: list[Table]) -> list[Table]:
        """The vectors that hold these votes' shares, which unlike classes do not match by chance."""
        is_telling = len(np.unique(self.counts)) > 2 and len(np.unique(self.winners)) == 2
        return [vector for vector in vectors if is_telling and line_between(vector.vector, self.counts)]


def _vote(workings: Workings, k: int, train: Trace, held: Trace) -> _Vote:
    classes, codes = np.unique(workings.response[train.rows], return_inverse=True)
    distances = metrics.distances(held.values(), train.values())
    if held is train:
        np.fill_diagonal(distances, np.inf)
    edge = np.partition(distances, k - 1, axis=1)[:, [k - 1]]
    near = distances <= edge * (1 + 1e-9)
    counts = near @ np.eye(len(classes))[codes]
    top = np.sort(counts, axis=1)
    lead = top[:, -1] - (top[:, -2] if len(classes) > 1 else 0)
    return _Vote(classes[counts.argmax(axis=1)], lead > near.sum(axis=1) - k, counts[:, 0])


def as_classes(vector: Table, like: Labels) -> Table:
    """The student's class codes, each under the name that it mostly goes with."""
    codes = np.unique(vector.vector, return_inverse=True)[1]
    names = []
    for code in range(codes.max() + 1):
        options, counts = np.unique(like[codes == code], return_counts=True)
        names.append(str(options[counts.argmax()]))
    return Table(codes[:, None].astype(float), levels={0: names})
