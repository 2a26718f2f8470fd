"""Finds where a value that a library reported is printed or quoted.

The value is the run's own and was observed, so its label need not agree: the question is only whether
it is there. A p-value is often written as a bound, or rounded to nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.checks.case import Case
from grader.checks.wording import known_or
from grader.document.model import Place
from grader.facts.measurement import Measurement
from grader.language import Message
from grader.linking.links import TELLING_DIGITS, telling_digits
from grader.reading.mention import Mention
from grader.reading.numbers import agrees, read_numbers

LOOSEST_BOUND = 0.001  # `p < 0.05` is a conclusion, and `p < 0.001` a value
NEAR_LIMIT = 0.05  # of an interval's width


@dataclass(frozen=True)
class Sighting:
    text: str
    place: Place
    quote: str = ""
    mentions: tuple[Mention, ...] = ()  # none if it is only in the prose


def name_of(word: str) -> Message:
    """The name of a test, a method or a value, or the library's own where the catalogue has none."""
    return known_or(f"statistics.{word}", word)


def sighting(versions: Sequence[Measurement], case: Case, near: Place | None = None) -> Sighting | None:
    """Find where any of `versions` is shown. In the cell of `near`, a short number or a bound counts too."""
    versions = [*versions, *(_opposite(each) for each in versions if each.metric == "statistic")]
    if found := case.linker.find(versions):
        return _sighting(found[1])
    matches = (match for each in versions for match in case.linker.matches(each, any_label=True))
    if match := next((m for m in matches if sum(map(telling_digits, m)) >= TELLING_DIGITS), None):
        return _sighting(match)
    beside = [mention for mention in case.evidence.mentions if near and mention.place.cell == near.cell]
    for each in versions:
        match = tuple(mention for value in each.numbers if (mention := _standing_for(value, each, beside)))
        if len(match) == len(each.numbers):
            return _sighting(match)
    return next(filter(None, (_quoted(each, case) for each in versions)), None)


def may_be_shown(versions: Sequence[Measurement], case: Case) -> bool:
    """Whether some number agrees with the value, though it may be too short to tell from chance."""
    cell = versions[0].model.cell
    later = [mention for mention in case.evidence.mentions if (mention.place.cell or cell) >= cell]
    is_printed = any(all(_standing_for(value, each, later) for value in each.numbers) for each in versions)
    return is_printed or any(case.is_stated(each) or _is_nearly_shown(each, later) for each in versions)


def _is_nearly_shown(interval: Measurement, mentions: Sequence[Mention]) -> bool:
    """Another method, such as a bootstrap or two standard errors, gives nearly the same limits."""
    if not interval.metric.endswith("interval") or len(interval.numbers) != 2:
        return False
    slack = NEAR_LIMIT * abs(interval.numbers[1] - interval.numbers[0])
    low, high = (
        {(each.output, each.line) for each in mentions if abs(each.number.value - limit) <= slack}
        for limit in interval.numbers
    )
    return bool(low & high)


def is_shown_one_sided(p_values: Sequence[Measurement], case: Case) -> bool:
    """Whether half of a two-sided p-value is shown, or one minus that half."""
    halves = [(each, each.numbers[0] / 2) for each in p_values]
    versions = [replace(each, numbers=(value,)) for each, half in halves for value in (half, 1 - half)]
    return sighting(versions, case) is not None


def _opposite(statistic: Measurement) -> Measurement:
    """The statistic with its sign turned, which only depends on which group came first."""
    return replace(statistic, numbers=tuple(-number for number in statistic.numbers))


def _sighting(match: Sequence[Mention]) -> Sighting:
    text = "; ".join(mention.number.text for mention in match)
    return Sighting(text, match[0].place, match[0].quote, tuple(match))


def _standing_for(value: float, measurement: Measurement, mentions: Sequence[Mention]) -> Mention | None:
    is_p_value = measurement.metric == "p_value"

    def fits(mention: Mention) -> bool:
        number = mention.number
        is_fine = number.step < 1 or number.value == value or (is_p_value and number.value in (0, 1))
        return (is_fine and agrees(number, value)) or (is_p_value and _is_bound(mention, value))

    return next(filter(fits, mentions), None)


def _is_bound(mention: Mention, p_value: float) -> bool:
    is_below = re.search(rf"(<|&lt;) *0?{re.escape(mention.number.text)}", mention.quote)
    return bool(is_below) and p_value <= mention.number.value <= LOOSEST_BOUND


def _quoted(measurement: Measurement, case: Case) -> Sighting | None:
    for block in (block for block in case.report.blocks if block.kind != "code"):
        numbers = [number for number in read_numbers(block.text) if number.digits >= TELLING_DIGITS]
        found = [next((n for n in numbers if agrees(n, value)), None) for value in measurement.numbers]
        if all(found):
            return Sighting("; ".join(number.text for number in found if number), block.place)
    return None
