from datetime import datetime

import pytest

from grader.intake.model import Student

WORKSHEET = """\ufeff"Tanda pengenal","Nama lengkap","Nomor ID",Grup,Nilai,"Terakhir diubah (ajuan)"
Peserta11,"Contoh Satu",0211001,Kelompok 1,,"Senin, 15 Maret 2027, 21:05"
Peserta12,"Contoh Dua",0211002,Kelompok 1,,"Senin, 15 Maret 2027, 21:05"
Peserta13,"Contoh Tiga",0211003,Kelompok 2,,-
"""


def export(build, files, roster=None):
    return build({"ML-Tugas 3-77.zip": files}, "ML-Tugas 3-77.zip", roster)


@pytest.mark.parametrize("joint", ["_", "_/", "/"])
def test_moodles_three_forms_give_the_same(build, joint):
    one, two = (f"Contoh {who}_assignsubmission_file{joint}" for who in ("Satu_11", "Dua_12"))
    files = {f"{one}tugas_3.ipynb": None, f"{one}iris.csv": None, f"{two}x.zip": ["x/a.Rmd", "x/a.html"]}
    dua, satu = export(build, files).submissions
    assert satu.student == Student("moodle:11", "Contoh Satu", None, "11", "Contoh Satu_11", "moodle")
    assert (satu.code, sorted(satu.files)) == ("tugas_3.ipynb", ["iris.csv", "tugas_3.ipynb"])
    assert (dua.code, dua.reports) == ("a.Rmd", ("a.html",))


@pytest.mark.parametrize("joint", ["_", "_/", "/"])
def test_online_text_is_a_link_a_note_or_a_report(build, joint):
    def typed(who):
        return f"Contoh {who}_assignsubmission_onlinetext{joint}onlinetext.html"

    link = '<!DOCTYPE html><p><a href="https://example.org/n?a=1&amp;b=2">ini</a></p>'
    files = {typed("A_1"): link, typed("B_2"): link, typed("C_3"): "<p>kata </p>" * 200}
    a, b, c = export(build, files | {f"Contoh B_2_assignsubmission_file{joint}b.py": None}).submissions
    assert (a.link, a.reports, a.unreadable) == ("https://example.org/n?a=1&b=2", (), None)
    assert (b.code, b.link, b.reports) == ("b.py", None, ())
    assert c.reports == ("onlinetext.html",)


def test_a_worksheet_gives_numbers_times_and_who_is_missing(build):
    intake = export(build, ["Contoh Satu_11_assignsubmission_file/a.py"], WORKSHEET)
    (satu,) = intake.submissions
    assert (satu.student.key, satu.student.number) == ("moodle:11", "0211001")
    assert satu.submitted == datetime(2027, 3, 15, 21, 5)
    assert [each.name for each in intake.missing] == ["Contoh Dua", "Contoh Tiga"]


def test_another_assignments_worksheet_gives_no_times(build):
    intake = export(build, ["Contoh Satu_91_assignsubmission_file/a.py"], WORKSHEET)
    assert (intake.submissions[0].submitted, intake.notes[0].key) == (None, "intake.not_on_roster")


def test_a_group_stands_for_its_members_and_not_for_a_stranger_with_its_id(build):
    files = ["Kelompok 1_13_assignsubmission_file/a.py", "Grup bawaan_assignsubmission_file/b.py"]
    intake = export(build, files, WORKSHEET)
    assert [(each.student.name, each.team) for each in intake.submissions] == [
        ("Grup bawaan", None),
        ("Kelompok 1", "Kelompok 1"),
    ]
    assert [each.name for each in intake.missing] == ["Contoh Tiga"]


def test_older_groups_have_a_copy_for_each_member(build):
    files = {f"Tim-A-Contoh {who}_assignsubmission_file_/a.py": "1" for who in ("Satu_11", "Dua_12")}
    intake = export(build, files | {"Tim-Contoh_14_assignsubmission_file_/a.py": "2"})
    assert [(each.student.name, each.team) for each in intake.submissions] == [
        ("Contoh Dua", "Tim-A"),
        ("Contoh Satu", "Tim-A"),
        ("Tim-Contoh", None),
    ]


def test_anonymous_students_are_told_apart(build):
    intake = export(build, [f"Peserta_{n}_assignsubmission_file/a.py" for n in (11, 12)])
    assert [each.student.name for each in intake.submissions] == ["Peserta 11", "Peserta 12"]


