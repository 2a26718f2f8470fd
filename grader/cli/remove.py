"""`grade remove`: take a result out of the gradebook."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="FILE", help="the submission as `grades.csv` names it, its path, or its student")
    add("--assignment", metavar="NAME", help="needed when FILE fits several assignments")
    add("--out", type=Path, default=Path("feedback"), metavar="DIR", help="default: feedback/")


def run(arguments: argparse.Namespace) -> int:
    from grader.checks.model import Result
    from grader.errors import UserError
    from grader.feedback.publish import republish
    from grader.gradebook.book import Gradebook

    def names_of(result: Result) -> tuple[str, ...]:
        return result.source, result.student.name, result.student.label

    name, path = arguments.name, Path(arguments.name).resolve()
    with Gradebook.existing(arguments.out) as book:
        found = {
            key: entry
            for key, entry in book.entries().items()
            if arguments.assignment in (None, key[0])
            and (entry.file == path or name in names_of(entry.result))
        }
        listed = "".join(f"\n  {key[0] or '?'}: {str(entry.file)!r}" for key, entry in found.items())
        if not found:
            raise UserError(f"No result is named {name}. {arguments.out / 'grades.csv'} lists them.")
        if len(found) > 1:
            raise UserError(f"{name} fits several results. Give the whole path, or --assignment:{listed}")
        book.remove(found)
    republish(arguments.out)
    print(f"Removed:{listed}\nGrading that work again brings it back, with its marks.")
    return 0
