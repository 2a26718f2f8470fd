"""Looks for a measurement among the numbers that a student shows.

A long number needs no name. A short one matches by chance, so it needs a label, in the output or in the code
that printed it. A number is ruled out only by its own words, and other words choose among equals.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np

from grader.catalog.metrics import metric_type
from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.facts.tables import Floats
from grader.linking.evidence import Evidence
from grader.linking.labels import agreement, disagreement, gainsays
from grader.reading.mention import Mention, Number
from grader.reading.numbers import agrees
from grader.terms import Metric

ARITHMETIC_NOISE = 2e-6  # of a value: another order of sums, or single precision
TELLING_DIGITS = 3  # so many seldom agree by chance
TELLING_GROUP_DIGITS = 6  # over all the numbers of a list
FEW_NUMBERS = 12  # in one cell, where chance has few tries
LIKELY_BY_CHANCE = 0.25  # how many of an output's numbers would equal a value by chance
FEWEST_TELLING_TREES = 20
_IN_THE_DATAS_UNITS = ("mae", "rmse")
MOST_MARGIN_CELLS = 6  # between two rows of a printed matrix

Mentions = tuple[Mention, ...]  # one for each number of a measurement


class Link(NamedTuple):
    measurement: Measurement
    mentions: Mentions


@dataclass
class Linker:
    evidence: Evidence
    absolute: float = 0  # the tolerances, beyond a number's own rounding
    relative: float = 0
    taken: set[int] = field(default_factory=set)  # one shown number serves one measurement

    def __post_init__(self) -> None:
        self.showing = cache(self._showing)  # the models of a grid share values

    def find(self, measurements: Iterable[Measurement]) -> Link | None:
        """The best place where one of them is surely shown."""
        return best_link(self.links(measurements))

    def links(self, measurements: Iterable[Measurement]) -> list[Link]:
        found = (Link(each, mentions) for each in measurements for mentions in self.matches(each))
        return [link for link in found if self.is_telling(link)]

    def is_plainly_shown(self, measurement: Measurement) -> bool:
        return any(self.is_telling(Link(measurement, mentions)) for mentions in self.matches(measurement))

    def is_shown_as_itself(self, measurement: Measurement) -> bool:
        """Not even a title says that the number is another's."""
        return any(
            not disagreement(link.mentions[0].subject, measurement) for link in self.links([measurement])
        )

    def take(self, mentions: Mentions) -> None:
        self.taken.update(map(id, mentions))

    def matches(self, measurement: Measurement, *, any_label: bool = False) -> Iterator[Mentions]:
        """Where its value stands. With `any_label`, also under another name or in another's service."""

        def is_open(mention: Mention) -> bool:
            # A number of trees is chosen, and may be shown, before the model is fitted.
            in_time = measurement.metric == "trees" or can_follow(mention, measurement.model)
            return in_time and (
                any_label or not (id(mention) in self.taken or gainsays(mention, measurement))
            )

        metric, numbers = measurement.metric, measurement.numbers
        if metric == "confusion_matrix":
            yield from (mentions for mentions in self._matrices(numbers) if is_open(mentions[0]))
            return
        for factor in factors(metric, numbers):
            places = []
            for number in numbers:
                places.append(
                    [*filter(is_open, self.showing(number * factor, metric, factor, len(numbers) > 1))]
                )
                if not places[-1]:
                    break
            else:
                yield from _together(places, measurement)
        if metric == "slope" and len(numbers) == 1 and numbers[0] < 0:
            terms = filter(is_open, self.showing(-numbers[0], metric, 1, False))
            yield from ((mention,) for mention in terms if _is_subtracted(mention))

    def _showing(
        self, value: float, metric: Metric, factor: float = 1, in_list: bool = False
    ) -> list[Mention]:
        """The shown numbers that can be read as `value`, which is a percentage if `factor` is 100."""
        values, steps = self._values_and_steps
        slack = max(self.absolute * factor, self.relative * abs(value))
        reach = np.maximum(steps, slack) + ARITHMETIC_NOISE * abs(value)
        near = [self.evidence.mentions[index] for index in np.flatnonzero(np.abs(values - value) <= reach)]
        kind = metric_type(metric)
        if kind.is_count:
            return [m for m in near if abs(m.number.value - value) <= self.absolute and not m.number.percent]
        return [
            mention
            for mention in near
            if not (mention.is_setting and mention.number.digits <= TELLING_DIGITS)
            if not (mention.number.percent and factor == 1 and kind.is_share)
            if _reads_as(mention, value, slack, self._is_labelled(mention, metric), in_list)
        ]

    def _is_labelled(self, mention: Mention, metric: Metric) -> bool:
        """By its own words or, if it is all that a cell shows, by that cell's code."""
        if mention.subject.metric:
            return mention.subject.metric == metric
        is_alone = mention.number.step < 1 and self._decimals_by_cell[mention.place.cell] == 1
        return is_alone and self.is_named_in_code(metric, mention)

    @cached_property
    def _values_and_steps(self) -> tuple[Floats, Floats]:
        """Of each mention, with its coarsest precision, for quick searches."""
        mentions = self.evidence.mentions
        steps = [
            _coarsest_step(each.number) if each.subject.metric else each.number.unpadded_step
            for each in mentions
        ]
        return np.array([each.number.value for each in mentions]), np.array(steps)

    def is_telling(self, link: Link) -> bool:
        """Whether the agreement of the values can hardly be chance."""
        measurement, mentions = link
        metric, first = measurement.metric, mentions[0]
        digits = sum(map(telling_digits, mentions))
        if metric_type(metric).is_count:
            return self._is_telling_count(link)
        if digits >= (TELLING_DIGITS if len(mentions) == 1 else TELLING_GROUP_DIGITS):
            return True
        if disagreement(first.subject, measurement) not in (None, "metric"):
            return False
        said = {mention.subject.metric for mention in mentions}
        if metric in said or (metric, said) == ("specificity", {"recall"}):
            return True
        if first.subject.metric:
            return digits >= 2 and {first.subject.metric, metric} == {"intercept", "slope"}
        is_beside = agreement(first, measurement) > 0 or self._is_among_few(first, measurement)
        return (digits >= 2 and is_beside) or self.is_named_in_code(metric, first)

    def may_be_chance(self, mention: Mention) -> bool:
        """Its output has so many numbers, as printed rows of data have, that one may well be any value."""
        number, others = mention.number, len(self._values_by_output[mention.output]) - 1
        step = number.step * 10 ** (number.digits - telling_digits(mention))
        width = max(step, 2 * self.absolute, 2 * self.relative * abs(number.value))
        return others * width > LIKELY_BY_CHANCE * abs(number.value)

    @cached_property
    def _values_by_output(self) -> dict[int, set[float]]:
        values = defaultdict(set)
        for mention in self.evidence.mentions:
            values[mention.output].add(mention.number.value)
        return values

    def _is_telling_count(self, link: Link) -> bool:
        metric, first = link.measurement.metric, link.mentions[0]
        if metric == "confusion_matrix" or any(m.subject.metric == metric for m in link.mentions):
            return metric == "confusion_matrix" or not disagreement(first.subject, link.measurement)
        if metric == "trees":
            return first.number.value >= FEWEST_TELLING_TREES
        if len(link.mentions) == 1:
            return not first.is_setting and self.is_named_in_code(metric, first)
        on_one_line = len(link.mentions) > 2 and len({mention.line for mention in link.mentions}) == 1
        is_long = sum(map(telling_digits, link.mentions)) >= TELLING_GROUP_DIGITS
        is_beside = agreement(first, link.measurement) > 0 or self._is_among_few(first, link.measurement)
        return on_one_line or is_long or is_beside or self.is_named_in_code(metric, first)

    def _is_among_few(self, mention: Mention, measurement: Measurement) -> bool:
        """In the cell that made the value, or computed inside the prose."""
        made_in = measurement.called_in or (measurement.prediction or measurement.model).cell
        cell = mention.place.cell
        return cell in (made_in, None) and self._decimals_by_cell[cell] <= FEW_NUMBERS

    @cached_property
    def _decimals_by_cell(self) -> Counter[int | None]:
        return Counter(mention.place.cell for mention in self.evidence.mentions if mention.number.step < 1)

    def is_named_in_code(self, metric: Metric, mention: Mention) -> bool:
        return metric in self.evidence.names_in(mention.place.cell)

    @cached_property
    def _outputs(self) -> list[list[Mention]]:
        """The counts of each output, without the shares that a table may give between them: `14 (93%)`."""
        by_output = defaultdict(list)
        for mention in self.evidence.mentions:
            if mention.number.value.is_integer() and not mention.number.percent:
                by_output[mention.output].append(mention)
        return list(by_output.values())

    def _matrices(self, counts: Sequence[float]) -> Iterator[Mentions]:
        """Its rows in order, with room for margins between; classes in any order, on either axis."""
        size = round(len(counts) ** 0.5)
        matrix = np.reshape(counts, (size, size))
        orders = list(permutations(range(size))) if size <= 3 else [tuple(range(size))]
        tables = (table[np.ix_(order, order)] for order in orders for table in (matrix, matrix.T))
        forms = sorted({tuple(map(tuple, table.tolist())) for table in tables})
        for output in self._outputs:
            values = [mention.number.value for mention in output]
            for form in forms if set(counts) <= set(values) else ():
                starts = (index for index, value in enumerate(values) if value == form[0][0])
                found = filter(None, (_rows_from(start, values, form) for start in starts))
                yield from (tuple(output[index] for index in places) for places in found)


