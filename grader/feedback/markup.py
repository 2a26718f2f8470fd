"""A student's blocks as HTML that is safe to show: no script, no style, nothing remote."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape

import nh3

from grader.document.model import Block, Output
from grader.feedback import formulas
from grader.feedback.inline import CELL, claim_spans, formula_spans, style_spans, with_spans
from grader.linking.claim import Claim

LONGEST_TEXT = 40_000
LONGEST_HTML = 400_000

_PICTURE = re.compile(r"data:image/(png|jpeg|jpg|gif|webp|bmp|svg\+xml)[;,]")
# As knitr's `kable` and pandas' `to_markdown` print it: the header, a rule, then the rows.
_PIPE_TABLE = re.compile(r"^(\|.*\|) *\n\|[-:| ]+\| *((?:\n\|.*\| *)+)$", re.MULTILINE)

# Enough colour for Python and R alike. A full lexer would cost more than all the rest of a page.
_TOKEN = re.compile(
    r"""(?P<c>\#.*)"""
    r"""|(?P<s>"{3}[\s\S]*?(?:"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
    r"""|\b(?P<n>\d[\d.]*(?:e-?\d+)?)"""
    r"""|(?<![\w.])(?P<k>import|from|as|def|class|return|lambda|function|library|for|while|in|if|elif|else"""
    r"""|with|try|except|and|or|not|True|False|None|TRUE|FALSE|NULL|NA)(?![\w.])"""
)


def block_html(block: Block, claims: Sequence[Claim], markdown: bool) -> str:
    """A block as HTML. In `markdown` text, formulas are drawn and line breaks mean nothing."""
    match block.kind:
        case "code":
            code = _coloured(_shortened(block.text))
            return f'<pre class="code">{code}</pre>{outputs_html(block.outputs)}'
        case "figure":
            return outputs_html(block.outputs)
        case "table" if block.rows:
            return _table(block.rows, claims)
    spans = [*style_spans(block.text, block.styled), *claim_spans(block.text, claims)]
    html = with_spans(block.text, spans, formula_spans(block.text, _cleaner().clean) if markdown else {})
    if block.kind == "heading":
        level = min(max(block.level, 1) + 2, 6)  # below the page's own headings
        return f"<h{level}>{html}</h{level}>"
    return f"<p>{html}</p>" if markdown else f'<p class="lines">{html}</p>'


def outputs_html(outputs: Sequence[Output]) -> str:
    return "".join(map(_output, outputs))


def _coloured(code: str) -> str:
    parts, done = [], 0
    for token in _TOKEN.finditer(code):
        parts += [escape(code[done : token.start()]), f'<i class="{token.lastgroup}">{escape(token[0])}</i>']
        done = token.end()
    return "".join(parts) + escape(code[done:])


def _output(output: Output) -> str:
    if output.kind == "image":
        return _picture(output.image)
    # Other rich outputs are widgets that need their scripts and styles; their text reads better.
    if "<table" in output.html and "sk-container" not in output.html and len(output.html) < LONGEST_HTML:
        return f'<div class="rich">{_cleaner().clean(output.html)}</div>'
    text = _shortened(output.text.rstrip())
    parts, done = [], 0
    for table in _PIPE_TABLE.finditer(text):
        lines = [table[1], *table[2].strip().split("\n")]
        rows = [[cell.strip() for cell in line.strip()[1:-1].split("|")] for line in lines]
        parts += [_printed(text[done : table.start()], output.kind), _table(rows, ())]
        done = table.end()
    return "".join(parts) + _printed(text[done:], output.kind)


def _printed(text: str, kind: str) -> str:
    text = text.strip("\n")
    return f'<pre class="{kind}">{escape(text)}</pre>' if text.strip() else ""


def _picture(address: str) -> str:
    """A picture as HTML. Its check box lets a tap enlarge it on a page that runs no script."""
    if not _PICTURE.match(address):
        return ""
    return f'<label class="picture"><input type="checkbox"><img alt="" src="{escape(address)}"></label>'


def _table(rows: Sequence[Sequence[str]], claims: Sequence[Claim]) -> str:
    text = "".join(CELL + cell.replace(CELL, " ") for row in rows for cell in row)
    spans = [span for span in claim_spans(text, claims) if CELL not in text[span.start : span.end]]
    cells = iter(with_spans(text, spans, {}).split(CELL)[1:])
    lines = []
    for number, row in enumerate(rows):
        tag = "td" if number else "th"
        lines.append("<tr>" + "".join(f"<{tag}>{next(cells)}</{tag}>" for _ in row) + "</tr>")
    return f'<div class="rich"><table>{"".join(lines)}</table></div>'


def _shortened(text: str) -> str:
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else f"{text[:half]}\n[…]\n{text[-half:]}"


def _safe_address(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if _PICTURE.match(value) else None
    if attribute == "href":
        return value if value.startswith(("https://", "http://")) else None
    return value


@cache
def _cleaner() -> nh3.Cleaner:
    spans = {"colspan", "rowspan"}
    return nh3.Cleaner(
        tags=nh3.ALLOWED_TAGS - {"area", "map", "header", "footer", "nav", "aside", "mark"} | formulas.TAGS,
        attributes={
            "a": {"href"},
            "img": {"src", "alt"},
            "ol": {"start"},
            "td": spans,
            "th": spans,
            "math": {"display"},
            "mover": {"accent"},
        },
        url_schemes={"data", "http", "https"},
        attribute_filter=_safe_address,
    )
