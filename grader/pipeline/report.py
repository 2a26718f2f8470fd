"""Check one written report. Nothing is run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.checks.model import Finding
from grader.checks.printed import printed_remarks
from grader.checks.rules.layout import presentation_findings
from grader.checks.rules.prose import check_conclusion, claim_findings, conclusion_blocks
from grader.document.model import Document, Place, UnreadableError
from grader.document.read import read_document
from grader.document.screenshots import can_read, pasted_pictures
from grader.document.words import use_course
from grader.errors import UserError
from grader.language import Translator
from grader.linking.claim import Claim
from grader.linking.evidence import Evidence
from grader.linking.work_claims import claims_in, wants_screenshots, work_of
from grader.reading.vocabulary import load_vocabulary


@dataclass(frozen=True)
class CheckedReport:
    document: Document | None  # None when the file could not be read
    findings: list[Finding]
    claims: list[Claim]
    has_outputs: bool = False
    has_unread_pictures: bool = False  # they might settle a claim, and the `ocr` extra is not installed


def check_report(path: Path, companions: Sequence[Path], course: Path) -> CheckedReport:
    """Check a report. The code and outputs of `companions`, its notebooks, are evidence too."""
    for each in (path, *companions):
        if not each.is_file():
            raise UserError(f"{each} is not a file. Give the path of one report or notebook.")
    use_course(course)
    vocabulary = load_vocabulary(course / "words")
    try:
        report = read_document(path)
    except UnreadableError as error:
        return CheckedReport(None, [Finding("unreadable", error.reason, Place(path.name))], [])
    others = [_companion(each, path) for each in companions if not each.samefile(path)]
    # The notebook's outputs come first: the report was written from them.
    first, *rest = sorted((Evidence(each, vocabulary) for each in (report, *others)), key=_is_rendered)
    work = work_of(first, reports=[each.document for each in rest])
    claims = claims_in([report], work)
    findings = [*claim_findings(claims), *presentation_findings(report)]
    for evidence in (first, *rest):
        findings += printed_remarks(evidence.document, evidence.read, vocabulary)
    if any(document.code for document in work.documents):  # a paper with no code has no result to quote
        findings += _conclusion_findings(report, claims)
    findings.sort(key=lambda finding: (finding.place.file != report.name, _position(finding.place)))
    is_unread = any(map(wants_screenshots, claims)) and bool(pasted_pictures(report)) and not can_read()
    has_outputs = bool(work.values) or any(claim.evidence for claim in claims)
    return CheckedReport(report, findings, claims, has_outputs, is_unread)


def _conclusion_findings(report: Document, claims: list[Claim]) -> list[Finding]:
    items = check_conclusion(report, claims).items if conclusion_blocks(report) else ()
    return [item.finding(certain=False) for item in items if item.kind and item.why]


def _is_rendered(evidence: Evidence) -> bool:
    return not evidence.document.is_source


def _companion(path: Path, report: Path) -> Document:
    try:
        return read_document(path, str(path) if path.name == report.name else None)
    except UnreadableError as error:
        raise UserError(Translator("en")(error.reason)) from error


def _position(place: Place) -> int:
    return place.line or place.cell or place.page or 0
