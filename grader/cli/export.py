"""`grade export`: grades and feedback for Moodle or Canvas, and the term's grades as a spreadsheet."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="*", type=Path, metavar="DIR", help="output folders of `grade` (default: feedback)")
    add("--out", action="append", default=[], type=Path, metavar="DIR", help="the same as DIR")
    add("--moodle", type=Path, metavar="CSV", help="the grading worksheet that Moodle gave, to fill in")
    add("--canvas", type=Path, metavar="CSV", help="the gradebook that Canvas gave, to fill in")
    add("--column", metavar="TITLE", help="the Canvas assignment to fill in, by its title or id")
    add("--assignment", metavar="NAME", help="export only this assignment")
    add("--roster", type=Path, metavar="FILE", help="give everyone on it a row in the course sheet")
    add("--to", type=Path, metavar="DIR", help="where to write (default: `export` in the first DIR)")


def run(arguments: argparse.Namespace) -> int:
    from grader.course.settings import load_settings
    from grader.export.edited import write_keeping_edits
    from grader.export.files import WORKBOOK, Request, exports
    from grader.export.summary import summary
    from grader.feedback.publish import last_style
    from grader.feedback.terminal import print_lines
    from grader.files import write_whole
    from grader.gradebook.book import Gradebook
    from grader.language import Translator, say

    folders = [*arguments.folders, *arguments.out] or [Path("feedback")]
    to = arguments.to or folders[0] / "export"
    with Gradebook.existing(folders[0]) as book:
        style = last_style(book)
    translate = Translator(style.language)
    settings = load_settings(Path.cwd() if Path("course.yaml").is_file() else style.course)
    term = settings.term if "term" in settings.model_fields_set else None
    sheets = {name: getattr(arguments, name) for name in ("moodle", "canvas", "roster")}
    request = Request(folders, arguments.assignment, column=arguments.column, term=term, **sheets)
    files = exports(request, translate)
    for name, export in files.items():
        if name != WORKBOOK:
            write_whole(to / name, export.content)
        elif kept := write_keeping_edits(to / name, export.content):
            export.advice.append(say("export.edits_kept", file=str(kept)))
    print_lines(summary(files, to, translate))
    return 0
