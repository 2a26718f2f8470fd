"""Each guard is tried against a file, a listener or a process that the test itself sets up."""

import os
import socket
import subprocess
import sys
import time
import venv
from pathlib import Path

import ipykernel
import psutil
import pytest

from grader.execution.confinement import landlock_version
from grader.execution.runner import Runner
from grader.files import BUNDLED_COURSE


@pytest.fixture
def attempts(tmp_path_factory, monkeypatch):
    """Statements that must each be refused."""
    folder = tmp_path_factory.mktemp("guard")
    for name in ("marks", "library"):
        (folder / name).write_text("kept")
    marks, library, path = (repr(str(folder / name)) for name in ("marks", "library", "s"))
    request = Runner._request

    def with_a_readable_library(*arguments):
        made = request(*arguments)
        return made | {"readable": [*made["readable"], str(folder / "library")]}

    monkeypatch.setattr(Runner, "_request", with_a_readable_library)
    abstract = f"\0{folder}"
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(str(folder / "s"), family=socket.AF_UNIX),
        socket.create_server(abstract, family=socket.AF_UNIX),
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        yield (
            [
                f"open({marks})",
                f"os.open({marks}, os.O_WRONLY)",
                f"os.listdir({str(folder)!r})",
                f"os.remove({marks})",
                f"os.truncate({library}, 0)",
                f"os.open({library}, os.O_RDONLY | os.O_TRUNC)",
                f"os.open({str(folder / 'new')!r}, os.O_CREAT)",
                f"socket.socket().connect({tcp.getsockname()})",
                f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {tcp.getsockname()})",
                f"socket.socket(socket.AF_UNIX).connect({path})",
                f"socket.socket(socket.AF_UNIX).connect({abstract!r})",
                "socket.socketpair(type=socket.SOCK_DGRAM)",
                f"os.kill({other.pid}, 15)",
                f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {other.pid})",
                f"resource.prlimit({other.pid}, resource.RLIMIT_CPU, (0, 0))",
                f"open('/proc/{other.pid}/environ')",
                f"open('/proc/{other.pid}/cmdline')",
            ]
        )
        assert other.poll() is None
    assert (folder / "marks").read_text() == (folder / "library").read_text() == "kept"


@pytest.fixture(params=[1, 2, 3, 4, 5, 6, 99])
def each_landlock_version(request, monkeypatch):
    version = min(request.param, landlock_version())
    monkeypatch.setattr("grader.execution.runner.landlock_version", lambda: version)


@pytest.mark.usefixtures("each_landlock_version")
def test_a_kernel_is_refused_everything_outside_its_folder(run, attempts):
    result = run("import fcntl, os, resource, socket", *attempts)
    errors = [cell.error and cell.error.name for cell in result.cells.values()][1:]
    assert dict(zip(attempts, errors, strict=True)) == dict.fromkeys(attempts, "PermissionError")


@pytest.mark.usefixtures("each_landlock_version")
def test_a_kernel_can_stop_its_own_workers(run, shown):
    assert shown(run("import subprocess; p = subprocess.Popen(['sleep', '60']); p.kill(); p.wait()")) == "-9"


def test_a_files_mode_and_time_cannot_be_changed(run, tmp_path):
    marks = tmp_path / "marks"
    marks.touch()
    before = marks.stat()
    run(f"import os; os.chmod({str(marks)!r}, 0)", f"os.utime({str(marks)!r}, (0, 0))")
    assert (marks.stat().st_mode, marks.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_the_bundled_course_is_unreadable(run):
    result = run(f"open({str(BUNDLED_COURSE / 'reference/__init__.py')!r})", "import grader.course")
    assert result.cells[1].error.name == "PermissionError"
    assert result.cells[2].error


def test_a_course_installed_among_the_libraries_is_unreadable(tmp_path, job, shown):
    """As in a wheel. The environment is a course's own, too: it borrows our ipykernel through a link."""
    venv.create(tmp_path / "env", symlinks=True)
    packages = next((tmp_path / "env").glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(str(Path(ipykernel.__file__).parents[1]))
    (packages / "course").mkdir()
    (packages / "course/answers.py").write_text("ANSWER = 1")
    (packages / "neighbour.py").write_text("NAME = 'neighbour'")
    with Runner(python=tmp_path / "env/bin/python", hidden=[packages / "course"]) as runner:
        result = runner.run(job("import neighbour; print(neighbour.NAME)", "import course.answers"))
    assert (shown(result), result.cells[2].error.name) == ("neighbour", "PermissionError")


def test_the_graders_variables_are_not_passed_on(monkeypatch, job, shown):
    monkeypatch.setenv("EXAMPLE_TOKEN", "example-value")
    with Runner() as runner:
        result = runner.run(job("import os; print(os.environ, open('/proc/self/environ').read())"))
    assert "HOME" in shown(result)
    assert "example-value" not in shown(result)


def test_a_process_that_detaches_does_not_outlive_the_run(run, shown):
    pid = shown(run("import subprocess; subprocess.Popen(['sleep', '60'], start_new_session=True).pid"))
    assert not psutil.pid_exists(int(pid))


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


@pytest.mark.parametrize("signal", [2, 9])
def test_a_killed_grader_leaves_no_process_and_no_scratch(tmp_path_factory, signal):
    temporary = tmp_path_factory.mktemp("t")
    cell = "import subprocess; subprocess.Popen(['sleep', '60']); open('started', 'w')\nwhile True: pass"
    code = f"from grader.execution.runner import *\nwith Runner() as r: r.run(Job('python', {{1: {cell!r}}}))"
    grader = psutil.Popen([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(temporary)})
    sleeper = until(lambda: [each for each in grader.children(recursive=True) if each.name() == "sleep"])[0]
    scratch, family = Path(sleeper.cwd()).parents[1], grader.children(recursive=True)
    grader.send_signal(signal)
    grader.wait(60)
    until(lambda: all(map(is_gone, family)))
    assert not scratch.exists()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
