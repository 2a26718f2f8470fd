"""A class's way from a folder or a zip to the gradebook and the pages."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.checks.model import Result
from grader.environments.offer import offer_older_libraries, offer_to_install
from grader.errors import UserError
from grader.execution.confinement import why_unconfinable
from grader.feedback.publish import publish
from grader.feedback.style import Style
from grader.gradebook.book import Gradebook
from grader.gradebook.changes import Change
from grader.gradebook.compact import compact
from grader.gradebook.remembered import remember, remembered, roster_of, roster_of_same_class
from grader.intake.collect import collect
from grader.intake.model import Intake, Student, Submission
from grader.language import Message, say
from grader.pipeline.on_cluster import grade_on_cluster
from grader.pipeline.options import Options
from grader.pipeline.similar import similar_work
from grader.pipeline.submission import Graded, Grader
from grader.pipeline.workers import grade_all
from grader.review.differences import keep_marked_texts

Progress = Callable[[int, int], None]  # how many are graded, of how many


@dataclass(frozen=True)
class GradedClass:
    results: list[Result]  # with any marks that a person has given
    changes: list[Change]
    notes: list[Message]
    style: Style
    missing: Sequence[Student] = ()


def grade_class(
    path: Path, out: Path, options: Options, *, roster: Path | None = None, jobs: int | None = None,
    progress: Progress | None = None,
) -> GradedClass:  # fmt: skip
    if not path.exists():
        raise UserError(
            f"{path} does not exist. Give a folder, a zip or one file; `grade --help` lists the commands."
        )
    if out.resolve() == path.resolve() or out.is_file():
        raise UserError(f"--out {out} must be a folder of its own.")
    if options.scheduler and not options.sandbox:
        raise UserError(
            "A cluster always confines students' code. Leave out the scheduler, or keep the sandbox."
        )
    before = remembered(out)
    options = replace(options, language=options.language or before.language)
    with tempfile.TemporaryDirectory(prefix="grade-") as unpacked:
        grader = Grader(replace(options, store=out / ".runs", private=(path, out, Path(unpacked))))
        intake, roster = _take_in(path, out, Path(unpacked), grader, roster)
        for name in {grader.assignment or each.assignment for each in intake.submissions} - {None}:
            grader.course.expected(str(name))  # a broken reference stops the run before it starts
        with Gradebook(out) as book:  # and so does a gradebook that this version cannot open
            book.back_up()
        notes = list(intake.notes)
        if path.is_file() and len(intake.submissions) == 1 and (why := intake.submissions[0].unreadable):
            notes.append(why)
        graded = _grade_each(intake.submissions, grader, out, jobs or _cores(), notes, progress)
        if unread := _unread_in_a_download(intake.submissions, graded):
            graded += _grade_each(unread, grader, out, 1, notes, None)
    graded = [one for _, one in sorted({one.result.source: one for one in graded}.items())]
    notes += _class_notes(graded, grader)
    style = Style(grader.language, options.course)
    with Gradebook(out) as book:
        keep_marked_texts(book, {one.result.content_hash for one in graded})
        changes = book.store([one.result for one in graded], origin=path)
        notes += book.notes
        remember(book, path, roster, options.language)
        book.back_up()
    pairs = list(similar_work(graded, intake.submissions, grader.course))
    sources = [one.result.source for one in graded]
    del graded  # the results are read again, with their marks
    results = publish(out, style, sources=sources, missing=intake.missing, notes=notes, pairs=pairs)
    return GradedClass(results, changes, notes, style, intake.missing)


def _take_in(
    path: Path, out: Path, unpacked: Path, grader: Grader, given: Path | None
) -> tuple[Intake, Path | None]:
    """With the roster that was used. To forget one would drop the student numbers and the late penalties."""
    rubrics = {name: grader.course.rubric(name) for name in grader.course.rubric_files}
    roster = given or roster_of(out, path)
    intake = collect(path, rubrics, unpacked, roster=roster, skip=[out])
    hashes = (grader.ungraded(each).content_hash for each in intake.submissions)
    if not roster and (roster := roster_of_same_class(out, hashes)):
        intake = collect(path, rubrics, unpacked, roster=roster, skip=[out])
    if not intake.submissions:
        raise UserError(f"{path} holds no submission: no notebook, script, report, folder or zip.")
    if roster and not given:
        intake.notes.insert(0, say("intake.same_roster", file=str(roster)))
    return intake, roster


def _grade_each(
    submissions: Sequence[Submission], grader: Grader, out: Path, jobs: int, notes: list[Message],
    progress: Progress | None,
) -> list[Graded]:  # fmt: skip
    graded: list[Graded] = []

    def report(only_run: int = 0) -> None:
        if progress:
            progress(len(graded) + only_run, len(submissions))

    ordered = _slowest_first(submissions, grader)
    for one in (
        grade_on_cluster(ordered, grader, out, jobs, notes, report)
        if grader.options.scheduler
        else grade_all(ordered, grader, out, jobs)
    ):
        graded.append(replace(one, result=compact(one.result)))
        report()
    return graded


def _unread_in_a_download(submissions: Sequence[Submission], graded: Sequence[Graded]) -> list[Submission]:
    """A link or a damaged file names no assignment, but an LMS's download is of one: the classmates'."""
    results = {one.result.source: one.result for one in graded if one.result.student.lms_id}
    recognised = {result.assignment for result in results.values()} - {None}
    if len(recognised) != 1:
        return []
    (assignment,) = recognised
    return [
        replace(each, assignment=assignment)
        for each in submissions
        if (result := results.get(each.source)) and not result.assignment and (each.link or result.remarks)
    ]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _slowest_first(submissions: Sequence[Submission], grader: Grader) -> list[Submission]:
    """So that no long run starts last while the other workers stand idle."""

    def allowed_seconds(submission: Submission) -> float:
        name = grader.assignment or submission.assignment
        return (name and grader.course.rubric(name).header.limits.seconds) or 0

    return sorted(submissions, key=allowed_seconds, reverse=True)


def _class_notes(graded: Sequence[Graded], grader: Grader) -> Iterator[Message]:
    options = grader.options
    if options.run_code and options.sandbox and not options.scheduler and (reason := why_unconfinable()):
        yield reason
    results = [one.result for one in graded]
    yield from (*offer_to_install(results), *offer_older_libraries(results))
    for name in sorted({one.result.assignment for one in graded if one.result.assignment}):
        if deadline := grader.course.rubric(name).header.deadline:
            students = [one.result.student for one in graded if one.result.assignment == name]
            yield from deadline.unused_extensions(students)
