"""`grade init`: copy the bundled course."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="any folder; its files are left as they are")


def run(arguments: argparse.Namespace) -> int:
    from grader.authoring.folder import init_course

    written, kept = init_course(arguments.folder)
    for name in kept:
        print(f"Kept your {arguments.folder / name}")
    print(f"Wrote {len(written)} files to {arguments.folder.resolve()}")
    print("Run `grade` in that folder to use this course. Edit rubrics/, check them with")
    print("`grade lint`, and add a lab with `grade new NAME --from SOLUTION`.")
    return 0
