import json
import shutil
import zipfile
from pathlib import Path

import pytest

import grader
from grader.cli import main
from grader.gradebook.records import dump
from grader.intake.own_work import MOST_UNNAMED_BYTES, own_work
from grader.language import say
from tests.builders.line_lab import FIT, RIGHT, RUBRIC, WRONG, make_course, notebook


@pytest.fixture
def check(desk, kit, capsys):
    def run(path, *options, kit=kit):
        status = main(["check", str(path), "--kit", str(kit), "--assignment", "line", *options])
        return status, "".join(capsys.readouterr())

    return run


def test_a_mistake_is_named_with_its_cell_its_cost_and_its_fix(desk, check):
    status, said = check(notebook(desk / "tugas.ipynb", FIT, WRONG), "--page", "page.html")
    assert status == 1
    for part in ("-5", "cell 2", "once too often", "See the second lecture.", "5 earned, 5 lost"):
        assert part in said
    assert said.endswith(f"{(desk / 'page.html').as_uri()}\n")
    assert "once too often" in (desk / "page.html").read_text()


def test_the_result_is_that_of_real_grading(desk, kit):
    work = notebook(desk / "tugas.ipynb", FIT, WRONG, "1 / 0")
    checked = grader.check(work, assignment="line", kit=kit)
    assert list(desk.iterdir()) == [work]  # nothing is left to be handed in by mistake
    (graded,) = grader.grade(work, assignment="line", course=kit)
    assert json.loads(dump(checked.result)) == json.loads(dump(graded))
    assert checked.summary.index("ZeroDivisionError") < checked.summary.index("square root")


def test_without_a_sandbox_the_work_still_runs(desk, check, monkeypatch):
    for module in ("pipeline.head_start", "pipeline.self_check", "execution.runner"):
        monkeypatch.setattr(f"grader.{module}.why_unconfinable", lambda: say("execution.not_linux"))
    from grader.execution import launch

    monkeypatch.setattr(launch, "launcher_for", lambda python, folder: launch.OrdinaryLauncher(python))
    status, said = check(notebook(desk / "tugas.ipynb", FIT, RIGHT))
    assert (status, said.splitlines()[1]) == (0, "Every check passed: 10 of 10 points.")


def test_open_points_are_told_apart_and_all_is_never_said_to_be_well(desk, check, tmp_path):
    more = """
  - {id: talk, manual: Explains the slope, points: 4}
  - {id: secret, manual: Hidden, hidden: true, group: results, points: 6}
"""
    course = make_course(tmp_path / "made" / "kit", RUBRIC + more)
    (course / "course.yaml").write_text("language: id")
    zipped = shutil.make_archive(tmp_path / "kit", "zip", course.parent)
    status, said = check(
        notebook(desk / "tugas.ipynb", FIT, RIGHT, "import not_installed_here as n; m = n.fit()"), kit=zipped
    )
    assert status == 1  # the code stopped, though no points are lost
    assert "Dari 20 poin: 8 diperoleh, 0 hilang, dan 12 belum bisa dipastikan" in said
    assert "4?  Explains the slope. Dinilai oleh asisten." in said
    assert "6?  secret. Butir tersembunyi" in said
    assert "-?  Kode berjalan" in said and "not_installed_here" in said.splitlines()[2]
    assert "Semua butir" not in said


def test_an_unreadable_file_fails(desk, check):
    (desk / "tugas.ipynb").write_text('{"cells": [')
    status, said = check("tugas.ipynb")
    assert status == 1
    assert "could not be checked" in said and "tugas.ipynb" in said.splitlines()[2]


def test_wrong_calls_say_what_to_give(desk, check, capsys):
    work = notebook(desk / "tugas.ipynb", "print(1)")
    (desk / "broken.zip").write_text("not a zip")
    for (status, said), advice in [
        (check("other.ipynb"), "does not exist"),
        (check(work, kit="nowhere"), "does not exist"),
        (check(work, kit=desk), "is not a kit"),
        (check(work, kit="broken.zip"), "Download the kit again"),
        (check(work, "--page", "tugas.ipynb"), "ends in .html"),
        (check(work, "--assignment", "lines"), "line"),
        ((main(["check", "tugas.ipynb"]), capsys.readouterr().err), "| bagging |"),
    ]:
        assert status == 2
        assert advice in said


def test_the_files_that_the_code_names_are_there_even_by_their_full_path(desk, check, tmp_path):
    for path in (desk / "angka saya.txt", tmp_path / "far.csv", desk / "in" / "deep" / "near.csv"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("1")
    (desk / "alat.py").write_text("one = open('angka saya.txt').read()")
    reads = f"""import alat
assert alat.one == open('{tmp_path}/far.csv').read() == open('in/deep/near.csv').read()"""
    status, said = check(notebook(desk / "tugas.ipynb", reads, FIT, RIGHT))
    assert status == 0 and "Every check passed" in said
    assert "far.csv, alat.py, in/deep/near.csv, angka saya.txt" in said


@pytest.mark.parametrize("others", [3, 300])
def test_a_crowded_folder_is_not_taken_along(desk, tmp_path, others):
    for number in range(others):
        with (desk / f"download{number}.csv").open("wb") as file:
            file.truncate(MOST_UNNAMED_BYTES)
    (desk / "nilai.csv").write_text("1")
    for name in ("lama.ipynb", "kit.zip", "page.html"):
        (desk / name).touch()
    code = r'read("D:\\Kuliah\\nilai.csv"); check("lama.ipynb", "kit.zip", "page.html", "..")'
    work = notebook(desk / "tugas.ipynb", code)
    taken = own_work(work, [], tmp_path / "zips", skip=[Path("kit.zip")])
    assert taken.files.keys() == {"tugas.ipynb", "nilai.csv"}


def test_a_folder_or_a_zip_is_one_students_work(desk, tmp_path):
    notebook(desk / "ani" / "ani.ipynb", FIT)
    (desk / "ani" / "laporan.md").write_text("# Hasil")
    with zipfile.ZipFile("ani.zip", "w") as archive:
        for path in Path("ani").iterdir():
            archive.write(path, path.name)
    for path in (desk / "ani", desk / "ani.zip"):
        submission = own_work(path, [], tmp_path / "zips")
        assert (submission.code, submission.reports) == ("ani.ipynb", ("laporan.md",))
