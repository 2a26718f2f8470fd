"""The class at a glance: `index.html`, for the assistant alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from grader.checks.model import CheckResult, Finding, Result
from grader.feedback import standing
from grader.feedback.attention import alarms, command, not_run
from grader.feedback.context import ClassContext
from grader.feedback.differences import differences
from grader.feedback.paths import GRADES, page_path
from grader.feedback.render import render
from grader.feedback.style import Style
from grader.gradebook.identity import key_of
from grader.gradebook.marks import WHOLE
from grader.intake.model import Student
from grader.language import Message
from grader.similarity.model import Pair

BINS = 10
MOST_MISTAKES = 8


@dataclass(frozen=True)
class CheckTally:
    check: CheckResult
    statuses: Counter[str] = field(default_factory=Counter)

    @property
    def pass_rate(self) -> float | None:
        """The share that passed, among those whose check is decided."""
        decided = self.statuses.total() - self.statuses["review"]
        return self.statuses["passed"] / decided if decided else None


@dataclass(frozen=True)
class Mistake:
    example: Finding
    results: list[Result] = field(default_factory=list)


@dataclass(frozen=True)
class AssignmentSummary:
    name: str
    results: list[Result]
    missing: list[Student]
    pairs: list[tuple[Pair, Result, Result]]

    @property
    def title(self) -> Message | None:
        return next((result.title for result in self.results if result.title), None)

    @property
    def scored(self) -> list[Result]:
        return [result for result in self.results if standing.has_score(result)]

    @property
    def median(self) -> float:
        return median(result.score for result in self.scored)

    @property
    def distribution(self) -> list[int]:
        bins = Counter(min(int(BINS * result.score / result.max_score), BINS - 1) for result in self.scored)
        return [bins[number] for number in range(BINS)]

    @property
    def checks(self) -> list[CheckTally]:
        tallies: dict[str, CheckTally] = {}
        for result in self.results:
            for check in result.checks:
                tallies.setdefault(check.id, CheckTally(check)).statuses[check.status] += 1
        return [tally for name, tally in tallies.items() if name != WHOLE]

    @property
    def mistakes(self) -> list[Mistake]:
        """The commonest confirmed findings of checks. A remark costs nothing, and is no mistake."""
        return _commonest(self.results, _mistakes_of)

    @property
    def remarks(self) -> list[Mistake]:
        return _commonest(self.results, lambda result: [each for each in result.remarks if each.certain])


def _mistakes_of(result: Result) -> list[Finding]:
    return [finding for check in result.checks for finding in check.findings if finding.certain]


def _commonest(results: Sequence[Result], findings_of: Callable[[Result], list[Finding]]) -> list[Mistake]:
    """The commonest kinds of finding, counting each student once."""
    kinds: dict[str, Mistake] = {}
    for result in results:
        for kind, finding in {finding.kind: finding for finding in findings_of(result)}.items():
            kinds.setdefault(kind, Mistake(finding)).results.append(result)
    return sorted(kinds.values(), key=lambda mistake: -len(mistake.results))[:MOST_MISTAKES]


def index_page(
    results: Sequence[Result], context: ClassContext, style: Style, out: Path, grades: str = GRADES
) -> str:
    """The class's page. `grades` is the name of the sheet that is up to date."""
    return render(
        "index.html",
        style,
        results=results,
        assignments=_summaries(results, context),
        course=_by_student(results),
        notes=context.notes,
        alarms=alarms(results, out.resolve()),
        not_run=not_run(results),
        review_command=command("review", str(out.resolve())),
        grades=grades,
        page_path=page_path,
        differences=differences,
        kinds_of=standing.kinds_of,
        open_points=standing.open_points,
        has_score=standing.has_score,
        suggested_score=standing.suggested_score,
    )


def _summaries(results: Sequence[Result], context: ClassContext) -> list[AssignmentSummary]:
    by_key = {key_of(result): result for result in results}
    by_assignment = defaultdict(list)
    for (assignment, _), result in by_key.items():
        by_assignment[assignment].append(result)
    pairs = defaultdict(list)
    for kept in sorted(context.pairs, key=lambda kept: -kept.pair.score):
        first, second = map(by_key.get, kept.keys)
        if first and second and (first.content_hash, second.content_hash) == kept.hashes:
            pairs[kept.keys[0][0]].append((kept.pair, first, second))
    summaries = []
    for name in sorted(by_assignment, key=lambda name: (not name, name)):
        missing = [student for student in context.missing.get(name, ()) if (name, student.key) not in by_key]
        summaries.append(AssignmentSummary(name, by_assignment[name], missing, pairs[name]))
    return summaries


def _by_student(results: Sequence[Result]) -> list[tuple[Student, dict[str, Result]]]:
    """The course sheet. Moodle numbers participants anew in each assignment, so keys cannot join them."""
    rows: dict[tuple[str, str], tuple[Student, dict[str, Result]]] = {}
    names = Counter((result.assignment, _person(result.student)) for result in results)
    for result in results:
        if result.assignment:
            person = _person(result.student)
            namesake = result.student.key if names[result.assignment, person] > 1 else ""
            rows.setdefault((person, namesake), (result.student, {}))[1][result.assignment] = result
    return sorted(rows.values(), key=lambda row: row[0].name.casefold())


def _person(student: Student) -> str:
    return student.number or student.name.casefold()
