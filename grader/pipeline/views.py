"""The views of one piece of work that checks are given: what was handed in, and what a re-run shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from grader.checks.case import Case
from grader.course.course import Course
from grader.course.rubric import Rubric
from grader.document.model import ChunkOptions, Document
from grader.document.rerun import with_outputs
from grader.execution.model import Run
from grader.facts.record import Record, read_record
from grader.linking.blame import find_trouble
from grader.linking.evidence import Evidence
from grader.linking.witness import Witness, credible, has_outputs, knitted_from
from grader.linking.work_claims import claims_of
from grader.reading.code import Code


@dataclass(frozen=True)
class Views:
    case: Case
    witness: Case | None  # may settle what `case` leaves open
    basis: Literal["run", "saved", "prose"]
    documents: list[Document]  # to show the student: the work, then any other reports
    source: Case | None = None  # the code to read, behind a knitted report or where none of it runs


def views_of(
    work: Document, reports: Sequence[Document], run: Run | None, rubric: Rubric, course: Course
) -> Views:
    code = Code(work, course.vocabulary)
    witness = Witness(work, code, knitted_from(work, reports))
    record = read_record(run.record if run else b"")
    trouble = find_trouble(witness, run, record, course.data.foreign_columns)
    rerun = _rerun(work, run, record, course)
    knitted = witness.knitted if witness.knitted and has_outputs(witness.knitted) else None
    others = [report for report in reports if report is not knitted]
    saved = Evidence(knitted or _with_credible_outputs(work, code, rerun), course.vocabulary)
    has_saved = has_outputs(saved.document) or not work.is_source
    seen_by_student = saved if has_saved or rerun is None else rerun
    handout = course.handout(rubric.name)
    claims = claims_of(seen_by_student, rerun, trouble, others, handout)
    report = max([seen_by_student.document, *others], key=_prose_length)
    expected, pictured = course.expected(rubric.name), any(map(_has_pictures, others))
    as_saved = Case(saved, rubric, course.data, expected, report, claims, handout, has_pictures=pictured)
    source = _source_view(work, code, as_saved, is_knitted=knitted is not None)
    if rerun is None:
        case = replace(as_saved, trouble=trouble) if work.is_source else as_saved
        return Views(case, None, "saved" if work.code else "prose", [work, *reports], source)
    as_run = replace(
        as_saved, evidence=rerun, trouble=trouble, handed_in=_handed_in(work, saved, course),
        seen_by_student=saved if has_saved else None,
    )  # fmt: skip
    if not work.is_source:  # a report's hidden chunks are missing, so a failure proves nothing
        return Views(as_saved, as_run, "saved", [work, *reports])
    is_witnessed = has_saved and bool(trouble.obstacles and trouble.hidden)
    if is_witnessed and "values" in trouble.hidden:
        return Views(as_run, as_saved, "saved", [work, *reports], source)
    return Views(as_run, as_saved if is_witnessed else None, "run", [rerun.document, *reports], source)


def _rerun(work: Document, run: Run | None, record: Record, course: Course) -> Evidence | None:
    if run is None or run.unavailable:
        return None
    document = with_outputs(work, {number: cell.outputs for number, cell in run.cells.items()})
    inline = [block.place.cell for block in work.code if block.options.inline and block.place.cell]
    return Evidence(document, course.vocabulary, course.data.tables, run, record, inline)


def _source_view(work: Document, code: Code, as_saved: Case, *, is_knitted: bool) -> Case | None:
    """The source as written, if `as_saved` lacks its code: that is a knitted report, or no chunk runs."""
    if not work.is_source or (code.cells and not is_knitted):
        return None
    if not code.cells:
        work = replace(work, blocks=tuple(replace(block, options=ChunkOptions()) for block in work.blocks))
    return replace(as_saved, evidence=Evidence(work, as_saved.evidence.vocabulary))


def _with_credible_outputs(work: Document, code: Code, rerun: Evidence | None) -> Document:
    """Drop saved outputs that the code cannot have made, if a cell that has some was silent here."""
    again = rerun.document.code if rerun else ()
    printing = {block.place.cell for block in again if any(each.kind != "error" for each in block.outputs)}
    is_in_doubt = any(block.outputs and block.place.cell not in printing for block in work.code)
    return credible(work, code) if work.is_source and is_in_doubt else work


def _handed_in(work: Document, saved: Evidence, course: Course) -> Evidence | None:
    """All of the saved outputs, whether or not the code could have made them."""
    if not has_outputs(work):
        return None
    return saved if saved.document == work else Evidence(work, course.vocabulary)


def _prose_length(document: Document) -> int:
    return sum(len(block.text) for block in document.blocks if block.kind == "prose")


def _has_pictures(document: Document) -> bool:
    return any(block.kind == "figure" for block in document.blocks)
