"""Grades a few cells on real kernels, through the same code as `grade`."""

import json
import shutil
from dataclasses import dataclass
from functools import partial

import pytest

from grader.checks.model import Result
from grader.files import BUNDLED_COURSE
from grader.intake.model import Student, Submission
from grader.language import Translator
from grader.pipeline.options import Options
from grader.pipeline.submission import Grader

REMARKS = {"not_reproducible", "degenerate_model", "optimum_at_search_limit"}


@dataclass
class Verdict:
    result: Result

    @property
    def code_checks(self):
        return [check for check in self.result.checks if check.group != "report"]

    @property
    def unpassed(self):
        return {check.id: check.status for check in self.code_checks if check.status != "passed"}

    @property
    def faults(self):
        return {finding.kind for check in self.code_checks for finding in check.findings}

    @property
    def proved(self):
        return {finding.kind for check in self.code_checks for finding in check.findings if finding.certain}

    @property
    def remarks(self):
        return {finding.kind for finding in self.result.remarks} & REMARKS

    @property
    def text(self):
        return " ".join(Translator("en")(finding.message) for finding in self.result.findings)

    @property
    def only(self):
        [check] = self.result.checks
        return check

    def check(self, name):
        return next(check for check in self.result.checks if check.id == name)


@pytest.fixture(scope="session")
def grader(tmp_path_factory):
    grader = Grader(Options(BUNDLED_COURSE, store=tmp_path_factory.mktemp("runs")))
    yield grader
    grader.runner.close()


def graded(grader, folder, assignment, code, *edits, language="python", saved=None, prose="", beside=None):
    """`code` is cut into cells at blank lines; each pair in `edits` is a text and its replacement."""
    if language == "r" and not shutil.which("R"):
        pytest.skip("R is not installed")
    for old, new in edits:
        assert old in code
        code = code.replace(old, new)
    cells = [
        {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}
        for source in code.strip().split("\n\n")
    ]
    for number, text in (saved or {}).items():
        cells[number - 1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}]
    cells.append({"cell_type": "markdown", "source": prose, "metadata": {}})
    metadata = {"kernelspec": {"name": "ir" if language == "r" else "python3", "language": language}}
    path = folder / "work.ipynb"
    path.write_text(json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells}))
    student = Student("example", "Example")
    files = {path.name: path}
    for name, text in (beside or {}).items():
        files[name] = folder / name
        files[name].write_text(text)
    reports = tuple(name for name in files if name.endswith(".md"))
    submission = Submission(path.name, student, files, path.name, reports, assignment=assignment)
    return Verdict(grader.grade(submission).result)


@pytest.fixture
def grade(grader, tmp_path):
    return partial(graded, grader, tmp_path)


@pytest.fixture
def grade_by(grader, tmp_path_factory):
    """Grades under a course of its own, whose rubric has a check of 10 points for each line of `checks`."""

    def grade_by(checks, code, *edits, files=None, **options):
        course = tmp_path_factory.mktemp("course")
        lines = (f"- {{id: {line.partition(':')[0]}, {line}, points: 10}}" for line in checks.splitlines())
        for name, text in {"rubrics/lab.yaml": "\n".join(["checks:", *lines]), **(files or {})}.items():
            (course / name).parent.mkdir(parents=True, exist_ok=True)
            (course / name).write_text(text)
        return graded(Grader(Options(course), grader.runner), course, "lab", code, *edits, **options)

    return grade_by
