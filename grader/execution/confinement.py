"""Whether this machine can confine a kernel. `kernel/sandbox.py` is what does it."""

import sys
from functools import cache

from grader.language import Message, say


@cache
def why_unconfinable() -> Message | None:
    if sys.platform != "linux":
        return say("execution.not_linux")
    from grader.execution.kernel import sandbox, syscalls

    if sandbox.landlock_version() < 1:
        return say("execution.no_landlock")
    if not syscalls.available():
        return say("execution.no_seccomp")
    return None
