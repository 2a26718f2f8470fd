import zipfile

import pytest

from grader.export.moodle import fill_worksheet
from grader.language import Translator

ENGLISH = """Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Contoh Satu,,100.00,-,
Participant 12,Contoh Dua,70.00,100.00,-,- sudah dinilai
Participant 13,=Contoh Tiga,,100.00,-,
"""
INDONESIAN = """\ufeffLembar nilai;;
;;
Tanda pengenal;Nama lengkap;Grup;Nilai;Nilai;Nilai maksimum;Terakhir diubah (nilai);Komentar umpan balik.
Peserta11;Contoh Satu;Tim A;Asisten;;10,00;-;

Peserta12;Contoh Dua;Tim A;Asisten;5,00;10,00;-;
Peserta13;Contoh Tiga;Tim B;Asisten;;10,00;-;
"""


def test_only_final_grades_are_filled_in_and_nothing_is_erased(desk, tmp_path):
    satu = desk.result("Contoh Satu", 45, moodle=11, late_penalty=0.1)
    rows, said = desk.fill(
        desk.store(tmp_path, satu, desk.result("Contoh Dua", None, moodle=12)), "moodle", ENGLISH
    )
    assert rows[1:] == [
        ["Participant 11", "Contoh Satu", "81.00", "100.00", "-", ""],
        ["Participant 12", "Contoh Dua", "70.00", "100.00", "-", "- sudah dinilai"],
        ["Participant 13", "'=Contoh Tiga", "", "100.00", "-", ""],
    ]
    assert "Contoh Dua (bagging): Checks that await a person: 1" in said
    assert "Tiga (bagging): Nothing was handed in" in said


def test_an_indonesian_worksheet_saved_by_a_spreadsheet_with_a_group(desk, tmp_path):
    rows, said = desk.fill(desk.store(tmp_path, desk.result("Tim A", 42.5, moodle=13)), "moodle", INDONESIAN)
    assert [row[3:5] for row in rows] == [
        ["Nilai", "Nilai"],
        ["Asisten", "8.50"],
        ["Asisten", "8.50"],
        ["Asisten", ""],
    ]
    assert "Contoh Dua (bagging): The grade 5,00 in the sheet is replaced by 8.50" in said


def test_comments_are_added_once_and_stay_text(desk, tmp_path):
    results = [desk.result("Contoh Dua", 35, moodle=12, comment="=1 <b>\nbagus")]
    (tmp_path / "sheet.csv").write_text(ENGLISH)
    for _ in range(2):
        export = fill_worksheet(tmp_path / "sheet.csv", results, None, Translator("id"))
        (tmp_path / "sheet.csv").write_bytes(export.content)
        assert b",- sudah dinilai<br>Komentar: =1 &lt;b&gt;<br>bagus\r\n" in export.content
        assert "export.replaced" not in [note.text.key for note in export.notes]


def test_work_from_a_folder_is_matched_by_its_whole_name_only(desk, tmp_path):
    desk.store(tmp_path, desk.result("contoh_satu", 50), desk.result("dua", 50), desk.result("lain", 50))
    rows, said = desk.fill(tmp_path, "moodle", ENGLISH)
    assert [row[2] for row in rows[1:]] == ["100.00", "70.00", ""]
    assert "This may be Contoh Dua" in said
    assert "lain (bagging): No row" in said


def test_two_results_for_a_row_or_no_assignment_give_no_grade(desk, tmp_path):
    twice = desk.result("Contoh Satu", 50, moodle=11), desk.result("contoh satu", 10)
    rows, said = desk.fill(
        desk.store(tmp_path, *twice, desk.result("Contoh Tiga", 0, None, moodle=13)), "moodle", ENGLISH
    )
    assert [row[2] for row in rows[1:]] == ["", "70.00", ""]
    assert "several results" in said
    assert "was not recognised" in said


def test_work_for_another_assignment_does_not_earn_this_ones_grade(desk, tmp_path):
    desk.store(
        tmp_path, desk.result("Contoh Satu", 50, moodle=11), desk.result("Contoh Tiga", 50, "gbm", moodle=13)
    )
    assert "Choose with --assignment" in desk.fill(tmp_path, "moodle", ENGLISH, status=2)[1]
    rows, said = desk.fill(tmp_path, "moodle", ENGLISH, "--assignment", "bagging")
    assert [row[2] for row in rows[1:]] == ["100.00", "70.00", ""]
    assert "only for another assignment" in said


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("NIM,Nama\n1,Contoh Satu", "not a Moodle grading worksheet"),
        (ENGLISH.replace("Participant 1", "Participant 9"), "Nobody in"),
        (ENGLISH.replace("Maximum Grade", "Scale"), "scale of words"),
        (ENGLISH.replace("100.00", "1.000"), "row 2: `1.000` is not a maximum"),
    ],
)
def test_a_wrong_sheet_is_refused(desk, tmp_path, text, cause):
    desk.store(tmp_path, desk.result("Contoh Satu", 50, moodle=11))
    assert cause in desk.fill(tmp_path, "moodle", text, status=2)[1]


def test_the_feedback_zip_has_each_final_page_and_nothing_of_others(desk, tmp_path):
    people = [("Contoh Satu", 50, 11), ("Contoh Dua", None, 12), ("Contoh Tiga", 20, 13)]
    desk.export(desk.store(tmp_path, *(desk.result(name, points, moodle=n) for name, points, n in people)))
    with zipfile.ZipFile(tmp_path / "export/moodle-feedback-bagging.zip") as archive:
        assert archive.namelist() == [
            "Contoh Satu_11_assignsubmission_file_/feedback.html",
            "Contoh Tiga_13_assignsubmission_file_/feedback.html",
        ]
        page = archive.read(archive.namelist()[0]).decode()
    assert [name in page for name, _, _ in people] == [True, False, False]


def test_draft_and_locked_rows_are_pointed_out_and_a_bonus_stays_within_the_maximum(desk, tmp_path):
    sheet = """Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed
Participant 11,Contoh Satu,Draft (not submitted) - Submission changes not allowed,,100.00,Yes
Participant 12,Contoh Dua,Submitted for grading - Graded,70.00,100.00,No
Participant 13,Contoh Tiga,Submitted for grading,,100.00,Yes
"""
    people = [("Contoh Satu", 40, 11), ("Contoh Dua", 40, 12), ("Contoh Tiga", 52, 13)]
    desk.store(tmp_path, *(desk.result(name, points, moodle=n) for name, points, n in people))
    rows, said = desk.fill(tmp_path, "moodle", sheet)
    assert [row[3] for row in rows[1:]] == ["80.00", "70.00", "100.00"]
    assert "Satu (bagging): Moodle has this work as a draft" in said
    assert "Satu (bagging): Moodle has locked this submission" in said
    assert "Dua (bagging): Moodle says that this grade cannot be changed" in said
    assert "Tiga (bagging): The grade is 104" in said


@pytest.mark.parametrize(("group", "in_download"), [("A/B", "AB"), ("R&D", "Ramp;D"), ("Tim_A", "Tim A")])
def test_a_group_whose_name_moodle_changed_gets_its_grade(desk, tmp_path, group, in_download):
    desk.store(tmp_path, desk.result(in_download, 50, moodle=99))
    rows, _ = desk.fill(tmp_path, "moodle", INDONESIAN.replace("Tim A", group))
    assert [row[4] for row in rows[1:]] == ["10.00", "10.00", ""]
