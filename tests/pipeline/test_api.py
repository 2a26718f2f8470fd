import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import grader
from grader.files import BUNDLED_COURSE
from tests.builders.line_lab import FIT, RUBRIC, make_course, notebook
from tests.pipeline.test_from_a_cell import in_jupyter

GUIDE = (BUNDLED_COURSE / "docs" / "api.md").read_text(encoding="utf-8")
USE, CHECK_TYPE, METRIC = re.findall(r"(?s)```python\n(.*?)```", GUIDE)


def test_every_name_is_there_is_typed_and_is_documented():
    tree = ast.parse(Path(grader.__file__).read_text())
    typed = {alias.asname for alias in ast.walk(tree) if isinstance(alias, ast.alias) and alias.asname}
    assert typed == set(grader.__all__)
    for name in grader.__all__:
        assert getattr(grader, name).__name__ == name
        assert re.search(rf"`{name}\b", GUIDE), name


def test_neither_the_package_nor_the_help_imports_anything_heavy():
    code = "import sys, grader.cli; [grader.cli.parser_for(c) for c in (None, 'check')]; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "pydantic", "rich", "dask"}.isdisjoint(loaded)


def test_the_guides_example_runs_in_a_notebook(desk):
    (desk / "submissions").mkdir()
    for name in ("regression/contoh-budi.ipynb", "essay/contoh-dewi.md"):
        (desk / "submissions" / name).parent.mkdir()
        (desk / "submissions" / name).write_bytes((BUNDLED_COURSE / "submissions" / name).read_bytes())
    said = "".join(output.get("text", "") for output in in_jupyter(notebook(desk / "use.ipynb", USE)))
    assert re.search(r"contoh-budi \d+", said)
    assert "contoh-dewi" in (desk / "feedback" / "grades.csv").read_text(encoding="utf-8")


def test_the_guides_check_type_grades(desk):
    course = make_course(desk / "course", RUBRIC + re.search(r"(?s)```yaml\n(.*?)```", GUIDE)[1])
    (course / "checks").mkdir()
    (course / "checks" / "short_cells.py").write_text(CHECK_TYPE)
    work = notebook(desk / "tugas.ipynb", FIT, "x = 1\n" * 41)
    (result,) = grader.grade(work, assignment="line", course=course, run=False)
    assert (result.checks[-1].points, result.findings[-1].kind, result.findings[-1].place.cell) == (
        0,
        "long_cell",
        2,
    )


def test_the_guides_metric_is_recomputed(desk):
    course = make_course(desk / "course", RUBRIC.replace("rmse", "smape"))
    (course / "checks").mkdir()
    (course / "checks" / "smape.py").write_text(METRIC)
    own = "a, p = y[40:], model.predict(x[40:]); print(100 * np.mean(abs(a - p) / ((abs(a) + abs(p)) / 2)))"
    (result,) = grader.grade(notebook(desk / "tugas.ipynb", FIT, own), assignment="line", course=course)
    assert result.checks[-1].status == "passed"


def test_a_report_is_checked_against_a_notebook(desk):
    work = notebook(
        desk / "tugas.ipynb", "train, test = train_test_split(data, test_size=0.2, random_state=1)"
    )
    (desk / "laporan.md").write_text("# Metode\n\nData dibagi menjadi 70% data latih dan 30% data uji.")
    assert grader.check_report("laporan.md").findings == []
    assert {each.kind for each in grader.check_report("laporan.md", notebooks=[work]).findings} == {
        "number_mismatch"
    }


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"lang": "fr"}, "one of en, id"),
        ({"course": "."}, "not a course"),
        ({"jobs": 0}, "from 1"),
        ({"scheduler": "unused", "sandbox": False}, "always confines"),
    ],
)
def test_a_wrong_call_raises_with_the_fix(desk, options, advice):
    with pytest.raises(grader.UserError, match=advice):
        grader.grade(".", **options)
