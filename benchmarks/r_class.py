"""Times `grade` on a class of R Markdown files beside `rmarkdown::render`, in one run, and prints the ratio.

    python benchmarks/r_class.py [--size 60]

Needs R with rmarkdown, and pandoc. Linux only.
"""

import argparse
import compileall
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from python_class import DATA, EXAMPLES, JOBS, grade, report, timed

from grader.execution import r_kernel
from grader.execution.environment import PACKAGE

# The students' code in one R that has already loaded, and once run, everything.
FLOOR = """
options(device = function(...) png(tempfile(), 640, 460), warn = -1, knitr.duplicate.label = "allow")
scripts <- sapply(commandArgs(TRUE)[-1], function(path) knitr::purl(path, tempfile(), quiet = TRUE))
run <- function(script) {
  names <- new.env()
  for (code in parse(script)) try(capture.output(eval(code, names)), silent = TRUE)
  graphics.off()
}
for (script in head(scripts, as.integer(commandArgs(TRUE)[1]))) run(script)
cat(sum(system.time(for (script in scripts) run(script))[1:2]))
"""


def build_class(folder: Path, size: int) -> list[Path]:
    """Each copy has its own seeds, so no run can stand in for another."""
    paths = []
    for number, example in enumerate(islice(cycle(sorted(EXAMPLES.glob("*/*.Rmd"))), size)):
        text = re.sub(r"set\.seed\(\d+\)", f"set.seed({number})", example.read_text(encoding="utf-8"))
        paths.append(folder / example.parent.name / f"contoh-{number:04}.Rmd")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        paths[-1].write_text(text, encoding="utf-8")
    return paths


def render(path: Path) -> None:
    """Chunks that only work on the student's machine fail, and the rest still runs, as it does in `grade`."""
    code = f"knitr::opts_chunk$set(error = TRUE); rmarkdown::render('{path.name}', quiet = TRUE)"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(DATA, folder, dirs_exist_ok=True)
        shutil.copy(path, folder)
        subprocess.run(["Rscript", "-e", code], cwd=folder, check=True, capture_output=True)


def floor(paths: list[Path], work: Path) -> float:
    folder = shutil.copytree(DATA, work / "floor")
    (folder / "floor.R").write_text(FLOOR, encoding="utf-8")
    command = ["Rscript", "floor.R", str(len(list(EXAMPLES.glob("*/*.Rmd")))), *map(str, paths)]
    return float(subprocess.check_output(command, cwd=folder, stderr=subprocess.DEVNULL)) / JOBS


def compare(size: int, work: Path) -> None:
    paths = build_class(work / "class", size)
    ours, _ = grade(work, work / "class", size)
    report(f"grade, {size} Rmd files, cold", ours)
    least = floor(paths, work)
    report(f"the students' code alone, over {JOBS} cores", least, f"grade takes {ours / least:.1f}x this")
    with ThreadPoolExecutor(JOBS) as pool:
        peer = timed(lambda: list(pool.map(render, paths)))
    report(f"rmarkdown::render, pool of {JOBS}", peer, f"grade is {peer / ours:.1f}x faster")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=60)
    arguments = parser.parse_args()
    if r_kernel.why_unavailable():
        sys.exit("This needs R with IRkernel; `grade doctor` says how to install it.")
    compileall.compile_dir(PACKAGE, quiet=1)
    with tempfile.TemporaryDirectory() as work:
        compare(arguments.size, Path(work))


if __name__ == "__main__":
    main()
