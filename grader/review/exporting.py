"""Runs `grade export` for the desk, with the sheet that the class was graded with."""

import subprocess
import sys
from pathlib import Path

from grader.errors import UserError
from grader.gradebook.book import Gradebook
from grader.gradebook.remembered import roster_of
from grader.intake.roster import read_roster

FOLDER = "export"


def export(out: Path, assignment: str) -> tuple[list[str], str]:
    """The names of the files that were written, and what the command printed."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", "grader", "export", f"--out={out}"]
    done = subprocess.run([*command, *_options(out, assignment)], capture_output=True, encoding="utf-8")
    if done.returncode:
        raise UserError(done.stderr)
    return sorted(file.name for file in (out / FOLDER).iterdir() if file.name in done.stdout), done.stdout


def _options(out: Path, assignment: str) -> list[str]:
    with Gradebook.existing(out) as book:
        origins = {work.origin for work in book.works.current().values() if work.assignment == assignment}
    rosters = {roster for origin in origins if origin and (roster := roster_of(out, Path(origin)))}
    if len(rosters) != 1:
        return []
    (roster,) = rosters
    if assignment and any(member.student.lms == "moodle" for member in read_roster(roster)):
        return [f"--moodle={roster}", f"--assignment={assignment}"]
    return [f"--roster={roster}"]
