"""One stated result, set beside the values that have its digits and the values that its words are about."""

from collections import defaultdict
from functools import cached_property

from grader.catalog.metrics import metric_type
from grader.document.model import Place
from grader.linking.claims.precision import scaled, telling_digits
from grader.linking.claims.values import Value, likeness
from grader.linking.claims.work import Work, nearest_first
from grader.reading.mention import Number
from grader.reading.prose.statements import DESCRIPTIVE, VARIANCE, Statement

MOST_EQUAL = 50  # values. A training log may hold a number hundreds of times

# What else a name may mean. A report by class shows specificity as the other class's recall.
_ALSO = {
    "coefficient": ("intercept",),
    "interval": ("odds_interval",),
    "variance_share": ("cumulative", "r2"),
    "cumulative": ("variance_share",),
    "specificity": ("recall",),
    "standard_error": ("residual_error",),
}
_UNSIGNED = {"statistic", "interval", "importance"}  # their sign depends on which group comes first


class Question:
    def __init__(self, statement: Statement, place: Place, work: Work) -> None:
        self.statement, self.number, self.place, self.work = statement, statement.number, place, work
        named = statement.metrics
        self.metrics = (*named, *(other for metric in named for other in _ALSO.get(metric, ())))
        # A name counts only if some value of the metric bears it: a variable owns no accuracy.
        values = work.measuring(self.metrics)
        self.owners = [
            each
            for each in statement.owners
            if each.family or each.settings or not values or any(likeness(each, v.owner) for v in values)
        ]

    @cached_property
    def equal(self) -> list[Value]:
        """The likeliest first. A rounded print does not count if the value is also printed in full."""
        found = self.work.equal_to(self.number, self._factors, hedged=self.statement.is_hedged)
        found = nearest_first(found, self.place)
        found = sorted(found, key=lambda value: (value.metric not in self.metrics, not self.likeness(value)))[
            :MOST_EQUAL
        ]
        return [value for value in found if not self._is_outdone(value, found)]

    @cached_property
    def rivals(self) -> list[Value]:
        """The values that the words are about, nearest first. Those that were seen keep the rest out."""
        metrics = VARIANCE if self.statement.metrics == VARIANCE else self.metrics[:1]
        values = [v for v in self.work.measuring(metrics) if self.fits(v) and not self.is_anothers(v)]
        seen = [value for value in values if value.is_seen]
        bare = (value for value in self.work.bare if not value.hints.isdisjoint(metrics[:1]))
        return nearest_first(seen or values or bare, self.place)

    @cached_property
    def closest(self) -> int:
        """The greatest likeness of a rival to what the words name."""
        return max(map(self.likeness, self.rivals), default=0)

    def fits(self, value: Value) -> bool:
        """Of the rows and the average, where both sides name them."""
        rows, average = {self.statement.rows, value.rows} - {None}, self.statement.average
        return (len(rows) < 2 or rows == {"validation", "test"}) and (
            not average or value.part in ("", average)
        )

    def is_anothers(self, value: Value) -> bool:
        return bool(self.owners) and all(self.work.is_anothers(value, named) for named in self.owners)

    def likeness(self, value: Value) -> int:
        return max((likeness(named, value.whose) for named in self.owners), default=0)

    def is_just_above(self, value: Value) -> bool:
        return value.output == self._output_above

    def is_inside_the_range(self, value: Value) -> bool:
        """It is stated as an end of a range, and its column has values on both sides of it."""
        ends = (
            self._column_ends.get((value.output, value.rows, value.part))
            if self.statement.is_an_end
            else None
        )
        return bool(ends and ends[0] < value.number.value < ends[1])

    @cached_property
    def _column_ends(self) -> dict[object, tuple[float, float]]:
        columns = defaultdict(list)
        for each in self.rivals:
            columns[each.output, each.rows, each.part].append(each.number.value)
        return {key: (min(column), max(column)) for key, column in columns.items()}

    def in_stated_unit(self, value: Value) -> Number:
        given = value.number
        is_fraction = not given.percent and abs(given.value) <= 1 < abs(self.number.value)
        return scaled(given, 100) if is_fraction and 100 in map(abs, self._factors) else given

    @cached_property
    def _output_above(self) -> tuple[str, int] | None:
        value = self.work.value_above(self.place)
        return value.output if value else None

    @cached_property
    def _factors(self) -> list[float]:
        """A share may be printed as a fraction and stated as a percentage, or the other way round."""
        statement, factors = self.statement, [1.0]
        is_share = any(
            metric_type(metric).is_share for metric in statement.metrics if metric not in DESCRIPTIVE
        )
        if self.number.percent or is_share:
            factors.append(100 if self.number.percent or abs(self.number.value) > 1 else 0.01)
        if self.number.is_in_words:  # the data may be in thousands or millions itself
            factors += [1e3, 1e6]
        negated = [-factor for factor in factors]
        if statement.sign == "minus":
            return negated
        is_unsigned = statement.sign == "either" or statement.change or _UNSIGNED.intersection(self.metrics)
        return factors + negated if is_unsigned else factors

    def _is_outdone(self, value: Value, equal: list[Value]) -> bool:
        given = value.number
        if given.digits >= telling_digits(self.number) or given.value == self.number.value:
            return False
        return not value.metric or any(each not in equal for each in self.work.in_more_digits(value))
