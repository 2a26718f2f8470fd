"""Bounds the grader's own time on one submission, which no limit on the student's run covers."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfPatience(BaseException):
    """No `Exception`, which a check would take for a fault of its own and go on."""


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """Counts CPU time, so a busy machine changes no result. Only a Unix main thread can be interrupted."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def _give_up(*_: object) -> None:
    raise OutOfPatience
