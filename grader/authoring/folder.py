"""Makes a course's folder. Nothing here ever overwrites a file."""

from collections.abc import Mapping
from pathlib import Path

from grader.authoring.schema import SCHEMA_COMMENT, SCHEMA_FILE, schema_text
from grader.checks.registry import check_types
from grader.course.course import Course
from grader.course.rubric import entry_model
from grader.errors import UserError
from grader.files import BUNDLED_COURSE, write_whole

DATA = "reference/data"
COURSE_SETTINGS = """\
# The course's settings. Run `grade` in this folder, and keep the folder private:
# students get what `grade kit` builds.

# The language of the feedback: en or id. `--lang` overrides it.
language: en

# The Python that runs students' work: a program, an environment's folder or a Jupyter kernel's name.
# Left out, it is the one that runs `grade`.
# python: .venv

# How `grade export` adds the labs up to the term's grade.
# term:
#   weights: {regression: 30%, bagging: 30%, gbm: 40%}
#   drop_lowest: 1
#   letters: {A: 80, AB: 75, B: 70, BC: 65, C: 55, D: 45, E: 0}
"""
# Whole copies would hide the templates of every later version, the review page's script too.
TEMPLATES = {
    "templates/student.html": b'{% extends "bundled/student.html" %}\n'
    b"{# Add to a block (score, fixes, checks, remarks, work), or replace it. #}\n"
    b"{% block remarks %}{{ super() }}{% endblock %}\n",
    "templates/style.css": b'{% include "bundled/style.css" %}\n/* Your own rules go here. */\n',
}


def open_course(folder: Path) -> Course:
    return Course(folder, {name: kind.spec for name, kind in check_types(folder).items()})


def init_course(folder: Path) -> tuple[list[str], list[str]]:
    """Copy the bundled course. Returns the files that were written, and those that were there and differ."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Give a folder, which need not exist yet.")
    files = frame(folder) | TEMPLATES
    for part in ("rubrics", "reference"):
        files |= files_under(BUNDLED_COURSE, part)
    for path in (BUNDLED_COURSE / "rubrics").glob("*.yaml"):
        files[f"rubrics/{path.name}"] = SCHEMA_COMMENT.encode() + path.read_bytes()
    written = add_files(folder, files)
    return written, [name for name in files if not holds(folder / name, files[name])]


def frame(folder: Path, language: str = "en") -> dict[str, bytes]:
    """What every course has, whatever its assignments."""
    entry = entry_model({name: kind.spec for name, kind in check_types(folder).items()})
    settings = COURSE_SETTINGS.replace("language: en", f"language: {language}")
    return {"course.yaml": settings.encode(), f"rubrics/{SCHEMA_FILE}": schema_text(entry).encode()}


def paths_under(folder: Path, part: str, pattern: str = "**/*") -> dict[str, Path]:
    """The files, by their names within `folder`, without hidden ones and Python's caches."""
    paths = (path.relative_to(folder) for path in sorted((folder / part).glob(pattern)) if path.is_file())
    return {
        path.as_posix(): folder / path
        for path in paths
        if not any(step.startswith((".", "__pycache__")) for step in path.parts)
    }


def files_under(folder: Path, part: str, pattern: str = "**/*") -> dict[str, bytes]:
    return {name: path.read_bytes() for name, path in paths_under(folder, part, pattern).items()}


def add_files(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """Write those that are not there yet, and return their names."""
    absent = [name for name in files if not ((folder / name).exists() or (folder / name).is_symlink())]
    for name in absent:
        write_whole(folder / name, files[name])
    return absent


def holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content
