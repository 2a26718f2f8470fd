"""The LaTeX of a lab report as MathML, which a browser sets with no script and no font to fetch."""

import re
import unicodedata
from collections import deque
from html import escape

LONGEST = 2000
TAGS = {"math", "mrow", "mi", "mn", "mo", "mtext", "mfrac", "msqrt", "mover", "msub", "msup", "msubsup"}
TAGS |= {"mtable", "mtr", "mtd"}

_TOKEN = re.compile(
    r"\\(?:text[a-z]*|mathrm|operatorname|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|\d+(?:(?:\.|\{,\})\d+)?|\S",
    re.DOTALL,
)
_SIGN_PAIRS = """
sum:∑ prod:∏ int:∫ times:× cdot:⋅ div:÷ pm:± le:≤ leq:≤ ge:≥ geq:≥ ne:≠ neq:≠ approx:≈ sim:∼
propto:∝ in:∈ notin:∉ cup:∪ cap:∩ subset:⊂ subseteq:⊆ to:→ rightarrow:→ leftarrow:← Rightarrow:⇒
implies:⟹ infty:∞ partial:∂ nabla:∇ dots:… ldots:… cdots:⋯ mid:∣ lvert:| rvert:| lVert:‖ rVert:‖ |:‖
top:⊤ %:% {:{ }:} _:_ #:#
"""
_SIGNS = dict(pair.split(":") for pair in _SIGN_PAIRS.split())
_ACCENTS = {"hat": "^", "widehat": "^", "bar": "¯", "overline": "¯", "tilde": "~", "vec": "→"}
_FUNCTIONS = {"sin", "cos", "tan", "tanh", "log", "ln", "exp", "min", "max", "arg", "det", "lim"}
_SPACES = {",", ";", ":", " ", "quad", "qquad"}
_UNSEEN = {"!", "left", "right", "big", "Big", "bigg", "displaystyle", "limits"}
_UNSEEN |= {"mathbf", "boldsymbol", "mathit", "mathcal", "mathbb"}  # their letters are set plainly
_FENCES = {"bmatrix": "[]", "pmatrix": "()", "vmatrix": "||", "cases": "{ "}


def mathml(latex: str, *, block: bool = False) -> str | None:
    """Convert a formula, or give None if anything in it is unknown; it is then shown as typed."""
    if len(latex) > LONGEST:
        return None
    tokens = deque(token for token in _TOKEN.findall(latex) if token[1:] not in _UNSEEN or token[0] != "\\")
    try:
        body = _table(tokens)
    except (LookupError, RecursionError):
        return None
    return None if tokens else f'<math display="{"block" if block else "inline"}">{body}</math>'


def _table(tokens: deque[str]) -> str:
    rows = [[_row(tokens)]]
    while tokens and tokens[0] in ("&", "\\\\"):
        rows += [] if tokens.popleft() == "&" else [[]]
        rows[-1].append(_row(tokens))
    if len(rows) == len(rows[0]) == 1:
        return rows[0][0]
    return _tag("mtable", *(_tag("mtr", *(_tag("mtd", cell) for cell in row)) for row in rows))


def _row(tokens: deque[str]) -> str:
    parts = []
    while tokens and tokens[0] not in ("}", "&", "\\\\") and not tokens[0].startswith("\\end"):
        base, scripts = _atom(tokens), {}
        while tokens and tokens[0] in ("_", "^"):
            name = "sub" if tokens.popleft() == "_" else "sup"
            scripts[name] = _atom(tokens)
        names = sorted(scripts)
        parts.append(_tag("m" + "".join(names), base, *(scripts[n] for n in names)) if names else base)
    return _tag("mrow", *parts)


def _atom(tokens: deque[str]) -> str:
    token = tokens.popleft()
    if token == "{":
        group = _row(tokens)
        tokens.popleft()
        return group
    if token[0] == "\\":
        return _command(token[1:], tokens)
    if token[0].isdecimal():
        return _tag("mn", token.replace("{,}", ","))
    if token in "()[]|":  # alone in a row, a bracket does not stretch to the height of the whole formula
        return _tag("mtext", token)
    return _tag("mi" if token.isalpha() else "mo", escape(token.replace("-", "−")))


def _command(name: str, tokens: deque[str]) -> str:
    if name in _ACCENTS:
        return f'<mover accent="true">{_atom(tokens)}<mo>{_ACCENTS[name]}</mo></mover>'
    if name in ("frac", "dfrac", "tfrac"):
        return _tag("mfrac", _atom(tokens), _atom(tokens))
    if name == "sqrt" and tokens[0] != "[":
        return _tag("msqrt", _atom(tokens))
    command, brace, text = name.removesuffix("}").partition("{")
    if command == "begin":
        table, fences = _table(tokens), _FENCES.get(text, "  ")
        tokens.popleft()
        return _tag("mrow", _tag("mo", fences[0]), table, _tag("mo", fences[1]))
    return _tag("mtext", escape(text).replace(" ", "\xa0")) if brace else _symbol(name)


def _symbol(name: str) -> str:
    """A command that takes no argument."""
    if name in _SIGNS:
        return _tag("mo", _SIGNS[name])
    if name in _SPACES or name in _FUNCTIONS:
        return _tag("mtext", name * (name in _FUNCTIONS), "\u2009")
    letter = name.removeprefix("var").replace("ambda", "amda")  # as Unicode spells it
    return _tag("mi", unicodedata.lookup(f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {letter}"))


def _tag(name: str, *inside: str) -> str:
    return f"<{name}>{''.join(inside)}</{name}>"
