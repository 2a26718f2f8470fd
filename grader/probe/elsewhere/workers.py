"""Keeps parallel work inside the kernel, where the probe sees it."""

from ..kit import Call, record, when_imported
from ..watching import adjust
from .files import accommodated


def install() -> None:
    when_imported("joblib", lambda joblib: adjust(joblib.Parallel, "__init__", _one_job))
    when_imported("multiprocessing.process", lambda module: adjust(module.BaseProcess, "start", _escaped))


def _one_job(call: Call) -> None:
    jobs = call["n_jobs"]
    if isinstance(jobs, int) and jobs != 1:
        accommodated("workers", f"n_jobs={jobs}", "n_jobs=1")
    call["n_jobs"] = 1


def _escaped(_: Call) -> None:
    record.gap("models", "work was done in another process")
