"""Where a submission's code is run, and with which files."""

from dataclasses import replace

from grader.cluster.deferring import DeferringRunner
from grader.course.course import Course
from grader.course.rubric import Rubric
from grader.document.model import Document
from grader.environments.built import interpreters_of
from grader.execution.environment import Interpreters
from grader.execution.jobs import job_for
from grader.execution.model import Job, Limits
from grader.execution.runner import Runner
from grader.intake.model import Submission
from grader.pipeline.options import Options
from grader.reading.program.r_syntax import use_r


def runner_for(options: Options, warm: Runner | None) -> Runner:
    """A course with interpreters of its own has no use for the `warm` runner."""
    own = options.interpreters or (interpreters_of(options.course) if options.run_code else Interpreters())
    use_r(own.r_home)
    if warm and warm.interpreters == own:
        return warm
    if options.scheduler:
        return DeferringRunner(options.store, options.reuse_runs, own, options.unstored_runs)
    return Runner(
        store=options.store, reuse=options.reuse_runs, confine=options.sandbox, python=own.python,
        r_home=own.r_home, hidden=[options.course, *options.private],
    )  # fmt: skip


def job_of(work: Document, submission: Submission, course: Course, rubric: Rubric | None) -> Job:
    limits = Limits(**rubric.header.limits.model_dump(exclude_none=True)) if rubric else Limits()
    data = course.data.files_for("\n".join(block.text for block in work.code))
    files = submission.files_to_run_with(data)
    adapters = {path.name: path for path in sorted(course.folder.glob("adapters/*.py"))}
    return replace(job_for(work, files, data, limits), adapters=adapters)
