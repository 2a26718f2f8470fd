"""Models whose predictions the student's own code averaged: a vote by hand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from grader.facts.events import Learned
from grader.facts.lineage.holdings import Holdings
from grader.facts.models import Model, Prediction
from grader.facts.tables import Table

MOST_VOTERS = 6


def votes_by_hand(models: Sequence[Model], held: Holdings) -> Iterator[Model]:
    """A model for each held table that is the mean of several methods' predictions for the same rows."""
    voters: dict[tuple[Table, tuple[int, ...]], dict[str, tuple[Model, Prediction]]] = defaultdict(dict)
    for model in models:
        for made in model.on("test"):
            if made.x and made.output and made.kind in ("score", "value"):
                voters[made.x, made.output.values.shape][model.name] = model, made
    for (_, shape), by_name in voters.items():
        own = list(by_name.values())[:MOST_VOTERS]
        given = {made.output for model in models for made in model.predictions} if own[1:] else set()
        tables = [t for t in held.first_cell if given and t.values.shape == shape and t not in given]
        for group in (each for size in range(2, len(own) + 1) if tables for each in combinations(own, size)):
            mean = np.mean([made.output.values for _, made in group if made.output], axis=0)
            if table := next((t for t in tables if np.allclose(t.values, mean, rtol=1e-9, atol=0)), None):
                yield _vote(*group[-1], table, held.first_cell[table])


def _vote(voter: Model, made: Prediction, mean: Table, cell: int) -> Model:
    output = replace(mean, columns=made.output.columns if made.output else ())
    return replace(
        voter, family="other", name="VotingRegressor" if made.kind == "value" else "VotingClassifier",
        known_by="hand", cell=cell, line="", fit=None, settings={}, parameters={}, learned=Learned(),
        predictions=[replace(made, cell=cell, output=output, original=None)],
    )  # fmt: skip
