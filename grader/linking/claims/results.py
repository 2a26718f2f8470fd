"""Ties a stated result to a value: by the value first, and by the words only to choose among equals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.catalog.metrics import METRICS, metric_type
from grader.document.model import Place
from grader.language import say
from grader.linking.claim import Verdict
from grader.linking.claims.precision import is_slip, matches, scaled, telling_digits, written_like
from grader.linking.claims.values import Value, differs, likeness
from grader.linking.claims.work import Work, nearest_first
from grader.reading.mention import Number
from grader.reading.prose.statements import DESCRIPTIVE, Statement
from grader.terms import Metric

ODDS = 50  # against a chance match, for a number to be tied to a value by its digits alone
LONG = 3  # digits
LANDMARKS = (0, 0.5, 1, -1, 100)  # the ends of a scale, which a sentence on theory quotes
CLOSE = 0.25  # of a variable's mean. A value further off is more likely a group's

_ALSO = {
    "coefficient": ("intercept",),
    "variance_share": ("cumulative",),
    "cumulative": ("variance_share",),
    "specificity": ("recall",),
}
_UNSIGNED = ("statistic", "interval", "importance")  # their sign depends on which group comes first


@dataclass
class ResultChecker:
    statement: Statement
    place: Place
    work: Work

    def __post_init__(self) -> None:
        """A name counts only if some value of the metric bears it: a variable owns no accuracy."""
        values = self.work.measuring(self._metrics)
        owners = tuple(
            named
            for named in self.statement.owners
            if named.family or named.settings or not values or any(likeness(named, v.owner) for v in values)
        )
        self.statement = replace(self.statement, owners=owners)

    def support(self) -> Value | None:
        """The nearest value that has the stated digits, and that the words do not gainsay."""
        measured = [value for value in self._equal if self._is_measured(value)]
        fitting = [value for value in measured if not self._is_gainsaid(value)]
        value = max(fitting, key=lambda each: (each.is_seen, self._likeness(each)), default=None)
        # An unnamed copy of another model's value is still that model's.
        is_a_copy = value and len(fitting) < len(measured) and telling_digits(self.statement.number) > LONG
        if value and is_a_copy and self._likeness(value) < max(map(self._likeness, self._rivals), default=0):
            return None
        return value

    def failure(self, beside: Sequence[Value]) -> Verdict:
        """For a number that nothing supports. The other numbers of its sentence are tied to `beside`."""
        statement = self.statement
        if self.work.is_in_unread_part(statement.number):
            return Verdict(reason=say("claims.in_long_output"))
        if not statement.is_firm:
            return self.as_restated(beside) or self._slip()
        if statement.number.value in LANDMARKS and not statement.owners and statement.number.digits < LONG:
            return Verdict()
        if statement.metrics[0] in DESCRIPTIVE:
            return self._of_a_variable()
        rivals = [value for value in self._rivals if self._can_be_meant(value)]
        if self._rivals and not rivals:
            return Verdict()
        if rivals and not any(value.is_theirs for value in rivals):
            return Verdict(reason=self.work.doubt)
        if rivals:
            return self._corrected([value for value in rivals if value.is_theirs], beside)
        if self.work.doubt or self._equal or not self._would_be_shown():
            return Verdict(reason=self.work.doubt)
        return Verdict("contradicted", reason=say("claims.nowhere", stated=statement.number.text))

    def as_restated(self, beside: Sequence[Value]) -> Verdict | None:
        """It repeats another number of its sentence, with a slip."""
        number = self.statement.number
        slips = (v for v in beside if v.is_theirs and number.digits >= LONG and is_slip(number, v.number))
        return next(map(self._differs_from, slips), None)

    @cached_property
    def _metrics(self) -> tuple[Metric, ...]:
        named = self.statement.metrics
        return (*named, *(other for metric in named for other in _ALSO.get(metric, ())))

    @cached_property
    def _factors(self) -> list[float]:
        """A share may be printed as a fraction and stated as a percentage, or the other way round."""
        statement, number = self.statement, self.statement.number
        is_share = any(metric_type(metric).is_share for metric in statement.metrics)
        is_share = is_share and statement.metrics[0] not in (*DESCRIPTIVE, "coefficient", "p_value")
        factors: list[float] = [1]
        factors += [100] if number.percent or (is_share and abs(number.value) > 1) else []
        factors += [0.01] if is_share and not number.percent and abs(number.value) <= 1 else []
        if statement.sign == "minus":
            return [-factor for factor in factors]
        is_unsigned = (
            statement.sign == "either" or statement.change or set(_UNSIGNED) & set(statement.metrics)
        )
        return [*factors, *(-factor for factor in factors)] if is_unsigned else factors

    @cached_property
    def _equal(self) -> list[Value]:
        """Without a rounded print of a value that is also printed in full, and is then another."""
        number = self.statement.number
        found = self.work.equal_to(number, self._factors, hedged=self.statement.is_hedged)
        kept = (
            value
            for value in found
            if value.number.digits >= telling_digits(number)
            or value.number.value == number.value
            or not self._is_printed_in_full(value, found)
        )
        return nearest_first(kept, self.place)

    def _is_printed_in_full(self, value: Value, equal: list[Value]) -> bool:
        finer = (v for v in self.work.measuring([value.metric]) if v.number.digits > value.number.digits)
        return not value.metric or any(
            other.is_seen
            and other.part == value.part
            and other not in equal
            and matches(value.number, other.number)
            for other in finer
        )

    def _is_measured(self, value: Value) -> bool:
        """It has the stated metric, or it has none and too many digits in common for chance."""
        digits = min(telling_digits(self.statement.number), value.number.digits)
        if value.metric in self._metrics:
            return value.is_seen or digits >= LONG or not any(each.is_seen for each in self._rivals)
        is_other_metric = value.metric and value.metric not in DESCRIPTIVE and self.statement.is_firm
        if is_other_metric and self._rivals and self.statement.metrics[0] not in DESCRIPTIVE:
            return False
        if not value.is_seen:
            return digits > LONG or (digits >= 2 and value.metric == "coefficient")
        is_hinted = not value.metric and not value.hints.isdisjoint(self._metrics)
        if is_hinted and self.statement.number.digits > 1:
            digits += 2 if digits > 1 or value.crowd <= 2 else 1
        elif self._likeness(value) or value.metric == "coefficient" or self._is_just_above(value):
            digits += 1
        has_own = not is_hinted and self.statement.is_firm and any(map(self._likeness, self._rivals))
        return digits >= LONG + has_own and 10**digits >= ODDS * value.crowd

    def _is_just_above(self, value: Value) -> bool:
        return value.output == self._output_above

    @cached_property
    def _output_above(self) -> tuple[str, int] | None:
        return self.work.output_above(self.place)

    def _is_gainsaid(self, value: Value) -> bool:
        """The words are about another value of the same metric."""
        others = [each for each in self._rivals if each is not value]
        if not (self.statement.is_firm and value.metric and others):
            return False
        if not self._fits(value) or self._has_a_closer_column(value) or self._is_inside_the_range(value):
            return True
        owners = self.statement.owners
        if owners and all(self.work.is_anothers(value, named) for named in owners):
            return True
        is_likely_anothers = not value.owner and all(differs(n, value.likely_owner) for n in owners)
        return bool(owners) and is_likely_anothers and any(self._likeness(each) for each in others)

    def _has_a_closer_column(self, value: Value) -> bool:
        """It names no rows, and its own table has the same score for the stated rows."""
        beside = (each for each in self._rivals if (each.output, each.line) == (value.output, value.line))
        return not value.rows and any(each.rows and each.rows == self.statement.rows for each in beside)

    def _is_inside_the_range(self, value: Value) -> bool:
        column = self._column_of(value)
        return self.statement.is_an_end and bool(column) and min(column) < value.number.value < max(column)

    def _column_of(self, value: Value) -> list[float]:
        key = (value.output, value.rows, value.part)
        return [each.number.value for each in self._rivals if (each.output, each.rows, each.part) == key]

    def _fits(self, value: Value) -> bool:
        """Of the rows and the average, where both sides name them."""
        rows, average = {self.statement.rows, value.rows}, self.statement.average
        has_rows = len(rows - {None}) < 2 or rows == {"validation", "test"}
        return has_rows and (not average or value.part in ("", average))

    def _likeness(self, value: Value) -> int:
        owner = value.whose
        return max((likeness(named, owner) for named in self.statement.owners), default=0)

    @cached_property
    def _rivals(self) -> list[Value]:
        """The values that the words are about, nearest first. Those that were seen keep the rest out."""
        statement = self.statement
        metrics = (
            self._metrics if statement.metrics[1:] and "r2" in statement.metrics[:1] else self._metrics[:1]
        )
        values = [value for value in self.work.measuring(metrics) if self._fits(value)]
        if statement.owners:
            values = [v for v in values if not all(self.work.is_anothers(v, n) for n in statement.owners)]
        seen = [value for value in values if value.is_seen]
        bare = [] if seen else [v for v in self.work.bare if not v.hints.isdisjoint(metrics[:1])]
        return nearest_first(seen or values or bare, self.place)

    def _can_be_meant(self, value: Value) -> bool:
        """Else the number may be of the training rows, or from a chunk that the report hides."""
        statement = self.statement
        if is_slip(statement.number, self._in_stated_unit(value)):
            return True
        if statement.rows == "train" and not value.rows and telling_digits(statement.number) < LONG:
            return False
        metric = METRICS.get(statement.metrics[0])
        is_a_score = (
            self.work.shows_code and metric and (metric.better or metric.is_share or metric.name == "lift")
        )
        is_tied = self._likeness(value) or self._is_just_above(value)
        return self.work.shows_everything or bool(self.work.doubt or is_a_score or is_tied)

    def _corrected(self, rivals: list[Value], beside: Sequence[Value]) -> Verdict:
        """Name the right value only where the words, or the digits, single one out."""
        number = self.statement.number
        tests = (
            lambda v: likeness(self.statement.owners[0], v.whose) if self.statement.owners else 0,
            lambda v: v.metric == self._metrics[0],
            lambda v: v.rows == self.statement.rows is not None,
            lambda v: v.part == (self.statement.average or ""),
            lambda v: sum((v.output, v.line) == (each.output, each.line) for each in beside),
            lambda v: self.statement.is_an_end and not self._is_inside_the_range(v),
            lambda v: is_slip(number, self._in_stated_unit(v)),
            lambda v: v.rows in ("test", None),
            lambda v: v.output == rivals[0].output,
        )
        for test in tests:
            top = max(map(test, rivals))
            rivals = [value for value in rivals if test(value) == top]
        shown = list(dict.fromkeys(self._written(value) for value in rivals))
        if len(shown) == 1:
            return self._differs_from(rivals[0])
        place = rivals[0].place
        return Verdict(
            "contradicted", place, say("claims.not_among", stated=number.text, place=place.message())
        )

    def _in_stated_unit(self, value: Value) -> Number:
        stated, given = self.statement.number, value.number
        is_fraction = (
            100 in map(abs, self._factors) and not given.percent and abs(given.value) <= 1 < abs(stated.value)
        )
        return scaled(given, 100) if is_fraction else given

    def _written(self, value: Value) -> str:
        if value.is_seen and value.metric not in ("cumulative", "unexplained"):
            return value.short_text
        given = self._in_stated_unit(value)
        return written_like(self.statement.number, given.value) + "%" * self.statement.number.percent

    def _differs_from(self, value: Value) -> Verdict:
        sign = "-" * (self.statement.sign == "minus")
        values = {"stated": sign + self.statement.number.text, "shown": self._written(value)}
        key = "claims.output_differs" if value.is_seen else "claims.run_differs"
        return Verdict("contradicted", value.place, say(key, place=value.place.message(), **values))

    def _would_be_shown(self) -> bool:
        """A notebook hides no chunk, but a plot may hold a value that no text does."""
        is_named = any(named.family or named.settings for named in self.statement.owners)
        is_score = metric_type(self.statement.metrics[0]).better is not None
        has_others = bool(self.work.measuring(self._metrics))
        return (
            self.work.shows_everything and is_score and is_named and (has_others or not self.work.has_figures)
        )

    def _of_a_variable(self) -> Verdict:
        number = self.statement.number
        fewest = 2 if self._metrics[0] == "correlation" else LONG
        own = (v for v in self._rivals if v.is_seen and v.is_theirs and self._likeness(v))
        close = (
            v
            for v in own
            if is_slip(number, v.number) or abs(v.number.value - number.value) < CLOSE * abs(number.value)
        )
        value = next(close, None) if number.digits >= fewest and number.step < 1 else None
        return self._differs_from(value) if value else self._slip()

    def _slip(self) -> Verdict:
        """With no plain name, a long number is doubted only as a miscopy of a labelled one."""
        number = self.statement.number
        if telling_digits(number) <= LONG or number.step >= 1 or self._equal:
            return Verdict()
        labelled = (v for v in self.work.values if v.metric and v.is_seen and v.is_theirs)
        is_own = (
            v for v in labelled if v.metric in self._metrics or self._likeness(v) or self._is_just_above(v)
        )
        slips = (v for v in is_own if v.number.digits > LONG and is_slip(number, self._in_stated_unit(v)))
        value = next(iter(nearest_first(slips, self.place)), None)
        return self._differs_from(value) if value else Verdict()
