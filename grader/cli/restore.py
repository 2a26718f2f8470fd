"""`grade restore`: bring the gradebook back from a backup."""

import argparse
from pathlib import Path

from grader.cli.output_folder import add_output_folder, output_folder


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_output_folder(parser, positional=True)
    add("--from", type=Path, dest="backup", metavar="FILE", help="one of DIR/backups/; default: the newest")


def run(arguments: argparse.Namespace) -> int:
    from grader.feedback.publish import last_style, republish
    from grader.feedback.terminal import print_lines
    from grader.gradebook.book import Gradebook
    from grader.gradebook.restoring import restore
    from grader.language import Translator

    out = output_folder(arguments)
    restored = restore(out, arguments.backup)
    with Gradebook(out) as book:
        t = Translator(last_style(book).language)
    lines = [t("gradebook.restored", file=str(restored.backup), count=restored.marks)]
    republish(out)
    print_lines(lines + [t("gradebook.replaced", file=str(restored.replaced))] * bool(restored.replaced))
    return 0
