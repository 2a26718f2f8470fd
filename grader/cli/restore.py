"""`grade restore`: bring the gradebook back from a backup."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "out", nargs="?", type=Path, default=Path("feedback"), metavar="DIR",
        help="the folder that `grade` wrote (default: feedback)",
    )  # fmt: skip
    add("--out", type=Path, dest="named_out", metavar="DIR", help="the same as DIR")
    add("--from", type=Path, dest="backup", metavar="FILE", help="one of DIR/backups/; default: the newest")


def run(arguments: argparse.Namespace) -> int:
    from grader.feedback.publish import last_style, republish
    from grader.feedback.terminal import print_lines
    from grader.gradebook.book import Gradebook
    from grader.gradebook.restoring import restore
    from grader.language import Translator

    out = arguments.named_out or arguments.out
    restored = restore(out, arguments.backup)
    with Gradebook(out) as book:
        t = Translator(last_style(book).language)
    lines = [t("gradebook.restored", file=str(restored.backup), count=restored.marks)]
    republish(out)
    print_lines(lines + [t("gradebook.replaced", file=str(restored.replaced))] * bool(restored.replaced))
    return 0
