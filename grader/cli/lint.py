"""`grade lint`: check rubrics."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", metavar="NAME|FILE", nargs="*", help="default: every rubric of the course")
    parser.add_argument(
        "--schema", action="store_true", help="print the JSON Schema of a rubric, for editors"
    )


def run(arguments: argparse.Namespace) -> int:
    from grader.authoring.folder import open_course
    from grader.authoring.lint import lint
    from grader.authoring.schema import schema_text
    from grader.course.folder import find_course
    from grader.files import BUNDLED_COURSE

    course = find_course()
    if arguments.schema:
        print(schema_text(open_course(course).entry), end="")
        return 0
    read, faults = lint(course, arguments.targets)
    for fault in faults:
        print(fault.text)
    errors = sum(fault.is_error for fault in faults)
    whose = "Bundled rubrics" if course == BUNDLED_COURSE and not arguments.targets else "Rubrics"
    print(f"{whose}: {read}, errors: {errors}, warnings: {len(faults) - errors}")
    return 2 if errors else 0
