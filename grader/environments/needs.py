"""The packages that a class and the course's solutions ask for. Their code is only read."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from grader.document.model import CodeLanguage, UnreadableError
from grader.document.read import read_document
from grader.errors import UserError
from grader.execution.known_packages import known_packages
from grader.execution.packages import imported_by
from grader.intake.collect import collect

Users = dict[str, list[str]]  # the work that asks for each package
_SOURCES = (".ipynb", ".py", ".r", ".rmd", ".qmd")
_RUNNABLE_REPORTS = (".html", ".htm", ".md")


def packages_needed(course: Path, classes: Sequence[Path]) -> dict[CodeLanguage, Users]:
    """A language that no work is written in is left out."""
    needs: dict[CodeLanguage, Users] = {}
    for name, files in _solutions(course):
        _add(needs, name, files)
    for path in classes:
        for name, files in _submissions(path, course):
            _add(needs, name, files)
    return needs


def _solutions(course: Path) -> Iterator[tuple[str, dict[str, Path]]]:
    for folder in sorted([*course.glob("reference/solutions/*/"), *course.glob("handouts/")]):
        yield folder.relative_to(course).as_posix(), {path.name: path for path in folder.iterdir()}


def _submissions(path: Path, course: Path) -> Iterator[tuple[str, dict[str, Path]]]:
    """A zip's files last only until the next submission is asked for."""
    if not path.exists():
        raise UserError(f"{path} does not exist. Give a class's folder or zip, or one file.")
    assignments = [rubric.stem for rubric in course.glob("rubrics/*.y*ml")]
    with tempfile.TemporaryDirectory(prefix="grade-") as unpacked:
        for submission in collect(path, assignments, Path(unpacked)).submissions:
            yield submission.source, submission.files


def _add(needs: dict[CodeLanguage, Users], user: str, files: dict[str, Path]) -> None:
    own_modules = {
        part.removesuffix(".py") for name in files if name.endswith(".py") for part in name.split("/")
    }
    for language, code in _code_in(files):
        users = needs.setdefault(language, defaultdict(list))
        for package in (
            imported_by(code, language) | known_packages(language).implied_by(code)
        ) - own_modules:
            if user not in users[package]:
                users[package].append(user)


def _code_in(files: dict[str, Path]) -> Iterator[tuple[CodeLanguage, str]]:
    """Of every source file, since one may import another. Without any, a report's code is what runs."""
    sources = [name for name in files if name.lower().endswith(_SOURCES)]
    for name in sources or [name for name in files if name.lower().endswith(_RUNNABLE_REPORTS)]:
        with suppress(UnreadableError):  # `grade` says why
            document = read_document(files[name], name)
            if document.language:
                yield document.language, "\n".join(block.text for block in document.code if block.options.run)
