"""A student's blocks as HTML that is safe to show: no script, no style, nothing remote."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from grader.document.model import Block, Output
from grader.feedback import formulas
from grader.linking.claim import Claim

LONGEST_TEXT = 40_000
LONGEST_HTML = 400_000

_PICTURE = re.compile(r"data:image/(png|jpeg|jpg|gif|webp|bmp|svg\+xml)[;,]")
# Private-use characters carry a claim's bounds through Markdown and escaping.
_OPEN = {"supported": "\ue000", "contradicted": "\ue001", "unverified": "\ue002"}
_CLOSE = "\ue003"
_CELL = "\x1f"
_NO_BOUNDS = dict.fromkeys(map(ord, [*_OPEN.values(), _CLOSE]), " ")
_TAGS = {ord(sign): f'<mark class="{verdict}">' for verdict, sign in _OPEN.items()} | {ord(_CLOSE): "</mark>"}
# Neither "$5 and $6" nor R's "data$x and data$y" is a formula.
_FORMULA = re.compile(r"\$\$([^$]{1,2000})\$\$|(?<!\w)\$([^\s$][^$]{0,2000})(?<![\s\\])\$(?!\w)")

# Enough colour for Python and R alike. A full lexer would cost more than all the rest of a page.
_TOKEN = re.compile(
    r"""(?P<c>\#.*)"""
    r"""|(?P<s>"{3}[\s\S]*?(?:"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
    r"""|\b(?P<n>\d[\d.]*(?:e-?\d+)?)"""
    r"""|(?<![\w.])(?P<k>import|from|as|def|class|return|lambda|function|library|for|while|in|if|elif|else"""
    r"""|with|try|except|and|or|not|True|False|None|TRUE|FALSE|NULL|NA)(?![\w.])"""
)


def block_html(block: Block, claims: Sequence[Claim], markdown: bool) -> str:
    match block.kind:
        case "code":
            return f'<pre class="code">{_highlight(_shortened(block.text))}</pre>' + _outputs(block)
        case "figure":
            return _outputs(block)
        case "table" if block.rows:
            return _table(block.rows, claims)
    text = _with_bounds(block.text, claims)
    if block.kind == "heading":
        level = min(max(block.level, 1) + 2, 6)  # below the page's own headings
        html = f"<h{level}>{_markdown().renderInline(text) if markdown else escape(text)}</h{level}>"
    elif markdown:
        html = _markdown().render(text)
    else:
        html = f'<p class="lines">{escape(text)}</p>'
    return _cleaner().clean(html.translate(_TAGS))


def _with_bounds(text: str, claims: Sequence[Claim]) -> str:
    """`claims` are in the order of the text."""
    text = text.translate(_NO_BOUNDS)
    parts, done = [], 0
    for claim in claims:
        start = _position(claim, text, done)
        if start is not None:
            parts += [text[done:start], _OPEN[claim.verdict], claim.text, _CLOSE]
            done = start + len(claim.text)
    return "".join(parts) + text[done:]


def _position(claim: Claim, text: str, done: int) -> int | None:
    sentence = text.find(claim.sentence, max(done - claim.start, 0))
    if sentence >= 0 and text.startswith(claim.text, sentence + claim.start):
        return sentence + claim.start
    cell = text.find(f"{_CELL}{claim.text}", done)  # a table has no sentences
    return cell + 1 if cell >= 0 else None


def _highlight(code: str) -> str:
    parts, done = [], 0
    for token in _TOKEN.finditer(code):
        parts += [escape(code[done : token.start()]), f'<i class="{token.lastgroup}">{escape(token[0])}</i>']
        done = token.end()
    return "".join(parts) + escape(code[done:])


def _outputs(block: Block) -> str:
    return "".join(map(_output, block.outputs))


def _output(output: Output) -> str:
    if output.kind == "image":
        return f'<img alt="" src="{escape(output.image)}">' if _PICTURE.match(output.image) else ""
    # Other rich outputs are widgets that need their scripts and styles; their text reads better.
    if "<table" in output.html and "sk-container" not in output.html and len(output.html) < LONGEST_HTML:
        return f'<div class="rich">{_cleaner().clean(output.html)}</div>'
    text = _shortened(output.text.rstrip())
    return f'<pre class="{output.kind}">{escape(text)}</pre>' if text else ""


def _table(rows: Sequence[Sequence[str]], claims: Sequence[Claim]) -> str:
    text = _with_bounds("".join(_CELL + cell.replace(_CELL, " ") for row in rows for cell in row), claims)
    cells = iter(escape(text).translate(_TAGS).split(_CELL)[1:])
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
        tags=nh3.ALLOWED_TAGS - {"area", "map", "header", "footer", "nav", "aside"} | formulas.TAGS,
        attributes={
            "a": {"href"},
            "img": {"src", "alt"},
            "ol": {"start"},
            "td": spans,
            "th": spans,
            "math": {"display"},
            "mover": {"accent"},
        },
        allowed_classes={"mark": set(_OPEN), "p": {"lines"}},
        url_schemes={"data", "http", "https"},
        attribute_filter=_safe_address,
    )


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.inline.ruler.before("escape", "formula", _formula)
    return markdown


def _formula(state: StateInline, silent: bool) -> bool:
    """A formula that holds a claim is marked whole, by its worst verdict."""
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    latex = found[1] or found[2]
    opened = [
        _OPEN[verdict] for verdict in ("contradicted", "unverified", "supported") if _OPEN[verdict] in latex
    ]
    html = formulas.mathml(latex.translate(dict.fromkeys(_NO_BOUNDS)), block=bool(found[1]))
    if not html or sum(map(latex.count, opened)) != latex.count(_CLOSE):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = opened[0] + html + _CLOSE if opened else html
    state.pos = found.end()
    return True
