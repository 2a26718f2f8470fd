"""The `grade` command: arguments in, one call, output out.

Each command is a module here with `configure(parser)` and `run(arguments) -> int`. A module imports
its stage inside `run`, so that `--help` stays quick. Nothing slow is imported before `main`, which
is what answers Ctrl-C.
"""

import errno
import gc
import importlib
import io
import os
import sys
import warnings

from grader.errors import UserError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse

INTERRUPTED = 130
COMMANDS = {
    "check": "check your own work before you hand it in",
    "report": "check one written report against its own outputs; runs no code",
    "review": "mark what needs a person, in the browser",
    "suggest": "ask the course's language model for suggested marks",
    "marks": "merge, tie or waive marks without the browser",
    "restore": "bring a damaged gradebook back from its backup",
    "remove": "take a result that should not count out of the gradebook",
    "export": "write grades and feedback for Moodle, Canvas or a spreadsheet",
    "doctor": "say what this machine can run, and which packages a class lacks",
    "env": "install the libraries that the class needs, apart from the grader",
    "init": "copy the bundled course into a folder, ready to edit",
    "new": "draft a rubric from your own solution",
    "lint": "check rubrics",
    "reference": "print an assignment's expected values",
    "kit": "build what students get for their self-check",
}


def parser_for(command: str | None) -> "argparse.ArgumentParser":
    """The parser of one command; None is `grade PATH` itself."""
    import argparse

    if command:
        parser = argparse.ArgumentParser(f"grade {command}", description=COMMANDS[command])
    else:
        listing = "\n".join(f"  grade {name:<10} {summary}" for name, summary in COMMANDS.items())
        parser = argparse.ArgumentParser(
            "grade",
            description="Grade a folder, a zip or one file.",
            epilog=f"other commands:\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    module = importlib.import_module(f"grader.cli.{command or 'grade'}")
    module.configure(parser)
    parser.set_defaults(run=module.run)
    return parser


def main(argv: list[str] | None = None) -> int:
    try:
        return _run(argv)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if not _comes_from_ctrl_c(error):
            raise
        return INTERRUPTED


def _comes_from_ctrl_c(error: BaseException | None) -> bool:
    """A library that is interrupted while it is imported may raise an error of its own."""
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or _comes_from_ctrl_c(error.__context__)
    )


def _run(argv: list[str] | None) -> int:
    # Work is spread over processes, and the grader's own arrays are small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # imports and documents are many small objects, and few of them are garbage
    # A score of one row divides by zero. It is dropped, and numpy's remark is of no use to anyone.
    warnings.filterwarnings("ignore", category=RuntimeWarning, module=r"numpy\.|grader\.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # students' names, on any console
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] in COMMANDS else None
    arguments = parser_for(command).parse_intermixed_args(words)
    try:
        return int(arguments.run(arguments))
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    except OSError as error:
        print(f"grade: {error}", file=sys.stderr)
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            print("Make room for the output folder and for temporary files, then run again.", file=sys.stderr)
        return 1
