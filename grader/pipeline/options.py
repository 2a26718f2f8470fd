"""How a run of the grader is set up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.execution.environment import Interpreters
from grader.execution.model import Run


@dataclass(frozen=True)
class Options:
    course: Path
    assignment: str | None = None  # else the folder's name decides, then the content
    language: str | None = None  # else the course's
    run_code: bool = True  # false grades the saved outputs
    sandbox: bool = True
    interpreters: Interpreters | None = None  # else the course's
    reuse_runs: bool = True
    store: Path | None = None  # where runs are kept
    private: tuple[Path, ...] = ()  # folders that students' code must not read, even among the libraries
    scheduler: str | None = None  # the address of a Dask scheduler, whose workers then run the code
    unstored_runs: Mapping[str, Run] = field(default_factory=dict)  # from the workers, by key
