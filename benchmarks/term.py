"""Time `grade export` on a term of eight labs, for a class and for one ten times larger.

python benchmarks/term.py [--students N]
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grader.checks.model import CheckResult, Result
from grader.feedback.publish import publish
from grader.feedback.style import Style
from grader.gradebook.book import Gradebook
from grader.intake.model import Student
from grader.language import verbatim

LABS, CHECKS, GROWTH, RUNS = 8, 10, 10, 3
HANDED_IN = 0.9  # the share of the labs
COURSE = "term:\n  drop_lowest: 2\n  letters: {A: 80, AB: 75, B: 70, BC: 65, C: 55, D: 45, E: 0}\n"


def result(student: Student, lab: str, rng: random.Random) -> Result:
    checks = tuple(
        CheckResult(
            f"c{n}", verbatim(f"Check {n}"), "results", "partial", rng.randint(4, 10), 10, verbatim("")
        )
        for n in range(CHECKS)
    )
    source = f"{lab}/{student.number}.ipynb"
    return Result(source, student, lab, source, "run", checks)


def write_term(folder: Path, size: int) -> list[str]:
    """An output folder for each lab, the roster and `course.yaml`. Returns the folders' names."""
    rng = random.Random(size)
    numbers = [str(2110000 + n) for n in range(size)]
    students = [Student(f"number:{number}", f"Contoh {n}", number) for n, number in enumerate(numbers)]
    labs = [f"lab-{n}" for n in range(1, LABS + 1)]
    for lab in labs:
        with Gradebook(folder / lab) as book:
            book.store(
                [result(each, lab, rng) for each in students if rng.random() < HANDED_IN], folder / lab
            )
        publish(folder / lab, Style("en"))
    rows = (f"{student.number},{student.name}" for student in students)
    (folder / "roster.csv").write_text("\n".join(["NIM,Nama", *rows]), encoding="utf-8")
    (folder / "course.yaml").write_text(COURSE, encoding="utf-8")
    return labs


def seconds(size: int) -> float:
    """The fastest of a few runs."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "grader", "export", *write_term(Path(folder), size)]
        times = []
        for _ in range(RUNS):
            start = time.perf_counter()
            subprocess.run([*command, "--roster", "roster.csv"], cwd=folder, check=True, capture_output=True)
            times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--students", type=int, default=40, metavar="N", help="in the small class")
    size = parser.parse_args().students
    small, large = seconds(size), seconds(GROWTH * size)
    print(f"| labs | {size} students: s | {GROWTH * size} students: s | ratio |\n|--:|--:|--:|--:|")
    print(f"| {LABS} | {small:.2f} | {large:.2f} | {large / small:.1f} |")


if __name__ == "__main__":
    main()
