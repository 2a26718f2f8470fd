"""What a worker is asked to do. Dask sends these functions by name, so the worker runs its own copy."""

import hashlib
import json
import shutil
import sys
import tempfile
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grader.execution import environment, r_kernel
from grader.execution.confinement import why_unconfinable
from grader.execution.environment import Interpreters
from grader.execution.model import Job, Run
from grader.execution.runner import Runner
from grader.execution.store import Usage
from grader.files import write_whole
from grader.language import Message

Contents = dict[Path, bytes]  # files, by their path on the machine that grades

_thread = threading.local()


@dataclass(frozen=True)
class Machine:
    """All that a run's result depends on."""

    python: str
    packages: frozenset[str]  # `numpy-2.1.0`
    r: str
    grader: str
    unconfinable: Message | None


def describe(interpreters: Interpreters, with_r: bool) -> Machine:
    """A course's own `interpreters` have the same paths on every machine."""
    python = interpreters.python or Path(sys.executable)
    version, packages, probe = json.loads(environment.python_fingerprint(python))
    return Machine(
        version.split()[0],
        frozenset(name.rpartition(".")[0] for name in packages),
        r_kernel.fingerprint(interpreters.r_home) if with_r else "",
        probe + environment.own_fingerprint(),
        why_unconfinable(),
    )


@dataclass(frozen=True)
class Parcel:
    """A job with its files, as no disk is shared."""

    job: Job
    own: Contents
    stock: str  # names the files that many jobs have in common, which a worker is sent once
    interpreters: Interpreters


@dataclass(frozen=True)
class Delivery:
    run: Run
    used: Usage | None = None  # None for a run that is not to be stored


def stock_up(stock: str, common: Contents, dask_worker: Any) -> None:
    _write(common, Path(dask_worker.local_directory, stock))


def clear_stock(stock: str, dask_worker: Any) -> None:
    shutil.rmtree(Path(dask_worker.local_directory, stock), ignore_errors=True)


def run_parcel(parcel: Parcel) -> Delivery:
    from distributed import get_worker

    home = Path(get_worker().local_directory)  # Dask empties it, even after a crash
    with tempfile.TemporaryDirectory(dir=home) as folder:
        _write(parcel.own, Path(folder))

        def here(files: dict[str, Path]) -> dict[str, Path]:
            return {
                name: _place(path, Path(folder) if path in parcel.own else home / parcel.stock)
                for name, path in files.items()
            }

        job = parcel.job
        job = replace(job, files=here(job.files), data=here(job.data), adapters=here(job.adapters))
        return Delivery(*_runner(parcel.interpreters).execute(job))


def _write(files: Contents, folder: Path) -> None:
    for path, content in files.items():
        write_whole(_place(path, folder), content)


def _place(path: Path, folder: Path) -> Path:
    return folder / hashlib.sha256(bytes(path)).hexdigest()


def _runner(interpreters: Interpreters) -> Runner:
    """Each of a worker's threads keeps its kernels warm, and they end with the worker."""
    runners: dict[Interpreters, Runner] = vars(_thread).setdefault("runners", {})
    if interpreters not in runners:
        runners[interpreters] = Runner(python=interpreters.python, r_home=interpreters.r_home)
    return runners[interpreters]
