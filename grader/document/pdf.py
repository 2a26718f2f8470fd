"""PDFs: pages of lines, put back together as paragraphs, code and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import pypdfium2

from grader.document.labels import caption_label, heading_level, is_title, split_number
from grader.document.limits import MOST_PAGES
from grader.document.model import Block, Place, UnreadableError
from grader.document.pdf_page import PageLine, picture_address, read_page
from grader.document.printed import figure_block
from grader.document.screenshots import MOST_PICTURES, can_read
from grader.document.text import Line, read_lines
from grader.document.words import pattern
from grader.language import say

_MARGIN = 0.12  # of the page's height, where headers and footers stand
_HEADING_SIZE = 1.15  # of the body's
_NEXT_COLUMN = 40  # points back up the page
_NUMBERS = re.compile(r"-?\d+(?:[.,]\d+)?(?: +-?\d+(?:[.,]\d+)?)*")
_ITEM = re.compile(r"(?:\w{1,2}[.)]|\[\d+\]|[•●§–-]) ")


def read_pdf(data: bytes, name: str) -> list[Block]:
    try:
        with pypdfium2.PdfDocument(data) as document:
            return _read(document, name)
    except pypdfium2.PdfiumError as error:
        raise UnreadableError(say("document.not_pdf", name=name)) from error


def _read(document: Any, name: str) -> list[Block]:
    if len(document) > MOST_PAGES:
        raise UnreadableError(say("document.too_many_pages", name=name, limit=MOST_PAGES))
    pages = [(read_page(page), page.get_height()) for page in document]
    lines = [(number, line) for number, page in enumerate(_without_furniture(pages), 1) for line in page]
    if not any(line.text for _, line in lines):
        raise UnreadableError(say("document.no_text", name=name))
    blocks = read_lines(list(_Flow(_mend_words(lines), name).items()))
    # Unpacking pictures is slow, and a report that prints its outputs needs no screenshots.
    if can_read() and not any(output.text for block in blocks for output in block.outputs):
        pictures = [(at + 1, page, line) for at, (page, line) in enumerate(lines) if not line.text]
        found = {
            at: picture_address(document[page - 1], line) for at, page, line in pictures[-MOST_PICTURES:]
        }
        blocks = [
            figure_block(found.get(b.place.line or 0, ""), "", b.place) if b.kind == "figure" else b
            for b in blocks
        ]
    # Wide gaps have served to find the tables. In a justified paragraph they mean nothing.
    return [b if b.kind == "code" else replace(b, text=re.sub(" +", " ", b.text)) for b in blocks]


def _without_furniture(pages: list[tuple[list[PageLine], float]]) -> Iterator[list[PageLine]]:
    """Drop page numbers, and what stands at the same height in the margin of most pages."""

    def key(line: PageLine, height: float) -> tuple[str, int] | None:
        in_margin = not _MARGIN * height < line.box.bottom < (1 - _MARGIN) * height
        is_content = line.fixed_width or heading_level(line.text) or caption_label(line.text)
        return (
            (re.sub(r"\d+", "0", line.text), round(line.box.bottom / 5))
            if in_margin and not is_content
            else None
        )

    page_number = re.compile(
        rf"(?:{pattern('page')}\.? )?[-– ]*(?:0|[ivx]{{1,5}})[-– ]*(?:(?:/|{pattern('page')}) ?0)?"
    )
    repeats = Counter(each for lines, height in pages for each in {key(line, height) for line in lines})
    for lines, height in pages:
        keys = (key(line, height) for line in lines)
        yield [
            line
            for line, each in zip(lines, keys, strict=True)
            if not (each and (page_number.fullmatch(each[0]) or repeats[each] >= max(2, len(pages) / 3)))
        ]


def _mend_words(lines: list[tuple[int, PageLine]]) -> list[tuple[int, PageLine]]:
    """Move the start of a broken word down to its end. `rata-rata` and `K-Means` keep their hyphens."""
    for index, ((page, line), (next_page, following)) in enumerate(pairwise(list(lines))):
        line = lines[index][1]
        if line.text.endswith("\xad"):
            rest, _, start = line.text[:-1].rpartition(" ")
            is_syllable = following.text[:1].islower() and not following.text.startswith(start.lower())
            joined = start + "-" * (not is_syllable or len(start) < 2) + following.text
            if rest and following.text:
                lines[index] = page, replace(line, text=rest)
                lines[index + 1] = next_page, replace(following, text=joined)
    return [(page, replace(line, text=line.text.replace("\xad", "-"))) for page, line in lines]


def _is_axis(text: str) -> bool:
    """Whether a line looks like a plot's axis: one number, or numbers at even steps."""
    if not _NUMBERS.fullmatch(text):
        return False
    values = [float(word.replace(",", ".")) for word in text.split()]
    steps = {round(after - before, 6) for before, after in pairwise(values)}
    return len(values) == 1 or (len(values) > 2 and len(steps) == 1 and 0 not in steps)


