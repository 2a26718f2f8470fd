"""The runner's two halves on a cluster: one side keeps the store, and the other runs. Neither needs Dask."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.execution import r_kernel
from grader.execution.model import Job, Limits, Run
from grader.execution.runner import Runner
from grader.execution.store import Store, Usage


@dataclass(frozen=True)
class Delivery:
    run: Run
    used: Usage | None = (
        None  # None when the worker's state may have ended the run, so it is not to be stored
    )


class Deferred(Exception):
    """The submission can be scored once this job has run."""

    def __init__(self, key: str, job: Job) -> None:
        super().__init__(key, job)
        self.key, self.job = key, job


class DeferringRunner(Runner):
    """Workers equal this machine, so their runs are stored under its keys, and serve a local grading too."""

    def __init__(
        self, store: Path | None, reuse: bool, python: Path | None, unstored: Mapping[str, Run]
    ) -> None:
        super().__init__(store=store if reuse else None, python=python)
        self._unstored = unstored

    def run(self, job: Job) -> Run:
        if job.language == "r" and (reason := r_kernel.why_unavailable()):
            return Run(unavailable=reason)
        key = self._key(job)
        if run := self._unstored.get(key) or (self._store and self._store.load(key, job.limits)):
            return run
        raise Deferred(key, job)


@dataclass(frozen=True)
class _Outbox(Store):
    usages: list[Usage] = field(default_factory=list)

    def save(self, key: str, run: Run, limits: Limits, used: Usage) -> None:
        self.usages.append(used)


class DeliveringRunner(Runner):
    """Always confined. What it would store goes back with the run."""

    def __init__(self, python: Path | None) -> None:
        super().__init__(reuse=False, python=python)
        self._store = self._outbox = _Outbox(Path())

    def deliver(self, job: Job) -> Delivery:
        run = self.run(job)
        return Delivery(run, self._outbox.usages.pop() if self._outbox.usages else None)
