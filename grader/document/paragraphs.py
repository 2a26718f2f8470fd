"""Headings and captions that were typed as ordinary paragraphs."""

import re
from dataclasses import replace
from itertools import pairwise

from grader.document.labels import (
    Numbered,
    caption_label,
    heading_level,
    is_section_name,
    is_title,
    split_number,
)
from grader.document.model import Block
from grader.document.printed import below

LOWEST_LEVEL = 6

_ITEM = re.compile(r"\s*(?:\d{1,2}|[A-Z]|[IVX]+)[.)](?!\d)")
_LEADER = re.compile(r"(?:\. ?){4}\s*\w{1,4}\s*$|…\s*\d+\s*$|\t\d+\s*$")


def recognise_structure(blocks: list[Block]) -> list[Block]:
    pieces = [piece for block in blocks for piece in _split(block)]
    found = [_classify(pieces, index) for index in range(len(pieces))]
    guessed = [
        before.kind == "prose" and after.kind == "heading"
        for before, after in zip(pieces, found, strict=True)
    ]
    return _join_chapter_titles(_nest(found, guessed))


def is_contents_entry(line: str) -> bool:
    return bool(_LEADER.search(line[-40:]))


def _split(block: Block) -> list[Block]:
    """Cut a paragraph at lines that are surely headings or captions."""
    lines = block.text.split("\n")
    if block.kind != "prose" or len(lines) == 1:
        return [block]
    cuts = {0, len(lines)}
    for index, line in enumerate(lines):
        starts_afresh = index == 0 or index in cuts or lines[index - 1].rstrip().endswith((".", ":", "?"))
        ends = index + 1 == len(lines) or not lines[index + 1].lstrip()[:1].islower()
        listed = _ITEM.match(line) and (index > 0 or _ITEM.match(lines[1]) or not is_section_name(line))
        if starts_afresh and ends and not listed and (heading_level(line) or caption_label(line)):
            cuts |= {index, index + 1}
    ordered = sorted(cuts)
    return [
        replace(block, text="\n".join(lines[start:end]), place=below(block.place, start))
        for start, end in pairwise(ordered)
    ]


def _classify(blocks: list[Block], index: int) -> Block:
    block = blocks[index]
    if block.kind not in ("prose", "heading", "caption"):
        return block
    if is_contents_entry(block.text):
        return replace(block, kind="prose", level=0)
    if caption_label(block.text):
        return replace(block, kind="caption", level=0)
    level = heading_level(block.text) if block.kind == "prose" and "\n" not in block.text else 0
    if level and not _is_list_item(blocks, index):
        return replace(block, kind="heading", text=" ".join(block.text.split()), level=level)
    return block


def _is_list_item(blocks: list[Block], index: int) -> bool:
    """`2. Akson` is a heading only when no item of the same list stands next to it."""
    if not _ITEM.match(blocks[index].text):
        return False
    own = split_number(blocks[index].text)
    for step in (-1, 1):
        if 0 <= index + step < len(blocks) and blocks[index + step].kind == "prose":
            text = blocks[index + step].text
            other = split_number(text[:80])
            if other.style == own.style and other.number == (own.number[0] + step,):
                return True
            if step < 0 and re.search(r": *1\. ", text[:80]):  # `Dosen: 1. ...`
                return own.number == (2,)
    return False


def _nest(blocks: list[Block], guessed: list[bool]) -> list[Block]:
    """Put guessed headings below all others when they are a list inside a section, or a mere `Hasil:`."""
    numbers = {i: split_number(block.text) for i, block in enumerate(blocks) if block.kind == "heading"}
    has_others = any(heading.number or not guessed[index] for index, heading in numbers.items())
    nested = list(blocks)
    outer: Numbered | None = None
    inner = 0
    for index, heading in numbers.items():
        text = blocks[index].text
        if heading.style == "none":
            is_inner = text.endswith(":") or (has_others and not text.isupper())
        elif len(heading.number) > 1:
            is_inner, inner = False, 0
        else:
            is_inner = outer is not None and _is_inside(heading, outer, inner) and not is_section_name(text)
            outer, inner = (outer, heading.number[0]) if is_inner else (heading, 0)
        if is_inner and guessed[index]:
            nested[index] = replace(blocks[index], level=LOWEST_LEVEL)
    return nested


def _is_inside(heading: Numbered, outer: Numbered, inner: int) -> bool:
    if heading.style == "chapter":
        return False
    return heading.style != outer.style or heading.number[0] == inner + 1 or heading.number < outer.number


def _join_chapter_titles(blocks: list[Block]) -> list[Block]:
    """`BAB I` and `PENDAHULUAN` on the next line are one heading."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        if (
            last
            and last.kind == "heading"
            and block.kind in ("heading", "prose")
            and not split_number(last.text).title
            and split_number(block.text[:80]).style == "none"
            and is_title(block.text)
        ):
            joined[-1] = replace(last, text=f"{last.text} {block.text}")
        else:
            joined.append(block)
    return joined
