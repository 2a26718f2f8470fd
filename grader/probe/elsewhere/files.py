"""Finds, by its name, the file that a path or an address on another machine stands for."""

import operator
import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from ..recorder import record

PANDAS_READERS = (
    "read_csv read_table read_excel read_json read_fwf read_parquet read_pickle read_stata read_spss"
)
ADDRESS = re.compile(r"(https?|ftp)://", re.IGNORECASE)
DRIVE = "https://drive.google.com/uc"  # stands for a download that is given only the file's id
DATA_ENDINGS = {".csv", ".tsv", ".txt", ".data", ".xlsx", ".xls", ".json", ".arff", ".zip"}
_NOT_A_NAME = ("", ".php", ".aspx")  # endings of an address that does not say which file it gives
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")  # a browser's or Colab's `data (1).csv`


def accommodated(kind: str, asked: str = "", used: str = "") -> None:
    record.once("accommodation", kind=kind, asked=asked[:300], used=used)


def parts(path: str) -> list[str]:
    """The folders and the name, in any system's spelling."""
    if ADDRESS.match(path):
        path = unquote(urlsplit(path).path)
    return [part for part in re.split(r"[\\/]", path) if part] or [""]


def unreachable(address: str) -> ConnectionError:
    """What a download raises when no file stands for its address."""
    return ConnectionError(f"Network is unreachable: {parts(address)[-1]}")


def folded(path: str) -> list[str]:
    """The name and then the folders from the inside out, whatever their case and accents."""
    return [unicodedata.normalize("NFC", part).casefold() for part in reversed(parts(path))]


def _loosely(name: str) -> str:
    """`car_data.csv` is `car data (1).csv`."""
    return re.sub(r"[\s_-]", "", _COPY_NUMBER.sub("", name))


def _closest(asked: str, candidates: Collection[Path]) -> Path | None:
    wanted = folded(asked)
    for spelling in (str, _loosely):
        named = [path for path in candidates if spelling(folded(path.name)[0]) == spelling(wanted[0])]
        if named:
            return max(named, key=lambda path: list(map(operator.eq, wanted, folded(str(path)))))
    return None


def is_within_reach(path: str) -> bool:
    """On the author's own computer a path can exist, and yet lie outside the sandbox."""
    try:
        os.close(os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)))
    except (OSError, ValueError):
        return False
    return True


def _names_a_file(address: str) -> bool:
    return Path(parts(address)[-1]).suffix.lower() not in _NOT_A_NAME


def _is_a_table(path: Path) -> bool:
    return path.suffix.lower() in DATA_ENDINGS - {".txt", ".json"}


class Files:
    def __init__(self) -> None:
        self.home = Path()
        self.own: list[Path] = []
        self.course: dict[Path, None] = {}  # in order; a folder of pictures makes it long
        self.copies: list[Path] = []  # own files that have the name and the columns of one of the course's
        self.malformed: list[Path] = []  # those that have only the name, and are broken
        self.written: dict[str, Path] = {}

    def start(self, settings: dict[str, Any]) -> None:
        self.home = Path.cwd()
        self.own, course, self.copies, self.malformed = (
            [Path(name).absolute() for name in settings.get(key, [])]
            for key in ("own_files", "course_files", "copies", "malformed")
        )
        self.course = dict.fromkeys(course)

    def to_read(self, asked: str) -> Path | None:
        """The file to read in place of `asked`; None if that exists, or nothing stands for it."""
        if asked in self.written:
            return self.written[asked]
        if is_within_reach(asked) and not self._shadows_own(asked):
            return None
        found = self._edition_at(asked) or self._named(asked) or self._only_data_set(asked)
        if found:
            accommodated("course_file" if found in self.course else "own_file", asked, found.name)
        return found

    def download(self, address: str, target: str | None) -> Path | None:
        """Copy the file that an address stands for to where the download would have put it."""
        found = self._edition_at(address) or self._named(address) or (target and self._named(target))
        found = found or self._only_data_set(address)
        if not found:
            return None
        accommodated("course_file" if found in self.course else "own_file", address, found.name)
        name = target or (parts(address)[-1] if _names_a_file(address) else found.name)
        destination = (self.to_write(name) or Path(name)).absolute()
        destination = destination / found.name if destination.is_dir() else destination
        if destination != found:
            shutil.copyfile(found, destination)
        return destination

    def _named(self, asked: str) -> Path | None:
        """The student's own comes first, unless it is only a copy of the course's that may have suffered."""
        unfit = self.malformed + (self.copies if ADDRESS.match(asked) else [])
        made_here = [path for path in self.home.iterdir() if path.is_file() and path not in self.course]
        own = [path for path in self.own + made_here if path not in unfit]
        return _closest(asked, own) or _closest(asked, self.course)

    def _only_data_set(self, asked: str) -> Path | None:
        """For an address that names no file: the student's only data file or, with none, the course's."""
        if not ADDRESS.match(asked) or _names_a_file(asked):
            return None
        own = [path for path in self.own if path not in self.malformed + self.copies]
        groups = ([path for path in group if _is_a_table(path)] for group in (own, self.course))
        tables = next(filter(None, groups), [])
        tables = [path for path in tables if path.suffix.lower() != ".zip"] or tables
        return tables[0] if len(tables) == 1 else None

    def _edition_at(self, asked: str) -> Path | None:
        """The course's `NAME.FOLDER.csv` is its copy of `NAME.csv` at an address with that folder."""
        name, *folders = folded(asked)
        stem, _, ending = name.partition(".")
        names = {f"{stem}.{folder}.{ending}" for folder in folders} if ADDRESS.match(asked) else set()
        return next((path for path in self.course if folded(path.name)[0] in names), None)

    def _own_named(self, asked: str) -> bool:
        return _closest(asked, [path for path in self.own if path not in self.malformed]) is not None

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

    def course_file_behind(self, asked: str | Path) -> str | None:
        """The name of the course's file, if that is what a path leads to."""
        if Path(asked).absolute() not in self.course and _closest(str(asked), self.own):
            return None
        found = _closest(str(asked), self.course)
        return found.name if found else None


files = Files()
