"""The files under the graded path, with zips opened and litter left out."""

import hashlib
import os
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from grader.files import write_whole
from grader.intake import archive
from grader.intake.kinds import Kind, is_litter, is_notebook_in_disguise, kind_by_name, split_suffix
from grader.intake.portable import original_name, stored_name
from grader.intake.source import Source, read_source
from grader.language import Message, say


@dataclass(frozen=True, eq=False)
class File:
    name: str
    source: str  # relative to the graded path
    path: Path
    kind: Kind
    problem: Message | None = None  # why it cannot be read; the kind is then `unsupported`

    @property
    def stem(self) -> str:
        return split_suffix(self.name)[0]

    @property
    def suffix(self) -> str:
        return split_suffix(self.name)[1]

    @property
    def is_code(self) -> bool:
        return self.kind in ("notebook", "script")

    @property
    def holds_work(self) -> bool:
        return self.kind not in ("data", "other")

    @property
    def holds_code(self) -> bool:
        return self.is_code

    @cached_property
    def typed(self) -> Source:
        return read_source(self.path, is_json=self.suffix == ".ipynb")

    def walk(self) -> Iterator[tuple[str, "File"]]:
        yield self.name, self


@dataclass(frozen=True, eq=False)
class Folder:
    """A folder, or an opened zip."""

    name: str
    source: str
    entries: tuple["Entry", ...]
    zipped: bool = False

    @property
    def stem(self) -> str:
        return split_suffix(self.name)[0] if self.zipped else self.name

    @cached_property
    def holds_work(self) -> bool:
        return any(entry.holds_work for entry in self.entries)

    @cached_property
    def holds_code(self) -> bool:
        return any(entry.holds_code for entry in self.entries)

    def walk(self) -> Iterator[tuple[str, File]]:
        """Every file below, by its path from this folder's parent."""
        for entry in self.entries:
            for name, file in entry.walk():
                yield f"{self.stem}/{name}", file


Entry = File | Folder


def files_of(entries: Iterable[Entry]) -> dict[str, File]:
    """The files by relative name. A name that repeats, as from a zip and its folder, gets a prefix."""
    files: dict[str, File] = {}
    for entry in entries:
        for name, file in entry.walk():
            files[f"{len(files)}/{name}" if name in files else name] = file
    return files


@dataclass
class Reader:
    root: Path
    unpack_into: Path
    skip: Collection[Path]
    notes: list[Message] = field(default_factory=list)
    _damaged: dict[Path, Message] = field(default_factory=dict)

    def read(self, path: Path, source: str = "", within: archive.Allowance | None = None) -> Entry:
        name = _printable(path.name)
        try:
            if path.is_dir():
                return self._folder(path, name, source, within)
            path.open("rb").close()
            return self._file(path, name, source, within)
        except archive.ArchiveError as error:
            problem = error.reason
        except OSError as error:
            if not source or os.access(path, os.R_OK):  # our own folder is at fault, not this file
                raise
            problem = say("intake.no_access", file=name, cause=error.strerror)
        return File(name, source, path, "unsupported", problem)

    def _folder(self, path: Path, name: str, source: str, within: archive.Allowance | None) -> Folder:
        if source.count("/") > 2 * archive.MAX_FOLDER_DEPTH:
            raise archive.ArchiveError(
                say("intake.folder_too_deep", file=name, limit=archive.MAX_FOLDER_DEPTH)
            )
        entries: dict[str, Entry] = {}
        for child in sorted(path.iterdir()):
            below = f"{source}/{_printable(child.name)}".lstrip("/")
            while below in entries:  # names that differ only in how an accent is stored
                below += "_"
            if is_litter(child.name) or child in self.skip:
                continue
            if reason := _reason_to_ignore(child):
                self.notes.append(say(reason, file=below))
            else:
                entries[below] = self.read(child, below, within)
        return Folder(name, source, tuple(entries.values()))

    def _file(self, path: Path, name: str, source: str, within: archive.Allowance | None) -> Entry:
        stem, suffix = split_suffix(name)
        if path in self._damaged:
            return File(name, source, path, "unsupported", self._damaged[path])
        if suffix == ".zip":
            return self._zip(path, name, source, within)
        if is_notebook_in_disguise(name, path):
            name = stem if suffix in (".txt", ".json") else name
            name += "" if name.lower().endswith(".ipynb") else ".ipynb"
            copy = self._own_folder(source) / stored_name(name)
            write_whole(copy, path.read_bytes())
            return File(name, source, copy, "notebook")
        kind = kind_by_name(name)
        problem = say("intake.unsupported", file=name, suffix=suffix) if kind == "unsupported" else None
        return File(name, source, path, kind, problem)

    def _zip(self, path: Path, name: str, source: str, within: archive.Allowance | None) -> Entry:
        allowance = archive.Allowance.of(path, within, graded=not source)
        folder = self._own_folder(source)
        self._damaged |= archive.unpack(path, folder, allowance)
        opened = Folder(name, source, self._folder(folder, name, source, allowance).entries, zipped=True)
        kinds = {file.kind for _, file in opened.walk()}
        # Code opens a zip of data by its name, so that stays a file.
        return File(name, source, path, "data") if "data" in kinds and not opened.holds_work else opened

    def _own_folder(self, source: str) -> Path:
        return self.unpack_into / hashlib.sha256(os.fsencode(self.root / source)).hexdigest()[:16]


def _reason_to_ignore(path: Path) -> str | None:
    # A link within the graded path could lead to a classmate's work, so only one to a neighbour counts.
    if path.is_symlink() and not (path.is_file() and path.resolve().parent == path.parent):
        return "intake.ignored_link"
    if not path.is_dir():
        return None if path.is_file() else "intake.ignored_file"
    if all(os.path.exists(path / name) for name in ("results.json", "grades.csv", "index.html")):  # noqa: PTH110
        return "intake.ignored_output"
    return "intake.ignored_file" if os.path.exists(path / "pyvenv.cfg") else None  # noqa: PTH110


def _printable(name: str) -> str:
    return unicodedata.normalize("NFC", original_name(os.fsencode(name).decode(errors="replace")))
