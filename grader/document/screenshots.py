"""The text in screenshots, read by RapidOCR where the `ocr` extra is installed.

The reader runs in a process of its own, so a picture that stalls or crashes it costs only its own text.
"""

import base64
import io
import json
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from grader.document.model import Block, Document, Output

MOST_PICTURES = 40  # of one report, counted from its end, where the results are
MOST_PIXELS = 25_000_000
MOST_SECONDS = 240

_OPTIONS = {
    "Global.log_level": "critical",
    "Global.use_cls": False,  # a screenshot is upright
    "Det.limit_type": "max",
    "Det.limit_side_len": 1600,
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
}


def can_read() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


def pasted_pictures(document: Document) -> list[Block]:
    """The pictures that the student put among the prose, unlike the plots that code drew."""
    return [block for block in document.blocks if block.kind == "figure" and block.outputs][-MOST_PICTURES:]


def read_screenshots(document: Document) -> Document:
    """Each picture's text, as the output of an empty piece of code in the picture's place."""
    pictures = [block for block in reversed(pasted_pictures(document)) if block.outputs[0].image]
    texts = _texts([block.outputs[0].image for block in pictures]) if pictures and can_read() else []
    read = zip(pictures, texts, strict=False)
    blocks = [Block("code", "", block.place, outputs=(Output("text", text),)) for block, text in read]
    return replace(document, name=f"{document.name} (pictures)", blocks=tuple(reversed(blocks)))


def _texts(addresses: Sequence[str]) -> list[str]:
    """The text of each picture, for as many as were read within the time limit."""
    call = [sys.executable, "-P", "-m", __name__]
    try:
        given = "\n".join(addresses).encode()
        printed = subprocess.run(
            call, input=given, capture_output=True, timeout=MOST_SECONDS, check=False
        ).stdout
    except subprocess.TimeoutExpired as late:
        printed = late.stdout or b""
    return [json.loads(line) for line in printed.split(b"\n")[:-1] if line.startswith(b'"')]


def _text_of(address: str, engine: Any) -> str:
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))
        found = engine(picture.convert("RGB")) if picture.width * picture.height <= MOST_PIXELS else None
    except Exception:  # it is no picture, or one of a shape that the engine refuses
        return ""
    return _laid_out(found.boxes.tolist(), found.txts) if found and found.txts else ""


def _laid_out(boxes: list[list[list[float]]], texts: Sequence[str]) -> str:
    """Set each text at its own column, so that a table stays one. A box's corners start at the top left."""
    pitch = statistics.median(
        (box[1][0] - box[0][0]) / max(len(text), 1) for box, text in zip(boxes, texts, strict=True)
    )
    rows: list[tuple[float, list[tuple[float, str]]]] = []
    for box, text in sorted(
        zip(boxes, texts, strict=True), key=lambda piece: piece[0][0][1] + piece[0][3][1]
    ):
        (left, top), bottom = box[0], box[3][1]
        if not rows or rows[-1][0] < top:
            rows.append(((top + bottom) / 2, []))
        rows[-1][1].append((left, text))
    lines = []
    for _, pieces in rows:
        line = ""
        for left, text in sorted(pieces):
            line = f"{line}  " * bool(line)
            line = line.ljust(round(left / max(pitch, 1))) + text
        lines.append(line)
    return "\n".join(lines)


def _main() -> None:
    from rapidocr import RapidOCR

    engine = RapidOCR(params=_OPTIONS)
    for address in sys.stdin:
        print(json.dumps(_text_of(address, engine)), flush=True)


if __name__ == "__main__":
    _main()
