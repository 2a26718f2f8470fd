"""Edits that change nothing of substance lose no points, and taking code away gains none."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

RUBRIC = """runs: true
split: {train: 75%}
fit: {model: [linear, knn]}
no_leak: true
show: {metrics: [rmse, mae, r2], rows: test}
true_metrics: true"""

LAB = """
from sklearn import datasets, linear_model, metrics, model_selection, neighbors
rows, truth = datasets.load_diabetes(return_X_y=True)
seen, held, known, hidden = model_selection.train_test_split(rows, truth, test_size=.25, random_state=2)

first = linear_model.LinearRegression().fit(seen, known)
guess = first.predict(held)
print("Linear regression")
print("RMSE:", metrics.mean_squared_error(hidden, guess) ** .5)
print("MAE:", metrics.mean_absolute_error(hidden, guess))
print("R2:", metrics.r2_score(hidden, guess))

second = neighbors.KNeighborsRegressor(9).fit(seen, known)
other = second.predict(held)
print("kNN")
print("RMSE:", metrics.mean_squared_error(hidden, other) ** .5)
print("MAE:", abs(hidden - other).mean())
print("R2:", second.score(held, hidden))
"""
FLAWED = LAB.replace("abs(hidden - other)", "(hidden - other)").replace(
    "r2_score(hidden, guess)", "r2_score(guess, hidden)"
)

WORDS = st.sampled_from(
    [
        "Hasil",
        "Training results",
        "Random forest",
        "SVM",
        "Evaluasi data latih",
        "accuracy",
        "MSE",
        "Model 2",
        "k = 3",
    ]
)
NAMES = st.sampled_from(["mse", "accuracy", "train", "tree", "x_test", "hasil", "rmse", "svm"])
VARIABLES = st.sampled_from(["seen", "held", "known", "hidden", "first", "second", "guess", "other"])
TRUE_NUMBERS = st.sampled_from(
    [
        'print("training R2:", first.score(seen, known))',
        'print("MSE:", metrics.mean_squared_error(hidden, guess))',
        "print(first.coef_, first.intercept_)",
        'print("mean of the response:", truth.mean())',
        'print("largest error:", metrics.max_error(hidden, other))',
    ]
)
SIDE_EXPERIMENTS = st.sampled_from(
    [
        "print(linear_model.LinearRegression().fit(rows[:, 1:], rows[:, 0]).score(rows[:, 1:], rows[:, 0]))",
        'print("R2:", linear_model.Ridge().fit(seen, known).score(held, hidden))',
        'print("R2:", neighbors.KNeighborsRegressor(1).fit(seen[:50], known[:50]).score(held, hidden))',
        'print("CV R2:", model_selection.cross_val_score(first, seen, known).mean())',
    ]
)


def nth(text, pattern, index, replacement):
    found = list(re.finditer(pattern, text))
    match = found[index % len(found)]
    return text[: match.start()] + replacement + text[match.end() :]


PLACES = st.integers(0, 5)
EDITS = st.one_of(
    st.builds(
        lambda at, words: lambda code: nth(code, r'(?=print\(")', at, f'print("{words}")\n'), PLACES, WORDS
    ),
    st.builds(lambda at, words: lambda code: nth(code, r'"[^"\n]+:"', at, f'"{words}:"'), PLACES, WORDS),
    st.builds(
        lambda old, new: lambda code: re.sub(rf"\b{old}\b", f"{new}_{old[:3]}", code), VARIABLES, NAMES
    ),
)
ADDITIONS = st.lists(TRUE_NUMBERS | SIDE_EXPERIMENTS, max_size=2)
QUICK = settings(derandomize=True, max_examples=15, deadline=None, suppress_health_check=list(HealthCheck))


@QUICK
@given(st.lists(EDITS, max_size=3), ADDITIONS)
def test_titles_labels_names_and_extras_lose_nothing(grade_by, edits, additions):
    code = "\n\n".join([LAB.strip(), *additions])
    for edit in edits:
        code = edit(code)
    verdict = grade_by(RUBRIC, code)
    assert {check.status for check in verdict.result.checks} <= {"passed", "review"}
    assert verdict.proved == set()


@QUICK
@given(PLACES, WORDS, VARIABLES, NAMES, ADDITIONS)
def test_all_but_a_label_even_leaves_the_work_passed(grade_by, at, words, old, new, additions):
    code = nth("\n\n".join([LAB.strip(), *additions]), r'(?=print\(")', at, f'print("{words}")\n')
    assert grade_by(RUBRIC, re.sub(rf"\b{old}\b", f"{new}_{old[:3]}", code)).unpassed == {}


@pytest.mark.parametrize("code", [LAB, FLAWED])
@QUICK
@given(st.sets(st.integers(0, 16), min_size=1, max_size=6))
def test_removing_code_gains_no_points_for_what_is_asked(grade_by, code, removed):
    """Deleting a false number does make the rest true, so `true_metrics` is left out."""
    rubric = RUBRIC.replace("\ntrue_metrics: true", "")
    fewer = "\n".join(line for at, line in enumerate(code.strip().splitlines()) if at not in removed)
    before, after = (grade_by(rubric, each).result for each in (code, fewer))
    assert not before.open_checks
    assert after.score <= before.score
