"""What a student typed into a notebook or a script, without its outputs."""

import json
from dataclasses import dataclass
from pathlib import Path

from grader.intake.kinds import head

MAX_TEXT = 50 * 2**20  # characters


@dataclass(frozen=True)
class Source:
    text: str = ""  # code and prose, in order
    code: str = ""
    uploads: str = ""  # what Colab printed on receiving files, which names them


def read_source(path: Path, *, is_json: bool) -> Source:
    """Read what was typed into a file. A damaged notebook gives an empty source."""
    text = head(path, MAX_TEXT)
    if not is_json:
        return Source(text, text)
    try:
        notebook = json.loads(text)
        cells = notebook.get("cells") or notebook["worksheets"][0]["cells"]
        typed = [("".join(cell.get("source") or cell.get("input", "")), cell) for cell in cells]
        printed = [out for source, cell in typed if ".upload(" in source for out in cell.get("outputs", ())]
        return Source(
            "\n".join(source for source, _ in typed),
            "\n".join(source for source, cell in typed if cell["cell_type"] == "code"),
            "\n".join("".join(output.get("text", "")) for output in printed),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Source()
