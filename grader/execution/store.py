"""Finished runs on disk: one file each, named after everything that could change the run but its limits."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from grader.execution.model import CellRun, Job, Limits, Run, Stop
from grader.files import file_digest, write_whole

# What a run took, under the names of the fields of `Limits`.
Usage = dict[str, float]

STOP_AT = {
    "seconds": "timeout",
    "memory_mb": "memory_limit",
    "output_mb": "output_limit",
    "disk_mb": "disk_limit",
    "processes": "process_limit",
}


def key_of(job: Job, environment: str) -> str:
    groups = (job.files, job.data, job.adapters)
    files = [{name: file_digest(path) for name, path in group.items()} for group in groups]
    code = [job.language, list(job.cells.items()), sorted(job.inline), job.uploads, job.chunks]
    parts = [*code, job.before_pandas_3, job.folder, files, environment]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Store:
    """Files are only ever replaced whole, so any number of processes can share the folder."""

    folder: Path

    def save(self, key: str, run: Run, limits: Limits, used: Usage) -> None:
        head = {
            "limits": asdict(limits),
            "used": used,
            "cells": [(number, asdict(cell)) for number, cell in run.cells.items()],
            "stops": [asdict(stop) for stop in run.stops],
            "confined": run.confined,
            "record_size": len(run.record),
        }
        write_whole(self.folder / f"{key}.run", json.dumps(head).encode() + b"\n" + run.record)

    def load(self, key: str, limits: Limits) -> Run | None:
        """The stored run, if running it under `limits` would give the same."""
        try:
            return _run_in((self.folder / f"{key}.run").read_bytes(), limits)
        except (OSError, ValueError, LookupError, TypeError):  # absent or damaged, as by a power cut
            return None


def _run_in(stored: bytes, limits: Limits) -> Run | None:
    line, _, record = stored.partition(b"\n")
    head = json.loads(line)
    if len(record) != head["record_size"] or not _holds_under(limits, head):
        return None
    cells = {number: CellRun.from_dict(cell) for number, cell in head["cells"]}
    return Run(cells, record, tuple(Stop(**stop) for stop in head["stops"]), head["confined"])


def _holds_under(limits: Limits, head: dict[str, Any]) -> bool:
    """A changed limit matters if it stopped the run, or if it is now below what the run took."""
    reasons = {stop["reason"] for stop in head["stops"]}
    return all(
        limit == head["limits"][name] or (STOP_AT[name] not in reasons and head["used"][name] <= limit)
        for name, limit in asdict(limits).items()
    )
