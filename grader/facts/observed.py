"""Turns the fits and predictions that the probe saw into models."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from grader.facts.events import FitEvent, MetricEvent, PredictEvent
from grader.facts.lineage.columns import followers, varies
from grader.facts.lineage.responses import find_response, truth
from grader.facts.lineage.sources import FEWEST_ROWS, Sources
from grader.facts.lineage.tracing import Trace, trace
from grader.facts.models import Model, Prediction
from grader.facts.permutation import Trial, add_importances, feature_finder
from grader.facts.record import Record
from grader.facts.tables import Floats, Indices, Table
from grader.terms import Settings

MOST_PARTS = 8

Task = Literal["regression", "classification", "unsupervised"]


def observed_models(record: Record, sources: Sources) -> list[Model]:
    predictions = defaultdict(list)
    for event in record.of(PredictEvent):
        predictions[event.fit].append(event)
    builder = _Builder(record, sources)
    return [builder.model(fit, predictions[fit.id]) for fit in record.of(FitEvent)]


def actual_values(model: Model, y: Table) -> NDArray[Any]:
    return y.labels() if model.task == "classification" else y.vector


def implied_settings(settings: Settings) -> Settings:
    """A limit on a tree's depth limits its leaves, and the other way round."""
    depth, leaves = settings.get("depth"), settings.get("leaves")
    implied = dict(settings)
    if isinstance(depth, float) and 0 < depth < 32:
        implied["leaves"] = min(2**depth, leaves) if isinstance(leaves, float) else 2**depth
    if isinstance(leaves, float):
        implied["depth"] = min(leaves - 1, depth) if isinstance(depth, float) and depth > 0 else leaves - 1
    return implied


