"""The gradebook: one SQLite file in the output folder."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar

from grader.checks.model import Result
from grader.errors import UserError
from grader.gradebook import filing
from grader.gradebook.backups import back_up, backups
from grader.gradebook.changes import Change, change_between
from grader.gradebook.compact import compact
from grader.gradebook.database import FILE_NAME, FORMAT, SCHEMA, DamageError, Database, explained
from grader.gradebook.final import apply_marks
from grader.gradebook.identity import Key, Work
from grader.gradebook.items import ItemEdit
from grader.gradebook.marks import Mark, standing
from grader.gradebook.migration import upgrade
from grader.gradebook.proposals import Proposal
from grader.gradebook.records import digest, dump, load
from grader.gradebook.works import Works
from grader.language import Message

T = TypeVar("T")
HOME = "home"  # the memo of where the output folder was when its paths were stored
_MARKS_OF_FAMILY = """
    WITH RECURSIVE family(id) AS (
        SELECT ? UNION SELECT works.id FROM works JOIN family ON works.tied_to = family.id
    )
    SELECT mark FROM marks WHERE work IN family ORDER BY rowid
"""


class Gradebook:
    def __init__(self, out: Path) -> None:
        self.path = out / FILE_NAME
        self.notes: list[Message] = []  # for the assistant, on what `store` did
        _refuse_if_lost(out)
        out.mkdir(parents=True, exist_ok=True)
        try:
            self._db = Database.at(self.path)
        except sqlite3.Error as error:
            raise explained(self.path, error) from error
        self.works = Works(self._db)
        try:
            self._bring_up_to_date()
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise

    @classmethod
    def existing(cls, out: Path) -> Self:
        _refuse_if_lost(out)
        if not (out / FILE_NAME).is_file():
            raise UserError(f"{out} holds no gradebook. Name the folder that `grade PATH --out DIR` wrote.")
        if not (out / FILE_NAME).stat().st_size:
            raise DamageError(out / FILE_NAME, "is empty")
        return cls(out)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._db.close()
        if isinstance(error, sqlite3.Error):
            raise explained(self.path, error) from error

    def transaction(self, *, writes: bool = True) -> AbstractContextManager[None]:
        return self._db.transaction(writes=writes)

    def store(self, results: Sequence[Result], origin: Path | None = None) -> list[Change]:
        """Add or replace these results and leave all others. `origin` is the path that was graded."""
        with self.transaction():
            plan = filing.plan(self.works, results, stored_name(origin) if origin else "")
            before = {}
            for name, old in plan.predecessors.items():
                with suppress(DamageError):  # grading again mends a damaged result
                    before[name] = self.final_result(old.key)
            stored = filing.carry_out(self.works, plan)
            works = self.works.all()
            after = {name: self.final_result(works[stored[name]].key) for name in before}
            self.notes = list(filing.notes(self.works, plan))
        pairs = ((before[name], after[name]) for name in sorted(before, key=lambda it: works[stored[it]].key))
        return [change for old, new in pairs if old and new and (change := change_between(old, new))]

    def remove(self, work: Work) -> None:
        """Its result goes. Its marks stay, and count again if the same work is graded again."""
        with self.transaction():
            self.works.set_aside(work, "removed")
            self.works.settle()

    def automatic_results(self) -> dict[Key, Result]:
        rows = self._db.execute("SELECT assignment, student, result FROM results").fetchall()
        return {(assignment, key): compact(self._db.read(Result, data)) for assignment, key, data in rows}

    def automatic_result(self, key: Key) -> Result | None:
        query = "SELECT result FROM results WHERE assignment = ? AND student = ?"
        row = self._db.execute(query, key).fetchone()
        return self._db.read(Result, row[0]) if row else None

    def final_result(self, key: Key) -> Result | None:
        result = self.automatic_result(key)
        if result is None:
            return None
        result = replace(result, has_unmatched_marks=key in self._in_doubt())
        return apply_marks(result, self.history(key), self.item_edits(key[0]))

    def final_results(self) -> list[Result]:
        """With a person's marks applied, by assignment and name."""
        with self.transaction(writes=False):
            results, marks, in_doubt = self.automatic_results(), self.marks(), self._in_doubt()
            edits = {name: self.item_edits(name) for name in {assignment for assignment, _ in results}}
        final = [
            apply_marks(
                replace(result, has_unmatched_marks=key in in_doubt), marks.get(key, ()), edits[key[0]]
            )
            for key, result in results.items()
        ]
        return sorted(final, key=lambda r: (r.assignment or "", r.student.name.casefold(), r.student.key))

    def latest_keys(self, sources: Iterable[str]) -> set[Key]:
        """Of the results last stored from these sources: two weeks' folders may both hold `ani.ipynb`."""
        rows = self._db.execute("SELECT source, assignment, student FROM results ORDER BY rowid")
        latest = {dump(source): (assignment, key) for source, assignment, key in rows}
        return {latest[name] for name in map(dump, sources) if name in latest}

    def work_id(self, key: Key) -> str:
        query = "SELECT work FROM results WHERE assignment = ? AND student = ?"
        return str(next(self._db.execute(query, key), [""])[0])

    def all_marks(self, after: int = 0) -> list[Mark]:
        """Every mark ever made, or all but the first `after`, in the order in which they came here."""
        rows = self._db.execute("SELECT mark FROM marks WHERE rowid > ? ORDER BY rowid", (after,))
        return [self._db.read(Mark, data) for (data,) in rows]

    def marks(self) -> dict[Key, list[Mark]]:
        """The history of each result that has one."""
        works, marks = self.works.all(), defaultdict(list)
        for mark in self.all_marks():
            if (head := works[works[mark.work].family]).is_current:
                marks[head.key].append(replace(mark, assignment=head.assignment, student=head.student.key))
        return dict(marks)

    def marks_on(self, work: str) -> list[Mark]:
        """On this work and on those that are tied to it."""
        return [self._db.read(Mark, data) for (data,) in self._db.execute(_MARKS_OF_FAMILY, (work,))]

    def history(self, key: Key) -> list[Mark]:
        return [replace(mark, assignment=key[0], student=key[1]) for mark in self.marks_on(self.work_id(key))]

    def decide(self, marks: Iterable[Mark]) -> None:
        """Record new decisions, all or none. Each replaces whatever stood for its target."""
        with self.transaction():
            for mark in marks:
                key = mark.assignment, mark.student
                earlier = tuple(old.id for old in standing(self.history(key)).get(mark.target, []))
                if not (work := self.work_id(key)):
                    raise KeyError(key)
                self.add_marks([replace(mark, replaces=earlier, work=work)])

    def add_marks(self, marks: Iterable[Mark]) -> int:
        """As they are. Returns how many were new."""
        rows = [(mark.id, mark.work, dump(mark)) for mark in marks]
        return self._db.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", rows).rowcount

    def item_edits(self, assignment: str | None = None) -> list[ItemEdit]:
        query = "SELECT edit FROM item_edits WHERE assignment = coalesce(?, assignment)"
        return [self._db.read(ItemEdit, data) for (data,) in self._db.execute(query, (assignment,))]

    def edit_items(self, edits: Iterable[ItemEdit]) -> None:
        rows = [(edit.id, edit.assignment, dump(edit)) for edit in edits]
        self._db.executemany("INSERT OR IGNORE INTO item_edits VALUES (?, ?, ?)", rows)

    def proposals(self) -> list[Proposal]:
        return [
            self._db.read(Proposal, data) for (data,) in self._db.execute("SELECT proposal FROM proposals")
        ]

    def propose(self, proposals: Iterable[Proposal]) -> None:
        """Each takes the place of any earlier one for its work and check."""
        rows = [(each.assignment, each.content_hash, each.check, dump(each)) for each in proposals]
        with self.transaction():
            self._db.executemany("REPLACE INTO proposals VALUES (?, ?, ?, ?)", rows)
            self.works.note_change()

    def withdraw_proposals(self, results: Iterable[Result]) -> None:
        rows = [(each.assignment, each.content_hash) for each in results]
        self._db.executemany("DELETE FROM proposals WHERE assignment = ? AND content_hash = ?", rows)

    def state(self) -> tuple[bytes | None, int, int]:
        """What changes with the works, and how many marks and edits of items there are."""
        counts = (f"SELECT coalesce(max(rowid), 0) FROM {table}" for table in ("marks", "item_edits"))
        marks, edits = (self._db.execute(query).fetchone()[0] for query in counts)
        (revision,) = next(self._db.execute("SELECT value FROM memos WHERE name = 'revision'"), [None])
        return revision, marks, edits

    def read_all(self) -> None:
        """Raises DamageError unless everything in it can be read."""
        self.final_results()
        self.proposals()
        for (name,) in self._db.execute("SELECT name FROM memos WHERE name != 'revision'").fetchall():
            self.recall(name)

    def back_up(self) -> None:
        """If it holds marks, and has changed since the last backup."""
        revision, marks, edits = self.state()
        if marks:
            back_up(self._db, digest(repr(revision), marks, edits)[:8])

    def remember(self, name: str, value: object) -> None:
        """Keep what a later command needs, such as the language of the pages."""
        self._db.execute("REPLACE INTO memos VALUES (?, ?)", (name, dump(value)))

    def recall(self, name: str) -> bytes | None:
        row = self._db.execute("SELECT value FROM memos WHERE name = ?", (name,)).fetchone()
        if row:
            self._db.read(object, row[0])  # whoever reads it can then rely on its being whole
        return row[0] if row else None

    def recalled(self, kind: type[T], name: str) -> T:
        """A memo that is a dataclass, all of whose fields have defaults."""
        return self._db.read(kind, self.recall(name) or b"{}")

    def located(self, path: Path) -> Path:
        """Where a stored path is now, if it was moved or copied together with the output folder."""
        out = self.path.parent.resolve()
        with suppress(ValueError):  # it has no home, or that is on another drive
            home = load(str, self.recall(HOME) or b"")
            if (moved := (out / os.path.relpath(path, home)).resolve()).exists():
                return moved
        return path

    def _in_doubt(self) -> set[Key]:
        query = "SELECT assignment, student FROM doubts JOIN results ON work = current WHERE NOT is_denied"
        return set(self._db.execute(query))

    def _bring_up_to_date(self) -> None:
        if self._db.format == FORMAT:
            return
        if self._db.format > FORMAT:
            raise UserError(f"{self.path} was written by a newer version of the grader. Upgrade it.")
        if self._db.format == 1:
            back_up(self._db, "format1")
        with self.transaction():
            if self._db.format == 1:
                upgrade(self._db)
            for statement in SCHEMA if self._db.format == 0 else ():
                self._db.execute(statement)


def stored_name(path: Path) -> str:
    """As it will be read back: a path may hold bytes that are not text."""
    return load(str, dump(str(path.resolve())))


def _refuse_if_lost(out: Path) -> None:
    """A new gradebook in its place would wipe the marks off the pages and sheets."""
    file = out / FILE_NAME
    if not file.exists():
        if backups(out):
            raise DamageError(file, "is missing")
    elif not file.stat().st_size and (backups(out) or (out / "results.json").exists()):
        raise DamageError(file, "is empty")
