"""A student's own work, through the same grader as the class's, to a summary and a page."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.checks.model import Result
from grader.course.folder import find_course
from grader.errors import UserError
from grader.execution.confinement import why_unconfinable
from grader.execution.runner import Runner
from grader.feedback.standing import to_fix
from grader.feedback.student import student_page
from grader.feedback.style import Style
from grader.feedback.summary import summary_of
from grader.files import BUNDLED_COURSE, write_whole
from grader.intake import archive
from grader.intake.model import Submission
from grader.intake.own_work import own_work
from grader.language import Message, Translator, say
from grader.pipeline.options import Options
from grader.pipeline.submission import Grader


@dataclass(frozen=True, repr=False)
class SelfCheck:
    result: Result
    summary: str
    page: Path
    language: str

    @property
    def failed(self) -> bool:
        """Points would be lost, the code stopped, or some of the work could not be read."""
        result = self.result
        is_unreadable = any(finding.kind == "unreadable" for finding in result.remarks)
        return is_unreadable or not result.checks or bool(to_fix(result))

    def __repr__(self) -> str:
        return self.summary

    def _ipython_display_(self) -> None:
        """`grader.check` has shown it already."""


def check_own_work(
    path: Path, assignment: str | None = None, language: str | None = None, *, kit: Path | None = None,
    page: Path | None = None, beside: Path | None = None, notes: Sequence[Message] = (),
    runner: Runner | None = None,
) -> SelfCheck:  # fmt: skip
    """`beside` is where the work's data lies, if not in its own folder. `notes` join the summary."""
    t = Translator(language or "en")  # the course's language is not known yet
    if not path.exists():
        raise UserError(t("selfcheck.no_file", path=str(path)))
    with tempfile.TemporaryDirectory(prefix="grade-") as temporary:
        course = _open_kit(kit, Path(temporary, "kit"), t) if kit else find_course()
        # The code is the student's own, so it runs even where nothing can confine it.
        grader = Grader(Options(course, assignment, language, sandbox=why_unconfinable() is None), runner)
        assignments, unpacked = grader.course.rubric_files, Path(temporary, "work")
        submission = own_work(path, assignments, unpacked, beside=beside, skip=[kit] if kit else [])
        if page:
            _refuse_overwriting(page, submission, Translator(grader.language))
        with grader.runner:
            graded = grader.grade(submission)
        result = _for_the_student(graded.result, grader)
        page = page or _temporary_page()
        write_whole(
            page, student_page(result, graded.documents, graded.claims, Style(grader.language, course))
        )
    notes = [*_notes(result, submission, path, course), *notes] if result.checks else []
    summary = summary_of(result, graded.claims, notes, page, grader.language)
    return SelfCheck(result, summary, page, grader.language)


def _refuse_overwriting(page: Path, submission: Submission, t: Translator) -> None:
    is_a_page = page.suffix.lower() in (".html", ".htm") and not page.is_dir()
    if not is_a_page or page.resolve() in submission.files.values():
        raise UserError(t("selfcheck.not_a_page", path=str(page)))


def _for_the_student(result: Result, grader: Grader) -> Result:
    """An unclear assignment is a wrong call here, and work that is not handed in yet has no time."""
    for note in result.notes:
        if note.key in ("grading.no_assignment", "grading.several_assignments"):
            names = " | ".join(grader.course.rubric_files)
            t = Translator(grader.language)
            kit = f"\n{t('selfcheck.practice_course')}" * (grader.options.course == BUNDLED_COURSE)
            raise UserError(f"{t(note)}\n  --assignment {names}{kit}")
    return replace(result, notes=tuple(note for note in result.notes if note.key != "intake.no_time"))


def _notes(result: Result, submission: Submission, path: Path, course: Path) -> Iterator[Message]:
    yield from submission.notes
    if result.basis == "saved" and submission.code:
        yield say("selfcheck.from_saved")
    if submission.files.get(submission.code or "") == path.resolve():
        named = [name for name in submission.files if name not in (submission.code, *submission.shared)]
        yield from [say("selfcheck.hand_in_too", files=named)] if named else []
    if course == BUNDLED_COURSE:
        yield say("selfcheck.practice_course")


def _temporary_page() -> Path:
    """Not beside the work, where it could be handed in and taken for the report. The folder is private."""
    return Path(tempfile.mkdtemp(prefix="grade-check-"), "feedback.html")


def _open_kit(kit: Path, unpack_into: Path, t: Translator) -> Path:
    if not kit.exists():
        raise UserError(t("selfcheck.no_kit", path=str(kit)))
    folder = kit
    if kit.is_file():
        folder = unpack_into
        try:
            damaged = archive.unpack(kit, folder, archive.Allowance.of(kit, None, graded=True))
            reason = next(iter(damaged.values()), None)
        except archive.ArchiveError as error:
            reason = error.reason
        if reason:
            raise UserError(t("selfcheck.damaged_kit", reason=reason))
    found = [folder / "rubrics"] if (folder / "rubrics").is_dir() else list(folder.glob("*/rubrics"))
    if len(found) != 1:
        raise UserError(t("selfcheck.not_a_kit", path=str(kit)))
    return found[0].parent.resolve()
