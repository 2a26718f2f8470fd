"""HTML from knitr, RPubs, Quarto, nbconvert and word processors."""

import re
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from grader.document.code import language_named, looks_like_code
from grader.document.limits import refuse_long_text
from grader.document.model import Block, Output, Place
from grader.document.printed import (
    add_code,
    attach,
    figure_block,
    is_marked_as_output,
    printed_output,
    table_block,
    with_caption,
)

_UNSEEN = (
    "head, script, style, template, noscript, nav, button, textarea, select, annotation, [hidden], #TOC,"
    " #rmd-source-code, .dropdown-menu, .tocify, .anchor-link, .prompt, .jp-InputPrompt, .jp-OutputPrompt,"
    " .katex-html, .footnote-back, .code-fold > summary"
)
_INLINE = frozenset({
    "a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "label", "mark", "q",
    "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "tt", "u", "var", "wbr",
})  # fmt: skip
_OUTPUT_CLASSES = {"output_area", "jp-OutputArea-output", "cell-output", "cell_output"}
_INPUT_CLASSES = {"input_area", "jp-InputArea-editor", "sourceCode", "cell-code"}
_TEXT_CLASSES = {"text_cell", "jp-MarkdownCell"}
_DEEPEST = 200


def read_html(source: str, name: str) -> list[Block]:
    """A page has no lines of its own, so lines are counted through the text that it shows."""
    tree = LexborHTMLParser(source)
    for node in reversed(tree.css(_UNSEEN)):
        node.decompose()
    reader = _Reader(name)
    if tree.body:
        refuse_long_text(len(tree.body.text()), name)
        reader.read_children(tree.body, "", 0)
        reader.end_paragraph()
    return reader.blocks


def _classes(node: LexborNode) -> set[str]:
    return set((node.attributes.get("class") or "").split())


def _words(node: LexborNode) -> str:
    for line_break in node.css("br"):
        line_break.replace_with(" ")
    return " ".join(node.text().split())


def _rows(table: LexborNode) -> list[tuple[str, ...]]:
    rows = []
    for row in table.css("tr"):
        cells: list[str] = []
        for cell in row.iter():
            span = cell.attributes.get("colspan") or ""
            cells += [_words(cell)] * (int(span) if re.fullmatch(r"[1-9]\d?", span) else 1)
        if any(cells):
            rows.append(tuple(cells))
    return rows


class _Reader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.blocks: list[Block] = []
        self.line = 1
        self.pending: list[str] = []  # the paragraph so far
        self.marker = ""  # of the list item that the next paragraph opens

    def next_place(self, text: str) -> Place:
        place = Place(self.name, line=self.line)
        self.line += text.count("\n") + 1
        return place

    def end_paragraph(self) -> None:
        lines = (" ".join(line.split()) for line in "".join(self.pending).split("\n"))
        self.pending = []
        if text := "\n".join(filter(None, lines)):
            self.blocks.append(Block("prose", self.marker + text, self.next_place(text)))
            self.marker = ""

    def read_children(self, parent: LexborNode, area: str, depth: int) -> None:
        """`area` is `input`, `output` or `text` inside that part of a notebook's cell."""
        start = parent.attributes.get("start") or ""
        number = int(start) if re.fullmatch(r"\d{1,4}", start) else 1
        for node in parent.iter(include_text=True):
            if node.tag == "-text" or depth > _DEEPEST:
                self.pending.append(node.text().replace("\n", " "))
            elif node.tag == "br":
                self.pending.append("\n")
            elif node.tag == "sup" and node.text() == "2":
                self.pending.append("²")
            elif node.tag == "math":
                self.pending.append(node.text())
            elif node.tag in _INLINE:
                self.read_children(node, area, depth + 1)
            elif node.tag != "-comment":
                self.end_paragraph()
                if node.tag == "li":
                    self.marker = f"{number}. " if parent.tag == "ol" else "• "
                    number += 1
                self.read_block(node, area, depth + 1)
                self.end_paragraph()

    def read_block(self, node: LexborNode, area: str, depth: int) -> None:
        classes, tag = _classes(node), node.tag or ""
        for name, marks in (("text", _TEXT_CLASSES), ("output", _OUTPUT_CLASSES), ("input", _INPUT_CLASSES)):
            area = name if classes & marks and area != "text" else area
        if re.fullmatch(r"h[1-6]", tag) and not classes & {"author", "date", "subtitle"}:
            if text := _words(node):
                self.blocks.append(Block("heading", text, self.next_place(text), int(tag[1])))
        elif tag == "pre":
            self.read_preformatted(node, area)
        elif tag == "table" and not node.css_first("pre, img, table table"):
            self.read_table(node, area)
        elif tag in ("img", "svg") or "plotly-graph-div" in classes or "html-widget" in classes:
            self.read_picture(node, area)
        elif tag == "figcaption" or classes & {"caption", "figcaption"}:
            self.add_caption(node)
        else:
            self.read_children(node, area, depth)

    def add_caption(self, node: LexborNode) -> None:
        if text := _words(node):
            self.blocks.append(Block("caption", text, self.next_place(text)))

    def read_picture(self, node: LexborNode, area: str) -> None:
        attributes = node.attributes
        figure = figure_block(attributes.get("src") or "", attributes.get("alt") or "", self.next_place(""))
        if area == "output":
            attach(self.blocks, figure.outputs[0], figure.place)
        elif "math" not in _classes(node):
            self.blocks += with_caption(figure)

    def read_table(self, node: LexborNode, area: str) -> None:
        if caption := node.css_first("caption"):
            self.add_caption(caption)
        if rows := _rows(node):
            table = table_block(rows, Place())
            place = self.next_place(table.text)
            if area == "output":
                attach(self.blocks, Output("text", table.text, node.html or "", line=place.line), place)
            else:
                self.blocks.append(replace(table, place=place))

    def read_preformatted(self, node: LexborNode, area: str) -> None:
        text = node.text().replace("\xa0", " ").strip("\n")
        if not text.strip():
            return
        place = self.next_place(text)
        classes = _classes(node) | (_classes(code) if (code := node.css_first("code")) else set())
        named = any(language_named(re.sub(r"^(?:language|lang)-", "", each)) for each in classes)
        marked = is_marked_as_output(text)
        follows_code = bool(self.blocks) and self.blocks[-1].kind == "code"
        if area == "text":
            self.blocks.append(Block("prose", text, place))
        elif area == "input" or (area != "output" and (named or (not marked and looks_like_code(text)))):
            add_code(self.blocks, text, place)
        elif area == "output" or marked or follows_code or re.search(r"\d", text):
            output = printed_output(text, place.line)
            attach(self.blocks, replace(output, kind="stderr") if _is_stderr(node) else output, place)
        else:
            self.blocks.append(Block("prose", text, place))


def _is_stderr(node: LexborNode) -> bool:
    return node.parent is not None and any("stderr" in (v or "") for v in node.parent.attributes.values())
