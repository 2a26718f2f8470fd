"""Whatever two assistants do, in any order, no mark is lost and none reaches another student."""

import tempfile
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from grader.gradebook.book import Gradebook
from grader.gradebook.exchange import export_marks, merge_marks, read_marks
from grader.gradebook.ties import keep_apart, tie
from grader.intake.model import Student
from tests.builders.results import check, mark, result

SIZE = 4
people, assistants = st.integers(0, SIZE - 1), st.integers(0, 1)
# Few enough that students often get a name or a number that another has, or once had.
names = st.sampled_from(["ani", "budi", "citra", "tugas", "IF1840312_ani", "IF1840312_budi"])
numbers = st.sampled_from([None, "0211001", "0211002", "1840312"])


@dataclass
class Person:
    name: str
    number: str | None = None
    attempt: int = 0


def author(work):
    return int(work.content_hash.partition("/")[0])


class Term(RuleBasedStateMachine):
    """A work's content names its true author, and so does the comment of each mark."""

    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.root, self.counter = Path(self.scratch.name), count(1)
        self.books = [Gradebook(self.root / name) for name in ("one", "two")]
        for book in self.books:
            book._db.execute("PRAGMA synchronous = OFF")
        self.given = [{}, {}]  # for each assistant, the marks that they should hold
        self.people = [Person(name) for name in ("ani", "budi", "citra", "dewi")]
        self.folder, self.worth = self.root / "class", 20

    def teardown(self):
        for book in self.books:
            book.__exit__(None, None, None)
        self.scratch.cleanup()

    @initialize(from_lms=st.booleans())
    def start(self, from_lms):
        self.from_lms = from_lms
        for assistant in 0, 1:
            self.grade(assistant, set())

    def handed_in(self, who):
        person = self.people[who]
        student = Student(
            f"number:{person.number}" if person.number else person.name, person.name, person.number
        )
        source = f"{person.name}.ipynb"
        if self.from_lms:
            student, source = replace(student, lms="moodle", lms_id=str(who)), f"{person.name}_{who}_file"
        checks = (check("discussion", None, self.worth, manual=True),)
        return result(student=student, source=source, content_hash=f"{who}/{person.attempt}", checks=checks)

    @rule(assistant=assistants, absent=st.sets(people, max_size=SIZE - 1))
    def grade(self, assistant, absent):
        self.books[assistant].store(
            [self.handed_in(who) for who in range(SIZE) if who not in absent], self.folder
        )

    @rule(who=people, name=names)
    def rename(self, who, name):
        for other in self.people:
            if other.name == name:
                other.name = self.people[who].name
        self.people[who].name = name

    @rule(who=people)
    def resubmit(self, who):
        self.people[who].attempt = next(self.counter)

    @rule(roster=st.lists(numbers, min_size=SIZE, max_size=SIZE))
    def change_the_roster(self, roster):
        for person, number in zip(self.people, roster, strict=True):
            person.number = number

    @rule(worth=st.sampled_from([20, 40]))
    def edit_the_rubric(self, worth):
        self.worth = worth

    @rule()
    def move_the_folder(self):
        self.folder = self.root / f"class{next(self.counter)}"

    @rule(assistant=assistants, row=people)
    def give_a_mark(self, assistant, row):
        results = self.books[assistant].final_results()
        marked = results[row % len(results)]
        given = mark(marked, comment=str(author(marked)))
        self.books[assistant].decide([given])
        self.given[assistant][given.id] = given

    @rule(giver=assistants)
    def merge(self, giver):
        file = self.root / f"marks{next(self.counter)}.json"
        export_marks(self.books[giver], file)
        merge_marks(self.books[1 - giver], [read_marks(file)])
        self.given[1 - giver] |= self.given[giver]

    @rule(assistant=assistants)
    def answer_truly(self, assistant):
        for doubt in self.books[assistant].works.doubts()[:1]:
            answer = tie if author(doubt.held) == author(doubt.current) else keep_apart
            answer(self.books[assistant], doubt.held, doubt.current)

    @invariant()
    def no_mark_reaches_another_student(self):
        for book in self.books:
            for final in book.final_results():
                history = book.history(("lab", final.student.key))
                assert {each.comment for each in history} <= {str(author(final))}

    @invariant()
    def every_mark_counts_or_is_listed_as_unmatched(self):
        for book, given in zip(self.books, self.given, strict=True):
            works, listed = book.works.all(), {work.id for work in book.works.unmatched()}
            counting = {each.id for history in book.marks().values() for each in history}
            held = {each.id for each in book.all_marks() if works[each.work].family in listed}
            assert counting | held == set(given)
            # A mark is never held while the very file that it was given on has a result.
            files = {(final.source, final.content_hash) for final in book.final_results()}
            assert not [name for name in held if (given[name].source, given[name].content_hash) in files]


TestTerm = Term.TestCase
TestTerm.settings = settings(
    max_examples=25, stateful_step_count=30, derandomize=True, deadline=None, database=None
)
