"""Three-way splits, row filters, barred columns, the positive class, and values that one model may give."""

import numpy as np
import pandas as pd
import pytest

from grader.errors import UserError


def clinic():
    random = np.random.default_rng(3)
    data = pd.DataFrame({name: random.normal(size=500).round(3) for name in ("dose", "pulse", "ward")})
    data["age"], data["site"] = random.integers(5, 90, 500), random.choice(["north", "east", "west"], 500)
    is_ill = data.dose + random.normal(size=500) > 0.6
    data["bills"], data["ill"] = 3 * is_ill + random.integers(0, 4, 500), np.where(is_ill, "yes", "no")
    return {"reference/data/clinic.csv": data.to_csv(index=False)}


CUTS = """x_train, x_rest, y_train, y_rest = train_test_split(x, y, test_size=0.4, random_state=1)
x_val, x_test, y_val, y_test = train_test_split(x_rest, y_rest, test_size=0.5, random_state=1)"""
TEST_FIRST = """x_rest, x_test, y_rest, y_test = train_test_split(x, y, test_size=0.2, random_state=1)
x_train, x_val, y_train, y_val = train_test_split(x_rest, y_rest, test_size=0.25, random_state=1)"""
SLICES = """x_train, x_val, x_test = x[:300], x[300:400], x[400:]
y_train, y_val, y_test = y[:300], y[300:400], y[400:]"""
WORK = f"""
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report, precision_score, recall_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier
data = pd.read_csv("clinic.csv")
x, y = data[["dose", "pulse"]], (data.ill == "yes").astype(int)
{CUTS}

model = LogisticRegression().fit(x_train, y_train)
print("validation accuracy", model.score(x_val, y_val))

guess = model.predict(x_test)
print("recall", recall_score(y_test, guess))
print("precision", precision_score(y_test, guess))
"""
REFIT = ("guess = model", "model = LogisticRegression().fit(x_rest, y_rest)\nguess = model")


@pytest.fixture
def graded(grade_by):
    return lambda check, *edits: grade_by(f"fit: {{model: logistic}}\n{check}", WORK, *edits, files=clinic())


def filtered(condition):
    return "x, y =", f"data = data[{condition}]\nx, y ="


@pytest.mark.parametrize(
    ("edits", "status"),
    [
        ([], "passed"),
        ([(CUTS, TEST_FIRST)], "passed"),
        ([(CUTS, TEST_FIRST), REFIT], "passed"),
        ([(CUTS, SLICES)], "passed"),
        ([filtered("data.age < 60")], "passed"),
        ([("0.4", "0.2")], "partial"),
        ([(CUTS, TEST_FIRST), ("0.25", "0.1")], "review"),
    ],
)
def test_three_parts_have_their_shares_however_they_are_cut(graded, edits, status):
    verdict = graded("split: {train: 60%, validation: 20%}", *edits)
    assert verdict.check("split").status == status
    assert verdict.faults == (set() if status == "passed" else {"wrong_split"})


@pytest.mark.parametrize(
    ("only", "condition", "faults"),
    [
        ("age: {below: 60}", "data.age < 60", set()),
        ("age: {below: 60}", "data.age <= 60", {"wrong_data"}),
        ("age: {at_least: 18, at_most: 59}", "data.age < 60", {"wrong_data"}),
        ("site: [north, east]", "data.site != 'west'", set()),
        ("site: north", "data.site != 'west'", {"wrong_data"}),
    ],
)
def test_rows_that_must_be_left_out(graded, only, condition, faults):
    verdict = graded(f"data: {{set: clinic, only: {{{only}}}}}", filtered(condition))
    assert (verdict.proved, bool(verdict.unpassed)) == (faults, bool(faults))


@pytest.mark.parametrize(("column", "kind"), [("bills", "target_leak"), ("ward", "wrong_data")])
def test_a_barred_column_is_a_leak_if_it_tells_the_response(graded, column, kind):
    assert graded("data: {set: clinic, without: [bills, ward]}", ("pulse", column)).proved == {kind}


