"""`grade export` from the desk, with the sheet that the class was graded with."""

from pathlib import Path

from grader.export.files import Request, exports
from grader.export.summary import summary
from grader.files import write_whole
from grader.gradebook.book import Gradebook
from grader.gradebook.remembered import roster_of
from grader.intake.roster import read_roster
from grader.language import Translator

FOLDER = "export"


def export(out: Path, assignment: str, t: Translator) -> tuple[list[str], list[str]]:
    """The names of the files that were written, and the lines that the command would print."""
    with Gradebook.existing(out) as book:
        origins = {work.origin for work in book.works.current().values() if work.assignment == assignment}
    rosters = {roster_of(out, Path(origin)) for origin in origins if origin} - {None}
    roster = rosters.pop() if len(rosters) == 1 else None
    is_worksheet = roster and any(member.student.lms == "moodle" for member in read_roster(roster))
    files = exports(
        Request([out], assignment or None, moodle=roster if is_worksheet else None, roster=roster), t
    )
    for name, each in files.items():
        write_whole(out / FOLDER / name, each.content)
    return list(files), list(summary(files, out / FOLDER, t))
