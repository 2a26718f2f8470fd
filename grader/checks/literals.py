"""Tells a result that was typed into the code from one that was computed."""

import re

from grader.checks.lineup import Lineup
from grader.checks.matching import TELLING_DIGITS, Match, telling_digits
from grader.facts.measurement import Measurement
from grader.language import Message, say

_COMPARISON = re.compile(r"[^-=][<>]=? *\d|==|min_|thres|parameter|lim\b")  # a threshold is no result
_EVERYDAY = (0.5, 1, 100)


def typed_in(lineup: Lineup, match: Match, truth: Measurement | None = None) -> Message | None:
    """Where the number stands as a literal. A right value is excused if the code also computes it."""
    evidence, shown = lineup.evidence, max(match, key=telling_digits)
    number, here = shown.number, shown.place.cell
    if here is None or number.step >= 1 or abs(number.value) in _EVERYDAY or not number.value:
        return None
    # A value such as 0.975 can be right in full, and stand in the code for another reason.
    is_whole = truth and any(abs(number.value - n * f) < 1e-9 for n in truth.numbers for f in (1, 100))

    def is_the_result(cell: int, literal: str, line: str) -> bool:
        is_long = len(literal.strip("0.").replace(".", "")) >= TELLING_DIGITS and not is_whole
        is_named = evidence.vocabulary.read(line).names("metric") and not _COMPARISON.search(line)
        return (is_long or is_named) if cell == here else (is_long and is_named)

    cells = [
        cell
        for cell in evidence.code.cells
        if cell <= here
        for literal, line in evidence.code.typed(number, cell)
        if is_the_result(cell, literal, line)
    ]
    if not cells or (truth and _is_computed(truth, len(cells), lineup)):
        return None
    return say("checks.hardcoded", shown=number.text, place=evidence.code.place(cells[0]).message())


def _is_computed(truth: Measurement, literals: int, lineup: Lineup) -> bool:
    displays = len(list(lineup.matcher.matches(truth, any_label=True)))
    return displays > literals or lineup.evidence.computed(truth.numbers[0])
