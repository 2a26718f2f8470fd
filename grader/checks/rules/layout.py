"""A report's presentation: numbering, captions and length, and all that can be said without a rubric."""

import math
import re
from dataclasses import replace

from grader.checks.case import Case
from grader.checks.check_type import CheckType, of_report
from grader.checks.model import Finding, Outcome
from grader.checks.observing import best_of, fault, joined, met, unsure
from grader.checks.rules.citations import citation_findings
from grader.checks.rules.numbering import figure_numbering, section_numbering
from grader.checks.rules.sections import missing_sections
from grader.checks.written import basis_of_layout, faults, forms_of_report, of_either_form, own_prose
from grader.course.report_specs import CaptionsSpec, NumberingSpec, PagesSpec, WordsSpec
from grader.document.model import Document
from grader.language import Message, say
from grader.reading.figures import captions, figures_named, mentioned_figures
from grader.reading.outline import headings, section_of
from grader.terms import Basis

COUNTING_SLACK = 0.1  # editors differ by this much on what a word is
WORDS_ON_A_PAGE = 400

_BACK_MATTER = ("bibliography", "appendix")
_FORMULA = re.compile(r"\$\$[^$]{1,2000}\$\$|\\\[.{1,2000}?\\\]", re.DOTALL)


def presentation_findings(document: Document) -> list[Finding]:
    is_marked = basis_of_layout(document) != "read"
    numbered = [*section_numbering(document), *figure_numbering(document)]
    read = [*unmentioned_figures(document), *citation_findings(document)]
    return [
        *missing_sections(document),
        *(replace(each, certain=is_marked) for each in numbered),
        *(replace(each, certain=False) for each in read),
    ]


def unmentioned_figures(document: Document) -> list[Finding]:
    mentioned = mentioned_figures(document)
    return [
        Finding(
            "figure_not_referenced",
            say("layout.figure_not_referenced", label=caption.label.text),
            caption.block.place,
            caption.block.text,
        )
        for caption in captions(document)
        if caption.figure not in mentioned
    ]


def count_words(document: Document) -> int:
    return sum(
        sum(any(map(str.isalnum, word)) for word in _FORMULA.sub(" ", block.text).split())
        for block, section in zip(document.blocks, section_of(document), strict=True)
        if block.kind == "prose" and section not in ("contents", *_BACK_MATTER)
    )


def _faultless(label: Message, findings: list[Finding], basis: Basis) -> Outcome:
    return faults(label, findings, basis) if findings else met(label)


def _uncaptioned(label: Message, why: Message, report: Document) -> Outcome:
    """The fault of too few captions. It is sure only if nothing, not even a plot, numbers a figure."""
    may_have_some = any(
        block.kind in ("caption", "figure") or figures_named(block.text) for block in report.blocks
    )
    return fault(label, "", why, basis="read" if may_have_some else basis_of_layout(report))


def check_numbering(spec: NumberingSpec, report: Document) -> Outcome:
    """Headings need not be numbered, but there must be some; figures need numbered captions."""
    basis, parts = basis_of_layout(report), []
    if "sections" in spec:
        label = say("layout.sections_numbered")
        lacking = fault(label, "", say("layout.no_sections"), basis="read")
        parts.append(_faultless(label, section_numbering(report), basis) if headings(report) else lacking)
    if "figures" in spec:
        label = say("layout.figures_numbered")
        lacking = _uncaptioned(label, say("layout.no_captions"), report)
        parts.append(_faultless(label, figure_numbering(report), basis) if captions(report) else lacking)
    return joined(parts)


def check_captions(spec: CaptionsSpec, report: Document) -> Outcome:
    """Count the captions, and check that the prose mentions each. Both are known by their words."""
    count, label = len(captions(report)), say("layout.captioned_figures", count=spec.at_least)
    if count >= spec.at_least:
        enough = met(label, str(count))
    elif count + _unnumbered_captions(report) >= spec.at_least:
        return unsure(label, say("layout.numbered_when_rendered"), likely=True)
    else:
        enough = _uncaptioned(label, say("layout.few_captions", count=count), report)
    if not spec.mentioned or not count:
        return enough
    return joined([enough, _faultless(say("layout.figures_mentioned"), unmentioned_figures(report), "read")])


def _unnumbered_captions(report: Document) -> int:
    """Count the captions that R Markdown or Quarto will number only when rendering."""
    if report.format != "rmarkdown":
        return 0
    return sum(block.kind == "caption" for block in report.blocks) - len(captions(report))


def check_words(spec: WordsSpec, report: Document) -> Outcome:
    count = count_words(report)
    if spec.at_most is None:
        label = say("layout.words_at_least", least=spec.at_least)
    else:
        label = say("layout.words_between", least=spec.at_least, most=spec.at_most)
    most = spec.at_most or math.inf
    if spec.at_least <= count <= most:
        return met(label, str(count))
    is_far = not spec.at_least * (1 - COUNTING_SLACK) <= count <= most * (1 + COUNTING_SLACK)
    basis = basis_of_layout(report) if is_far else "read"
    return fault(label, "", say("layout.word_count", count=count), basis=basis)


def _words(spec: WordsSpec, case: Case) -> Outcome:
    return best_of(check_words(spec, own_prose(form, case.handout)) for form in forms_of_report(case))


def check_pages(spec: PagesSpec, report: Document) -> Outcome:
    """Count a PDF's pages. For any other report, guess them from its words and ask."""
    label = say("layout.pages_at_most", most=spec.at_most)
    if report.format != "pdf":
        guess = math.ceil(count_words(report) / WORDS_ON_A_PAGE)
        return unsure(label, say("layout.no_pages", count=guess), likely=guess <= spec.at_most)
    placed = zip(report.blocks, section_of(report), strict=True)
    counted = [block for block, section in placed if spec.appendices or section not in _BACK_MATTER]
    count = max((block.place.page or 1 for block in counted), default=1)
    if count <= spec.at_most:
        return met(label, str(count))
    return fault(
        label, "", say("layout.page_count", count=count), basis="observed" if spec.appendices else "read"
    )


NUMBERING = CheckType(
    "numbering", NumberingSpec, "report", of_either_form(check_numbering), "Numbers neither repeat nor skip."
)
CAPTIONS = CheckType(
    "captions", CaptionsSpec, "report", of_either_form(check_captions), "Figures have captions."
)
WORDS = CheckType("words", WordsSpec, "report", _words, "The length of the prose.")
PAGES = CheckType("pages", PagesSpec, "report", of_report(check_pages), "The length of a PDF report.")
