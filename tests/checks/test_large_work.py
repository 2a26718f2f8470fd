"""What is too large to read in full goes to a person: it is neither passed nor accused."""

import pytest

from grader.document.model import Block, Document, Output, Place
from grader.pipeline import judgement
from grader.reading.printed.extent import MOST_READ, unread_parts

FIT = """
from sklearn.datasets import make_friedman1
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split
x, y = make_friedman1(200, noise=1, random_state=0)
a, b, c, d = train_test_split(x, y, test_size=0.2, random_state=1)
log = "".join(f"Iteration {i}\\n" for i in range(4000))

print("test MSE:", mean_squared_error(d, Ridge().fit(a, c).predict(b)))
"""
LOOP = """for alpha in range({first}, {first} + 120):
    print("test MSE:", mean_squared_error(d, Ridge(alpha).fit(a, c).predict(b)))
"""


def test_a_result_between_two_long_logs_is_neither_passed_nor_contradicted(grade):
    code = FIT + 'print(log + "test MSE: 12.3456\\n" + log)'
    verdict = grade("general", code, prose="## Conclusion\n\nThe test MSE is 12.3456.")
    assert verdict.unpassed["true-metrics"] == "review"
    assert "number_mismatch" not in {finding.kind for finding in verdict.result.findings}


def test_a_long_log_that_names_no_metric_costs_nothing(grade):
    assert grade("general", FIT + "print(log + log)").check("true-metrics").status == "passed"


def test_a_false_value_after_a_long_grid_is_not_passed(grade):
    grid = FIT + LOOP.format(first=2) + LOOP.format(first=122)
    assert grade("general", grid).check("true-metrics").status == "passed"
    assert grade("general", grid + 'print("test MSE:", 22 / 7)').check("true-metrics").status == "review"


def test_many_outputs_share_one_allowance():
    text = "0.25\n" * 10_000
    blocks = tuple(Block("code", "", Place(cell=n), outputs=(Output("text", text),)) for n in range(1, 101))
    unread = unread_parts(Document("work.ipynb", "notebook", blocks=blocks))
    assert 0 < 100 * len(text) - sum(len(part) for _, part in unread) <= MOST_READ


def test_judging_that_never_ends_leaves_every_check_to_a_person(grade, monkeypatch):
    def endless(*_):
        while True:
            pass

    monkeypatch.setattr(judgement, "MOST_SECONDS", 0.05)
    monkeypatch.setattr(judgement, "judge", endless)
    result = grade("general", "print('endless')").result
    assert {check.status for check in result.checks} == {"review"}
    assert not result.findings


def test_a_long_search_whose_trees_all_score_alike_is_judged(grade_by):
    code = """
from sklearn.datasets import make_blobs
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier
x, y = make_blobs(40, centers=2, cluster_std=0.1, random_state=0)
search = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": range(1, 200)}, cv=2).fit(x, y)
for score in [*search.cv_results_["mean_test_score"]] * 2:
    print(f"Mean accuracy: {100 * score:.2f}%")
"""
    assert grade_by("show: {model: tree, metrics: accuracy, rows: validation}", code).unpassed == {}


@pytest.mark.parametrize(("learnt_from", "faults"), [("a", set()), ("x", {"preprocessing_leak"})])
def test_rows_are_followed_through_a_step_whose_output_is_large(grade_by, learnt_from, faults):
    code = (
        FIT.replace("make_friedman1(200,", "make_friedman1(20_000,").partition("log =")[0]
        + f"""
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
scaler, squares = StandardScaler().fit({learnt_from}), PolynomialFeatures().fit(a)
a, b = squares.transform(scaler.transform(a)), squares.transform(scaler.transform(b))
print("test MSE:", mean_squared_error(d, Ridge().fit(a, c).predict(b)))
"""
    )
    verdict = grade_by("no_leak: true", code)
    assert (verdict.proved, bool(verdict.unpassed)) == (faults, bool(faults))
