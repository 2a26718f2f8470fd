"""What the student's calls of a library's metrics measured.

A call is tied to the prediction that it scored. It may have been given that prediction cut at a threshold,
renamed, or taken back to the response's own scale, and it is then measured in that form too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.catalog.metrics import metric_type
from grader.facts.events import MetricEvent
from grader.facts.measurement import Measurement
from grader.facts.measuring import as_numbers, class_measures, is_usable, measurements_of
from grader.facts.mistakes import mistaken_measurements
from grader.facts.models import Model, Prediction
from grader.facts.record import Record
from grader.facts.tables import Floats, Table, class_name, same_partition

MOST_TRIED = 12  # of the latest predictions, for a call that was given none of them as it was
MOST_CALLS = 1000

Scored = tuple[Model, Prediction]


def called_measurements(record: Record, models: Sequence[Model]) -> list[Measurement]:
    """The values that metric calls returned. One tied to no known model gets a nameless model."""
    by_length: dict[int, list[Scored]] = defaultdict(list)
    for model in models:
        for prediction in model.predictions:
            if prediction.output and prediction.kind != "stages":
                by_length[len(prediction.output)].append((model, prediction))
    found: list[Measurement] = []
    tied: dict[tuple[Table, Table], list[Scored]] = {}
    for call in record.of(MetricEvent)[:MOST_CALLS]:
        truth, predicted = record.table(call.truth), record.table(call.predicted)
        if not (truth and predicted and len(truth) == len(predicted)):
            found += _returned(call, _unknown(call), None)
        elif clusterers := _clusterers(call, truth, predicted, models):
            found += _returned(call, clusterers[-1], None, _of_other_data(call, clusterers))
        else:
            earlier = [each for each in by_length[len(truth)] if each[1].cell <= call.cell]
            found += _of_predictions(call, truth, predicted, earlier, tied)
    return [each for each in found if is_usable(each)]


def _of_predictions(
    call: MetricEvent, truth: Table, predicted: Table, earlier: list[Scored],
    tied: dict[tuple[Table, Table], list[Scored]],
) -> Iterator[Measurement]:  # fmt: skip
    """Tie a call to the predictions that it scored. `tied` remembers that for each pair of arrays."""
    if (truth, predicted) not in tied:
        scored = _scored(truth, predicted, earlier)
        if not scored and (swapped := _scored(predicted, truth, earlier)):
            for model, prediction in swapped:
                yield from _returned(
                    _with_precisions(call, truth, predicted), model, prediction, "swapped_arguments"
                )
            return
        if not scored and truth is predicted:  # the truth was scored against itself
            return
        unknown = _unknown(call), Prediction(call.cell, "value", None, None, certain=False)
        tied[truth, predicted] = []
        for model, prediction in scored or [unknown]:
            as_given = _as_given(model, prediction, truth, predicted)
            tied[truth, predicted].append((model, as_given))
            yield from measurements_of(model, as_given) if as_given is not prediction else ()
    for model, prediction in tied[truth, predicted]:
        # A grown tree's probabilities are 0 and 1 too, but it gives a column for each class.
        are_labels = predicted.width == 1 and len(np.unique(predicted.values)) <= 2
        lacks_scores = metric_type(call.metric).takes == "scores" and are_labels
        yield from _returned(call, model, prediction, "from_labels" if lacks_scores else "")


def _with_precisions(call: MetricEvent, truth: Table, predicted: Table) -> MetricEvent:
    """A report returns text, so the precision that it printed for each class is worked out."""
    if call.metric != "classification_report":
        return call
    measured = class_measures(truth.labels(), predicted.labels())
    rates = (value for metric, value, of in measured if (metric, of) == ("precision", "each"))
    values = list(as_numbers(next(rates, ())))
    return call.model_copy(update={"metric": "precision", "values": values, "options": {"average": "each"}})


def _unknown(call: MetricEvent) -> Model:
    is_numeric = metric_type(call.metric).task == "regression" or call.metric.endswith("error")
    return Model("other", {}, call.cell, "regression" if is_numeric else "classification")


def _clusterers(call: MetricEvent, truth: Table, predicted: Table, models: Sequence[Model]) -> list[Model]:
    """The models whose clusters were scored. Most such scores take their two labellings in either order."""
    earlier = [(m, m.clusters) for m in models if m.clusters is not None and m.cell <= call.cell]
    given = [predicted] if metric_type(call.metric).task or truth.width > 1 else [predicted, truth]
    found = (
        [model for model, clusters in earlier if same_partition(clusters, each.vector)] for each in given
    )
    return next(filter(None, found), [])


def _of_other_data(call: MetricEvent, clusterers: Sequence[Model]) -> str:
    """The slip of a silhouette that is taken on the raw data, of clusters that were found on scaled data."""
    slips = (mistaken_measurements(model, metric_type(call.metric).name) for model in clusterers)
    found = [
        next((s.mistake for s in own if np.allclose(s.numbers, call.values[:1] or np.nan)), "")
        for own in slips
    ]
    return found[-1] if all(found) else ""


def _scored(truth: Table, predicted: Table, earlier: list[Scored]) -> list[Scored]:
    """The predictions that were scored against their own truth. Several models may have given the same."""
    same = [(model, p) for model, p in earlier if p.output is predicted]
    latest = sorted(earlier, key=lambda each: each[1].cell)[-MOST_TRIED:]
    made_from = same or [(model, p) for model, p in latest if _is_made_from(predicted, p)]
    return [(model, p) for model, p in made_from if p.actual is None or _follows(truth.vector, p.actual)]


def _is_made_from(predicted: Table, prediction: Prediction) -> bool:
    assert prediction.output is not None
    if prediction.kind == "label":
        return same_partition(predicted.vector, prediction.output.vector)
    return _follows(predicted.values[:, -1], prediction.output.values[:, -1])


def _follows(values: Floats, original: NDArray[Any]) -> bool:
    """Whether the values rise or fall with the original, or only rename its classes."""
    if original.dtype.kind != "f":
        return same_partition(values, original)
    order = np.argsort(original, kind="stable")
    steps, ties = np.diff(values[order]), np.diff(original[order]) == 0
    return bool(steps.any() and not steps[ties].any() and ((steps >= 0).all() or (steps <= 0).all()))


def _as_given(model: Model, prediction: Prediction, truth: Table, predicted: Table) -> Prediction:
    if prediction.output is predicted and prediction.actual is not None:
        return prediction
    if model.task == "regression":
        return replace(
            prediction, kind="value", output=predicted, actual=truth.vector, trace=None, original=None
        )
    are_labels = bool(predicted.levels) or np.array_equal(predicted.values, predicted.values.round())
    return replace(
        prediction, kind="label" if are_labels else "score", output=predicted, actual=truth.labels()
    )


def _returned(
    call: MetricEvent, model: Model, prediction: Prediction | None, mistake: str = ""
) -> list[Measurement]:
    if not call.values or call.metric == "importance":
        return []
    rows = prediction.role if prediction else None
    returned = Measurement(
        model,
        call.metric,
        tuple(call.values),
        rows,
        _class_of(call),
        mistake,
        prediction,
        called_in=call.cell,
    )
    if call.metric == "mse" and len(call.values) == 1:
        return [returned, replace(returned, metric="rmse", numbers=(abs(call.values[0]) ** 0.5,))]
    return [returned]


def _class_of(call: MetricEvent) -> str:
    average = str(call.options.get("average", "each" if len(call.values) > 1 else ""))
    if metric_type(call.metric).takes != "matrix":
        return ""
    return f"class {class_name(call.options.get('positive', 1))}" if average == "binary" else average
