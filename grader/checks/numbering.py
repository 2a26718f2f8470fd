"""The numbers of headings and captions. One slip gives one finding, however the numbers go on after it."""

from collections import defaultdict
from dataclasses import dataclass, field

from grader.checks.model import Finding
from grader.document.labels import Numbered, split_number
from grader.document.model import Block, Document
from grader.evidence.figures import captions, figures_named
from grader.evidence.outline import headings, section_of
from grader.language import say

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


def _dotted(number: Number) -> str:
    return ".".join(map(str, number))


class _Sections:
    def __init__(self) -> None:
        # A list of numbered headings may stand inside another, so each style has a stack of series.
        self.outer: dict[str, list[_Series]] = defaultdict(list)
        self.inner: dict[Number, _Series] = {}
        self.latest: Number = ()

    def take(self, heading: Numbered) -> str | None:
        return self._take_outer(heading) if len(heading.number) == 1 else self._take_inner(heading.number)

    def would_take(self, heading: Numbered) -> bool:
        prefix, last = heading.number[:-1], heading.number[-1]
        if prefix:
            return self.inner.get(prefix, _Series()).expects(last)
        return last == 1 or any(series.expects(last) for series in self.outer[heading.style])

    def _take_outer(self, heading: Numbered) -> str | None:
        (number,), style = heading.number, heading.style
        if style == "roman" and number == 1 and any(each.written == 8 for each in self.outer["letter"]):
            number, style = 9, "letter"
        stack = self.outer[style]
        depth = next((d for d in reversed(range(len(stack))) if stack[d].expects(number)), None)
        restarts = number == 1 and style != "chapter"
        if not stack or restarts:
            stack[:] = [*stack[-_MOST_OPEN_SERIES:], _Series(number - 1, number - 1)]
        elif depth is not None:
            del stack[depth + 1 :]
        if style == "chapter" or (style != "letter" and not self.outer["chapter"]):
            self.inner = {prefix: each for prefix, each in self.inner.items() if prefix[0] != number}
            self.latest = (number,)
        return stack[-1].take(number)

    def _take_inner(self, number: Number) -> str | None:
        prefix, last = number[:-1], number[-1]
        siblings = self.inner.get(self.latest[: len(prefix)]) if len(self.latest) > len(prefix) else None
        if siblings and prefix != self.latest[: len(prefix)] and last != 1 and siblings.expects(last):
            siblings.take(last)  # `3.1`, `2.2`, `3.3`
            return "skips"
        is_first = not self.latest
        self.latest = number
        return self.inner.setdefault(prefix, _Series(last - 1, last - 1) if is_first else _Series()).take(
            last
        )


def section_numbering(document: Document) -> list[Finding]:
    real = {heading.index for heading in headings(document)}
    sections = _Sections()
    findings = []
    for index, (block, section) in enumerate(zip(document.blocks, section_of(document), strict=True)):
        numbered = split_number(block.text[:200]) if block.kind in ("heading", "prose") else None
        if not numbered or not numbered.number or section == "contents":
            continue
        if index in real:
            if fault := sections.take(numbered):
                written = " ".join(block.text.split()).removesuffix(numbered.title).strip(" .:)–—-")
                message = say(f"layout.section_{fault}", number=written)
                findings.append(Finding("section_numbering", message, block.place, block.text))
        elif _may_be_heading(document.blocks, index, numbered) and sections.would_take(numbered):
            sections.take(numbered)
    return findings


def _may_be_heading(blocks: tuple[Block, ...], index: int, numbered: Numbered) -> bool:
    """A numbered paragraph that is in no list fills its place among the headings."""
    neighbours = (*blocks[max(index - 1, 0) : index], *blocks[index + 1 : index + 2])
    in_list = any(b.kind == "prose" and split_number(b.text[:40]).number for b in neighbours)
    return len(numbered.number) > 1 or not (in_list or "\n" in blocks[index].text)


def figure_numbering(document: Document) -> list[Finding]:
    # A number may be drawn inside the picture, as its title.
    drawn = figures_named("\n".join(block.text for block in document.code))
    series: dict[tuple[str, Number], _Series] = defaultdict(_Series)
    findings = []
    for caption in captions(document):
        kind, number = caption.figure
        counter = series[kind, number[:-1]]
        skipped = range(counter.written + 1, number[-1])
        is_filled = bool(skipped) and all((kind, (*number[:-1], each)) in drawn for each in skipped)
        if (fault := counter.take(number[-1])) and not is_filled:
            message = say(
                f"layout.figure_{fault}",
                label=caption.label.text,
                right=_dotted((*number[:-1], counter.right)),
            )
            findings.append(Finding("figure_numbering", message, caption.block.place, caption.block.text))
    return findings
