"""The sections that a report must have, in order."""

from collections.abc import Sequence

from grader.checks.check_type import CheckType, of_report
from grader.checks.model import Finding, Item, Outcome
from grader.course.report_specs import SectionsSpec
from grader.document.labels import bare_title, is_section_name
from grader.document.model import Document
from grader.document.words import section_names
from grader.language import LANGUAGES, Message, catalogue, say, verbatim
from grader.reading.citations import has_generated_bibliography
from grader.reading.outline import Heading, headings, run_in_section, section_of

FULL_LAYOUT = ("introduction", "literature", "methods", "results", "conclusion", "bibliography")


def check_sections(spec: SectionsSpec, report: Document) -> Outcome:
    outline = _Outline(report)
    names = [_canonical(name) for name in spec]
    starts = [outline.start_of(name) for name in names]
    in_order = _longest_in_order(starts)
    items, findings = [], []
    for position, (name, start) in enumerate(zip(names, starts, strict=True)):
        title = _title(name)
        if start is None:
            doubt = outline.doubt(name, starts[:position], starts[position + 1 :])
            why = doubt or say("layout.missing_section", section=title)
            items.append(Item(title, None if doubt else False, why=why))
            findings += [] if doubt else [Finding("missing_section", why)]
            continue
        block = report.blocks[start]
        fault = None if position in in_order else "section_out_of_order"
        fault = fault if outline.has_content(start, name) else "empty_section"
        why_not = say(f"layout.{fault}", section=title) if fault else None
        items.append(Item(title, not fault, place=block.place, why=why_not))
        findings += [Finding("missing_section", why_not, block.place, block.text[:200])] if why_not else []
    return Outcome(tuple(items), tuple(findings))


def missing_sections(document: Document) -> list[Finding]:
    """Without a rubric, only a report that plainly follows the full layout is held to it."""
    found = headings(document)
    present = {name for heading in found for name in heading.opens} & set(FULL_LAYOUT)
    has_chapters = sum(heading.numbered.style == "chapter" for heading in found) >= 3
    is_formal = len(present) >= (3 if has_chapters else len(FULL_LAYOUT) - 1)
    return list(check_sections(FULL_LAYOUT, document).findings) if is_formal else []


def _canonical(name: str) -> str:
    """`Methods` and `Metode` are `methods`. `Latar Belakang` is a heading of its own."""
    for section in set(section_names().values()):
        titles = (catalogue(language).get(f"layout.name_{section}", "") for language in LANGUAGES)
        if name.casefold() in (section, *map(str.casefold, titles)):
            return section
    return name


def _title(name: str) -> Message:
    return say(f"layout.name_{name}") if f"layout.name_{name}" in catalogue("en") else verbatim(name)


def _is_titled(paragraph: str, title: str) -> bool:
    """A line of its own, not an item of a list, that reads as a rubric's own name for a section."""
    line = paragraph.partition("\n")[0]
    is_own = title not in section_names().values()
    return is_own and line[:1].isalnum() and len(line) < 100 and bare_title(line) == title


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
        if found:
            return min(found, key=lambda each: (each.rank, not is_section_name(each.block.text))).index
        for index, block in enumerate(self.document.blocks):
            is_named = block.kind == "prose" and (
                run_in_section(block) == name or _is_titled(block.text, title)
            )
            if is_named and self.sections[index] != "contents":
                return index
        return None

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

    def doubt(self, name: str, earlier: Sequence[int | None], later: Sequence[int | None]) -> Message | None:
        """Why a section that was not found may be there all the same."""
        if not self.headings:
            return say("layout.no_headings") if self.document.format in ("pdf", "docx") else None
        if name == "bibliography" and has_generated_bibliography(self.document):
            return say("layout.generated_bibliography")
        ranks = {heading.rank for heading in self.headings if heading.index in (*earlier, *later)}
        after = max((start for start in earlier if start is not None), default=0)
        before = min((start for start in later if start is not None), default=len(self.sections))
        for heading in self.headings:
            if (
                after < heading.index < before
                and not heading.opens
                and heading.rank <= min(ranks, default=-1)
            ):
                return say("layout.unknown_heading", heading=heading.block.text, section=_title(name))
        return None


SECTIONS = CheckType(
    "sections", SectionsSpec, "report", of_report(check_sections), "These sections, in order."
)
