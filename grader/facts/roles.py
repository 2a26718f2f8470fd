"""Decides which rows are the test rows, and so what each prediction was made for."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from grader.facts.models import Model, Prediction, Role
from grader.facts.observed import part_of
from grader.facts.tracing import Source, Trace

LEAST_SHARE = 0.05  # of the data; fewer rows are a preview, not a test set


def find_test_rows(models: Sequence[Model]) -> dict[Source, Trace]:
    """For each source, the predicted rows that were least trained on."""
    trained: dict[Source, dict[bytes, Trace]] = defaultdict(dict)
    predicted: dict[tuple[Source, bytes], list[tuple[Model, Trace]]] = defaultdict(list)
    for model in models:
        if model.trace and model.predictions:
            trained[model.trace.source][_identity(model.trace)] = model.trace
            for rows in (prediction.trace for prediction in model.predictions):
                if (
                    rows
                    and LEAST_SHARE <= len(rows.rows) / len(rows.source) < 1
                    and not rows.same_rows(model.trace)
                ):
                    predicted[rows.source, _identity(rows)].append((model, rows))

    usage = {
        source: np.mean([rows.mask for rows in sets.values()], axis=0) for source, sets in trained.items()
    }

    def rank(uses: list[tuple[Model, Trace]]) -> tuple[float, bool, int, int]:
        rows = uses[0][1]
        trained_on = usage[rows.source][rows.sure].mean() if len(rows.sure) else 1
        is_smaller_part = 2 * len(rows.rows) <= len(rows.source)
        return (
            -round(float(trained_on), 2),
            is_smaller_part,
            len({model.family for model, _ in uses}),
            uses[-1][0].cell,
        )

    return {uses[0][1].source: uses[0][1] for uses in sorted(predicted.values(), key=rank)}


def assign_roles(model: Model, test_rows: dict[Source, Trace]) -> None:
    own = model.trace
    if own is None:
        return
    for prediction in list(model.predictions):
        if prediction.trace and prediction.role is None:
            prediction.role = _role(prediction.trace, own, test_rows.get(own.source))
            if prediction.role == "mixed" and prediction.trace.mask.all():
                model.predictions += _both_sides(prediction, prediction.trace, own)


def _role(rows: Trace, own: Trace, test: Trace | None) -> Role:
    if rows is own or rows.same_rows(own):
        return "train"
    if test and rows.same_rows(test):
        return "test"
    if rows.share_in(own) > 0:
        return "train" if rows.share_in(own) == 1 else "mixed"
    return "test" if (rows.mask | own.mask).all() else "validation"


def _both_sides(prediction: Prediction, rows: Trace, own: Trace) -> list[Prediction]:
    """A prediction for the whole data set, which the student may cut up afterwards."""
    train, test = part_of(prediction, own.mask[rows.rows]), part_of(prediction, ~own.mask[rows.rows])
    train.role, test.role = "train", "test"
    return [train, test]


def _identity(rows: Trace) -> bytes:
    return np.unique(rows.sure).tobytes()
