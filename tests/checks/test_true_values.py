"""True values in forms that a reader could take for false ones."""

import pytest

SCORED = """
from sklearn import datasets, model_selection, neighbors
flowers = datasets.load_iris(return_X_y=True)
x, xt, y, yt = model_selection.train_test_split(*flowers, test_size=47, random_state=5)
score = neighbors.KNeighborsClassifier(1).fit(x[:, :2], y).score(xt[:, :2], yt)
print("accuracy:", SHOWN)
"""


@pytest.mark.parametrize(
    ("shown", "status"),
    [
        ('f"{round(100 * score):.2f}"', "passed"),
        ('f"{round(score, 2):.4f}"', "passed"),
        ('f"{round(100 * score) + 1:.2f}"', "review"),
    ],
)
def test_a_value_that_was_rounded_and_then_padded(grade_by, shown, status):
    assert grade_by("true_metrics: true", SCORED, ("SHOWN", shown)).only.status == status


def test_the_table_that_caret_prints_of_its_search(grade_by):
    code = 'set.seed(1); caret::train(Sepal.Length ~ ., iris[1:4], method = "knn", tuneLength = 4)'
    assert grade_by("true_metrics: true", code, language="r").only.status == "passed"


def test_powers_of_the_right_features_are_a_question(grade_by):
    table = "hours,score\n" + "".join(f"{n},{3 * n + n % 4}\n" for n in range(30))
    code = """
import pandas as pd
from sklearn import linear_model, preprocessing
table = pd.read_csv("study.csv")
powers = preprocessing.PolynomialFeatures(2, include_bias=False).fit_transform(table[["hours"]])
linear_model.LinearRegression().fit(powers, table["score"])"""
    check = "data: {set: study, response: score, features: hours}"
    verdict = grade_by(check, code, files={"reference/data/study.csv": table})
    assert (verdict.only.status, verdict.faults, verdict.proved) == ("review", {"wrong_data"}, set())
