"""A student's own work, where it lies on their computer: perhaps among thousands of unrelated files."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from grader.intake.archive import MB
from grader.intake.collect import collect
from grader.intake.kinds import head, is_litter, kind_by_name
from grader.intake.model import Submission
from grader.intake.tree import MAX_TEXT

MOST_UNNAMED_BYTES = 20 * MB  # of the data beside the work that its code does not name
_QUOTED = re.compile(r"""(?=["']([^"'\n\0]{1,240}?)\\?["'])""")  # a notebook's JSON escapes its quotes
_IMPORTED = re.compile(r"(?:import|from|%run) +(\w+)")


def own_work(
    path: Path, assignments: Collection[str], unpack_into: Path, beside: Path | None = None
) -> Submission:
    """A folder or a zip is taken whole. One file comes with what it uses from its folder, or from `beside`."""
    (submission,) = collect(path, assignments, unpack_into, as_one=True).submissions
    if not submission.code or submission.files[submission.code] != path.resolve():
        return submission
    folder = (beside or path.parent).resolve()
    named = dict(_named_files(path.resolve(), folder))
    loose = {name: submission.files[name] for name in submission.shared if name not in named}
    if sum(file.stat().st_size for file in loose.values()) > MOST_UNNAMED_BYTES:
        loose = {}
    files = loose | named | {submission.code: path.resolve()}
    return replace(submission, files=files, shared=tuple(loose))


def _named_files(work: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    """Those that the code reads or imports, and those that its helper scripts do."""
    seen, unread = {work}, [work]
    while unread:
        code = head(unread.pop(), MAX_TEXT)
        scripts = (f"{module}.py" for module in _IMPORTED.findall(code))
        for text in sorted({*_QUOTED.findall(code), *scripts}):
            file = _file_for(text, folder)
            if file and file not in seen:
                seen.add(file)
                unread += [file] * (kind_by_name(file.name) == "script")
                yield file.relative_to(folder).as_posix() if file.is_relative_to(folder) else file.name, file


def _file_for(text: str, folder: Path) -> Path | None:
    """A path from another computer is looked for by its name, as grading does."""
    spelt = re.sub(r"\\+", "/", text)
    name = spelt.rpartition("/")[2]
    if "." not in name or is_litter(name) or kind_by_name(name) == "notebook":
        return None
    paths = (os.path.normpath(folder / each) for each in (os.path.expanduser(spelt), name))  # noqa: PTH111
    # These accept any text, which Path's own methods do not.
    return next((Path(path) for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)), None)  # noqa: PTH113
