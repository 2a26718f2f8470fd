"""Reports each statement that fails and where the error arose, and lets the cell go on with the next."""

import ast
import linecache
import re
import sys
import traceback
from types import FrameType
from typing import Any

from .patching import HIDDEN, is_students
from .watching import safely

# Python raises these in the caller's frame, though it is the function that refuses its arguments.
_REFUSED_CALL = re.compile(r"(\w+)[\w.<>]*\(\) (got|takes|missing)")


class Failures:
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.reported: BaseException | None = None
        self.lines_skipped: list[int] = []  # by IPython, at the top of each cell that is running

    def start(self) -> None:
        shell, run_statement = self.shell, self.shell.run_code

        async def run_and_go_on(code: Any, result: Any, **options: Any) -> bool:
            if not await run_statement(code, result, **options):
                return False
            self.report(result.error_in_exec)  # the student may have switched tracebacks off
            return isinstance(result.error_in_exec, MemoryError | SystemExit | KeyboardInterrupt)

        shell.run_code = run_and_go_on
        shell.showtraceback = shell.showsyntaxerror = self._show
        shell.events.register("pre_run_cell", self._enter)
        shell.events.register("post_run_cell", self._leave)

    def _enter(self, cell: Any) -> None:
        source = cell.raw_cell
        self.lines_skipped.append(source[: len(source) - len(source.lstrip())].count("\n"))

    def _leave(self, result: Any) -> None:
        self.report(getattr(result, "error_before_exec", None))
        del self.lines_skipped[-1:]

    def _show(self, raised: Any = None, *_: Any, **__: Any) -> None:
        self.report(raised[1] if isinstance(raised, tuple) else sys.exc_info()[1])

    def report(self, error: BaseException | None) -> None:
        if error is None or error is self.reported:
            return
        self.reported = error
        origin = safely("", self._origin, error) or {}
        content: dict[str, Any] = {
            "ename": type(error).__name__,
            "evalue": safely("", str, error) or "",
            "traceback": [],
        }
        sys.stdout.flush()
        kernel = self.shell.kernel
        kernel.send_response(kernel.iopub_socket, "error", {**content, "origin": origin})

    def _origin(self, error: BaseException) -> dict[str, Any]:
        frames = [at for at in traceback.walk_tb(error.__traceback__) if at[0].f_code.co_filename != HIDDEN]
        own = [index for index, (frame, _) in enumerate(frames) if is_students(frame)]
        if not own:  # the cell could not be parsed
            return {"line": self._line(getattr(error, "lineno", 0) or 0)}
        frame, line = frames[own[-1]]
        called = [each for each, _ in frames[own[-1] + 1 :]]
        quote = linecache.getline(frame.f_code.co_filename, line).strip()
        outermost, first_line = frames[own[0]]
        is_whole_cell = "run_cell_magic" in outermost.f_code.co_names  # as `%%time` runs it
        return {
            "line": 0 if is_whole_cell else self._line(first_line),
            "quote": "" if "get_ipython()" in quote else quote,
            "library": _package(called[0].f_globals.get("__name__")) if called else _refuser(error, frame),
        }

    def _line(self, line: int) -> int:
        """A cell within the cell, as under `%%capture`, begins a line further down."""
        return line and line + sum(self.lines_skipped) + max(len(self.lines_skipped) - 1, 0)


def _package(module: Any) -> str:
    name = str(module or "").partition(".")[0]
    return "" if name in ("__main__", "builtins") else name


def _refuser(error: BaseException, frame: FrameType) -> str:
    """The library that lacks a name or refuses an argument, which Python reports in the student's line."""
    if isinstance(error, ImportError):
        return _package(error.name)
    if isinstance(error, AttributeError):
        return _package(type(getattr(error, "obj", None)).__module__)
    if isinstance(error, TypeError) and (call := _REFUSED_CALL.match(str(error))):
        function = frame.f_globals.get(call[1])
        return _package(getattr(function, "__module__", call[1]))
    return ""


def one_import_each(statements: list[ast.stmt]) -> list[ast.stmt]:
    """`import a, b` as two statements, so that the one is there even if the other is not."""
    apart: list[ast.stmt] = []
    for node in statements:
        if isinstance(node, ast.Import):
            apart += (ast.copy_location(ast.Import([name]), node) for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            apart += (
                ast.copy_location(ast.ImportFrom(node.module, [n], node.level), node) for n in node.names
            )
        else:
            apart.append(node)
    return apart
