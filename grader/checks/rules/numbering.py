"""The numbers of headings and captions. One slip gives one finding, however the numbers go on after it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from grader.checks.model import Finding
from grader.document.labels import is_section_name, split_number
from grader.document.model import Document
from grader.document.paragraphs import LOWEST_LEVEL
from grader.language import say
from grader.reading.figures import captions, figures_named
from grader.reading.outline import Heading, headings

Number = tuple[int, ...]

_MOST_OPEN_SERIES = 4


@dataclass
class _Series:
    """One run of numbers. After a slip, both the written number and the right one may be continued."""

    written: int = 0
    right: int = 0
    seen: set[int] = field(default_factory=set)

    def expects(self, number: int) -> bool:
        return number - 1 in (self.written, self.right)

    def take(self, number: int) -> str | None:
        """Count `number`, and name the fault if it is one."""
        fault = None if self.expects(number) else "repeats" if number in self.seen else "skips"
        self.written, self.right = number, self.right + 1 if fault else number
        self.seen.add(number)
        return fault


class _Sections:
    def __init__(self) -> None:
        # A list of numbered headings may stand inside another, so each style has a stack of series.
        self.outer: dict[str, list[_Series]] = defaultdict(list)
        self.inner: dict[Number, _Series] = {}
        self.latest: Number = ()

    def take(self, heading: Heading, in_list: bool) -> str | None:
        """Count a heading, and name any fault. `in_list`: the previous number began a paragraph."""
        number = heading.numbered.number
        if len(number) == 1:
            return self._take_outer(heading, in_list)
        fault = self._take_inner(number)
        return None if in_list and fault == "skips" else fault

    def _take_outer(self, heading: Heading, in_list: bool) -> str | None:
        (number,), style = heading.numbered.number, heading.numbered.style
        if style == "roman" and number == 1 and any(each.written == 8 for each in self.outer["letter"]):
            number, style = 9, "letter"  # `I.` after `H.`
        series = self._series_for(number, style, heading, in_list)
        has_subsections = style == "chapter" or (style != "letter" and not self.outer["chapter"])
        if has_subsections and heading.rank < LOWEST_LEVEL:
            self.inner = {prefix: each for prefix, each in self.inner.items() if prefix[0] != number}
            self.latest = (number,)
        return series.take(number)

    def _series_for(self, number: int, style: str, heading: Heading, in_list: bool) -> _Series:
        """Start a new series for this number, or close those inside the series that it continues."""
        stack = self.outer[style]
        depth = next((d for d in reversed(range(len(stack))) if stack[d].expects(number)), None)
        is_second = bool(stack and stack[-1].written == 1 and heading.opens)
        restarts = number == 1 and style != "chapter" and not is_second
        if not stack or restarts or (in_list and depth is None):
            stack[:] = [*stack[-_MOST_OPEN_SERIES:], _Series(number - 1, number - 1)]
        elif depth is not None:
            del stack[depth + 1 :]
        elif heading.opens:
            del stack[1:]
        return stack[-1]

    def _take_inner(self, number: Number) -> str | None:
        prefix, last = number[:-1], number[-1]
        siblings = self.inner.get(self.latest[: len(prefix)]) if len(self.latest) > len(prefix) else None
        if siblings and prefix != self.latest[: len(prefix)] and last != 1 and siblings.expects(last):
            siblings.take(last)  # `3.1`, `2.2`, `3.3`
            return "skips"
        new = _Series() if self.latest else _Series(last - 1, last - 1)
        self.latest = number
        return self.inner.setdefault(prefix, new).take(last)


def section_numbering(document: Document) -> list[Finding]:
    sections = _Sections()
    findings = []
    start = 0
    for heading in headings(document):
        block, number, title = heading.block, heading.numbered.number, heading.numbered.title
        if not number:
            continue
        in_list = (*number[:-1], number[-1] - 1) in _numbers_in_text(document, start, heading)
        start = heading.index + 1
        if fault := sections.take(heading, in_list):
            written = " ".join(block.text.split()).removesuffix(title).strip(" .:)–—-")
            message = say(f"layout.section_{fault}", number=written)
            findings.append(Finding("section_numbering", message, block.place, block.text))
    return findings


def _numbers_in_text(document: Document, start: int, heading: Heading) -> set[Number]:
    """The numbers above `heading` that may belong to headings which were not recognised as numbered."""
    is_marked = document.format not in ("text", "pdf", "docx") and heading.rank < LOWEST_LEVEL
    is_no_item = len(heading.numbered.number) == 1 and (is_marked or is_section_name(heading.block.text))
    numbers = set()
    for block in document.blocks[start : heading.index]:
        if block.kind == "heading":
            numbers.add(split_number(re.sub(r"(?<=\d)[a-z]\b", "", block.text)).number)  # `Part 3a`
        elif block.kind == "prose" and not is_no_item:
            numbers |= {split_number(line[:80]).number for line in block.text.split("\n")}
    return numbers


def figure_numbering(document: Document) -> list[Finding]:
    # A number may be drawn inside the picture, as its title.
    drawn = figures_named("\n".join(block.text for block in document.code))
    series: dict[tuple[str, Number], _Series] = defaultdict(_Series)
    findings = []
    found = captions(document)
    if len(found) < 2:  # a lone number may be that of a figure quoted from a book
        return []
    for caption in found:
        kind, number = caption.figure
        counter = series[kind, number[:-1]]
        skipped = range(counter.written + 1, number[-1])
        is_filled = bool(skipped) and all((kind, (*number[:-1], each)) in drawn for each in skipped)
        if (fault := counter.take(number[-1])) and not is_filled:
            right = ".".join(map(str, (*number[:-1], counter.right)))
            message = say(f"layout.figure_{fault}", label=caption.label.text, right=right)
            findings.append(Finding("figure_numbering", message, caption.block.place, caption.block.text))
    return findings
