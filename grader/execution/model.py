"""What is run, and what came of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from grader.document.model import CodeLanguage, Output
from grader.language import Message


@dataclass(frozen=True)
class Limits:
    seconds: float = 120
    memory_mb: int = 4096
    output_mb: float = 10
    disk_mb: int = 1024
    processes: int = 256


@dataclass(frozen=True)
class Job:
    language: CodeLanguage
    cells: dict[int, str]  # source by cell number, in running order
    files: dict[str, Path] = field(default_factory=dict)  # the student's own, by relative POSIX name
    data: dict[str, Path] = field(default_factory=dict)  # the course's; the student's own come first
    limits: Limits = Limits()
    inline: frozenset[int] = frozenset()  # cells that are inline code: their value is printed as knitr would
    folder: str = ""  # where the code stands among `files`: its working directory, and the place of `data`
    uploads: tuple[tuple[int, str], ...] = ()  # each cell and file that the student's own Colab run uploaded
    adapters: dict[str, Path] = field(default_factory=dict)  # the course's additions to the probe, by name
    chunks: tuple[tuple[int, str, str], ...] = ()  # for knitr: each R chunk's cell, options and code
    before_pandas_3: bool = False  # its saved outputs were made with an older pandas


@dataclass(frozen=True)
class CellError:
    name: str  # the exception's class; `ERROR` in R
    text: str
    line: int = 0  # in the cell, of the statement that failed; 0 if it is not known
    quote: str = ""  # the student's own line that raised it, which may stand in a function of theirs
    library: str = ""  # that it arose in; empty if it arose in the student's own line
    is_allowed: bool = False  # by knitr's `error = TRUE`


@dataclass(frozen=True)
class CellRun:
    outputs: tuple[Output, ...] = ()
    errors: tuple[CellError, ...] = ()  # a cell goes on after a statement that fails

    @property
    def error(self) -> CellError | None:
        return next(iter(self.errors), None)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "CellRun":
        """The reverse of `dataclasses.asdict`."""
        outputs = tuple(Output(**output) for output in stored["outputs"])
        return cls(outputs, tuple(CellError(**error) for error in stored["errors"]))


@dataclass(frozen=True)
class Stop:
    """A limit that was reached, or the kernel's death. Only `output_limit` lets the run go on."""

    reason: Literal["timeout", "memory_limit", "output_limit", "disk_limit", "process_limit", "died"]
    cell: int | None


@dataclass(frozen=True)
class Run:
    cells: dict[int, CellRun] = field(default_factory=dict)  # those that started
    record: bytes = b""  # the probe's JSON lines, untrusted; see `grader.facts.record`
    stops: tuple[Stop, ...] = ()
    confined: bool = True
    unavailable: Message | None = None  # nothing ran and it is not the student's fault: why, and the remedy
