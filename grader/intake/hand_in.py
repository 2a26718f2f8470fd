"""The files that make up one student's work, before it is known whose they are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.intake.model import Student
from grader.intake.tree import Entry, File, Folder


@dataclass(frozen=True)
class Context:
    """The assignment and the sections that the folders above a hand-in name."""

    assignment: str | None = None
    sections: tuple[str, ...] = ()


@dataclass(frozen=True)
class HandIn:
    source: str
    name: str
    entries: tuple[Entry, ...]
    context: Context
    beside: tuple[tuple[str, File], ...] = ()  # loose files that go with this work, by relative name
    student: Student | None = None  # when an LMS says who it is
    late: bool = False
    upload: int = 0  # Canvas gives a later upload a greater number

    @property
    def holds_code(self) -> bool:
        return any(entry.holds_code for entry in self.entries)


def unwrapped(entries: Sequence[Entry], keep: Callable[[Entry], bool] = lambda _: False) -> tuple[Entry, ...]:
    """Remove the folders and zips that only wrap everything else."""
    while len(entries) == 1 and isinstance(entries[0], Folder) and not keep(entries[0]):
        entries = entries[0].entries
    return tuple(entries)