def test_of_two_downloads_the_later_counts(build):
    name = "Contoh Satu_11_assignsubmission_file/a.py"
    intake = build({"export.zip": {name: "first"}, "export (1).zip": {name: "second"}})
    assert [each.files["a.py"].read_text() for each in intake.submissions] == ["second"]


def test_canvas(build):
    page = '<!DOCTYPE html PUBLIC "x" "http://www.w3.org/x"><meta content="0; url=https://example.org/n">'
    files = {
        "satucontoh_LATE_501_9002_tugas-1.ipynb": build.notebook("x"),
        "satucontoh_LATE_501_9001_tugas.ipynb": build.notebook("a longer first attempt"),
        "satucontoh_LATE_501_9003_iris.csv": None,
        "duacontoh_502_link.html": page,
        "anon_aB3x9_9004_a.Rmd": None,
    }
    anonymous, dua, satu = export(build, files, "NIM,Nama\n007,Contoh Satu\n008,Contoh Dua").submissions
    assert satu.student == Student("canvas:501", "Contoh Satu", "007", "501", None, "canvas")
    assert (satu.code, satu.marked_late, "iris.csv" in satu.files) == ("tugas-1.ipynb", True, True)
    assert (dua.link, anonymous.student.key) == ("https://example.org/n", "canvas:aB3x9")


@pytest.mark.parametrize(
    "names",
    [
        ["tugas_1_2110001_ani.ipynb", "tugas_1_2110002_budi.ipynb"],
        ["ani_2110001_1_a.ipynb", "budi_2110002_1_a.ipynb"],
        ["tugas_2110001_2027_ani.ipynb", "tugas_2110002_2027_budi.ipynb"],
    ],
)
def test_students_own_names_are_not_taken_for_canvass(build, names):
    assert [each.student.number for each in build(names).submissions] == ["2110001", "2110002"]


@pytest.mark.parametrize("at", ["Contoh_11_assignsubmission_file", "Contoh_11_assignsubmission_file_b.py"])
def test_one_students_part_of_an_export_keeps_their_key(build, at):
    files = ["Contoh_11_assignsubmission_file/a.py", "Contoh_11_assignsubmission_file_b.py"]
    assert [(each.source, each.student.key) for each in build(files, at).submissions] == [(at, "moodle:11")]


@pytest.mark.parametrize("small", ["eda", "eda-1", "eda_final"])
@pytest.mark.parametrize("task", ["tugas", "Untitled0"])
def test_the_files_of_a_canvas_download_are_one_attempt(build, task, small):
    files = {
        f"satucontoh_501_9001_{task}.ipynb": build.notebook("model.fit(x, y)\n" * 40),
        f"satucontoh_501_9002_{small}.ipynb": build.notebook("data.describe()"),
    }
    assert export(build, files).submissions[0].code == f"{task}.ipynb"


@pytest.mark.parametrize("again", ["-1", "-2", "-0f8fad5b-d9cb-469f-a165-70867728950e"])
def test_a_file_that_canvas_renamed_has_the_name_that_the_code_asks_for(build, again):
    code = "import alat\nread('data.csv'), read('uji-1.csv'), read('uji.csv')"
    files = {"tugas-1.py": code, f"alat{again}.py": "x = 1\n" * 99, f"data{again}.csv": "", "uji-1.csv": ""}
    (satu,) = export(
        build, {f"satu_501_900{n}_{name}": files[name] for n, name in enumerate(files)}
    ).submissions
    assert (satu.code, sorted(satu.files)) == (
        "tugas-1.py",
        ["alat.py", "data.csv", "tugas-1.py", "uji-1.csv"],
    )


@pytest.mark.parametrize(
    ("group", "in_download"),
    [("A/B", "AB"), ("R&D", "Ramp;D"), ("R &amp; D", "R amp; D"), ("Tim_1", "Tim 1"), ("Tim-2", "Tim-2")],
)
def test_a_group_is_found_under_the_name_that_moodle_makes_of_it(build, group, in_download):
    sheet = WORKSHEET.replace("Kelompok 1", group).replace("Kelompok 2", "Tim 2")
    (team,) = export(build, [f"{in_download}_7_assignsubmission_file/a.py"], sheet).submissions
    assert [member.name for member in team.student.members] == ["Contoh Satu", "Contoh Dua"]


def test_two_groups_that_a_download_cannot_tell_apart_are_not_guessed(build):
    sheet = WORKSHEET.replace("Kelompok 1", "Tim 1/2").replace("Kelompok 2", "Tim 12")
    intake = export(build, ["Tim 12_7_assignsubmission_file/a.py"], sheet)
    assert [note.key for note in intake.notes] == ["intake.ambiguous"]
