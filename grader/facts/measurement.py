"""A value that the run really gave."""

from dataclasses import dataclass

from grader.facts.models import Model, Prediction, Role
from grader.terms import Metric


@dataclass(frozen=True, eq=False)
class Measurement:
    """What was measured, of which model, on which rows. With `mistake`, what that slip gives instead."""

    model: Model
    metric: Metric
    numbers: tuple[float, ...]
    rows: Role | None = None
    # Which of several: `class NAME`, `each` class, the `macro`, `weighted` or `micro` average, `term NAME`,
    # or `logarithm` for an error on that scale.
    of: str = ""
    mistake: str = ""
    prediction: Prediction | None = None
    spread: tuple[float, float] | None = None  # the reference's least and greatest, over many seeds
    called_in: int | None = None  # the cell of the library call that returned it; None if it was recomputed
