"""Lets a kernel import its libraries while the self-check imports the grader, so this imports little."""

from contextlib import suppress
from pathlib import Path

from grader.document.model import UnreadableError
from grader.document.read import read_document
from grader.execution.confinement import why_unconfinable
from grader.execution.runner import Runner


def runner_for_own(work: Path) -> Runner:
    runner = Runner(confine=why_unconfinable() is None)
    with suppress(UnreadableError):
        document = read_document(work) if work.suffix.lower() in (".ipynb", ".py") else None
        if document and document.language == "python":
            runner.warm_up("\n".join(block.text for block in document.code if block.options.run))
    return runner
