import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from grader.authoring.folder import open_course
from grader.files import BUNDLED_COURSE
from tests.builders.own_course import changed, write

BAGGING = (BUNDLED_COURSE / "rubrics/bagging.yaml").read_text(encoding="utf-8")
TEST_METRICS = "rows: test}\n    tolerance: {relative: 0.1%}"


def test_init_gives_a_course_that_lints_clean_and_overwrites_nothing(grade, monkeypatch):
    write({"mine/rubrics/bagging.yaml": changed(BAGGING, "Bagging,", "Ours,"), "mine/notes.txt": "notes"})
    assert f"Kept your {Path('mine/rubrics/bagging.yaml')}" in grade("init", "mine")
    assert "Wrote 0 files" in grade("init", "mine")
    assert "is a file" in grade("init", "mine/notes.txt", status=2)
    monkeypatch.chdir("mine")
    assert "Ours" in Path("rubrics/bagging.yaml").read_text(encoding="utf-8")
    assert Path("rubrics/gbm.yaml").read_text(encoding="utf-8").startswith("# yaml-language-server")
    assert "bundled/student.html" in Path("templates/student.html").read_text(encoding="utf-8")
    assert not Path("templates/review.js").exists()
    assert not list(Path().rglob("*.pyc"))
    assert "errors: 0, warnings: 0" in grade("lint")


@pytest.mark.parametrize(
    ("old", "new", "message", "status"),
    [
        ("total: 100", "total: 90", "the points add up to 100, not 90", 2),
        ("mae, r2]", "mae, mape]", "the reference does not compute `mape` on the test rows", 2),
        ("mae, r2]", "mae, silhouette]", "`bagging` has no `silhouette`", 2),
        ("{model: tree}", "{model: tree, k: 3}", "`tree` has no setting `k`; it has depth, leaves", 2),
        ("{model: tree}", "{model: tree, depth: {at_least: 3, at_most: 2}}", "is below its `at_least`", 2),
        ("{model: bagging, metrics", "{model: tree, metrics", "`tree` has no `oob` rows", 2),
        ("no_leak: true", "standardise: knn", "no `fit` check asks for `knn`", 2),
        ("{relative: 0.1%}", "{relative: 30%}", "this tolerance passes the rmse of", 2),
        ("{relative: 0.2%}\n    points: 9", "0.6%\n    points: 9", "the reference's spread over seeds", 0),
        ("train: 70%", "train: 70", "this asks for 70 rows; for a share, write 70%", 0),
    ],
)
def test_a_fault_is_named_with_its_line(grade, old, new, message, status):
    grade("init", ".")
    write({"rubrics/bagging.yaml": changed(BAGGING, old, new)})
    line = BAGGING[: BAGGING.index(old)].count("\n") + 1
    faults = grade("lint", "bagging", status=status).splitlines()
    assert any(f.startswith(f"{Path('rubrics/bagging.yaml')}:{line}: ") and message in f for f in faults), (
        faults
    )


def test_a_file_is_read_with_its_own_course(grade):
    write({
        "ours/reference/data/fish.csv": "length,weight\n1,2\n",
        "ours/rubrics/fish.yaml": "checks:\n- {id: a, points: 1, data: {set: fish, response: wieght}}",
    })  # fmt: skip
    assert "did you mean `weight`?" in grade("lint", "ours/rubrics/fish.yaml", status=2)
    assert "does not exist" in grade("lint", "absent.yaml", status=2)
    assert "did you mean `bagging`?" in grade("lint", "baging", status=2)


def test_the_schema_takes_rubrics_as_typed_and_refuses_typing_mistakes(grade):
    schema = json.loads(grade("lint", "--schema"))
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    stored = Path(__file__).parents[1] / "course/format-1.yaml"
    for path in [*(BUNDLED_COURSE / "rubrics").rglob("*.yaml"), stored]:
        validator.validate(yaml.safe_load(path.read_text(encoding="utf-8")))
    for old, new in [
        ("metrics:", "metric:"),
        ("points: 5", "points: five"),
        ("runs: true", "hint: a"),
    ]:
        assert not validator.is_valid(yaml.safe_load(changed(BAGGING, old, new)))


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("fit: {model: HuberRegresor}", "the stored solution fits no `HuberRegresor`"),
        ("value: {name: entropy}", "`entropy` has no number to compare"),
        (
            "manual: {text: Style, levels: {points: 2, text: Good}}",
            "a level gives more than the check's 1 points",
        ),
    ],
)
def test_the_open_lists_are_held_to_the_stored_solution(grade, check, message):
    grade("init", ".")
    write({"rubrics/bagging.yaml": f"checks:\n- id: a\n  points: 1\n  {check}\n"})
    assert f"warning: {message}" in grade("lint", "bagging")


def test_general_is_in_every_course_unless_it_has_its_own(grade):
    write({"rubrics/ours.yaml": "checks: [{id: a, runs: true, points: 1}]"})
    assert len(open_course(Path()).rubric("general").checks) > 1
    write({"rubrics/general.yaml": "checks: [{id: mine, runs: true, points: 1}]"})
    assert [check.entry.id for check in open_course(Path()).rubric("general").checks] == ["mine"]
