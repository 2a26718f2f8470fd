"""What `course.yaml` says of the term's grade."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from grader.course.spec import Count, OneOrMore, Spec, read_amount


def _without_percent_sign(value: Any) -> Any:
    return read_amount(value.removesuffix("%").strip() if isinstance(value, str) else value)


Weight = Annotated[float, Field(ge=0), BeforeValidator(_without_percent_sign)]
Percent = Annotated[Weight, Field(le=100)]


class Term(Spec):
    weights: dict[str, Weight] = Field(default_factory=dict)
    """What each assignment counts for, such as `bagging: 20%`. By default all count alike."""
    drop_lowest: Annotated[Count, Field(ge=0)] = 0
    """How many of each student's lowest percentages are left out."""
    never_drop: OneOrMore[str] = ()
    """Assignments that always count, such as an exam."""
    letters: dict[str, Percent] = Field(default_factory=dict)
    """The lowest term grade that earns each letter, such as `{A: 80, AB: 75, B: 70, E: 0}`."""

    @field_validator("weights", mode="before")
    @classmethod
    def _are_of_one_kind(cls, weights: Any) -> Any:
        if isinstance(weights, dict) and len({str(each).endswith("%") for each in weights.values()}) > 1:
            raise ValueError("some weights are percentages and some are not; give all a `%`, or none")
        return weights

    @field_validator("letters")
    @classmethod
    def _give_every_grade_one_letter(cls, letters: dict[str, float]) -> dict[str, float]:
        limits = sorted(letters.values())
        if len(set(limits)) < len(limits):
            raise ValueError("two letters start at the same grade")
        if limits and limits[0] > 0:
            raise ValueError(f"a grade below {limits[0]:g} has no letter; add one that starts at 0")
        if len(limits) > 1 and limits[-1] <= 10:
            raise ValueError("the term's grade runs from 0 to 100; write the letters like `A: 80`")
        return letters

    @model_validator(mode="after")
    def _leaves_something_to_count(self) -> Self:
        if self.weights and sum(weight > 0 for weight in self.weights.values()) <= self.drop_lowest:
            raise ValueError("nothing would count; give more assignments a weight, or lower `drop_lowest`")
        return self
