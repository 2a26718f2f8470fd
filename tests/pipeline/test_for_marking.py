from pathlib import Path

import pytest

import grader
from grader.errors import UserError
from grader.gradebook.book import Gradebook
from tests.builders.results import mark

RUBRIC = """
checks:
  - id: interval
    points: 10
    manual:
      text: Interprets the prediction interval
      levels:
        - {points: 10, text: Says what it covers}
        - {points: "4,5", text: {en: Only quotes it, id: Hanya mengutip}}
      deductions:
        - {points: 2, text: No units}
  - {id: slope, points: 10, manual: Explains the slope of weight}
"""
FILLER = "".join(
    f"\n\nThe cars of group {name} were measured on the same track as all others." for name in "ABCD"
)
REPORT = f"""# Fuel

Written for the lab.

The slope of weight is negative, so a heavier car goes less far.{FILLER}

The prediction interval is wide, so weight alone says little about one car.
"""


def checks(report=REPORT, rubric=RUBRIC):
    Path("rubrics").mkdir(exist_ok=True)
    Path("rubrics/lab.yaml").write_text(rubric)
    Path("ani.md").write_text(report)
    return grader.grade("ani.md", assignment="lab", jobs=1, run=False, lang="id")[0].checks


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_manual_check_has_its_items_and_the_passage_that_answers_it():
    interval, slope = checks()
    assert [(item.kind, item.points, item.text) for item in interval.marking_items] == [
        ("level", 10, "Says what it covers"), ("level", 4.5, "Hanya mengutip"), ("deduction", 2, "No units"),
    ]  # fmt: skip
    assert [check.passages[0].text[:14] for check in (interval, slope)] == [
        "The prediction",
        "The slope of w",
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("No units", "Units are missing", ("Units are missing", 8)),
        ("points: 2,", "points: 3,", ("No units", 7)),
        ("points: 2, text: No units", "points: 5, text: Copied", ("No units", 8)),
    ],
)
def test_an_edit_of_the_rubrics_item_reaches_those_who_have_it(old, new, expected):
    item = checks()[0].marking_items[2]
    with Gradebook(Path("feedback")) as book:
        book.decide([mark(book.final_results()[0], "interval", 8, items=(item,))])
    edited = checks(rubric=RUBRIC.replace(old, new))[0]
    assert (edited.mark.items[0].text, edited.points) == expected


def test_code_is_a_passage_only_where_no_writing_is_asked_for():
    report = REPORT + "\n```python\nprint(jaccard_index(slope, weight, prediction_interval))\n```\n"
    interval, jaccard = checks(report, RUBRIC.replace("Explains the slope of weight", "The Jaccard index"))
    assert jaccard.passages[0].is_code
    assert not any(each.is_code for each in interval.passages)


def test_evidence_changes_only_with_the_passages():
    first = checks()

    def changed(old, new):
        return [
            a.evidence != b.evidence for a, b in zip(first, checks(REPORT.replace(old, new)), strict=True)
        ]

    assert changed("for the lab", "for our lab") == [False, False]
    assert changed("is negative", "is positive") == [False, True]
    assert changed("one car.", "one car.\n\nHence more.") == [True, True]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("levels:", "level:", "unknown key `level`.*levels"),
        ("points: 2,", "points: two,", "`two` is not a number"),
    ],
)
def test_a_mistyped_marking_item_is_named(old, new, cause):
    with pytest.raises(UserError, match=cause):
        checks(rubric=RUBRIC.replace(old, new))
