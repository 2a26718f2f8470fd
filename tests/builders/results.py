"""Builders of results, shared by the tests of the gradebook, the feedback and the review."""

import json

from grader.checks.model import CheckResult, Finding, Item, Result
from grader.document.model import Block, Document, Output, Place
from grader.feedback.publish import publish
from grader.feedback.style import Style
from grader.feedback.work import save_work
from grader.gradebook.book import Gradebook
from grader.gradebook.marks import Mark
from grader.intake.model import Student
from grader.language import say, verbatim
from grader.review.differences import keep_marked_texts

ENGLISH = Style("en")
WRONG_RMSE = Finding(
    "wrong_metric", say("common.verbatim", text=verbatim("7.16 is your MSE")), Place(cell=2), "RMSE 7.16"
)


def check(name, points, max_points=10, **fields):
    status = {None: "review", 0: "failed", max_points: "passed"}.get(points, "partial")
    return CheckResult(name, verbatim(name), "results", status, points, max_points, verbatim("why"), **fields)


def result(name="ani", assignment="lab", checks=None, **fields):
    """By default: 10 points earned, 10 lost to a finding, and 20 for a person."""
    item = Item(verbatim("RMSE"), False, "7.16", verbatim("2.676"), Place(cell=2), WRONG_RMSE.message)
    usual = (
        check("fit", 10),
        check("metrics", 0, items=(item,), findings=(WRONG_RMSE,)),
        check("discussion", None, 20, manual=True),
    )
    defaults = {
        "source": f"{name}.ipynb",
        "student": Student(name, name),
        "content_hash": f"work of {name}",
        "basis": "run",
    }
    return Result(assignment=assignment, checks=usual if checks is None else checks, **defaults | fields)


def mark(of, target="discussion", points=15, **fields):
    worth = next((check.max_points for check in of.checks if check.id == target), 100)
    fields = {"by": "Asisten Satu", "max_points": worth, "source": of.source} | fields
    return Mark(of.assignment or "", of.student.key, target, of.content_hash, points=points, **fields)


def notebook(prose="Our RMSE is 7.16.", outputs=()):
    outputs = (Output("text", "RMSE 7.16"), *outputs)
    blocks = (
        Block("heading", "Results", Place("work.ipynb", cell=1), level=1),
        Block("code", "print('RMSE', mse)  # <root>", Place("work.ipynb", cell=2), outputs=outputs),
        Block("prose", prose, Place("work.ipynb", cell=3)),
    )
    return Document("work.ipynb", "notebook", blocks, "python")


def graded(out, results, documents=None, claims=(), style=ENGLISH, **about_class):
    """Do with `results` what the pipeline does."""
    for one in results:
        save_work(out, one, [notebook()] if documents is None else documents, claims)
    with Gradebook(out) as book:
        keep_marked_texts(book, {one.content_hash for one in results})
        book.store(results)
    return publish(out, style, sources=[one.source for one in results], **about_class)


def published(out):
    """The submissions of `results.json` by student, each with its checks by id."""
    rows = json.loads((out / "results.json").read_text(encoding="utf-8"))["submissions"]
    return {row["student"]: row | {"checks": {check["id"]: check for check in row["checks"]}} for row in rows}
