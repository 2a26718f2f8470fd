"""Jupyter notebooks, read straight from their JSON: validating them is slow and refuses usable files."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from grader.document.code import language_named, language_of, looks_like_code
from grader.document.displays import html_text, latex_text
from grader.document.limits import refuse_long_text, without_pictures
from grader.document.markdown import read_markdown, split_front_matter
from grader.document.model import Block, Document, Output, Place, UnreadableError
from grader.document.paragraphs import recognise_structure
from grader.document.printed import plain
from grader.language import say

# Each media type, and its key in version 3 of the format.
_IMAGES = {"image/png": "png", "image/jpeg": "jpeg", "image/gif": "gif"}
_INTERACTIVE_PLOTS = ("image/svg+xml", "svg", "application/vnd.plotly", "application/vnd.vega")


def read_notebook(data: bytes, name: str) -> Document:
    try:
        notebook = json.loads(data, strict=False)
    except json.JSONDecodeError as error:
        cause = "broken_notebook" if error.doc.lstrip().startswith("{") else "not_notebook"
        raise UnreadableError(say(f"document.{cause}", name=name, line=error.lineno)) from error
    except (ValueError, RecursionError) as error:
        raise UnreadableError(say("document.not_notebook", name=name)) from error
    try:
        return _document(notebook, name)
    except (AttributeError, KeyError, TypeError, ValueError) as error:  # JSON of some other shape
        raise UnreadableError(say("document.not_notebook", name=name)) from error


def _document(notebook: dict[str, Any], name: str) -> Document:
    sheets = notebook.get("worksheets") or [notebook]
    cells = [cell for sheet in sheets for cell in sheet["cells"]]
    refuse_long_text(sum(len(without_pictures(_source(cell))) for cell in cells), name)
    blocks = [block for number, cell in enumerate(cells, 1) for block in _blocks(cell, Place(name, number))]
    metadata = notebook.get("metadata") or {}
    kernel, info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    names = (kernel.get("language"), kernel.get("name"), info.get("name"))
    declared = next(filter(None, (language_named(str(each)) for each in names)), None)
    code = (block.text for block in blocks if block.kind == "code" and block.options.run)
    language, version = language_of(code, declared), str(info.get("version") or "")[:20]
    return Document(name, "notebook", tuple(recognise_structure(blocks)), language, version)


def _joined(value: str | list[str] | None) -> str:
    return "".join(value or "")


def _source(cell: dict[str, Any]) -> str:
    return _joined(cell.get("source", cell.get("input"))).replace("\r\n", "\n")


def _blocks(cell: dict[str, Any], place: Place) -> list[Block]:
    source = _source(cell)
    if cell["cell_type"] == "code":
        outputs, count = _outputs(cell.get("outputs") or []), cell.get("execution_count")
        count = count if isinstance(count, int) else None
        return [Block("code", source, place, outputs=outputs, execution_count=count)]
    if cell["cell_type"] == "heading":
        return [Block("heading", source, place, int(cell.get("level", 1)))]
    if cell["cell_type"] == "raw":
        source = "" if looks_like_code(source) else split_front_matter(source)[1]
    return read_markdown(_with_attachments(source, cell.get("attachments") or {}), place, rendered=False)


def _with_attachments(source: str, attachments: dict[str, dict[str, Any]]) -> str:
    """Put the pictures that were pasted into a text cell in place of their `attachment:` names."""
    for name, forms in attachments.items():
        for media_type in (each for each in _IMAGES if each in forms):
            address = f"data:{media_type};base64,{''.join(_joined(forms[media_type]).split())}"
            written = "|".join(map(re.escape, (name, quote(name))))
            source = re.sub(
                rf"attachment:(?:{written})(?=[\s)>\"'])", address.replace("\\", ""), source, count=1
            )
    return source


def _outputs(saved: list[dict[str, Any]]) -> tuple[Output, ...]:
    """Read a cell's outputs, joining the arbitrary pieces in which a stream is saved."""
    groups: list[list[Output]] = []
    stream = None
    for raw in saved:
        output = read_output(raw)
        this = output.kind if output and raw.get("output_type") == "stream" else None
        if output and this and this == stream:
            groups[-1].append(output)
        elif output:
            groups.append([output])
        stream = this
    return tuple(replace(group[0], text="".join(each.text for each in group)) for group in groups)


def read_output(raw: Mapping[str, Any]) -> Output | None:
    """One output in the notebook format. None when it shows nothing."""
    if raw.get("output_type") == "stream":
        is_stderr = raw.get("name", raw.get("stream")) == "stderr"
        return Output("stderr" if is_stderr else "text", plain(_joined(raw.get("text"))))
    if raw.get("output_type") in ("error", "pyerr"):
        return Output("error", plain(f"{raw.get('ename', '')}: {raw.get('evalue', '')}"))
    data = raw.get("data", raw)
    for media_type, old_key in _IMAGES.items():
        if picture := _joined(data.get(media_type, data.get(old_key))):
            return Output("image", image=f"data:{media_type};base64,{''.join(picture.split())}")
    if any(key.startswith(_INTERACTIVE_PLOTS) for key in data):
        return Output("image")
    text = plain(_joined(data.get("text/plain", data.get("text"))))
    html = _joined(data.get("text/html", data.get("html")))
    if not text or text.startswith("<IPython."):  # only the name of the object that was displayed
        latex = _joined(data.get("text/latex", data.get("latex")))
        text = _joined(data.get("text/markdown")) or latex_text(latex) or (html and html_text(html)) or text
    return Output("text", text, html) if text or html else None
