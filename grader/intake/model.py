"""One student's hand-in."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.language import Message


@dataclass(frozen=True)
class Student:
    key: str  # marks are stored under it: stable across a renamed file or a resubmission where possible
    name: str
    number: str | None = None  # the student number, with its leading zeros
    lms_id: str | None = None
    lms_prefix: str | None = None  # the name that Moodle gave the files, reused for the feedback zip


@dataclass(frozen=True)
class Submission:
    source: str  # relative to the path that was graded
    student: Student
    files: dict[str, Path] = field(default_factory=dict)  # everything handed in, by relative POSIX name
    code: str | None = None  # which of `files` is run: a notebook, Rmd, qmd or script
    reports: tuple[str, ...] = ()  # which of `files` are written reports, a knitted copy included
    assignment: str | None = None  # from a folder named after one
    submitted: datetime | None = None  # the LMS's time, never a file's
    marked_late: bool = False  # the LMS says late and gives no time
    link: str | None = None  # the student handed in an address instead of files
    notes: tuple[Message, ...] = ()  # such as which of several notebooks was chosen, and why
    unreadable: Message | None = None
