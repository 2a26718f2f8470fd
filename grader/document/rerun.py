"""A document as it reads after its code has been run again."""

import re
from collections.abc import Mapping
from dataclasses import replace

from grader.document.model import INLINE_VALUE, Block, ChunkOptions, Document, Output

_INDEX = re.compile(r"^ *\[\d+\] ", re.MULTILINE)
_ELEMENT = re.compile(r'"((?:[^"\\]|\\.)*+)"|(\S+)')
_NUMBER = re.compile(r"-?\d[\d.]*(?:e[-+]?\d+)?|NA|NaN|-?Inf")


def with_outputs(document: Document, outputs: Mapping[int, tuple[Output, ...]]) -> Document:
    """Put each cell's new outputs into the document, as its chunk options would show them."""
    blocks: list[Block] = []
    values: list[str] = []
    for block in document.blocks:
        if block.kind != "code":
            blocks.append(_filled(block, values) if values else block)
            values = []
            continue
        produced = outputs.get(block.place.cell or 0, ()) if block.options.run else ()
        if block.options.inline:
            values.append(_inline_value(produced))
        else:
            shown = tuple(output for output in produced if _is_shown(output, block.options))
            saved = tuple(output for output in block.outputs if output.kind == "text")
            blocks.append(replace(block, outputs=shown, saved_outputs=saved))
    return replace(document, blocks=tuple(blocks))


def _is_shown(output: Output, options: ChunkOptions) -> bool:
    if output.kind == "image":
        return options.show_figures
    return output.kind == "error" or options.show_text


def _filled(block: Block, values: list[str]) -> Block:
    def fill(texts: list[str]) -> list[str]:
        remaining = iter(values)
        return [re.sub(INLINE_VALUE, lambda _: next(remaining, INLINE_VALUE), text) for text in texts]

    cells = iter(fill([cell for row in block.rows for cell in row]))
    rows = tuple(tuple(next(cells) for _ in row) for row in block.rows)
    return replace(block, text=fill([block.text])[0], rows=rows)


def _inline_value(outputs: tuple[Output, ...]) -> str:
    """The value as knitr writes it into a sentence: no index, names or quotes, and commas between."""
    text = "".join(output.text for output in outputs if output.kind == "text").strip("\n")
    if not text:
        return INLINE_VALUE
    lines = [line for line in text.split("\n") if not re.match(r"\d* ?Levels:", line)]
    if _INDEX.match(text):
        return _elements(_INDEX.sub("", "\n".join(lines)))
    below_names = " ".join(lines[1::2])
    if len(lines) % 2 == 0 and all(_NUMBER.fullmatch(word) or '"' in word for word in below_names.split()):
        return _elements(below_names)
    python = re.fullmatch(r"np\.\w+\((.*)\)|'(.*)'", text)
    return (python[1] or python[2] or "") if python else " ".join(text.split())


def _elements(printed: str) -> str:
    return ", ".join(quoted or bare for quoted, bare in _ELEMENT.findall(printed))