class _Builder:
    def __init__(self, record: Record, sources: Sources) -> None:
        self.record, self.sources = record, sources
        self.metric_calls = record.of(MetricEvent)
        self._order = {id(event): order for order, event in enumerate(record.of(PredictEvent))}
        self._traces: dict[tuple[Any, ...], Trace | None] = {}
        self._responses: dict[tuple[Any, ...], Any] = {}

    def model(self, fit: FitEvent, predictions: list[PredictEvent]) -> Model:
        x, (y, task) = self.record.table(fit.x), _response_and_task(fit, self.record.table(fit.y))
        model = Model(
            fit.family, implied_settings(fit.settings), fit.cell, task,
            name=fit.name, parameters=fit.parameters, fit=fit.id, line=fit.line, x=x, y=y,
            outline=None if x else self.record.seen(fit.x),
            used=None if fit.used is None else tuple(fit.used),
            steps=tuple(fit.steps), step_names=tuple(fit.step_names), learned=fit.learned,
            stopped_on=self.record.seen(fit.stopped_on),
            last_used=self._order[id(predictions[-1])] if predictions else 0,
        )  # fmt: skip
        if fit.learned.depth is not None:
            model.settings["depth"] = float(fit.learned.depth)
        clusters = self._clusters(fit, predictions if task == "unsupervised" else [])
        if clusters is not None and (not x or len(x) == len(clusters)):
            model.clusters = clusters
        if seen := model.x or model.outline:
            self._find_rows(model, seen)
        if task != "unsupervised":
            self._add_predictions(model, predictions)
        return model

    def _clusters(self, fit: FitEvent, predictions: list[PredictEvent]) -> Floats | None:
        """A mixture keeps none, and gives them or their probabilities when asked about its own rows."""
        own = sorted((each for each in predictions if each.x == fit.x), key=lambda each: each.kind != "label")
        table = self.record.table(fit.learned.clusters or next((each.output for each in own), None))
        if table and table.width > 1:
            return np.asarray(table.values.argmax(axis=1), dtype=float)
        return table.vector if table and (fit.learned.clusters or own[0].kind == "label") else None

    def _find_rows(self, model: Model, x: Table) -> None:
        numeric = model.task == "regression"
        model.trace = self.sources.of_fit(x, model.y, model.used)
        if model.trace and model.y:
            key = x, model.y, numeric
            if key not in self._responses:
                self._responses[key] = find_response(model.y, model.trace, numeric, self.sources)
            model.response = self._responses[key]

    def _add_predictions(self, model: Model, events: list[PredictEvent]) -> None:
        for role, array in (("train", model.learned.fitted), ("oob", model.learned.oob_prediction)):
            if output := self.record.table(array):
                kept = PredictEvent(event="predict", cell=model.cell, fit=0, kind="value")
                own = self._prediction(model, kept, model.x or model.outline, output)
                model.predictions.append(replace(own, role="oob" if role == "oob" else "train"))
        repeats = set()
        model_width = model.x.width if model.x else 0
        finders: list[Callable[[Table], int | None]] = []
        trials: dict[int, list[Trial]] = defaultdict(list)
        for event in events:
            key = event.kind, event.x, event.output, tuple(event.settings.items())
            if event.kind == "interval" or key in repeats:
                continue
            repeats.add(key)
            x, output = self.record.seen(event.x), self.record.table(event.output)
            prediction = None if _is_shuffled(x, finders) else self._prediction(model, event, x, output)
            if prediction and (prediction.trace or prediction.actual is not None):
                model.predictions.append(prediction)
                if len(finders) < MOST_PARTS and len(events) > model_width > 1:
                    finders += _finders(model, prediction)
            elif x and len(x) >= FEWEST_ROWS:
                model.perturbed[event.cell] += 1
                trials[event.cell] += [(x, output)] if output else []
        add_importances(model, trials)

    def _prediction(
        self, model: Model, event: PredictEvent, x: Table | None, output: Table | None
    ) -> Prediction:
        if x and output and x.rows != len(output):
            output = None
        kind = "value" if event.kind == "interval" else event.kind
        if model.task == "classification" and kind == "value" and output:
            kind = "label" if output.levels else "score"
        rows = self._rows(model, x) if x else None
        prediction = Prediction(event.cell, kind, output, rows, settings=event.settings)
        prediction.x, prediction.line, prediction.order = x, event.line, self._order.get(id(event), 0)
        self._add_truth(model, prediction)
        if rows and model.trace and rows.source is not model.trace.source and prediction.actual is None:
            prediction.trace = None  # new rows that nothing was scored on
        prediction.original = _on_original_scale(model, prediction)
        return prediction

    def _add_truth(self, model: Model, prediction: Prediction) -> None:
        """From the rows that were predicted or, failing that, from what the prediction was scored against."""
        x, rows, output = prediction.x, prediction.trace, prediction.output
        is_own = x is not None and x in (model.x, model.outline)
        if rows and model.trace and model.response:
            prediction.actual = truth(model.response, model.trace, rows)
            prediction.certain = is_own or _response_is_known(model, rows)
        elif x and is_own and model.y and len(model.y) == x.rows:
            prediction.actual, prediction.role = actual_values(model, model.y), "train"
        is_in_doubt = prediction.actual is None or not prediction.certain
        if is_in_doubt and output and (given := self._scored_against(output)):
            prediction.actual, prediction.certain = actual_values(model, given), self._is_data(rows, model)
            prediction.role = prediction.role or (None if rows else "test")

    def _rows(self, model: Model, x: Table) -> Trace | None:
        own = model.trace
        if own is None or x.rows < FEWEST_ROWS:
            return None
        if x in (model.x, model.outline):
            return own
        key = x, own
        if key not in self._traces:
            self._traces[key] = self._find_other_rows(x, own, is_outlined=model.x is None)
        return self._traces[key]

    def _find_other_rows(self, x: Table, own: Trace, *, is_outlined: bool) -> Trace | None:
        """None for points that are not data, such as a grid or rows with one feature altered.

        An outline of the training rows holds too few of them to tell what its features follow.
        """
        found: Trace | None = self.sources.follow(x)
        if found and found.source is not own.source and not self.sources.is_loaded(found.source):
            columns = [origin.column if origin else None for origin in own.origins]
            by_value = not x.outlines and x.width == len(columns) and own.columns and not x.levels
            matched = trace(x.values, own.source, columns=columns) if by_value else None
            found = matched or (found if _is_made_apart(own, self.sources) else None)
        if found is None or found.source is not own.source:
            return found
        if not is_outlined and _is_altered(x, found, own):
            return None
        return (
            found if found.splits else found.preferring(own.mask if found.share_in(own) > 0.5 else ~own.mask)
        )

    def _is_data(self, rows: Trace | None, model: Model) -> bool:
        """They are known to be rows of the model's data, or of a file."""
        if not (rows and model.trace):
            return False
        return rows.source is model.trace.source or self.sources.is_loaded(rows.source)

    def _scored_against(self, output: Table) -> Table | None:
        """Where the rows do not tell, the truth is what the student scored this very prediction against."""
        for call in self.metric_calls:
            first, second = self.record.table(call.truth), self.record.table(call.predicted)
            for given, predicted in ((first, second), (second, first)):
                is_as_long = given and given.values.shape == (len(output), 1)
                if (
                    is_as_long
                    and predicted
                    and any(np.array_equal(predicted.vector, c) for c in output.values.T)
                ):
                    return given
        return None


def _response_and_task(fit: FitEvent, y: Table | None) -> tuple[Table | None, Task]:
    """A column for each class becomes one of labels. Several numeric responses are not followed."""
    if y and y.width > 1:
        if not np.isin(y.values, (0, 1)).all():
            return None, fit.task
        levels = {0: list(y.columns)} if y.columns else {}
        return Table(y.values.argmax(axis=1)[:, None].astype(float), levels=levels), "classification"
    is_binary = y and fit.task == "regression" and set(y.vector.tolist()) == {0, 1}
    return y, "classification" if is_binary and fit.family != "linear" else fit.task


