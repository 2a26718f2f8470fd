"""The places in the student's code that report their variables, and how often each may.

Instrumented code calls `__probe__[n](value)`, which gives the value back. A site that has said enough
puts a function that does nothing else in its slot, so a hot helper costs next to nothing.
"""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from .patching import is_students
from .recorder import LOCALS, MB, record
from .variables import Snapshot
from .watching import safely

# Reports a cell, from each place that a function is called or a loop is run.
REPORTS = 200  # enough for one a model, setting and fold, or one a tree of a few small ensembles
ROW_REPORTS = 24  # from a `while` loop, or a function that a library applies
HOT_REPORTS = 2  # in recursion, or under a long loop

LONG_LOOP = 100  # turns; a longer range counts epochs, trees or rows
HOT_CALLS = 10_000  # a function that is called more often in a cell is no longer asked who calls it
SITE_BYTES = MB  # after which a site sends only small arrays for the rest of the cell
SITE_EFFORT = 200_000  # after which it is taken to be applied row by row; see `Snapshot.effort`

slots: list[Callable[[Any], Any]] = []
_sites: list[tuple[int, "Site"]] = []
_long_loops: dict[CodeType, set[range]] = {}


def _same(value: Any) -> Any:
    return value


def add_slot(function: Callable[[Any], Any]) -> int:
    slots.append(function)
    return len(slots) - 1


def reopen() -> None:
    """Give every site a new allowance, as a cell starts."""
    for slot, site in _sites:
        site.calls = site.size = site.effort = 0
        slots[slot] = site.visit
        site.reports.clear()
        site.closed.clear()


@dataclass
class Site:
    scope: str  # `call` or `loop`
    function: str
    arguments: list[str]
    assigned: list[str] = field(default_factory=list)  # by a loop; a call reports all its locals
    enclosing: list[str] = field(default_factory=list)  # the variables of the loops around a loop
    lines: range = range(0)
    allowance: int = REPORTS
    calls: int = 0
    size: int = 0
    effort: int = 0
    reports: Counter[Any] = field(default_factory=Counter)
    closed: set[Any] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.slot = add_slot(self.visit)
        _sites.append((self.slot, self))

    def measure(self, turns: Any) -> Any:
        """See the range that a loop is about to run over."""
        if type(turns) is range and turns[LONG_LOOP:]:
            _long_loops.setdefault(sys._getframe(1).f_code, set()).add(self.lines)
            slots[self.slot] = _same
        return turns

    def visit(self, result: Any) -> Any:
        self.calls += 1
        if self.calls > HOT_CALLS:
            slots[self.slot] = _same
        frame = sys._getframe(1)
        caller = frame.f_back
        place = (id(caller.f_code), caller.f_lasti) if caller else None
        if place not in self.closed:
            safely("values", self._report, frame, place, result)
        return result

    def _report(self, frame: FrameType, place: Any, result: Any) -> None:
        size_before = record.size
        snapshot = Snapshot(LOCALS, frugal=self.size > SITE_BYTES)
        if self.scope == "call":
            snapshot.add("return", result)
        variables = frame.f_locals
        for name in list(variables) if self.scope == "call" else self.enclosing + self.assigned:
            snapshot.add(name, variables[name] if name in variables else frame.f_globals.get(name))
        if snapshot.arrays or snapshot.scalars:
            fields = {"arrays": snapshot.arrays, "scalars": snapshot.scalars}
            record.event(
                "values", scope=self.scope, function=self.function, arguments=self.arguments, **fields
            )
        self.size += record.size - size_before
        self.effort += snapshot.effort
        self.reports[place] += 1
        if self.reports[place] >= self._allowance(frame):
            self.closed.add(place)
            if self.scope == "loop":
                slots[self.slot] = _same

    def _allowance(self, frame: FrameType) -> int:
        caller = frame.f_back
        if _is_hot(frame):
            return HOT_REPORTS
        costly = self.size > 2 * SITE_BYTES or self.effort > SITE_EFFORT
        if costly or (self.scope == "call" and not is_students(caller)):
            return ROW_REPORTS
        return self.allowance


def _is_hot(frame: FrameType) -> bool:
    """Whether the student's frames from this one outwards recurse, or are within a long loop."""
    seen = set()
    current: FrameType | None = frame
    while current and is_students(current):
        code = current.f_code
        if code in seen or any(current.f_lineno in lines for lines in _long_loops.get(code, ())):
            return True
        seen.add(code)
        current = current.f_back
    return False
