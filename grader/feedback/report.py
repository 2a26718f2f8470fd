"""A written report, marked up with its claims and findings."""

from collections.abc import Sequence

from grader.checks.model import Finding
from grader.document.model import Document
from grader.feedback.annotated import AnnotatedWork
from grader.feedback.layout import lay_out
from grader.feedback.render import render
from grader.feedback.standing import hedged
from grader.feedback.style import Style
from grader.linking.claim import Claim


def report_page(
    document: Document, claims: Sequence[Claim], findings: Sequence[Finding], language: str
) -> str:
    findings = hedged(findings)
    work = AnnotatedWork(lay_out([document], claims), findings)
    return render("report.html", Style(language), name=document.name, findings=findings, work=work)
