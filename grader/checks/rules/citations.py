"""Citations against the bibliography."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from grader.checks.check_type import CheckType
from grader.checks.model import Finding, Outcome
from grader.checks.observing import fault, joined, met, unsure
from grader.checks.written import basis_of_layout, faults, of_either_form
from grader.course.report_specs import CitationsSpec
from grader.document.model import Document
from grader.language import say
from grader.reading.bibliography import YEAR, Entry, entries, names_in
from grader.reading.citations import Citation, citations, citing_blocks, has_generated_bibliography

_SIGN_OF_A_SOURCE = rf"{YEAR}|\[\d+\]|https?:|@\w"
_NEAR = 60  # characters from a name to its year, in `Rosenblatt pada tahun 1958`
_PAST_THE_LIST = 20  # a larger number in square brackets is data


@dataclass
class _Comparison:
    cited: set[Entry] = field(default_factory=set)
    findings: list[Finding] = field(default_factory=list)
    citations: int = 0
    faulted: set[object] = field(default_factory=set)

    def fault(self, work: object, finding: Finding) -> None:
        """A work that is cited many times is reported once."""
        if work not in self.faulted:
            self.faulted.add(work)
            self.findings.append(finding)


def citation_findings(document: Document) -> list[Finding]:
    return _compare(document, entries(document)).findings


def check_citations(spec: CitationsSpec, report: Document) -> Outcome:
    """Compare the citations with the bibliography. Both are only read, so a mismatch is suggested."""
    enough = say("layout.sources_cited", count=spec.at_least)
    if has_generated_bibliography(report):
        return unsure(enough, say("layout.generated_bibliography"), likely=True)
    comparison = _compare(report, entries(report))
    count = len(comparison.cited)
    may_cite = any(
        re.search(_SIGN_OF_A_SOURCE, block.text) for block in report.blocks if block.kind != "code"
    )
    basis = "read" if may_cite else basis_of_layout(report)
    few = fault(enough, "", say("layout.few_sources", count=count), basis=basis)
    parts = [met(enough, str(count)) if count >= spec.at_least else few]
    for name, has_any, kinds in (
        ("citations_listed", comparison.citations, ("citation_without_entry", "citation_year_mismatch")),
        ("entries_cited", count, ("uncited_reference",)),
    ):
        label = say(f"layout.{name}")
        if found := [finding for finding in comparison.findings if finding.kind in kinds]:
            parts.append(faults(label, found, "read"))
        else:
            parts.append(
                met(label) if has_any else fault(label, "", say("layout.nothing_cited"), basis=basis)
            )
    return joined(parts)


def _compare(document: Document, listed: list[Entry]) -> _Comparison:
    comparison = _Comparison()
    if has_generated_bibliography(document):
        return comparison
    by_name: dict[str, list[Entry]] = defaultdict(list)
    for entry in listed:
        for name in entry.names:
            by_name[name].append(entry)
    numbered = {entry.number: entry for entry in listed if entry.number}
    found = citations(document)
    for citation in found:
        if citation.numbers:
            _match_numbers(citation, numbered, comparison)
        else:
            _match_authors(citation, by_name, bool(listed), comparison)
    # With `[1]` in the prose and no numbers in the list, nobody can tell which entry is meant.
    if numbered or not any(citation.numbers == (1,) for citation in found):
        _add_uncited(document, listed, comparison)
    return comparison


def _match_numbers(citation: Citation, numbered: dict[int, Entry], comparison: _Comparison) -> None:
    missing = [number for number in citation.numbers if number not in numbered]
    could_be_range = len(citation.numbers) == 2 and not comparison.citations
    if not numbered or (missing and (could_be_range or missing[-1] > len(numbered) + _PAST_THE_LIST)):
        return
    comparison.citations += 1
    comparison.cited |= {numbered[number] for number in citation.numbers if number in numbered}
    for number in missing:
        message = say("layout.citation_without_entry", citation=f"[{number}]")
        comparison.fault(number, Finding("citation_without_entry", message, citation.place, citation.text))


def _match_authors(
    citation: Citation, by_name: dict[str, list[Entry]], has_list: bool, comparison: _Comparison
) -> None:
    names = set(citation.names)
    candidates = list(dict.fromkeys(entry for name in citation.names for entry in by_name.get(name, ())))
    led = [entry for entry in candidates if entry.first_author & names]
    matches = [e for e in led if citation.year in e.years or not e.years]
    matches = matches or [entry for entry in candidates if citation.year in entry.years[:1]]
    if matches:
        comparison.citations += 1
        comparison.cited.update(matches)
        return
    # `Breiman & Cutler (2003)` is another work than `Breiman (2001)`, not a slip in its year.
    same_authors = [entry for entry in led if citation.names[-1] in entry.names]
    if same_authors:
        entry = min(same_authors, key=lambda each: (each in comparison.cited, len(each.names - names)))
        comparison.cited.add(entry)
        kind, values = "citation_year_mismatch", {"year": entry.years[0]}
    elif citation.is_sure or has_list:
        kind, values = "citation_without_entry", {}
    else:
        return
    comparison.citations += 1
    message = say(f"layout.{kind}", citation=citation.text, **values)
    comparison.fault((citation.names, citation.year), Finding(kind, message, citation.place, citation.text))


def _add_uncited(document: Document, listed: list[Entry], comparison: _Comparison) -> None:
    """Report entries that are never cited. One with no number or year cannot be, and is left out."""
    near_years = {
        (name, year[0])
        for block in citing_blocks(document)
        for year in re.finditer(YEAR, block.text)
        for name in names_in(block.text[max(year.start() - _NEAR, 0) : year.start()])
    }
    for entry in listed:
        if any((name, year) in near_years for name in entry.first_author for year in entry.years[:1]):
            comparison.cited.add(entry)
        elif entry not in comparison.cited and (entry.number or (entry.years and entry.first_author)):
            message = say("layout.uncited_reference", entry=entry.text[:60] + "…" * (len(entry.text) > 60))
            comparison.findings.append(Finding("uncited_reference", message, entry.place, entry.text))


CITATIONS = CheckType(
    "citations", CitationsSpec, "report", of_either_form(check_citations), "Citations have entries."
)
