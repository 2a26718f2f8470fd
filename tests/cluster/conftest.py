"""A real scheduler and real worker processes, on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

distributed = pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Dask:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.is_file() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def _start(self, program, *options, **variables):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *map(str, options), *LOOPBACK]
        log = self.stack.enter_context((self.folder / "log").open("a"))
        process = subprocess.Popen(command, cwd=self.folder, env=os.environ | variables, stderr=log)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def worker(self, name, *options, **variables):
        usual = ["--name", name, "--nthreads", 1, "--no-nanny", "--local-directory", self.folder]
        return self._start("worker", self.address, *usual, *options, **variables)

    def wait_for(self, *names):
        with distributed.Client(self.address, set_as_default=False) as client:
            wait_until(lambda: {w["name"] for w in client.scheduler_info()["workers"].values()} == {*names})


@contextmanager
def running(folder):
    with ExitStack() as stack:
        yield Dask(folder, stack)


@pytest.fixture
def dask(tmp_path_factory):
    with running(tmp_path_factory.mktemp("dask")) as started:
        yield started
