"""Reading a file of any format into a `Document`. A format's library is imported only when it is needed."""

import re
from dataclasses import replace
from pathlib import Path

from grader.document.code import code_likeness, language_of
from grader.document.limits import MOST_MEGABYTES, refuse_long_text, without_pictures
from grader.document.model import Block, CodeLanguage, Document, Format, Place, UnreadableError
from grader.document.paragraphs import recognise_structure
from grader.document.self_check import without_summaries
from grader.files import decoded
from grader.language import say

FORMATS: dict[str, Format] = {
    ".ipynb": "notebook", ".rmd": "rmarkdown", ".qmd": "rmarkdown", ".r": "script", ".py": "script",
    ".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html", ".docx": "docx",
    ".pdf": "pdf", ".txt": "text",
}  # fmt: skip


def read_document(path: Path, name: str | None = None) -> Document:
    """Read a file, or raise `UnreadableError`. `name` is what places and messages call it."""
    name = name or path.name
    data = _contents(path, name)
    suffix = path.suffix.lower()
    kind = _format(data, suffix, name)
    if kind == "notebook":
        from grader.document.notebook import read_notebook

        return without_summaries(read_notebook(data, name))
    blocks, language = _read(data, kind, suffix, name)
    blocks = _number_code(recognise_structure(blocks))
    language = language or language_of(block.text for block in blocks if block.kind == "code")
    return without_summaries(Document(name, kind, tuple(blocks), language))


def _contents(path: Path, name: str) -> bytes:
    try:
        if path.stat().st_size > MOST_MEGABYTES * 2**20:
            raise UnreadableError(say("document.too_large", name=name, limit=MOST_MEGABYTES))
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError(say("document.cannot_open", name=name, cause=error.strerror)) from error
    if not data.strip():
        raise UnreadableError(say("document.empty", name=name))
    return data


def _format(data: bytes, suffix: str, name: str) -> Format:
    """Tell the format by the extension, or by the content for an unknown one and for `.txt`."""
    if suffix in FORMATS and suffix != ".txt":
        return FORMATS[suffix]
    if data.startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(b"PK") and b"word/document" in data:
        return "docx"
    if (suffix != ".txt" and b"\0" in data) or data.startswith(b"{\\rtf"):
        raise UnreadableError(say("document.unknown_format", name=name))
    text = _text(data, name).lstrip()
    if text.startswith("{") and re.search(r'"(?:cells|worksheets)"\s*:', text):
        return "notebook"
    if re.match(r"(?i)<!doctype html|<html", text):
        return "html"
    refuse_long_text(len(without_pictures(text)), name)
    if re.search(r"(?m)^```+ ?\{(?:r|python)[ ,}]", text):
        return "rmarkdown"
    return "markdown" if _is_markdown(text) else "text"


def _is_markdown(text: str) -> bool:
    """Without a fence, `# Title` is a heading only where there is no code for it to be a comment in."""
    if re.search(r"(?m)^```", text):
        return True
    has_headings = re.search(r"(?m)^#{1,4} +\w.*\n(?!#)", text) and not re.search(
        r"(?m)^## (?: |\[1\])", text
    )
    return bool(has_headings) and not any(code_likeness(line) == "code" for line in text.split("\n"))


def _text(data: bytes, name: str) -> str:
    text = decoded(data)
    if not text.strip():
        raise UnreadableError(say("document.empty", name=name))
    if "\0" in text:
        raise UnreadableError(say("document.not_text", name=name))
    return re.sub(r"\r?\r\n|\r", "\n", text)


def _read(data: bytes, kind: Format, suffix: str, name: str) -> tuple[list[Block], CodeLanguage | None]:
    if kind == "pdf":
        from grader.document.pdf import read_pdf

        return read_pdf(data, name), None
    if kind == "docx":
        from grader.document.word import read_docx

        return read_docx(data, name), None
    text = _text(data, name)
    if kind == "html":
        from grader.document.webpage import read_html

        return read_html(text, name), None
    refuse_long_text(len(without_pictures(text)), name)
    if kind == "rmarkdown":
        from grader.document.rmarkdown import read_rmarkdown

        return read_rmarkdown(text, name)
    if kind == "script":
        from grader.document.script import read_script

        language: CodeLanguage = "r" if suffix == ".r" else "python"
        return read_script(text, name, language), language
    if kind == "markdown":
        from grader.document.markdown import read_markdown, split_front_matter

        return read_markdown(split_front_matter(text)[1], Place(name, line=1), rendered=True), None
    from grader.document.text import read_text

    return read_text(text, name), None


def _number_code(blocks: list[Block]) -> list[Block]:
    numbers = iter(range(1, len(blocks) + 1))
    return [
        replace(block, place=replace(block.place, cell=next(numbers))) if block.kind == "code" else block
        for block in blocks
    ]
