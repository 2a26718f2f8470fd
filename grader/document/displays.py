"""The plain text of what a notebook displays as HTML or LaTeX."""

import re

_BREAKS = re.compile(r"(?i)<(?:br|/?(?:p|div|h[1-6]|li|tr|pre|table|caption))\b")
_CELL_ENDS = re.compile(r"(?i)</t[dh]>")
_MARKUP_SPACE = re.compile(r"(?<=>)\s*\n\s*(?=<)")
_LATEX = [
    (r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr| ]+\})?|\\[\[\]()]|\$", ""),
    (r"\\\\", "\n"),
    (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"(?:& *)?(?:=|\\approx)(?: *&)?", "="),
    (r"&", "\t"),
    (r"\\pm", "±"),
    (r"\\q?quad|\\[ ,;:!]", " "),
    (r"\\([%_])", r"\1"),
    (r"\\(?!times|cdot|beta)[A-Za-z]+", ""),
    (r"[{}]", ""),
]


def html_text(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser  # most notebooks display no HTML of their own

    html = _CELL_ENDS.sub("\t\\g<0>", _BREAKS.sub("\n\\g<0>", _MARKUP_SPACE.sub("", html)))
    page = LexborHTMLParser(html)
    page.strip_tags(["script", "style"])
    return _tidy(page.body.text() if page.body else "")


def latex_text(latex: str) -> str:
    for pattern, replacement in _LATEX:
        latex = re.sub(pattern, replacement, latex)
    return _tidy(latex)


def _tidy(text: str) -> str:
    return "\n".join(line.strip(" ").rstrip() for line in text.split("\n") if line.strip())
