"""Where a submission's code is run, and with which files."""

from dataclasses import replace
from pathlib import Path

from grader.cluster.deferring import DeferringRunner
from grader.course.course import Course
from grader.course.rubric import Rubric
from grader.document.model import Document
from grader.execution.environment import find_python
from grader.execution.jobs import job_for
from grader.execution.model import Job, Limits
from grader.execution.runner import Runner
from grader.intake.model import Submission
from grader.pipeline.options import Options


def python_and_runner(options: Options, course: Course, warm: Runner | None) -> tuple[Path | None, Runner]:
    """A course with a Python of its own has no use for the `warm` runner."""
    named = course.settings.python
    python = find_python(named, beside=options.course) if named else None
    if warm and not python:
        return None, warm
    if options.scheduler:
        return python, DeferringRunner(options.store, options.reuse_runs, python, options.unstored_runs)
    hidden = [options.course, *options.private]
    return python, Runner(
        store=options.store, reuse=options.reuse_runs, confine=options.sandbox, python=python, hidden=hidden
    )


def job_of(work: Document, submission: Submission, course: Course, rubric: Rubric | None) -> Job:
    limits = Limits(**rubric.header.limits.model_dump(exclude_none=True)) if rubric else Limits()
    files = {name: path for name, path in submission.files.items() if name not in submission.reports}
    adapters = {path.name: path for path in sorted(course.folder.glob("adapters/*.py"))}
    return replace(job_for(work, files, course.data.files, limits), adapters=adapters)
