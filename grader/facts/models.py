"""The student's models, their predictions, and the values that those really give."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

from grader.facts.events import Learned
from grader.facts.lineage.tracing import Origin, Trace
from grader.facts.tables import Floats, Table
from grader.terms import Family, Metric, Rows, Settings

# `mixed` is training rows and others together, such as the whole data set.
Role = Rows | Literal["mixed"]
UNKNOWN = "?"  # in place of a class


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
    # Where the response was transformed before the fit: this prediction on the data's own scale.
    original: "Prediction | None" = None
    x: Table | None = None  # the features that it was made for
    line: str = ""  # the student's line that asked for it
    order: int = 0  # among the run's predictions


@dataclass(frozen=True, eq=False)
class Transform:
    """A change of the response's scale that is more than shifting and scaling."""

    name: str  # `log`, `log1p`, `log10`, `log2`, `sqrt`, or the class of a library's step
    original: Floats  # for every row of the source
    forward: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Response:
    """The response for every row of a source."""

    values: NDArray[Any]  # NaN or `UNKNOWN` for a row that the run never gave one
    column: int | None  # in the source; None when it was kept beside it
    scaling: Origin | None = None  # how the fitted `y` was made from it
    transform: "Transform | None" = None  # how `values` were made from the data's own


@dataclass(frozen=True)
class Validation:
    """How a setting was scored without the test rows."""

    folds: int | None
    scores: tuple[tuple[Metric, float], ...] = ()
    cap: int | None = None  # when every number of trees up to this was tried, and the model has the best
    is_recommended: bool = False  # the library offers it beside the best, as by the one-standard-error rule
    on_train: tuple[tuple[Metric, float], ...] = ()  # as `scores`, on each fold's own training rows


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
    line: str = ""  # the student's line that fitted it
    x: Table | None = None
    outline: Table | None = None  # in place of an `x` that is too large
    used: tuple[int, ...] | None = None  # the columns of `x` that it reads, if not all
    y: Table | None = None
    trace: Trace | None = None  # of `x`
    response: Response | None = None
    steps: tuple[str, ...] = ()  # the kinds of those inside it
    step_names: tuple[str, ...] = ()
    learned: Learned = field(default_factory=Learned)
    stopped_on: Table | None = None  # the rows whose score decided when its training stopped
    clusters: Floats | None = None
    predictions: list[Prediction] = field(default_factory=list)
    last_used: int = 0  # the `order` of its last prediction, even one that repeats an earlier one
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
    def is_reduction(self) -> bool:
        """It gives each row a few new coordinates, as a PCA, a topic model and t-SNE do."""
        return self.family == "pca" or (self.task == "unsupervised" and "components" in self.settings)

    @property
    def preparation(self) -> frozenset[str]:
        """The names of the learnt steps that its features went through, inside it or before it."""
        before = self.trace.steps if self.trace else []
        return frozenset([*self.step_names, *(step.name for step in before if step.learns)])

    @property
    def is_bootstrapped(self) -> bool:
        return self.trace is not None and self.trace.mask.sum() < 0.8 * len(self.trace.rows)

    @property
    def may_drop_columns(self) -> bool:
        """A step of the student's own is inside it, so it may not read all of `x`."""
        return "own" in self.steps or self.used == ()

    def on(self, role: Role) -> list[Prediction]:
        return [prediction for prediction in self.predictions if prediction.role == role]

    def features_for(self, rows: Trace) -> Table | None:
        """What it was given for rows that it predicted, if that is known for each and is as wide as `x`."""
        x = next((prediction.x for prediction in self.predictions if prediction.trace is rows), None)
        return x if x and self.x and x.is_whole and x.width == self.x.width else None


def settings_of(model: Model) -> Settings:
    """Under the library's names and under the rubric's."""
    return model.parameters | model.settings


def count_versions(models: Iterable[Model]) -> int:
    """Models count once if they have the same class, settings and features."""
    return len({(m.name, repr(settings_of(m)), m.x and (m.x.width, m.x.columns)) for m in models})
