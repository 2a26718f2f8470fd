"""The folder that one run may write to."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from grader.execution.copies import compare
from grader.execution.model import Job

RECORD_BYTES = 64 * 2**20
_LONGEST_SOCKET_FOLDER = 50  # the whole path of a socket may have about 100 bytes
_BLOCK = 4096


@dataclass(frozen=True)
class Scratch:
    root: Path
    cwd: Path
    home: Path
    settings: Path  # the probe's
    connection: Path
    # Opened before the run, since the student's code could swap their paths for links to anything.
    record: BinaryIO
    log: BinaryIO

    def read_record(self) -> bytes:
        """Past the cap, the record ends in a broken line, which tells its reader that something is lost."""
        record = self.record.read(RECORD_BYTES)
        return record + b"\n{" if self.record.read(1) else record

    def size(self) -> float:
        """Bytes taken. A folder that was made impossible to measure counts as endless."""
        total, folders = 0, [str(self.root)]
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        with suppress(FileNotFoundError):
                            total += max(entry.stat(follow_symlinks=False).st_size, _BLOCK)
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                return float("inf")
        return total


def private_folder() -> tempfile.TemporaryDirectory[str]:
    """A place for scratch folders, with a path short enough for the sockets in them."""
    too_long = os.name == "posix" and len(os.fsencode(tempfile.gettempdir())) > _LONGEST_SOCKET_FOLDER
    return tempfile.TemporaryDirectory("", "grade-", "/tmp" if too_long else None, ignore_cleanup_errors=True)


@contextmanager
def scratch_for(job: Job, parent: Path) -> Iterator[Scratch]:
    folder = tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)
    root = Path(folder.name).resolve()
    try:
        cwd, home, settings = root / "work" / job.folder, root / "home", root / "settings.json"
        cwd.mkdir(parents=True)
        home.mkdir()
        with (root / "record.jsonl").open("w+b") as record, (root / "kernel.log").open("w+b") as log:
            probe_settings = {
                "record": record.name,
                "cells": [number for number, source in job.cells.items() if source.strip()],  # as nbclient
                "inline": sorted(job.inline),
                "uploads": job.uploads,
                "seed": _seed(job),
                "chunks": job.chunks,
                "before_pandas_3": job.before_pandas_3,
                **_lay_out_files(job, root, cwd),
                "adapters": _copy(job.adapters, root / "adapters"),
            }
            settings.write_text(json.dumps(probe_settings), encoding="utf-8")
            yield Scratch(root, cwd, home, settings, root / "connection.json", record, log)
    finally:
        with suppress(RecursionError):  # folders nested beyond reason
            folder.cleanup()


def _lay_out_files(job: Job, root: Path, cwd: Path) -> dict[str, list[str]]:
    """Where a file of the student's has taken the name, the course's is put aside."""
    own = _copy(job.files, root / "work")
    aside = {name: path for name, path in job.data.items() if (cwd / name).exists()}
    originals = {name.casefold(): path for name, path in job.data.items()}
    namesakes = {
        path: compare(Path(path), original)
        for path in own
        if (original := originals.get(Path(path).name.casefold()))
    }
    return {
        "own_files": own,
        "course_files": _copy(job.data, cwd) + _copy(aside, root / "course"),
        "copies": [path for path, copy in namesakes.items() if not copy.has_other_columns],
        "malformed": [path for path, copy in namesakes.items() if copy.is_malformed],
    }


def _copy(files: dict[str, Path], folder: Path) -> list[str]:
    """Copy those whose name is still free, and return their new paths."""
    copied = []
    for name, source in sorted(files.items()):
        target = folder / name
        with suppress(FileExistsError, NotADirectoryError):  # a file stands where its folder would
            target.parent.mkdir(parents=True, exist_ok=True)
            if not target.exists():
                copied.append(str(shutil.copyfile(source, target)))
    return copied


def _seed(job: Job) -> int:
    """Unseeded work differs between students, and grades the same every time. R needs 31 bits."""
    digest = hashlib.sha256(json.dumps(list(job.cells.values())).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1
