"""Runs inside the student's kernel and records what the code does.

The record's form is in `grader.facts.events`. This package imports nothing else of the grader, and
no library but numpy, so that it can be loaded by path in a course's own Python environment.
"""

from functools import cache
from typing import Any


@cache
def preload() -> None:
    """Patch the libraries that are imported, and arrange to patch the rest when they are.

    Patched libraries behave as ever until `attach`, so a parent can do this once for all its kernels.
    """
    from . import adapters, elsewhere, randomness

    adapters.install()
    elsewhere.install()
    randomness.install()


def attach(shell: Any, settings: dict[str, Any]) -> None:
    """Start recording in an IPython `shell`, before its first cell.

    `settings` holds `record` (the file to append to), `cells` (their numbers, in running order), `seed`,
    and optionally `own_files`, `course_files`, `uploads`, `before_pandas_3` and `adapters` (a course's own).
    """
    from .notebook import Notebook

    preload()
    Notebook(shell, settings).start()
