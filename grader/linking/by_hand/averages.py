"""Bagging whose trees are written from scratch too: known by its samples and its members' predictions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from grader import metrics
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model
from grader.facts.tables import Floats, Table
from grader.linking.by_hand.workings import Workings
from grader.terms import Settings

Mask = NDArray[np.bool_]  # a row for each sample, true for the training rows that it leaves out
Guess = tuple[int, Floats, list[Floats]]  # a cell, the test predictions, and what may be out of bag


def averaged_members(workings: Workings, settings: Settings) -> Iterator[Model]:
    size = settings.get("trees")
    if not (workings.problem.task == "regression" and isinstance(size, float) and workings.splits):
        return
    train, test = workings.splits[0]
    actual, found = workings.response[train.rows], []
    for guesses in (_from_members, _beside_samples):
        for cell, predicted, out_of_bag in guesses(workings, train, test, int(size)):
            if workings.is_scored(test, predicted):
                scored = [guess for guess in out_of_bag if workings.evidence.holds(_error(actual, guess))]
                found.append((cell, predicted, scored))
    if found:
        cell, predicted, scored = max(found, key=lambda guess: bool(guess[2]))
        model = workings.model("bagging", settings, cell, train)
        model.predictions.append(workings.prediction(cell, test, Table(predicted[:, None])))
        for guess in scored:
            oob = workings.prediction(cell, train, Table(guess[:, None]))
            model.predictions.append(replace(oob, role="oob", certain=False))
        yield model


def _error(actual: Floats, guess: Floats) -> float:
    known = np.isfinite(guess)  # a row that every sample holds has no guess
    return metrics.rmse(actual[known], guess[known]) if known.any() else np.nan


def _from_members(workings: Workings, train: Trace, test: Trace, size: int) -> Iterator[Guess]:
    masks = [mask for table in workings.first_cell for mask in _left_out(table, len(train.rows))]
    if not (masks or _hands_over_samples(workings, train)):
        return
    bags = (mask[start : start + size] for mask in masks for start in workings.starts(size))
    on_train = [members for _, members in _runs(workings, len(train.rows), size)]
    out_of_bag = [
        np.ma.masked_array(members, ~left_out).mean(axis=0).filled(np.nan)
        for left_out in bags
        if len(left_out) == size
        for members in on_train
    ]
    for cell, members in _runs(workings, len(test.rows), size):
        yield cell, members.mean(axis=0), out_of_bag


def _beside_samples(workings: Workings, train: Trace, test: Trace, size: int) -> Iterator[Guess]:
    """Find the mean of members too many to be seen, by the `size` samples that are held beside it."""
    actual = workings.response
    for event in workings.events:
        tables = [t for t in workings.tables([event]) if t not in workings.left_over.get(id(event), ())]
        if any(len(mask) == size for table in tables for mask in _left_out(table, len(train.rows))):
            tested, trained = (
                [t.vector for t in tables if t.values.shape == (len(side.rows), 1)] for side in (test, train)
            )
            for predicted in (v for v in tested if np.corrcoef(actual[test.rows], v)[0, 1] > 0.5):
                # Trees fit their own rows far more closely than any others.
                least = 0.75 * metrics.rmse(actual[test.rows], predicted)
                yield event.cell, predicted, [v for v in trained if _error(actual[train.rows], v) > least]


def _left_out(table: Table, rows: int) -> Iterator[Mask]:
    """Read a table as bootstrap samples, kept as row numbers, counts, a mask or gaps in predictions."""
    for values in (
        each for each in (table.values, table.values.T) if each.shape[1] == rows and len(each) > 1
    ):
        if np.isnan(values).any():
            forms = [~np.isnan(values)]
        elif (values != values.round()).any():
            forms = []
        elif values.max() > rows / 2:
            forms = [np.array([~np.isin(np.arange(rows) + values.min(), sample) for sample in values])]
        else:
            forms = [values == 0, values > 0]
        yield from filter(_is_about_a_third, forms)


def _is_about_a_third(left_out: Mask) -> bool:
    """A bootstrap sample leaves out 1/e of the rows."""
    return bool(0.3 < left_out.mean() < 0.44)


def _hands_over_samples(workings: Workings, train: Trace) -> bool:
    calls = (event for event in workings.events if event.scope == "call")
    given = filter(None, map(workings.traced, workings.tables(calls, arguments_only=True)))
    samples = (rows for rows in given if len(rows.rows) == len(train.rows) and rows.share_in(train) == 1)
    return any(_is_about_a_third(~rows.mask[train.rows]) for rows in samples)


def _runs(workings: Workings, length: int, size: int) -> Iterator[tuple[int, Floats]]:
    """Each `size` predictions in a row, from a table of them or from the calls that returned them."""
    stacks = [
        (cell, values)
        for table, cell in workings.first_cell.items()
        for values in (table.values, table.values.T)
        if values.shape[1] == length and (values != values.round()).any()
    ]
    returned = defaultdict(list)
    for event in workings.events:
        table = workings.evidence.record.table(event.arrays.get("return"))
        if table and table.values.shape == (length, 1):
            returned[event.cell, event.function].append(table.vector)
    stacks += [(cell, np.array(vectors)) for (cell, _), vectors in returned.items()]
    # One call may come first, for the single tree.
    starts = {first + skipped for first in workings.starts(size) for skipped in (0, 1)}
    for cell, stack in stacks:
        yield from ((cell, stack[at : at + size]) for at in sorted(starts) if at + size <= len(stack))
