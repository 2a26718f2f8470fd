import json
import shutil
import socket
import subprocess
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

import pytest

from grader.cli import main
from grader.cluster import client
from grader.cluster.admission import why_refused
from grader.cluster.worker import describe
from grader.errors import UserError
from grader.execution import r_kernel
from grader.execution.environment import Interpreters
from grader.execution.model import Job
from grader.files import BUNDLED_COURSE
from grader.language import Translator
from grader.pipeline.options import Options
from grader.pipeline.whole_class import grade_class
from tests.builders.line_lab import FIT, RIGHT, WRONG, command, make_course, notebook

CANNOT_CONFINE = "from grader.execution.kernel import syscalls; syscalls.available = lambda: False"


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(make_course(tmp_path / "course"))
    return Path.cwd()


def class_of(*endings):
    for number, ending in enumerate(endings):
        notebook(Path(f"class/line/contoh-{1000000 + number}.ipynb"), FIT, f"{ending} # {number}")


def results(out):
    return json.loads(Path(out, "results.json").read_text())["submissions"]


def jobs_printing(count):
    return {str(n): Job("python", {1: f"import time; time.sleep(0.3); print({n})"}) for n in range(count)}


def printed(outcomes):
    return sorted((key, outcome.run.cells[1].outputs[0].text.strip()) for key, outcome in outcomes)


def test_results_equal_a_local_runs_though_a_worker_is_killed_halfway(dask, course):
    doomed = dask.worker("satu")
    dask.worker("dua")
    slow = f"import time; time.sleep(0.3); {RIGHT}"
    class_of(slow, WRONG, slow, "1 / 0", slow, "print(np.random.rand())", slow, f"open({__file__!r}).read()")
    Path("class/line/rusak.ipynb").write_text("{")
    if not r_kernel.why_unavailable():
        shutil.copy(BUNDLED_COURSE / "submissions/regression/contoh-citra.Rmd", "class/line")
    assert main(["class", "--out", "local"]) == 0
    dask.wait_for("satu", "dua")
    counts = []

    def progress(done, total):
        counts.append(done)
        if done == 4:
            doomed.kill()

    grade_class(Path("class"), Path("far"), Options(course, scheduler=dask.address), progress=progress)
    assert doomed.wait(10) == -9
    assert results("far") == results("local")
    assert {result["score"] for result in results("far")} >= {10, 5}
    assert {run.name for run in Path("far/.runs").iterdir()} == {
        run.name for run in Path("local/.runs").iterdir()
    }
    assert counts[-1] == len(results("far"))

    dask.scheduler.kill()  # all is stored, so none is needed
    assert main(["class", "--out", "far", "--scheduler", dask.address]) == 0
    assert results("far") == results("local")


def test_unfit_workers_are_refused_by_name_and_get_no_work(dask, course, tmp_path, capsys):
    packages = sysconfig.get_path("purelib", "posix_user", {"userbase": str(tmp_path)})
    Path(packages, "numpy-1.0.0.dist-info").mkdir(parents=True)
    dask.worker("lama", PYTHONUSERBASE=str(tmp_path))
    dask.worker("terbuka", "--preload", CANNOT_CONFINE + "\n")
    class_of(RIGHT, RIGHT, RIGHT)
    dask.wait_for("lama", "terbuka")
    assert main(["class", "--scheduler", dask.address]) == 2
    stopped = capsys.readouterr().err

    dask.worker("baik")
    dask.wait_for("lama", "terbuka", "baik")
    assert main(["class", "--scheduler", dask.address, "--no-cache"]) == 0
    assert [result["score"] for result in results("feedback")] == [10, 10, 10]
    for said in (stopped, capsys.readouterr().out):
        old, unconfined = sorted(line for line in said.splitlines() if "refused" in line)
        assert "worker lama" in old and "numpy-1.0.0" in old
        assert "worker terbuka" in unconfined and "cannot confine" in unconfined


