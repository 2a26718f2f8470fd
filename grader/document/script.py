"""R and Python scripts, cut into cells so that one failure does not stop the rest."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from grader.document.code import looks_like_code, open_brackets, runs_on, without_text
from grader.document.markdown import read_markdown, split_front_matter
from grader.document.model import Block, CodeLanguage, Place

_CELL_MARK = re.compile(r"# ?%%|# In\[[\d ]*\]:")
_COMMENT_MARK = re.compile(r"^#(?:' ?|[# ]?#* ?)")
_RULE = re.compile(r"[-=#*_~]{3,}")
# Waits for the body that comes on the next line.
_R_HEAD = re.compile(r"(?:\b(?:if|for|while|function) ?\(\)|\belse|\brepeat)$")
_PRINTS_TITLE = re.compile(r'(?:print|cat|message)\([f"\d\s*+,]*\)')
_OPENS_DEVICE = re.compile(r"(?:png|pdf|jpeg|par|layout)\(")
_NEW_FIGURE = {
    "python": re.compile(r"\.(?:figure|subplots)\("),
    "r": re.compile(r"(?<![\w$])(?:png|pdf|jpeg|par|layout|(?!gg)\w*plot\w*|hist|curve|qqnorm|image)\("),
}
_DRAWS = {
    "python": re.compile(r"\b(?:plt|pyplot|sns|fig\d*|ax(?:es|s)?\d*)[.\[]|\bplot\w*[(.]|Display[.(]"),
    "r": re.compile(
        r"(?<![\w.])(?:lines|points|abline|legend|m?text|title|axis|grid|segments|arrows|polygon|qqline"
        r"|rect\.hclust|dev\.off)\("
    ),
}
_FIGURE_DONE = re.compile(r"\.(?:show|close)\(|dev\.off\(")


@dataclass(frozen=True)
class _Statement:
    start: int  # lines, from 0
    end: int  # one past its last line
    is_text: bool = False  # a bare string, which is how Colab exports a text cell


def read_script(text: str, name: str, language: CodeLanguage) -> list[Block]:
    """Cut a script into blocks. The comments between statements are its prose."""
    lines = text.split("\n")
    statements = _python_statements(text) if language == "python" else list(_r_statements(text))
    if statements is None:
        statements = list(_unparsed_statements(text))
    blocks: list[Block] = []
    done = 0
    for statement in [*_as_cells(statements, lines, language), _Statement(len(lines), len(lines))]:
        blocks += _comments(lines[done : statement.start], Place(name, line=done + 1))
        source = "\n".join(lines[statement.start : statement.end])
        place = Place(name, line=statement.start + 1)
        if statement.is_text:
            blocks += read_markdown(source.strip().lstrip("rRuU").strip("\"'"), place, rendered=False)
        elif source:
            blocks.append(Block("code", source, place))
        done = statement.end
    return blocks


def _python_statements(text: str) -> list[_Statement] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(re.sub(r"(?m)^[!%](?=\w)", "pass #", text)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return [
        _Statement(
            min(part.lineno for part in [node, *getattr(node, "decorator_list", ())]) - 1,
            node.end_lineno or node.lineno,
            isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str),
        )
        for node in body
    ]


def _unparsed_statements(text: str) -> Iterator[_Statement]:
    """Python with a syntax error somewhere: a statement starts at each unindented line outside a string."""
    bare = without_text(text).split("\n")
    starts = [
        index
        for index, line in enumerate(bare)
        if re.match(r"(?!(?:else|elif|except|finally)\b)[\w@!%]", line)
        and not (index and (runs_on(bare[index - 1]) or bare[index - 1].endswith(("(", "[", "{"))))
        and not (index and bare[index - 1].startswith("@"))
    ]
    for start, end in pairwise([*starts, len(bare)]):
        yield _Statement(start, max(index for index in range(start, end) if bare[index].strip()) + 1)


def _r_statements(text: str) -> Iterator[_Statement]:
    lines = without_text(text).split("\n")
    start, depth, quotes = None, 0, 0
    for index, line in enumerate(lines):
        if not line.strip():
            continue
        start = index if start is None else start
        depth, quotes = depth + open_brackets(line), quotes + line.count('"')
        if (
            depth <= 0
            and quotes % 2 == 0
            and not runs_on(line)
            and not _awaits_body(lines[start : index + 1])
        ):
            yield _Statement(start, index + 1)
            start, depth = None, 0
    if start is not None:
        yield _Statement(start, len(lines))


def _awaits_body(lines: list[str]) -> bool:
    text = " ".join(lines[-20:]).rstrip()
    depth = 0
    for index in range(len(text) - 1, -1, -1):
        depth += (text[index] == ")") - (text[index] == "(")
        if depth <= 0:
            return bool(_R_HEAD.search(text[: index + 1][-20:] + ")" * text.endswith(")")))
    return False


def _as_cells(statements: list[_Statement], lines: list[str], language: CodeLanguage) -> list[_Statement]:
    """One cell for each statement, or for each `# %%`.

    The statements that draw one figure stay together, since a kernel closes its figures after each cell.
    So do those that print one passage, so that values keep the title printed above them.
    """
    marked = any(_CELL_MARK.match(line) for line in lines)
    cells: list[_Statement] = []
    figure = None  # the cell that began the figure now being drawn
    previous, printing = "", False
    for statement in statements:
        source = without_text("\n".join(lines[statement.start : statement.end]))
        first = len(cells)
        if cells and not statement.is_text and not cells[-1].is_text:
            between = lines[cells[-1].end : statement.start]
            same_cell = marked and not any(map(_CELL_MARK.match, between))
            printing = not marked and ((printing and not between) or bool(_PRINTS_TITLE.fullmatch(previous)))
            first -= same_cell or printing or statement.start < cells[-1].end
        if not marked and _draws(source, language):
            figure = first if figure is None or _starts_a_figure(source, previous, language) else figure
            first = min(first, figure)
        if statement.is_text or _FIGURE_DONE.search(source):
            figure = None
        start = cells[first].start if first < len(cells) else statement.start
        cells[first:] = [_Statement(start, statement.end, statement.is_text)]
        previous = source.strip()
    return cells


def _draws(source: str, language: CodeLanguage) -> bool:
    return bool(_DRAWS[language].search(source) or _NEW_FIGURE[language].search(source))


def _starts_a_figure(source: str, previous: str, language: CodeLanguage) -> bool:
    """Whether a statement opens a new figure, and does not draw on the last or on a fresh device."""
    goes_on = re.search(r"\badd *= *T", source) or _OPENS_DEVICE.match(previous)
    return bool(_NEW_FIGURE[language].search(source)) and not goes_on


def _comments(lines: list[str], place: Place) -> list[Block]:
    """`#'` and `# %% [markdown]` comments are Markdown. Code that was commented out is not prose."""
    is_markdown = any(line.startswith("#'") or "[markdown]" in line for line in lines)
    texts = []
    for line in lines:
        line = line.strip()
        if _CELL_MARK.match(line) or line.startswith(("#!", "# -*-", "#+", "#|")):
            texts.append("")
        elif is_markdown:
            texts.append(re.sub(r"^#'? ?", "", line))
        else:
            text = _COMMENT_MARK.sub("", line).strip()
            title = _RULE.sub("", text).strip()
            texts.append("" if looks_like_code(text) else f"# {title}" if title and title != text else title)
    return read_markdown(split_front_matter("\n".join(texts))[1], place, rendered=False) if any(texts) else []
