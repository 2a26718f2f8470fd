"""The page that a student receives."""

from collections.abc import Sequence

from grader.checks.model import CheckResult, Result
from grader.document.model import Document
from grader.feedback.annotated import AnnotatedWork
from grader.feedback.layout import Piece, lay_out
from grader.feedback.render import render
from grader.feedback.style import Style
from grader.linking.claim import Claim


def student_page(result: Result, documents: Sequence[Document], claims: Sequence[Claim], style: Style) -> str:
    return page_of_pieces(result, lay_out(documents, claims), style)


def page_of_pieces(result: Result, pieces: Sequence[Piece], style: Style) -> str:
    lost = [check for check in result.checks if _lost(check) > 0 or _is_open_with_a_fault(check)]
    return render(
        "student.html",
        style,
        result=result,
        work=AnnotatedWork(pieces, result.findings, result.dismissed),
        # Code that does not run comes first: it is often the cause of the rest.
        to_fix=sorted(lost, key=lambda check: (check.group != "execution", -_lost(check))),
        earned=sum(check.points or 0 for check in result.checks),
        has_score=has_score(result),
        undecided=open_points(result),
    )


def open_points(result: Result) -> float:
    return sum(check.max_points for check in result.checks if check.points is None)


def has_score(result: Result) -> bool:
    """Work of which nothing is decided has no score yet, rather than a score of zero."""
    return open_points(result) < result.max_score


def _is_open_with_a_fault(check: CheckResult) -> bool:
    return check.points is None and bool(check.findings) and any(item.met is False for item in check.items)


def _lost(check: CheckResult) -> float:
    return 0 if check.points is None else check.max_points - check.points
