"""Telling apart the students of a class who have one name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from grader.intake.model import Student
from grader.intake.words import fold


def told_apart(students: Sequence[Student], files: Sequence[PurePath] = ()) -> list[Student]:
    """The same students, each namesake with a `distinction`. `files` says where each one's work lies."""
    bearers = defaultdict(list)
    for at, student in enumerate(students):
        bearers[fold(student.name)].append(at)
    distinctions: dict[int, str] = {}
    for group in (group for group in bearers.values() if len(group) > 1):
        found = _distinctions([students[at] for at in group], [files[at] for at in group if files])
        distinctions.update(zip(group, found, strict=True))
    return [replace(student, distinction=distinctions.get(at, "")) for at, student in enumerate(students)]


def _distinctions(namesakes: list[Student], files: list[PurePath]) -> list[str]:
    """What tells namesakes apart: their student numbers, their LMS ids, or the ends of their paths."""
    depths = range(1, max((len(file.parts) for file in files), default=0) + 1)
    choices = [
        [student.number or "" for student in namesakes],
        [f"ID {student.lms_id}" if student.lms_id else "" for student in namesakes],
        *([PurePath(*file.parts[-depth:]).as_posix() for file in files] for depth in depths),
    ]
    keys = [student.key for student in namesakes]
    return next((each for each in choices if all(each) and len(set(each)) == len(each)), keys)
