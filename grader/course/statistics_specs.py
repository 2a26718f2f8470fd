"""What a rubric may ask of statistical tests, coefficients and forecasts."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from grader.course.spec import Amount, AtLeastOne, Named, OneOrMore, Spec, read_share


def _read_sides(value: object) -> object:
    return int(value) if value in ("1", "2") else value


class HypothesisTest(Spec):
    """A test, such as `{kind: t_test, of: nilai, by: gender}` or `{kind: shapiro, of: residuals}`."""

    kind: AtLeastOne[
        Annotated[str, BeforeValidator(lambda name: name.strip() if isinstance(name, str) else name)]
    ]
    """The test, or a choice of several: a kind (`t_test`, `anova`, `chi_square`, `correlation`, `normality`,
    `rank_test`, `equal_variance`, `post_hoc`, `proportion`, `stationarity`, `autocorrelation`,
    `heteroscedasticity`), one method (`paired`, `shapiro`, `spearman`, `kruskal`), or any function's name."""
    of: OneOrMore[str] = ()
    """The columns that are tested, or `residuals` for a model's. Left out, any will do."""
    by: OneOrMore[str] = ()
    """The columns that part the rows into groups."""
    interaction: bool = False
    """An analysis of variance tests the interaction of those columns too. A person confirms a loss."""
    null_value: Amount | None = None
    """The mean or share that a test of one sample is held against."""
    sides: Annotated[Literal[1, 2], BeforeValidator(_read_sides)] | None = None
    """Whether it must be one-sided or two-sided."""
    show: OneOrMore[Named[Literal["statistic", "p_value", "df", "interval", "estimate"]]] = (
        "statistic",
        "p_value",
    )
    """The values that must be printed or quoted, as far as the student's function gives them."""


class Coefficient(Spec):
    """Named terms of one model, such as `{of: [wt, am], show: [coefficient, interval]}`."""

    of: AtLeastOne[str]
    """The columns whose coefficients are wanted, all from one model. `a:b` is an interaction."""
    response: str | None = None
    """The column that the model explains. Left out, any will do."""
    sign: Named[Literal["positive", "negative"]] | None = None
    """The sign that each must have."""
    show: AtLeastOne[
        Named[Literal["coefficient", "interval", "p_value", "standard_error", "statistic", "odds_ratio"]]
    ] = ("coefficient",)
    """The values that must be printed or quoted for each. `interval` is its confidence interval."""


def _read_length(value: object) -> object:
    return value if isinstance(value, str) and value.isdecimal() else read_share(value)


class TimeSplit(Spec):
    """The test rows are the end of the series, such as `{test: 12}`."""

    test: Annotated[float, BeforeValidator(_read_length), Field(gt=0)] | None = None
    """How many of the last points: a number, or a share (`20%`). Left out, any number will do."""
