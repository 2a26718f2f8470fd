"""The commands as Python functions. A wrong call raises `UserError`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.folder import find_course
from grader.errors import UserError
from grader.language import LANGUAGES
from grader.pipeline.options import Options

if TYPE_CHECKING:
    from grader.checks.model import Result
    from grader.pipeline.report import CheckedReport
    from grader.pipeline.self_check import SelfCheck

AnyPath = str | os.PathLike[str]


def grade(
    path: AnyPath, *, assignment: str | None = None, out: AnyPath = "feedback", course: AnyPath | None = None,
    lang: str | None = None, roster: AnyPath | None = None, jobs: int | None = None, cache: bool = True,
    run: bool = True, sandbox: bool = True, scheduler: str | None = None,
) -> "list[Result]":  # fmt: skip
    """Grade a folder, a zip or one file, as `grade PATH` does. The results include people's marks."""
    from grader.pipeline.whole_class import grade_class

    if jobs is not None and jobs < 1:
        raise UserError("jobs must be a whole number from 1.")
    options = Options(
        _course(course), assignment, _language(lang), run_code=run, sandbox=sandbox, reuse_runs=cache,
        scheduler=scheduler,
    )  # fmt: skip
    return grade_class(_path(path), _path(out), options, roster=_optional(roster), jobs=jobs).results


def check(
    path: AnyPath | None = None, *, assignment: str | None = None, kit: AnyPath | None = None,
    lang: str | None = None, page: AnyPath | None = None,
) -> "SelfCheck":  # fmt: skip
    """Check your own work, as `grade check` does. In a notebook it shows the result, and needs no `path`."""
    from grader.pipeline.from_a_cell import check_from_anywhere

    return check_from_anywhere(_optional(path), assignment, _language(lang), _optional(kit), _optional(page))


def check_report(
    path: AnyPath, *, notebooks: Iterable[AnyPath] = (), course: AnyPath | None = None
) -> "CheckedReport":
    """Check one written report against its own outputs and those of `notebooks`, as `grade report` does."""
    from grader.pipeline import report

    companions = [notebooks] if isinstance(notebooks, str | os.PathLike) else notebooks
    return report.check_report(_path(path), list(map(_path, companions)), _course(course))


def _path(path: AnyPath) -> Path:
    return Path(path).expanduser()


def _optional(path: AnyPath | None) -> Path | None:
    return None if path is None else _path(path)


def _course(folder: AnyPath | None) -> Path:
    if folder is None:
        return find_course()
    if not (_path(folder) / "rubrics").is_dir():
        raise UserError(f"{folder} is not a course: it has no `rubrics` folder. `grade init` makes one.")
    return _path(folder).resolve()


def _language(lang: str | None) -> str | None:
    if lang is not None and lang not in LANGUAGES:
        raise UserError(f"There is no language `{lang}`. Give one of {', '.join(LANGUAGES)}.")
    return lang
