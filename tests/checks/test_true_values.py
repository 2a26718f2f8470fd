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


NETWORK = """
from sklearn.datasets import make_blobs
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
x, y = make_blobs(90, centers=3, cluster_std=0.1, random_state=0)
model = MLPClassifier((10, 8), max_iter=400, random_state=0).fit(x, y)
"""


def test_a_label_may_name_the_neurons_of_every_layer(grade_by):
    code = NETWORK + 'print(f"Log loss (10, 8 neurons): {log_loss(y, model.predict_proba(x)):.5f}")'
    prose = "Hidden layer 1: 10 neurons."
    verdict = grade_by("true_metrics: true\nclaims: true", code, prose=prose)
    assert (verdict.unpassed, verdict.result.findings) == ({}, [])


def test_a_bare_number_that_is_one_score_exactly_is_not_another_rounded(grade_by):
    code = """
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
x, y = [[-1], [0], [1]] * 9, [0, 1, 2] * 9
model = LogisticRegression(C=0.02).fit([[row[0], abs(row[0])] for row in x], y)

rows = [[row[0], abs(row[0])] for row in x]
loss, share = log_loss(y, model.predict_proba(rows)), model.score(rows, y)
assert (round(loss, 1), share) == (1, 1)
share
"""
    verdict = grade_by("runs: true\nshow: {model: logistic, metrics: log_loss}", code)
    assert set(verdict.unpassed) == {"show"}


SCORES = """
import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
table = pd.DataFrame({"mark": np.arange(41) / 4, "age": np.arange(41) ** 1.5})
"""


@pytest.mark.parametrize(
    ("shown", "status"),
    [
        ("print(table.to_string())", "review"),
        ("table.mark.median()", "passed"),
        ("print(table.to_string())\n\ntable.agg(['median', 'min', 'max', 'std'])", "passed"),
    ],
)
def test_a_value_among_printed_rows_of_data_is_not_passed(grade_by, shown, status):
    assert grade_by("value: {name: median mark, equals: 5}", SCORES + shown).only.status == status


def test_nor_is_a_score_that_the_code_never_worked_out(grade_by):
    code = (
        SCORES
        + """
LinearRegression().fit(table[["age"]], table.mark)
print(pd.Series(np.arange(600, 1000) / 1000).to_string(index=False))
"""
    )
    assert grade_by("show: {model: linear, metrics: r2}", code).only.status == "review"


def test_but_a_score_that_was_rounded_to_another_is_never_docked(grade_by):
    code = """
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score
x, y = [[0]] * 300 + [[1]] * 300, [0] * 301 + [1] * 299
guess = LogisticRegression().fit(x, y).predict(x)

print(round(precision_score(y, guess), 2), round(recall_score(y, guess), 2))
"""
    verdict = grade_by("show: {model: logistic, metrics: [precision, recall]}", code)
    assert verdict.only.status in ("passed", "review")
