"""`grade PATH`."""

import argparse
import sys
from pathlib import Path

from grader.language import LANGUAGES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, metavar="PATH", help="a folder, a zip (an LMS download too) or one file"
    )
    add_course_options(parser, language="as last given for DIR, or the course's")
    parser.add_argument(
        "--out", type=Path, default=Path("feedback"), metavar="DIR", help="default: feedback/"
    )
    parser.add_argument(
        "--roster", type=Path, metavar="FILE", help="the class list or Moodle worksheet, CSV or xlsx"
    )
    parser.add_argument(
        "--jobs", type=_positive, metavar="N", help="submissions at a time; default: one a core"
    )
    parser.add_argument("--no-cache", action="store_true", help="run everything again; marks are kept")
    running = parser.add_mutually_exclusive_group()
    running.add_argument("--no-run", action="store_true", help="run no code; grade the saved outputs")
    running.add_argument("--no-sandbox", action="store_true", help="run students' code with your own rights")
    running.add_argument("--scheduler", metavar="ADDRESS", help="run the code on this Dask cluster")


def add_course_options(parser: argparse.ArgumentParser, language: str = "the course's") -> None:
    parser.add_argument(
        "--assignment", metavar="NAME", help="default: by the folder's name, then the content"
    )
    parser.add_argument("--lang", choices=LANGUAGES, help=f"the feedback's language; default: {language}")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)


def run(arguments: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    from grader.course.folder import find_course
    from grader.feedback.terminal import print_class
    from grader.pipeline.options import Options
    from grader.pipeline.whole_class import grade_class

    options = Options(
        find_course(), arguments.assignment, arguments.lang,
        run_code=not arguments.no_run, sandbox=not arguments.no_sandbox, reuse_runs=not arguments.no_cache,
        scheduler=arguments.scheduler,
    )  # fmt: skip
    # No refresh thread: the workers are forked while the bar is up.
    bar = Progress(
        *Progress.get_default_columns()[:2], MofNCompleteColumn(), console=Console(stderr=True),
        transient=True, auto_refresh=False, redirect_stdout=False, redirect_stderr=False,
        disable=not sys.stderr.isatty(),
    )  # fmt: skip
    with bar:
        task = bar.add_task(escape(arguments.path.name), total=None)
        graded = grade_class(
            arguments.path, arguments.out, options, roster=arguments.roster, jobs=arguments.jobs,
            progress=lambda done, total: bar.update(task, completed=done, total=total, refresh=True),
        )  # fmt: skip
    print_class(graded.results, graded.changes, arguments.out, graded.style, graded.missing, graded.notes)
    return 0
