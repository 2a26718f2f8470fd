"""A student's blocks as HTML that is safe to show: no script, no style, nothing remote."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape

import nh3
from markdown_it import MarkdownIt

from grader.document.model import Block, Output
from grader.evidence.statements import Claim

LONGEST_TEXT = 40_000
LONGEST_HTML = 400_000

_PICTURE = re.compile(r"data:image/(png|jpeg|jpg|gif|webp|bmp|svg\+xml)[;,]")
# Private-use characters carry a claim's bounds through Markdown and escaping.
_OPEN = {"supported": "\ue000", "contradicted": "\ue001", "unverified": "\ue002"}
_CLOSE = "\ue003"
_NO_BOUNDS = dict.fromkeys(map(ord, [*_OPEN.values(), _CLOSE]))
_TAGS = {ord(sign): f'<mark class="{verdict}">' for verdict, sign in _OPEN.items()} | {ord(_CLOSE): "</mark>"}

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
            return _table(block.rows)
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
    text = text.translate(_NO_BOUNDS)
    spans: dict[int, Claim] = {}
    for claim in claims:
        pattern = re.compile(rf"(?<!\w)(?<!\d[.,]){re.escape(claim.text)}(?![.,]?\d)")
        sentence = re.search(r"\s+".join(map(re.escape, claim.sentence.split()[:8])), text)
        found = pattern.finditer(text, sentence.start() if sentence else 0)
        start = next((match.start() for match in found if match.start() not in spans), None)
        if start is not None and claim.text:
            spans[start] = claim
    parts, done = [], 0
    for start, claim in sorted(spans.items()):
        if start >= done:
            parts += [text[done:start], _OPEN[claim.verdict], claim.text, _CLOSE]
            done = start + len(claim.text)
    return "".join(parts) + text[done:]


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


def _table(rows: Sequence[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in rows[1:])
    return f'<div class="rich"><table>{row(rows[0], "th")}{body}</table></div>'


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
        tags=nh3.ALLOWED_TAGS - {"area", "map", "header", "footer", "nav", "aside"},
        attributes={"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}, "td": spans, "th": spans},
        allowed_classes={"mark": set(_OPEN), "p": {"lines"}},
        url_schemes={"data", "http", "https"},
        attribute_filter=_safe_address,
    )


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
