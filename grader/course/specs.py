"""What a rubric may ask of the code. `grader.checks.registry` ties each spec to its check."""

from dataclasses import dataclass
from itertools import product
from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from grader.course.spec import Amount, Count, Named, OneOrMore, Share, Spec
from grader.terms import Family, Metric, Rows, Setting, Settings


class Bounds(Spec):
    at_least: Amount | None = None
    at_most: Amount | None = None

    def admits(self, value: Setting | None) -> bool:
        if not isinstance(value, float | int):
            return False
        return (self.at_least is None or value >= self.at_least) and (
            self.at_most is None or value <= self.at_most
        )


Choice = Annotated[
    Annotated[OneOrMore[Amount], Tag("values")] | Annotated[Bounds, Tag("bounds")],
    Discriminator(lambda value: "bounds" if isinstance(value, dict | Bounds) else "values"),
]


@dataclass(frozen=True)
class Wanted:
    """One model that a rubric asks for."""

    family: Family
    exact: tuple[tuple[str, Setting], ...] = ()
    bounds: tuple[tuple[str, Bounds], ...] = ()

    @property
    def settings(self) -> Settings:
        return dict(self.exact)

    def has_exact(self, settings: Settings) -> bool:
        return all(same_setting(settings.get(name), value) for name, value in self.exact)

    def within_bounds(self, settings: Settings) -> bool:
        return all(bounds.admits(settings.get(name)) for name, bounds in self.bounds)


def same_setting(a: Setting | None, b: Setting | None) -> bool:
    numbers = isinstance(a, float | int) and isinstance(b, float | int)
    return abs(a - b) <= 1e-6 * abs(b) if numbers else a == b  # type: ignore[operator,arg-type]


class Grid(Spec):
    """Models: every combination of the families and the listed settings."""

    model: OneOrMore[Named[Family]] = ()
    """The family, or several."""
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

    def wanted(self) -> list[Wanted]:
        given = {name: getattr(self, name) for name in Grid.model_fields if name != "model"}
        lists = {name: value for name, value in given.items() if isinstance(value, tuple)}
        bounds = tuple((name, value) for name, value in given.items() if isinstance(value, Bounds))
        return [
            Wanted(family, tuple(zip(lists, values, strict=True)), bounds)
            for family in self.model
            for values in product(*lists.values())
        ]

    @property
    def has_settings(self) -> bool:
        return bool(self.model_fields_set & Grid.model_fields.keys() - {"model"})


class Fit(Grid):
    model: OneOrMore[Named[Family]] = Field(min_length=1)
    """The family, or several."""


class Show(Grid):
    metrics: OneOrMore[Named[Metric]] = Field(min_length=1)
    """The values to show, for each model. Without `model`, for every model of the rubric's `fit` checks."""
    rows: Named[Rows] | None = None
    """Which rows they are measured on."""
    per_class: bool = False
    """Recall, precision, specificity and F1 are wanted for every class."""
    best_by: Named[Metric] | None = None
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


class Choose(Fit):
    setting: Named[Literal["k", "trees", "depth", "rate", "neurons"]]
    """What must be chosen by validation inside the training rows. List its candidates under its own name."""
    folds: Count | None = None
    """The number of folds, where a holdout will not do."""


class Best(Grid):
    by: Named[Metric]
    """The test metric that decides."""


class Rules(Spec):
    rule: Annotated[str, Field(pattern=r"^[^>]+->[^>]+$")] | None = None
    """One rule, such as `Roti -> Susu`."""
    support: Share | None = None
    """Or every rule with at least this support..."""
    confidence: Share = 0
    """...and this confidence."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.rule is None) == (self.support is None):
            raise ValueError("give either `rule`, or `support` and `confidence`")
        return self


class Tolerance(Spec):
    absolute: Annotated[Amount, Field(ge=0)] = 0
    """A value may be off by this much, beyond its own rounding."""
    relative: Annotated[Share, Field(ge=0)] = 0
    """Or by this share of the right value."""

    def allows(self, shown: float, right: float) -> bool:
        return abs(shown - right) <= max(self.absolute, self.relative * abs(right))
