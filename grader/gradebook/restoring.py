"""Puts a backup in the place of the gradebook."""

import sqlite3
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.files import write_whole
from grader.gradebook.backups import FOLDER, backups, timestamp
from grader.gradebook.book import Gradebook
from grader.gradebook.database import FILE_NAME
from grader.gradebook.exchange import MarksFile, marks_of, merge_marks


@dataclass(frozen=True)
class Restored:
    backup: Path
    marks: int
    replaced: Path | None  # where the file that stood in its place is kept


def restore(out: Path, chosen: Path | None = None) -> Restored:
    """The newest sound backup, with any later marks that can still be read. A chosen one comes as it is."""
    backup = next((file for file in ([chosen] if chosen else backups(out)) if is_sound(file)), None)
    if backup is None:
        raise UserError(
            f"{chosen} is not a sound gradebook."
            if chosen
            else f"{out / FOLDER} holds no sound backup. Any pages and sheets in {out} still show the marks, "
            "so keep them, and grade into another --out."
        )
    file, content = out / FILE_NAME, backup.read_bytes()
    later = None if chosen else _readable_marks(out)
    replaced = out / FOLDER / f"replaced-{timestamp()}.sqlite" if file.exists() else None
    if replaced:
        write_whole(replaced, file.read_bytes())
    file.with_name(f"{FILE_NAME}-journal").unlink(missing_ok=True)  # it would be played onto the backup
    write_whole(file, content)
    with Gradebook(out) as book:
        merge_marks(book, [later] if later else [])
        return Restored(backup, len(book.all_marks()), replaced)


def is_sound(backup: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder, suppress(UserError, OSError, KeyError):
        write_whole(Path(folder, FILE_NAME), backup.read_bytes())
        with Gradebook.existing(Path(folder)) as book:
            book.read_all()
        return True
    return False


def _readable_marks(out: Path) -> MarksFile | None:
    with suppress(UserError, sqlite3.Error, KeyError), Gradebook.existing(out) as book:
        return marks_of(book)
    return None
