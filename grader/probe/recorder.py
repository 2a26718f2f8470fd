"""Writes the record: each array once, and everything within a budget."""

import base64
import json
import math
import threading
import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .outlines import is_wide, outline
from .tables import Table, TooLarge, as_table, shape_of

MB = 2**20
RECORD_BYTES = 32 * MB
SMALL = 2_000  # values in an array, such as a test set's predictions, that is sent while any room is left
PACKED = 50_000  # values; a larger array is compressed
CELL_SHARE = 0.75  # of the room that a cell finds, what its larger arrays may take


@dataclass(frozen=True)
class Budget:
    """What one kind of evidence may take, so that no kind crowds out another."""

    name: str
    values: int  # in one array
    size: int  # bytes for all its arrays
    missed: str  # the gap to report when it runs out, if any
    ceiling: int = RECORD_BYTES - 10 * MB  # the size of the record at which it stops


MODELS = Budget("models", 1_000_000, 24 * MB, "models", ceiling=RECORD_BYTES - 2 * MB)
STAGES = Budget("stages", 100_000, 14 * MB, "")
DATA = Budget("data", 1_000_000, 14 * MB, "values")
STEPS = Budget("steps", 200_000, 12 * MB, "models", ceiling=RECORD_BYTES - 6 * MB)
GLOBALS = Budget("globals", 100_000, 6 * MB, "values", ceiling=RECORD_BYTES - 4 * MB)
LOCALS = Budget("locals", 40_000, 8 * MB, "values")
PLOTS = Budget("plots", 50_000, 3 * MB, "plots", ceiling=RECORD_BYTES - 4 * MB)


class Recorder:
    def __init__(self) -> None:
        self.path: Path | None = None  # None until a kernel attaches
        self.cell = 0
        self.line = ""  # the student's line that made the call being reported
        self.size = 0
        self.lock = threading.RLock()
        self._lines: list[str] = []
        self._arrays: dict[int, int] = {}
        self._spent: Counter[str] = Counter()
        self._spent_before_cell: Counter[str] = Counter()
        self._said: set[str] = set()

    def event(self, kind: str, /, **fields: Any) -> None:
        self._write_if_room(self._line(kind, fields))

    def once(self, kind: str, /, **fields: Any) -> None:
        """An event that is not repeated within a cell."""
        content = _encode([kind, fields])
        if content not in self._said and self._write_if_room(self._line(kind, fields)):
            self._said.add(content)

    def gap(self, missed: str, reason: str) -> None:
        if missed and missed not in self._said:
            self._said.add(missed)
            self._write(self._line("gap", {"missed": missed, "reason": reason[:200]}))

    def array(self, value: Any, budget: Budget = MODELS, columns: Any = None) -> int | None:
        """The id of a vector or table, sent now if it is new. None if it is neither, or does not fit."""
        try:
            table = as_table(value, DATA.values, columns)
        except TooLarge:
            self.gap(budget.missed, "an array is too large")
            return None
        return None if table is None else self.table(table, budget)

    def rows(self, value: Any, budget: Budget = MODELS, columns: Any = None) -> int | None:
        """The id of a table whose rows are to be followed: of its outline, where it is too large."""
        if isinstance(value, Table):  # an outline that was put together from batches
            return self.table(value, budget)
        if not is_wide(value) and math.prod(shape_of(value)) <= budget.values:
            with suppress(TooLarge):
                table = as_table(value, DATA.values, columns)
                if table is None or self._send(table, budget):
                    return self.known(table) if table else None
        stand_in = outline(value)
        return self.table(stand_in, budget) if stand_in else None

    def known(self, table: Table) -> int | None:
        return self._arrays.get(table.key)

    def table(self, table: Table, budget: Budget) -> int | None:
        if not self._send(table, budget):
            self.gap(budget.missed, f"no room for an array of {budget.name}")
        return self.known(table)

    def _send(self, table: Table, budget: Budget) -> bool:
        if table.key in self._arrays:
            return True
        count = table.values.size + (0 if table.index is None else len(table.index))
        packed = count > PACKED
        if table.values.size > budget.values or not self._has_room(
            count, count * (1 if packed else 11), budget
        ):
            return False
        rows, width = table.values.shape
        number = len(self._arrays) + 1
        head = {"id": number, "rows": rows, "width": width, "columns": table.columns, "levels": table.levels}
        head |= {"packed": packed, "outlines": table.outlines} if packed or table.outlines else {}
        index = "" if table.index is None else f'"index": "{_as_text(table.index, packed)}", '
        line = (
            f'{{"event": "array", "data": "{_as_text(table.values, packed)}", {index}{json.dumps(head)[1:]}'
        )
        if not self._has_room(count, len(line), budget):
            return False
        self._arrays[table.key] = number
        self._spent[budget.name] += len(line)
        self._write(line)
        return True

    def flush(self) -> None:
        lines, self._lines = self._lines, []
        self._spent_before_cell = self._spent.copy()
        self._said.clear()
        if lines and self.path:
            with self.path.open("a", encoding="ascii") as file:
                file.writelines(f"{line}\n" for line in lines)

    def _has_room(self, values: int, size: int, budget: Budget) -> bool:
        allowed: float = budget.size
        if values > SMALL:
            before = self._spent_before_cell[budget.name]
            allowed = before + (budget.size - before) * CELL_SHARE
        ceiling = budget.ceiling + (MB if values <= SMALL else 0)
        return self._spent[budget.name] + size <= allowed and self.size + size <= ceiling

    def _line(self, kind: str, fields: dict[str, Any]) -> str:
        line = {"line": self.line} if self.line else {}
        return _encode({"event": kind, "cell": self.cell, **line, **fields})

    def _write_if_room(self, line: str) -> bool:
        if self.size >= RECORD_BYTES:
            for missed in ("values", "models", "plots"):
                self.gap(missed, "the record is full")
            return False
        self._write(line)
        return True

    def _write(self, line: str) -> None:
        self.size += len(line) + 1
        self._lines.append(line)


def _as_text(values: Any, packed: bool) -> str:
    data = values.astype("<f8", copy=False).tobytes("F")
    return base64.b64encode(zlib.compress(data, 1) if packed else data).decode()


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


_encode = json.JSONEncoder(default=_plain, check_circular=False).encode
record = Recorder()
