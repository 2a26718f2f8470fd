"""What a rubric may ask of the data and its split."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from grader.course.spec import Amount, Count, OneOrMore, Spec, read_share


class Data(Spec):
    set: OneOrMore[str] = ("any",)
    """A data set in `reference/data/`, a choice of several, or `any`."""
    response: str | None = None
    """The column to predict or, in clustering, the label that must stay out."""
    features: OneOrMore[str] = ()
    """Exactly these columns; any if left out."""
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
