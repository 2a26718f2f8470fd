"""`grade marks`: work with marks without the desk."""

import argparse

from grader.cli.output_folder import add_output_folder, output_folder
from grader.errors import UserError

_ACTIONS = {
    "export": "FILE: write your marks to a file",
    "merge": "FILE...: take in other assistants' marks",
    "unmatched": "list the marks that count for nobody",
    "tie": "[OLD NEW]: say that two works are one student's; alone, all that `unmatched` suggests",
    "untie": "OLD: say that they are not",
    "waive": "CHECK: give its points to all who fell short in the same way",
    "decide": "CHECK POINTS: give them these points",
}
_ARGUMENT_COUNTS = {"unmatched": (0,), "tie": (0, 2), "untie": (1,), "waive": (1,), "decide": (2,)}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=_ACTIONS, help="; ".join(f"`{name}` {text}" for name, text in _ACTIONS.items()))
    add("names", nargs="*", default=[], metavar="NAME", help="what the action takes, such as marks.json")
    add_output_folder(parser, positional=False)
    add("--assignment", metavar="NAME", help="needed when a work or a check fits several assignments")
    add("--question", metavar="CODE", help="which way of falling short, when there are several")
    add("--comment", default="", metavar="TEXT", help="for the students, with `waive` or `decide`")
    add("--by", metavar="NAME", help="the name on your marks (default: your login name)")


def run(arguments: argparse.Namespace) -> int:
    from grader.cli import marks_actions
    from grader.feedback.publish import last_style, republish
    from grader.feedback.terminal import print_lines
    from grader.feedback.wording import Wording
    from grader.gradebook.book import Gradebook

    action, count = arguments.action, len(arguments.names)
    if count not in _ARGUMENT_COUNTS.get(action, range(1, count + 1)):
        raise UserError(f"Usage: grade marks {action} {_ACTIONS[action]}")
    with Gradebook.existing(output_folder(arguments)) as book:
        before = book.state()
        said = list(marks_actions.ACTIONS[action](book, arguments))
        is_changed, t = book.state() != before, Wording(last_style(book).language)
        book.back_up()
    if is_changed:
        republish(output_folder(arguments))
    print_lines(map(t, said))
    return int(any(message.key == "gradebook.conflict" for message in said))
