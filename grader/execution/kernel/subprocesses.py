"""Keeps `!commands` and multiprocessing working without a port, a terminal or /dev/shm."""

from __future__ import annotations

import ctypes
import mmap
import multiprocessing
import os
import subprocess
import sys
from typing import Any

from ipykernel import zmqshell

if sys.platform == "linux":  # imported here so that the warm parent does it once
    import _multiprocessing
    import multiprocessing.heap
    import multiprocessing.synchronize

_semaphores: list[mmap.mmap] = []


def adapt(confined: bool) -> None:
    if os.name == "posix":
        os.register_at_fork(after_in_child=_print_to_descriptors)
    if confined:
        zmqshell.system = _system  # type: ignore[attr-defined, assignment]
        multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")  # type: ignore[attr-defined]
        multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
        _semaphore.SEM_VALUE_MAX = _multiprocessing.SemLock.SEM_VALUE_MAX  # type: ignore[attr-defined]
        _multiprocessing.SemLock = _semaphore


def _print_to_descriptors() -> None:
    """The kernel forwards whatever reaches them."""
    sys.stdout, sys.stderr = (os.fdopen(number, "w", buffering=1, closefd=False) for number in (1, 2))


def _system(command: str) -> int:
    with subprocess.Popen(
        command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as process:
        sys.stdout.writelines(process.stdout or ())
    return process.returncode


if sys.platform == "linux":
    _rebuild = _multiprocessing.SemLock._rebuild


def _semaphore(kind: int, value: int, maxvalue: int, name: str = "", unlink: bool = True) -> Any:
    """A semaphore in anonymous memory, which forked workers share. Even a thread pool needs one."""
    memory = mmap.mmap(-1, mmap.PAGESIZE)
    _semaphores.append(memory)
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
    return _rebuild(address, kind, maxvalue, None)
