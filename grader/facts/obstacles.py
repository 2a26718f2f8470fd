"""Tells an error that this machine caused from one that the student did.

The rules are data: `obstacle_patterns/LANGUAGE.toml`, whose form `python.toml` describes.
"""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from grader.document.model import CodeLanguage, Output
from grader.execution.model import CellError
from grader.facts.events import AccommodationEvent, ValuesEvent
from grader.facts.record import Record
from grader.language import Message, say

_FOLDER = Path(__file__).parent / "obstacle_patterns"
_LONGEST = 2_000  # characters of an error that are looked at
_FOREIGN_COLUMN = "{foreign_column}"

ForeignColumns = Mapping[str, Collection[str]]  # by the course's file: columns that only other editions have


@dataclass(frozen=True)
class _Rule:
    reason: str
    errors: list[str]
    source: str = ""
    needs: tuple[str, ...] = ()

    def about(self, columns: Collection[str]) -> "_Rule":
        any_column = "|".join(map(re.escape, columns)) or "(?!)"
        source, *errors = (each.replace(_FOREIGN_COLUMN, any_column) for each in (self.source, *self.errors))
        return replace(self, source=source, errors=errors)

    def match(self, error: str) -> re.Match[str] | None:
        return next(filter(None, (re.search(pattern, error[:_LONGEST]) for pattern in self.errors)), None)


@cache
def _rules(language: CodeLanguage) -> list[_Rule]:
    text = (_FOLDER / f"{language}.toml").read_text(encoding="utf-8")
    return [_Rule(**rule) for rule in tomllib.loads(text)["rule"]]


def find_obstacle(
    error: CellError, source: str, language: CodeLanguage, record: Record, saved_outputs: tuple[Output, ...],
    is_rmarkdown: bool = False, foreign_columns: ForeignColumns | None = None,
) -> Message | None:  # fmt: skip
    """Why a cell could not run here, or None if the error is the student's own.

    `saved_outputs` are the cell's, as handed in. An error that they show too is always the student's.
    """
    text = f"{error.name}: {error.text}"
    saved_errors = [output.text for output in saved_outputs if output.kind == "error"]
    stand_ins = [event.used for event in record.of(AccommodationEvent) if event.kind == "course_file"]
    course_files = stand_ins + [
        str(event.scalars["course_file"])
        for event in record.of(ValuesEvent)
        if event.scope == "data" and "course_file" in event.scalars
    ]
    facts = {
        "ran_before": bool(saved_outputs) and not saved_errors,
        "rmarkdown": is_rmarkdown,
        "stand_in": bool(stand_ins),
        "course_file": bool(course_files),
    }
    columns = sorted({name for file in course_files for name in (foreign_columns or {}).get(file, ())})
    for rule in (rule.about(columns) for rule in _rules(language)):
        found = rule.match(text)
        if found and re.search(rule.source, source) and all(facts[need] for need in rule.needs):
            if any(map(rule.match, saved_errors)):
                return None
            brief = text.strip().splitlines()[0][:200]
            name = found.groupdict().get("name") or brief
            return say(f"obstacles.{rule.reason}", name=name, error=brief, file=course_files[-1:])
    return None
