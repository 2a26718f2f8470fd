"""Starts and ends kernel processes: forked from a warm parent on Linux, ordinary ones elsewhere."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from grader.execution.environment import KERNEL, variables
from grader.execution.kernel.request import Request


class StartError(Exception):
    """The kernel never became ready; no student's code had run."""


class OrdinaryLauncher:
    """A new interpreter for each kernel, unconfined."""

    def __init__(self, python: Path) -> None:
        self.python = python
        self.request: Request | None = None
        self.kernel: psutil.Popen | None = None

    def warm_up(self, libraries: list[str]) -> None:
        """There is no parent to keep them."""

    def prepare(self, request: Request) -> None:
        self.request = request

    def start(self) -> int:
        assert self.request
        command = self.request["command"] or [str(self.python), str(KERNEL), "once"]
        # ipykernel ends when this process does. On Windows it would take the number for a handle.
        parent = {"JPY_PARENT_PID": str(os.getpid())} if os.name == "posix" else {}
        with Path(self.request["log"]).open("ab") as log:
            self.kernel = psutil.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=self.request["cwd"],
                env=self.request["variables"] | parent,
            )
        with suppress(BrokenPipeError), self.kernel.stdin as pipe:
            pipe.write(b"" if self.request["command"] else json.dumps(self.request).encode())
        return int(self.kernel.pid)

    def processes(self) -> list[int]:
        with suppress(psutil.Error):
            if self.kernel:
                return [self.kernel.pid, *(child.pid for child in self.kernel.children(recursive=True))]
        return []

    def end(self) -> int | None:
        for pid in self.processes():
            with suppress(psutil.Error):
                psutil.Process(pid).kill()
        kernel, self.kernel = self.kernel, None
        return kernel.wait() if kernel else None

    def close(self) -> None:
        self.end()


class WarmLauncher:
    """Our end of the conversation with `kernel/parent.py`, which runs one kernel at a time."""

    def __init__(self, python: Path, folder: Path) -> None:
        self.pid: int | None = None
        self.log = folder / "parent.log"
        with self.log.open("wb") as log:
            self.parent = subprocess.Popen(
                [python, KERNEL, "serve", folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                cwd=folder,
                env=variables(python, folder) | {"MPLCONFIGDIR": str(_font_cache(folder))},
                start_new_session=True,  # it outlives a killed grader just long enough to clean up
            )

    def warm_up(self, libraries: list[str]) -> None:
        self._say(libraries)

    def prepare(self, request: Request) -> None:
        """Returns at once: the parent imports the libraries while we get ready."""
        self._say(request)

    def start(self) -> int:
        self._say("start")
        self.pid = self._hear()
        if self.pid is None:
            raise StartError(self.log.read_text(encoding="utf-8", errors="replace"))
        return self.pid

    def processes(self) -> list[int]:
        """The kernel's process group, which a confined process cannot leave."""
        members = []
        for pid in psutil.pids():
            with suppress(OSError):
                if os.getpgid(pid) == self.pid:
                    members.append(pid)
        return members

    def end(self) -> int | None:
        """Kill the kernel with all that it started, and return its exit status."""
        if self.pid is None:
            return None
        self._say("end")
        status = self._hear()
        if status is None:  # the parent itself was killed
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self.pid = None
        return status

    def close(self) -> None:
        if self.pid is None:
            self.parent.kill()  # nothing to clean up, so do not wait for an import to finish
        self.parent.communicate()

    def _say(self, message: Any) -> None:
        assert self.parent.stdin
        with suppress(BrokenPipeError):  # the next `_hear` tells
            self.parent.stdin.write(json.dumps(message).encode() + b"\n")

    def _hear(self) -> int | None:
        assert self.parent.stdout
        line = self.parent.stdout.readline()
        return int(line) if line else None


Launcher = OrdinaryLauncher | WarmLauncher


def launcher_for(python: Path, folder: Path) -> Launcher:
    return WarmLauncher(python, folder) if sys.platform == "linux" else OrdinaryLauncher(python)


def _font_cache(fallback: Path) -> Path:
    """matplotlib takes seconds to list the fonts, so the list is kept. Only the warm parent writes it."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lab-grader" / "matplotlib"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else fallback
