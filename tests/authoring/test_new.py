from pathlib import Path

import pytest

from tests.builders.own_course import changed, not_passed, write

EXPLORING = """
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

x, y = load_wine(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.3, stratify=y, random_state=4)
LogisticRegression(max_iter=5).fit(x_train, y_train)
model = make_pipeline(StandardScaler(), KNeighborsClassifier())
search = GridSearchCV(model, {"kneighborsclassifier__n_neighbors": range(1, 10)}, cv=3).fit(x_train, y_train)
print(classification_report(y_test, search.predict(x_test), digits=3))
"""
LINE = """
import numpy as np
from sklearn.linear_model import LinearRegression
table = np.loadtxt("sizes.csv", delimiter=",", skiprows=1)
model = LinearRegression().fit(table[:, :1], table[:, 1])
print("slope", model.coef_[0])
"""
SIZES = "length,weight\n" + "".join(f"{n},{n * 2.3 + n * n % 7:.1f}\n" for n in range(30))


def drafted(name):
    return [line.strip() for line in Path(f"rubrics/{name}.yaml").read_text(encoding="utf-8").splitlines()]


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_search_is_left_open_and_a_side_trial_is_only_a_comment(grade):
    write({"wine.py": EXPLORING})
    printed = grade("new", "wine", "--from", "wine.py")
    assert "earns 85 of the 85" in printed
    assert "`conclusion` is left as a comment, as the solution does not pass it" in printed
    assert set(drafted("wine")) >= {
        "data: {set: wine, response: target}",
        "split: {train: 70%, stratified: true}",
        "fit: {model: knn}",
        "standardise: knn",
        "choose: {model: knn, setting: k}",
        "show: {metrics: [accuracy, precision, recall, f1], rows: test, per_class: true}",
        "#   fit: {model: logistic}",
    }
    grade("lint")
    write({
        "class/seed.py": changed(EXPLORING, "random_state=4", "random_state=9"),
        "class/iris.py": changed(EXPLORING, "load_wine", "load_iris"),
    })  # fmt: skip
    grade("class", "--assignment", "wine")
    assert not_passed() == {"seed": {}, "iris": {"data": "failed"}}


def test_nothing_is_overwritten_and_update_keeps_the_rubric(grade):
    write({"line.py": LINE, "sizes.csv": SIZES, "course.yaml": "language: id\n"})
    grade("new", "line", "--from", "line.py")
    assert Path("reference/data/sizes.csv").read_text() == SIZES
    assert Path("course.yaml").read_text() == "language: id\n"
    assert not Path(
        "reference/line.py"
    ).exists()  # that would be run outside the sandbox, as a reference module

    write({"other/line.py": LINE, "other/sizes.csv": SIZES + "31,70\n"})
    before = everything()
    assert "nothing is overwritten" in grade("new", "Line", "--from", "line.py", status=2)
    assert "other data under that name" in grade("new", "second", "--from", "other/line.py", status=2)
    assert everything() == before

    write({"line.py": changed(LINE, "table[:, :1], table[:, 1]", "table[5:, :1], table[5:, 1]")})
    grade("new", "line", "--from", "line.py", "--update")
    different = {path.as_posix() for path, content in everything().items() if before.get(path) != content}
    assert different == {"line.py", "reference/solutions/line/line.py", "reference/expected/line.json"}


@pytest.mark.parametrize(
    ("name", "file", "code", "message"),
    [
        ("lab", "a.py", "print(1 / 0)", "ZeroDivisionError"),
        ("lab", "a.py", "print(6 * 7)", "No model or result"),
        ("lab", "a.md", "Only prose.", "holds no code"),
        ("lab", "a.ipynb", "{", "a.ipynb"),
        ("../lab", "a.py", "print(1)", "cannot name an assignment"),
    ],
)
def test_a_solution_that_gives_no_draft_leaves_nothing_behind(grade, name, file, code, message):
    write({file: code})
    assert message in grade("new", name, "--from", file, status=2)
    assert list(Path().iterdir()) == [Path(file)]


FOREST = """
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import train_test_split
x_train, x_test, y_train, y_test = train_test_split(*load_diabetes(return_X_y=True), random_state=0)
model = RandomForestRegressor(n_estimators=12, random_state=0).fit(x_train, y_train)
print("test MAE", abs(model.predict(x_test) - y_test).mean())
"""
BASKETS = """
import pandas as pd
from mlxtend.frequent_patterns import apriori, association_rules
baskets = pd.Series(["Roti Susu", "Roti Kopi Gula", "Kopi Gula", "Kopi Gula Susu", "Roti Susu Telur", "Kopi"])
bought = baskets.str.get_dummies(" ").astype(bool)
rules = association_rules(apriori(bought, min_support=.3, use_colnames=True), min_threshold=.7)
print(rules[["antecedents", "consequents", "support", "confidence", "lift"]])
"""
FROM_SCRATCH = """
import numpy as np
import pandas as pd
cars = pd.read_csv("mtcars.csv")
train, test = cars.iloc[:20], cars.iloc[20:]
slope = np.cov(train.hp, train.mpg)[0, 1] / train.hp.var()
intercept = train.mpg.mean() - slope * train.hp.mean()
predicted = intercept + slope * test.hp
print(f"intercept {intercept:.4f} slope {slope:.5f} test MAE {abs(test.mpg - predicted).mean():.4f}")
"""


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        (FOREST, {"data: {set: diabetes, response: target}", "fit: {model: forest, trees: 12}"}),
        (BASKETS, {"data: {set: lab-baskets}", "rules: {support: 0.3, confidence: 0.7}"}),
        (FROM_SCRATCH, {"data: {set: mtcars, response: mpg, features: hp}", "fit: {model: linear}"}),
    ],
    ids=["forest", "baskets", "from scratch"],
)
def test_other_kinds_of_solution_are_drafted(grade, code, lines):
    write({"solution.py": code})
    assert "prints wrong numbers does not pass" in grade("new", "lab", "--from", "solution.py")
    assert set(drafted("lab")) >= lines
    grade("lint")


TWO_METHODS = """
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeRegressor

x, y = load_diabetes(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(x, y, random_state=4)
line = LinearRegression().fit(x_train, y_train).predict(x_test)
print("linear test MSE", mean_squared_error(y_test, line))
print("linear test R2", r2_score(y_test, line))
tree = DecisionTreeRegressor(random_state=0).fit(x_train, y_train).predict(x_test)
print("tree test MSE", mean_squared_error(y_test, tree))
"""


def test_a_method_that_only_happens_to_win_is_asked_for_by_name(grade):
    write({"two.py": TWO_METHODS})
    grade("new", "two", "--from", "two.py")
    assert "show: {model: linear, metrics: r2, rows: test}" in drafted("two")
