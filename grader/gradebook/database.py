"""The gradebook's file: its tables, the upgrade of older ones, and what is said when it is damaged."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from grader.errors import UserError
from grader.gradebook.records import load

FILE_NAME = "gradebook.sqlite"
FORMAT = 2
T = TypeVar("T")

SCHEMA = (
    # `result` is kept here once the work is no longer current, and `text` too if a person marked it.
    "CREATE TABLE works (id PRIMARY KEY, tied_to, work, result, text)",
    "CREATE INDEX works_tied_to ON works (tied_to)",
    "CREATE TABLE results (assignment, student, source, result, work UNIQUE, "
    "PRIMARY KEY (assignment, student))",
    "CREATE TABLE marks (id PRIMARY KEY, work, mark)",
    "CREATE INDEX marks_of_work ON marks (work)",
    "CREATE TRIGGER never_deleted BEFORE DELETE ON marks BEGIN SELECT RAISE(ABORT, 'marks are kept'); END",
    # Whether a held work and a current one are one student's. `is_denied` once a person has said no.
    "CREATE TABLE doubts (held, current, is_denied, PRIMARY KEY (current, held))",
    "CREATE TABLE item_edits (id PRIMARY KEY, assignment, edit)",
    "CREATE TABLE proposals (assignment, content_hash, target, proposal, "
    "PRIMARY KEY (assignment, content_hash, target))",
    "CREATE TABLE IF NOT EXISTS memos (name PRIMARY KEY, value)",
    f"PRAGMA user_version = {FORMAT}",
)


class DamageError(UserError):
    """The gradebook cannot be trusted, so nothing is written from it."""

    def __init__(self, path: Path, what: str) -> None:
        super().__init__(
            f"{path} {what}. Nothing was changed. To go back to its last backup: grade restore {path.parent}"
        )


class Database(sqlite3.Connection):
    path: Path

    @classmethod
    def at(cls, path: Path) -> "Database":
        database = sqlite3.connect(path, timeout=600, isolation_level=None, factory=cls)
        database.path = path
        return database

    @property
    def format(self) -> int:
        return int(self.execute("PRAGMA user_version").fetchone()[0])

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        """All or nothing. One inside another is part of it."""
        if self.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        with self:
            yield

    def read(self, kind: type[T], data: bytes) -> T:
        try:
            return load(kind, data)
        except ValueError as error:
            raise DamageError(self.path, "holds a damaged row") from error


def explained(path: Path, error: sqlite3.Error) -> UserError:
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR")):
        return DamageError(path, f"is damaged ({error})")
    return UserError(f"Cannot use {path}: {error}. Check that the disk has room and the folder is writable.")
