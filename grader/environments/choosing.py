"""Finds the most packages that can be installed together."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Solution = TypeVar("Solution")


class UnsolvableError(Exception):
    """These packages cannot be had together. The text is the installer's."""


def as_many_as_possible(
    optional: Sequence[str], solve: Callable[[Sequence[str]], Solution]
) -> tuple[Solution, dict[str, str]]:
    """A solution, and why each package that is not in it was left out. Earlier packages come first.

    Raises if there is no solution even without any of them.
    """
    taken: list[str] = []
    left_out: dict[str, str] = {}
    solution = solve([])
    groups = [optional] if optional else []
    while groups:
        group = groups.pop()
        try:
            solution = solve([*taken, *group])
            taken += group
        except UnsolvableError as error:
            if len(group) == 1:
                left_out[group[0]] = str(error)
            else:
                groups += [group[len(group) // 2 :], group[: len(group) // 2]]
    return solution, left_out
