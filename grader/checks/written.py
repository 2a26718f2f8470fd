"""What the checks of a report's text share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from grader.checks.case import Case
from grader.checks.model import Finding, Outcome
from grader.checks.observing import best_of, fault
from grader.document.model import Document
from grader.language import Message
from grader.reading.handout import Handout
from grader.reading.knitted import is_knitted_from
from grader.terms import Basis


def basis_of_layout(document: Document) -> Basis:
    """Headings are observed in a format with markup. In any other they are read from their look."""
    return "observed" if document.format in ("notebook", "rmarkdown", "markdown", "html") else "read"


def faults(label: Message, findings: Sequence[Finding], basis: Basis) -> Outcome:
    """The outcome of one requirement that fails in several places."""
    first, *rest = findings
    outcome = fault(label, first.kind, first.message, first.place, first.quote, basis=basis)
    return replace(outcome, findings=tuple(replace(each, certain=basis != "read") for each in rest))


def forms_of_report(case: Case) -> list[Document]:
    """The report, after its R Markdown source if it was knitted from one."""
    source = case.evidence.document
    return [source, case.report] if is_knitted_from(case.report, source) else [case.report]


def of_either_form(check: Callable[[Any, Document], Outcome]) -> Callable[[Any, Case], Outcome]:
    """Adapt a rule about the report, so that the better of the source and its knitted form counts."""
    return lambda spec, case: best_of(check(spec, form) for form in forms_of_report(case))


def own_prose(report: Document, handout: Handout) -> Document:
    blocks = (block for block in report.blocks if block.kind != "prose" or not handout.gave_text(block.text))
    return replace(report, blocks=tuple(blocks))
