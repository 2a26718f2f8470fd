"""Telling which assignment a work answers, by a rubric's `recognise`."""

import pytest

from grader.checks.registry import BUILT_IN
from grader.course.course import Course
from grader.course.recognise import likely_assignments
from grader.document.model import Block, Document, Place


@pytest.mark.parametrize(
    ("title", "assignments"),
    [
        ("Laporan PRAKTIKUM-1, 2027", ["lab-1"]),
        ("praktikum_02", ["lab-2"]),
        ("Praktikum 12", []),
        ("Praktikum", []),
    ],
)
def test_the_number_in_a_marking_word_counts(tmp_path, title, assignments):
    (tmp_path / "rubrics").mkdir()
    for number in (1, 2):
        rubric = f"recognise: Praktikum {number}\nchecks:\n  - {{id: runs, points: 1, runs: true}}\n"
        (tmp_path / "rubrics" / f"lab-{number}.yaml").write_text(rubric)
    course = Course(tmp_path, {kind.name: kind.spec for kind in BUILT_IN})
    work = Document("work", "notebook", (Block("heading", title, Place("work", 1), 1),))
    assert likely_assignments([work], course) == assignments
