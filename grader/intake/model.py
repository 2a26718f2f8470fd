"""One student's hand-in."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from grader.language import Message


@dataclass(frozen=True)
class Student:
    key: str  # marks are stored under it: stable across a renamed file or a resubmission where possible
    name: str
    number: str | None = None  # the student number, with its leading zeros
    lms_id: str | None = None
    lms_prefix: str | None = None  # the name that Moodle gave the files, reused for the feedback zip
    lms: Literal["moodle", "canvas"] | None = None  # whose `lms_id` it is
    distinction: str = ""  # what tells them from a namesake in the same assignment
    signed: str = ""  # the name at the top of the work, as it is written there
    members: tuple["Student", ...] = ()  # when this is an LMS group, and the roster says who is in it

    @property
    def label(self) -> str:
        """The name, for the assistant's lists."""
        return f"{self.name} ({self.distinction})" if self.distinction else self.name


@dataclass(frozen=True)
class Submission:
    source: str  # relative to the path that was graded
    student: Student
    files: dict[str, Path] = field(default_factory=dict)  # everything handed in, by relative POSIX name
    code: str | None = None  # which of `files` is run: a notebook, Rmd, qmd or script
    reports: tuple[str, ...] = ()  # which of `files` are written reports, a knitted copy included
    assignment: str | None = None  # from a folder named after one
    submitted: datetime | None = None  # from the LMS or a sheet of times, never from a file's date
    due: datetime | None = None  # the student's own deadline in the LMS: an override or an extension
    marked_late: bool = False  # the LMS says late and gives no time
    link: str | None = None  # the student handed in an address instead of files
    notes: tuple[Message, ...] = ()  # such as which of several notebooks was chosen, and why
    unreadable: Message | None = None
    shared: tuple[str, ...] = ()  # which of `files` lay loose beside the work, and may be a classmate's
    team: str | None = None  # the LMS group whose members each have a copy of this work

    def files_to_run_with(self, course_files: Collection[str]) -> dict[str, Path]:
        """The files that the code gets. A loose file, perhaps a classmate's, never hides the course's."""
        taken = {name.casefold() for name in course_files}
        shadowing = {name for name in self.shared if name.rpartition("/")[2].casefold() in taken}
        left_out = shadowing.union(self.reports)
        return {name: path for name, path in self.files.items() if name not in left_out}


@dataclass(frozen=True)
class Intake:
    submissions: list[Submission]  # sorted by `source`, which is unique
    missing: list[Student] = field(default_factory=list)  # on the roster, with nothing handed in
    notes: list[Message] = field(default_factory=list)  # for the assistant: they may name any student
