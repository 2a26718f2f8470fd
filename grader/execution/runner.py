"""The way in: give a job, get its run, from the store if it is there."""

import shutil
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Self

from grader.execution import environment, r_kernel
from grader.execution.confinement import landlock_version, why_unconfinable
from grader.execution.kernel.libraries import used_by
from grader.execution.kernel.request import Request
from grader.execution.model import Job, Run
from grader.execution.scratch import Scratch, private_folder, scratch_for
from grader.execution.store import Store, Usage, key_of
from grader.files import BUNDLED_COURSE
from grader.language import Message, say

if TYPE_CHECKING:
    from grader.execution.launch import Launcher

_FULL_DISK_BYTES = 2**20


class Runner:
    """Runs one job at a time. Nothing starts until a job is not in the store.

    `python` is a course's own interpreter, which needs ipykernel and numpy, and `r_home` its own R. `hidden`
    are folders that stay unreadable even if they lie among the installed libraries.
    """

    def __init__(
        self,
        *,
        store: Path | None = None,
        reuse: bool = True,
        confine: bool = True,
        python: Path | None = None,
        r_home: Path | None = None,
        hidden: Iterable[Path] = (),
    ) -> None:
        self.interpreters = environment.Interpreters(python, r_home)
        self._store = Store(store) if store else None
        self._reuse, self._confine = reuse, confine
        self._python = (python or Path(sys.executable)).absolute()  # resolving would leave its environment
        self._hidden = [BUNDLED_COURSE, environment.PACKAGE, *hidden, *([store] if store else [])]
        self._started: dict[str, tuple[Launcher, Path]] = {}
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._started.clear()
        self._cleanup.close()

    def warm_up(self, python_code: str) -> None:
        """Returns at once, while the libraries that the code uses are imported for a job to come."""
        launcher, _ = self._launcher("python")
        launcher.warm_up(used_by(python_code))

    def stored(self, job: Job) -> Run | None:
        if not (self._store and self._reuse) or self._why_unavailable(job):
            return None
        return self._store.load(self.key(job), job.limits)

    def run(self, job: Job) -> Run:
        if reason := self._why_unavailable(job):
            return Run(unavailable=reason)
        if run := self.stored(job):
            return run
        key = self.key(job) if self._store else ""
        run, used = self.execute(job)
        if self._store and used is not None:
            with suppress(OSError):  # it will only be run again
                self._store.save(key, run, job.limits, used)
        return run

    def execute(self, job: Job) -> tuple[Run, Usage | None]:
        """A fresh run and what it took, which is None for one that the machine's state may have ended."""
        if reason := self._why_unavailable(job):
            return Run(unavailable=reason), None
        try:
            return self._execute(job)
        except BaseException:
            self.close()  # the next job starts afresh
            raise

    def _execute(self, job: Job) -> tuple[Run, Usage | None]:
        from grader.execution.launch import StartError

        launcher, folder = self._launcher(job.language)
        try:
            with scratch_for(job, folder) as scratch:
                launcher.prepare(self._request(job, scratch))
                from grader.execution.driver import execute  # slow, so done while the parent warms up

                outcome = execute(job, launcher, scratch, self._confine)
                if shutil.disk_usage(folder).free < _FULL_DISK_BYTES:
                    return Run(unavailable=say("execution.disk_full", folder=str(folder.parent))), None
        except StartError as error:
            self.close()
            last_line = str(error).strip().rpartition("\n")[2]
            return Run(unavailable=say("execution.no_kernel", reason=last_line or "-")), None
        if not outcome.repeatable:
            self.close()  # whatever killed the kernel may have killed its parent
        return outcome.run, outcome.used if outcome.repeatable else None

    def _launcher(self, language: str) -> tuple["Launcher", Path]:
        """One for each language, so that R's locale and signal handlers never reach a Python kernel."""
        from grader.execution.launch import launcher_for

        if language not in self._started:
            folder = Path(self._cleanup.enter_context(private_folder()))
            launcher = launcher_for(self._python, folder)
            self._cleanup.callback(launcher.close)
            self._started[language] = launcher, folder
        return self._started[language]

    def _request(self, job: Job, scratch: Scratch) -> Request:
        r = r_kernel.installation(self.interpreters.r_home) if job.language == "r" else None
        readable = r.readable_paths if r else [environment.PROBE, environment.KERNEL]
        return Request(
            command=r.command(scratch.connection, scratch.settings) if r else [],
            embedded_r=r.embedding() if r else {},
            libraries=(r_kernel.used_by if r else used_by)(
                "\n".join([*job.cells.values(), "knitr" * bool(job.chunks)])
            ),
            connection=str(scratch.connection),
            settings=str(scratch.settings),
            log=scratch.log.name,
            cwd=str(scratch.cwd),
            variables=environment.variables(self._python, scratch.home, r.program_folders if r else ()),
            limits=asdict(job.limits),
            landlock=landlock_version() if self._confine else 0,
            writable=str(scratch.root),
            readable=[str(path) for path in readable],
            hidden=[str(path.resolve()) for path in self._hidden],
        )

    def _why_unavailable(self, job: Job) -> Message | None:
        if self._confine and (reason := why_unconfinable()):
            return reason
        return r_kernel.why_unavailable(self.interpreters.r_home) if job.language == "r" else None

    def key(self, job: Job) -> str:
        if job.language == "r":
            kernel = r_kernel.fingerprint(self.interpreters.r_home)
        else:
            kernel = environment.python_fingerprint(self._python)
        return key_of(job, f"{kernel} {environment.own_fingerprint()} {self._confine}")
