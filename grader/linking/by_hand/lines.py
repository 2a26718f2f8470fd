"""Linear regression that was written from scratch."""

from collections.abc import Iterator

import numpy as np

from grader.facts.events import Learned
from grader.facts.measuring import least_squares
from grader.facts.models import Model
from grader.facts.tables import Table
from grader.linking.by_hand.workings import Workings
from grader.terms import Settings


def least_squares_fits(workings: Workings, settings: Settings) -> Iterator[Model]:
    problem = workings.problem
    if problem.response is None or problem.task != "regression" or not problem.features:
        return
    everything = problem.rows(np.arange(len(problem.source)))
    for train, held in [*workings.splits, (everything, everything)]:
        train, held = problem.rows(train.rows), problem.rows(held.rows)
        coefficients = least_squares(train.values(), problem.response.values[train.rows])
        if all(map(workings.evidence.holds, coefficients)):
            model = workings.model("linear", settings, 0, train)
            model.learned = Learned(coefficients=coefficients.tolist())
            for rows in (train, held):
                predicted = coefficients[0] + rows.values() @ coefficients[1:]
                model.predictions.append(workings.prediction(0, rows, Table(predicted[:, None])))
            yield model
