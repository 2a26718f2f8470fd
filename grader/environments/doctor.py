"""Tries what a grading needs of this machine, for real: kernels, plots, folders and packages."""

import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from grader.document import screenshots
from grader.document.model import CodeLanguage
from grader.environments.built import interpreters_of
from grader.environments.needs import Users, packages_needed
from grader.environments.plan import missing_packages
from grader.environments.proof import fault_in, printed, trial_run
from grader.environments.setting_up import TITLES, used_by
from grader.errors import UserError
from grader.execution.confinement import why_unconfinable
from grader.execution.environment import Interpreters, find_python
from grader.execution.model import Job, Run
from grader.execution.runner import Runner
from grader.files import write_whole
from grader.language import Message, say, verbatim

Row = tuple[Message | None, Message]  # a title, unless it continues the row above, and what was found

_USUAL_IN_PYTHON = ("numpy", "pandas", "scipy", "sklearn", "matplotlib", "seaborn", "statsmodels", "mlxtend")


def examine(course: Path, work: Path | None, out: Path, python: str | None) -> Iterator[Row]:
    needs = packages_needed(course, [work] if work else [])
    unconfinable = why_unconfinable()
    yield (
        say("doctor.sandbox"),
        say("doctor.no", why=unconfinable) if unconfinable else say("doctor.confined"),
    )
    try:
        own = interpreters_of(course)
    except UserError as error:
        yield say("doctor.environment"), say("doctor.no", why=str(error))
        own = Interpreters()
    own = replace(own, python=find_python(python, Path.cwd())) if python else own
    private = [course / "rubrics", Path.cwd(), *filter(None, [work]), out]
    with Runner(confine=not unconfinable, python=own.python, r_home=own.r_home, hidden=private) as runner:
        for language in TITLES:
            interpreter = own.r_home if language == "r" else own.python or sys.executable
            yield verbatim(TITLES[language]), _verdict(trial_run(runner, language))
            yield from [(None, verbatim(str(interpreter)))] if interpreter else []
        faults = [*_unwritable(out), *([] if unconfinable else _readable(private, runner))]
    yield from _under(say("doctor.folders"), faults or [say("doctor.folders_work")])
    yield from _packages("python", needs.get("python", {}), own.python)
    if "r" in needs:
        yield from _packages("r", needs["r"], own.r_home)
    yield say("doctor.screenshots"), say("doctor.ocr" if screenshots.can_read() else "doctor.no_ocr")


def _verdict(run: Run) -> Message:
    fault = fault_in(run)
    return say("doctor.no", why=fault) if fault else say("doctor.works", versions=printed(run))


def _unwritable(out: Path) -> Iterator[Message]:
    """A network drive may take files, and yet not the locks of the gradebook."""
    folder = next(path for path in [out.absolute(), *out.absolute().parents] if path.is_dir())
    try:
        with tempfile.TemporaryDirectory(dir=folder, prefix=".grade-") as trial:
            write_whole(Path(trial, "page.html"), "")
            with closing(sqlite3.connect(Path(trial, "gradebook"))) as book:
                book.executescript("BEGIN EXCLUSIVE; CREATE TABLE marks (points); COMMIT")
    except (OSError, sqlite3.Error) as error:
        yield say("doctor.unwritable", folder=str(folder), error=str(error))


def _readable(paths: list[Path], runner: Runner) -> Iterator[Message]:
    """Those that a confined kernel can open. The probe answers for some paths, so a plain program tries."""
    existing = list(dict.fromkeys(str(path.resolve()) for path in paths if path.exists()))
    opening = "import os, sys; os.open(sys.argv[1], os.O_RDONLY)"
    cell = (
        "import subprocess, sys\n"
        f"for path in {existing!r}:\n"
        f"    command = [sys.executable, '-S', '-c', {opening!r}, path]\n"
        "    print(int(subprocess.run(command, capture_output=True).returncode == 0))"
    )
    opened = printed(runner.run(Job("python", {1: cell}))).split()
    if len(opened) != len(existing):
        yield say("doctor.untried")
    for path, answer in zip(existing, opened, strict=False):
        yield from [say("doctor.readable", folder=path)] if answer == "1" else []


def _packages(language: CodeLanguage, users: Users, interpreter: Path | None) -> Iterator[Row]:
    usual = _USUAL_IN_PYTHON if language == "python" else ()
    missing = missing_packages(sorted({*users, *usual}), language, interpreter)
    found = [say("doctor.none_missing")]
    if missing:
        listed = [used_by(name, users) if name in users else verbatim(f"  {name}") for name in missing]
        found = [say("doctor.missing", count=len(missing)), *listed, say("doctor.install")]
    yield from _under(say("doctor.packages", title=TITLES[language]), found)


def _under(title: Message, lines: list[Message]) -> Iterator[Row]:
    yield title, lines[0]
    yield from ((None, line) for line in lines[1:])
