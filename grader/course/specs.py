"""What a rubric may ask of the code. Each spec's rule is under `grader.checks.rules`."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, field_validator, model_validator

from grader.catalog.methods import METHODS, TASKS
from grader.catalog.methods import same_setting as same_setting
from grader.catalog.metrics import ANY_SCORE, METRICS, metric_type
from grader.course.spec import Amount, Count, Named, OneOrMore, Share, Spec, read_amount, read_name
from grader.terms import Family, Rows, Setting, Settings


class Bounds(Spec):
    at_least: Amount | None = None
    at_most: Amount | None = None

    def admits(self, value: Setting | None) -> bool:
        if not isinstance(value, float | int):
            return False
        return (self.at_least is None or value >= self.at_least) and (
            self.at_most is None or value <= self.at_most
        )


_VALUES_OR_BOUNDS = Discriminator(lambda value: "bounds" if isinstance(value, dict | Bounds) else "values")
Choice = Annotated[
    Annotated[OneOrMore[Amount], Tag("values")] | Annotated[Bounds, Tag("bounds")], _VALUES_OR_BOUNDS
]


@dataclass(frozen=True)
class Wanted:
    """A model that a rubric asks for: by its family, its task or its library's name."""

    family: Family
    exact: tuple[tuple[str, Setting], ...] = ()
    bounds: tuple[tuple[str, Bounds], ...] = ()
    or_else: tuple[Family, ...] = ()  # others that will do as well
    count: int = 1  # of different models

    @property
    def families(self) -> tuple[Family, ...]:
        return (self.family, *self.or_else)

    @property
    def settings(self) -> Settings:
        return dict(self.exact)

    def has_exact(self, settings: Settings) -> bool:
        return all(same_setting(settings.get(name), value) for name, value in self.exact)


def _read_model(value: Any) -> Any:
    """A library's name stays as it is typed. One that is nearly a family's is taken for a slip."""
    name = read_name(value)
    if not isinstance(value, str) or name in (*METHODS, *TASKS, "any"):
        return name
    with_a_word = (family for family in METHODS if {*family.split("_")} & {*name.split("_")})
    meant = _nearly(name, [*METHODS, *TASKS], 0.8) or next(with_a_word, None)
    if meant and (value.islower() or " " in value):
        raise ValueError(f"there is no model `{value}`; did you mean `{meant}`?")
    return value.strip()


