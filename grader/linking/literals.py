"""Tells a result that was typed into the code from one that was computed."""

import re

from grader.facts.measurement import Measurement
from grader.language import Message, say
from grader.linking.links import TELLING_DIGITS, Linker, Mentions, telling_digits

_COMPARISON = re.compile(r"[^-=][<>]=? *\d|==|min_|thres|parameter|lim\b")  # a threshold is no result
_EVERYDAY = (0, 0.5, 1, 100)


def typed_in(linker: Linker, mentions: Mentions, truth: Measurement | None = None) -> Message | None:
    """Where the number stands as a literal, unless it is a true value that the code also computes."""
    evidence, mention = linker.evidence, max(mentions, key=telling_digits)
    number, here = mention.number, mention.place.cell
    if here is None or number.step >= 1 or abs(number.value) in _EVERYDAY:
        return None
    # A value such as 0.975 can be right in full, and stand in the code for another reason.
    is_exact = truth and any(abs(number.value - n * f) < 1e-9 for n in truth.numbers for f in (1, 100))

    def is_the_result(cell: int, literal: str, line: str) -> bool:
        is_long = len(literal.strip("0.").replace(".", "")) >= TELLING_DIGITS and not is_exact
        is_named = evidence.vocabulary.read(line).names("metric") and not _COMPARISON.search(line)
        return (is_long or is_named) if cell == here else (is_long and is_named)

    cells = [
        cell
        for cell in evidence.code.cells
        if cell <= here
        for literal, line in evidence.code.typed(number, cell)
        if is_the_result(cell, literal, line)
    ]
    if not cells or (truth and _is_computed(truth, len(cells), linker)):
        return None
    return say("checks.hardcoded", shown=number.text, place=evidence.code.place(cells[0]).message())


def _is_computed(truth: Measurement, literals: int, linker: Linker) -> bool:
    displays = len(list(linker.matches(truth, any_label=True)))
    return displays > literals or linker.evidence.computed(truth.numbers[0])
