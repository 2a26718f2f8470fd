"""Least squares, nearest neighbours, and any other predictor that the student's own names identify."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from grader import metrics
from grader.evidence.by_hand.workings import Split, Workings
from grader.evidence.events import Learned, ValuesEvent
from grader.evidence.models import Model, Prediction
from grader.evidence.quantities import least_squares
from grader.evidence.tables import Floats, Labels, Table, same_partition
from grader.evidence.tracing import Origin, Trace
from grader.terms import Family, Settings

MOST_DISTANCES = 4_000_000


def least_squares_fits(workings: Workings, settings: Settings) -> Iterator[Model]:
    problem = workings.problem
    if problem.response is None or problem.task != "regression":
        return
    everything = problem.rows(np.arange(len(problem.source)))
    for train, held in [*workings.splits, (everything, everything)]:
        train, held = problem.rows(train.rows), problem.rows(held.rows)
        coefficients = least_squares(problem.values(train).values, problem.response.values[train.rows])
        if all(map(workings.holds, coefficients)):
            model = workings.model("linear", settings, 0, train)
            model.learned = Learned(coefficients=coefficients.tolist())
            for rows in (train, held):
                predicted = coefficients[0] + problem.values(rows).values @ coefficients[1:]
                model.predictions.append(workings.prediction(0, rows, Table(predicted[:, None])))
            yield model


def nearest_neighbours(workings: Workings, settings: Settings) -> Iterator[Model]:
    problem, evidence = workings.problem, workings.evidence
    if problem.response is None or problem.task != "classification" or not evidence.mentions("knn"):
        return
    for cell, group in groupby(workings.events, key=lambda event: event.cell):
        events = list(group)
        numbers = {value for event in events for value in event.scalars.values()} | evidence.code.literals(
            cell
        )
        choices = [settings["k"]] if "k" in settings else range(1, 32)
        vectors = [table for table in workings.tables(events) if table.width == 1]
        for k in (int(k) for k in choices if k in numbers):
            for split in workings.splits[:3] + workings.inner_splits(events):
                if model := _replay_neighbours(workings, k, split, events, vectors):
                    yield model


def _replay_neighbours(
    workings: Workings, k: int, split: Split, events: list[ValuesEvent], vectors: list[Table]
) -> Model | None:
    problem, (train, held) = workings.problem, split
    vectors = [vector for vector in vectors if len(vector) == len(held.rows)]
    if not vectors or k >= len(train.rows) or len(train.rows) * len(held.rows) > MOST_DISTANCES:
        return None
    raw = problem.rows(train.rows)
    x = problem.values(raw).values
    textbook = tuple(map(Origin, problem.features, x.mean(axis=0), np.maximum(x.std(axis=0), 1e-12)))
    handed_raw = any((rows := workings.traced(table)) and rows.raw for table in workings.tables(events))
    seen = workings.scalings(events) or ([] if handed_raw else workings.scalings(workings.events))
    seen.sort(key=lambda origins: not np.allclose([o.shift for o in origins if o], x.mean(axis=0)))

    def matching(origins: tuple[Origin | None, ...]) -> Table | None:
        votes, settled = _votes(workings, k, replace(train, origins=origins), replace(held, origins=origins))
        agreeing = (v for v in vectors if same_partition(v.vector[settled], votes[settled]))
        return next((_as_classes(vector, votes) for vector in agreeing if settled.mean() > 0.7), None)

    for origins in [*seen, raw.origins, textbook]:
        if output := matching(origins):
            model = workings.model("knn", {"k": float(k)}, events[0].cell, replace(train, origins=origins))
            model.predictions.append(workings.prediction(model.cell, replace(held, origins=origins), output))
            if origins is raw.origins and matching(textbook):
                model.x = None  # scaled or not, the predictions are the same
            return model
    return None


def _votes(workings: Workings, k: int, train: Trace, held: Trace) -> tuple[Labels, np.ndarray]:
    """Each held row's class, and whether no tie had a say in it."""
    assert workings.problem.response is not None
    classes, codes = np.unique(workings.problem.response.values[train.rows], return_inverse=True)
    distances = metrics.distances(workings.problem.values(held).values, workings.problem.values(train).values)
    edge = np.partition(distances, k - 1, axis=1)[:, [k - 1]]
    near = distances <= edge * (1 + 1e-9)
    counts = near @ np.eye(len(classes))[codes]
    top = np.sort(counts, axis=1)
    lead = top[:, -1] - (top[:, -2] if len(classes) > 1 else 0)
    return classes[counts.argmax(axis=1)], lead > near.sum(axis=1) - k


def _as_classes(vector: Table, like: Labels) -> Table:
    """The student's class codes, each under the name that it mostly goes with."""
    codes = np.unique(vector.vector, return_inverse=True)[1]
    names = []
    for code in range(codes.max() + 1):
        options, counts = np.unique(like[codes == code], return_counts=True)
        names.append(str(options[counts.argmax()]))
    return Table(codes[:, None].astype(float), levels={0: names})