@pytest.mark.parametrize(
    ("edits", "faults"),
    [
        ([], set()),
        ([('== "yes"', '== "no"'), ("guess))", "guess, pos_label=0))")], set()),
        ([('print("recall"', "print(classification_report(y_test, guess))\n#"), ('print("prec', "#")], set()),
        ([('== "yes"', '== "no"')], {"wrong_metric"}),
        ([("guess))", "guess, pos_label=0))")], {"wrong_metric"}),
    ],
)
def test_the_positive_class_is_followed_through_a_recoding(graded, edits, faults):
    verdict = graded("show: {metrics: [recall, precision], rows: test, positive: yes}", *edits)
    assert (verdict.faults, verdict.proved, bool(verdict.unpassed)) == (faults, set(), bool(faults))


@pytest.mark.parametrize(
    ("check", "fault"),
    [
        ("data: {set: clinic, only: {aeg: {below: 60}}}", "no column `aeg`"),
        ("data: {set: clinic, only: {site: nort}}", "no value `nort`"),
        ("data: {set: clinic, response: ill}\nshow: {metrics: recall, positive: 1}", "no value `1`"),
        ("split: {train: 80%, validation: 20%}", "leaves rows to test"),
    ],
)
def test_a_rubric_that_no_work_could_meet_is_refused(grade_by, check, fault):
    with pytest.raises(UserError, match=fault):
        grade_by(f"fit: {{model: logistic}}\n{check}", WORK, files=clinic())


def test_a_value_that_one_model_shows_is_a_question_for_the_other(grade_by):
    tree = "tree = DecisionTreeClassifier(max_depth=2).fit(x_train, y_train)\n"
    tree += 'print("tree accuracy", tree.score(x_test, y_test))\n\nguess = model'
    checks = "fit: {model: [logistic, tree]}\nshow: {metrics: precision, rows: test, confirm_each: %s}"
    verdicts = [
        grade_by(checks % each, WORK, ("guess = model", tree), files=clinic()) for each in ("no", "yes")
    ]
    assert [verdict.unpassed for verdict in verdicts] == [{"show": "partial"}, {"show": "review"}]


REGRESSION = """
import pandas as pd
from statsmodels.formula.api import ols
data = pd.read_csv("clinic.csv")
print(ols("dose ~ pulse + C(bills)", data).fit().params)
"""
RANK_TEST = """
import pandas as pd
from scipy.stats import spearmanr
data = pd.read_csv("clinic.csv")
print(spearmanr(data.dose, data.pulse))
"""
FEWER = ('csv")', 'csv", nrows=300)')


@pytest.mark.parametrize(
    ("edits", "faults"),
    [
        ([], set()),
        ([("C(bills)", "bills")], {"missing_configuration"}),
        ([("C(bills)", "bills"), ('csv")', 'csv").astype({"bills": "category"})')], set()),
        ([FEWER], {"wrong_data"}),
    ],
)
def test_a_code_enters_as_dummies_and_no_row_is_dropped(grade_by, edits, faults):
    checks = "fit: {model: linear}\ndata: {set: clinic, all_rows: true, dummies: bills}"
    verdict = grade_by(checks, REGRESSION, *edits, files=clinic())
    assert (verdict.faults, verdict.check("data").status == "passed") == (faults, not faults)


@pytest.mark.parametrize(("edits", "status"), [([], "passed"), ([FEWER], "review")])
def test_tests_alone_hold_every_row(grade_by, edits, status):
    checks = "test: {kind: spearman}\ndata: {set: clinic, all_rows: true}"
    assert grade_by(checks, RANK_TEST, *edits, files=clinic()).check("data").status == status


@pytest.mark.parametrize(("share", "faults"), [("1 / 7", set()), ("0.1429", {"hardcoded_result"})])
def test_a_variable_does_not_excuse_a_typed_value(grade_by, share, faults):
    code = f'share = {share}\nprint("share", round(share, 4))'
    assert grade_by("value: {name: share, equals: 0.1429}", code).faults == faults
