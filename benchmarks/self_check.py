"""Times `grade check` on each lab's example beside stock nbclient, which only runs it. The aim is 1.25x.

    python benchmarks/self_check.py [--repeats 5] [LAB ...]

Each is a new process, they take turns, and the medians count.
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from python_class import DATA, EXAMPLES, GRADE, report, timed

from grader.execution.environment import PACKAGE, variables

STOCK = "import nbclient, nbformat, sys; nbclient.NotebookClient(nbformat.read(sys.argv[1], 4)).execute()"


def medians(commands: list[list[str]], repeats: int, folder: Path) -> list[float]:
    """The first round fills the caches, and does not count."""

    def seconds(command: list[str]) -> float:
        return timed(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))

    rounds = [list(map(seconds, commands)) for _ in range(repeats + 1)]
    return [median(times) for times in zip(*rounds[1:], strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labs", nargs="*", metavar="LAB", help="default: all")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    compileall.compile_dir(PACKAGE, quiet=1)
    # nbclient's kernel gets single-threaded BLAS too, which is faster on models of this size.
    ours = variables(Path(sys.executable), Path.home())
    os.environ.update({name: value for name, value in ours.items() if name.endswith("_NUM_THREADS")})
    with tempfile.TemporaryDirectory() as work:
        folder = shutil.copytree(DATA, Path(work, "desk"))
        report("grade --help", *medians([[GRADE, "--help"]], arguments.repeats, folder))
        for path in sorted(EXAMPLES.glob("*/contoh-ani.ipynb")):
            if path.parent.name in arguments.labs or not arguments.labs:
                shutil.copy(path, folder / "tugas.ipynb")
                check = [GRADE, "check", "tugas.ipynb", "--page", "page.html"]
                stock = [sys.executable, "-c", STOCK, "tugas.ipynb"]
                checked, run = medians([check, stock], arguments.repeats, folder)
                report(
                    f"grade check, {path.parent.name}",
                    checked,
                    f"{checked / run:.2f}x nbclient's {run:.1f} s",
                )


if __name__ == "__main__":
    main()
