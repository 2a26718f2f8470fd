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
from grader.facts.tables import Floats, Labels, Table, same_partition
from grader.linking.by_hand.neighbours import as_classes
from grader.linking.by_hand.workings import Workings


def guessed_predictions(workings: Workings, event: ValuesEvent, rows: Trace) -> Iterator[Prediction]:
    """Find the event's vectors that follow the response on these rows, without being the response."""
    actual = workings.response[rows.rows]
    vectors = _own_vectors(workings, event, len(actual))
    old = workings.left_over.get(id(event), set())
    vectors = [table for table in vectors if table not in old] or vectors
    for table in [*vectors, *_parts_of_whole(workings, event, rows)]:
        if workings.problem.task == "regression":
            outputs = _as_values(workings, table, actual)
        else:
            outputs = _as_labels_or_scores(workings, event, table, actual)
        for output in outputs:
            yield replace(workings.prediction(event.cell, rows, output), certain=False)


def _own_vectors(workings: Workings, event: ValuesEvent, length: int) -> list[Table]:
    tables = (table for table in workings.tables([event]) if table not in workings.library_outputs)
    return [table for table in tables if table.values.shape == (length, 1)]


def _as_values(workings: Workings, table: Table, actual: Floats) -> list[Table]:
    """Read a vector as a regression's predictions, as standardised ones, or as their errors."""
    vector, outputs = table.vector, []
    if 0.3 < np.corrcoef(vector, actual)[0, 1] < 1 - 1e-9:
        trained = workings.response[workings.splits[0][0].rows]
        unscaled = [vector * trained.std(ddof=ddof) + trained.mean() for ddof in (0, 1)]
        is_standardised = abs(vector.mean() - actual.mean()) > actual.std()
        outputs = [Table(v[:, None]) for v in unscaled] if is_standardised else [table]
    if abs(vector.mean()) < vector.std() < actual.std() and _is_scored_error(workings, vector):
        outputs.append(Table((actual - vector)[:, None]))
    return outputs


def _as_labels_or_scores(workings: Workings, event: ValuesEvent, table: Table, actual: Labels) -> list[Table]:
    classes = np.unique(actual)
    if len(np.unique(table.vector)) <= len(classes):
        is_returned = workings.evidence.record.table(event.arrays.get("return")) is table
        is_truth = same_partition(table.vector, actual) and not is_returned
        return [] if is_truth else [as_classes(table, actual)]
    is_score = len(classes) == 2 and abs(metrics.auc(actual == classes[1], table.vector) - 0.5) > 0.2
    return [table] if is_score else []


def _is_scored_error(workings: Workings, vector: Floats) -> bool:
    """Whether the code took its MSE and MAE from this vector, which then holds errors."""
    return all(workings.evidence.computed(float(np.mean(size))) for size in (vector**2, np.abs(vector)))


def _parts_of_whole(workings: Workings, event: ValuesEvent, rows: Trace) -> Iterator[Table]:
    """Cut these rows out of predictions for all rows, if the code scored one side of the split on them."""
    if workings.problem.task == "regression":
        for table in _own_vectors(workings, event, len(workings.problem.source)):
            if any(workings.is_scored(side, table.vector[side.rows]) for side in workings.splits[0]):
                yield Table(table.values[rows.rows])


def add_permutations(workings: Workings, model: Model, own: Sequence[ValuesEvent] = ()) -> None:
    """Add importances from calls with one feature altered, unless their weights are not in `own`."""
    known, features = set(workings.tables(own)), len(workings.problem.features)
    trials: dict[int, list[Trial]] = defaultdict(list)
    for call, x, rows in workings.shuffles:
        weights = {table for table in workings.tables([call]) if len(table) == features and table.width > 1}
        if call.cell >= model.cell and (not weights or weights & known):
            made = guessed_predictions(workings, call, rows)
            trials[call.cell] += [(x, each.output) for each in islice(made, 1) if each.output]
            model.perturbed[call.cell] += 1
    add_importances(model, trials)
