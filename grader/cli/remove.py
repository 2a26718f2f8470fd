"""`grade remove`: take a result out of the gradebook."""

import argparse

from grader.cli.output_folder import add_output_folder, output_folder


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="FILE", help="the submission as `grades.csv` names it, its path, or its student")
    add("--assignment", metavar="NAME", help="needed when FILE fits several assignments")
    add_output_folder(parser, positional=False)


def run(arguments: argparse.Namespace) -> int:
    from grader.feedback.publish import republish
    from grader.gradebook.book import Gradebook
    from grader.gradebook.ties import work_named

    with Gradebook.existing(output_folder(arguments)) as book:
        work = work_named(arguments.name, book.works.current().values(), arguments.assignment)
        book.remove(work)
        book.back_up()
    republish(output_folder(arguments))
    print(f"Removed:\n  {work.assignment or '?'}: {str(work.file)!r}")
    print("Grading that work again brings it back, with its marks.")
    return 0
