import sqlite3
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from grader.checks.model import Finding
from grader.cli import main
from grader.errors import UserError
from grader.gradebook.book import Gradebook
from grader.gradebook.database import FILE_NAME
from grader.gradebook.marks import COMMENT, WHOLE, finding_target
from grader.intake.model import Student
from grader.language import Translator, say
from tests.builders.results import check, mark, result

ANI, BUDI = result("ani"), result("budi")
english = Translator("en")


@pytest.fixture
def book(tmp_path):
    with Gradebook(tmp_path / "out") as book:
        yield book


def scores(book):
    return {(final.assignment, final.student.key): final.score for final in book.final_results()}


def discussion(book):
    return next(check for check in book.final_results()[0].checks if check.id == "discussion")


def test_a_mark_decides_a_check_and_survives_a_regrade(book):
    book.store([ANI])
    assert book.final_results()[0].awaits_person
    book.decide([mark(ANI, points=5), mark(ANI, comment="Good"), mark(ANI, COMMENT, None, comment="Tidy")])
    assert book.store([ANI]) == []
    (final,) = book.final_results()
    assert (final.score, final.awaits_person, final.comment) == (25, False, "Tidy")
    assert (discussion(book).status, discussion(book).mark.comment) == ("partial", "Good")
    assert [mark.points for mark in book.history(("lab", "ani"))] == [5, 15, None]


def test_a_mark_keeps_its_share_through_rubric_edits(book):
    book.store([ANI])
    book.decide([mark(ANI)])
    (change,) = book.store([result(checks=(*ANI.checks[:2], check("discussion", None, 40)))])
    assert (change.old, change.new, english(change.why)) == (25, 40, "discussion 15/20 -> 30/40")
    (change,) = book.store([result(checks=ANI.checks[:2])])
    assert (change.new, english(change.why)) == (10, "check discussion removed")
    (change,) = book.store([ANI])
    assert (change.new, english(change.why)) == (25, "new check discussion 15/20")


def test_a_late_penalty_also_takes_from_a_persons_points(book):
    book.store([ANI])
    book.decide([mark(ANI)])
    (change,) = book.store([replace(ANI, late_penalty=0.1)])
    assert (change.new, english(change.why)) == (22.5, "late penalty 0% -> 10%")


def test_a_late_file_or_another_assignment_loses_nothing(book, tmp_path):
    book.store([ANI], tmp_path / "week1")
    book.decide([mark(ANI)])
    book.store([BUDI], tmp_path / "budi.ipynb")
    book.store([result("ani", "next")], tmp_path / "week2")
    assert scores(book) == {("lab", "ani"): 25, ("lab", "budi"): 10, ("next", "ani"): 10}
    assert book.latest_keys(["ani.ipynb"]) == {("next", "ani")}


@pytest.mark.parametrize("origins", [("class", "class"), ("ani.ipynb", "ani_lestari.ipynb")])
def test_marks_follow_a_renamed_file(book, tmp_path, origins):
    book.store([ANI], tmp_path / origins[0])
    book.decide([mark(ANI)])
    assert book.store([result("ani_lestari", content_hash=ANI.content_hash)], tmp_path / origins[1]) == []
    assert scores(book) == {("lab", "ani_lestari"): 25}
    assert not discussion(book).is_open


def test_a_classmates_identical_file_is_not_a_rename(book, tmp_path):
    book.store([ANI], tmp_path / "class")
    book.decide([mark(ANI)])
    book.store([replace(BUDI, content_hash=ANI.content_hash)], tmp_path / "class" / "budi.ipynb")
    book.store([ANI, result("cici", content_hash=ANI.content_hash)], tmp_path / "class")
    assert scores(book) == {("lab", "ani"): 25, ("lab", "budi"): 10, ("lab", "cici"): 10}


def test_marks_follow_a_file_to_the_key_that_a_roster_gives_it(book, tmp_path):
    book.store([ANI], tmp_path / "class")
    book.decide([mark(ANI)])
    book.store([result(student=Student("0012", "Contoh Ani", "0012"))], tmp_path / "moved")
    assert scores(book) == {("lab", "0012"): 25}
    book.store([result(student=Student("0034", "Ani Lain", "0034"), content_hash="hers")], tmp_path / "moved")
    assert scores(book) == {("lab", "0012"): 25, ("lab", "0034"): 10}


def test_two_lms_accounts_are_two_people(book):
    for name in "ani", "budi":
        book.store([result(name, student=Student(name, name, lms_id=name), content_hash="the handout")])
    assert len(scores(book)) == 2


def test_correcting_the_assignment_leaves_no_ghost(book):
    for assignment in None, "wrong", "lab":
        book.store([result("ani", assignment)])
    assert list(scores(book)) == [("lab", "ani")]


def test_a_file_taken_out_of_the_class_goes_unless_it_was_marked(book, tmp_path):
    book.store([ANI, BUDI, result("draft")], tmp_path)
    book.decide([mark(BUDI)])
    book.store([result("late")], tmp_path)  # the folder as an inbox
    assert len(scores(book)) == 4
    (tmp_path / "late.ipynb").touch()
    book.store([ANI, result("late")], tmp_path)
    assert [key for _, key in scores(book)] == ["ani", "budi", "late"]


