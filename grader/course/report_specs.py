"""What a rubric can ask of a report's presentation."""

from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, StringConstraints, Tag, model_validator

from grader.course.spec import Count, Named, OneOrMore, Spec, Yes

# In order. `introduction`, `literature`, `methods`, `results`, `conclusion`, `bibliography`, `abstract` and
# `appendix` are found under their usual names; any other name must stand in a heading.
SectionsSpec = Annotated[
    OneOrMore[Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"\w")]], Field(min_length=1)
]

# Whose numbers must neither repeat nor skip.
NumberingSpec = Annotated[OneOrMore[Named[Literal["sections", "figures"]]], Field(min_length=1)]


class Claims(Spec):
    optional: bool = False
    """Work whose text states no result passes too."""


ClaimsSpec = Annotated[
    Annotated[Yes, Tag("yes")] | Annotated[Claims, Tag("settings")],
    Discriminator(lambda value: "settings" if isinstance(value, dict | Claims) else "yes"),
]


class CaptionsSpec(Spec):
    """Figures with numbered captions."""

    mentioned: bool = True
    """Each captioned figure must be mentioned by its number in the prose."""
    at_least: Annotated[Count, Field(ge=1)] = 1
    """The least number of captioned figures."""


class CitationsSpec(Spec):
    """Citations and the bibliography agree."""

    at_least: Annotated[Count, Field(ge=1)] = 1
    """The least number of sources that are both cited and listed."""


class WordsSpec(Spec):
    """The length of the prose, without code, tables, contents, bibliography and appendices."""

    at_least: Annotated[Count, Field(ge=1)] = 1
    """The least number of words."""
    at_most: Annotated[Count, Field(ge=1)] | None = None
    """The greatest number of words."""

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.at_most is not None and self.at_most < self.at_least:
            raise ValueError("`at_most` is below `at_least`")
        return self


class PagesSpec(Spec):
    """The pages of a report that is handed in as a PDF."""

    at_most: Annotated[Count, Field(ge=1)]
    """The greatest number of pages."""
    appendices: bool = True
    """The bibliography and the appendices count too."""
