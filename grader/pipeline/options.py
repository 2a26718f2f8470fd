"""How a run of the grader is set up."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    course: Path
    assignment: str | None = None  # else the folder's name decides, then the content
    language: str | None = None  # else the course's
    run_code: bool = True  # false grades the saved outputs
    sandbox: bool = True
    reuse_runs: bool = True
    store: Path | None = None  # where runs are kept
    private: tuple[Path, ...] = ()  # folders that students' code must not read, even among the libraries
