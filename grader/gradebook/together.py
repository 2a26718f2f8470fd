"""One decision for every student who fell short on a check in the same way."""

from dataclasses import replace

from grader.checks.model import CheckResult, Result
from grader.errors import UserError
from grader.gradebook.book import Gradebook
from grader.gradebook.marks import Mark, finding_target
from grader.gradebook.questions import questions


def mark_on(result: Result, check: CheckResult, by: str) -> Mark:
    """One that says nothing yet."""
    return Mark(
        result.assignment or "", result.student.key, check.id, result.content_hash, by, result.source,
        max_points=check.max_points, evidence=check.evidence,
    )  # fmt: skip


def accepting(mark: Mark, check: CheckResult) -> Mark:
    suggested = tuple(finding_target(finding) for finding in check.findings if not finding.certain)
    return replace(mark, points=check.suggested_points, items=(), verdict="accepted", confirmed=suggested)


def decide_for_all(
    book: Gradebook, check: str, points: float | None, by: str, *, assignment: str | None = None,
    question: str | None = None, comment: str = "",
) -> list[Result]:  # fmt: skip
    """With no `points`, the check is waived. Returns those who got the mark. No earlier mark changes."""
    with book.transaction():
        fitting = [
            each
            for each in questions(book.final_results())
            if each.check.id == check
            and assignment in (None, each.assignment)
            and question in (None, each.name)
        ]
        chosen = [each for each in fitting if each.is_alarm] or fitting
        if not chosen:
            raise UserError(
                f"No unmarked student falls short on `{check}`. `results.json` has the checks' ids."
            )
        if len(chosen) > 1:
            choices = "".join(
                f"\n  --assignment {each.assignment} --question {each.name}   ({len(each.results)}: "
                f"{', '.join(result.student.label for result in each.results[:3])})"
                for each in chosen
            )
            raise UserError(f"Students fall short on `{check}` in several ways. Choose one:{choices}")
        worth, results = chosen[0].check.max_points, chosen[0].results
        if not 0 <= (points or 0) <= worth:
            raise UserError(f"The points must be from 0 to {worth:g}.")
        marks = (mark_on(result, own, by) for result in results for own in result.checks if own.id == check)
        book.decide(
            [replace(mark, points=worth if points is None else points, comment=comment) for mark in marks]
        )
    return results
