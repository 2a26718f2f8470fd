"""The student's work, kept ready to show, so that a page can be rewritten without the submission.

A file's first line is the digest of what it was made from; the pieces follow as JSON.
"""

from collections.abc import Sequence
from pathlib import Path

from grader.checks.model import Result
from grader.document.model import Document
from grader.feedback.layout import Piece, lay_out
from grader.feedback.paths import work_path
from grader.feedback.render import code_stamp
from grader.files import write_whole
from grader.gradebook.records import digest, dump, load
from grader.linking.claim import Claim


def save_work(out: Path, result: Result, documents: Sequence[Document], claims: Sequence[Claim]) -> None:
    """Store the work as pieces, which depend on no language and no template."""
    path = out / work_path(result)
    stamp = digest(code_stamp(), documents, claims).encode()
    if first_line(path) == stamp:
        path.touch()
    else:
        write_whole(path, stamp + b"\n" + dump(lay_out(documents, claims)))


def load_work(out: Path, result: Result) -> list[Piece]:
    try:
        return load(list[Piece], (out / work_path(result)).read_bytes().partition(b"\n")[2])
    except ValueError:  # damaged: the next `grade` makes it again
        (out / work_path(result)).unlink(missing_ok=True)
        return []
    except FileNotFoundError:
        return []


def first_line(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.readline(200).rstrip()
    except FileNotFoundError:
        return b""