def best_link(links: Iterable[Link]) -> Link | None:
    """The best-labelled, and then the earliest."""
    return max(
        links,
        key=lambda link: (agreement(link.mentions[0], link.measurement), -abs(link.mentions[0].line)),
        default=None,
    )


def factors(metric: Metric, numbers: Sequence[float]) -> list[float]:
    """A share may be shown as a percentage, and a large error in thousands, millions or billions."""
    if metric in _IN_THE_DATAS_UNITS:
        return [1, *(1 / unit for unit in (1e3, 1e6, 1e9) if max(unit / 10, 1e4) <= min(numbers, default=0))]
    return [1, 100] if metric_type(metric).is_share else [1]


def _reads_as(mention: Mention, value: float, slack: float, is_labelled: bool, in_list: bool) -> bool:
    number = mention.number
    error = abs(number.value - value)
    if number.digits >= 2:
        leeway = max(slack, _coarsest_step(number) / 2) if is_labelled else 0
        return error <= ARITHMETIC_NOISE * abs(value) + leeway or agrees(number, value)
    # One digit is enough only for a small part of a list, or under its name.
    is_small_part = in_list and (number.step < 1 or number.percent or error < abs(value) / 20)
    is_fine = is_labelled and number.step <= max(abs(value) / 3, 1e-3)
    return error <= (number.step / 2 if is_small_part or is_fine else 1e-9)