def _finders(model: Model, prediction: Prediction) -> list[Callable[[Table], int | None]]:
    """What tells whether a later table is these rows with one feature shuffled."""
    own, rows = model.trace, prediction.trace
    return (
        [feature_finder(rows, own.columns)]
        if own and rows and own.columns and rows.source is own.source
        else []
    )


def _is_made_apart(own: Trace, sources: Sources) -> bool:
    """The training rows are a table of their own, such as images or windows, so the test rows may be too."""
    return bool(own.mask.all()) and not sources.is_loaded(own.source)


def _is_altered(x: Table, rows: Trace, own: Trace) -> bool:
    """A feature that the model had from the data no longer follows it."""
    if len(rows.origins) != len(own.origins) or not (own.source.is_whole and x.is_whole):
        return False
    data = own.source.table.numbers
    pairs = enumerate(zip(own.origins, rows.origins, strict=True))
    lost = ((j, data[rows.rows, origin.column]) for j, (origin, now) in pairs if origin and now is None)
    return any(varies(column) and not followers(x.numbers[:, [j]], column)[0] for j, column in lost)


def _on_original_scale(model: Model, prediction: Prediction) -> Prediction | None:
    response, output, rows = model.response, prediction.output, prediction.trace
    if not (response and response.transform and response.scaling and output and prediction.kind == "value"):
        return None
    with np.errstate(all="ignore"):
        predicted = response.transform.back(output.values * response.scaling.scale + response.scaling.shift)
        if rows and model.trace and rows.source is model.trace.source:
            actual = response.transform.original[rows.rows]
        elif prediction.actual is not None:
            actual = response.transform.back(prediction.actual)
        else:
            return None
    is_known = np.isfinite(predicted).all() and np.isfinite(actual).all()
    return replace(prediction, output=Table(predicted), actual=actual) if is_known else None


def _is_shuffled(x: Table | None, finders: Iterable[Callable[[Table], int | None]]) -> bool:
    """Rows that were predicted before, now with one feature altered."""
    return x is not None and any(altered(x) is not None for altered in finders)


def _response_is_known(model: Model, rows: Trace) -> bool:
    """Look-alike rows leave the response in doubt, unless they agree or none of them is left over."""
    if len(rows.sure) == len(rows.rows) or not (model.response and model.trace):
        return True
    if rows.source is not model.trace.source:
        return False
    candidates, response = np.isin(rows.kinds, rows.kinds[rows.rows]), model.response.values

    def agree(kinds: Indices) -> bool:
        alike = kinds[candidates].tolist()
        return len(set(zip(alike, response[candidates].tolist(), strict=True))) == len(set(alike))

    none_left = bool((rows.mask ^ model.trace.mask)[candidates].all())
    return agree(rows.kinds) or (none_left and agree(model.trace.kinds))


def predictions_from_coefficients(model: Model, tables: Sequence[Table]) -> list[Prediction]:
    """What a linear model gives for its own rows, for the rest and for those in any of the small `tables`."""
    own, response, coefficients = model.trace, model.response, np.array(model.learned.coefficients)
    if response and response.values.dtype.kind == "f" and np.isnan(response.values).any():
        return []
    if model.family != "linear" or not (own and response and all(own.origins)) or model.steps:
        return []
    if len(coefficients) != len(own.origins) + 1:
        return []
    made = []
    for rows in (own, *_held_out_from(own, tables)):
        if len(rows.rows) and not any(p.trace and p.trace.same_rows(rows) for p in model.predictions):
            predicted = coefficients[0] + rows.values() @ coefficients[1:]
            made.append(
                Prediction(model.cell, "value", Table(predicted[:, None]), rows, response.values[rows.rows])
            )
    return made


def _held_out_from(own: Trace, tables: Sequence[Table]) -> list[Trace]:
    """The rest of the data, and each small table of it that was meant to be held out but overlaps `own`."""
    small = (t for t in tables if FEWEST_ROWS <= len(t) < len(own.source) / 2 and t.width > len(own.origins))
    parts = (trace(table.values, own.source, solve=False) for table in islice(small, MOST_PARTS))
    others = [part.rows for part in parts if part and part.share_in(own) > 0 and not own.mask.all()]
    return [replace(own, rows=held) for held in (np.flatnonzero(~own.mask), *others)]


def part_of(prediction: Prediction, keep: NDArray[np.bool_]) -> Prediction:
    """The same prediction, for some of its rows only."""
    rows, output, actual = prediction.trace, prediction.output, prediction.actual
    return replace(
        prediction,
        trace=rows and replace(rows, rows=rows.rows[keep]),
        output=output and replace(output, values=output.values[keep]),
        actual=None if actual is None else actual[keep],
        x=None,
        original=prediction.original and part_of(prediction.original, keep),
    )
