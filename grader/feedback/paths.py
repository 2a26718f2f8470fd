"""Where things are in the output folder."""

import hashlib
import re
from pathlib import PurePosixPath

from grader.checks.model import Result

STUDENTS = "students"
PAGE_NAME = "feedback.html"
WORK = ".work"
GRADES = "grades.csv"

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # no folder may have such a name there


def page_path(result: Result) -> PurePosixPath:
    """A student's page, alone in its folder, relative to the output folder."""
    # The hash tells apart keys that differ only in case, or in letters that a file name cannot hold.
    folder = f"{_slug(result.student.name)}-{_hash(result.assignment, result.student.key)[:8]}"
    assignment = _slug(result.assignment or "unrecognised")
    if _WINDOWS_DEVICE.fullmatch(assignment):
        assignment += "_"
    return PurePosixPath(STUDENTS, assignment, folder, PAGE_NAME)


def work_path(result: Result) -> PurePosixPath:
    return PurePosixPath(WORK, _hash(result.assignment, result.source, result.content_hash)[:32] + ".json")


def _slug(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", name.lower()))[:48] or "x"


def _hash(*parts: str | None) -> str:
    return hashlib.sha256("\0".join(part or "" for part in parts).encode(errors="replace")).hexdigest()
