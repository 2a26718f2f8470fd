"""The sections that a report must have, in order."""

from collections.abc import Sequence
from difflib import get_close_matches

from grader.checks.check_type import CheckType
from grader.checks.model import Finding, Outcome
from grader.checks.observing import fault, joined, met, unsure
from grader.checks.wording import known_or
from grader.checks.written import basis_of_layout, of_either_form
from grader.course.report_specs import SectionsSpec
from grader.document.labels import bare_title, is_section_name
from grader.document.model import Document
from grader.document.words import section_names, words
from grader.language import LANGUAGES, Message, catalogue, say
from grader.reading.citations import has_generated_bibliography
from grader.reading.outline import Heading, headings, run_in_section, section_of

FULL_LAYOUT = ("introduction", "literature", "methods", "results", "conclusion", "bibliography")

_ALIKE = 0.85
_LONGEST_TITLE = 100  # characters
_OPENING_HEADINGS = 4  # the title, the author and the date may come first


def check_sections(spec: SectionsSpec, report: Document) -> Outcome:
    outline = _Outline(report)
    names = [_canonical(name) for name in spec]
    starts = [outline.start_of(name) for name in names]
    in_order = _longest_in_order(starts)
    return joined(
        outline.absent(name, starts[:at], starts[at + 1 :])
        if start is None
        else outline.present(name, start, is_in_order=at in in_order)
        for at, (name, start) in enumerate(zip(names, starts, strict=True))
    )


def missing_sections(document: Document) -> list[Finding]:
    """Without a rubric, only a report that plainly follows the full layout is held to it."""
    found = headings(document)
    present = {name for heading in found for name in heading.opens} & set(FULL_LAYOUT)
    has_chapters = sum(heading.numbered.style == "chapter" for heading in found) >= 3
    is_formal = len(present) >= (3 if has_chapters else len(FULL_LAYOUT) - 1)
    items = check_sections(FULL_LAYOUT, document).items if is_formal else ()
    return [item.finding(certain=item.basis != "read") for item in items if item.kind and item.why]


def _canonical(name: str) -> str:
    """A section's standard name: `Metode` is `methods`. Any other, such as `Latar Belakang`, stays."""
    for section in set(section_names().values()):
        titles = (catalogue(language).get(f"layout.name_{section}", "") for language in LANGUAGES)
        if name.casefold() in (section, *map(str.casefold, titles)):
            return section
    return name


def _title(name: str) -> Message:
    return known_or(f"layout.name_{name}", name)


def _is_titled(paragraph: str, title: str) -> bool:
    """Whether a paragraph's first line is a rubric's own section title, and no list item."""
    line = paragraph.partition("\n")[0]
    is_own = title not in section_names().values()
    return is_own and line[:1].isalnum() and len(line) < _LONGEST_TITLE and bare_title(line) == title


def _longest_in_order(starts: Sequence[int | None]) -> set[int]:
    """The positions of the most sections that stand in the right order."""
    chains: list[list[tuple[int, int]]] = [[]]
    for position, start in enumerate(starts):
        if start is not None:
            before = max((chain for chain in chains if not chain or chain[-1][1] <= start), key=len)
            chains.append([*before, (position, start)])
    return {position for position, _ in max(chains, key=len)}


