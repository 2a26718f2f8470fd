"""The student's vectors that look like predictions. They may confirm a value, and never accuse."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from grader import metrics
from grader.facts.events import ValuesEvent
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model, Prediction
from grader.facts.permutation import Trial, add_importances
from grader.facts.tables import Floats, Table, same_partition
from grader.linking.by_hand.neighbours import as_classes
from grader.linking.by_hand.workings import Workings


def guessed_predictions(workings: Workings, event: ValuesEvent, rows: Trace) -> Iterator[Prediction]:
    """Vectors that follow the response on these rows, without being it."""
    assert workings.problem.response is not None
    response = workings.problem.response.values
    actual = response[rows.rows]
    vectors = [
        table
        for table in workings.tables([event])
        if table.values.shape == (len(actual), 1) and table not in workings.library_outputs
    ]
    old = workings.left_over.get(id(event), set())
    vectors = [table for table in vectors if table not in old] or vectors
    for table in [*vectors, *_parts_of_whole(workings, event, rows)]:
        vector, outputs = table.vector, []
        if workings.problem.task == "regression":
            if 0.3 < np.corrcoef(vector, actual)[0, 1] < 1 - 1e-9:
                learnt = response[workings.splits[0][0].rows]
                unscaled = [vector * learnt.std(ddof=ddof) + learnt.mean() for ddof in (0, 1)]
                small = abs(vector.mean() - actual.mean()) > actual.std()
                outputs = [Table(v[:, None]) for v in unscaled] if small else [table]
            if abs(vector.mean()) < vector.std() < actual.std() and _is_scored_error(workings, vector):
                outputs.append(Table((actual - vector)[:, None]))
        elif len(np.unique(vector)) <= len(np.unique(actual)):
            is_truth = same_partition(vector, actual) and not _is_result(workings, event, table)
            outputs = [] if is_truth else [as_classes(table, actual)]
        elif (
            len(classes := np.unique(actual)) == 2
            and abs(metrics.auc(actual == classes[1], vector) - 0.5) > 0.2
        ):
            outputs = [table]
        yield from (
            replace(workings.prediction(event.cell, rows, output), certain=False) for output in outputs
        )


def _is_scored_error(workings: Workings, vector: Floats) -> bool:
    """The code may keep only the errors, and take its scores from those."""
    return all(workings.evidence.computed(float(np.mean(size))) for size in (vector**2, np.abs(vector)))


def _parts_of_whole(workings: Workings, event: ValuesEvent, rows: Trace) -> Iterator[Table]:
    """All rows may be predicted at once. One side's part of that counts once its scores are held."""
    whole = (len(workings.problem.source), 1) if workings.problem.task == "regression" else None
    for table in workings.tables([event]):
        if table.values.shape == whole and table not in workings.library_outputs:
            part = table.values[rows.rows]
            if any(workings.is_scored(side, table.vector[side.rows]) for side in workings.splits[0]):
                yield Table(part)


def _is_result(workings: Workings, event: ValuesEvent, table: Table) -> bool:
    return workings.evidence.record.table(event.arrays.get("return")) is table


def add_permutations(workings: Workings, model: Model, own: Sequence[ValuesEvent] = ()) -> None:
    """Calls that predict with one feature altered, unless they hold other weights than its `own` moments."""
    known, features = set(workings.tables(own)), len(workings.problem.features)
    trials: dict[int, list[Trial]] = defaultdict(list)
    for call, x, rows in workings.shuffles:
        weights = {table for table in workings.tables([call]) if len(table) == features and table.width > 1}
        if call.cell >= model.cell and (not weights or weights & known):
            made = guessed_predictions(workings, call, rows)
            trials[call.cell] += [(x, each.output) for each in islice(made, 1) if each.output]
            model.perturbed[call.cell] += 1
    add_importances(model, trials)