def test_files_travel_with_the_job_and_kernels_stay_warm_and_confined(dask, course):
    dask.worker("satu")
    for name in ("a", "b", "kelas"):
        Path(name).write_text(name)  # by relative paths, which lead nowhere on the worker
    code = "import os; print(open('in/own.csv').read(), open('data.csv').read(), os.getppid())"
    jobs = {n: Job("python", {1: code}, {"in/own.csv": Path(n)}, {"data.csv": Path("kelas")}) for n in "ab"}
    dask.wait_for("satu")
    with client.connect(dask.address, jobs, Interpreters()) as cluster:
        outcomes = list(cluster.run())
    first, second = (text.split() for _, text in printed(outcomes))
    assert (first, second) == (["a", "kelas", first[2]], ["b", "kelas", first[2]])
    assert all(outcome.run.confined for _, outcome in outcomes)
    assert not list(dask.folder.rglob("grade-*"))

    with client.connect(dask.address, {str(n): jobs["a"] for n in range(4)}, Interpreters()) as cluster:
        for _, delivery in cluster.run():
            for stock in dask.folder.rglob("grade-*"):
                shutil.rmtree(stock)
            last = delivery
    assert (last.run.unavailable.key, last.used) == ("cluster.failed", None)  # neither graded nor stored


def test_a_new_worker_takes_over_from_the_last_and_every_loss_is_told(dask, monkeypatch):
    worker, jobs = dask.worker("satu"), jobs_printing(4)
    dask.wait_for("satu")
    with client.connect(dask.address, jobs, Interpreters()) as cluster:
        coming = cluster.run()
        outcomes = [next(coming)]
        worker.kill()
        worker = dask.worker("dua")
        outcomes += coming
    assert printed(outcomes) == [(key, key) for key in jobs]

    monkeypatch.setattr(client, "PATIENCE_SECONDS", 0)
    with (
        pytest.raises(UserError, match="no worker"),
        client.connect(dask.address, jobs, Interpreters()) as cluster,
    ):
        for _ in cluster.run():
            worker.kill()

    dask.worker("tiga")
    dask.wait_for("tiga")
    monkeypatch.setattr(client, "CONNECT_SECONDS", 2)
    with (
        pytest.raises(UserError, match="was lost"),
        client.connect(dask.address, jobs, Interpreters()) as cluster,
    ):
        for _ in cluster.run():
            dask.scheduler.kill()


def test_a_scheduler_that_is_not_there_is_named(course, capsys, monkeypatch):
    monkeypatch.setattr(client, "CONNECT_SECONDS", 0.3)
    class_of(RIGHT)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        port = closed.getsockname()[1]
        for address in (f"{scheme}127.0.0.1:{port}" for scheme in ("", "tcp://", "tls://", "htp://")):
            assert main(["class", "--scheduler", address]) == 2
            assert capsys.readouterr().err.startswith(f"No Dask scheduler could be reached at {address} ")
        done = command("class", "--scheduler", f"tls://127.0.0.1:{port}")
        assert len(done.stderr.splitlines()) == 1  # and Dask adds no traceback as the program ends


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"python": "3.0.1"}, "Python 3.0.1"),
        ({"grader": ""}, "version of the grader"),
        ({"r": "R 2"}, "There: R 2"),
    ],
)
def test_any_difference_that_could_change_a_run_refuses_a_worker(change, reason):
    here = describe(Interpreters(), with_r=False)
    assert why_refused(here, here) is None
    assert reason in Translator("en")(why_refused(replace(here, **change), here))


def test_local_grading_needs_no_dask_and_the_cluster_says_how_to_get_it(course):
    class_of(RIGHT)
    code = (
        "import sys, grader.cli; sys.modules.update(dask=None, distributed=None); sys.exit(grader.cli.main())"
    )
    call = [sys.executable, "-c", code, "class", "--no-cache"]
    assert subprocess.run(call, capture_output=True).returncode == 0
    done = subprocess.run([*call, "--scheduler", "unused"], capture_output=True, text=True)
    assert done.returncode == 2 and "pip install distributed" in done.stderr
