"""Check one written report. Nothing is run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.checks.model import Finding
from grader.checks.printed import printed_remarks
from grader.checks.rules.layout import presentation_findings
from grader.checks.rules.prose import check_claims, check_conclusion, conclusion_blocks
from grader.document.model import Document, Place, UnreadableError
from grader.document.read import read_document
from grader.document.words import use_course
from grader.errors import UserError
from grader.language import Translator
from grader.linking.claim import Claim
from grader.linking.claims import read_claims
from grader.reading.printed import read_printed
from grader.reading.vocabulary import load_vocabulary


@dataclass(frozen=True)
class CheckedReport:
    document: Document | None  # None when the file could not be read
    findings: list[Finding]
    claims: list[Claim]
    has_outputs: bool = False


def check_report(path: Path, companions: Sequence[Path], course: Path) -> CheckedReport:
    """`companions` are notebooks handed in beside the report, whose code and outputs are evidence too."""
    for each in (path, *companions):
        if not each.is_file():
            raise UserError(f"{each} is not a file. Give the path of one report or notebook.")
    use_course(course)
    vocabulary = load_vocabulary(course / "words")
    try:
        report = read_document(path)
    except UnreadableError as error:
        return CheckedReport(None, [Finding("unreadable", error.reason, Place(path.name))], [])
    documents = [report, *(_companion(each, path) for each in companions if not each.samefile(path))]
    sources = [(document, read_printed(document, vocabulary)) for document in documents]
    claims = read_claims(report, sources, vocabulary)
    findings = [*check_claims(claims).findings, *presentation_findings(report)]
    for document, shown in sources:
        findings += printed_remarks(document, shown, vocabulary)
    # A paper with no code has no result to quote.
    if conclusion_blocks(report) and any(document.code for document in documents):
        findings += check_conclusion(report, claims).findings
    findings.sort(key=lambda finding: (finding.place.file != report.name, _position(finding.place)))
    return CheckedReport(report, findings, claims, any(shown for _, shown in sources))


def _companion(path: Path, report: Path) -> Document:
    try:
        return read_document(path, str(path) if path.name == report.name else None)
    except UnreadableError as error:
        raise UserError(Translator("en")(error.reason)) from error


def _position(place: Place) -> int:
    return place.line or place.cell or place.page or 0
