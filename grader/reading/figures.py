"""A report's numbered captions, and the figures that its prose mentions."""

import re
from dataclasses import dataclass

from grader.document.labels import FIGURE_NUMBER, Label, caption_label, digits, kind_of, label_pattern
from grader.document.model import Block, Document
from grader.document.paragraphs import is_contents_entry
from grader.document.words import cache_by_course, pattern
from grader.reading.outline import section_of

Figure = tuple[str, tuple[int, ...]]  # its kind of label, and its number

_LONGEST_TITLE = 20  # words; a longer text under the same number explains the figure
_WIDEST_RANGE = 30


@dataclass(frozen=True)
class Caption:
    block: Block
    label: Label

    @property
    def figure(self) -> Figure:
        return self.label.kind, self.label.number


def captions(document: Document) -> list[Caption]:
    """One for each figure. A list of figures and a caption repeated as alt text add none."""
    found: list[Caption] = []
    pictures = 0  # since the last caption; prose and code count for two, since they part two captions
    for block, section in zip(document.blocks, section_of(document), strict=True):
        label = caption_label(block.text) if block.kind == "caption" and section != "contents" else None
        if label is None or label.kind == "table":
            pictures += 1 if block.kind == "figure" else 2
            continue
        caption = Caption(block, label)
        if not (found and _is_same(found[-1], caption, pictures)):
            found.append(caption)
        pictures = 0
    return found


def _is_same(first: Caption, second: Caption, between: int) -> bool:
    if first.figure != second.figure:
        return False
    if second.label.is_part or (between == 0 and len(second.label.title.split()) > _LONGEST_TITLE):
        return True
    return between <= 1 and first.label.title.casefold().split() == second.label.title.casefold().split()


@cache_by_course
def _mention() -> re.Pattern[str]:
    number = rf"{FIGURE_NUMBER}(?!\d)[a-h]?"
    link = rf"\s*(?:,?\s*{pattern('and')}|,|[–-]|{pattern('through')})\s*"
    return re.compile(rf"\b{label_pattern()}(?P<numbers>{number}(?:{link}{number}){{0,30}})")


@cache_by_course
def _number_or_range() -> re.Pattern[str]:
    return re.compile(rf"({FIGURE_NUMBER})(?:\s*(?:[–-]|{pattern('through')})\s*({FIGURE_NUMBER}))?")


def figures_named(text: str) -> set[Figure]:
    """`Gambar 1`, `Gambar 2 dan 3`, `Figures 4-6`."""
    named: set[Figure] = set()
    for mention in _mention().finditer(text):
        for first, last in _number_or_range().findall(mention["numbers"]):
            start, end = digits(first), digits(last or first)
            between = range(start[-1], min(end[-1], start[-1] + _WIDEST_RANGE))
            named |= {(kind_of(mention), n) for n in (start, end, *((*start[:-1], n) for n in between))}
    return named


def mentioned_figures(document: Document) -> set[Figure]:
    named: set[Figure] = set()
    own = {id(caption.block) for caption in captions(document)}
    for block, section in zip(document.blocks, section_of(document), strict=True):
        label = caption_label(block.text) if block.kind == "caption" else None
        if label:
            explains = id(block) not in own and len(label.title.split()) > _LONGEST_TITLE
            named |= figures_named(block.text if explains else label.title)
        elif block.kind in ("prose", "table") and section != "contents":
            named |= figures_named(" ".join(t for t in block.text.split("\n") if not is_contents_entry(t)))
    return named
