import random

import pytest

from grader.errors import UserError


def files_by_source(intake):
    return {each.source: sorted(each.files) for each in intake.submissions}


def sources(intake):
    return [each.source for each in intake.submissions]


def test_loose_files_are_each_a_students(build):
    intake = build(["ani.ipynb", "ani.pdf", "Laporan Ani.docx", "budi.Rmd", "citra.DOCX"])
    assert files_by_source(intake) == {
        "ani.ipynb": ["Laporan Ani.docx", "ani.ipynb", "ani.pdf"],
        "budi.Rmd": ["budi.Rmd"],
        "citra.DOCX": ["citra.DOCX"],
    }
    ani = intake.submissions[0]
    assert (ani.student.name, ani.code) == ("ani", "ani.ipynb")
    assert sorted(ani.reports) == ["Laporan Ani.docx", "ani.pdf"]


def test_a_students_own_data_and_figures_go_to_nobody_else(build):
    intake = build(["ani.Rmd", "ani.csv", "ani_files/a.png", "budi.Rmd"])
    assert files_by_source(intake) == {
        "ani.Rmd": ["ani.Rmd", "ani.csv", "ani_files/a.png"],
        "budi.Rmd": ["budi.Rmd"],
    }


@pytest.mark.parametrize(
    ("at", "source"),
    [("", "Ann_Grid/ani.ipynb"), ("Ann_Grid", "ani.ipynb"), ("Ann_Grid/ani.ipynb", "ani.ipynb")],
)
def test_a_folder_names_the_assignment(build, at, source):
    (ani,) = build(["Ann_Grid/ani.ipynb"], at).submissions
    assert (ani.source, ani.assignment, ani.student.key) == (source, "ann-grid", "ani")


@pytest.mark.parametrize(
    "names",
    [
        ["tugas.ipynb", "laporan.pdf", "data/iris.csv"],
        ["draft.ipynb", "final.ipynb", "Untitled3.ipynb"],
        ["01_eda.ipynb", "02_model.ipynb", "03_evaluasi.ipynb"],
        ["titanic.ipynb", "rumah.ipynb", "laporan.pdf"],
        ["kode/tugas.ipynb", "laporan/laporan.docx"],
        ["proyek-saya/titanic.ipynb", "proyek-saya/uraian.pdf"],
        ["ani_satu.ipynb", "ani_dua.ipynb", "ani_tiga.ipynb"],
        ["bagging.ipynb", "laporan.pdf"],
    ],
)
def test_a_subfolder_or_zip_is_one_students(build, names):
    intake = build({f"ani/{name}": None for name in names} | {"Ani Dua.zip": names, "budi.ipynb": None})
    assert sources(intake) == ["Ani Dua.zip", "ani", "budi.ipynb"]
    assert [len(each.files) for each in intake.submissions] == [len(names), len(names), 1]


@pytest.mark.parametrize(
    ("folder", "names"),
    [
        ("kelas-A", ["ani.ipynb"]),
        ("Kelas B", ["tugas.ipynb", "tugas (1).ipynb"]),
        ("TI-3A", ["ani.ipynb", "budi.Rmd"]),
        ("Praktikum 3", ["ani.ipynb", "budi.ipynb"]),
        ("senin", ["ani.ipynb", "budi.R", "citra.py"]),
        ("senin", ["ani.pdf", "budi.docx", "citra.pdf"]),
        ("senin", ["2110001.ipynb", "2110002.ipynb"]),
        ("senin", ["mhs1.ipynb", "mhs2.ipynb", "mhs3.ipynb"]),
        ("senin", ["r01.Rmd", "r02.Rmd", "r03.Rmd"]),
        ("senin", ["ani/tugas.ipynb", "budi/tugas.ipynb"]),
        ("2027", ["bagging/ani.ipynb", "gbm/budi.ipynb"]),
        ("genap", ["kelas-A/ani.ipynb"]),
    ],
)
def test_a_section_is_not_one_student(build, folder, names):
    intake = build([f"{folder}/{name}" for name in names] + ["dewi.ipynb"])
    assert [len(each.files) for each in intake.submissions] == [1] * (len(names) + 1)
    assert all(each.student.name != folder for each in intake.submissions)


@pytest.mark.parametrize(
    "files", [["senin/ani.ipynb", "senin/budi.py"], ["susulan/ani.ipynb", "susulan/budi.Rmd"]]
)
def test_two_strangers_in_one_folder_are_both_graded(build, files):
    assert sources(build(files)) == files


def test_a_day_is_no_students_name(build):
    intake = build(["senin/ani.ipynb", "senin/budi.ipynb", "Selasa pagi/citra.ipynb"])
    assert (sorted(s.student.name for s in intake.submissions), intake.notes) == (
        ["ani", "budi", "citra"],
        [],
    )


def test_work_signed_by_two_people_is_two_students(build):
    files = {f"merah/{name}.ipynb": build.notebook(f"# Nama: Contoh {name}") for name in ("Ani", "Budi")}
    assert sources(build(files)) == list(files)


