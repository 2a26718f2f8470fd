"""`python THIS_FOLDER serve FOLDER` is the warm parent; `python THIS_FOLDER once` is one ordinary kernel."""

import importlib
import json
import sys
from pathlib import Path
from types import ModuleType


def main() -> None:
    del sys.path[0]  # this folder, whose modules must not hide a student's
    # An empty stand-in for the package, so that both sides know these modules by the same names.
    package = sys.modules["grader"] = ModuleType("grader")
    package.__path__ = [str(Path(__file__).resolve().parents[2])]
    if sys.argv[1] == "serve":
        importlib.import_module("grader.execution.kernel.parent").serve(sys.argv[2])
    else:
        importlib.import_module("grader.execution.kernel.ipython").run(json.load(sys.stdin))


if __name__ == "__main__":
    main()
