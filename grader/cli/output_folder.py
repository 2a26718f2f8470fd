"""The argument that names the folder that `grade` wrote."""

import argparse
from pathlib import Path

DEFAULT = Path("feedback")
_HELP = f"the folder that `grade` wrote (default: {DEFAULT})"


def add_output_folder(parser: argparse.ArgumentParser, *, positional: bool) -> None:
    """Add `--out DIR` and, for a command that takes no other names, a positional `DIR` too."""
    if positional:
        parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=_HELP)
    parser.add_argument("--out", type=Path, metavar="DIR", help="the same as DIR" if positional else _HELP)
    parser.set_defaults(folder=DEFAULT)


def output_folder(arguments: argparse.Namespace) -> Path:
    return Path(arguments.out or arguments.folder)