@pytest.mark.parametrize(
    "names",
    [
        ["ani.ipynb", "budi.ipynb"],
        ["ani.Rmd", "budi.py"],
        ["ani.docx", "budi.pdf"],
        ["ani.ipynb", "budi/tugas.ipynb"],
    ],
)
@pytest.mark.parametrize("beside", [[], ["README.md", "iris.csv", "soal.pdf"]])
def test_two_unsigned_works_in_any_folder_both_get_a_result(build, names, beside):
    files = names + beside
    intake = build({f"merah/{name}": None for name in files} | {"biru.zip": files, "dewi.ipynb": None})
    assert [each.student.name for each in intake.submissions if each.student.name != "soal"] == [
        *("ani", "budi", "dewi", "ani", "budi")
    ]
    assert [note.values["folder"] for note in intake.notes if note.key == "intake.taken_as_class"] == [
        *("biru.zip", "merah")
    ]


@pytest.mark.parametrize(
    ("names", "tops", "count"),
    [
        (["heart", "wine"], ["**Nama**: Contoh Dewi", "x = 1"], 1),
        (["tugas", "tugas (1)"], ["Nama lengkap : Contoh Ani", 'author: "Contoh Budi"'], 2),
        (["tugas", "tugas (1)"], ["Nama: Ani L.", "Nama: Ani Lestari"], 1),
        (["tugas", "tugas (1)"], ["Dataset name: Heart", "Dataset name: Wine"], 1),
        (["tugas", "modul"], ["Nama: Contoh Ani", "Oleh: Contoh Dosen"], 1),
    ],
)
def test_the_names_at_the_top_of_the_work_decide(build, names, tops, count):
    files = {f"dewi/{name}.ipynb": build.notebook(f"{top}\nx") for name, top in zip(names, tops, strict=True)}
    assert len(sources(build(files))) == count


def test_the_roster_decides_on_parts_of_names_too(build):
    files = [
        "dewi/heart.ipynb",
        "dewi/wine.ipynb",
        "merah/ani.ipynb",
        "merah/budi.ipynb",
        "merah/laporan.pdf",
    ]
    intake = build(files, roster="Nama\nContoh Ani\nContoh Budi\nContoh Dewi\n")
    assert sources(intake) == ["dewi", *files[2:]]


@pytest.mark.parametrize(
    ("name", "content"), [("x.zip", b"PK"), ("x.rar", b"Rar!"), ("x.zip", []), ("x.zip", ["iris.csv"])]
)
def test_a_download_that_gives_no_work_is_refused(build, name, content):
    with pytest.raises(UserError, match=r"Nothing was graded|holds no submission"):
        build({name: content}, name)


@pytest.mark.parametrize("name", ["Contoh Ani.zip", "Contoh Ani_7_assignsubmission_file_tugas.zip"])
def test_a_known_students_damaged_zip_gets_a_result(build, name):
    (ani,) = build({name: b"PK"}, name, roster="Nama\nContoh Ani\n").submissions
    assert (ani.student.name, ani.unreadable.key) == ("Contoh Ani", "intake.zip_broken")


def test_strangers_beside_the_folders_own_work_are_pointed_out(build):
    intake = build(["dewi/heart.ipynb", "dewi/wine.ipynb", "dewi/laporan.md"])
    assert (sources(intake), [note.key for note in intake.notes]) == (["dewi"], ["intake.taken_as_one"])


def test_namesakes_never_share_a_key(build):
    intake = build(["kelas-A/ani.ipynb", "kelas-B/ani.ipynb", "kelas-B/Ani_.ipynb", "kelas-B/ani (1).ipynb"])
    assert len({each.student.key for each in intake.submissions}) == 4
    alone = build.read(build.folder / "class/kelas-A")
    assert alone.submissions[0].student.key == intake.submissions[0].student.key


def test_a_key_outlasts_a_renamed_file(build):
    first = build.write(["ani/tugas.ipynb", "0211001_budi.ipynb"], "first")
    second = build.write({"Ani.zip": ["revisi.ipynb"], "Budi final 0211001.Rmd": None}, "second")
    students = [
        {each.student.key: each.student.number for each in build.read(p).submissions} for p in (first, second)
    ]
    assert students[0] == students[1] == {"ani": None, "number:211001": "0211001"}


def test_a_wrapper_folder_in_a_class_zip_is_seen_through(build):
    intake = build({"x.zip": ["Statistika Dasar/ani.ipynb", "Statistika Dasar/budi.ipynb"]}, "x.zip")
    assert sources(intake) == ["Statistika Dasar/ani.ipynb", "Statistika Dasar/budi.ipynb"]
    assert [each.student.key for each in intake.submissions] == ["ani", "budi"]


