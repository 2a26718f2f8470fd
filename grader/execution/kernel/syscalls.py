"""The seccomp filter: the system calls that would reach past Landlock, compiled by libseccomp."""

from __future__ import annotations

import ctypes
import errno
import os
import socket
import struct
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

# From seccomp.h and linux/prctl.h.
_ALLOW, _ERRNO, _NOTIFY = 0x7FFF0000, 0x00050000, 0x7FC00000
_NOT_EQUAL, _MASKED_EQUAL = 1, 7
_GET_SECCOMP, _SET_MODE_FILTER, _NEW_LISTENER = 21, 1, 8
_INT = 0xFFFFFFFF  # Linux ignores the upper half of an int argument, so a comparison must too

_REFUSED = """
    connect truncate shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl
    mq_open mq_unlink add_key keyctl request_key unshare setns mount bpf perf_event_open userfaultfd
    ptrace process_vm_readv process_vm_writev open_by_handle_at fanotify_init inotify_add_watch syslog
    tkill ioprio_set migrate_pages move_pages
"""
_UNSUPPORTED = "fallocate setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
# These succeed and do nothing. Landlock does not guard a file's mode, owner or times, yet copying a file
# sets them. A process that cannot leave its group is killed with it. Threads set their own scheduling with
# the calls that could slow another process.
_IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat setsid setpgid
    setpriority sched_setaffinity sched_setscheduler sched_setparam sched_setattr
"""
# Calls added since Linux 5.1, io_uring among them, have one number on every architecture. Programs cope
# with their absence, so all are absent but pidfd_open, clone3, close_range and faccessat2.
_RECENT = set(range(424, 512)) - {434, 435, 436, 439}
_SET_OWNER_FCNTLS = (8, 15)  # F_SETOWN and F_SETOWN_EX have signals sent to another process
_SET_OWNER_IOCTLS = (0x8901, 0x8902)
_SET_FLAGS_IOCTLS = (0x40086602, 0x401C5820)  # chattr, which works on a file opened for reading


class _Condition(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("comparison", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


class _Rule(NamedTuple):
    call: str | int
    action: int = _ERRNO | errno.EPERM
    conditions: tuple[_Condition, ...] = ()


def _when_not(call: str, argument: int, value: int) -> _Rule:
    return _Rule(call, conditions=(_Condition(argument, _NOT_EQUAL, value),))


def _when(call: str, argument: int, value: int, mask: int = _INT) -> _Rule:
    return _Rule(call, conditions=(_Condition(argument, _MASKED_EQUAL, mask, value),))


def _common_rules() -> Iterator[_Rule]:
    yield from (_Rule(call) for call in _REFUSED.split())
    yield from (_Rule(call, _ERRNO | errno.EOPNOTSUPP) for call in _UNSUPPORTED.split())
    yield from (_Rule(call, _ERRNO | 0) for call in _IGNORED.split())
    yield from (_Rule(number, _ERRNO | errno.ENOSYS) for number in sorted(_RECENT))
    yield _when_not("prlimit64", 0, 0)  # another process's limits
    # The kernel listens on local stream sockets. A datagram socket could send without connecting.
    for call in ("socket", "socketpair"):
        yield _when_not(call, 0, socket.AF_UNIX)
        yield from (_when(call, 1, kind, 0xF) for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW))
    # Before its third version, Landlock lets a file that is not opened for writing be emptied.
    for call, argument in (("open", 1), ("openat", 2)):
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            yield _when(call, argument, os.O_TRUNC | mode, os.O_TRUNC | os.O_ACCMODE)
    yield from (_when("fcntl", 1, command) for command in _SET_OWNER_FCNTLS)
    yield from (_when("ioctl", 1, command) for command in (*_SET_OWNER_IOCTLS, *_SET_FLAGS_IOCTLS))


def _signal_rules() -> Iterator[_Rule]:
    for call in ("kill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"):
        yield _when_not(call, 0, os.getpid())


def available() -> bool:
    try:
        _library()
    except OSError:
        return False
    return bool(ctypes.CDLL(None).prctl(_GET_SECCOMP) >= 0)


def restrict() -> None:
    _load(common_filter())


def restrict_signals() -> int | None:
    """Returns a descriptor on which each signal to another process waits for a verdict."""
    try:
        return _load(_compiled(rule._replace(action=_NOTIFY) for rule in _signal_rules()), _NEW_LISTENER)
    except OSError:  # a process can have one listener, and some containers take it: refuse them all
        _load(_compiled(_signal_rules()))
        return None


@cache
def common_filter() -> bytes:
    return _compiled(_common_rules())


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    return library


def _compiled(rules: Iterator[_Rule]) -> bytes:
    """libseccomp also refuses the calls of any other architecture, such as 32-bit ones."""
    library = _library()
    context = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    for call, action, conditions in rules:
        number = call if isinstance(call, int) else library.seccomp_syscall_resolve_name(call.encode())
        array = (_Condition * len(conditions))(*conditions)
        if library.seccomp_rule_add_array(context, action, number, len(conditions), array):
            raise OSError(f"cannot confine the kernel: libseccomp refuses the rule for {call}")
    reading, writing = os.pipe()  # a filter has at most 32 KiB, which a pipe holds
    library.seccomp_export_bpf(context, writing)
    library.seccomp_release(context)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        return pipe.read()


def _load(program: bytes, flags: int = 0) -> int:
    instructions = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    seccomp = _library().seccomp_syscall_resolve_name(b"seccomp")
    result: int = ctypes.CDLL(None).syscall(seccomp, _SET_MODE_FILTER, flags, header)
    if result < 0:
        raise OSError("cannot confine the kernel: Linux refuses the seccomp filter")
    return result
