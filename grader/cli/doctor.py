"""`grade doctor`: what this machine can run, and which packages a class lacks."""

import argparse
from pathlib import Path

from grader.language import LANGUAGES

_TITLE_WIDTH = 17


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", type=Path, help="a class's folder or zip, or one file")
    add("--python", help="another Python: its program, its environment or its kernel's name")
    add("--out", type=Path, default=Path("feedback"), metavar="DIR", help="the output folder to try")
    add("--lang", choices=LANGUAGES, help="the language of what is printed; default: the course's")


def run(arguments: argparse.Namespace) -> int:
    from grader.course.folder import find_course
    from grader.course.settings import load_settings
    from grader.environments.doctor import examine
    from grader.language import Translator

    course = find_course()
    translate = Translator(arguments.lang or load_settings(course).language)
    for title, text in examine(course, arguments.path, arguments.out, arguments.python):
        print(f"{translate(title) if title else '':<{_TITLE_WIDTH}}{translate(text)}", flush=True)
    return 0
