"""What goes wrong around one submission stays with that submission."""

import errno
import os
import sys

import pytest

from grader.intake.model import Student, Submission
from grader.pipeline import workers
from grader.pipeline.options import Options
from grader.pipeline.submission import Grader
from tests.builders.line_lab import FIT, RIGHT, notebook

forked = pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker sees a patch")


def hand_in(path, **other_files):
    student = Student(path.stem, path.stem)
    return Submission(path.name, student, {path.name: path, **other_files}, path.name, assignment="line")


def note_keys(graded):
    return [note.key for note in graded.result.notes]


@pytest.fixture
def grader(kit, tmp_path):
    grader = Grader(Options(kit, store=tmp_path / "runs"))
    with grader.runner:
        yield grader


def test_a_file_that_cannot_be_read_or_copied_leaves_the_work_to_a_person(grader, tmp_path):
    work = notebook(tmp_path / "ani.ipynb", FIT, RIGHT)
    for files in ({"gone.csv": tmp_path / "gone.csv"}, {"x" * 300: work}):
        assert note_keys(grader.grade(hand_in(work, **files))) == ["grading.crashed"]
    assert {check.status for check in grader.grade(hand_in(work)).result.checks} == {"passed"}


@pytest.mark.parametrize("content", [b"[]\n", b'{"record_size": 0}\n', None])
def test_a_damaged_store_changes_no_result(grader, tmp_path, content):
    submission = hand_in(notebook(tmp_path / "ani.ipynb", FIT, RIGHT))
    first = grader.grade(submission).result
    stored = [path for path in (tmp_path / "runs").rglob("*") if path.is_file()]
    assert len(stored) == 2
    for path in stored:
        path.unlink()
        path.write_bytes(content) if content else path.mkdir()
    assert grader.grade(submission).result == first


@pytest.fixture
def eight(tmp_path):
    return [hand_in(notebook(tmp_path / f"{number}.ipynb", "1")) for number in range(8)]


@forked
def test_a_dead_worker_costs_one_result_and_the_rest_go_on_in_parallel(kit, tmp_path, eight, monkeypatch):
    grade, in_pool, pools = Grader.grade, workers._in_pool, []
    monkeypatch.setattr(Grader, "grade", lambda *a: os._exit(1) if a[1] == eight[0] else grade(*a))
    monkeypatch.setattr(workers, "_in_pool", lambda *a: pools.append((len(a[0]), a[3])) or in_pool(*a))
    graded = list(workers.grade_all(eight, Grader(Options(kit, run_code=False)), tmp_path / "out", 2))
    assert sorted(one.result.source for one in graded) == [each.source for each in eight]
    assert [one.result.source for one in graded if "grading.worker_died" in note_keys(one)] == ["0.ipynb"]
    assert all(jobs == min(2, size) for size, jobs in pools)


@forked
def test_only_the_output_disk_stops_a_class(kit, tmp_path, eight, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left")

    grader = Grader(Options(kit, run_code=False))
    monkeypatch.setattr("grader.feedback.work.lay_out", lambda documents, _: 1 / 0 if documents else [])
    assert all(one.result.checks for one in workers.grade_all(eight, grader, tmp_path / "out", 2))
    monkeypatch.setattr("grader.feedback.work.write_whole", full_disk)
    with pytest.raises(OSError, match="No space left"):
        list(workers.grade_all(eight, grader, tmp_path / "full", 2))


def test_python_that_leans_on_r_is_not_blamed(grader, tmp_path):
    def status(name, text):
        (tmp_path / name).write_text(text)
        graded = grader.grade(hand_in(tmp_path / name))
        return graded.result.checks[0].status, note_keys(graded)

    chunk = "```{python}\n%s\n```\n"
    assert status("a.Rmd", chunk % "print(r.mtcars.shape)") == ("review", ["obstacles.reticulate"])
    assert status("b.Rmd", chunk % "score = 0.5" + "It is `r round(py$score, 2)`.") == ("passed", [])
    assert status("c.py", "print(r.mtcars.shape)") == ("failed", [])
