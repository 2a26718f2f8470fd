"""Times every interface on a small input and on one ten times its size, and prints a Markdown table.

    python benchmarks/interfaces.py [WORD ...]

Words choose the rows whose names hold them. Each call is a new process with nothing stored. Memory is the
peak of the grader's own processes together, without the students' kernels. A ratio over 10 is growth beyond
the work. Linux only; rows that need R, pandoc or Chromium are left out where those are missing.
"""

import argparse
import compileall
import io
import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

import docx
import nbformat
import psutil
import python_class
import r_class
from PIL import Image, ImageDraw
from python_class import EXAMPLES, GRADE, JOBS, own_memory

from grader.execution.environment import PACKAGE
from grader.files import BUNDLED_COURSE

GROWTH = 10
NOTEBOOKS = [path for path in sorted(EXAMPLES.glob("*/*.ipynb")) if path.parent.name != "gbm"]

DATA = """import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeRegressor
x, y = make_friedman1({rows}, {columns}, noise=1, random_state=1)
x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.2, random_state=1)"""
FIT = """tree = DecisionTreeRegressor(max_depth={depth}, random_state={seed}).fit(x_train, y_train)
print(f"depth = {depth}, test MSE = {{mean_squared_error(y_test, tree.predict(x_test)):.4f}}")"""
LOG = """for epoch, loss in enumerate(np.geomspace(30, 1, {lines})):
    print(f"Epoch {{epoch}} - loss: {{loss:.4f}} - mse: {{loss:.4f}} - val_mse: {{1.1 * loss:.4f}}")"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Interface:
    name: str
    size: int  # of the small input; 0 where there is no input
    unit: str
    measure: Callable[
        [Path, int], Cost
    ]  # builds an input of this size in the empty folder, then times a call
    needs: tuple[str, ...] = ()


def call(folder: Path, *command: str, fine: tuple[int, ...] = (0,)) -> Cost:
    """`fine` are the exit statuses of a call that did its work."""
    peak, ended = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not ended.wait(0.04):
            peak = max(peak, own_memory(process))

    start = time.perf_counter()
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    threading.Thread(target=watch, daemon=True).start()
    _, complaint = process.communicate()
    seconds = time.perf_counter() - start
    ended.set()
    if process.returncode not in fine or "Traceback" in complaint:
        sys.exit(f"{' '.join(command)} failed:\n{complaint}")
    return Cost(seconds, peak / 2**20)


def write_notebook(path: Path, cells: list[str]) -> None:
    conclusion = nbformat.v4.new_markdown_cell("## Conclusion\n\nA deeper tree fits more closely.")
    nbformat.write(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells), conclusion]), path)


def trees(fits: int = 1, rows: int = 200, columns: int = 10) -> list[str]:
    cells = [FIT.format(depth=2 + seed % 8, seed=seed) for seed in range(fits)]
    return [DATA.format(rows=rows, columns=columns), *cells]


def experiments(size: int) -> Iterator[tuple[str, str, str]]:
    """For each, the prose, the code and what that printed."""
    for number in range(1, size + 1):
        depth, error = 2 + number % 8, 5 + number * 0.0137
        prose = f"## {number}. Experiment\n\nWith depth {depth}, the test MSE is {error:.2f}. "
        prose += "The tree splits the rows until each leaf is small, and predicts the mean of the leaf. " * 5
        yield prose, FIT.format(depth=depth, seed=number), f"depth = {depth}, test MSE = {error:.4f}"


def write_report(path: Path, size: int) -> None:
    parts, new = list(experiments(size)), nbformat.v4
    if path.suffix == ".ipynb":
        cells = []
        for prose, code, printed in parts:
            outputs = [new.new_output("stream", text=printed)]
            cells += [new.new_code_cell(code, outputs=outputs), new.new_markdown_cell(prose)]
        nbformat.write(new.new_notebook(cells=cells), path)
        return
    form = {".Rmd": "```{{python}}\n{1}\n```\n\n{0}", ".txt": "{1}\n## {2}\n\n{0}"}
    pieces = (form.get(path.suffix, "```python\n{1}\n```\n\n    {2}\n\n{0}").format(*part) for part in parts)
    text = "\n\n".join(pieces)
    run = partial(subprocess.run, check=True, capture_output=True, text=True)
    if path.suffix == ".pdf":
        write_report(page := path.with_suffix(".html"), size)
        browser = ["chromium", "--headless", "--no-sandbox", f"--user-data-dir={path.parent / 'browser'}"]
        run([*browser, "--no-pdf-header-footer", f"--print-to-pdf={path}", page.as_uri()])
    elif path.suffix in (".html", ".docx"):
        run(["pandoc", "--standalone", "--metadata=title:Contoh", "--output", str(path)], input=text)
    else:
        path.write_text(text, encoding="utf-8")


def grade(folder: Path, path: str, size: int, *options: str) -> Cost:
    cost = call(folder, GRADE, path, "--jobs", str(JOBS), *options)
    if len(json.loads((folder / "feedback" / "results.json").read_bytes())["submissions"]) != size:
        sys.exit(f"grade did not give {size} results")
    return cost


def grade_python(folder: Path, size: int, options: tuple[str, ...] = ()) -> Cost:
    python_class.build_class(folder / "class", NOTEBOOKS[:4], size)
    return grade(folder, "class", size, *options)


grade_saved = partial(grade_python, options=("--no-run",))


def grade_r(folder: Path, size: int) -> Cost:
    r_class.build_class(folder / "class", size)
    return grade(folder, "class", size)


def grade_reports(folder: Path, size: int) -> Cost:
    essay = (EXAMPLES / "essay" / "contoh-dewi.md").read_text(encoding="utf-8")
    (folder / "essay").mkdir()
    for number in range(size):
        (folder / "essay" / f"contoh-{number:04}.md").write_text(
            f"{essay}\nContoh {number}\n", encoding="utf-8"
        )
    return grade(folder, "essay", size, "--assignment", "essay")


def grade_zip(folder: Path, size: int) -> Cost:
    python_class.build_class(folder / "class", NOTEBOOKS[:4], size)
    return grade(
        folder, shutil.make_archive(str(folder / "class"), "zip", folder / "class"), size, "--no-run"
    )


def grade_one(cells: Callable[[int], list[str]], folder: Path, size: int) -> Cost:
    write_notebook(folder / "contoh.ipynb", cells(size))
    return grade(folder, "contoh.ipynb", 1, "--assignment", "general")


def check(folder: Path, size: int) -> Cost:
    write_notebook(folder / "contoh.ipynb", trees(size))
    options = ["--assignment", "general", "--page", "page.html"]
    return call(folder, GRADE, "check", "contoh.ipynb", *options, fine=(0, 1))


def report(suffix: str, folder: Path, size: int) -> Cost:
    write_report(folder / f"report.{suffix}", size)
    return call(folder, GRADE, "report", f"report.{suffix}", fine=(0, 1))


def report_in_pictures(folder: Path, size: int) -> Cost:
    """A Word file whose results are only in screenshots."""
    document = docx.Document()
    for prose, _, printed in experiments(size):
        picture, stream = Image.new("RGB", (900, 300), "white"), io.BytesIO()
        ImageDraw.Draw(picture).text((20, 20), printed, "black", font_size=24)
        picture.save(stream, "png")
        document.add_picture(stream)
        document.add_paragraph(prose)
    document.save(str(folder / "report.docx"))
    return call(folder, GRADE, "report", "report.docx")


def lint(folder: Path, size: int) -> Cost:
    call(folder, GRADE, "init", ".")
    names = [f"lab-{number}" for number in range(size)]
    for name in names:
        shutil.copy(BUNDLED_COURSE / "rubrics" / "classification.yaml", folder / "rubrics" / f"{name}.yaml")
    return call(folder, GRADE, "lint", *names)


def new(folder: Path, size: int) -> Cost:
    call(folder, GRADE, "init", ".")
    write_notebook(folder / "solution.ipynb", trees(size))
    return call(folder, GRADE, "new", "lab", "--from", "solution.ipynb")


def graded_class(folder: Path, size: int) -> Path:
    """The output of `grade`, made once for all the rows that only read it."""
    home = folder.parent / f"graded-{size}"
    if not home.exists():
        grade_saved(home, size)
    return shutil.copytree(home / "feedback", folder / "feedback")


def export(folder: Path, size: int) -> Cost:
    return call(folder, GRADE, "export", str(graded_class(folder, size)))


def api(folder: Path, size: int) -> Cost:
    python_class.build_class(folder / "class", NOTEBOOKS[:4], size)
    code = f"import grader; assert len(grader.grade('class', jobs={JOBS}, run=False)) == {size}"
    return call(folder, sys.executable, "-c", code)


def one_notebook(size: int, unit: str, cells: Callable[[int], list[str]]) -> Interface:
    return Interface("`grade`, one notebook", size, unit, partial(grade_one, cells))


CONVERTERS = {"html": ("pandoc",), "docx": ("pandoc",), "pdf": ("pandoc", "chromium")}
INTERFACES = [
    Interface("`grade --help`", 0, "", lambda folder, _: call(folder, GRADE, "--help")),
    Interface("`grade`, Python", 4, "notebooks", grade_python),
    Interface("`grade`, R", 3, "Rmd files", grade_r, ("Rscript",)),
    Interface("`grade`, reports alone", 30, "essays", grade_reports),
    Interface("`grade --no-run`, a zip", 30, "notebooks", grade_zip),
    one_notebook(20_000, "rows", lambda size: trees(rows=size)),
    one_notebook(30, "columns", lambda size: trees(columns=size)),
    one_notebook(50, "cells with a fit", trees),
    one_notebook(1_000, "lines of log", lambda size: [*trees(), LOG.format(lines=size)]),
    Interface("`grade check`", 10, "cells with a fit", check),
    *(
        Interface(f"`grade report`, {kind}", 20, "sections", partial(report, kind), CONVERTERS.get(kind, ()))
        for kind in ("ipynb", "Rmd", "md", "txt", "html", "docx", "pdf")
    ),
    Interface("`grade report`, with the `ocr` extra", 2, "screenshots", report_in_pictures),
    Interface("`grade lint`", 10, "rubrics", lint),
    Interface("`grade new`", 3, "cells with a fit", new),
    Interface("`grade export`", 30, "students", export),
    Interface("API, `grader.grade(run=False)`", 30, "notebooks", api),
]


def row(interface: Interface, folders: Iterator[Path]) -> list[str]:
    def measured(size: int) -> Cost:
        (folder := next(folders)).mkdir()
        return interface.measure(folder, size)

    def cells(cost: Cost) -> list[str]:
        return [f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}"]

    small = measured(interface.size)
    if not interface.size:
        return [interface.name, "", *cells(small), *[""] * 4]
    large = measured(GROWTH * interface.size)
    ratios = [f"{large.seconds / small.seconds:.1f}", f"{large.megabytes / small.megabytes:.1f}"]
    return [interface.name, f"{interface.size:,} {interface.unit}", *cells(small), *cells(large), *ratios]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD", help="default: every row")
    words = parser.parse_args().words or [""]
    compileall.compile_dir(PACKAGE, quiet=1)
    print(f"| interface | small input | s | MB | {GROWTH}x: s | {GROWTH}x: MB | time ratio | memory ratio |")
    print("|---|---|" + "--:|" * 6)
    with tempfile.TemporaryDirectory() as work:
        folders = (Path(work, str(number)) for number in count())
        for interface in INTERFACES:
            if any(word in interface.name for word in words) and all(map(shutil.which, interface.needs)):
                print(f"| {' | '.join(row(interface, folders))} |", flush=True)


if __name__ == "__main__":
    main()
