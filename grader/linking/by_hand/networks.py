"""What the shapes of a hand-written network's weights tell of it."""

from collections.abc import Sequence

from grader.facts.events import ValuesEvent
from grader.facts.tables import Floats
from grader.linking.by_hand.workings import Workings
from grader.terms import Settings


def hidden_weights(workings: Workings, events: Sequence[ValuesEvent], settings: Settings) -> list[Floats]:
    """Tables shaped like a hidden layer's weights, a row a feature."""
    shape = len(workings.problem.features), settings.get("neurons")
    tables = [table.values for table in workings.tables(events)]
    either_way = tables + [values.T for values in tables]
    with_bias = [part for v in either_way if v.shape == (shape[0] + 1, shape[1]) for part in (v[1:], v[:-1])]
    return [values for values in either_way if values.shape == shape] + with_bias


def olden(workings: Workings, events: Sequence[ValuesEvent], settings: Settings) -> list[list[float]]:
    vectors = [table.values.ravel() for table in workings.tables(events) if 1 in table.values.shape]
    outputs = [part for v in vectors for part in (v, v[1:], v[:-1]) if len(part) == settings.get("neurons")]
    return [
        (hidden @ output).tolist()
        for hidden in hidden_weights(workings, events, settings)
        for output in outputs
    ]


def has_second_layer(workings: Workings, events: Sequence[ValuesEvent], settings: Settings) -> bool:
    """Whether a square table of weights leads from the neurons to a second layer of the same size."""
    neurons = settings.get("neurons")
    square = (t for t in workings.tables(events) if len(t) == t.width == neurons)
    return neurons != len(workings.problem.features) and any(square)
