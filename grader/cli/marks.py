"""`grade marks export` and `grade marks merge`."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        choices=["export", "merge"],
        help="write your marks to FILE, or take in those of other assistants",
    )
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a file of marks, such as marks.json"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("feedback"), metavar="DIR",
        help="the folder that `grade` wrote (default: feedback)",
    )  # fmt: skip


def run(arguments: argparse.Namespace) -> int:
    return (_export if arguments.action == "export" else _merge)(arguments.out, arguments.files)


def _export(out: Path, files: list[Path]) -> int:
    from grader.gradebook.book import Gradebook
    from grader.gradebook.exchange import export_marks

    with Gradebook.existing(out) as book:
        for file in files:
            print(f"Marks written to {file}: {export_marks(book, file)}")
    return 0


def _merge(out: Path, files: list[Path]) -> int:
    from grader.feedback.publish import last_style, republish
    from grader.feedback.terminal import print_merge
    from grader.gradebook.book import Gradebook
    from grader.gradebook.exchange import merge_marks, read_marks

    with Gradebook.existing(out) as book:
        merged = merge_marks(book, [mark for file in files for mark in read_marks(file)])
        style = last_style(book)
    print_merge(merged, republish(out), out, style)
    return 1 if merged.conflicts else 0
