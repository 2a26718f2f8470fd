import subprocess
import sys

import pytest

from grader.cli import main
from grader.course.expected import Expected, Value
from grader.course.references import (
    is_stale,
    load_expected,
    referenced_assignments,
    save_expected,
    update_expected,
)
from grader.errors import UserError
from grader.files import BUNDLED_COURSE

BUNDLED = [
    "ann-grid", "association", "bagging", "classification", "classifier-comparison", "clustering", "forecast",
    "gbm", "messy-data", "regression", "text",
]  # fmt: skip

MODULE = """
from grader.course.expected import Value
from .shared import BASE
VARIANTS = ("course", "other")
def solve(seed=None, variant="course"):
    return [Value("mse", (BASE + (seed or 0) * (1 if variant == "course" else -1),), "knn", {"k": 5}, "test")]
"""
SHARED = """
from pathlib import Path
BASE = float((Path(__file__).parent / "data" / "base.csv").read_text())
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    (tmp_path / "rubrics").mkdir()
    (tmp_path / "reference/data").mkdir(parents=True)
    (tmp_path / "reference/my_lab.py").write_text(MODULE)
    (tmp_path / "reference/shared.py").write_text(SHARED)
    (tmp_path / "reference/data/base.csv").write_text("10\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_bundled_references_are_found():
    assert referenced_assignments(BUNDLED_COURSE) == BUNDLED


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_values_are_up_to_date(name):
    assert not is_stale(BUNDLED_COURSE, name), f"run: grade reference {name} --update"
    for value in load_expected(BUNDLED_COURSE, name).values:
        assert value.spread[0] <= min(value.numbers) <= max(value.numbers) <= value.spread[1]


def test_stored_values_load_without_heavy_imports():
    script = (
        "import sys; from grader.course.references import load_expected;"
        "from grader.files import BUNDLED_COURSE;"
        "values = load_expected(BUNDLED_COURSE, 'bagging').values;"
        "print(bool(values), {'sklearn', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "True set()"


def test_no_reference_expects_nothing(course):
    assert load_expected(course, "essay") == Expected()


def test_without_stored_values_the_module_runs_and_leaves_no_import_behind(course):
    assert load_expected(course, "my-lab").values == (Value("mse", (10,), "knn", {"k": 5}, "test"),)
    assert not [name for name in sys.modules if name.endswith("my_lab")]


def test_an_update_stores_the_spread_over_seeds_and_variants(course):
    updated = update_expected(course, "my-lab", seeds=3)
    assert updated.values[0].spread == (7, 13)
    assert load_expected(course, "my-lab") == updated


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("my_lab.py", MODULE.replace("(BASE", "(1 + BASE")),
        ("shared.py", "BASE = 11"),
        ("data/base.csv", "11"),
    ],
)
def test_an_edit_to_any_source_gives_fresh_values(course, file, text):
    update_expected(course, "my-lab", seeds=1)
    (course / "reference" / file).write_text(text)
    [value] = load_expected(course, "my-lab").values
    assert (value.numbers, value.spread) == ((11,), None)


def test_line_endings_and_other_assignments_files_leave_values_current(course):
    update_expected(course, "my-lab", seeds=1)
    (course / "reference/my_lab.py").write_text(MODULE, newline="\r\n")
    (course / "reference/next_week.py").write_text(MODULE)
    (course / "reference/data/next_week.csv").write_text("1")
    assert not is_stale(course, "my-lab")


@pytest.mark.parametrize("text", ["def solve(:", "def solve(): 1 / 0", MODULE.replace('"mse"', "3")])
def test_a_failing_reference_is_named(course, text):
    (course / "reference/my_lab.py").write_text(text)
    with pytest.raises(UserError, match=r"my_lab\.py failed"):
        load_expected(course, "my-lab")


def test_values_saved_without_a_module_are_read_back(course):
    expected = Expected((Value("lift", (1.5,), "rules", of="Kopi -> Gula", spread=(1, 2)),))
    save_expected(course, "from-notebook", expected)
    assert load_expected(course, "from-notebook") == expected


def test_a_damaged_file_is_recomputed_or_refused(course):
    (course / "reference/expected").mkdir()
    for name in ["my-lab", "from-notebook"]:
        (course / f"reference/expected/{name}.json").write_text('{"values": [')
    assert load_expected(course, "my-lab").values
    with pytest.raises(UserError, match=r"from-notebook\.json"):
        load_expected(course, "from-notebook")


def test_the_command_prints_the_table_and_says_when_to_update(course, capsys):
    assert main(["reference", "my-lab"]) == 0
    assert "--update" in capsys.readouterr().err
    assert main(["reference", "--update", "--seeds", "2"]) == 0
    assert main(["reference", "my-lab"]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines()[-1].split() == ["knn", "k=5", "test", "mse", "10", "8", "to", "12"]
    assert not err


@pytest.mark.parametrize("words", [[], ["mylab"]])
def test_the_command_lists_the_references_after_a_wrong_name(course, capsys, words):
    assert main(["reference", *words]) == 2
    assert "my-lab" in capsys.readouterr().err