class _Outline:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.headings = headings(document)
        self.sections = section_of(document)

    def start_of(self, name: str) -> int | None:
        """The block that opens a section: its plainest heading, or else a paragraph that names it."""
        title = bare_title(name)
        if name in section_names().values():
            found = [each for each in self.headings if name in each.opens and self._opens(each)]
        else:
            found = [each for each in self.headings if f" {title} " in f" {bare_title(each.block.text)} "]
        if section_names().get(title) == "abstract" or name == "abstract":
            found = found or self._opening_summary()
        if found:
            return min(found, key=lambda each: (each.rank, not is_section_name(each.block.text))).index
        for index, block in enumerate(self.document.blocks):
            is_named = block.kind == "prose" and (
                run_in_section(block) == name or _is_titled(block.text, title)
            )
            if is_named and self.sections[index] != "contents":
                return index
        return None

    def _opening_summary(self) -> list[Heading]:
        """The headings near the top, such as `Summary` or `Synopsis`, that stand for the abstract."""
        first = self.headings[:_OPENING_HEADINGS]
        return [each for each in first if bare_title(each.block.text) in words("opening_summary")]

    def _opens(self, heading: Heading) -> bool:
        """`2.3 Metode Bagging` in the literature review does not open the methods."""
        return self.sections[heading.index] in heading.opens

    def has_content(self, start: int, name: str) -> bool:
        blocks = self.document.blocks
        own = next((heading for heading in self.headings if heading.index == start), None)
        if own is None or (name == "bibliography" and has_generated_bibliography(self.document)):
            return True
        ends = (h.index for h in self.headings if h.index > start and h.rank <= own.rank and h.opens)
        # `Kesimpulan` straight below `Penutup` is the same section.
        end = next((index for index in ends if self.sections[index] != self.sections[start]), len(blocks))
        return any(b.kind != "heading" and (b.text.strip() or b.outputs) for b in blocks[start + 1 : end])

    def present(self, name: str, start: int, *, is_in_order: bool) -> Outcome:
        """Judge a section that was found. An unusual heading may be misread, so its fault is suggested."""
        block, title = self.document.blocks[start], _title(name)
        if self.has_content(start, name) and is_in_order:
            return met(title, place=block.place)
        key = "layout.section_out_of_order" if self.has_content(start, name) else "layout.empty_section"
        is_plain = is_section_name(block.text) and block.kind == "heading"
        basis = basis_of_layout(self.document) if is_plain else "read"
        return fault(
            title, "missing_section", say(key, section=title), block.place, block.text[:200], basis=basis
        )

    def absent(self, name: str, earlier: Sequence[int | None], later: Sequence[int | None]) -> Outcome:
        """Judge a section that was not found. The loss is sure only if nothing unknown could open it."""
        title = _title(name)
        if name == "bibliography" and has_generated_bibliography(self.document):
            return unsure(title, say("layout.generated_bibliography"), likely=True)
        if not self.headings and self.document.format in ("pdf", "docx"):
            return unsure(title, say("layout.no_headings"), likely=False)
        unknown = self._unknown_between(earlier, later)
        ranks = [heading.rank for heading in self.headings if heading.index in (*earlier, *later)]
        stand_in = next((each for each in unknown if each.rank <= min(ranks, default=-1)), None)
        if stand_in := self._relative(name) or stand_in:
            why = say("layout.unknown_heading", heading=stand_in.block.text, section=title)
            return unsure(title, why, stand_in.block.place, likely=True)
        is_sure = not self._may_be_unmarked(name) and (bool(ranks) or not self.headings[1:])
        basis = basis_of_layout(self.document) if is_sure else "read"
        return fault(title, "missing_section", say("layout.missing_section", section=title), basis=basis)

    def _unknown_between(self, earlier: Sequence[int | None], later: Sequence[int | None]) -> list[Heading]:
        """The headings that open no known section, where the absent one should stand."""
        after = max((start for start in earlier if start is not None), default=0)
        before = min((start for start in later if start is not None), default=len(self.sections))
        return [each for each in self.headings if after < each.index < before and not each.opens]

    def _relative(self, name: str) -> Heading | None:
        """Find a heading with another name for the same section, or with a misspelt one."""
        title = bare_title(name)
        section = section_names().get(title, title)
        for heading in self.headings:
            own = bare_title(heading.block.text)
            is_misspelt = get_close_matches(own, [title, *_names_of(section)], cutoff=_ALIKE)
            if (section in heading.opens and self._opens(heading)) or is_misspelt:
                return heading
        return None

    def _may_be_unmarked(self, name: str) -> bool:
        """Whether a short line of prose holds one of the section's names."""
        names = [bare_title(name), *_names_of(name)]
        lines = (line for b in self.document.blocks if b.kind == "prose" for line in b.text.split("\n"))
        return any(each in line.casefold() for line in lines if len(line) < _LONGEST_TITLE for each in names)


def _names_of(section: str) -> list[str]:
    tables = (section_names(), section_names("loose_sections"))
    return [heading for table in tables for heading, name in table.items() if name == section]


SECTIONS = CheckType(
    "sections", SectionsSpec, "report", of_either_form(check_sections), "These sections, in order."
)
