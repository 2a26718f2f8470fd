"""Times `grade` on a class of Python notebooks beside a bare nbclient pool, and prints the ratios.

    python benchmarks/python_class.py [--size 100] [--large 1000] [--boosting] [--examples DIR]

Linux only.
"""

import argparse
import compileall
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice, repeat
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient
from traitlets.config import Config

from grader.execution.environment import PACKAGE, variables
from grader.files import BUNDLED_COURSE

EXAMPLES = Path(__file__).resolve().parents[1] / "submissions"
DATA = BUNDLED_COURSE / "reference" / "data"
GRADE = str(Path(sys.executable).with_name("grade"))
JOBS = 2

# The students' code in one process that has already imported, and once run, everything.
FLOOR = """
import contextlib, io, json, sys, time, warnings
import matplotlib.pyplot as plt
def show(*_, **__):
    for number in plt.get_fignums():
        plt.figure(number).savefig(io.BytesIO(), format="png", bbox_inches="tight")
    plt.close("all")
def run(path):
    names = {"display": repr}
    for cell in json.load(open(path))["cells"]:
        if cell["cell_type"] == "code":
            with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
                exec("".join(cell["source"]), names)
            show()
plt.show = show
warnings.simplefilter("ignore")
for path in sys.argv[2:][:int(sys.argv[1])]:
    run(path)
start = time.process_time()
for path in sys.argv[2:]:
    run(path)
print(time.process_time() - start)
"""


def build_class(folder: Path, examples: list[Path], size: int) -> list[Path]:
    """Each copy has its own seeds and its own last line, so no run can stand in for another.

    The saved outputs stay, so that reading and comparing them is timed too.
    """
    paths = []
    for number, example in enumerate(islice(cycle(examples), size)):
        text = re.sub(r"random_state=\d+", f"random_state={number}", example.read_text(encoding="utf-8"))
        notebook = nbformat.reads(text, as_version=4)
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        code[-1].source += f"\n# contoh {number}"
        paths.append(folder / example.parent.name / f"contoh-{number:04}.ipynb")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, paths[-1])
    return paths


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_stock(path: Path, data: Path = DATA) -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(data, folder, dirs_exist_ok=True)
        notebook = nbformat.read(path, as_version=4)
        # Kernels that start together race for TCP ports, so the peer gets sockets in its own folder too.
        sockets = Config({"KernelManager": {"transport": "ipc", "ip": f"{folder}/kernel"}})
        resources = {"metadata": {"path": folder}}
        NotebookClient(notebook, allow_errors=True, resources=resources, config=sockets).execute()


def stock_pool(paths: list[Path], data: Path = DATA) -> float:
    with ProcessPoolExecutor(JOBS, initializer=silence_kernels) as pool:
        return timed(lambda: list(pool.map(run_stock, paths, repeat(data))))


def use_one_thread() -> None:
    """The peer gets single-threaded BLAS too, or its pool would fight over the cores."""
    ours = variables(Path(sys.executable), Path.home())
    os.environ.update({name: value for name, value in ours.items() if name.endswith("_NUM_THREADS")})


def silence_kernels() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def floor(paths: list[Path], kinds: int, work: Path) -> float:
    folder = shutil.copytree(DATA, work / "floor")
    command = [sys.executable, "-c", FLOOR, str(kinds), *map(str, paths)]
    return float(subprocess.check_output(command, cwd=folder, env=os.environ | {"MPLBACKEND": "agg"})) / JOBS


def grade(course: Path, folder: Path, size: int) -> tuple[float, float]:
    """Seconds, and the peak MB of the grader's own processes: all but the warm parents and their kernels."""
    out = folder.with_name(f"{folder.name}-feedback")
    command = [GRADE, str(folder), "--out", str(out), "--jobs", str(JOBS)]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, cwd=course, stdout=subprocess.DEVNULL)
    while True:
        try:
            status = process.wait(0.25)
            break
        except psutil.TimeoutExpired:
            peak = max(peak, own_memory(process))
    seconds = time.perf_counter() - start
    if status or len(json.loads((out / "results.json").read_bytes())["submissions"]) != size:
        sys.exit(f"grade did not give {size} results")
    return seconds, peak / 2**20


def own_memory(process: psutil.Process) -> int:
    try:
        family = [process, *process.children(recursive=True)]
        return sum(each.memory_info().rss for each in family if os.getsid(each.pid) == os.getsid(0))
    except (psutil.Error, ProcessLookupError):
        return 0


def edit_rubrics(course: Path) -> None:
    for rubric in (course / "rubrics").rglob("*.yaml"):
        text = rubric.read_text(encoding="utf-8")
        edited = re.sub(r"points: (\d+)", lambda found: f"points: {int(found[1]) + 1}", text, count=1)
        rubric.write_text(edited, encoding="utf-8")


def report(name: str, seconds: float, remark: str = "") -> None:
    print(f"{name:<42}{seconds:8.1f} s  {remark}", flush=True)


def compare(arguments: argparse.Namespace, work: Path) -> None:
    examples = [
        path
        for path in sorted(arguments.examples.glob("*/*.ipynb"))
        if (path.parent.name == "gbm") == arguments.boosting
    ]
    size, course = arguments.size, work / "course"
    paths = build_class(work / "class", examples, size)
    for name in ("rubrics", "reference", "templates"):
        shutil.copytree(BUNDLED_COURSE / name, course / name)

    cold, memory = grade(course, work / "class", size)
    report(f"grade, {size} notebooks, cold", cold, f"{memory:.0f} MB")
    edit_rubrics(course)
    again, _ = grade(course, work / "class", size)
    report("grade after a rubric edit", again, f"{cold / again:.1f}x faster than cold")
    least = floor(paths, len(examples), work)
    report(f"the students' code alone, over {JOBS} cores", least, f"grade takes {cold / least:.1f}x this")
    stock = stock_pool(paths)
    report(f"stock nbclient, pool of {JOBS}", stock, f"grade is {stock / cold:.1f}x faster")
    if arguments.large:
        build_class(work / "large", examples, arguments.large)
        seconds, peak = grade(course, work / "large", arguments.large)
        growth = f"{peak:.0f} MB; {seconds / cold:.1f}x the time, {peak / memory:.2f}x the memory"
        report(f"grade, {arguments.large} notebooks, cold", seconds, growth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument(
        "--large", type=int, default=1000, help="a second class for `grade` alone; 0 skips it"
    )
    parser.add_argument("--boosting", action="store_true", help="time the boosting lab instead of the others")
    parser.add_argument(
        "--examples", type=Path, default=EXAMPLES, metavar="DIR", help="holds a folder for each bundled lab"
    )
    arguments = parser.parse_args()
    compileall.compile_dir(PACKAGE, quiet=1)
    use_one_thread()
    with tempfile.TemporaryDirectory() as work:
        compare(arguments, Path(work))


if __name__ == "__main__":
    main()
