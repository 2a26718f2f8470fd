"""Finds, by its name, the file that a path or an address on another machine stands for."""

import operator
import os
import re
import tempfile
import unicodedata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ..recorder import record

PANDAS_READERS = (
    "read_csv read_table read_excel read_json read_fwf read_parquet read_pickle read_stata read_spss"
)
ADDRESS = re.compile(r"(https?|ftp)://", re.IGNORECASE)
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")  # a browser's or Colab's `data (1).csv`


def accommodated(kind: str, asked: str = "", used: str = "") -> None:
    record.once("accommodation", kind=kind, asked=asked[:300], used=used)


def parts(path: str) -> list[str]:
    """The folders and the name, in any system's spelling."""
    if ADDRESS.match(path):
        path = unquote(urlsplit(path).path)
    return [part for part in re.split(r"[\\/]", path) if part] or [""]


def _folded(path: str) -> list[str]:
    """The name and then the folders from the inside out, whatever their case and accents."""
    return [unicodedata.normalize("NFC", part).casefold() for part in reversed(parts(path))]


def _closest(asked: str, candidates: list[Path]) -> Path | None:
    wanted = _folded(asked)
    for spelling in (lambda name: name, lambda name: _COPY_NUMBER.sub("", name)):
        named = [path for path in candidates if spelling(_folded(path.name)[0]) == spelling(wanted[0])]
        if named:
            return max(named, key=lambda path: list(map(operator.eq, wanted, _folded(str(path)))))
    return None


def _is_within_reach(path: str) -> bool:
    """On the author's own computer a path can exist, and yet lie outside the sandbox."""
    try:
        os.close(os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)))
    except (OSError, ValueError):
        return False
    return True


class Files:
    def __init__(self) -> None:
        self.home = Path()
        self.own: list[Path] = []
        self.course: list[Path] = []
        self.written: dict[str, Path] = {}

    def start(self, own: list[Path], course: list[Path]) -> None:
        self.home, self.own, self.course = Path.cwd(), own, course

    def to_read(self, asked: str) -> Path | None:
        """The file to read in place of `asked`; None if that exists, or nothing stands for it."""
        if asked in self.written:
            return self.written[asked]
        if _is_within_reach(asked) and not self._shadows_own(asked):
            return None
        if edition := self._edition_at(asked):
            accommodated("course_file", asked, edition.name)
            return edition
        made_here = [path for path in self.home.iterdir() if path.is_file() and path not in self.course]
        for kind, candidates in (("own_file", self.own + made_here), ("course_file", self.course)):
            if found := _closest(asked, candidates):
                accommodated(kind, asked, found.name)
                return found
        return None

    def _edition_at(self, asked: str) -> Path | None:
        """The course's `NAME.FOLDER.csv` is its copy of `NAME.csv` at an address with that folder."""
        name, *folders = _folded(asked)
        stem, _, ending = name.partition(".")
        names = {f"{stem}.{folder}.{ending}" for folder in folders} if ADDRESS.match(asked) else set()
        return next((path for path in self.course if _folded(path.name)[0] in names), None)

    def _own_named(self, asked: str) -> bool:
        return _closest(asked, self.own) is not None

    def _shadows_own(self, asked: str) -> bool:
        """The course's file is there under this name, but the student handed in their own."""
        return Path(asked).absolute() in self.course and self._own_named(asked)

    def to_write(self, asked: str) -> Path | None:
        """Where to write in place of a folder that this machine does not have."""
        path = Path(asked).expanduser().absolute()
        ours = (self.home.parent, Path(tempfile.gettempdir()), Path.home(), Path("/dev"))
        if "\\" not in asked and os.path.isdir(path.parent) and any(map(path.is_relative_to, ours)):  # noqa: PTH112
            return None
        self.written[asked] = self.home / parts(asked)[-1]
        accommodated("folder", asked, parts(asked)[-1])
        return self.written[asked]

    def folder(self, asked: str) -> Path | None:
        """What stands for a folder that is not here: the student's of that name, or the work's own."""
        if os.path.isdir(asked) and (os.name == "nt" or _is_within_reach(asked)):  # noqa: PTH112
            return None
        inside = {folder for path in self.own for folder in path.parents if folder.is_relative_to(self.home)}
        found = _closest(asked, sorted(inside)) or self.home
        accommodated("folder", asked, str(found.relative_to(self.home)))
        return found

    def course_file_behind(self, asked: str | Path) -> str | None:
        """The name of the course's file, if that is what a path leads to."""
        if self._own_named(str(asked)):
            return None
        found = _closest(str(asked), self.course)
        return found.name if found else None


files = Files()
