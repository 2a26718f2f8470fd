"""Keeps signals inside a submission before Linux 6.12, where Landlock cannot.

A submission must still be able to stop its own workers, so seccomp has the warm parent judge each call.
"""

from __future__ import annotations

import errno
import fcntl
import os
import select
import socket
import struct
from contextlib import suppress
from typing import IO

from . import sandbox, syscalls

# From linux/seccomp.h.
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_CALL = struct.Struct("=Q24xi44x")  # its id and its first argument
_VERDICT = struct.Struct("=QqiI")


class Referee:
    """Made before the fork. The kernel calls `submit`, and the parent `judge_until`."""

    def __init__(self, landlock: int) -> None:
        self.needed = 0 < landlock < sandbox.SCOPED_SINCE
        self.parents_end, self.kernels_end = socket.socketpair()

    def submit(self) -> None:
        with self.parents_end, self.kernels_end:
            if self.needed and (listener := syscalls.restrict_signals()) is not None:
                socket.send_fds(self.kernels_end, [b"."], [listener])
                os.close(listener)

    def judge_until(self, readable: IO[bytes], group: int) -> None:
        self.kernels_end.close()
        with self.parents_end:
            listeners = socket.recv_fds(self.parents_end, 1, 1)[1]
        for listener in listeners:
            poller = select.poll()
            poller.register(readable, select.POLLIN)
            poller.register(listener, select.POLLIN)
            while poller.poll() == [(listener, select.POLLIN)]:
                with suppress(FileNotFoundError):  # the caller has died meanwhile
                    _judge(listener, group)
            os.close(listener)


def _judge(listener: int, group: int) -> None:
    call, target = _CALL.unpack(fcntl.ioctl(listener, _RECEIVE, bytes(_CALL.size)))
    try:
        allowed = target in (0, -group) or (target > 0 and os.getpgid(target) == group)
        error = 0 if allowed else errno.EPERM
    except ProcessLookupError:
        error = errno.ESRCH
    fcntl.ioctl(listener, _SEND, _VERDICT.pack(call, 0, -error, 0 if error else _CONTINUE))
