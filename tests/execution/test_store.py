import subprocess
import sys

import pytest

from grader.execution.runner import Runner

CLOCK = "import time; time.time_ns()"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.fixture(scope="module")
def keeper(store):
    with Runner(store=store) as runner:
        yield runner


def test_a_run_comes_back_whole_until_its_code_or_data_change(keeper, job, tmp_path):
    data = tmp_path / "x.csv"
    data.write_text("1")
    work = job(CLOCK, "print('é\\ud800'.encode(errors='replace').decode()); 1 / 0", data={"x.csv": data})
    assert keeper.stored(work) is None
    assert keeper.run(work) == keeper.run(work) == keeper.stored(work)
    assert keeper.stored(job(CLOCK, data={"x.csv": data})) is None
    data.write_text("2")
    assert keeper.stored(work) is None


def test_no_cache_runs_again_and_stores_the_new_run(keeper, store, job):
    first = keeper.run(job(CLOCK))
    with Runner(store=store, reuse=False) as fresh:
        second = fresh.run(job(CLOCK))
    assert first != second == keeper.stored(job(CLOCK))


def test_a_changed_limit_runs_only_what_it_would_change(keeper, job):
    loop, noisy = "while True: pass", "print('x' * 50_000)"
    keeper.run(job(loop, seconds=0.2))
    assert keeper.stored(job(loop, seconds=0.2, memory_mb=8192)).stops[0].reason == "timeout"
    assert keeper.stored(job(loop, seconds=5)) is None
    keeper.run(job(noisy))
    assert keeper.stored(job(noisy, seconds=600, output_mb=1))
    assert keeper.stored(job(noisy, output_mb=0.01)) is None


def test_a_kernel_killed_from_outside_is_not_stored(keeper, job):
    killed = job("import os; os.kill(os.getpid(), 9)")
    assert keeper.run(killed).stops[0].reason == "died"
    assert keeper.stored(killed) is None


def test_a_file_cut_short_is_run_again(keeper, store, job):
    keeper.run(job("'cut'"))
    for path in store.iterdir():
        path.write_bytes(path.read_bytes()[:40])
    assert keeper.stored(job("'cut'")) is None
    assert keeper.run(job("'cut'")) == keeper.stored(job("'cut'"))


def test_a_stored_run_loads_no_heavy_library(keeper, store, job):
    keeper.run(job("'light'"))
    code = f"""
import pathlib, sys
from grader.execution.runner import Job, Runner
assert Runner(store=pathlib.Path({str(store)!r})).run(Job("python", {{1: "'light'"}})).cells
print([name for name in ("nbclient", "zmq", "numpy", "psutil") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_run_on_a_full_disk_is_neither_counted_nor_stored(keeper, job, monkeypatch):
    monkeypatch.setattr("grader.execution.runner._FULL_DISK_BYTES", float("inf"))
    assert keeper.run(job("'full'")).unavailable.key == "execution.disk_full"
    assert keeper.stored(job("'full'")) is None