def named_methods(workings: Workings, family: Family, settings: Settings) -> Iterator[Model]:
    """A method that cannot be replayed: its predictions, beside its settings and a sign of its family."""
    if workings.problem.response is None or not workings.splits:
        return
    train, held = workings.splits[0]
    models: dict[int, Model] = {}
    training: ValuesEvent | None = None  # the latest call that was handed the training rows
    for event in workings.events:
        given = [workings.traced(table) for table in workings.tables([_arguments(event)])]
        scaled = next((rows for rows in given if rows and rows.same_rows(train)), None)
        if event.scope == "call" and scaled and _has_settings(workings, event, {}, at_least=len(settings)):
            training = event
        context = [event] if settings and _has_settings(workings, event, {}, at_least=len(settings)) else []
        context = context or [*filter(None, [training]), event]
        if not (
            _has_settings(workings, context[0], settings) and _is_family(workings, context, family, settings)
        ):
            continue
        found = [*_predictions(workings, event, held), *_predictions(workings, event, train)]
        if event.cell not in models:
            origins = next(iter(workings.scalings(context)), train.origins)
            models[event.cell] = workings.model(family, settings, event.cell, replace(train, origins=origins))
        models[event.cell].predictions += found
        models[event.cell].learned.importance.extend(_olden(workings, context, settings))
    yield from (model for model in models.values() if any(p.trace is held for p in model.predictions))


def _arguments(event: ValuesEvent) -> ValuesEvent:
    return event.model_copy(
        update={"arrays": {n: a for n, a in event.arrays.items() if n in event.arguments}}
    )


def _has_settings(workings: Workings, event: ValuesEvent, settings: Settings, at_least: int = 0) -> bool:
    """Each setting's value is a variable's, and no variable of that meaning says otherwise."""
    meaning = workings.evidence.vocabulary.setting_named
    named = [(meaning(name.rpartition(".")[2]), value) for name, value in event.scalars.items()]
    for setting, wanted in settings.items():
        values = [value for name, value in named if name == setting]
        if wanted not in (values or [value for name, value in named if name is None]):
            return False
    return sum(isinstance(value, float) and value > 0 for value in event.scalars.values()) >= at_least


def _is_family(workings: Workings, events: Sequence[ValuesEvent], family: Family, settings: Settings) -> bool:
    if family == "network" and _weights(workings, events, settings):
        return True
    subject = workings.evidence.vocabulary.subject
    return any(subject(event.function).family == family for event in events)


def _weights(workings: Workings, events: Sequence[ValuesEvent], settings: Settings) -> list[Floats]:
    """Tables shaped like a hidden layer's weights, a row a feature."""
    shape = len(workings.problem.features), settings.get("neurons")
    tables = [table.values for table in workings.tables(events)]
    either_way = tables + [values.T for values in tables]
    with_bias = [part for v in either_way if v.shape == (shape[0] + 1, shape[1]) for part in (v[1:], v[:-1])]
    return [values for values in either_way if values.shape == shape] + with_bias


def _olden(workings: Workings, events: Sequence[ValuesEvent], settings: Settings) -> list[list[float]]:
    outputs = [t.values.ravel() for t in workings.tables(events) if t.values.size == settings.get("neurons")]
    return [
        (hidden @ output).tolist() for hidden in _weights(workings, events, settings) for output in outputs
    ]


def _predictions(workings: Workings, event: ValuesEvent, rows: Trace) -> Iterator[Prediction]:
    """Vectors that follow the response on these rows, without being it."""
    assert workings.problem.response is not None
    response = workings.problem.response.values
    actual = response[rows.rows]
    for table in workings.tables([event]):
        if len(table) != len(actual) or table.width > 1 or table in workings.library_outputs:
            continue
        vector, outputs = table.vector, []
        if workings.problem.task == "regression":
            if 0.3 < np.corrcoef(vector, actual)[0, 1] < 1 - 1e-9:
                learnt = response[workings.splits[0][0].rows]
                unscaled = [vector * learnt.std(ddof=ddof) + learnt.mean() for ddof in (0, 1)]
                small = abs(vector.mean() - actual.mean()) > actual.std()
                outputs = [Table(v[:, None]) for v in unscaled] if small else [table]
        elif len(np.unique(vector)) <= len(np.unique(actual)):
            is_truth = same_partition(vector, actual) and not _is_result(workings, event, table)
            outputs = [] if is_truth else [_as_classes(table, actual)]
        elif (
            len(classes := np.unique(actual)) == 2
            and abs(metrics.auc(actual == classes[1], vector) - 0.5) > 0.2
        ):
            outputs = [table]
        yield from (
            replace(workings.prediction(event.cell, rows, output), certain=False) for output in outputs
        )


def _is_result(workings: Workings, event: ValuesEvent, table: Table) -> bool:
    return workings.evidence.record.table(event.arrays.get("return")) is table
