from dataclasses import replace

import openpyxl

from grader.gradebook.book import Gradebook
from grader.gradebook.marks import WHOLE
from tests.builders.results import mark


def sheets(out):
    """The stored values. A name such as `=1+1` would have none if it were written as a formula."""
    book = openpyxl.load_workbook(out / "export/grades.xlsx", data_only=True)
    return {sheet.title: list(sheet.values) for sheet in book}


def test_several_folders_roll_up_into_one_course_sheet(desk, tmp_path):
    first = [desk.result("Contoh Satu", 40, moodle=11, number="007"), desk.result("=1+1", 30, moodle=12)]
    second = [desk.result("Contoh Satu", 45.5, "gbm", moodle=21), desk.result("=1+1", None, "gbm", moodle=22)]
    desk.export(desk.store(tmp_path / "a", *first, language="id"), desk.store(tmp_path / "b", *second))
    book = sheets(tmp_path / "a")
    assert book["Rekap"] == [
        ("NIM", "Nama", "bagging (50)", "gbm (50)", "Jumlah (100)"),
        ("007", "Contoh Satu", 40, 45.5, 85.5),
        (None, "=1+1", 30, None, None),
    ]
    assert [row[:2] for row in book["Belum final"][1:]] == [("=1+1", "gbm")]
    assert [row[2:4] for row in book["gbm"]] == [("Nilai", "MSE (50)"), (45.5, 45.5), (None, None)]


def test_namesakes_keep_their_own_rows(desk, tmp_path):
    results = [desk.result("Contoh", n, moodle=n) for n in (1, 2)] + [
        desk.result("Contoh", 3, "gbm", moodle=3)
    ]
    desk.export(desk.store(tmp_path, *results))
    assert sorted(row[-1] for row in sheets(tmp_path)["Course"][1:]) == [1, 2, 3]


def test_a_roster_gives_everyone_a_row_and_each_member_the_groups_grade(desk, tmp_path):
    rows = [
        f"Participant {n},Contoh {name},{group},"
        for n, name, group in ((1, "Dua", "Tim"), (2, "Satu", "Tim"), (3, "Tiga", ""))
    ]
    (tmp_path / "r.csv").write_text("\n".join(["Identifier,Full name,Group,Grade", *rows]))
    desk.store(tmp_path, desk.result("Tim", 10, moodle=9), desk.result("Contoh Satu", 20, "gbm", moodle=77))
    desk.export(tmp_path, "--roster", tmp_path / "r.csv")
    assert [row[1:] for row in sheets(tmp_path)["Course"][1:]] == [
        ("Contoh Dua", 10, None, 10),
        ("Contoh Satu", 10, 20, 30),
        ("Contoh Tiga", None, None, None),
    ]


def test_a_folder_that_was_never_graded_is_refused(desk, tmp_path):
    assert "holds no gradebook" in desk.export(tmp_path, status=2)


def test_work_that_was_marked_as_a_whole_is_on_the_rubrics_scale(desk, tmp_path):
    link = replace(desk.result("Contoh Dua", None), checks=(), basis="nothing")
    desk.store(tmp_path, desk.result("Contoh Satu", 45), link)
    with Gradebook(tmp_path) as book:
        book.decide([mark(link, WHOLE, 70)])
    desk.export(tmp_path)
    course, bagging = openpyxl.load_workbook(tmp_path / "export/grades.xlsx")
    assert [row[2] for row in course.values] == ["bagging (50)", 35, 45]
    assert [row[2] for row in bagging.values][1:] == [35, 45]


def test_a_workbook_that_was_typed_in_is_kept(desk, tmp_path):
    desk.store(tmp_path, desk.result("Contoh Satu", 45))
    assert "is kept" not in desk.export(tmp_path) + desk.export(tmp_path)
    book = openpyxl.load_workbook(tmp_path / "export/grades.xlsx")
    book.active["C2"] = 47
    book.save(tmp_path / "export/grades.xlsx")
    assert "is kept" in desk.export(tmp_path)
    (kept,) = tmp_path.glob("export/grades-edited-*.xlsx")
    assert (openpyxl.load_workbook(kept).active["C2"].value, sheets(tmp_path)["Course"][1][2]) == (47, 45)
