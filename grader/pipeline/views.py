"""The views of one piece of work that checks are given: what was handed in, and what a re-run shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

from grader.checks.case import Case
from grader.course.course import Course
from grader.course.rubric import Rubric
from grader.document.model import Document
from grader.document.rerun import with_outputs
from grader.execution.model import Run
from grader.facts.record import read_record
from grader.facts.trouble import Trouble, find_trouble
from grader.linking.evidence import Evidence
from grader.linking.work_claims import claims_of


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
    handout = course.handout(rubric.name)
    claims = claims_of(seen_by_student, rerun, trouble, others, handout)
    report = max([seen_by_student.document, *others], key=_prose_length)
    as_saved = Case(saved, rubric, course.data, course.expected(rubric.name), report, claims, handout)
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


def _is_knitted(report: Document, work: Document) -> bool:
    same_name = PurePosixPath(report.name).stem.lower() == PurePosixPath(work.name).stem.lower()
    return same_name and not _has_outputs(work) and _has_outputs(report)


def _has_outputs(document: Document) -> bool:
    return any(block.outputs for block in document.code)


def _prose_length(document: Document) -> int:
    return sum(len(block.text) for block in document.blocks if block.kind == "prose")
