"""One submission's way from its files to its result."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from grader.checks.judging import Outcomes
from grader.checks.model import Finding, Result
from grader.checks.observing import unsure
from grader.checks.registry import check_types
from grader.checks.scoring import score, title_of
from grader.cluster.deferring import Deferred
from grader.course.course import Course
from grader.course.recognise import likely_assignments
from grader.course.rubric import Rubric
from grader.document.model import Document, Place, UnreadableError
from grader.document.read import read_document
from grader.document.words import use_course
from grader.errors import UserError
from grader.execution.model import Run
from grader.execution.runner import Runner
from grader.intake.model import Submission
from grader.language import Message, say
from grader.linking.claim import Claim
from grader.pipeline.content import content_hash
from grader.pipeline.for_marking import for_marking
from grader.pipeline.judgement import Judge
from grader.pipeline.options import Options
from grader.pipeline.running import job_of, runner_for
from grader.similarity.fingerprint import fingerprint
from grader.similarity.model import Fingerprint

log = logging.getLogger(__name__)
RUNNABLE_REPORTS = ("html", "markdown")  # their code comes out cleanly


@dataclass(frozen=True)
class Graded:
    result: Result
    documents: Sequence[Document] = ()
    claims: Sequence[Claim] = ()
    fingerprint: Fingerprint | None = field(default=None, repr=False)
    deferred: Deferred | None = None  # not graded yet: its code has to run on the cluster first


class Grader:
    """Grades one submission at a time. `grade`, `grade check` and the Python API all go through here."""

    def __init__(self, options: Options, runner: Runner | None = None) -> None:
        """`runner` is warming up already. A course with a Python of its own has no use for it."""
        self.options = options
        use_course(options.course)
        self.types = check_types(options.course)
        self.course = Course(options.course, {name: kind.spec for name, kind in self.types.items()})
        self.language = options.language or self.course.settings.language
        self.assignment = options.assignment and self.course.assignment(options.assignment)
        self._judge = Judge(self.course, self.types, options.store, options.reuse_runs)
        self.runner = runner_for(options, runner)

    def grade(self, submission: Submission) -> Graded:
        """Whatever it holds, a submission gets a result. Only a fault in the course is raised."""
        empty = self.ungraded(submission)
        try:
            return self._grade(submission, empty)
        except Deferred as deferred:
            return Graded(empty, deferred=deferred)
        except UserError:
            raise
        except Exception as error:
            log.debug("grading %s failed", submission.source, exc_info=True)
            return Graded(noted(empty, say("grading.crashed", error=f"{type(error).__name__}: {error}")))

    def ungraded(self, submission: Submission) -> Result:
        """Who handed in what, with no checks yet."""
        assignment, files = self.assignment or submission.assignment, content_hash(submission)
        result = Result(submission.source, submission.student, None, files, "nothing", notes=submission.notes)
        return self._under(self.course.rubric(assignment), result, submission) if assignment else result

    def _under(self, rubric: Rubric, result: Result, submission: Submission) -> Result:
        """The deadline holds for work that a person has to mark, too."""
        deadline = rubric.header.deadline
        penalty, lateness = deadline.penalty(submission) if deadline else (0, None)
        result, title = noted(result, *filter(None, [lateness])), title_of(rubric, self.language)
        return replace(result, assignment=rubric.name, title=title, late_penalty=penalty)

    def _grade(self, submission: Submission, result: Result) -> Graded:
        documents, unreadable = read_all(submission)
        result = replace(result, remarks=unreadable)
        if not documents:
            return Graded(
                noted(result, say("grading.link", link=submission.link)) if submission.link else result
            )
        if submission.code and documents[0].name != submission.code:
            return Graded(result, documents)  # its report alone would be graded as if there were no code
        names = [result.assignment] if result.assignment else likely_assignments(documents, self.course)
        if len(names) != 1:
            note = say("grading.several_assignments", names=names) if names else say("grading.no_assignment")
            return Graded(noted(result, note), documents)
        rubric = self.course.rubric(names[0])
        work = next((document for document in documents if document.code), documents[0])
        run = self.run(work, submission, rubric) if self._needs_a_run(work, rubric) else None
        documents.sort(key=lambda document: document is not work)
        found = self._judge.judgement(submission.source, documents, run, rubric)
        outcomes = self._without_report(found.outcomes, rubric) if unreadable else found.outcomes
        scores = score(outcomes, rubric, self.types, self.language)
        result = replace(
            noted(result if result.assignment else self._under(rubric, result, submission), *found.notes),
            basis=found.basis,
            checks=for_marking(
                scores.checks, rubric, found.documents, self.course.handout(rubric.name), self.language
            ),
            remarks=unreadable + scores.remarks,
        )
        return Graded(
            result, found.documents, found.claims, fingerprint(documents, found.seeds, found.by_chance)
        )

    def _without_report(self, outcomes: Outcomes, rubric: Rubric) -> Outcomes:
        """What a report says is unknown while one of the files cannot be read."""
        left_open = unsure(say("checks.title_manual"), say("grading.report_unreadable"))
        about_report = (check.entry.id for check in rubric.checks if self.types[check.type].group == "report")
        return replace(outcomes, by_check=outcomes.by_check | dict.fromkeys(about_report, left_open))

    def _needs_a_run(self, work: Document, rubric: Rubric) -> bool:
        is_about_code = any(self.types[check.type].group != "report" for check in rubric.checks)
        can_run = work.language is not None and (work.is_source or work.format in RUNNABLE_REPORTS)
        return self.options.run_code and can_run and (is_about_code or work.format == "rmarkdown")

    def run(self, work: Document, submission: Submission, rubric: Rubric | None = None) -> Run:
        return self.runner.run(job_of(work, submission, self.course, rubric))


def noted(result: Result, *notes: Message) -> Result:
    return replace(result, notes=(*result.notes, *notes))


def read_all(submission: Submission) -> tuple[list[Document], tuple[Finding, ...]]:
    documents = []
    faults = [Finding("unreadable", submission.unreadable)] if submission.unreadable else []
    for name in filter(None, [submission.code, *submission.reports]):
        try:
            documents.append(read_document(submission.files[name], name))
        except UnreadableError as error:
            faults.append(Finding("unreadable", error.reason, Place(name)))
    return documents, tuple(faults)
