"""Whether this machine can confine a kernel. `kernel/sandbox.py` is what does it."""

import sys
from functools import cache

from grader.execution.kernel import syscalls
from grader.language import Message, say


def landlock_version() -> int:
    from grader.execution.kernel import sandbox  # which imports on Linux only

    return sandbox.landlock_version()


@cache
def why_unconfinable() -> Message | None:
    if sys.platform != "linux":
        return say("execution.not_linux")
    if landlock_version() < 1:
        return say("execution.no_landlock")
    return None if syscalls.available() else say("execution.no_seccomp")
