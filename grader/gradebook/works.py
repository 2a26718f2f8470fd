"""The works that the gradebook knows, their families, and the doubts about whose they are."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from grader.checks.model import Result
from grader.gradebook.database import Database
from grader.gradebook.identity import Key, State, Work, grouped, late_ties, likely_owners, with_free_key
from grader.gradebook.records import dump
from grader.intake.namesakes import told_apart


@dataclass(frozen=True)
class Doubt:
    held: Work  # it has marks, which count for nobody
    current: Work


class Works:
    """Whoever changes them does so in a transaction, and ends it with `settle`."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> dict[str, Work]:
        rows = self._db.execute("SELECT id, tied_to, work FROM works ORDER BY rowid").fetchall()
        tied_to = {name: other for name, other, _ in rows}

        def head(name: str) -> str:
            while tied_to[name]:
                name = tied_to[name]
            return name

        return {
            name: replace(self._db.read(Work, data), head=head(other) if other else "")
            for name, other, data in rows
        }

    def current(self) -> dict[Key, Work]:
        return {work.key: work for work in self.all().values() if work.is_current}

    def marked_families(self, works: dict[str, Work]) -> set[str]:
        return {works[name].family for (name,) in self._db.execute("SELECT DISTINCT work FROM marks")}

    def unmatched(self) -> list[Work]:
        """Those whose marks count for nobody, though nobody took them out."""
        works = self.all()
        marked = self.marked_families(works)
        return [work for work in works.values() if work.id in marked and work.state == "held"]

    def doubts(self) -> list[Doubt]:
        pairs = self._db.execute("SELECT held, current FROM doubts WHERE NOT is_denied").fetchall()
        works = self.all() if pairs else {}
        return [Doubt(works[held], works[current]) for held, current in pairs]

    def add(self, work: Work) -> None:
        """Unless it is known."""
        row = work.id, work.head or None, dump(replace(work, head=""))
        self._db.execute("INSERT OR IGNORE INTO works VALUES (?, ?, ?, NULL, NULL)", row)

    def update(self, work: Work) -> None:
        self._db.execute("UPDATE works SET work = ? WHERE id = ?", (dump(replace(work, head="")), work.id))

    def make_current(self, work: Work, result: Result) -> None:
        self.add(work)
        self.update(replace(work, state="current"))
        self._db.execute("UPDATE works SET result = NULL WHERE id = ?", (work.id,))
        row = *work.key, work.source, dump(replace(result, student=work.student)), work.id
        self._db.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?)", row)

    def set_aside(self, work: Work, state: State = "held") -> None:
        if work.is_current:
            keep = "UPDATE works SET result = (SELECT result FROM results WHERE work = :id) WHERE id = :id"
            self._db.execute(keep, {"id": work.id})
            self._db.execute("DELETE FROM results WHERE work = ?", (work.id,))
        self.update(replace(work, state=state))

    def bring_back(self, work: Work) -> None:
        """With the result that it last had, if it was graded here. Its file is taken to be gone."""
        if not work.head and (result := self.last_result(work.id)):
            self.make_current(with_free_key(replace(work, origin=""), set(self.current())), result)

    def tie(self, head: str, to: str | None) -> None:
        self._db.execute("UPDATE works SET tied_to = ? WHERE id = ?", (to, head))

    def deny(self, held: str, current: str, *, is_denied: bool = True) -> None:
        self._db.execute("REPLACE INTO doubts VALUES (?, ?, ?)", (held, current, is_denied))

    def last_result(self, name: str) -> Result | None:
        row = self._db.execute(
            "SELECT result FROM works WHERE id = ? AND result NOT NULL", (name,)
        ).fetchone()
        return self._db.read(Result, row[0]) if row else None

    def keep_text(self, name: str, text: str) -> None:
        """So that a resubmission can be compared with what was marked."""
        self._db.execute("UPDATE works SET text = ? WHERE id = ?", (text.encode(errors="replace"), name))

    def text(self, name: str) -> str | None:
        row = self._db.execute("SELECT text FROM works WHERE id = ? AND text NOT NULL", (name,)).fetchone()
        return row[0].decode() if row else None

    def settle(self) -> None:
        """Tie what is sure, note what a person has to be asked, and tell namesakes apart."""
        works = self.all()
        denied = self._denied(works)
        while ties := self._late_ties(works, denied):
            for family, head in ties.items():
                self.tie(family, head)
            works = self.all()
        marked, denied = self.marked_families(works), self._denied(works)
        held = [work for work in works.values() if work.id in marked and work.state == "held"]
        current = [work for work in works.values() if work.is_current]
        self._db.execute("DELETE FROM doubts WHERE NOT is_denied")
        self._db.executemany(
            "REPLACE INTO doubts VALUES (?, ?, 0)", sorted(likely_owners(held, current) - denied)
        )
        for same_assignment in grouped(current, lambda work: (work.assignment,)).values():
            self._tell_apart(same_assignment)
        self.note_change()

    def note_change(self) -> None:
        """Tells an open desk to read the class again."""
        self._db.execute("REPLACE INTO memos VALUES ('revision', randomblob(8))")

    def _denied(self, works: dict[str, Work]) -> set[tuple[str, str]]:
        rows = self._db.execute("SELECT held, current FROM doubts WHERE is_denied")
        return {(works[held].family, works[current].family) for held, current in rows}

    @staticmethod
    def _late_ties(works: dict[str, Work], denied: set[tuple[str, str]]) -> dict[str, str]:
        aside = [work for work in works.values() if not works[work.family].is_current]
        counting = [work for work in works.values() if works[work.family].is_current]
        return dict(pair for pair in late_ties(aside, counting).items() if pair not in denied)

    def _tell_apart(self, works: Iterable[Work]) -> None:
        """A namesake may have been stored on another day, so earlier results change too."""
        works = list(works)
        students = told_apart([work.student for work in works], [work.file for work in works])
        for work, student in zip(works, students, strict=True):
            if student != work.student:
                (data,) = self._db.execute("SELECT result FROM results WHERE work = ?", (work.id,)).fetchone()
                result = replace(self._db.read(Result, data), student=student)
                self._db.execute("UPDATE results SET result = ? WHERE work = ?", (dump(result), work.id))
                self.update(replace(work, student=student))
