"""Grades a small piece of work on real kernels, through the same code as `grade`."""

import json
import shutil

import pytest

from grader.files import BUNDLED_COURSE
from grader.intake.model import Student, Submission
from grader.pipeline.options import Options
from grader.pipeline.submission import Grader


class Graded:
    def __init__(self, graded):
        self.result, self.documents = graded.result, graded.documents
        self.checks = {check.id: check for check in self.result.checks}
        self.runs = self.checks["runs"]
        self.notes = [note.key for note in self.result.notes]

    def answer(self, name):
        """`passed`, `lost`, or what is suggested: `met?`, `lost?` or a blank `?`."""
        check = self.checks[name]
        if check.status != "review":
            return "passed" if check.status == "passed" else "lost"
        return {None: "?", check.max_points: "met?"}.get(check.suggested_points, "lost?")

    def found(self, kind):
        return [finding for finding in self.result.findings if finding.kind == kind]

    @property
    def printed(self):
        return "".join(each.text for block in self.documents[0].code for each in block.outputs)


def _cell(cell):
    """Code, or code and its saved output. One that begins with `!` is a saved error."""
    source, saved = cell if isinstance(cell, tuple) else (cell, "")
    name, _, text = saved[1:].partition(": ")
    error = {"output_type": "error", "ename": name, "evalue": text}
    output = error if saved.startswith("!") else {"output_type": "stream", "name": "stdout", "text": saved}
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": [output] if saved else []}


@pytest.fixture(scope="session")
def graders():
    running, reading = Grader(Options(BUNDLED_COURSE)), Grader(Options(BUNDLED_COURSE, run_code=False))
    with running.runner:
        yield {True: running, False: reading}


@pytest.fixture
def hand_in(graders, tmp_path):
    """The first file is the work, and any `.md` is a report."""

    def hand_in(files, assignment="general", run=True):
        if any(name.endswith(("Rmd", "qmd")) for name in files) and not shutil.which("R"):
            pytest.skip("R is not installed")
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        paths, work = {name: tmp_path / name for name in files}, next(iter(files))
        reports = tuple(name for name in files if name.endswith(".md"))
        submission = Submission(
            work, Student("example", "Example"), paths, work, reports, assignment=assignment
        )
        return Graded(graders[run].grade(submission))

    return hand_in


@pytest.fixture
def notebook(hand_in):
    def notebook(*cells, files=None, counts=(), **options):
        metadata = {"kernelspec": {"name": "python3", "language": "python"}}
        content = {"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": list(map(_cell, cells))}
        for cell, count in zip(content["cells"], counts, strict=False):
            cell["execution_count"] = count
        return hand_in({"work.ipynb": json.dumps(content), **(files or {})}, **options)

    return notebook


@pytest.fixture
def rmd(hand_in):
    def rmd(*chunks, header="", files=None, **options):
        """A chunk is code, or its options and its code."""
        pairs = (chunk if isinstance(chunk, tuple) else ("", chunk) for chunk in chunks)
        text = "".join(f"```{{r{written}}}\n{code}\n```\n" for written, code in pairs)
        return hand_in({"work.Rmd": f"---\n{header}\n---\n{text}", **(files or {})}, **options)

    return rmd
