"""The words in which two similar passages differ."""

import re
from difflib import SequenceMatcher

_WORD = re.compile(r"\s*(?:\w+|\S)|\s+")

Parts = list[tuple[str, bool]]  # stretches of a text, each with whether the other text lacks it


def differences(first: str, second: str) -> tuple[Parts, Parts]:
    if first == second:
        return [(first, False)], [(second, False)]
    left, right = _WORD.findall(first), _WORD.findall(second)
    matcher = SequenceMatcher(None, [word.strip() for word in left], [word.strip() for word in right])
    steps = matcher.get_opcodes()
    return (
        [("".join(left[start:end]), step != "equal") for step, start, end, _, _ in steps if end > start],
        [("".join(right[start:end]), step != "equal") for step, _, _, start, end in steps if end > start],
    )
