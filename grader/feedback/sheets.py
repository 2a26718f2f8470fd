"""`results.json` and `grades.csv`, which outside scripts read."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from grader.checks.model import CheckResult, Finding, Item, Result
from grader.document.model import Place
from grader.feedback.paths import page_path
from grader.feedback.standing import open_points
from grader.language import Translator

COLUMNS = (
    "source", "student", "number", "assignment", "score", "max_score", "open_points", "final", "basis",
    "late_penalty", "feedback",
)  # fmt: skip


def results_json(results: Sequence[Result], translate: Translator) -> str:
    """The text of `results.json`, with one line for each submission."""
    lines = (json.dumps(_submission(result, translate), ensure_ascii=False) for result in results)
    return '{"submissions": [\n' + ",\n".join(lines) + "\n]}\n"


def grades_csv(results: Sequence[Result]) -> str:
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    sheet.write(",".join(COLUMNS) + "\r\n")
    for result in results:
        row = _summary(result) | {"student": result.student.label}
        row["final"] = "no" if result.awaits_person else "yes"
        writer.writerow(as_text(row[name]) if isinstance(row[name], str) else row[name] for name in COLUMNS)
    return sheet.getvalue()


def as_text(cell: str) -> str:
    """Guard a cell, so that a spreadsheet does not run it as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def finding_json(finding: Finding, translate: Translator) -> dict[str, Any]:
    message = translate(finding.message)
    said = {"kind": finding.kind, "certain": finding.certain, "message": message, "quote": finding.quote}
    return said | finding.place.as_json()


def _summary(result: Result) -> dict[str, Any]:
    return {
        "source": result.source,
        "student": result.student.name,
        "number": result.student.number,
        "assignment": result.assignment,
        "score": result.score,
        "max_score": result.max_score,
        "open_points": open_points(result),
        "final": not result.awaits_person,
        "basis": result.basis,
        "late_penalty": result.late_penalty,
        "feedback": str(page_path(result)),
    }


def _submission(result: Result, translate: Translator) -> dict[str, Any]:
    return _summary(result) | {
        "key": result.student.key,
        "provisional": result.is_provisional,
        "comment": result.comment,
        "adjustments": [vars(each) for each in result.adjustments],
        "annotations": [
            {"text": each.text, "quote": each.quote, "by": each.by, **each.place.as_json()}
            for each in result.annotations
        ],
        "notes": [translate(note) for note in result.notes],
        "checks": [_check(check, translate) for check in result.checks],
        "findings": [finding_json(finding, translate) for finding in result.findings],
    }


def _check(check: CheckResult, translate: Translator) -> dict[str, Any]:
    return {
        "id": check.id,
        "group": check.group,
        "status": check.status,
        "points": check.points,
        "max_points": check.max_points,
        "suggested_points": check.suggested_points,
        "message": translate(check.message),
        "title": translate(check.title),
        "manual": check.manual,
        "mark": asdict(check.mark) if check.mark else None,
        "items": [_item(item, translate) for item in check.items],
    }


def _item(item: Item, translate: Translator) -> dict[str, Any]:
    return {
        "label": translate(item.label),
        "met": item.met,
        "likely": item.likely,
        "shown": item.shown,
        "expected": translate(item.expected) if item.expected else None,
        "why": translate(item.why) if item.why else None,
        **(item.place or Place()).as_json(),
    }
