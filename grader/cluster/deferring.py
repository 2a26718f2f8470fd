"""Stands in for the runner while a cluster does the running. It needs no Dask."""

from collections.abc import Mapping
from pathlib import Path

from grader.execution import r_kernel
from grader.execution.environment import Interpreters
from grader.execution.model import Job, Run
from grader.execution.runner import Runner


class Deferred(Exception):
    """The submission can be scored once this job has run."""

    def __init__(self, key: str, job: Job) -> None:
        super().__init__(key, job)
        self.key, self.job = key, job


class DeferringRunner(Runner):
    """Workers equal this machine, so their runs are stored under its keys, and serve a local grading too."""

    def __init__(
        self, store: Path | None, reuse: bool, interpreters: Interpreters, unstored: Mapping[str, Run]
    ) -> None:
        super().__init__(
            store=store if reuse else None, python=interpreters.python, r_home=interpreters.r_home
        )
        self._unstored = unstored

    def run(self, job: Job) -> Run:
        if job.language == "r" and (reason := r_kernel.why_unavailable(self.interpreters.r_home)):
            return Run(unavailable=reason)
        key = self.key(job)
        if run := self._unstored.get(key) or (self._store and self._store.load(key, job.limits)):
            return run
        raise Deferred(key, job)
