"""`grade new`: draft a rubric from a solution and its handout."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the assignment, such as lab-3")
    parser.add_argument(
        "--from", dest="solution", type=Path, required=True, metavar="FILE",
        help="your solution (.ipynb, .Rmd, .qmd, .py or .R), with its data files beside it",
    )  # fmt: skip
    parser.add_argument(
        "--handout", type=Path, action="append", default=[], metavar="FILE",
        help="what the students were given: its text or a starter notebook; give it twice for both",
    )  # fmt: skip
    parser.add_argument(
        "--update", action="store_true", help="keep the rubric; replace the stored solution and its values"
    )
    parser.add_argument("--no-sandbox", action="store_true", help="run the solution with your own rights")


def run(arguments: argparse.Namespace) -> int:
    from grader.authoring.new import new_assignment, update_assignment
    from grader.language import Translator

    make = update_assignment if arguments.update else new_assignment
    made = make(
        Path.cwd(), arguments.name, arguments.solution, arguments.handout, sandbox=not arguments.no_sandbox
    )
    for name in made.written:
        print(f"Wrote {name}")
    automatic = [check for check in made.results if not check.manual]
    failed = [check for check in automatic if check.status != "passed"]
    print(
        f"The solution passes {len(automatic) - len(failed)} of the {len(automatic)} checks that apply to it."
    )
    for check in failed:
        print(f"  Warning, {check.id}: {Translator('en')(check.message)}")
    for note in made.notes:
        print(note)
    print(f"Read rubrics/{arguments.name}.yaml, then run: grade FOLDER --assignment {arguments.name}")
    return 0
