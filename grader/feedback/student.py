"""The page that a student receives."""

from collections.abc import Sequence

from grader.checks.model import Result
from grader.document.model import Document
from grader.feedback import standing
from grader.feedback.annotated import AnnotatedWork
from grader.feedback.layout import Piece, lay_out
from grader.feedback.render import render
from grader.feedback.style import Style
from grader.linking.claim import Claim


def student_page(result: Result, documents: Sequence[Document], claims: Sequence[Claim], style: Style) -> str:
    return page_of_pieces(result, lay_out(documents, claims), style)


def page_of_pieces(result: Result, pieces: Sequence[Piece], style: Style) -> str:
    told = standing.as_told(result)
    return render(
        "student.html",
        style,
        result=told,
        work=AnnotatedWork(pieces, told.findings, told.dismissed, told.annotations),
        to_fix=standing.to_fix(told),
        to_look_at=[(check, standing.doubts(check)) for check in standing.to_look_at(told)],
        stop_in=standing.stop_in,
        earned=sum(check.points or 0 for check in result.checks),
        has_score=standing.has_score(result),
        undecided=standing.open_points(result),
    )
