"""What only a run can tell of the prose: the settings really used, and whose the unlabelled scores are."""

import pytest

# The numbers of trees are computed, and no output says which score is whose.
UNLABELLED = """
import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.ensemble import BaggingRegressor
from sklearn.model_selection import train_test_split
X, y = make_friedman1(500, noise=1, random_state=0)
a, b, c, d = train_test_split(X, y, test_size=0.3, random_state=0)

def card(step):
    model = BaggingRegressor(random_state=0)
    model.n_estimators += 25 * 2**step - 10
    error = d - model.fit(a, c).predict(b)
    print(f"test RMSE {np.sqrt((error**2).mean()):.4f}")

card(0)

card(1)

card(2)

warm_up = BaggingRegressor(n_estimators=3)
"""


def kinds(verdict):
    return {finding.kind for finding in verdict.result.findings}


@pytest.mark.parametrize(("trees", "is_wrong"), [(100, False), (70, True)])
def test_a_setting_that_a_model_had_is_not_contradicted_by_the_code(grade, trees, is_wrong):
    verdict = grade("bagging", UNLABELLED, prose=f"Kami memakai bagging dengan {trees} ulangan.")
    assert ("number_mismatch" in kinds(verdict)) == is_wrong


@pytest.mark.parametrize(
    ("prose", "status", "found"),
    [
        ("The ensemble of 100 trees generalises best: its test RMSE is 2.1413.", "passed", False),
        ("The ensemble of 50 trees generalises best: its test RMSE is 2.2064.", "review", True),
    ],
)
def test_the_run_tells_whose_score_a_conclusion_quotes(grade, prose, status, found):
    verdict = grade("bagging", UNLABELLED, prose="## Conclusion\n" + prose)
    assert (verdict.check("best").status, "wrong_best_model" in kinds(verdict)) == (status, found)


@pytest.mark.parametrize("later", ["", "\nimport a_package_not_here"])
def test_a_false_number_is_a_suggestion_even_if_the_run_is_cut_short(grade, later):
    verdict = grade(
        "general", 'print("test RMSE", (10.17) ** 0.5)\n' + later, prose="The test RMSE is 1.392."
    )
    assert [each.certain for each in verdict.result.findings if each.kind == "number_mismatch"] == [False]


def test_an_unseeded_run_cannot_contradict_and_does_not_pass(grade):
    code = "import numpy as np\nfrom sklearn.model_selection import train_test_split\n"
    code += "a, b = train_test_split(np.arange(200.0))\nprint('test RMSE', b.std())"
    verdict = grade("general", code, prose="The test RMSE is 1.392.")
    (claims,) = [
        c for c in verdict.result.checks if any(i.label.key == "claims.numbers_agree" for i in c.items)
    ]
    assert (claims.status, claims.items[0].why.key) == ("review", "claims.unseeded")


def test_a_score_that_was_measured_but_never_printed_is_supported(grade):
    code = UNLABELLED.replace('print(f"test RMSE {np.sqrt((error**2).mean()):.4f}")', "pass")
    found = [
        "number_mismatch"
        in kinds(grade("bagging", code, prose=f"Bagging with 50 trees has a test RMSE of {x}."))
        for x in ("2.206", "2.602")
    ]
    assert found == [False, True]


# Two models of one class, and no output that says which is which.
SCALERS = """
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, Normalizer
X, y = load_iris(return_X_y=True)
a, b, c, d = train_test_split(X[:, :2], y, test_size=0.4, random_state=0)

first = MinMaxScaler().fit(a)
print("accuracy:", KNeighborsClassifier().fit(first.transform(a), c).score(first.transform(b), d))

print("accuracy:", make_pipeline(Normalizer(), KNeighborsClassifier()).fit(a, c).score(b, d))
"""


@pytest.mark.parametrize(
    ("prose", "suggested"),
    [
        ("The accuracy is 0.683. The best scaler is min-max.", None),
        ("The best scaler is the Normalizer.", 0),
        ("With MinMaxScaler the accuracy is 0.683.", None),
        ("With the Normalizer the accuracy is 0.683.", 0),
        ("The accuracy is 0.683. So min-max is better.", None),
        ("The best scaler is min-max.", "all"),
        ("The accuracy is 0.683. So the Normalizer is better.", "all"),
    ],
)
def test_a_model_is_known_by_the_step_that_tells_it_from_its_like(grade, prose, suggested):
    check = grade("general", SCALERS, prose=prose).check("numbers-in-text")
    assert check.suggested_points == (check.max_points if suggested == "all" else suggested)
    assert check.status == ("passed" if suggested is None else "review")


def test_an_unseeded_draw_leaves_the_results_before_it_checkable(grade):
    verdict = grade(
        "bagging", UNLABELLED + "\nprint(np.random.rand())", prose="With 100 trees the test RMSE is 2.4113."
    )
    assert "number_mismatch" in kinds(verdict)


@pytest.mark.parametrize(
    ("report", "is_proved"), [("The results.", True), ("![The results](scores.png)", False)]
)
def test_a_value_that_no_output_shows_may_be_in_a_reports_screenshot(grade, report, is_proved):
    verdict = grade("bagging", UNLABELLED, beside={"report.md": f"# Results\n\n{report}"})
    assert "missing_metric" in verdict.faults
    assert ("missing_metric" in verdict.proved) == is_proved


def test_a_bare_number_is_the_score_that_the_run_measured_there(grade):
    code = SCALERS + "\nKNeighborsClassifier(1).fit(a, c).score(a, c)"
    verdict = grade("general", code, prose="On the training rows the accuracy is 0.94.")
    assert verdict.check("numbers-in-text").status == "passed"
