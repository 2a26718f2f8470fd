"""A student's own work, where it lies on their computer: perhaps among thousands of unrelated files."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from grader.intake.archive import MB
from grader.intake.collect import collect, data_in
from grader.intake.kinds import head, is_litter, kind_by_name
from grader.intake.mentions import modules_in
from grader.intake.model import Submission
from grader.intake.source import MAX_TEXT

MOST_UNNAMED_FILES, MOST_UNNAMED_BYTES = 20, 20 * MB  # of data beside the work that its code does not name
_QUOTED = re.compile(r"""(?=["']([^"'\n\0]{1,240}?)\\?["'])""")  # a notebook's JSON escapes its quotes
_NEVER_READ = (".ipynb", ".html", ".whl")  # named by the cell that installs and calls the self-check


def own_work(
    path: Path, assignments: Collection[str], unpack_into: Path, *, beside: Path | None = None,
    skip: Collection[Path] = (),
) -> Submission:  # fmt: skip
    """A folder or zip is taken whole. One file comes with what it uses from its folder, or from `beside`."""
    work, skipped = path.resolve(), {each.resolve() for each in skip}
    (submission,) = collect(work, assignments, unpack_into, skip=skipped, as_one=True).submissions
    if not submission.code or submission.files[submission.code] != work:
        return submission
    folder = (beside or work.parent).resolve()
    named = {name: file for name, file in _named_files(work, folder) if file not in skipped}
    # Code can also find its data by a pattern or an upload, so a little unnamed data comes along.
    loose = {name: file.path for name, file in data_in(folder, skipped) if name not in named}
    size = sum(file.stat().st_size for file in loose.values())
    if len(loose) > MOST_UNNAMED_FILES or size > MOST_UNNAMED_BYTES:
        loose = {}
    return replace(submission, files=loose | named | {submission.code: work}, shared=tuple(loose))


def _named_files(work: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    """The files that the code reads or imports, and those that its helper scripts do."""
    seen, unread = {work}, [work]
    while unread:
        code = head(unread.pop(), MAX_TEXT)
        scripts = (f"{module}.py" for module in modules_in(code))
        for text in sorted({*_QUOTED.findall(code), *scripts}):
            file = _file_for(text, folder)
            if file and file not in seen:
                seen.add(file)
                unread += [file] * (kind_by_name(file.name) == "script")
                yield file.relative_to(folder).as_posix() if file.is_relative_to(folder) else file.name, file


def _file_for(text: str, folder: Path) -> Path | None:
    """The file that a quoted text names. A path from another computer is looked for by its last part."""
    spelt = text.replace("\\", "/")
    name = spelt.rpartition("/")[2]
    if "." not in name or is_litter(name) or name.lower().endswith(_NEVER_READ):
        return None
    paths = (os.path.normpath(folder / each) for each in (os.path.expanduser(spelt), name))  # noqa: PTH111
    # These accept any text, which Path's own methods do not.
    return next((Path(path) for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)), None)  # noqa: PTH113
