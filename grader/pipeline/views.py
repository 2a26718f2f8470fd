"""The views of one piece of work that checks are given: what was handed in, and what a re-run shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Literal

from grader.checks.case import Case
from grader.course.course import Course
from grader.course.rubric import Rubric
from grader.document.model import Document
from grader.document.rerun import with_outputs
from grader.evidence.claims import read_claims
from grader.evidence.claims.vouching import vouched
from grader.evidence.gather import Evidence
from grader.evidence.record import read_record
from grader.evidence.statements import Claim, Shown
from grader.evidence.trouble import Trouble, find_trouble
from grader.execution.model import Run


@dataclass(frozen=True)
class Views:
    case: Case
    witness: Case | None  # may settle what `case` leaves open
    basis: Literal["run", "saved", "prose"]
    documents: list[Document]  # to show the student: the work, then any other reports


def views_of(
    work: Document, reports: Sequence[Document], run: Run | None, rubric: Rubric, course: Course
) -> Views:
    knitted = next((report for report in reports if _is_knitted(report, work)), None)
    others = [report for report in reports if report is not knitted]
    saved = Evidence(knitted or work, course.vocabulary)
    rerun, trouble = _rerun(work, run, course)
    has_saved = _has_outputs(saved.document) or not work.is_source
    seen_by_student = saved if has_saved or rerun is None else rerun
    claims = _claims(seen_by_student, rerun, trouble, others, course)
    claims = vouched(claims, rerun) if rerun else claims
    report = max([seen_by_student.document, *others], key=_prose_length)
    as_saved = Case(saved, rubric, course.data, course.expected(rubric.name), report, claims)
    if rerun is None:
        case = replace(as_saved, trouble=trouble) if work.is_source else as_saved
        return Views(case, None, "saved" if work.code else "prose", [saved.document, *others])
    handed_in = saved if has_saved and not knitted else None
    as_run = replace(as_saved, evidence=rerun, trouble=trouble, handed_in=handed_in)
    if not work.is_source:  # a report's hidden chunks are missing, so a failure proves nothing
        return Views(as_saved, as_run, "saved", [work, *others])
    if trouble.obstacle and has_saved:
        return Views(as_run, as_saved, "saved", [saved.document, *others])
    return Views(as_run, None, "run", [rerun.document, *reports])


def _rerun(work: Document, run: Run | None, course: Course) -> tuple[Evidence | None, Trouble]:
    if run is None:
        return None, Trouble()
    record = read_record(run.record)
    trouble = find_trouble(work, run, record, course.data.foreign_columns)
    if run.unavailable:
        return None, trouble
    document = with_outputs(work, {number: cell.outputs for number, cell in run.cells.items()})
    inline = [block.place.cell for block in work.code if block.options.inline and block.place.cell]
    return Evidence(document, course.vocabulary, course.data.tables, run, record, inline), trouble


def _claims(
    seen: Evidence, rerun: Evidence | None, trouble: Trouble, reports: Sequence[Document], course: Course
) -> list[Claim]:
    """The prose against the outputs that the student saw.

    A re-run stands in for those where none were saved, and for the numbers inside plots. It can contradict
    the prose only where it ran to its end and must equal the student's own run.
    """
    documents = [seen, *(Evidence(report, course.vocabulary) for report in reports)]
    sources = [(each.document, each.read) for each in documents]

    def read(sources: list[tuple[Document, list[Shown]]], may_contradict: bool) -> list[Claim]:
        check = partial(
            read_claims, sources=sources, vocabulary=course.vocabulary, may_contradict=may_contradict
        )
        return [claim for each in documents for claim in check(each.document)]

    printed = {(shown.subject.metric, shown.subject.family) for shown in seen.read if shown.subject.metric}
    # A legend only repeats a printed score, with fewer digits.
    new = [s for s in rerun.drawn[1] if (s.subject.metric, s.subject.family) not in printed] if rerun else []
    drawn = [(rerun.drawn[0], new)] if rerun and new else []
    is_their_run = rerun is not None and trouble == Trouble() and rerun.repeats_exactly
    if rerun is None or (seen is not rerun and not (drawn and is_their_run)):
        return read(sources, True)
    claims = read(sources + drawn, is_their_run)
    # A seeded network can still differ between machines; then most of its quoted results are off, not one.
    verdicts = [claim.verdict for claim in claims if claim.kind == "number" and claim.subject.metric]
    is_chaotic = any(model.family == "network" for model in rerun.models)
    if is_chaotic and verdicts.count("contradicted") > verdicts.count("supported"):
        return read(sources, seen is not rerun)
    return claims


def _is_knitted(report: Document, work: Document) -> bool:
    same_name = PurePosixPath(report.name).stem.lower() == PurePosixPath(work.name).stem.lower()
    return same_name and not _has_outputs(work) and _has_outputs(report)


def _has_outputs(document: Document) -> bool:
    return any(block.outputs for block in document.code)


def _prose_length(document: Document) -> int:
    return sum(len(block.text) for block in document.blocks if block.kind == "prose")
