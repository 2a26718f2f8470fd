"""Methods that cannot be replayed, such as a network: known by their predictions, settings and names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from grader.facts.events import ValuesEvent
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model, Prediction
from grader.linking.by_hand.guesses import add_permutations, guessed_predictions
from grader.linking.by_hand.networks import has_second_layer, hidden_weights, olden
from grader.linking.by_hand.workings import Workings
from grader.terms import Family, Settings

Context = list[ValuesEvent]  # the moment that holds a prediction, after any that tells its settings

_KEYS = re.compile(r"(?<=[\[ ])\d+(?=,)|(?<=, )\d+(?=\])")  # as in `weights[10, 250]`
SCALE_MATTERS = ("knn", "svm", "network")


def named_methods(workings: Workings, family: Family, settings: Settings) -> list[Model]:
    if workings.problem.response is None or not workings.splits:
        return []
    exact = [c for c in _with_settings(workings, settings) if _is_family(workings, c, family, settings)]
    exact = exact or ([] if settings else list(_kept_under_its_name(workings, family)))
    models = _models(workings, exact, family, settings)
    if models or family != "network" or (not exact and not any(_with_settings(workings, settings))):
        return models
    # Weights of the right shape tell the neurons; the labels in the output then tell the iterations.
    by_shape = [[event] for event in workings.events if hidden_weights(workings, [event], settings)]
    return _models(workings, by_shape, family, settings)


def _kept_under_its_name(workings: Workings, family: Family) -> Iterator[Context]:
    """Find values that are kept under the method's name, or passed to a function together with it."""
    names = cache(lambda text: workings.evidence.vocabulary.subject(text).family == family)
    for event in workings.events:
        labels = [text for name in event.arguments if isinstance(text := event.scalars.get(name), str)]
        if event.scope == "call" and any(map(names, labels)):
            yield [event]
        elif arrays := {name: array for name, array in event.arrays.items() if names(name)}:
            yield [event.model_copy(update={"arrays": arrays})]


def _with_settings(workings: Workings, settings: Settings) -> Iterator[Context]:
    """Find the events that hold the wanted settings, or that follow a training call that held them."""
    train = workings.splits[0][0]
    training: ValuesEvent | None = None
    for event in workings.events:
        states_settings = sum(isinstance(v, float) and v > 0 for v in event.scalars.values()) >= len(settings)
        given = (
            workings.tables([event], arguments_only=True) if event.scope == "call" and states_settings else []
        )
        if any((rows := workings.traced(table)) and rows.same_rows(train) for table in given):
            training = event
        if settings and _has_settings(workings, event, settings):
            yield [event]
        elif not settings or (
            training and not states_settings and _has_settings(workings, training, settings)
        ):
            yield [*filter(None, [training]), event]


def _models(workings: Workings, contexts: list[Context], family: Family, settings: Settings) -> list[Model]:
    train, held = workings.splits[0]
    found = [
        p
        for context in contexts
        for rows in (held, train)
        for p in guessed_predictions(workings, context[-1], rows)
    ]
    if not any(prediction.trace is held for prediction in found):
        return []
    events = [event for context in contexts for event in context]
    handed = sorted(filter(None, map(workings.traced, workings.tables(events))), key=lambda rows: rows.raw)
    origins = handed[0].origins if handed else train.origins
    trained = _training_rows(workings, family, {event.cell for event in events}, found)
    model = workings.model(family, settings, found[0].cell, replace(trained or train, origins=origins))
    model.rows_assumed = trained is None
    if family in SCALE_MATTERS and not (settings or handed):
        model.x = None  # which of the student's tables it was given is not known
    model.predictions = list({p.output.values.tobytes(): p for p in reversed(found) if p.output}.values())
    model.learned.importance.extend(
        vector for context in contexts for vector in olden(workings, context, settings)
    )
    if model.learned.importance and not has_second_layer(workings, events, settings):
        model.settings["layers"] = 1.0
    add_permutations(workings, model, events)
    return [model]


def _training_rows(
    workings: Workings, family: Family, cells: set[int], made: list[Prediction]
) -> Trace | None:
    """The rows trained on: those of a forest's library trees, or the split's if a table has that size."""
    train = workings.splits[0][0]
    trees = (
        m for m in workings.evidence.models if m.family == "tree" and m.cell in cells and m.is_bootstrapped
    )
    bags = [tree.trace.mask for tree in trees if tree.trace and tree.trace.source is train.source]
    if bags and family in ("forest", "bagging"):
        return workings.problem.rows(np.flatnonzero(np.any(bags, axis=0)))
    tables = workings.tables(event for event in workings.events if event.cell in cells)
    seen = any(len(train.rows) in table.values.shape for table in tables) or any(
        p.trace is train for p in made
    )
    return train if seen else None


def _has_settings(workings: Workings, event: ValuesEvent, settings: Settings) -> bool:
    """Whether some variable has each setting's value, and none that is named for it has another."""
    meaning = workings.evidence.vocabulary.setting_named
    named = [(meaning(name.rpartition(".")[2]), value) for name, value in event.scalars.items()]
    unnamed = [value for name, value in named if name not in settings]
    unnamed += [float(key) for name in event.arrays for key in _KEYS.findall(name)]
    return all(
        wanted in ([value for name, value in named if name == setting] or unnamed)
        for setting, wanted in settings.items()
    )


def _is_family(workings: Workings, events: Sequence[ValuesEvent], family: Family, settings: Settings) -> bool:
    if family == "network" and hidden_weights(workings, events, settings):
        return True
    subject = workings.evidence.vocabulary.subject
    return any(subject(event.function).family == family for event in events)
