"""`grade check FILE`"""

import argparse
import os
from pathlib import Path

from grader.cli.grade import add_course_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="your notebook or report, or the folder or zip that you hand in",
    )
    add_course_options(parser)
    parser.add_argument("--kit", type=Path, metavar="PATH", help="your course's kit: a folder or a zip")
    parser.add_argument(
        "--page", type=Path, metavar="OUT.html", help="where the full page goes; default: a temporary file"
    )


def run(arguments: argparse.Namespace) -> int:
    if "LAB_GRADER_KERNEL" in os.environ:  # called by the very work that is being checked
        return 0
    from grader.pipeline.head_start import runner_for_own

    with runner_for_own(arguments.file) as runner:
        from grader.pipeline.self_check import check_own_work

        checked = check_own_work(
            arguments.file, arguments.assignment, arguments.lang, kit=arguments.kit, page=arguments.page,
            runner=runner,
        )  # fmt: skip
    print(checked.summary)
    return int(checked.failed)
