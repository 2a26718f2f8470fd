"""`grade env`: install the libraries that a class needs."""

import argparse
from pathlib import Path

from grader.language import LANGUAGES


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="a class's folder or zip, or one file")
    # One name each time: a folder that followed would be taken for a package.
    for option, language in (("--add", "Python"), ("--add-r", "R")):
        summary = f"also install this {language} package, which you vouch for; can be repeated"
        add(option, action="append", default=[], type=_requirement, metavar="NAME", help=summary)
    add("--lang", choices=LANGUAGES, help="the language of what is printed; default: the course's")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--dry-run", action="store_true", help="show the list, and install nothing")
    instead.add_argument("--remove", action="store_true", help="delete this course's environment")


def _requirement(text: str) -> str:
    from grader.course.environment import checked_requirement

    try:
        return checked_requirement(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def run(arguments: argparse.Namespace) -> int:
    from grader.course.folder import find_course
    from grader.course.settings import load_settings
    from grader.environments.setting_up import remove, set_up
    from grader.language import Translator

    # A new course has its settings before it has a rubric.
    course = Path.cwd() if Path("course.yaml").is_file() else find_course()
    translate = Translator(arguments.lang or load_settings(course).language)
    if arguments.remove:
        steps = remove(course)
    else:
        added = {"python": arguments.add, "r": arguments.add_r}
        steps = set_up(course, arguments.paths, added, dry_run=arguments.dry_run)
    status = 0
    for message in steps:
        print(translate(message), flush=True)
        status |= message.key in ("environment.unsolvable", "environment.failed")
    return status
