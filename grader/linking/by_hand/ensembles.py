"""Bagging and boosting written as a loop over trees."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from grader.facts.events import Learned, PredictEvent
from grader.facts.lineage.tracing import Source, Trace, line_between, trace
from grader.facts.models import Model, Prediction
from grader.facts.observed import implied_settings
from grader.facts.record import Record
from grader.facts.tables import Floats, Table
from grader.linking.by_hand.averages import averaged_members
from grader.linking.by_hand.workings import Workings
from grader.terms import Settings

Outputs = dict[int | None, dict[Table, Table]]  # by fit, then by the features that it was given


def bagged_trees(workings: Workings, settings: Settings) -> Iterator[Model]:
    yield from list(_of_library_trees(workings, settings)) or averaged_members(workings, settings)


def _of_library_trees(workings: Workings, settings: Settings) -> Iterator[Model]:
    """Trees on bootstrap samples, in runs of the wanted size whose mean the student's code also holds."""
    problem, size = workings.problem, settings.get("trees")
    trees = [model for model in workings.evidence.models if model.family == "tree" and model.is_bootstrapped]
    test = workings.evidence.test_rows.get(problem.source)
    if not (trees and test and problem.response and isinstance(size, float)) or problem.task != "regression":
        return
    by_row = np.array([_by_row(tree, len(problem.source)) for tree in trees])
    in_bag = np.array([tree.trace.mask for tree in trees if tree.trace])
    starts = workings.starts(size) | {len(trees) - int(size)}
    for start in sorted(start for start in starts if 0 <= start <= len(trees) - size):
        run = slice(start, start + int(size))
        predicted = by_row[run].mean(axis=0)[test.rows]
        if workings.is_scored(test, predicted):
            train = problem.rows(np.flatnonzero(in_bag[run].any(axis=0)))
            model = workings.model("bagging", settings, trees[start].cell, train)
            model.predictions.append(workings.prediction(model.cell, test, Table(predicted[:, None])))
            out_of_bag = np.ma.masked_invalid(np.where(in_bag[run], np.nan, by_row[run])).mean(axis=0)
            oob = workings.prediction(model.cell, train, Table(out_of_bag.filled(np.nan)[train.rows, None]))
            model.predictions.append(replace(oob, role="oob"))
            yield model


def _by_row(tree: Model, rows: int) -> Floats:
    """Every prediction that a tree made, placed at its row."""
    values = np.full(rows, np.nan)
    for prediction in tree.predictions:
        if prediction.trace and prediction.output:
            values[prediction.trace.rows] = prediction.output.vector
    return values


def boosted_trees(workings: Workings, settings: Settings) -> Iterator[Model]:
    """Find chains of trees in which each was fitted to the residuals of the one before."""
    response, outputs = workings.problem.response, _outputs_by_fit(workings.evidence.record)
    for chain in _chains([model for model in workings.evidence.models if model.family == "tree"]):
        first, second = chain[:2]
        step = outputs[first.fit].get(first.x) if first.x else None
        if not (first.trace and first.y and second.y and step and response):
            continue
        shrunk = line_between(step.vector, first.y.vector - second.y.vector)
        start = line_between(first.y.vector, response.values[first.trace.rows])
        if not (shrunk and start):
            continue
        found = {**first.settings, "rate": round(shrunk.scale, 6), "trees": float(len(chain))}
        if found["rate"] == settings.get("rate", found["rate"]):
            model = workings.model("boosting", implied_settings(found), first.cell, first.trace)
            measures = zip(*(tree.learned.importance for tree in chain), strict=False)
            model.learned = Learned(importance=[np.sum(gains, axis=0).tolist() for gains in measures])
            for rows, sums in _running_sums(chain, outputs, first.trace.source):
                model.predictions += _staged(workings, model, rows, start.shift + shrunk.scale * sums)
            yield model


def _outputs_by_fit(record: Record) -> Outputs:
    outputs: Outputs = defaultdict(dict)
    for event in record.of(PredictEvent):
        if (x := record.table(event.x)) and (output := record.table(event.output)):
            outputs[event.fit][x] = output
    return outputs


def _running_sums(chain: list[Model], outputs: Outputs, source: Source) -> Iterator[tuple[Trace, Floats]]:
    """For each set of new rows that the chain predicted, the sum of its predictions after each tree."""
    for x in outputs[chain[0].fit]:
        steps = [outputs[tree.fit].get(x) for tree in chain]
        rows = trace(x.values, source) if x is not chain[0].x else None
        if rows and steps[-1]:
            yield rows, np.column_stack([table.vector for table in steps if table]).cumsum(axis=1)


def _staged(workings: Workings, model: Model, rows: Trace, stages: Floats) -> list[Prediction]:
    last = workings.prediction(model.cell, rows, Table(stages[:, -1:]))
    return [last, replace(last, kind="stages", output=Table(stages))]


def _chains(trees: list[Model]) -> Iterator[list[Model]]:
    for _, group in groupby(trees, key=lambda tree: tree.x):
        chains: list[list[Model]] = []
        spread = -np.inf
        for tree in group:
            if tree.y and tree.y.vector.var() > spread:
                chains.append([])
            spread = tree.y.vector.var() if tree.y else spread * (1 - 1e-9)
            if chains:
                chains[-1].append(tree)
        yield from (chain for chain in chains if len(chain) > 3)
