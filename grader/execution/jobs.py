"""Turns a document and the files handed in with it into a job."""

import posixpath
import re
from pathlib import Path

from grader.document.model import Document
from grader.execution.model import Job, Limits

_UPLOADED = re.compile(r"^Saving (.{1,200}?) to .", re.M)  # as Colab prints it


def job_for(document: Document, files: dict[str, Path], data: dict[str, Path], limits: Limits) -> Job:
    """The code file itself is left out of the job's files, so that an edit to its prose runs nothing."""
    blocks = {
        block.place.cell: block
        for block in document.code
        if block.options.run and block.place.cell is not None
    }
    return Job(
        language=document.language or "python",
        cells={number: block.text for number, block in blocks.items()},
        files={name: path for name, path in files.items() if name != document.name},
        data=data,
        limits=limits,
        inline=frozenset(number for number, block in blocks.items() if block.options.inline),
        folder=posixpath.dirname(document.name),
        uploads=tuple(
            (number, name)
            for number, block in blocks.items()
            for output in (block.outputs if ".upload(" in block.text else ())
            for name in _UPLOADED.findall(output.text)
        ),
    )
