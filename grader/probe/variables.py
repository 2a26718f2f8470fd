"""Opens the student's variables into the arrays and scalars of a `values` event."""

import itertools
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

from .recorder import DATA, GLOBALS, SMALL, Budget, record
from .tables import (
    COLLECTION,
    FEW_ITEMS,
    NUMBER,
    SCALAR,
    Table,
    TooLarge,
    as_table,
    baskets,
    item_names,
    shape_of,
)
from .texts import LABEL_LENGTH

DEPTH = 2
ITEMS = 48  # of one container; a longer list or dict gives its last ones
ENTRIES = 400  # of one variable


class Snapshot:
    def __init__(self, budget: Budget, *, frugal: bool = False) -> None:
        """A `frugal` snapshot sends no new array that is not small."""
        self.budget = budget
        self.largest = SMALL if frugal else budget.values
        self.arrays: dict[str, int] = {}
        self.scalars: dict[str, float | str] = {}
        self.effort = 0  # in values read from lists; those of arrays are far cheaper
        self._room = 0

    def add(self, name: str, value: Any) -> None:
        self._room = ENTRIES
        self._add(name, value, DEPTH)

    def _add(self, name: str, value: Any, depth: int) -> None:
        self._room -= 1
        if self._room < 0 or value is None or isinstance(value, type | ModuleType | FunctionType):
            return
        if getattr(type(value), "__module__", "") == "numpy" and getattr(value, "ndim", None) == 0:
            value = value.item()
        if isinstance(value, SCALAR):
            self._add_scalar(name, value)
        elif isinstance(value, COLLECTION) and (text := item_names(value)):
            self.scalars[name] = text
        elif not self._add_table(name, value) and depth:
            for suffix, part in _parts(value):
                self._add(name + suffix, part, depth - 1)

    def _add_scalar(self, name: str, value: Any) -> None:
        if isinstance(value, str):
            if len(value) <= LABEL_LENGTH:
                self.scalars[name] = value
        elif -1e300 < value < 1e300:  # nor NaN
            self.scalars[name] = float(value)

    def _add_table(self, name: str, value: Any) -> bool:
        """Whether the table is all there is to say, so that the value need not be opened."""
        is_global, shape = self.budget is GLOBALS, shape_of(value)
        if len(shape) == 2 and min(shape) > 100 and (is_global or shape[0] == shape[1]):
            return True  # distances, a mesh or a picture
        try:
            table = _table(value, DATA.values if is_global and shape else self.budget.values)
        except TooLarge:
            if is_global:
                record.gap("values", f"{name} is too large")
            return not isinstance(value, list | tuple) or len(value) > ITEMS
        if table is None:
            return False
        self.effort += 100 + table.values.size // (50 if shape else 1)
        number = record.known(table)
        if number is None and (is_global or table.values.size <= self.largest):
            number = record.table(table, self.budget)
        if number is not None:
            self.arrays[name] = number
        # A few rows may be unrelated vectors or results, such as a function's (predicted, actual).
        return not isinstance(value, list | tuple) or len(value) > FEW_ITEMS or isinstance(value[0], NUMBER)


def _table(value: Any, limit: int) -> Table | None:
    if isinstance(value, dict):
        return baskets(list(value.values()), limit) if len(value) < limit else None
    if isinstance(value, tuple) and value and shape_of(value[0]):
        return None
    return as_table(value, limit)


def _parts(value: Any) -> Iterable[tuple[str, Any]]:
    if isinstance(value, dict):
        last = itertools.islice(reversed(dict.items(value)), ITEMS)
        return [(f"[{_key(key)}]", part) for key, part in last][::-1]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return [(f".{field}", part) for field, part in zip(value._fields, value, strict=True)]
    if isinstance(value, list | tuple):
        return [(f"[{index}]", value[index]) for index in range(len(value))[-ITEMS:]]
    if type(value).__module__ in ("__main__", "types") and type(value).__dictoffset__:
        attributes = object.__getattribute__(value, "__dict__")
        return [(f".{field}", part) for field, part in itertools.islice(attributes.items(), ITEMS)]
    return []


def _key(key: Any) -> str:
    if isinstance(key, tuple):
        return ", ".join(map(_key, key))
    if isinstance(key, frozenset):
        return ", ".join(sorted(map(_key, key)))
    return str(key)[:LABEL_LENGTH] if isinstance(key, SCALAR) else type(key).__name__
