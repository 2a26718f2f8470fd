"""Markdown: a report of its own, a notebook's text cell, or the prose between chunks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from grader.document.code import language_named, looks_like_code
from grader.document.model import Block, ChunkOptions, Place, Styled
from grader.document.printed import (
    add_code,
    attach,
    below,
    figure_block,
    is_marked_as_output,
    printed_output,
    table_block,
    with_caption,
)

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w#])(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_MATH = re.compile(
    r"\$\$[^$]{1,2000}\$\$|\$(?!\s)[^$]{1,500}(?<!\s)\$|\\\(.{1,500}?\\\)|\\\[.{1,2000}?\\\]", re.S
)
_ATTRIBUTES = re.compile(r"\{(?:[#.][A-Za-z]|-\}|(?:width|height|fig-\w+)=)[^{}\n]{0,200}\}?")
# Colab and older R Markdown show `##Title` as a heading, and their users rely on that.
_TIGHT_HEADING = re.compile(r"(?m)^(#{1,6})([^#\s].*?)#*$")
_TIGHT_SUBHEADING = re.compile(r"(?m)^(#{2,6})([^\W\d].*?)#*$")  # one `#` may be a comment in code
_LAYOUT_LINE = re.compile(
    r"^(?::::.*|\\(?:newpage|pagebreak|clearpage|tableofcontents)[ \t]*)$", re.MULTILINE
)
_TABLE_TITLE = re.compile(r"(?:Table)?: +")


def split_front_matter(text: str) -> tuple[str, str]:
    """The YAML header, and the text with empty lines in its place."""
    found = _FRONT_MATTER.match(text)
    return (found[1], "\n" * found[0].count("\n") + text[found.end() :]) if found else ("", text)


def read_markdown(text: str, start: Place, *, rendered: bool) -> list[Block]:
    """In a `rendered` report, preformatted text is code and its outputs. Elsewhere it is only quoted."""
    blocks: list[Block] = []
    text = (_TIGHT_SUBHEADING if rendered else _TIGHT_HEADING).sub(r"\1 \2", text)
    tokens = iter(_parser().parse(_LAYOUT_LINE.sub("", text.replace("\xa0", " "))))
    marker = ""
    for token in tokens:
        place = below(start, token.map[0] if token.map else 0)
        match token.type:
            case "list_item_open":
                marker = f"{token.info}{token.markup} " if token.info else "• "
            case "heading_open":
                blocks += _paragraph(next(tokens), place, "", int(token.tag[1]))
            case "paragraph_open":
                blocks += _paragraph(next(tokens), place, marker, 0)
                marker = ""
            case "table_open":
                # The rule under the header takes a line, so this puts the nth row at the nth line.
                blocks.append(table_block(_rows(tokens), below(place, 1)))
            case "fence" | "code_block":
                _add_preformatted(blocks, token, below(place, token.type == "fence"), rendered)
            case "html_block":
                blocks += _html(token.content, place)
    return blocks


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "math", _keep_math)
    return parser


def _keep_math(state: StateInline, silent: bool) -> bool:
    """LaTeX is kept as typed: its `_`, `*` and `\\` are not Markdown."""
    found = _MATH.match(state.src, state.pos, state.posMax)
    if not found or re.fullmatch(r"\\\[[\d,; –-]+\\\]", found[0]):  # an escaped citation
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _text(inline: Token) -> str:
    parts = []
    for token in inline.children or ():
        if token.type in ("text", "code_inline"):
            parts.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif token.type == "html_inline":
            parts.append("\n" * token.content.count("\n") or " " * token.content.startswith("<br"))
    return _ATTRIBUTES.sub("", "".join(parts))


def _styled(inline: Token) -> Iterator[Styled]:
    text, opened = "", []
    for token in inline.children or ():
        if token.type == "code_inline":
            yield Styled(token.content, len(text), "code")
        elif token.nesting == 1:
            opened.append((len(text), str(token.attrs.get("href", ""))))
        elif token.nesting == -1:
            start, address = opened.pop()
            yield Styled(text[start:], start, token.tag, address)
        text += (
            token.content if token.type in ("text", "code_inline") else "\n" * token.type.endswith("break")
        )


def _paragraph(inline: Token, place: Place, marker: str, level: int) -> list[Block]:
    blocks = [block for token in inline.children or () for block in _picture(token, place)]
    whole = _text(inline)
    text = whole.strip()
    place = below(place, whole[: len(whole) - len(whole.lstrip())].count("\n"))
    if not text:
        return blocks
    if level:
        return [*blocks, Block("heading", marker + text, place, level)]
    if title := _TABLE_TITLE.match(text):
        return [*blocks, Block("caption", text[title.end() :], place)]
    return [*blocks, Block("prose", marker + text, place, styled=tuple(_styled(inline)))]


def _picture(token: Token, place: Place) -> list[Block]:
    if token.type == "html_inline" and token.content.lower().startswith("<img"):
        return _html(token.content, place)
    if token.type != "image":
        return []
    return with_caption(figure_block(str(token.attrs.get("src", "")), _text(token), place))


def _rows(tokens: Iterator[Token]) -> list[tuple[str, ...]]:
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_text(token).strip())
    return [tuple(row) for row in rows]


def _add_preformatted(blocks: list[Block], token: Token, place: Place, rendered: bool) -> None:
    text = token.content.rstrip("\n")
    if not text.strip() or token.info.startswith("{="):
        return
    named = language_named((re.findall(r"\w+", token.info) or [""])[0])
    follows_code = bool(blocks) and blocks[-1].kind == "code"
    # nbconvert indents the outputs of fenced code, and a model prints itself as a call.
    is_code = named or (looks_like_code(text) and not (follows_code and token.type == "code_block"))
    if is_code and rendered:
        add_code(blocks, text, place)
    elif is_code:
        blocks.append(Block("code", text, place, options=ChunkOptions(run=False)))
    elif rendered and (follows_code or is_marked_as_output(text)):
        attach(blocks, printed_output(text, place.line), place)
    else:
        blocks.append(Block("prose", text, place))


def _html(source: str, place: Place) -> list[Block]:
    from grader.document.webpage import read_html

    return [replace(block, place=place) for block in read_html(source, place.file)]
