"""Rare things that two submissions have in common by more than chance."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

from grader.language import Message, say
from grader.similarity.model import Fingerprint
from grader.similarity.overlap import most_who_may_share

T = TypeVar("T", int, str)
Two = tuple[int, int]  # positions in the class, the lower first

MAX_SHARING = 4  # a seed or a result that more students have came from the course
# Each is on the scale of a pair's score. A short seed alone flags nobody.
SHORT_SEED, LONG_SEED, SAME_RESULTS = 0.2, 0.5, 0.6

# Years, round numbers, one repeated digit, and the favourites.
_USUAL_SEED = re.compile(
    r"\d\d?|(19|20)\d\d|\d\d?0+|(\d\d?\d?)\2+|101|1337|314\d*|271\d*|8675309|786|256|512|1024"
)


@dataclass(frozen=True)
class Coincidence:
    weight: float
    description: Message


def coincidences(prints: Sequence[Fingerprint], handout: Fingerprint) -> dict[Two, list[Coincidence]]:
    found: dict[Two, list[Coincidence]] = defaultdict(list)
    limit = min(MAX_SHARING, most_who_may_share(len(prints)))
    seeds = [set(filter(_is_unusual, each.seeds - handout.seeds)) for each in prints]
    for two, shared in _rare_in_common(seeds, limit).items():
        weight = LONG_SEED if max(shared) > 9999 else SHORT_SEED
        found[two].append(Coincidence(weight, say("similarity.seed", seeds=list(map(str, shared[:5])))))
    results = [set(each.results - handout.results) for each in prints]
    for two, common in _rare_in_common(results, limit).items():
        values = list(filter(_is_telling, common))
        # Among hundreds of values a few meet by chance, so they must be a fair part of the whole.
        if len(values) >= max(2, min(len(results[one]) for one in two) / 3):
            description = say("similarity.results", count=len(values), values=values[:5])
            found[two].append(Coincidence(SAME_RESULTS, description))
    return dict(found)


def _is_unusual(seed: int) -> bool:
    digits = str(abs(seed))
    counts_up_or_down = digits in "01234567890" or digits in "9876543210"
    return not (counts_up_or_down or _USUAL_SEED.fullmatch(digits))


def _is_telling(value: str) -> bool:
    """An accuracy on a small test set has many digits and few possible values, so it does not count."""
    digits = re.sub(r"\D", "", value).strip("0")
    if len(digits) < 4 or not (number := re.fullmatch(r"(\d*)[.,](\d+) ?%?", value)):
        return len(digits) >= 4
    share, error = float(f"{number[1]}.{number[2]}"), 0.5 * 10.0 ** -len(number[2])
    if "%" in value or 50 <= share <= 100:  # a percentage is often printed without its sign
        share, error = share / 100, error / 100
    return share > 1 or all(abs(share - round(share * rows) / rows) > error for rows in range(2, 200))


def _rare_in_common(sets: Iterable[set[T]], limit: int) -> dict[Two, list[T]]:
    holders: dict[T, list[int]] = defaultdict(list)
    for index, values in enumerate(sets):
        for value in values:
            holders[value].append(index)
    shared: dict[Two, list[T]] = defaultdict(list)
    for value in sorted(value for value, who in holders.items() if 1 < len(who) <= limit):
        for pair in combinations(holders[value], 2):
            shared[pair].append(value)
    return shared
