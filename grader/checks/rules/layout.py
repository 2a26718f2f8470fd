"""A report's presentation: numbering, captions and length, and all that can be said without a rubric."""

import re

from grader.checks.check_type import CheckType, of_report
from grader.checks.model import Finding, Item, Outcome
from grader.checks.rules.citations import citation_findings
from grader.checks.rules.numbering import figure_numbering, section_numbering
from grader.checks.rules.sections import missing_sections
from grader.course.report_specs import CaptionsSpec, NumberingSpec, WordsSpec
from grader.document.model import Document
from grader.language import Message, say
from grader.reading.figures import captions, mentioned_figures
from grader.reading.outline import headings, section_of

_FORMULA = re.compile(r"\$\$[^$]{1,2000}\$\$|\\\[.{1,2000}?\\\]", re.DOTALL)


def presentation_findings(document: Document) -> list[Finding]:
    return [
        *missing_sections(document),
        *section_numbering(document),
        *figure_numbering(document),
        *unmentioned_figures(document),
        *citation_findings(document),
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
        if block.kind == "prose" and section not in ("contents", "bibliography", "appendix")
    )


def _faultless(label: str, findings: list[Finding], lacking: Message | None) -> Item:
    """Met when there is something to look at and no fault in it."""
    if findings:
        return Item(say(f"layout.{label}"), False, place=findings[0].place, why=findings[0].message)
    return Item(say(f"layout.{label}"), lacking is None, why=lacking)


def check_numbering(spec: NumberingSpec, report: Document) -> Outcome:
    """Headings need not be numbered, but there must be some; figures need numbered captions."""
    items, findings = [], []
    if "sections" in spec:
        faults = section_numbering(report)
        items.append(
            _faultless("sections_numbered", faults, None if headings(report) else say("layout.no_sections"))
        )
        findings += faults
    if "figures" in spec:
        faults = figure_numbering(report)
        items.append(
            _faultless("figures_numbered", faults, None if captions(report) else say("layout.no_captions"))
        )
        findings += faults
    return Outcome(tuple(items), tuple(findings))


def check_captions(spec: CaptionsSpec, report: Document) -> Outcome:
    count = len(captions(report))
    label = say("layout.captioned_figures", count=spec.at_least)
    if count >= spec.at_least:
        enough = Item(label, True, str(count))
    elif count + _unnumbered_captions(report) >= spec.at_least:
        return Outcome((Item(label, None, str(count), why=say("layout.numbered_when_rendered")),))
    else:
        enough = Item(label, False, str(count), why=say("layout.few_captions", count=count))
    if not spec.mentioned:
        return Outcome((enough,))
    findings = unmentioned_figures(report)
    mentioned = _faultless("figures_mentioned", findings, None if count else say("layout.no_captions"))
    return Outcome((enough, mentioned), tuple(findings))


def _unnumbered_captions(report: Document) -> int:
    """R Markdown and Quarto number their captions when they are rendered."""
    if report.format != "rmarkdown":
        return 0
    return sum(block.kind == "caption" for block in report.blocks) - len(captions(report))


def check_words(spec: WordsSpec, report: Document) -> Outcome:
    count = count_words(report)
    if spec.at_most is None:
        label = say("layout.words_at_least", least=spec.at_least)
    else:
        label = say("layout.words_between", least=spec.at_least, most=spec.at_most)
    fits = spec.at_least <= count <= (spec.at_most or count)
    return Outcome(
        (Item(label, fits, str(count), why=None if fits else say("layout.word_count", count=count)),)
    )


NUMBERING = CheckType(
    "numbering", NumberingSpec, "report", of_report(check_numbering), "Numbers neither repeat nor skip."
)
CAPTIONS = CheckType("captions", CaptionsSpec, "report", of_report(check_captions), "Figures have captions.")
WORDS = CheckType("words", WordsSpec, "report", of_report(check_words), "The length of the prose.")