@pytest.mark.parametrize("at", ["ani.zip", "ani"])
def test_the_graded_path_may_be_one_students(build, at):
    names = ["isi/tugas.ipynb", "isi/laporan.pdf", "isi/iris.csv"]
    names = [name.replace("isi", "tugas") for name in names]
    (ani,) = build({"ani.zip": names} | {f"ani/{name}": None for name in names}, at).submissions
    assert (ani.source, ani.student.name, ani.code, ani.reports) == (
        at,
        "ani",
        "tugas.ipynb",
        ("laporan.pdf",),
    )


def test_a_students_folder_may_hold_several_assignments(build):
    intake = build(["ani/bagging/tugas.ipynb", "ani/gbm/tugas.ipynb", "budi/gbm/tugas.ipynb"])
    assert [(each.source, each.student.key, each.assignment) for each in intake.submissions] == [
        ("ani/bagging", "ani", "bagging"),
        ("ani/gbm", "ani", "gbm"),
        ("budi", "budi", "gbm"),
    ]


def test_a_zip_beside_its_unpacked_folder_is_graded_once(build):
    intake = build({"ani.zip": {"a.py": "1"}, "ani/a.py": "1"})
    assert (sources(intake), [note.key for note in intake.notes]) == (["ani"], ["intake.replaced"])


def test_litter_and_the_output_folder_are_left_out(build):
    litter = ["__MACOSX/._ani.ipynb", ".ipynb_checkpoints/ani-checkpoint.ipynb", "~$ani.docx", "Thumbs.db"]
    earlier = ["feedback/results.json", "feedback/grades.csv", "feedback/index.html"]
    root = build.write([*litter, *earlier, "out/x.html", "README.md", "Siti Nur'aini É.IPYNB"])
    intake = build.read(root, skip=[root / "out"])
    assert files_by_source(intake) == {"Siti Nur'aini É.IPYNB": ["Siti Nur'aini É.IPYNB"]}
    assert [note.values["file"] for note in intake.notes] == ["feedback", "README.md"]


def test_links_lead_nowhere_else(build):
    root = build.write(["ani/tugas.ipynb", "budi/tugas.ipynb"])
    (root / "ani/teman.ipynb").symlink_to(root / "budi/tugas.ipynb")
    (root / "ani/luar.csv").symlink_to(build.write(["kunci.csv"], "private") / "kunci.csv")
    (root / "ani/putar").symlink_to(root)
    intake = build.read(root)
    assert files_by_source(intake)["ani"] == ["tugas.ipynb"]
    assert [note.key for note in intake.notes] == ["intake.ignored_link"] * 3


def test_a_missing_path_is_a_wrong_call(build):
    with pytest.raises(UserError, match="does not exist"):
        build.read(build.folder / "nowhere")


@pytest.mark.parametrize("seed", range(40))
def test_no_work_vanishes_or_goes_to_two_students(build, seed):
    pick = random.Random(seed).choice
    folders = ["", "", "ani/", "budi/", "kelas-A/", "gbm/", "bagging/", "tugas/", "data/", "senin/"]
    stems = ["ani", "budi", "Citra", "tugas", "laporan", "2110001", "gbm", "ani (1)"]
    suffixes = [".ipynb", ".Rmd", ".pdf", ".rar", ".py"]
    names = {pick(folders) + pick(folders) + pick(stems) + pick(suffixes) for _ in range(12)}
    intake = build(sorted(names))
    holders = {name: set() for name in names}
    for each in intake.submissions:
        for path in each.files.values():
            holders[path.relative_to(build.folder / "class").as_posix()].add(each.student.key)
    told = str([intake.notes, [(each.notes, each.unreadable) for each in intake.submissions]])
    for name, keys in holders.items():
        assert len(keys) == 1 or (not keys and name.rpartition("/")[2] in told), name


def test_zipped_code_goes_with_the_report_of_the_same_name(build):
    assert files_by_source(build({"ani.zip": ["a.py"], "ani.pdf": None})) == {"ani.zip": ["a.py", "ani.pdf"]}


def test_names_that_differ_in_case_may_be_two_students(build):
    intake = build(["Ani.py", "ani.py", "Budi.py", "BUDI.pdf"])
    assert [len(each.files) for each in intake.submissions] == [1, 2, 1]
    assert len({each.student.key for each in intake.submissions}) == 3


def test_the_only_code_keeps_its_report_when_neither_names_anyone(build):
    assert sources(build(["gbm/tugas.ipynb", "gbm/laporan.pdf"])) == ["gbm/tugas.ipynb"]


def test_unnamed_notebooks_in_a_sittings_folder_are_two_students(build):
    files = ["pagi/Untitled0.ipynb", "pagi/Untitled1.ipynb"]
    assert sources(build(files)) == files


@pytest.mark.parametrize(("folder", "told"), [("merah", True), ("2110001", False)])
def test_the_assistant_is_told_of_an_ungraded_notebook_that_may_be_a_classmates(build, folder, told):
    intake = build([f"{folder}/Untitled0.ipynb", f"{folder}/Untitled1.ipynb"])
    assert [note.values["files"] for note in intake.notes] == [["Untitled0.ipynb", "Untitled1.ipynb"]] * told
