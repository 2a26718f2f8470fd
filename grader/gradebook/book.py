"""The gradebook: one SQLite file in the output folder."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

from grader.checks.model import Result
from grader.errors import UserError
from grader.gradebook.changes import Change, change_between
from grader.gradebook.compact import compact
from grader.gradebook.identity import (
    Entry,
    Key,
    apart_from_namesakes,
    former_keys,
    key_of,
    namesake_notes,
    with_distinct_keys,
    with_distinctions,
    withdrawn_keys,
)
from grader.gradebook.marks import Mark, apply_marks, standing
from grader.gradebook.records import dump, load
from grader.intake.model import Student
from grader.language import Message, say

FILE_NAME = "gradebook.sqlite"
FORMAT = 1

_SCHEMA = (
    "CREATE TABLE results (assignment, student, origin, source, result, PRIMARY KEY (assignment, student))",
    "CREATE TABLE marks (id PRIMARY KEY, assignment, student, mark)",
    "CREATE INDEX marks_of_submission ON marks (assignment, student)",
    "CREATE TRIGGER never_deleted BEFORE DELETE ON marks BEGIN SELECT RAISE(ABORT, 'marks are kept'); END",
    "CREATE TABLE former_sources (assignment, student, source)",
    "CREATE TABLE memos (name PRIMARY KEY, value)",
    f"PRAGMA user_version = {FORMAT}",
)


class Gradebook:
    def __init__(self, out: Path) -> None:
        self.path = out / FILE_NAME
        self.notes: list[Message] = []  # for the assistant, on what `store` did
        out.mkdir(parents=True, exist_ok=True)
        try:
            self._db = sqlite3.connect(self.path, timeout=600, isolation_level=None)
        except sqlite3.Error as error:
            raise self._explained(error) from error
        try:
            self._check_format()
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise

    @classmethod
    def existing(cls, out: Path) -> Self:
        if not (out / FILE_NAME).is_file():
            raise UserError(f"{out} holds no gradebook. Name the folder that `grade PATH --out DIR` wrote.")
        return cls(out)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._db.close()
        if isinstance(error, sqlite3.Error):
            raise self._explained(error) from error

    def store(self, results: Sequence[Result], origin: Path | None = None) -> list[Change]:
        """Add or replace these results and leave all others. `origin` is the path that was graded."""
        place = load(str, dump(str(origin.resolve()))) if origin else ""
        # A file's name may hold bytes that are not text; compare names as they will be read back.
        results = [
            replace(
                result, source=load(str, dump(result.source)), student=load(Student, dump(result.student))
            )
            for result in results
        ]
        changes = []
        with self._transaction():
            stored, marked = self.entries(), set(self.marks())
            results = with_distinct_keys(apart_from_namesakes(results, place, stored), stored)
            former = former_keys(results, place, stored, marked)
            for result in sorted(results, key=key_of):
                key = key_of(result)
                old = self.final_result(former.get(key, key))
                if old and key in former:
                    self._move(former[key], key, old.source)
                row = *key, place, result.source, dump(result)
                self._db.execute("REPLACE INTO results VALUES (?, ?, ?, ?, ?)", row)
                if old and (new := self.final_result(key)) and (change := change_between(old, new)):
                    changes.append(change)
            withdrawn = withdrawn_keys(results, place, stored)
            self.remove(withdrawn - marked)
            gone = withdrawn - marked | set(former.values())
            now = {key: old for key, old in stored.items() if key not in gone}
            now |= {key_of(result): Entry(result, place) for result in results}
            students = self._tell_apart(now)
            changes = [replace(c, student=students[c.assignment or "", c.student.key]) for c in changes]
            self.notes = list(namesake_notes(place, now))
            for key in sorted(withdrawn - gone):
                self.notes.append(say("review.kept_for_marks", file=stored[key].result.source))
        return changes

    def remove(self, keys: Iterable[Key]) -> None:
        """The results go. Their marks stay, and count again if the same student's work is graded again."""
        self._db.executemany("DELETE FROM results WHERE assignment = ? AND student = ?", keys)

    def automatic_results(self) -> dict[Key, Result]:
        rows = self._db.execute("SELECT assignment, student, result FROM results")
        return {(assignment, student): compact(load(Result, data)) for assignment, student, data in rows}

    def automatic_result(self, key: Key) -> Result | None:
        query = "SELECT result FROM results WHERE assignment = ? AND student = ?"
        row = self._db.execute(query, key).fetchone()
        return load(Result, row[0]) if row else None

    def final_result(self, key: Key) -> Result | None:
        result = self.automatic_result(key)
        return apply_marks(result, self.history(key)) if result else None

    def final_results(self) -> list[Result]:
        """With a person's marks applied, by assignment and name."""
        with self._transaction():
            results, marks = self.automatic_results(), self.marks()
        final = [apply_marks(result, marks.get(key, ())) for key, result in results.items()]
        return sorted(final, key=lambda r: (r.assignment or "", r.student.name.casefold(), r.student.key))

    def latest_keys(self, sources: Iterable[str]) -> set[Key]:
        """Of the results last stored from these sources: two weeks' folders may both hold `ani.ipynb`."""
        rows = self._db.execute("SELECT source, assignment, student FROM results ORDER BY rowid")
        latest = {dump(source): (assignment, key) for source, assignment, key in rows}
        return {latest[name] for name in map(dump, sources) if name in latest}

    def former_sources(self) -> list[tuple[Key, str]]:
        """The names that files had before they were renamed."""
        rows = self._db.execute("SELECT assignment, student, source FROM former_sources")
        return [((assignment, student), source) for assignment, student, source in rows]

    def marks(self) -> dict[Key, list[Mark]]:
        """Every mark ever made, in the order in which they came here."""
        marks = defaultdict(list)
        for mark in self._select_marks("1", ()):
            marks[mark.assignment, mark.student].append(mark)
        return dict(marks)

    def history(self, key: Key) -> list[Mark]:
        return self._select_marks("assignment = ? AND student = ?", key)

    def decide(self, marks: Iterable[Mark]) -> None:
        """Record new decisions, all or none. Each replaces whatever stood for its target."""
        with self._transaction():
            for mark in marks:
                earlier = standing(self.history((mark.assignment, mark.student))).get(mark.target, [])
                self._insert(replace(mark, replaces=tuple(old.id for old in earlier)))

    def merge(self, marks: Iterable[Mark]) -> list[Mark]:
        """Take in another gradebook's history; returns the marks that were new."""
        with self._transaction():
            return [mark for mark in marks if self._insert(mark)]

    def remember(self, name: str, value: object) -> None:
        """Keep what a later command needs in order to rewrite the pages."""
        self._db.execute("REPLACE INTO memos VALUES (?, ?)", (name, dump(value)))

    def recall(self, name: str) -> bytes | None:
        row = self._db.execute("SELECT value FROM memos WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def _check_format(self) -> None:
        with self._transaction():
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise UserError(f"{self.path} was written by a newer version of the grader. Upgrade it.")
            for statement in _SCHEMA if version == 0 else ():
                self._db.execute(statement)

    def _explained(self, error: sqlite3.Error) -> UserError:
        return UserError(
            f"Cannot use {self.path}: {error}. Check that the disk has room and the folder is writable. "
            "If the file is damaged, restore a copy or choose another --out; it holds the marks, so keep it."
        )

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def entries(self) -> dict[Key, Entry]:
        """Without their checks, so that a large class is not held in memory twice."""
        rows = self._db.execute("SELECT origin, result FROM results")
        entries = (Entry(replace(load(Result, data), checks=()), origin) for origin, data in rows)
        return {key_of(entry.result): entry for entry in entries}

    def _select_marks(self, condition: str, values: Sequence[str]) -> list[Mark]:
        query = f"SELECT assignment, student, mark FROM marks WHERE {condition} ORDER BY rowid"
        return [
            replace(load(Mark, data), assignment=assignment, student=student)
            for assignment, student, data in self._db.execute(query, values)
        ]

    def _insert(self, mark: Mark) -> bool:
        row = mark.id, mark.assignment, mark.student, dump(mark)
        return self._db.execute("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", row).rowcount == 1

    def _tell_apart(self, entries: dict[Key, Entry]) -> dict[Key, Student]:
        """A namesake may have been stored on another day, so earlier results change too."""
        students = with_distinctions(entries)
        for key, student in students.items():
            if student != entries[key].result.student and (result := self.automatic_result(key)):
                change = "UPDATE results SET result = ? WHERE assignment = ? AND student = ?"
                self._db.execute(change, (dump(replace(result, student=student)), *key))
        return students

    def _move(self, old: Key, new: Key, old_source: str) -> None:
        """The marks follow the work to its new name."""
        self._db.execute("DELETE FROM results WHERE assignment = ? AND student = ?", old)
        self._db.execute("INSERT INTO former_sources VALUES (?, ?, ?)", (*old, old_source))
        # Marks stay with their assignment; those given before it was known join the new one.
        whose = old[0] or new[0], new[1]
        for table in "marks", "former_sources":
            change = f"UPDATE {table} SET assignment = ?, student = ? WHERE assignment = ? AND student = ?"
            self._db.execute(change, (*whose, *old))
