"""The student's models, their predictions, and the values that those really give."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

from grader.facts.events import Learned
from grader.facts.tables import Floats, Table
from grader.facts.tracing import Origin, Trace
from grader.terms import Family, Metric, Rows, Settings

# `mixed` is training rows and others together, such as the whole data set.
Role = Rows | Literal["mixed"]


@dataclass(eq=False)
class Prediction:
    cell: int
    kind: Literal["value", "label", "score", "stages"]
    output: Table | None
    trace: Trace | None
    actual: NDArray[Any] | None = None  # numbers on the response's own scale, or class names
    role: Role | None = None  # None for points that are not data, such as a grid for a plot
    settings: Settings = field(default_factory=dict)
    certain: bool = True  # false when `actual` or `output` is a guess, which may confirm but never accuse


@dataclass(frozen=True, eq=False)
class Response:
    """The response for every row of a source."""

    values: NDArray[Any]
    column: int | None  # in the source; None when it was kept beside it
    scaling: Origin | None = None  # how the fitted `y` was made from it


@dataclass(frozen=True)
class Validation:
    """How a setting was scored without the test rows."""

    folds: int | None
    scores: tuple[tuple[Metric, float], ...] = ()
    cap: int | None = None  # when every number of trees up to this was tried, and the model has the best


@dataclass(eq=False)
class Model:
    family: Family
    settings: Settings
    cell: int
    task: Literal["regression", "classification", "unsupervised", "test"]  # a statistical test is a model too
    # `library`: the probe saw the fit. `hand`: recognised from its values. `reference`: not the student's.
    known_by: Literal["library", "hand", "reference"] = "library"
    name: str = ""  # the library's own: its class or function
    parameters: Settings = field(default_factory=dict)  # under the library's own names
    fit: int | None = None
    x: Table | None = None
    y: Table | None = None
    trace: Trace | None = None  # of `x`
    response: Response | None = None
    steps: tuple[str, ...] = ()
    learned: Learned = field(default_factory=Learned)
    clusters: Floats | None = None
    predictions: list[Prediction] = field(default_factory=list)
    # By cell, the predictions for altered rows, which permutation importance by hand makes.
    perturbed: Counter[int] = field(default_factory=Counter)
    rows_assumed: bool = False  # a hand-written model was not seen to train on `trace`
    starts_seen: int = 0  # of a hand-written k-means; there may have been more
    validation: Validation | None = None  # set when this stands for a whole cross-validation

    @property
    def is_final(self) -> bool:
        """Not a validation, nor one of its folds."""
        return self.validation is None and (bool(self.on("test")) or not self.on("validation"))

    @property
    def is_bootstrapped(self) -> bool:
        return self.trace is not None and self.trace.mask.sum() < 0.8 * len(self.trace.rows)

    def on(self, role: Role) -> list[Prediction]:
        return [prediction for prediction in self.predictions if prediction.role == role]
