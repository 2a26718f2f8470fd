"""Times `grade env` on a small and a ten times larger class, beside uv alone, and prints the ratios.

    python benchmarks/environment.py [--size 30] [--r]

It needs the network. A first installation, which is not timed, fills uv's cache, so no download is timed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from python_class import EXAMPLES, GRADE, build_class, report, timed
from r_class import build_class as build_r_class
from uv import find_uv_bin

# One student in each class uses these, which the grader does not bring.
EXTRA = {"contoh-extra.py": "import plotly, kneed, missingno\n", "contoh-extra.R": "library(corrplot)\n"}


def call(*command: str | Path, cwd: Path) -> float:
    return timed(lambda: subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL))


def lay_out(folder: Path, size: int, with_r: bool) -> Path:
    build_class(folder / "class", sorted(EXAMPLES.glob("*/*.ipynb")), size)
    if with_r:
        build_r_class(folder / "class" / "r", size // 5)
    for name, code in EXTRA.items():
        if with_r or name.endswith(".py"):
            (folder / "class" / name).write_text(code, encoding="utf-8")
    return folder


def uv_alone(work: Path) -> float:
    """The same packages, from the list that `grade env` resolved."""
    listed = next((work / "environments").glob("*/python/requirements.txt"))
    uv = [find_uv_bin(), "--quiet"]
    made = call(*uv, "venv", "--python", sys.executable, "plain", cwd=work)
    return made + call(*uv, "pip", "sync", "--compile-bytecode", "--python", "plain", listed, cwd=work)


def compare(size: int, with_r: bool, work: Path) -> None:
    call(GRADE, "env", "class", cwd=lay_out(work / "first", size, with_r))
    alone = uv_alone(work)
    report("uv alone, Python's packages", alone)
    for count in (size, 10 * size):
        folder = lay_out(work / str(count), count, with_r)
        new = call(GRADE, "env", "class", cwd=folder)
        report(f"grade env, {count} notebooks", new, f"{new / alone:.2f}x uv alone")
        report("  again, with nothing to install", call(GRADE, "env", "class", cwd=folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=30)
    parser.add_argument("--r", action="store_true", help="add work in R, which installs R too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        os.environ["LAB_GRADER_ENVIRONMENTS"] = str(Path(work, "environments"))
        compare(arguments.size, arguments.r, Path(work))


if __name__ == "__main__":
    main()
