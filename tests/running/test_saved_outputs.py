"""When saved outputs are stale, and what they may vouch for."""

import json

import pytest

from grader.files import BUNDLED_COURSE

ROWS = """import numpy as np, pandas as pd
from sklearn import ensemble, linear_model, neighbors
random = np.random.RandomState(0)
x = random.randint(0, 4, size=(200, 3)).astype(float)
y = x.sum(axis=1) + random.normal(0, 2, 200)"""
SCORED = """model = {}.fit(x[:150], {target}[:150])
print("test {}:", round(model.score(x[150:], {target}[150:]), 4))"""
LINE = SCORED.format("linear_model.LinearRegression()", "R2", target="y")


def test_a_seeded_result_that_differs_is_suggested_as_stale(notebook):
    graded = notebook(ROWS, (LINE, "test R2: 0.9123\n"))
    (finding,) = graded.found("stale_output")
    assert (graded.answer("runs"), finding.certain, finding.place.cell) == ("lost?", False, 2)


def test_tied_neighbours_raise_nothing(notebook):
    cell = SCORED.format("neighbors.KNeighborsClassifier(7)", "accuracy", target="(y > 4.5)")
    graded = notebook(ROWS, (cell, "test accuracy: 0.41\n"))
    assert (graded.answer("runs"), graded.found("stale_output")) == ("passed", [])


@pytest.mark.parametrize(
    ("change", "answer"), [("x *= 1", "lost?"), ("x[:, 0] *= 10_000", "passed"), ("x *= 10_000", "passed")]
)
def test_a_solver_may_stop_anywhere_on_features_of_unlike_scales(notebook, change, answer):
    cell = SCORED.format("linear_model.LogisticRegression()", "accuracy", target="(y > 4.5)")
    graded = notebook(f"{ROWS}\n{change}", (cell, "test accuracy: 0.41\n"))
    assert graded.answer("runs") == answer


def test_a_moved_boosting_round_raises_nothing(notebook):
    cell = SCORED.format(
        "ensemble.GradientBoostingRegressor(n_estimators=20, random_state=0)", "R2", target="y"
    )
    cell = f'print("best iteration:", 20)\n{cell}'
    score = float(notebook(ROWS, cell).printed.split()[-1])
    assert (
        notebook(ROWS, (cell, f"best iteration: 14\ntest R2: {1.03 * score:.4f}\n")).answer("runs")
        == "passed"
    )


def test_a_model_that_once_printed_its_settings_raises_nothing(notebook):
    cell = "from sklearn.svm import SVC\nSVC().fit(x, y > 4)"
    assert notebook(ROWS, (cell, "SVC(C=1.0, coef0=0.0, tol=0.001)")).answer("runs") == "passed"


def test_a_friends_knitted_report_counts_only_for_code_that_could_have_made_it(hand_in):
    own = next(BUNDLED_COURSE.glob("submissions/clustering/*ani.ipynb")).read_text("utf-8")
    outputs = (each for cell in json.loads(own)["cells"] for each in cell.get("outputs", ()))
    printed = "".join(line for each in outputs for line in each.get("text", ())).splitlines()
    knitted = "```r\nkmeans(z, 3)\n```\n\n```\n" + "".join(f"## {line}\n" for line in printed) + "```\n"

    def earned(code):
        graded = hand_in(
            {"work.Rmd": f"```{{r}}\n{code}\n```\n", "work.md": knitted}, "clustering", run=False
        )
        return sum(check.points or 0 for check in graded.result.checks if check.group == "results")

    assert earned("x <- 1") == 0 < earned("kmeans(z, 3); hclust(d); prcomp(z)")


def test_an_unseeded_sample_raises_nothing(notebook):
    assert (
        notebook(ROWS, ("pd.Series(y).sample(1)", "7    3.141592\ndtype: float64"), LINE).answer("runs")
        == "passed"
    )


@pytest.mark.parametrize(
    "code", ["", "x = 1", "import absent_package", "import absent_package as p\nm = p.f()\nprint(m)"]
)
@pytest.mark.parametrize("run", [True, False])
def test_a_friends_outputs_count_only_for_code_that_could_have_made_them(hand_in, code, run):
    friends = json.loads(next(BUNDLED_COURSE.glob("submissions/clustering/*ani.ipynb")).read_text("utf-8"))
    for cell in friends["cells"]:
        cell["source"] = code if cell["cell_type"] == "code" else cell["source"]
    graded = hand_in({"work.ipynb": json.dumps(friends)}, "clustering", run)
    assert not [c.id for c in graded.result.checks if c.points and c.group in ("data", "method", "results")]


def test_the_same_outputs_count_over_their_own_code(hand_in):
    own = next(BUNDLED_COURSE.glob("submissions/clustering/*ani.ipynb")).read_text("utf-8")
    graded = hand_in({"work.ipynb": own}, "clustering", run=False)
    assert any(check.points for check in graded.result.checks if check.group == "results")
    assert {graded.answer(c.id) for c in graded.result.checks if not c.manual} == {"passed", "met?"}
