"""Word documents. They have no lines of their own, so lines are counted through their paragraphs."""

import base64
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from grader.document.limits import MOST_UNPACKED_MEGABYTES, MOST_XML_MEGABYTES, refuse_long_text
from grader.document.model import Block, Place, UnreadableError
from grader.document.printed import figure_block, table_block
from grader.document.text import FIXED_WIDTH_FONT, Line, read_lines
from grader.document.word_styles import Element, Styles, value_of
from grader.language import say

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_VML_IMAGE = "{urn:schemas-microsoft-com:vml}imagedata"
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif")


def read_docx(data: bytes, name: str) -> list[Block]:
    try:
        _refuse_large(data, name)
        document = docx.Document(io.BytesIO(data))
        body = _visible(document.element.body)
        refuse_long_text(sum(len(part.text or "") for part in body.iter(qn("w:t"))), name)
        items = list(_Reader(document, name).read(body))
    except UnreadableError:
        raise
    except Exception as error:  # the zip, XML and Word layers each have errors of their own
        raise UnreadableError(say("document.not_docx", name=name)) from error
    return read_lines(items)


def _refuse_large(data: bytes, name: str) -> None:
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    markup = [member for member in members if member.filename.endswith((".xml", ".rels"))]
    for counted, limit in ((members, MOST_UNPACKED_MEGABYTES), (markup, MOST_XML_MEGABYTES)):
        if sum(member.file_size for member in counted) > limit * 2**20:
            raise UnreadableError(say("document.expands_too_far", name=name, limit=limit))


def _visible(body: Element) -> Element:
    """Remove tracked deletions, and the second copy that Word keeps of each text box."""
    for element in list(body.iter(_FALLBACK, qn("w:del"), qn("w:moveFrom"))):
        element.getparent().remove(element)
    return body


def _text(paragraph: Element) -> str:
    parts = []
    for run in paragraph.iter(qn("w:r"), qn("m:r")):
        text = "".join(
            (part.text or "") if part.tag in (qn("w:t"), qn("m:t")) else _CHARACTERS.get(part.tag, "")
            for part in run
        )
        is_square = text == "2" and value_of(run, "w:rPr", "w:vertAlign") == "superscript"
        parts.append("²" if is_square else text)
    return "".join(parts)


class _Reader:
    def __init__(self, document: Any, name: str) -> None:
        self.parts = document.part.related_parts
        self.styles = Styles(document)
        self.name = name
        self.line = 1

    def place(self, lines: int = 1) -> Place:
        self.line += lines
        return Place(self.name, line=self.line - lines)

    def read(self, parent: Element) -> Iterator[Line | Block]:
        for element in parent:
            if element.tag == qn("w:p"):
                yield from self.paragraph(element)
            elif element.tag == qn("w:tbl") and (rows := self.rows(element)):
                yield table_block(rows, self.place(len(rows)))
            else:
                yield from self.read(element)

    def rows(self, table: Element) -> list[tuple[str, ...]]:
        """A table's rows, or none for a table that only frames code or lays out pictures."""
        if any(True for _ in table.iterdescendants(qn("w:tbl"), qn("w:drawing"), qn("w:pict"))):
            return []
        rows = []
        for row in table.iter(qn("w:tr")):
            cells: list[str] = []
            for cell in row.iter(qn("w:tc")):
                text = "\n".join(map(_text, cell.iter(qn("w:p"))))
                if text.count("\n") > 8:
                    return []
                cells += [" ".join(text.split())] * min(int(value_of(cell, "w:tcPr", "w:gridSpan") or 1), 64)
            rows.append(tuple(cells))
        return rows if len(rows) > 1 and max(map(len, rows)) > 1 else []

    def paragraph(self, paragraph: Element) -> Iterator[Line | Block]:
        boxes = list(paragraph.iter(qn("w:txbxContent")))
        for box in boxes:
            box.getparent().remove(box)
        yield from self.pictures(paragraph)
        style = self.styles.name(paragraph)
        text, number = _text(paragraph), self.styles.number(paragraph)
        fixed_width = self.is_fixed_width(paragraph, style)
        if not fixed_width:
            text = f"{number} {text.strip()}" if number and (text.strip() or " " in number) else text
        level = self.styles.heading_level(paragraph)
        if re.match(r"toc \d|table of figures", style):
            pass
        elif level and 0 < len(text.strip()) < 200:
            yield Block("heading", " ".join(text.split()), self.place(), level)
        elif "caption" in style and text.strip():
            yield Block("caption", " ".join(text.split()), self.place())
        else:
            for index, line in enumerate(text.split("\n")):
                yield Line(line, self.place(), fixed_width, starts_paragraph=index == 0)
        for box in boxes:
            yield from self.read(box)

    def is_fixed_width(self, paragraph: Element, style: str) -> bool:
        if re.search(r"source ?code|preformatted", style):
            return True
        runs = [run for run in paragraph.iter(qn("w:r")) if (run.findtext(qn("w:t")) or "").strip()]
        return bool(runs) and all(FIXED_WIDTH_FONT.search(self.styles.font(run, paragraph)) for run in runs)

    def pictures(self, paragraph: Element) -> Iterator[Block]:
        for picture in paragraph.iter(qn("a:blip"), _VML_IMAGE, qn("c:chart")):
            part = self.parts.get(picture.get(qn("r:embed")) or picture.get(qn("r:id")))
            address = ""
            if part is not None and part.content_type in _PICTURE_TYPES:
                address = f"data:{part.content_type};base64,{base64.b64encode(part.blob).decode()}"
            yield figure_block(address, "", self.place())
