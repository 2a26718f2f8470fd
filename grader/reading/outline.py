"""A report's headings, and the section that each block lies in."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from grader.document.labels import Numbered, bare_title, is_section_name, split_number
from grader.document.model import Block, Document
from grader.document.words import any_of, cache_by_course, pattern, section_names

_OUTLINE_WORDS = 120  # the most that an outline of the chapters says about one of them
_FLAT = ("abstract", "contents", "bibliography")  # sections with no subsections
_RUN_IN = re.compile(r"\W*([^\W\d][\w &]{3,40}?) ?[:.]\s")


@dataclass(frozen=True)
class Heading:
    index: int  # among the document's blocks
    block: Block
    numbered: Numbered
    opens: tuple[str, ...]  # the sections that it names: two in `Results and Conclusion`

    @property
    def rank(self) -> int:
        """`BAB II` stands above `2.1`, whatever styles they were given."""
        if self.numbered.style == "chapter":
            return 0
        return max(self.block.level, len(self.numbered.number))


def section_of(document: Document) -> list[str | None]:
    """For each block, the section that it lies in: a key of `[sections]` in `words/layout.toml`.

    A table of contents and an outline of the chapters are `contents`.
    """
    listed = listed_blocks(document)
    starts = {heading.index: heading for heading in headings(document)}
    sections: list[str | None] = []
    enclosing: list[tuple[int, str]] = []  # the rank and name of each open section
    for index, block in enumerate(document.blocks):
        if heading := starts.get(index):
            enclosing = _after(heading, enclosing)
        current = enclosing[-1][1] if enclosing else None
        if index in listed:
            current = "contents"
        elif block.kind == "prose" and current in (None, "results") and run_in_section(block) == "conclusion":
            current = "conclusion"
        sections.append(current)
    return sections


def _after(heading: Heading, enclosing: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """A subsection stays in its chapter: `2.3 Metode Bagging` is literature. Only a closing one leaves it."""
    kept = [(rank, name) for rank, name in enclosing if rank < heading.rank and name not in _FLAT]
    if not heading.opens:
        in_references = enclosing and enclosing[-1][1] == "bibliography" and heading.rank > enclosing[-1][0]
        return enclosing if in_references else kept
    name = heading.opens[-1]
    stays = kept and name not in ("conclusion", "bibliography", "appendix")
    if stays and (heading.numbered.style != "none" or not is_section_name(heading.block.text)):
        return kept
    return [*kept, (heading.rank, name)]


def run_in_section(block: Block) -> str | None:
    """`Kesimpulan: model terbaik ...` opens its section without a heading."""
    found = _RUN_IN.match(block.text[:80])
    return next(iter(sections_named(found[1])), None) if found and is_section_name(found[1]) else None


def headings(document: Document) -> list[Heading]:
    """The headings that open something, without those that are only listed."""
    listed = listed_blocks(document)
    blocks = [(i, b) for i, b in enumerate(document.blocks) if b.kind == "heading" and i not in listed]
    names = {index: sections_named(block.text) for index, block in blocks}
    taken = {name for each in names.values() for name in each}
    seen: set[tuple[str, ...]] = set()
    # `Ringkasan` opens the conclusion only where nothing else does, and only after the work.
    for position, (index, block) in enumerate(blocks):
        loose = section_names("loose_sections").get(bare_title(block.text))
        is_early = loose == "conclusion" and position < len(blocks) / 2 - 1
        is_free = not names[index] or names[index] in seen  # `Background`, after an `Introduction`
        if (
            loose
            and loose not in taken
            and is_free
            and not is_early
            and len(split_number(block.text).number) < 2
        ):
            names[index] = (loose,)
        seen.add(names[index])
    found = [Heading(index, block, split_number(block.text), names[index]) for index, block in blocks]
    return _without_title(found, document)


def _without_title(found: list[Heading], document: Document) -> list[Heading]:
    """A first heading that outranks all others is the title, even if it reads `Metode Bagging`."""
    if len(found) > 2 and all(heading.rank > found[0].rank for heading in found[1:]):
        first = found[0]
        if not is_section_name(first.block.text):
            return [Heading(first.index, first.block, first.numbered, ()), *found[1:]]
    return found


@cache_by_course
def _leading_name() -> re.Pattern[str]:
    return re.compile(rf"(?:^|\b{pattern('and')} |& )(?:final |our )?({any_of(section_names())})\b")


def sections_named(heading: str) -> tuple[str, ...]:
    """The sections whose names start a heading or follow its `and`: `Analisis dan Pembahasan`."""
    found = (
        section_names().get(name.casefold()) for name in _leading_name().findall(bare_title(heading[:200]))
    )
    names = tuple(dict.fromkeys(name for name in found if name))
    # `Reference model` and `Abstract classes` open nothing.
    return names if is_section_name(heading) else tuple(name for name in names if name not in _FLAT)


def listed_blocks(document: Document) -> set[int]:
    """The blocks of a table of contents or an outline: runs of thin headings that also stand elsewhere."""
    blocks = document.blocks
    starts = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    spans = {start: range(start, end) for start, end in pairwise([*starts, len(blocks)])}
    sizes = {start: sum(_size(blocks[index]) for index in spans[start][1:]) for start in starts}
    copies = _copies(blocks, starts, sizes)
    listed: set[int] = set()
    for is_copy, group in groupby(starts, copies.__contains__):
        run = list(group)
        # A few repeats with text under them are only subsections of the same name.
        if is_copy and _is_listing([blocks[each] for each in run], [sizes[each] for each in run]):
            listed.update(index for each in run for index in spans[each])
    return listed


def _copies(blocks: tuple[Block, ...], starts: list[int], sizes: dict[int, int]) -> set[int]:
    """The thin headings that repeat another. The real one has the most under it, subsections included."""
    keys = {start: _key(blocks[start].text) for start in starts}
    weight = _weights(blocks, starts, sizes)
    real = {keys[start]: start for start in sorted(starts, key=lambda start: (weight[start], -start))}
    copies = {start for start in starts if real[keys[start]] != start and sizes[start] <= _OUTLINE_WORDS}
    # A listing may name a heading that the report itself has lost.
    for before, start, after in zip(starts, starts[1:], starts[2:], strict=False):
        if {before, after} <= copies and weight[start] <= _OUTLINE_WORDS:
            copies.add(start)
    return copies


def _is_listing(run: list[Block], sizes: list[int]) -> bool:
    chapters = sum(split_number(block.text).style == "chapter" for block in run)
    return chapters >= 2 or (len(run) >= 3 and 2 * sizes.count(0) >= len(run))


def _key(heading: str) -> str:
    """A chapter is known by what it opens, or its number. A listing may add a page number to any heading."""
    numbered = split_number(heading)
    if numbered.style == "chapter":
        return f"chapter {sections_named(heading)[:1] or numbered.number}"
    return re.sub(r" \d+$", "", bare_title(heading))


def _size(block: Block) -> int:
    return len(block.text.split()) if block.kind == "prose" else _OUTLINE_WORDS


def _weights(blocks: tuple[Block, ...], starts: list[int], sizes: dict[int, int]) -> dict[int, int]:
    weights = dict(sizes)
    above: list[int] = []
    for start in starts:
        above = [each for each in above if blocks[each].level < blocks[start].level]
        for each in above:
            weights[each] += sizes[start]
        above.append(start)
    return weights
