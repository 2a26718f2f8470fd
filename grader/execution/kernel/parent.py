"""The warm parent: imports the libraries once, then forks a fresh kernel for each submission.

It never runs a student's code, nor sees any. For each run the grader sends three lines: the request,
"start" (answered with the kernel's process id) and "end" (answered with its exit status). When the grader
goes away, however it died, the parent kills the kernel and removes the scratch folders.
Between runs, a list names Python libraries to import ahead of their request.
"""

import gc
import json
import os
import shutil
import signal
import sys
import traceback
from contextlib import suppress
from typing import NoReturn

from . import embedded_r, moving, sandbox
from .request import Request
from .signals import Referee

_OBJECTS_BETWEEN_COLLECTIONS = 10_000  # few of the objects that the libraries make are garbage


def serve(folder: str) -> NoReturn:
    # Keep the conversation away from anything that a library prints or reads.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    _redirect(0, os.devnull)
    _redirect(1, os.devnull)
    sandbox.adopt_orphans()
    gc.disable()
    with suppress(BrokenPipeError):
        while line := requests.readline():
            message = json.loads(line)
            if isinstance(message, list):
                _warm_python(message)
                continue
            request: Request = message
            _prepare(request)
            if not requests.readline():
                break
            referee = Referee(request["landlock"])
            pid = os.fork()
            if pid == 0:
                requests.close()
                os.close(replies)
                _become_kernel(request, referee)
            try:
                os.write(replies, b"%d\n" % pid)
                referee.judge_until(requests, pid)
                requests.readline()
            finally:
                status = _end(pid)
            os.write(replies, b"%d\n" % status)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _prepare(request: Request) -> None:
    if request["embedded_r"]:
        embedded_r.warm_up(request)
    elif not request["command"]:
        _warm_python(request["libraries"])
    if request["landlock"]:
        sandbox.prepare(request)
    gc.freeze()  # or the kernel's collector would touch, and so copy, every page of the parent


def _warm_python(libraries: list[str]) -> None:
    from . import ipython

    ipython.warm_up(libraries)


def _become_kernel(request: Request, referee: Referee) -> NoReturn:
    try:
        os.setsid()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
        _redirect(2, request["log"])
        os.chdir(request["cwd"])
        os.environ.clear()
        os.environ.update(request["variables"])
        sandbox.enter(request)
        referee.submit()
        if request["landlock"] == moving.REFUSED_BY_VERSION:
            moving.allow()
        if request["embedded_r"]:
            embedded_r.run(request)
        elif request["command"]:
            os.execvp(request["command"][0], request["command"])
        else:
            from . import ipython

            ipython.run(request)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)


def _end(pid: int) -> int:
    """Kill the kernel's process group, and wait until the last of it is gone."""
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    status = os.waitpid(pid, 0)[1]
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-pid, 0)
    return os.waitstatus_to_exitcode(status)


def _redirect(descriptor: int, path: str) -> None:
    opened = os.open(path, os.O_RDWR | os.O_APPEND)
    os.dup2(opened, descriptor)
    os.close(opened)
