"""Dated copies of the gradebook, in the output folder's `backups/`."""

import sqlite3
import uuid
from contextlib import closing
from datetime import datetime
from pathlib import Path

from grader.gradebook.database import Database

FOLDER = "backups"
# The newest backup is kept of each of so many days, hours and seconds, told by that much of its name.
_KEPT = {len("gradebook-2000-01-01"): 14, len("gradebook-2000-01-01-00"): 6, None: 3}


def backups(out: Path) -> list[Path]:
    """The newest first."""
    return sorted((out / FOLDER).glob("gradebook-*.sqlite"), reverse=True)


def back_up(database: Database, state: str) -> None:
    """Unless the newest backup is of this `state` already."""
    out = database.path.parent
    if any(newest.stem.endswith(state) for newest in backups(out)[:1]):
        return
    (out / FOLDER).mkdir(exist_ok=True)
    partial = out / FOLDER / f".{uuid.uuid4().hex}.partial"
    try:
        with closing(sqlite3.connect(partial)) as copy:
            database.backup(copy)
        partial.replace(out / FOLDER / f"gradebook-{timestamp()}-{state}.sqlite")
    finally:
        partial.unlink(missing_ok=True)
    _thin_out(backups(out))


def timestamp() -> str:
    return f"{datetime.now():%Y-%m-%d-%H%M%S.%f}"[:-3]


def _thin_out(files: list[Path]) -> None:
    kept: set[Path] = set()
    for length, number in _KEPT.items():
        newest = {file.name[:length]: file for file in reversed(files)}
        kept.update(list(newest.values())[-number:])
    for file in set(files) - kept:
        file.unlink(missing_ok=True)
