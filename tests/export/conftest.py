import csv

import pytest

from grader.checks.model import CheckResult, Result
from grader.cli import main
from grader.feedback.publish import publish
from grader.feedback.style import Style
from grader.gradebook.book import Gradebook
from grader.intake.model import Student
from grader.language import verbatim


class Desk:
    """Stores results in real output folders, and runs `grade export` on them."""

    def __init__(self, capsys):
        self.capsys = capsys

    @staticmethod
    def result(name, points, assignment="bagging", *, moodle=None, canvas=None, number=None, **more):
        """Out of 50. With `points` None, the check is in review."""
        student = Student(number or name, name, number)
        if moodle:
            student = Student(f"moodle:{moodle}", name, number, str(moodle), f"{name}_{moodle}", "moodle")
        if canvas:
            student = Student(f"canvas:{canvas}", name, number, str(canvas), None, "canvas")
        status = "review" if points is None else "partial"
        check = CheckResult("mse", verbatim("MSE"), "results", status, points, 50, verbatim(""))
        source = f"{assignment}/{student.key}.ipynb"
        return Result(source, student, assignment, source, "run", (check,) if assignment else (), **more)

    @staticmethod
    def store(out, *results, language="en"):
        with Gradebook(out) as book:
            book.store(results, out)
        publish(out, Style(language))
        return out

    def export(self, *arguments, status=0):
        assert main(["export", *map(str, arguments)]) == status
        return "".join(self.capsys.readouterr())

    def fill(self, out, lms, text, *arguments, status=0):
        """The filled sheet's rows, and what was printed."""
        (out / "sheet.csv").write_text(text, encoding="utf-8")
        said = self.export(out, f"--{lms}", out / "sheet.csv", *arguments, status=status)
        assert (out / "sheet.csv").read_text(encoding="utf-8") == text
        filled = list(out.glob(f"export/{lms}-*.csv"))
        if status:
            assert not filled
            return None, said
        with filled[0].open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file)), said


@pytest.fixture
def desk(capsys):
    return Desk(capsys)
