"""A mark stays with the work that was marked."""

from dataclasses import replace

import pytest

from grader.cli import main
from grader.gradebook.book import Gradebook
from grader.gradebook.ties import ask_again, keep_apart, tie
from grader.intake.model import Student
from tests.builders.results import check, mark, result

ANI, BUDI = result("ani"), result("budi")
AGAIN = result(content_hash="second attempt")


@pytest.fixture
def book(tmp_path):
    with Gradebook(tmp_path / "out") as book:
        yield book


def scores(book):
    return {final.content_hash: final.score for final in book.final_results()}


def numbered(work, number, **fields):
    return replace(work, student=Student(f"number:{number}", work.student.name, number, **fields))


def test_correcting_two_swapped_numbers_swaps_no_marks(book):
    book.store([numbered(ANI, "2"), numbered(BUDI, "1")])
    book.decide([mark(numbered(ANI, "2")), mark(numbered(BUDI, "1"), points=2)])
    book.store([numbered(ANI, "1"), numbered(BUDI, "2")])
    assert [(it.student.key, it.source, it.score) for it in book.final_results()] == [
        ("number:1", "ani.ipynb", 25),
        ("number:2", "budi.ipynb", 12),
    ]


def test_a_course_code_taken_for_a_number_replaces_nobody(book, tmp_path):
    ani, budi = (numbered(result(f"IF1840312_{name}"), "1840312") for name in ("Ani", "Budi"))
    book.store([ani], tmp_path / "class")
    book.decide([mark(ani)])
    book.store([budi], tmp_path / "late")
    assert scores(book) == {ani.content_hash: 25, budi.content_hash: 10}


def test_a_file_signed_by_another_replaces_nobody(book):
    lestari = replace(ANI, student=Student("ani", "ani", signed="Ani Lestari"))
    book.store([lestari])
    book.decide([mark(lestari)])
    book.store([replace(AGAIN, student=Student("ani", "ani", signed="Ani Wijaya"))])
    assert scores(book) == {"work of ani": 25, "second attempt": 10}


def test_marks_on_a_replaced_file_are_held_until_a_person_says_whose_they_are(book):
    book.store([ANI])
    book.decide([mark(ANI)])
    book.store([AGAIN])
    assert (scores(book), [note.key for note in book.notes]) == (
        {"second attempt": 10},
        ["gradebook.unmatched"],
    )
    book.decide([mark(AGAIN, "fit", 9)])
    (doubt,) = book.works.doubts()
    for answer, expected in (
        (tie, {"second attempt": 24}),
        (keep_apart, {"work of ani": 25, "second attempt": 9}),
    ):
        answer(book, doubt.held, doubt.current)
        book.store([AGAIN])
        assert (scores(book), book.works.doubts()) == (expected, [])
        ask_again(book, doubt.held, doubt.current)
        assert (scores(book), len(book.works.doubts())) == ({"second attempt": 9}, 1)


def test_a_grade_is_not_final_while_unmatched_marks_may_be_its_own(book, tmp_path):
    first, second = (result(checks=(check("fit", 10),), content_hash=name) for name in "12")
    book.store([first])
    book.decide([mark(first, "fit", 0)])
    book.store([second])
    assert book.final_results()[0].awaits_person
    assert main(["marks", "tie", "--out", str(tmp_path / "out")]) == 0
    assert book.final_results()[0].checks[0].mark.stale


def test_only_an_id_from_the_lms_itself_carries_marks_to_new_work(book):
    student = Student("moodle:7", "Ani", lms_id="7", lms="moodle")
    for assignment, source, expected in ("a", "Ani_7_assignsubmission_file", 25), ("b", "ani.ipynb", 10):
        first = result("ani", assignment, student=student, source=source)
        book.store([first])
        book.decide([mark(first)])
        book.store([replace(first, content_hash="second attempt")])
        assert book.final_result((assignment, "moodle:7")).score == expected


def test_a_class_copied_under_new_names_takes_its_marks_along(book, tmp_path):
    book.store([ANI, BUDI], tmp_path / "class")
    book.decide([mark(ANI)])
    renamed = [result(f"0{n}_lab", content_hash=it.content_hash) for n, it in enumerate([ANI, BUDI])]
    book.store(renamed, tmp_path / "copy")
    assert [(it.source, it.score) for it in book.final_results()] == [
        ("00_lab.ipynb", 25),
        ("01_lab.ipynb", 10),
    ]


def test_a_classmates_copy_of_an_earlier_attempt_takes_no_marks(book):
    book.store([ANI])
    book.decide([mark(ANI)])
    book.store([AGAIN, replace(BUDI, content_hash=ANI.content_hash)])
    assert [it.score for it in book.final_results()] == [10, 10]


@pytest.mark.parametrize(
    ("before", "after", "follows"),
    [
        (("ani", None), ("ani_final", None), True),
        (("Untitled0", None), ("ani", None), True),
        (("ani", "0211001"), ("ani lestari", "0211010"), True),
        (("ani", None), ("budi", None), False),
        (("0211001", "0211001"), ("0211002", "0211002"), False),
    ],
)
def test_the_same_bytes_under_another_students_name_are_asked_about(book, tmp_path, before, after, follows):
    old, new = (
        result(name, student=Student(name, name, number), content_hash="same")
        for name, number in (before, after)
    )
    book.store([old], tmp_path / "class")
    book.decide([mark(old)])
    book.store([new], tmp_path / "class")
    assert [(it.source, it.score) for it in book.final_results()] == [(new.source, 25 if follows else 10)]
    assert len(book.works.doubts()) == (not follows)


def test_two_works_are_tied_and_untied_by_name(book, tmp_path):
    book.store([ANI, BUDI], tmp_path / "class")
    book.decide([mark(ANI)])
    book.store([result("revisi")], tmp_path / "late")
    out = ["--out", str(tmp_path / "out")]
    assert main(["marks", "tie", "ani.ipynb", "revisi.ipynb", *out]) == 0
    assert scores(book) == {"work of revisi": 25, "work of budi": 10}
    assert main(["marks", "untie", "ani.ipynb", *out]) == 0
    assert scores(book) == {"work of ani": 25, "work of revisi": 10, "work of budi": 10}
