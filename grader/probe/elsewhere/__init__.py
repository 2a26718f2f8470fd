"""Lets code that was written on another machine run on this one. Each favour is an `accommodation` event."""

from typing import Any

from . import commands, old_apis, old_names, pandas_two, paths, screen, self_check, workers
from .colab import provide_colab
from .downloads import DOWNLOADERS, provide_downloader
from .files import files
from .jupyterlite import provide_jupyterlite

__all__ = ["install", "provide", "start"]


def install() -> None:
    for part in (paths, commands, workers, old_apis, old_names, screen):
        part.install()


def start(shell: Any, settings: dict[str, Any]) -> None:
    files.start(settings)
    for part in (paths, commands, screen):
        part.start(shell)
    self_check.start()
    if settings.get("before_pandas_3"):
        pandas_two.start()


def provide(imported: set[str], uploads: list[tuple[int, str]]) -> None:
    """Stand in for those of a cell's imports that cannot work here."""
    if any(name.startswith("google.colab") for name in imported):
        provide_colab(uploads)
    for name in DOWNLOADERS & {name.partition(".")[0] for name in imported}:
        provide_downloader(name)
    provide_jupyterlite(imported)
