"""A kernel's output messages, which are not trusted: how many are kept, and what they become."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from grader.document.model import Output
from grader.document.notebook import read_output
from grader.execution.model import CellError, CellRun

_SHOWN = ("stream", "display_data", "update_display_data", "execute_result", "error")
_ERROR_TEXT = 10_000
_MESSAGE_COST = 16
_QUOTED = 300
MOST_ERRORS = 100  # that are kept of one cell


class OutputBudget:
    """Past the limit, each later cell may still show a little, so one noisy loop hides no result."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.asked = 0
        self.first_cut: int | None = None  # the index of the cell
        self._kept_since_cut: Counter[int] = Counter()
        self._errors: Counter[int] = Counter()

    def admit(self, message: dict[str, Any], cell: int) -> bool:
        """Whether to keep the message. Printed text and errors are shortened in place."""
        kind, content = message["msg_type"], message["content"]
        if kind not in _SHOWN:
            return kind in ("status", "clear_output")
        if kind == "error":
            content["evalue"] = str(content["evalue"])[:_ERROR_TEXT]
            content["traceback"] = []
            self._errors[cell] += 1
            if self._errors[cell] == 1:  # that a cell failed is never cut
                return True
            content["evalue"] = content["evalue"][:_QUOTED]
            return self._errors[cell] <= MOST_ERRORS
        size = _MESSAGE_COST + len(content["text"] if kind == "stream" else json.dumps(content))
        room = self._room(cell)
        self.asked += size
        if self.first_cut is not None:
            self._kept_since_cut[cell] += min(size, room)
        if size <= room:
            return True
        if self.first_cut is None:
            self.first_cut = cell
        if kind == "stream":  # at a line's end, because half a number is another number
            content["text"] = content["text"][: content["text"].rfind("\n", 0, room) + 1]
            return bool(content["text"])
        return False

    def _room(self, cell: int) -> int:
        if self.first_cut is None:
            return self.limit - self.asked
        if cell == self.first_cut:
            return 0
        kept = self._kept_since_cut
        return min(self.limit // 50 - kept[cell], self.limit // 5 - kept.total())


def cell_run(messages: list[dict[str, Any]]) -> CellRun:
    """Of several errors only the first is among the outputs, as the others mostly follow from it."""
    outputs: list[Output] = []
    errors: list[CellError] = []
    for message in _with_streams_joined(messages):
        with suppress(AttributeError, TypeError):  # a shape that no kernel sends
            if not (output := read_output(message)):
                continue
            if not (output.kind == "error" and errors):
                outputs.append(output)
            if output.kind == "error":
                errors.append(_error(output.text, message.get("origin")))
    return CellRun(tuple(outputs), tuple(errors))


def _error(shown: str, origin: Any) -> CellError:
    name, _, text = shown.partition(": ")
    origin = origin if isinstance(origin, dict) else {}
    line = origin["line"] if isinstance(origin.get("line"), int) else 0
    quote, library = (str(origin.get(key) or "")[:_QUOTED] for key in ("quote", "library"))
    return CellError(name, text, line, quote, library, origin.get("is_allowed") is True)


def _with_streams_joined(messages: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Where a kernel breaks printed text, and how it interleaves the two streams, depends on timing."""
    for is_stream, group in groupby(messages, lambda message: message["output_type"] == "stream"):
        if not is_stream:
            yield from group
            continue
        pieces = list(group)
        for name in ("stdout", "stderr"):
            if text := "".join(str(piece["text"]) for piece in pieces if piece.get("name") == name):
                yield {"output_type": "stream", "name": name, "text": text}