def _read_metric(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    name = metric_type(read_name(value)).name
    is_short = "_" not in name  # a library's function has a long name, which may well be like one of ours
    if name not in (*METRICS, ANY_SCORE) and (meant := _nearly(name, METRICS, 0.7 if is_short else 0.9)):
        raise ValueError(f"there is no metric `{value}`; did you mean `{meant}`?")
    return name


def _nearly(name: str, known: Iterable[str], likeness: float) -> str | None:
    same_start = [each for each in known if each[0] == name[:1]]
    return next(iter(get_close_matches(name, same_start, 1, likeness)), None)


def _read_parameter(value: Any) -> Any:
    """As the probe sends it: a number, or else text in lower case."""
    try:
        return float(read_amount(value)) if not isinstance(value, bool) else str(value).lower()
    except (TypeError, ValueError):
        return str(value).lower()


ModelName = Annotated[str, BeforeValidator(_read_model)]
MetricName = Annotated[str, BeforeValidator(_read_metric)]
Parameter = Annotated[
    Annotated[OneOrMore[Annotated[float | str, BeforeValidator(_read_parameter)]], Tag("values")]
    | Annotated[Bounds, Tag("bounds")],
    _VALUES_OR_BOUNDS,
]


class Grid(Spec):
    """Models: every combination of the families and the listed settings."""

    model: OneOrMore[ModelName] = ()
    """A family, a library's name (`Ridge`), `regressor`, `classifier`, `clusterer`, `reducer` or `any`."""
    at_least: Annotated[Count, Field(ge=1)] | None = None
    """So many different models among those listed will do. Left out, each one is wanted."""
    parameters: dict[str, Parameter] = Field(default_factory=dict)
    """Any parameters under the library's own names, such as `{alpha: [0.1, 1], criterion: entropy}`."""
    k: Choice | None = None
    """Neighbours of kNN, or clusters. Each setting is a value, a list, or `{at_least, at_most}`."""
    trees: Choice | None = None
    """Trees, replicates or boosting rounds."""
    depth: Choice | None = None
    """A tree's depth."""
    leaves: Choice | None = None
    """A tree's greatest number of leaves."""
    rate: Choice | None = None
    """The learning rate, or shrinkage."""
    neurons: Choice | None = None
    """Units in the first hidden layer."""
    layers: Choice | None = None
    """Hidden layers."""
    iterations: Choice | None = None
    """The greatest number of iterations or epochs."""
    starts: Choice | None = None
    """Random starts of k-means."""
    radius: Choice | None = None
    """DBSCAN's `eps`."""
    min_points: Choice | None = None
    """DBSCAN's least neighbourhood."""
    components: Choice | None = None
    """Components that PCA keeps."""
    linkage: OneOrMore[Named[str]] | None = None
    """`ward`, `complete`, `average` or `single`."""
    kernel: OneOrMore[Named[str]] | None = None
    """An SVM's kernel."""

    @property
    def given(self) -> dict[str, tuple[Setting, ...] | Bounds]:
        """Each setting and parameter that it names."""
        names = [name for name in Grid.model_fields if name not in ("model", "at_least", "parameters")]
        return {name: value for name in names if (value := getattr(self, name))} | self.parameters

    def wanted(self) -> list[Wanted]:
        lists = {name: value for name, value in self.given.items() if isinstance(value, tuple)}
        bounds = tuple((name, value) for name, value in self.given.items() if isinstance(value, Bounds))
        choices = [self.model] if self.at_least and self.model else [(name,) for name in self.model]
        return [
            Wanted(first, tuple(zip(lists, values, strict=True)), bounds, tuple(others), self.at_least or 1)
            for first, *others in choices
            for values in product(*lists.values())
        ]

    @property
    def has_settings(self) -> bool:
        return bool(self.given or self.at_least)


class Fit(Grid):
    model: OneOrMore[ModelName] = Field(min_length=1)
    """The model, or several."""


class Show(Grid):
    metrics: OneOrMore[MetricName] = Field(min_length=1)
    """The values to show, for each model. Without `model`, for every model of the rubric's `fit` checks.
    `any` is any one score: on the test, validation or out-of-bag rows, unless `rows` says which."""
    any_one: bool = False
    """One of the metrics is enough. As with `any`, a person confirms each loss."""
    rows: Named[Rows] | None = None
    """Which rows they are measured on."""
    per_class: bool = False
    """Recall, precision, specificity and F1 are wanted for every class."""
    average: Named[Literal["macro", "weighted", "micro", "binary"]] | None = None
    """Or with this average over the classes; `binary` is one class's own. Any of them if left out."""
    positive: str | None = None
    """The class that such rates are of, as the data file spells it. A person confirms a loss for another."""
    threshold: Annotated[Share, Field(gt=0, lt=1)] | None = None
    """The probability at which a row counts as positive. A person confirms a loss for another."""
    original_units: bool = False
    """Errors are in the data's own units, not in those of a logarithm. A person confirms a loss."""
    confirm_each: bool = False
    """A person confirms the loss of one model's value, if another model's is shown."""
    best_by: MetricName | None = None
    """Only for the model with the best test value of this metric."""
    at: OneOrMore[Amount] = ()
    """The features' values at which a `prediction_interval` is wanted."""
    level: Share = 0.95
    """The interval's level."""

    @model_validator(mode="after")
    def _interval_has_a_point(self) -> Self:
        if "prediction_interval" in self.metrics and not self.at:
            raise ValueError("a prediction interval needs its point, such as `at: 3`")
        return self

    @model_validator(mode="after")
    def _any_stands_alone(self) -> Self:
        if ANY_SCORE in self.metrics and self.metrics[1:]:
            raise ValueError("`any` takes every score, so list no metric beside it")
        return self

    @property
    def is_open(self) -> bool:
        """The student picks the metric."""
        return self.any_one or ANY_SCORE in self.metrics


class Choose(Fit):
    setting: str = "any"
    """The setting or parameter to choose, such as `k` or `alpha`. List any candidates under that name."""
    folds: Count | None = None
    """The number of folds, where a holdout will not do."""

    @field_validator("setting")
    @classmethod
    def _in_any_case(cls, name: str) -> str:
        return name.lower() if name.lower() in Grid.model_fields else name


class Best(Grid):
    by: MetricName
    """The test metric that decides. With `any`, each score that the student shows may."""
    average: Named[Literal["macro", "weighted", "micro", "binary"]] | None = None
    """Its average over the classes."""


class Rules(Spec):
    rule: Annotated[str, Field(pattern=r"^[^>]+->[^>]+$")] | None = None
    """One rule, such as `Roti -> Susu`."""
    support: Share | None = None
    """Or every rule with at least this support..."""
    confidence: Share = 0
    """...and this confidence."""
    top: Annotated[Count, Field(ge=1)] | None = None
    """Of those, only so many with the highest lift. Any rule that ties for the last place will do."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.rule is None) == (self.support is None):
            raise ValueError("give either `rule`, or `support` and `confidence`")
        return self


class NamedValue(Spec):
    name: str
    """What it is called: a value of the reference, or a variable of the stored solution."""
    equals: OneOrMore[Amount] = ()
    """The number or numbers, where they are not to be taken from there."""


class Tolerance(Spec):
    absolute: Annotated[Amount, Field(ge=0)] = 0
    """A value may be off by this much, beyond its own rounding."""
    relative: Annotated[Share, Field(ge=0)] = 0
    """Or by this share of the right value."""

    def allows(self, shown: float, right: float) -> bool:
        return abs(shown - right) <= max(self.absolute, self.relative * abs(right))
