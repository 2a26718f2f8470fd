"""A kernel's output messages, which are not trusted: how many are kept, and what they become."""

import json
import re
from collections import Counter
from itertools import groupby
from typing import Any

from grader.document.model import Output
from grader.execution.model import CellError, CellRun

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_OVERWRITTEN = re.compile(r"^[^\n]*\r(?=[^\r\n])", re.M)  # a progress bar's earlier states
_BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
_SHOWN = ("stream", "display_data", "update_display_data", "execute_result", "error")
_ERROR_TEXT = 10_000
_MESSAGE_COST = 16


class OutputBudget:
    """Past the limit, each later cell may still show a little, so one noisy loop hides no result."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.asked = 0
        self.first_cut: int | None = None  # the index of the cell
        self._kept_since_cut: Counter[int] = Counter()
        self._failed: set[int] = set()

    def admit(self, message: dict[str, Any], cell: int) -> bool:
        """Whether to keep the message. Printed text and errors are shortened in place."""
        kind, content = message["msg_type"], message["content"]
        if kind not in _SHOWN:
            return kind in ("status", "clear_output")
        if kind == "error":
            content["evalue"] = str(content["evalue"])[:_ERROR_TEXT]
            content["traceback"] = ["\n".join(content["traceback"])[-_ERROR_TEXT:]]
            if cell not in self._failed:  # that a cell failed is never cut
                self._failed.add(cell)
                return True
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
    """Printed text is joined up, since where a kernel breaks it depends on timing."""
    outputs: list[Output] = []
    error = None
    for is_stream, group in groupby(messages, lambda message: message["output_type"] == "stream"):
        if is_stream:
            outputs += _printed(list(group))
            continue
        for message in group:
            if message["output_type"] == "error":
                error = CellError(_text(message.get("ename")), _text(message.get("evalue")))
                outputs.append(Output("error", f"{error.name}: {error.text}"))
            elif isinstance(message.get("data"), dict):
                outputs += _displayed(message["data"])
    return CellRun(tuple(outputs), error)


def _printed(messages: list[dict[str, Any]]) -> list[Output]:
    outputs = []
    for name in ("stdout", "stderr"):
        text = _text("".join(str(message["text"]) for message in messages if message.get("name") == name))
        if text:
            text = _OVERWRITTEN.sub("", text).replace("\r", "")
            outputs.append(Output("text" if name == "stdout" else "stderr", text))
    return outputs


def _displayed(data: dict[str, Any]) -> list[Output]:
    for kind in ("image/png", "image/jpeg"):
        picture = "".join(_text(data.get(kind)).split())
        if _BASE64.fullmatch(picture):
            return [Output("image", image=f"data:{kind};base64,{picture}")]
    text, html = _text(data.get("text/plain")), _text(data.get("text/html"))
    return [Output("text", text, html)] if text or html else []


def _text(value: Any) -> str:
    return _COLOUR.sub("", value).encode(errors="replace").decode() if isinstance(value, str) else ""
