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
    ("prose", "status"),
    [
        ("The ensemble of 100 trees generalises best: its test RMSE is 2.1413.", "passed"),
        ("The ensemble of 50 trees generalises best: its test RMSE is 2.2064.", "failed"),
        ("The ensemble of 50 trees is best: its test RMSE is 2.2064. We went by the OOB error.", "review"),
    ],
)
def test_the_run_tells_whose_score_a_conclusion_quotes(grade, prose, status):
    assert grade("bagging", UNLABELLED, prose="## Conclusion\n" + prose).check("best").status == status


@pytest.mark.parametrize(("later", "is_contradicted"), [("", True), ("\nimport a_package_not_here", False)])
def test_a_run_that_was_cut_short_does_not_contradict_the_prose(grade, later, is_contradicted):
    code = 'print("test RMSE", (10.17) ** 0.5)\n' + later
    verdict = grade("general", code, prose="The test RMSE is 1.392.")
    assert ("number_mismatch" in {finding.kind for finding in verdict.result.findings}) == is_contradicted
