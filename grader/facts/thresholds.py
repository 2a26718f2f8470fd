"""Probabilities that the student's own code cut at another threshold than a half."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from grader.facts.events import MetricEvent
from grader.facts.models import Model, Prediction
from grader.facts.record import Record
from grader.facts.tables import Floats, Labels, Table

FEWEST_SWEPT = 5  # thresholds, for a search among them
MOST_CUT = 4  # predictions of one model, counted from the last


def cut_by_hand(
    model: Model, thresholds: Sequence[float], holds: Callable[[float], bool]
) -> Iterator[Prediction]:
    """The classes at each threshold, where the code arrived at two of their scores."""
    for made, actual, scores in _two_class_scores(model):
        is_positive = actual == np.unique(actual)[1]
        for threshold in thresholds:
            above = scores >= threshold
            hits = int((above & is_positive).sum())
            if hits and not np.array_equal(above, scores >= 0.5):
                sizes = is_positive.sum(), above.sum(), (is_positive.sum() + above.sum()) / 2
                rates = [*(hits / size for size in sizes), (above == is_positive).mean()]
                yield from [_as_labels(made, actual, above)] if sum(map(holds, rates)) > 1 else []


def cut_at(model: Model, threshold: float) -> Iterator[Prediction]:
    """The classes at this threshold, with a tie on either side."""
    if model.parameters.get("threshold") == threshold:
        yield from (each for each in model.predictions if each.kind == "label")
    for made, actual, scores in _two_class_scores(model):
        cuts = {above.tobytes(): above for above in (scores >= threshold, scores > threshold)}
        yield from (_as_labels(made, actual, above) for above in cuts.values())


def _two_class_scores(model: Model) -> Iterator[tuple[Prediction, Labels, Floats]]:
    for made in [each for each in model.predictions if each.kind == "score"][-MOST_CUT:]:
        if made.output and made.actual is not None and len(np.unique(made.actual)) == 2:
            yield made, made.actual, made.output.values[:, -1]


def _as_labels(made: Prediction, actual: Labels, above: NDArray[np.bool_]) -> Prediction:
    labels = Table(above[:, None].astype(float), levels={0: np.unique(actual).tolist()})
    return replace(made, kind="label", output=labels)


def swept_on_test(model: Model, record: Record) -> MetricEvent | None:
    """The call that scored the test rows at many thresholds, if one of those was then scored elsewhere."""
    output = next((each.output for each in model.on("test") if each.kind == "score"), None)
    if output is None or model.on("validation"):
        return None
    scores = output.values[:, -1]
    by_line: dict[str, dict[int, MetricEvent]] = defaultdict(dict)  # by the number of rows above the cut
    for call in record.of(MetricEvent):
        if (labels := record.table(call.predicted)) and (above := _count_above(labels, scores)):
            by_line[call.line].setdefault(above, call)
    sweep = max(by_line.values(), key=len, default={})
    again = {above for own in by_line.values() if len(own) < FEWEST_SWEPT for above in own}
    is_chosen = not again.isdisjoint(sweep.keys() - {int((scores >= 0.5).sum())})
    return next(iter(sweep.values())) if len(sweep) >= FEWEST_SWEPT and is_chosen else None


def _count_above(labels: Table, scores: Floats) -> int:
    """0 unless the labels are these scores cut in two."""
    if len(labels) != len(scores):
        return 0
    above = labels.vector == labels.vector[scores.argmax()]
    is_a_cut = len(np.unique(labels.vector)) == 2 and scores[above].min() > scores[~above].max()
    return int(above.sum()) if is_a_cut else 0
