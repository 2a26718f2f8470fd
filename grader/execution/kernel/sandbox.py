"""Confines the calling process for good. Linux only; it needs neither root nor user namespaces.

Landlock decides which files can be reached, and `syscalls` closes what Landlock leaves open.
"""

from __future__ import annotations

import ctypes
import os
import resource
import signal
import struct
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from . import syscalls
from .request import Request

_MB = 2**20
_libc = ctypes.CDLL(None, use_errno=True)

# From linux/landlock.h, linux/prctl.h and linux/capability.h.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICE = 1 << 6 | 1 << 11
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}  # how many file rights each knows
SCOPED_SINCE, _SCOPE_SOCKETS_AND_SIGNALS = 6, 3
_SET_PDEATHSIG, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 1, 36, 38
_CAPABILITY_VERSION, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2

_PROGRAM_FOLDERS = ("bin", "sbin", "lib", "lib64", "libexec", "share", "include")
_SYSTEM = """
    /etc/ld.so.cache /etc/localtime /etc/timezone /etc/passwd /etc/group /etc/nsswitch.conf /etc/os-release
    /etc/mime.types /etc/locale.alias /etc/fonts /etc/matplotlibrc /etc/ssl/certs /etc/ssl/openssl.cnf
    /var/cache/fontconfig /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu /sys/fs/cgroup
"""


def landlock_version() -> int:
    """Below 1 where the kernel lacks it or has it switched off."""
    return int(_libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1))


def adopt_orphans() -> None:
    _prctl(_SET_CHILD_SUBREAPER, 1)


def prepare(request: Request) -> None:
    """Work out before the fork what is the same for every kernel."""
    _read_rules(tuple(request["readable"]), tuple(request["hidden"]))
    syscalls.common_filter()


def enter(request: Request) -> None:
    """Call this while the process has one thread: Landlock and seccomp bind only the caller."""
    _prctl(_SET_PDEATHSIG, signal.SIGKILL)
    _set_backstops(request["limits"])
    if version := request["landlock"]:
        _prctl(_SET_NO_NEW_PRIVS, 1)
        _restrict_files(request, version)
        _drop_capabilities()
        syscalls.restrict()


def _set_backstops(limits: dict[str, float]) -> None:
    """The grader's meter enforces the limits. These hold between two of its samples."""
    data = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    tasks = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    for kind, wanted in (
        (resource.RLIMIT_DATA, data + (limits["memory_mb"] + 256) * _MB),  # thread stacks count too
        (resource.RLIMIT_FSIZE, (limits["disk_mb"] + 1) * _MB),
        (resource.RLIMIT_NPROC, tasks + limits["processes"] + 1024),  # counts all of the user's threads
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(kind)[1]
        value = int(wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling))
        resource.setrlimit(kind, (value, value))
    Path("/proc/self/oom_score_adj").write_text("1000")  # if memory runs out, the grader is not the victim


def _restrict_files(request: Request, version: int) -> None:
    everything = (1 << _RIGHTS_BY_VERSION.get(version, 16)) - 1
    scopes = _SCOPE_SOCKETS_AND_SIGNALS if version >= SCOPED_SINCE else 0
    attributes = struct.pack("QQQ", everything, 0, scopes)
    ruleset = _checked(_libc.syscall(_CREATE_RULESET, attributes, ctypes.c_size_t(len(attributes)), 0))
    for path, rights in (
        *_read_rules(tuple(request["readable"]), tuple(request["hidden"])),
        ("/proc/self", _READ_FILE | _READ_DIR),
        (os.devnull, _READ_FILE | _WRITE_FILE),
        (request["writable"], everything & ~_MAKE_DEVICE),
    ):
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:  # gone since it was listed, or not ours to read anyway
            continue
        _checked(_libc.syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0))
        os.close(descriptor)
    _checked(_libc.syscall(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)


@cache
def _read_rules(readable: tuple[str, ...], hidden: tuple[str, ...]) -> list[tuple[str, int]]:
    # Never a whole prefix, nor all of sys.path: either can be a project's folder, with its rubrics.
    prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix}
    paths = [Path(prefix, name) for prefix in prefixes for name in _PROGRAM_FOLDERS]
    sites = [Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    paths += [*sites, Path(sys.prefix, "pyvenv.cfg"), *map(Path, _SYSTEM.split()), *map(Path, readable)]
    roots = {Path(os.path.realpath(path)) for path in paths if os.access(path, os.F_OK)}
    copies = [(site / "grader").resolve() for site in sites]  # any installed grader carries references
    secrets = [*map(Path, hidden), *(copy for copy in copies if copy.exists())]
    return [rule for root in sorted(roots) for rule in _rules_around(root, secrets)]


def _rules_around(path: Path, hidden: list[Path]) -> Iterator[tuple[str, int]]:
    """Landlock can only allow. To hide something inside `path`, allow each of its neighbours."""
    if path in hidden:
        return
    if not any(path in secret.parents for secret in hidden):
        yield str(path), _EXECUTE | _READ_FILE | (_READ_DIR if path.is_dir() else 0)
        return
    yield str(path), _READ_DIR  # imports need the listing
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _rules_around(child, hidden)


def _drop_capabilities() -> None:
    """Root keeps only its right to read other users' files, where the libraries may be installed."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
    held = (ctypes.c_uint32 * 6)()
    _checked(_libc.capget(header, held))
    kept = held[1] & _CAP_DAC_READ_SEARCH
    _checked(_libc.capset(header, struct.pack("6I", kept, kept, 0, 0, 0, 0)))


def _prctl(option: int, value: int) -> None:
    _checked(_libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"cannot confine the kernel: {os.strerror(ctypes.get_errno())}")
    return result
