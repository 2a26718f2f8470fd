"""What a rubric may ask of the data and its split."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, Tag

from grader.course.spec import Amount, Count, OneOrMore, Spec, Yes, read_share


class Data(Spec):
    set: OneOrMore[str] = ("any",)
    """A data set in `reference/data/`, a choice of several, or `any`."""
    response: str | None = None
    """The column to predict or, in clustering, the label that must stay out."""
    features: OneOrMore[str] = ()
    """Exactly these columns; any if left out."""
    without: OneOrMore[str] = ()
    """Columns that must not be features, such as an identifier."""
    distinct: bool = False
    """Duplicate rows are dropped."""
    computed: dict[str, Annotated[tuple[Amount, ...], Field(min_length=11, max_length=11)]] = Field(
        default_factory=dict
    )
    """Features that the student works out, each with its 11 deciles. Scaling or a logarithm may follow."""
    rows: Count | None = None
    """The number of rows of simulated data, or of `any` data."""
    noise: Amount | None = None
    """The standard deviation of a simulation's noise."""


def _read_size(value: Any) -> Any:
    return value if isinstance(value, str) and value.isdigit() else read_share(value)


class Split(Spec):
    train: Annotated[float, BeforeValidator(_read_size), Field(gt=0)] | None = None
    """A share (`70%`) or a number of rows. Left out, any split will do."""
    stratified: bool = False
    """Every class is split in that proportion."""


class Leaks(Spec):
    allow: OneOrMore[Literal["scaling", "filling", "cutting", "selecting", "choosing", "duplicates"]] = ()
    """What passes: scaling, filling, cutting outliers or selecting by all rows; choosing by test; copies."""


NoLeak = Annotated[
    Annotated[Yes, Tag("yes")] | Annotated[Leaks, Tag("settings")],
    Discriminator(lambda value: "settings" if isinstance(value, dict | Leaks) else "yes"),
]
