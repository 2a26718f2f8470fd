"""What a rubric may ask of the data and its split."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from grader.course.spec import Amount, AtLeastOne, Count, OneOrMore, Share, Spec, Yes, read_share


class Range(Spec):
    at_least: Amount | None = None
    """The least value that is kept."""
    at_most: Amount | None = None
    """The greatest."""
    above: Amount | None = None
    """Only greater values are kept."""
    below: Amount | None = None
    """Only smaller ones."""


Kept = Annotated[
    Annotated[AtLeastOne[str], Tag("values")] | Annotated[Range, Tag("bounds")],
    Discriminator(lambda value: "bounds" if isinstance(value, dict | Range) else "values"),
]


class Data(Spec):
    set: OneOrMore[str] = ("any",)
    """A data set in `reference/data/`, a choice of several, or `any`."""
    response: str | None = None
    """The column to predict or, in clustering, the label that must stay out."""
    logarithm: bool = False
    """The response is fitted as its logarithm. A person confirms a loss."""
    features: OneOrMore[str] = ()
    """Exactly these columns; any if left out."""
    without: OneOrMore[str] = ()
    """Columns that must not be features. One that is strongly tied to the response is named a leak."""
    only: dict[str, Kept] = Field(default_factory=dict)
    """The rows to keep, such as `{age: {below: 60}, region: [north, east]}`. A row with a gap may stay."""
    distinct: bool = False
    """Duplicate rows are dropped. With tests alone, a person confirms a loss."""
    filled: bool = False
    """Rows with gaps are filled, and not dropped. A person confirms a loss."""
    all_rows: bool = False
    """Only duplicates and rows with gaps may be left out. With tests alone, a person confirms a loss."""
    dummies: OneOrMore[str] = ()
    """Columns of classes that must not enter a model as one number."""
    computed: dict[str, Annotated[tuple[Amount, ...], Field(min_length=11, max_length=11)]] = Field(
        default_factory=dict
    )
    """Features that the student works out, each with its 11 deciles. Scaling or a logarithm may follow."""
    rows: Count | None = None
    """The number of rows of simulated data, or of `any` data."""
    noise: Amount | None = None
    """The standard deviation of a simulation's noise."""

    @property
    def columns(self) -> list[str]:
        """Those that the data must have."""
        return [*self.features, *self.only, *filter(None, [self.response])]


def _read_size(value: Any) -> Any:
    return value if isinstance(value, str) and value.isdecimal() else read_share(value)


class Split(Spec):
    train: Annotated[float, BeforeValidator(_read_size), Field(gt=0)] | None = None
    """A share (`70%`) or a number of rows. Left out, any split will do."""
    validation: Annotated[Share, Field(gt=0)] | None = None
    """The share of a third part. The test rows are the rest, and a last fit may take in this part."""
    stratified: bool = False
    """Every class is split in that proportion."""

    @model_validator(mode="after")
    def _leaves_test_rows(self) -> Self:
        if self.validation and not (self.train and round(self.train + self.validation, 6) < 1):
            raise ValueError(
                "`validation` needs a `train` share that leaves rows to test, such as 60% and 20%"
            )
        return self


class Leaks(Spec):
    allow: OneOrMore[Literal["scaling", "filling", "cutting", "selecting", "choosing", "duplicates"]] = ()
    """What passes: scaling, filling, cutting outliers or selecting by all rows; choosing by test; copies."""


NoLeak = Annotated[
    Annotated[Yes, Tag("yes")] | Annotated[Leaks, Tag("settings")],
    Discriminator(lambda value: "settings" if isinstance(value, dict | Leaks) else "yes"),
]
