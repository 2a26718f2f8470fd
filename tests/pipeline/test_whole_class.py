"""`grade PATH` through the installed command."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import pytest

from grader.files import BUNDLED_COURSE
from grader.pipeline.options import Options
from grader.pipeline.whole_class import grade_class

EXAMPLES = BUNDLED_COURSE / "submissions"
LABELS = json.loads((BUNDLED_COURSE / "tests" / "examples.json").read_text())["examples"]
COMMAND = [sys.executable, "-m", "grader"]


def grade(folder, *arguments, status=0):
    done = subprocess.run([*COMMAND, *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def results(folder):
    return {each["source"]: each for each in json.loads((folder / "results.json").read_text())["submissions"]}


def statuses(result):
    return {check["id"]: check["status"] for check in result["checks"]}


@pytest.fixture
def small_class(tmp_path):
    shutil.copytree(EXAMPLES / "association", tmp_path / "class" / "association")
    shutil.copytree(
        EXAMPLES / "regression", tmp_path / "class" / "regression", ignore=lambda *_: ["contoh-citra.Rmd"]
    )
    return tmp_path


def test_the_example_class_has_the_faults_that_it_was_written_with(tmp_path):
    grade(tmp_path, EXAMPLES)
    graded = results(tmp_path / "feedback")
    assert graded.keys() == {label["source"] for label in LABELS}
    for label in LABELS:
        result = graded[label["source"]]
        if label["source"].endswith(".Rmd") and not shutil.which("R"):
            continue
        assert {finding["kind"] for finding in result["findings"]} == set(label["kinds"]), label["source"]
        assert result["max_score"] == 100
        if not label["kinds"]:
            assert {check["status"] for check in result["checks"] if not check["manual"]} == {"passed"}


def test_assignments_are_recognised_from_their_content(tmp_path):
    coded = [path for path in EXAMPLES.glob("*/*.ipynb") if path.parent.name != "general"]
    (tmp_path / "class").mkdir()
    for number, path in enumerate([*coded, EXAMPLES / "general" / "contoh-dewi.ipynb"]):
        shutil.copy(path, tmp_path / "class" / f"contoh{number:02}.ipynb")
    grade(tmp_path, "class", "--no-run")
    found = [result["assignment"] for _, result in sorted(results(tmp_path / "feedback").items())]
    assert found == [*(path.parent.name for path in coded), None]


def test_a_rubric_edit_scores_again_and_runs_nothing(small_class):
    grade(small_class, "init", ".")
    grade(small_class, "class")
    runs = {path: path.stat().st_ino for path in (small_class / "feedback" / ".runs").rglob("*")}
    before = results(small_class / "feedback")["regression/contoh-ani.ipynb"]["score"]
    rubric = small_class / "rubrics" / "regression.yaml"
    rubric.write_text(rubric.read_text().replace("points: 14", "points: 4"))

    assert "contoh-ani" in grade(small_class, "class").stdout
    assert results(small_class / "feedback")["regression/contoh-ani.ipynb"]["score"] == before - 10
    assert runs == {path: path.stat().st_ino for path in (small_class / "feedback" / ".runs").rglob("*")}


def test_a_bad_rubric_stops_everything(small_class):
    grade(small_class, "init", ".")
    rubric = small_class / "rubrics" / "regression.yaml"
    rubric.write_text(rubric.read_text().replace("points: 14", "ponits: 14"))
    assert "did you mean `points`" in grade(small_class, "class", status=2).stderr
    assert not (small_class / "feedback").exists()


def test_results_do_not_depend_on_jobs_company_or_a_kill(small_class):
    grade(small_class, "class", "--jobs", "1", "--out", "alone")
    command = [*COMMAND, "class", "--out", "shared"]
    killed = subprocess.Popen(command, cwd=small_class, stdout=subprocess.DEVNULL)
    while killed.poll() is None and not any(p.is_file() for p in (small_class / "shared").glob(".runs/**/*")):
        time.sleep(0.02)
    if killed.poll() is None:
        os.kill(killed.pid, signal.SIGKILL)
    killed.wait()
    together = [subprocess.Popen(command, cwd=small_class, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in together] == [0, 0]
    assert results(small_class / "shared") == results(small_class / "alone")


def test_every_submission_gets_a_result(small_class):
    folder = small_class / "class" / "association"
    (folder / "broken.ipynb").write_text('{"cells": [')
    (folder / "leaves.py").write_text("import os\nos._exit(0)\n")
    grade(small_class, "class")
    graded = results(small_class / "feedback")
    assert [finding["kind"] for finding in graded["association/broken.ipynb"]["findings"]] == ["unreadable"]
    assert graded["association/leaves.py"]["score"] == 0
    assert graded["association/contoh-ani.ipynb"]["score"] == 85


def test_with_no_run_only_the_references_values_earn_points(tmp_path):
    grade(tmp_path, EXAMPLES / "clustering" / "contoh-ani.ipynb", "--no-run", "--out", "exact")
    grade(tmp_path, EXAMPLES / "bagging" / "contoh-ani.ipynb", "--no-run", "--out", "own")
    exact, own = (statuses(*results(tmp_path / name).values()) for name in ("exact", "own"))
    assert (exact["kmeans-results"], exact["runs"]) == ("passed", "review")
    assert own["test-metrics"] == "review"
    assert "failed" not in own.values()


def test_work_before_a_timeout_is_still_graded(tmp_path):
    grade(tmp_path, "init", ".")
    rubric = tmp_path / "rubrics" / "association.yaml"
    rubric.write_text(rubric.read_text() + "limits: {seconds: 3}\n")
    notebook = json.loads((EXAMPLES / "association" / "contoh-ani.ipynb").read_text())
    notebook["cells"].append(
        {"cell_type": "code", "source": "while True: pass", "metadata": {}, "outputs": []}
    )
    (tmp_path / "contoh.ipynb").write_text(json.dumps(notebook))
    grade(tmp_path, "contoh.ipynb", "--assignment", "association")
    (result,) = results(tmp_path / "feedback").values()
    assert [finding["kind"] for finding in result["findings"]] == ["timeout"]
    assert (statuses(result)["runs"], statuses(result)["all-rules"]) == ("failed", "passed")


def test_the_terminal_says_why_the_zip_was_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("a/" * 33 + "work.py", "print(1)")
    assert "limit of 32" in grade(tmp_path, "class.zip", status=2).stderr
    assert not (tmp_path / "feedback" / "results.json").exists()


def test_a_folder_keeps_the_language_that_was_asked_for(kit, tmp_path):
    (tmp_path / "ani.md").write_text("# Laporan")

    def language(asked):
        options = Options(kit, language=asked, run_code=False)
        return grade_class(tmp_path / "ani.md", tmp_path / "out", options).style.language

    assert language(None) == "en"
    (kit / "course.yaml").write_text("language: id")
    assert [language(asked) for asked in (None, "en", None, "id", None)] == ["id", "en", "en", "id", "id"]
    assert "dikosongkan" in grade(tmp_path, "export", "out").stdout


def test_grading_the_same_path_again_keeps_its_roster(kit, tmp_path):
    work, roster = tmp_path / "kelas", tmp_path / "roster.csv"
    work.mkdir()
    (work / "Contoh Ani.md").write_text("# Laporan")
    roster.write_text("NIM,Nama\n0211001,Contoh Ani\n")
    for given in roster, None:
        graded = grade_class(work, tmp_path / "again", Options(kit, run_code=False), roster=given)
        assert [result.student.number for result in graded.results] == ["0211001"]
    assert graded.notes[0].key == "intake.same_roster"


def test_a_new_download_of_a_class_keeps_its_roster_and_another_class_does_not(kit, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("NIM,Nama\n0211001,Contoh Ani\n")

    def number(name, text, given=None):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("Contoh Ani_1_assignsubmission_file/laporan.md", text)
        options = Options(kit, "line", run_code=False)
        return grade_class(tmp_path / name, tmp_path / "out", options, roster=given).results[0].student.number

    assert number("export.zip", "# Laporan", roster) == number("export (1).zip", "# Laporan") == "0211001"
    assert number("other.zip", "# Lain") is None


def test_a_link_or_a_damaged_file_in_a_download_has_the_classs_assignment_and_deadline(tmp_path):
    for folder in "rubrics", "reference":
        shutil.copytree(BUNDLED_COURSE / folder, tmp_path / folder)
    with (tmp_path / "rubrics/regression.yaml").open("a") as rubric:
        rubric.write("\ndeadline: {due: 2027-03-15, timezone: WIB, flat: 10%}\n")
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.write(EXAMPLES / "regression/contoh-ani.ipynb", "Ani_1_assignsubmission_file/tugas.ipynb")
        archive.writestr("Budi_2_assignsubmission_file/tugas.ipynb", "{")
        archive.writestr("Citra_3_assignsubmission_onlinetext/onlinetext.html", "https://example.org/tugas")
    header = "Identifier,Full name,Grade,Last modified (submission)"
    (tmp_path / "sheet.csv").write_text(f"{header}\nParticipant 3,Citra,,2027-03-16 08:00\n")
    grade(tmp_path, "export.zip", "--no-run", "--roster", "sheet.csv")
    assert [
        (each["assignment"], each["late_penalty"]) for each in results(tmp_path / "feedback").values()
    ] == [*(("regression", 0), ("regression", 0), ("regression", 0.1))]