def _coarsest_step(number: Number) -> float:
    """A value may be rounded and then padded with zeros, as 70.37 is in `70.00`. Two digits always count."""
    digits = f"{abs(number.value) / number.step:.0f}"
    zeros = len(digits) - max(len(digits.rstrip("0")), 2)
    return min(number.step * 10.0**zeros, 1) if zeros >= 2 and number.step < 1 else number.unpadded_step


def _is_subtracted(mention: Mention) -> bool:
    """As in `mpg = 38.29 - 5.64 wt`."""
    return bool(re.search(rf"[-−–] *{re.escape(mention.number.text)}", mention.quote))


def _rows_from(start: int, values: Sequence[float], rows: Sequence[tuple[float, ...]]) -> list[int]:
    places: list[int] = []
    for row in rows:
        starts = range(start, start + (MOST_MARGIN_CELLS if places else 1))
        found = next((at for at in starts if tuple(values[at : at + len(row)]) == row), None)
        if found is None:
            return []
        places += range(found, start := found + len(row))
    return places


def _together(places: list[list[Mention]], measurement: Measurement) -> Iterator[Mentions]:
    """Ways to take a different shown number for each value, all from one cell."""

    def home(mention: Mention) -> int:
        return mention.place.cell or -mention.output

    def fitness(mention: Mention) -> tuple[int, bool, float]:
        return agreement(mention, measurement), not mention.is_setting, -mention.number.step

    if len(places) == 1:
        yield from ((mention,) for mention in places[0])
        return
    for cell in dict.fromkeys(map(home, places[0])):
        chosen: dict[int, Mention] = {}
        for options in places:
            if free := [each for each in options if home(each) == cell and id(each) not in chosen]:
                best = max(free, key=fitness)
                chosen[id(best)] = best
        if len(chosen) == len(places):
            yield tuple(chosen.values())
    # Long numbers may also be spread over cells, as an interval's limits or each cluster's means may be.
    apart = [max(options, key=telling_digits) for options in places]
    is_long = sum(map(telling_digits, apart)) >= TELLING_DIGITS * len(apart)
    if is_long and len(set(map(home, apart))) > 1 and len(set(map(id, apart))) == len(apart):
        yield tuple(apart)


def telling_digits(mention: Mention) -> int:
    """`1.000` and `0.50` say no more than 1 and 0.5; nor does a whole percentage."""
    number = mention.number
    digits = len(f"{abs(number.value):.10g}".replace(".", "").strip("0"))
    last_zero_tells = digits > 1 or (number.step >= 1 and number.value < 100)
    return min(number.digits, digits + last_zero_tells)


def can_follow(mention: Mention, model: Model) -> bool:
    return mention.place.cell is None or mention.place.cell >= model.cell


def written(mentions: Mentions) -> str:
    return "; ".join(mention.number.text for mention in mentions[:4]) + ("; …" if len(mentions) > 4 else "")
