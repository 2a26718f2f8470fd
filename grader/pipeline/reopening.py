"""Opens graded work again, with its stored run. No code is run."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.checks.model import Result
from grader.document.model import Document
from grader.execution.model import Job, Run
from grader.gradebook.book import Gradebook
from grader.gradebook.identity import key_of
from grader.gradebook.remembered import roster_of
from grader.intake.collect import collect
from grader.intake.model import Student, Submission
from grader.linking.witness import knitted_from
from grader.pipeline.content import content_hash
from grader.pipeline.judgement import MOST_SECONDS
from grader.pipeline.patience import OutOfPatience, at_most
from grader.pipeline.running import job_of, runner_for
from grader.pipeline.submission import Grader, read_all
from grader.pipeline.views import Views, views_of


@dataclass(frozen=True)
class Reopened:
    result: Result
    views: Views
    texts: Sequence[Document]  # the work and its reports, without a knitted copy of the work
    classmates: Sequence[Student]  # with those on the roster who handed nothing in


def reopen(results: Sequence[Result], out: Path, grader: Grader) -> Iterator[Reopened]:
    """Those of `results` whose files and runs are still where, and as, they were graded."""
    by_origin = defaultdict(list)
    with Gradebook.existing(out) as book:
        works = book.works.current()
        for result in results:
            if origin := works[key_of(result)].origin:
                by_origin[book.located(Path(origin))].append(result)
    rubrics = {name: grader.course.rubric(name) for name in grader.course.rubric_files}
    everyone = [work.student for work in works.values()]
    for path in filter(Path.exists, by_origin):
        with tempfile.TemporaryDirectory(prefix="grade-") as unpacked:
            intake = collect(path, rubrics, Path(unpacked), roster=roster_of(out, path), skip=[out])
            submissions = {(each.source, content_hash(each)): each for each in intake.submissions}
            for result in by_origin[path]:
                submission = submissions.get((result.source, result.content_hash))
                if submission and (work := _reopened(result, submission, grader, everyone + intake.missing)):
                    yield work


def _reopened(
    result: Result, submission: Submission, grader: Grader, classmates: Sequence[Student]
) -> Reopened | None:
    rubric, (documents, _) = grader.course.rubric(result.assignment or ""), read_all(submission)
    if not documents:
        return None
    work, *reports = sorted(documents, key=lambda document: not document.code)
    run = _stored(job_of(work, submission, grader.course, rubric), grader) if work.language else None
    if result.basis == "run" and run is None:
        return None
    try:
        with at_most(MOST_SECONDS):
            views = views_of(work, reports, run, rubric, grader.course)
    except OutOfPatience:
        return None
    knitted = knitted_from(work, reports)
    return Reopened(result, views, [each for each in views.documents if each is not knitted], classmates)


def _stored(job: Job, grader: Grader) -> Run | None:
    """Whether it was made in the sandbox or with `--no-sandbox`."""
    return grader.runner.stored(job) or runner_for(replace(grader.options, sandbox=False), None).stored(job)
