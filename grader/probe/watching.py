"""Reports the outermost library calls, and never lets a failure of the probe reach the student's code."""

import linecache
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from .patching import Call, hidden, intercept, is_students
from .recorder import record

Handler = Callable[[Call], None]
LINE_LENGTH = 300


class _Running(threading.local):
    inside = False  # a watched call or the probe itself is running, so further calls are not the student's
    kept: list[Call] | None = None


running = _Running()


def safely(missed: str, action: Callable[..., Any], *arguments: Any) -> Any:
    """Run a piece of the probe unobserved. If it fails, the record gets a gap and the result is None."""
    was_inside, running.inside = running.inside, True
    try:
        with record.lock, np.errstate(all="ignore"):
            return action(*arguments)
    except Exception as error:
        record.gap(missed, f"{getattr(action, '__name__', '')}: {error!r}")
        return None
    finally:
        running.inside = was_inside


def student_line(call: Call) -> str:
    """The line of the student's code from which a call was reached."""
    frame = call.caller
    while frame and not is_students(frame):
        frame = frame.f_back
    return linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()[:LINE_LENGTH] if frame else ""


def watch(
    owner: Any,
    names: str,
    after: Handler | None,
    *,
    before: Handler | None = None,
    missed: str = "models",
    direct: bool = False,
    keep_inner: bool | Callable[[Call], bool] = False,
) -> None:
    """Call `after(call)` when a function of `owner` returns, unless another watched call made the call.

    `names` are separated by spaces. With `direct`, only calls written by the student count, which suits
    functions that other libraries use for their own ends. `keep_inner` fills `call.inner`, and may be
    a test of the call.
    """

    @hidden
    def around(call: Call) -> Any:
        if running.inside or (direct and not call.by_student):
            call.result = call.run()
            if running.kept is not None:
                call.caller = None  # or the library's frames and all that they hold stay alive
                running.kept.append(call)
            return call.result
        if before:
            safely(missed, before, call)
        keeps = safely(missed, keep_inner, call) if callable(keep_inner) else keep_inner
        running.inside, running.kept = True, call.inner if keeps else None
        try:
            call.result = call.run()
        finally:
            running.inside, running.kept = False, None
        if after:
            record.line = safely("", student_line, call) or ""
            safely(missed, after, call)
            record.line = ""
        return call.result

    for name in names.split():
        intercept(owner, name, around)


def adjust(owner: Any, names: str, change: Handler, *, direct: bool = False) -> None:
    """Let `change(call)` alter the arguments of every call or, with `direct`, of the student's own."""

    @hidden
    def around(call: Call) -> Any:
        if not direct or call.by_student:
            safely("", change, call)
        return call.run()

    for name in names.split():
        intercept(owner, name, around)
