"""R Markdown and Quarto sources."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.document import chunks
from grader.document.code import language_named
from grader.document.markdown import read_markdown, split_front_matter
from grader.document.model import INLINE_VALUE, Block, ChunkOptions, CodeLanguage, Place

_CHUNK_START = re.compile(r"[\t >]*(`{3,})\s*\{(\w+)([ ,].*)?\}\s*$")
_CHUNK_END = re.compile(r"[\t >]*(`{3,})\s*$")
_INLINE = re.compile(r"(?<!``)`(?:r[ #]|\{(r|python)\} )([^`]+)`")
_INCLUDE = re.compile(r"[\t ]*\{\{< *include +[\"']?([^\"'>]+?)[\"']? *>\}\}\s*$")
_PARAMETERS = re.compile(r"^params:.*(?:\n(?:[ \t#].*)?$)*", re.MULTILINE)
_NUMBERED_VALUE = re.compile("\ue000(\\d+)\ue001")  # private characters, which Markdown leaves alone
_INCLUDED = "include"  # in place of an engine: the document's own
_NOT_CODE = ("css", "js", "html", "latex", "tex", "comment", "verbatim", "mermaid", "dot", "tikz", "asis")


@dataclass(frozen=True)
class _Part:
    """A chunk, or, with no engine, the Markdown between two chunks."""

    text: str
    line: int
    engine: str = ""
    header: str = ""


def read_rmarkdown(text: str, name: str) -> tuple[list[Block], CodeLanguage | None]:
    header, body = split_front_matter(text)
    parts = list(_parts(body.split("\n")))
    language = _main_language(parts) or _inline_language(body)
    defaults = chunks.from_yaml(header, "execute") if "execute:" in header else {}
    blocks = _parameters(header, name) if language == "r" else []
    for part in parts:
        place = Place(name, line=part.line)
        if not part.engine:
            blocks += _prose(part.text, place, language)
        elif part.engine not in _NOT_CODE:
            blocks += _chunk(part, place, defaults, language)
    return blocks, language


def _parameters(header: str, name: str) -> list[Block]:
    """knitr defines `params` from the header before the first chunk runs."""
    if not (found := _PARAMETERS.search(header)):
        return []
    lines = ", ".join(json.dumps(line, ensure_ascii=False) for line in ("---", *found[0].split("\n"), "---"))
    code = f'params <- lapply(knitr::knit_params(c({lines})), "[[", "value")'
    hidden = ChunkOptions(show_text=False, show_figures=False)
    return [Block("code", code, Place(name, line=1), options=hidden)]


def _parts(lines: list[str]) -> Iterator[_Part]:
    start = 0
    opening: re.Match[str] | None = None
    for index, line in enumerate([*lines, None]):
        starts = _CHUNK_START.match(line) if line else None
        ends = _CHUNK_END.match(line) if line and opening else None
        if opening and (fence := starts or ends) and len(fence[1]) < len(opening[1]):
            continue
        included = _INCLUDE.match(line) if line and not opening else None
        if starts or ends or included or line is None:
            text = "\n".join(lines[start:index])
            if opening:
                yield _Part(textwrap.dedent(text), start + 1, opening[2].lower(), opening[3] or "")
            else:
                yield _Part(text, start + 1)
            if included:  # Quarto's way to say what knitr calls a child
                yield _Part("", index + 1, _INCLUDED, f" child = {json.dumps(included[1])}")
            start, opening = index + 1, starts


def _main_language(parts: list[_Part]) -> CodeLanguage | None:
    """The language with the most code: a Python report may still have an R setup chunk."""
    sizes: dict[CodeLanguage, int] = {}
    for part in parts:
        if language := language_named(part.engine):
            sizes[language] = sizes.get(language, 0) + len(part.text)
    return max(sizes, key=sizes.__getitem__, default=None)


def _inline_language(body: str) -> CodeLanguage | None:
    found = _INLINE.search(body)
    return language_named(found[1] or "r") if found else None


def _chunk(part: _Part, place: Place, defaults: chunks.Options, language: CodeLanguage | None) -> list[Block]:
    """A chunk's code and captions. This also updates `defaults` with what it sets for later chunks."""
    own = chunks.from_arguments(part.header) | chunks.from_comments(part.text)
    written = defaults | own
    options = replace(chunks.resolve(written), expects_error="error" in own)
    titles = chunks.captions(written) if options.run and options.show_figures else []
    if options.run:
        defaults |= chunks.set_globally(part.text)
    if language and (part.engine == _INCLUDED or language_named(part.engine) == language):
        options = replace(options, written=part.header)
    elif options.run:
        options = replace(options, run=False, other_engine=part.engine)
    header = replace(place, line=part.line - 1)
    return [Block("code", part.text, place, options=options), *(Block("caption", t, header) for t in titles)]


def _prose(text: str, start: Place, language: CodeLanguage | None) -> Iterator[Block]:
    """Each block comes after its inline code, which runs only if it is in the document's language."""
    expressions: list[tuple[str, ChunkOptions]] = []

    def set_aside(found: re.Match[str]) -> str:
        expressions.append((found[2].strip(), ChunkOptions(run=(found[1] or "r") == language, inline=True)))
        return f"\ue000{len(expressions) - 1}\ue001" + "\n" * found[2].count("\n")

    marked = _INLINE.sub(set_aside, text.replace("\ue000", ""))
    for block in read_markdown(marked, start, rendered=False):
        if block.kind != "code":
            for number in _NUMBERED_VALUE.findall(block.text):
                source, options = expressions[int(number)]
                yield Block("code", source, block.place, options=options)
        rows = tuple(tuple(_NUMBERED_VALUE.sub(INLINE_VALUE, cell) for cell in row) for row in block.rows)
        yield replace(block, text=_NUMBERED_VALUE.sub(INLINE_VALUE, block.text), rows=rows)
