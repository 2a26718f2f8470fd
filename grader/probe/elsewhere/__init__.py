"""Lets code that was written on another machine run on this one. Each favour is an `accommodation` event."""

from pathlib import Path
from typing import Any

from . import commands, old_apis, paths, self_check, workers
from .colab import provide_colab
from .files import files

__all__ = ["install", "provide_colab", "start"]


def install() -> None:
    for part in (paths, commands, workers, old_apis):
        part.install()


def start(shell: Any, own_files: list[Path], course_files: list[Path]) -> None:
    files.start(own_files, course_files)
    paths.start(shell)
    commands.start(shell)
    self_check.start()
