"""Measures what a running submission takes of time, memory, disk and processes."""

import os
import time
from contextlib import suppress
from pathlib import Path

import psutil

from grader.execution.launch import Launcher
from grader.execution.scratch import Scratch
from grader.execution.store import Usage

INTERVAL = 0.1
MB = 2**20
_WORKING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Meter:
    """Time is CPU time plus time asleep. Waiting for a core on a busy machine is free."""

    def __init__(self, launcher: Launcher, scratch: Scratch, memory_limit_mb: float) -> None:
        self.launcher, self.scratch, self.memory_limit_mb = launcher, scratch, memory_limit_mb
        self.used: Usage = {"seconds": 0, "memory_mb": 0, "disk_mb": 0, "processes": 0}
        self.last_sample = time.monotonic()
        # What the kernel took before the first cell is not the student's.
        processes = self._processes()
        self.cpu, self.base_memory, _ = _totals(processes)
        self.base_disk = scratch.size()

    def sample(self) -> None:
        processes = self._processes()
        cpu, memory, working = _totals(processes)
        if len(processes) > 1 and memory - self.base_memory > self.memory_limit_mb * MB:
            memory = _memory_shared_once(processes)
        disk = self.scratch.size() + _deleted_but_open(processes)
        self._charge_time(cpu, working)
        for name, value in (
            ("memory_mb", (memory - self.base_memory) / MB),
            ("disk_mb", (disk - self.base_disk) / MB),
            ("processes", len(processes)),
        ):
            self.used[name] = max(self.used[name], value)

    def _charge_time(self, cpu: float, working: bool) -> None:
        now = time.monotonic()
        elapsed = min(now - self.last_sample, 2 * INTERVAL)  # more means that we were held up ourselves
        spent = max(cpu - self.cpu, 0)
        asleep = not working and spent < elapsed / 4
        self.used["seconds"] += elapsed if asleep else spent
        self.cpu, self.last_sample = cpu, now

    def _processes(self) -> list[psutil.Process]:
        processes = []
        for pid in self.launcher.processes():
            with suppress(psutil.Error):
                processes.append(psutil.Process(pid))
        return processes


def _totals(processes: list[psutil.Process]) -> tuple[float, int, bool]:
    """CPU seconds, resident bytes, and whether any process is at work or waiting for its turn."""
    cpu, memory, working = 0.0, 0, False
    for process in processes:
        with suppress(psutil.Error), process.oneshot():
            cpu += sum(process.cpu_times()[:4])  # its own and its ended children's
            memory += process.memory_info().rss
            working |= psutil.LINUX and process.status() in _WORKING  # elsewhere a sleeper is "running"
    return cpu, memory, working


def _memory_shared_once(processes: list[psutil.Process]) -> int:
    """Slower than `rss`, which counts the pages of forked workers once for each."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            try:
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
            except psutil.AccessDenied:
                total += process.memory_info().rss
    return total


def _deleted_but_open(processes: list[psutil.Process]) -> int:
    """Bytes in files that have no name, such as a `TemporaryFile`."""
    sizes = {}
    for process in processes:
        with suppress(OSError), os.scandir(Path("/proc", str(process.pid), "fd")) as descriptors:
            for descriptor in descriptors:
                status = descriptor.stat()
                if status.st_nlink == 0:
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
