"""What Word works out from styles: heading levels, fonts and automatic numbers."""

import re
from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import qn

Element = Any  # lxml's

_DEEPEST_STYLE = 10


def value_of(element: Element, *path: str, attribute: str = "w:val") -> str | None:
    found = element.find("/".join(map(qn, path)))
    return None if found is None else str(found.get(qn(attribute)) or "")


def _written(number: int, form: str | None) -> str:
    if form in ("upperLetter", "lowerLetter"):
        text = chr(ord("A") + (number - 1) % 26)
    elif form in ("upperRoman", "lowerRoman") and 0 < number < 40:
        text = (
            "X" * (number // 10) + ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][number % 10]
        )
    else:
        text = str(number)
    return text.lower() if form and form.startswith("lower") else text


class Styles:
    def __init__(self, document: Any) -> None:
        self.styles = {
            each.get(qn("w:styleId")): each for each in document.styles.element.iter(qn("w:style"))
        }
        parts = [rel.target_part for rel in document.part.rels.values() if rel.reltype.endswith("/numbering")]
        definitions = [each for part in parts for each in part.element]
        self.lists = {each.get(qn("w:numId")): each for each in definitions if each.tag == qn("w:num")}
        self.forms = {each.get(qn("w:abstractNumId")): each for each in definitions}
        self.counts: dict[str | None, dict[int, int]] = {}  # by form, then by level
        self.started: set[tuple[str | None, int]] = set()

    def _chain(self, paragraph: Element) -> Iterator[Element]:
        """The paragraph, its style, and the styles that it is based on."""
        yield paragraph
        style = self.styles.get(value_of(paragraph, "w:pPr", "w:pStyle"))
        for _ in range(_DEEPEST_STYLE):
            if style is None:
                return
            yield style
            style = self.styles.get(value_of(style, "w:basedOn"))

    def _inherited(self, paragraph: Element, *path: str, attribute: str = "w:val") -> str | None:
        values = (value_of(each, *path, attribute=attribute) for each in self._chain(paragraph))
        return next(filter(None, values), None)

    def name(self, paragraph: Element) -> str:
        return (self._inherited(paragraph, "w:name") or "").lower()

    def font(self, run: Element, paragraph: Element) -> str:
        own = value_of(run, "w:rPr", "w:rFonts", attribute="w:ascii")
        return own or self._inherited(paragraph, "w:rPr", "w:rFonts", attribute="w:ascii") or ""

    def heading_level(self, paragraph: Element) -> int:
        if named := re.fullmatch(r"heading (\d)", self.name(paragraph)):
            return int(named[1])
        return (int(self._inherited(paragraph, "w:pPr", "w:outlineLvl") or 9) + 1) % 10

    def number(self, paragraph: Element) -> str:
        """The number or bullet that Word puts before a paragraph. Call it once for each, in order."""
        list_id = self._inherited(paragraph, "w:pPr", "w:numPr", "w:numId")
        if list_id not in self.lists:
            return ""
        depth = int(self._inherited(paragraph, "w:pPr", "w:numPr", "w:ilvl") or 0)
        form_id = value_of(self.lists[list_id], "w:abstractNumId")
        definitions = (self.forms.get(form_id), self.lists[list_id])
        levels = {
            int(level.get(qn("w:ilvl"))): level
            for each in definitions
            if each is not None
            for level in each.iter(qn("w:lvl"))
        }
        if depth not in levels or value_of(levels[depth], "w:numFmt") == "bullet":
            return "•"
        counts = self._count(list_id, form_id, depth, levels)
        is_legal = levels[depth].find(qn("w:isLgl")) is not None

        def fill(found: re.Match[str]) -> str:
            level = int(found[1]) - 1
            form = None if is_legal or level not in levels else value_of(levels[level], "w:numFmt")
            return _written(counts.get(level, 1), form)

        return re.sub(r"%(\d)", fill, value_of(levels[depth], "w:lvlText") or "")

    def _count(
        self, list_id: str | None, form_id: str | None, depth: int, levels: dict[int, Element]
    ) -> dict[int, int]:
        """Lists of one form count on from each other, unless a list is told where to start."""
        starts = {index: int(value_of(level, "w:start") or 1) for index, level in levels.items()}
        counts = {level: n for level, n in self.counts.get(form_id, {}).items() if level <= depth}
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        for override in self.lists[list_id].iter(qn("w:lvlOverride")):
            level, start = int(override.get(qn("w:ilvl"))), value_of(override, "w:startOverride")
            if start and level <= depth and (list_id, level) not in self.started:
                self.started.add((list_id, level))
                counts[level] = int(start)
        self.counts[form_id] = {level: starts[level] for level in starts if level < depth} | counts
        return self.counts[form_id]
