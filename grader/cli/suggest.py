"""`grade suggest`: ask the course's language model."""

import argparse
import sys
from contextlib import suppress

from grader.cli.output_folder import add_output_folder, output_folder

YES = ("y", "yes", "ya")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_output_folder(parser, positional=True)
    add("--assignment", metavar="NAME", help="ask only about this assignment")
    add("--dry-run", action="store_true", help="print the exact text of each request, and send nothing")
    add("--yes", action="store_true", help="send to another machine without asking first")


def run(arguments: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.progress import track

    from grader.feedback.terminal import print_lines
    from grader.pipeline.second_reading import SecondReading

    reading = SecondReading(output_folder(arguments), arguments.assignment)
    t, reader, prompts = reading.translate, reading.reader, reading.unanswered()
    if reading.not_reopened:
        print(t("reader.not_reopened", count=reading.not_reopened), file=sys.stderr)
    size = sum(len(prompt.text) for prompt in prompts)
    sending = t("reader.sending", count=len(prompts), size=size, model=reader.model, address=reader.address)
    if arguments.dry_run:
        for number, prompt in enumerate(prompts, 1):
            print(f"===== {number}/{len(prompts)} =====\n{prompt.text}", end="")
        print(sending, t("reader.nothing_sent"), file=sys.stderr)
        return 0
    if prompts and not reader.is_on_this_machine:
        print(sending, t("reader.what_is_sent"), sep="\n")
        if not (arguments.yes or _agrees(t("reader.ask"))):
            print(t("reader.nothing_sent"))
            return 1
    bar = track(
        prompts,
        reader.model,
        console=Console(stderr=True, markup=False),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    why = reading.ask(bar)
    print_lines(map(t, reading.propose()))
    if why:
        print(t("reader.unanswered", count=len(reading.unanswered()), why=why), file=sys.stderr)
    return 1 if why else 0


def _agrees(question: str) -> bool:
    with suppress(EOFError):
        return input(f"{question} ").strip().casefold() in YES
    return False
