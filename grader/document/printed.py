"""Code and its outputs, as a rendered report prints them."""

import re
from dataclasses import replace

from grader.document.labels import caption_label
from grader.document.model import Block, Output, Place

OUTPUT_PREFIX = re.compile(r" {0,4}(?:##|#>)(?: |$)")
_MOST_OUTPUTS = 200  # of one block, whose outputs are copied each time that it gains one
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_TROUBLE = re.compile(r"(Error)(?: in |:)|Warning(?: in |:| messages?:)|Loading required |Attaching package")


def plain(text: str) -> str:
    """An output as a terminal shows it: no colour codes, and only the last state of a progress bar."""
    lines = _COLOUR.sub("", text).replace("\b", "").split("\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)


def is_marked_as_output(text: str) -> bool:
    return all(OUTPUT_PREFIX.match(line) for line in text.split("\n") if line.strip())


def printed_output(text: str, line: int | None) -> Output:
    if is_marked_as_output(text):
        text = "\n".join(OUTPUT_PREFIX.sub("", each, count=1) for each in text.split("\n"))
    trouble = _TROUBLE.match(text.lstrip())
    # A warning may have results printed straight after it, and `Error: 0.25` is a result.
    if trouble and not re.search(r"\d\.\d", text):
        return Output("error" if trouble[1] else "stderr", text, line=line)
    return Output("text", text, line=line)


def attach(blocks: list[Block], output: Output, place: Place) -> None:
    """Give `output` to the code just above it, past any figure. Hidden code gets an empty block."""
    for index in range(len(blocks) - 1, max(len(blocks) - 8, -1), -1):
        block = blocks[index]
        if block.kind == "code" and len(block.outputs) < _MOST_OUTPUTS:
            blocks[index] = replace(block, outputs=(*block.outputs, output))
            return
        if block.kind not in ("figure", "caption") and not caption_label(block.text):
            break
    blocks.append(Block("code", "", place, outputs=(output,)))


def add_code(blocks: list[Block], text: str, place: Place) -> None:
    """Add a passage of code. Lines that knitr collapsed into it become outputs."""
    lines = text.split("\n")
    collapsed = any(re.match(r"#> |## (?:\[1\]| )", line) for line in lines)
    start = 0
    for end in range(1, len(lines) + 1):
        is_output = collapsed and bool(OUTPUT_PREFIX.match(lines[start]))
        if end == len(lines) or (collapsed and bool(OUTPUT_PREFIX.match(lines[end])) != is_output):
            here, piece = below(place, start), "\n".join(lines[start:end])
            if is_output:
                attach(blocks, printed_output(piece, here.line), here)
            elif piece.strip():
                blocks.append(Block("code", piece, here))
            start = end


def below(place: Place, lines: int) -> Place:
    return place if place.line is None else replace(place, line=place.line + lines)


def table_block(rows: list[tuple[str, ...]], place: Place) -> Block:
    return Block("table", "\n".join("\t".join(row) for row in rows), place, rows=tuple(rows))


def figure_block(address: str, description: str, place: Place) -> Block:
    """A figure's block. Its picture is kept only if the file holds it; nothing is ever fetched."""
    image = address if address.startswith("data:image/") else ""
    return Block("figure", description, place, outputs=(Output("image", image=image),))


def with_caption(figure: Block) -> list[Block]:
    """Alt text that reads `Gambar 1. ...` may be the only caption that a figure has."""
    return [figure, Block("caption", figure.text, figure.place)] if caption_label(figure.text) else [figure]
