"""`grade reference`: print an assignment's expected values, or compute them again."""

import argparse
import sys
from collections.abc import Iterable

from grader.course.expected import Expected
from grader.course.folder import find_course
from grader.errors import UserError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="the assignment")
    parser.add_argument(
        "--update", action="store_true", help="run the reference (without NAME, all) and store its values"
    )
    parser.add_argument("--seeds", metavar="N", type=int, help="seeds to try in each variant, with --update")


def run(arguments: argparse.Namespace) -> int:
    from grader.course import references

    course = find_course()
    names = references.referenced_assignments(course)
    choices = f"These have one: {', '.join(names)}." if names else f"{course / 'reference'} holds none."
    if arguments.seeds is not None and (arguments.seeds < 1 or not arguments.update):
        raise UserError("--seeds goes with --update, and is at least 1.")
    if arguments.update:
        for name in [arguments.name] if arguments.name else names:
            expected = references.update_expected(course, name, arguments.seeds)
            print(f"{name}: stored {len(expected.values)} values", flush=True)
        return 0
    if not arguments.name:
        raise UserError(f"Name an assignment that has a reference. {choices}")
    expected = references.load_expected(course, arguments.name)
    if not expected.values:
        raise UserError(f"`{arguments.name}` has no reference. {choices}")
    _print_table(expected)
    if references.is_stale(course, arguments.name):
        print(f"The ranges are out of date. Run: grade reference {arguments.name} --update", file=sys.stderr)
    return 0


def _print_table(expected: Expected) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    headings = ["model", "rows", "metric", "on the course's seeds", "over seeds and libraries"]
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None)
    for value in expected.values:
        settings = [f"{name}={_joined([setting])}" for name, setting in value.settings.items()]
        table.add_row(
            " ".join([value.model, *settings]),
            value.rows or "",
            f"{value.metric} ({value.of})" if value.of else value.metric,
            _joined(value.numbers),
            _joined(value.spread or (), " to "),
        )
    Console(markup=False, emoji=False, width=None if sys.stdout.isatty() else 160).print(table)


def _joined(items: Iterable[float | str], separator: str = " ") -> str:
    return separator.join(item if isinstance(item, str) else f"{item:.6g}" for item in items)
