"""What the comments in a piece of code say."""

from collections.abc import Iterator
from dataclasses import replace

from grader.document.code import code_likeness, without_comments
from grader.document.model import Block, Place

_NOT_WRITTEN = ("#>", "#|", "#!")  # pasted output, a chunk's options, the interpreter


def read_comments(block: Block) -> Iterator[tuple[str, Place]]:
    """Each comment's words, without code that was commented out."""
    lines = zip(block.text.split("\n"), without_comments(block.text).split("\n"), strict=True)
    for offset, (line, code) in enumerate(lines):
        comment = line[len(code) :]
        text = comment.lstrip("#' \t").rstrip()
        if text and not comment.startswith(_NOT_WRITTEN) and code_likeness(text) != "code":
            yield text, replace(block.place, line=block.place.line and block.place.line + offset)
