"""Which folder holds the course."""

from pathlib import Path

from grader.files import BUNDLED_COURSE


def find_course() -> Path:
    """The working directory when it has its own `rubrics/`, else the bundled course."""
    return Path.cwd() if Path("rubrics").is_dir() else BUNDLED_COURSE
