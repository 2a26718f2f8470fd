"""Turns a document and the files handed in with it into a job."""

import posixpath
import re
from contextlib import suppress
from pathlib import Path

from grader.document.chunks import from_arguments
from grader.document.model import Block, Document, UnreadableError
from grader.document.read import read_document
from grader.execution.model import Job, Limits
from grader.execution.renamed_data import renamed_data

_UPLOADED = re.compile(r"^Saving (.{1,200}?) to .", re.M)  # as Colab prints it
# How each version prints the type of text, and what it says of a change to a column's copy.
_PANDAS_3 = re.compile(
    r"dtype(='|: )str\b|^dtypes: .*\bstr\(\d|ChainedAssignmentError: A value is being set", re.M
)
_OLDER_PANDAS = re.compile(
    r"dtype='object'|^dtypes: .*\bobject\(\d|SettingWithCopyWarning|in pandas 3\.0", re.M
)
_OLDER_PYTHON = re.compile(r"(2|3\.(\d|10))(\.|$)")  # pandas 3 needs Python 3.11
_OLDER_CODE = re.compile(r"""dtypes?\b.{0,20}(\bobject\b|['"]O['"])|['"]\]\.\w+\(.{0,200}inplace *= *True""")


def job_for(document: Document, files: dict[str, Path], data: dict[str, Path], limits: Limits) -> Job:
    """The code file itself is left out of the job's files, so that an edit to its prose runs nothing."""
    blocks = {
        block.place.cell: block
        for block in document.code
        if block.options.run and block.place.cell is not None
    }
    return Job(
        language=document.language or "python",
        cells={number: _source(block, document, files) for number, block in blocks.items()},
        files={name: path for name, path in files.items() if name != document.name},
        data=data | renamed_data(document, files, data),
        limits=limits,
        inline=frozenset(number for number, block in blocks.items() if block.options.inline),
        folder=posixpath.dirname(document.name),
        uploads=tuple(
            (number, name)
            for number, block in blocks.items()
            for output in (block.outputs if ".upload(" in block.text else ())
            for name in _UPLOADED.findall(output.text)
        ),
        chunks=tuple(
            (block.place.cell or 0, block.options.written, block.text)
            for block in document.code
            if document.language == "r" and block.options.written is not None
        ),
        before_pandas_3=document.language == "python" and _was_run_before_pandas_3(document),
    )


def _was_run_before_pandas_3(document: Document) -> bool:
    """The work shows an older one or, if it shows neither, its code relies on one and saved no error."""
    outputs = [output for block in document.code for output in block.outputs]
    printed = "\n".join(output.text for output in outputs)
    has_failed = any(output.kind == "error" for output in outputs)
    relies = not has_failed and any(_OLDER_CODE.search(block.text) for block in document.code)
    is_older = relies or _OLDER_PYTHON.match(document.language_version) or _OLDER_PANDAS.search(printed)
    return bool(is_older) and not _PANDAS_3.search(printed)


def _source(block: Block, document: Document, files: dict[str, Path]) -> str:
    """An empty chunk may get its code from elsewhere. In R, knitr sees to that, but the cell must be sent."""
    if block.text.strip() or not block.options.written:
        return block.text
    child = from_arguments(block.options.written).get("child", "").strip("\"'")
    path = files.get(posixpath.normpath(posixpath.join(posixpath.dirname(document.name), child)))
    if document.language == "python" and path:
        with suppress(UnreadableError):
            return "\n".join(each.text for each in read_document(path).code if each.options.run)
    return "#"
