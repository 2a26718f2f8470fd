"""Telling code from prose, and R from Python, by the text alone."""

import re
from collections.abc import Iterable
from typing import Literal

from grader.document.model import CodeLanguage

_STRING_OR_COMMENT = re.compile(
    r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|`[^`\n]*+`|#.*'''
    r"""|(?<!\\)(?:"(?:[^"\\]|\\[\s\S])*+"|'(?:[^'\\]|\\[\s\S])*+')"""
)
_KEYWORDS = re.compile(
    r"\b(?:in|if|else|elif|for|while|and|or|not|is|as|def|class|return|lambda|with|function|del|assert|raise)\b"
)
_WRAPPED_STRING = re.compile(r"""(?<=[(=,f] |.[(=,f])["'](?!").*""")  # one that goes on in the next line
_TWO_WORDS = re.compile(r"[\w)\]] +[^\W\d]\w|[^\W\d] +\d")
_NAME = r"[A-Za-z_.][\w.$@]*+"
_SURELY_CODE = re.compile(
    rf"""import\ [\w.]+(?:\ as\ \w+)?(?:,\ ?[\w.]+)*$ | from\ [\w.]+\ import\ | [!%](?:pip|matplotlib)\b
    | (?:for|if|while)\ ?\(.*[{{)]$ | {_NAME}\ *<-\ *(?:function|if)\ ?\(
    | (?:for|if|elif|while|with|def|class)\ .*[(\[=<>_.].*:$ | for\ \w+\ in\ \w+:$ | (?:try|else):$""",
    re.VERBOSE,
)
_STATEMENT = re.compile(rf"\(?{_NAME}(?::::?{_NAME})?(?:\(|\[| *(?:<<?-|%>%|\|>|[-+*/]?=|, *{_NAME})|$)")
_CODE_MARK = re.compile(r"[\w.]\(|\w\[|<-|%>%|\|>|= *[\[{]|[a-z][$.][a-z_]{2}")
_R_SIGNS = re.compile(r"<-|%>%|\blibrary\(|\w\$\w|\bc\(|\b(?:TRUE|FALSE)\b|\bset\.seed\(|\w::\w|\bcat\(| ~ ")
_PYTHON_SIGNS = re.compile(
    r"^[ \t]*(?:import|from|def) \w|\b(?:True|False|None)\b|\b(?:np|pd|plt)\.|\.(?:fit|predict)\(|:$|\bf\"",
    re.MULTILINE,
)


def without_text(code: str) -> str:
    """`code` with its strings emptied and its comments removed, line for line."""

    def blank(found: re.Match[str]) -> str:
        return "" if found[0].startswith("#") else '"' + "\n" * found[0].count("\n") + '"'

    return _STRING_OR_COMMENT.sub(blank, code)


def without_comments(code: str) -> str:
    """`code` line for line, with its strings as they are."""
    return _STRING_OR_COMMENT.sub(lambda found: "" if found[0].startswith("#") else found[0], code)


def code_likeness(line: str) -> Literal["code", "maybe", "prose"]:
    """Whether a line starts a statement. `k = 5` and a lone name could be either."""
    bare = _WRAPPED_STRING.sub('""', without_text(line[:500]).strip())
    if not bare:
        return "maybe"
    if _SURELY_CODE.match(bare):
        return "code"
    if not _STATEMENT.match(bare) or _TWO_WORDS.search(_KEYWORDS.sub(";", bare)):
        return "prose"
    if not bare.isascii() or "\\" in bare or "://" in bare or bare.endswith((").", ":", "?")):
        return "prose"
    return "code" if _CODE_MARK.search(bare) and not bare.startswith("www.") else "maybe"


def looks_like_code(text: str) -> bool:
    """Whether a preformatted passage is code rather than something that code printed."""
    starts = [code_likeness(line) for line in text.split("\n") if line[:1].strip() and line[0] not in "#)]}"]
    return "code" in starts and starts.count("code") >= starts.count("prose")


def open_brackets(bare: str) -> int:
    return sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))


def runs_on(bare: str) -> bool:
    """Whether a line, without its strings and comments, ends in the middle of a statement."""
    return bare.rstrip().endswith(("+", "-", "*", "/", ",", "=", "~", "&", "|", "%", "|>", "\\"))


def language_named(name: str) -> CodeLanguage | None:
    """The language that a kernel's name, a chunk's engine or a highlighter's class stands for."""
    if re.fullmatch(r"(?i)i?r(?:[\d.-]*)", name):
        return "r"
    return "python" if re.match(r"(?i)i?python|py$", name) else None


def _signs(code: str) -> tuple[int, int]:
    """How often the code does what only R does, and what only Python does."""
    bare = without_text(code)
    return len(_R_SIGNS.findall(bare)), len(_PYTHON_SIGNS.findall(bare))


def is_program(code: str) -> bool:
    """Whether the code shows any sign of R or Python. A formula such as `y = f(x)` shows none."""
    return any(_signs(code))


def language_of(sources: Iterable[str], declared: CodeLanguage | None = None) -> CodeLanguage | None:
    """The language that the code is in. Colab labels R notebooks as Python, so clear content wins."""
    code = "\n".join(sources)
    if not code.strip():
        return None
    if "rpy2" in code:
        return "python"
    r, python = _signs(code)
    if declared and max(r, python) < 5 * (min(r, python) + 1):
        return declared
    return "r" if r > python else "python"
