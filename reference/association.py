"""Association rules in ten shopping baskets, by trying every rule."""

from collections.abc import Iterator
from itertools import combinations

from grader import metrics
from grader.course.expected import Value

from .common import read_table

VARIANTS = ("course",)
SEEDS = 1  # nothing here is random


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    baskets = read_table("transaksi.csv").drop(columns="ID").astype(bool)
    values = []
    for left in subsets(list(baskets)):
        for right in subsets([item for item in baskets if item not in left]):
            has_left, has_right = (baskets[side].all(axis=1).to_numpy() for side in (left, right))
            measures = metrics.rule_measures(has_left, has_right)
            if measures["support"] >= 0.25 and measures["confidence"] >= 0.55:
                rule = f"{', '.join(left)} -> {', '.join(right)}"
                values += [Value(name, (number,), "rules", of=rule) for name, number in measures.items()]
    return values


def subsets(items: list[str]) -> Iterator[list[str]]:
    """Every non-empty one."""
    for size in range(1, len(items) + 1):
        yield from map(list, combinations(items, size))