class _Flow:
    """Finds where paragraphs start, from the gaps between lines and where they end."""

    def __init__(self, lines: list[tuple[int, PageLine]], name: str) -> None:
        self.lines, self.name = lines, name
        prose = [line for _, line in lines if line.text and not line.fixed_width]
        self.has_prose = bool(prose)  # a report may be set wholly in a typewriter font
        prose = prose or [line for _, line in lines if line.text]
        sizes: Counter[float] = Counter()
        for line in prose:
            sizes[line.size] += len(line.text)
        self.size = sizes.most_common(1)[0][0]
        self.larger = sorted((size for size in sizes if size > _HEADING_SIZE * self.size), reverse=True)
        self.right = sorted(line.box.right for line in prose)[len(prose) * 9 // 10]
        self.left = min((line.box.left for _, line in lines if line.fixed_width), default=0)
        gaps = Counter(round(a.baseline - b.baseline) for a, b in pairwise(prose) if self._is_full(a, b))
        self.leading = max((gap for gap in gaps if gap > 0), key=gaps.__getitem__, default=1.4 * self.size)

    def _is_full(self, line: PageLine, following: PageLine) -> bool:
        """Whether the next word would not have fitted, so that the line was wrapped."""
        word = following.text.partition(" ")[0]
        return line.box.right + (len(word) + 2) * 0.6 * line.size >= self.right

    def items(self) -> Iterator[Line | Block]:
        heading: Block | None = None
        turned = False  # the page or the column turned inside this paragraph
        for index, (page, line) in enumerate(self.lines):
            place = Place(self.name, line=index + 1, page=page)
            previous_page, previous = self.lines[max(index - 1, 0)]
            is_turn = page != previous_page or line.baseline > previous.baseline + _NEXT_COLUMN
            turned |= is_turn
            starts = self._starts_paragraph(previous, line, not is_turn)
            starts |= turned and previous.text.endswith(".")
            turned &= not starts
            level = self._level(line)
            is_close = 0 < previous.baseline - line.baseline < 1.6 * line.size
            if heading and line.size == previous.size and is_close and not split_number(line.text).number:
                heading = replace(heading, text=f"{heading.text} {line.text}")
                continue
            if heading:
                yield heading
            heading = Block("heading", " ".join(line.text.split()), place, level) if level else None
            if not line.text:
                yield figure_block("", "", place)
            elif not heading and not self._is_tick(previous, line, starts):
                yield Line(self._indent(line) + line.text, place, line.fixed_width and self.has_prose, starts)
        if heading:
            yield heading

    def _level(self, line: PageLine) -> int:
        is_worded = is_title(split_number(line.text).title or line.text) and not line.fixed_width
        return self.larger.index(line.size) + 1 if line.size in self.larger and is_worded else 0

    def _is_tick(self, previous: PageLine, line: PageLine, starts: bool) -> bool:
        is_row = (
            " " in line.text and line.size >= self.size and previous.text.count("  ") == line.text.count("  ")
        )
        return starts and not line.fixed_width and not is_row and _is_axis(line.text)

    def _indent(self, line: PageLine) -> str:
        if not line.fixed_width or line.text.startswith("##"):
            return ""
        pitch = max((line.box.right - line.box.left) / len(line.text), 1)
        return " " * min(round((line.box.left - self.left) / pitch), 80)

    def _starts_paragraph(self, previous: PageLine, line: PageLine, same_page: bool) -> bool:
        is_apart = same_page and not 0 < previous.baseline - line.baseline <= 1.25 * self.leading
        restyled = (previous.fixed_width, previous.bold) != (line.fixed_width, line.bold)
        if not previous.text or is_apart or abs(previous.size - line.size) > 1.5:
            return True
        if line.text[:1].islower() and not _ITEM.match(line.text):
            return False
        ends = previous.text.endswith((".", ":")) and (
            _ITEM.match(line.text) or line.box.left > previous.box.left + 10
        )
        return restyled or bool(ends) or not self._is_full(previous, line)
