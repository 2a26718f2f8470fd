"""Decides which rows are the test rows, and so what each prediction was made for."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from grader.facts.lineage.tracing import Source, Trace
from grader.facts.models import Model, Prediction, Role
from grader.facts.observed import part_of

LEAST_SHARE = 0.05  # of the data; fewer rows are a preview, unless a split set them aside

Use = tuple[Model, Prediction, Trace]


def find_test_rows(models: Sequence[Model]) -> dict[Source, Trace]:
    """For each source that was trained on: a test file, or else the predicted rows least trained on."""
    trained: dict[Source, dict[bytes, Trace]] = defaultdict(dict)
    predicted: dict[tuple[Source, Source, bytes], list[Use]] = defaultdict(list)
    for model in models:
        if (own := model.trace) and model.predictions:
            trained[own.source][_identity(own)] = own
            for prediction in model.predictions:
                if (rows := prediction.trace) and _may_be_a_test(prediction, rows, own):
                    predicted[own.source, rows.source, _identity(rows)].append((model, prediction, rows))
    usage = {source: np.mean([t.mask for t in sets.values()], axis=0) for source, sets in trained.items()}

    def apartness(source: Source, rows: Trace) -> tuple[bool, float]:
        if rows.source is not source:
            return True, len(rows.rows)
        return False, -round(float(usage[source][rows.sure if len(rows.sure) else rows.rows].mean()), 2)

    def rank(use: Use) -> tuple[float, ...]:
        model, first, rows = use
        if model.trace and rows.source is not model.trace.source:
            return ()
        is_part = any(_holds(other[0][2], rows) for other in predicted.values())
        # Of two holdouts, the one for validation is cut from the training rows, or is used first.
        is_inner = any(step.kind == "train" for step in rows.splits[:1])
        steps = model.trace.steps if model.trace else []
        is_seen = any(step.learns and step.given and rows.share_in(step.given) > 0 for step in steps)
        return not is_part, not (is_inner or is_seen), first.order

    equals: dict[Source, dict[tuple[bool, float], list[Use]]] = defaultdict(lambda: defaultdict(list))
    for (source, *_), (use, *_) in predicted.items():
        equals[source][apartness(source, use[2])].append(use)
    return {source: max(reversed(uses[max(uses)]), key=rank)[2] for source, uses in equals.items()}


def _may_be_a_test(prediction: Prediction, rows: Trace, own: Trace) -> bool:
    if rows.source is not own.source:
        return prediction.actual is not None and prediction.certain
    is_large = len(rows.rows) / len(rows.source) >= LEAST_SHARE and not rows.mask.all()
    is_training = rows.same_rows(own) or own.share_in(rows) == 1
    return rows.is_set_aside or (is_large and not is_training)


def _holds(whole: Trace, part: Trace) -> bool:
    return len(whole.rows) > len(part.rows) and part.share_in(whole) == 1


def assign_roles(model: Model, test_rows: dict[Source, Trace]) -> None:
    own = model.trace
    if own is None:
        return
    for prediction in list(model.predictions):
        if prediction.trace and prediction.role is None:
            prediction.role = _role(prediction.trace, own, test_rows.get(own.source))
            if prediction.role == "mixed" and own.share_in(prediction.trace) == 1:
                model.predictions += _both_sides(prediction, prediction.trace, own)
    for prediction in model.predictions:
        if prediction.original:
            prediction.original.role = prediction.role


def _role(rows: Trace, own: Trace, test: Trace | None) -> Role | None:
    if rows.source is not own.source:
        return "test"
    if rows is own or rows.same_rows(own):
        return "train"
    if (test and rows.same_rows(test)) or _is_split_from_copies(rows, own):
        return "test"
    is_kept_from_test = test is not None and test.share_in(rows) == 0
    if rows.share_in(own) > 0:  # the rows before undersampling are training rows too
        return "train" if rows.share_in(own) == 1 or (is_kept_from_test and _holds(rows, own)) else "mixed"
    if test and test.share_in(own) == 0 and _holds(test, rows):
        return None  # a look at some of the test rows
    return "validation" if test and is_kept_from_test and test.share_in(own) == 0 else "test"


def _is_split_from_copies(rows: Trace, own: Trace) -> bool:
    """The two sides of one split, which share rows as the data was resampled before it."""
    if not (rows.is_set_aside and own.splits and rows.share_in(own) > 0):
        return False
    return rows.splits[-1].given is own.splits[-1].given and rows.splits[-1].cell == own.splits[-1].cell


def _both_sides(prediction: Prediction, rows: Trace, own: Trace) -> list[Prediction]:
    """A prediction for the whole data set, which the student may cut up afterwards."""
    train, test = part_of(prediction, own.mask[rows.rows]), part_of(prediction, ~own.mask[rows.rows])
    train.role, test.role = "train", "test"
    return [train, test]


def _identity(rows: Trace) -> bytes:
    return np.unique(rows.sure if len(rows.sure) else rows.rows).tobytes()