def test_two_files_of_one_student_both_get_a_result(book):
    book.store([ANI])
    book.decide([mark(ANI)])
    book.store([result(source="a/ani.Rmd", content_hash="other"), ANI])
    assert {final.source: final.score for final in book.final_results()} == {"ani.ipynb": 25, "a/ani.Rmd": 10}


def test_work_with_no_checks_waits_for_a_person(book):
    link = result(assignment=None, checks=())
    book.store([link])
    assert [check.status for check in book.final_results()[0].checks] == ["review"]
    book.decide([mark(link, WHOLE, 80)])
    book.store([replace(link, assignment="lab")])
    assert scores(book) == {("lab", "ani"): 80}


def test_dismissing_a_finding_reopens_the_points_that_it_cost(book):
    book.store([ANI])
    target = finding_target(book.final_results()[0].findings[0])
    book.decide([mark(ANI, target, None, dismissed=True)])
    book.store([ANI])
    (final,) = book.final_results()
    assert (final.findings, final.checks[1].status, final.checks[1].items[0].why) == ([], "review", None)
    book.decide([mark(ANI, target, None)])
    assert book.final_results()[0].checks[1].status == "failed"


def test_odd_values_are_stored(book):
    remark = Finding("x", say("common.verbatim", text=[np.int64(3), np.float64("nan"), "caf\udce9"]))
    book.store([result("caf\udce9", remarks=(remark,))])
    assert english(book.final_results()[0].remarks[0].message) == "3; nan; caf?"


def test_a_process_that_dies_keeps_what_it_saved_and_nothing_half_done(book, tmp_path):
    book.store([ANI, BUDI])
    script = f"""
import os, pathlib
from tests.builders.results import *
def interrupted():
    yield mark(result("budi"))
    os._exit(9)
book = Gradebook(pathlib.Path({str(tmp_path / "out")!r}))
book.decide([mark(result("ani"))])
book.decide(interrupted())
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert scores(book) == {("lab", "ani"): 25, ("lab", "budi"): 10}


def test_a_newer_or_damaged_gradebook_is_refused_and_left_alone(tmp_path):
    database = sqlite3.connect(tmp_path / FILE_NAME)
    database.execute("PRAGMA user_version = 99")
    database.close()
    with pytest.raises(UserError, match="newer version"):
        Gradebook(tmp_path)
    (tmp_path / FILE_NAME).write_text("damaged " * 50)
    with pytest.raises(UserError, match="not a database"):
        Gradebook(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == "damaged " * 50


def test_another_sections_namesake_replaces_nothing(book, tmp_path):
    other = result(content_hash="another Ani's", checks=(check("fit", 3),))
    book.store([ANI], tmp_path / "senin")
    book.decide([mark(ANI)])
    for _ in range(2):
        assert book.store([other], tmp_path / "selasa") == []
        assert [note.key for note in book.notes] == ["gradebook.namesakes"]
        assert book.store([ANI], tmp_path / "senin") == []
    book.store([result(content_hash="again", checks=(check("fit", 7),))], tmp_path / "selasa" / "ani.ipynb")
    assert scores(book) == {("lab", "ani"): 25, ("lab", "ani @2"): 7}


def test_namesakes_are_told_apart_by_what_differs(book, tmp_path):
    def labels():
        return [each.student.label for each in book.final_results()]

    book.store([ANI, BUDI], tmp_path / "senin")
    assert labels() == ["ani", "budi"]
    book.store([result(content_hash="another Ani's")], tmp_path / "selasa")
    assert labels() == ["ani (senin/ani.ipynb)", "ani (selasa/ani.ipynb)", "budi"]
    people = [Student("1", "Citra", "01"), Student("2", "citra", "02")]
    people += [Student("3", "Dewi", lms_id="3"), Student("4", "Dewi", lms_id="4")]
    book.store([result(each.key, student=each) for each in people], tmp_path / "rabu")
    assert labels()[3:] == ["Citra (01)", "citra (02)", "Dewi (ID 3)", "Dewi (ID 4)"]


def test_a_folder_that_is_read_another_way_leaves_no_result_behind(book, tmp_path):
    apart = [result(name, source=f"dewi/{name}.ipynb") for name in ("heart", "wine")]
    for results in apart, [result("dewi", source="dewi")], apart:
        book.store(results, tmp_path / "class.zip")
        assert [key for _, key in scores(book)] == [each.student.key for each in results]


def test_a_new_download_of_the_same_class_holds_resubmissions(book, tmp_path):
    book.store([ANI, BUDI], tmp_path / "class.zip")
    (change,) = book.store([result(content_hash="again"), BUDI], tmp_path / "class (1).zip")
    assert (english(change.why), len(scores(book))) == ("handed in again", 2)


def test_a_removed_file_with_marks_can_be_taken_out_and_brought_back(book, tmp_path):
    book.store([ANI, BUDI], tmp_path)
    book.decide([mark(BUDI)])
    book.store([ANI], tmp_path)
    assert [note.key for note in book.notes] == ["gradebook.kept_for_marks"]
    assert main(["remove", "budi.ipynb", "--out", str(tmp_path / "out")]) == 0
    assert scores(book) == {("lab", "ani"): 10}
    book.store([ANI, BUDI], tmp_path)
    assert scores(book)["lab", "budi"] == 25
