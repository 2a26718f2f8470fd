"""Stand-ins for the packages that only download a file. Each appears once a cell imports it."""

from typing import Any

from .files import DRIVE, files, unreachable
from .modules import empty_module

DOWNLOADERS = {"wget", "gdown"}


def _download(url: str = DRIVE, out: str | None = None, *_: Any, output: str | None = None, **__: Any) -> str:
    saved = files.download(url, out or output)
    if saved is None:
        raise unreachable(url)
    return str(saved)


def provide_downloader(name: str) -> None:
    vars(empty_module(name))["download"] = _download
