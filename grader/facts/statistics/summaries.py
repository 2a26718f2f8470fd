"""What libraries report by themselves: statistical tests, and the summaries of models."""

from typing import Literal

from pydantic import BaseModel, Field

from grader.facts.events import ArrayId, InCell
from grader.terms import Rows, Settings


class Reported(BaseModel):
    """`of` is `term NAME` for a coefficient or a row of a table, and empty for the whole model or test."""

    metric: str
    numbers: list[float]
    of: str = ""
    rows: Rows | None = None


class SummaryEvent(InCell):
    """The values that a library holds for the model `fit`, or that the test named in `test` gave.

    Scores of predictions have those predictions in `scored` and their `truth`, in place of `fit`.

    A test's input is in `samples`: a vector for each group or variable. Where one vector was parted by
    other columns, those are in `groups`. A test of a table has it in `counts`, and one of a model has `fit`.
    Its `settings` are `method` (as in `grader.catalog.tests`, where the function has several), `sides`
    (1 or 2), `equal_variances` (0 or 1) and `null_value`.
    """

    event: Literal["summary"]
    test: str = ""  # the library's function
    fit: int | None = None
    scored: ArrayId | None = None
    truth: ArrayId | None = None
    samples: tuple[ArrayId, ...] = ()
    groups: ArrayId | None = None
    counts: ArrayId | None = None
    settings: Settings = Field(default_factory=dict)
    values: tuple[Reported, ...] = ()
