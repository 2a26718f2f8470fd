"""Probabilities that the student's own code cut at another threshold than a half."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from grader.facts.events import MetricEvent
from grader.facts.models import Model, Prediction
from grader.facts.record import Record
from grader.facts.tables import Floats, Table

MOST_THRESHOLDS = 12
FEWEST_SWEPT = 5  # thresholds, for a search among them
MOST_CUT = 4  # predictions of one model, counted from the last


def cut_by_hand(
    model: Model, thresholds: Sequence[float], holds: Callable[[float], bool]
) -> Iterator[Prediction]:
    """The classes at each threshold whose recall and precision the code both arrived at."""
    for made in [each for each in model.predictions if each.kind == "score"][-MOST_CUT:]:
        if made.output is None or made.actual is None or len(classes := np.unique(made.actual)) != 2:
            continue
        scores, is_positive = made.output.values[:, -1], made.actual == classes[1]
        for threshold in thresholds[:MOST_THRESHOLDS]:
            above = scores >= threshold
            hits = int((above & is_positive).sum())
            is_new = hits and not np.array_equal(above, scores >= 0.5)
            if is_new and holds(hits / is_positive.sum()) and holds(hits / above.sum()):
                labels = Table(above[:, None].astype(float), levels={0: classes.tolist()})
                yield replace(made, kind="label", output=labels)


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
