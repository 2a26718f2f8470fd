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
    """Markup says what is a heading or a paragraph. Elsewhere that is read from how the text looks."""
    return "observed" if document.format in ("notebook", "rmarkdown", "markdown", "html") else "read"


def faults(label: Message, findings: Sequence[Finding], basis: Basis) -> Outcome:
    """One requirement that fails in several places."""
    first, *rest = findings
    outcome = fault(label, first.kind, first.message, first.place, first.quote, basis=basis)
    return replace(outcome, findings=tuple(replace(each, certain=basis != "read") for each in rest))


def forms_of_report(case: Case) -> list[Document]:
    """An R Markdown source and what was knitted from it are one report."""
    source = case.evidence.document
    return [source, case.report] if is_knitted_from(case.report, source) else [case.report]


def of_either_form(check: Callable[[Any, Document], Outcome]) -> Callable[[Any, Case], Outcome]:
    """For a rule that reads only the report. Handing in the knitted form as well never costs anything."""
    return lambda spec, case: best_of(check(spec, form) for form in forms_of_report(case))


def own_prose(report: Document, handout: Handout) -> Document:
    blocks = (block for block in report.blocks if block.kind != "prose" or not handout.gave_text(block.text))
    return replace(report, blocks=tuple(blocks))
