import zipfile
from pathlib import Path

import pandas as pd
import pytest
import yaml

from grader.course.datasets import load_datasets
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


HANDOUT = """# Wine
1. Split scikit-learn's wine data 70:30, stratified.
2. Standardise the features, and choose the k of a kNN by 3-fold cross-validation.
3. Show the test accuracy, and the recall of each class.
4. Say which wines are hardest to tell apart.
"""


def test_the_draft_asks_what_the_handout_asks_and_names_the_rest(grade):
    write({"wine.py": EXPLORING, "task.md": HANDOUT})
    printed = grade("new", "wine", "--from", "wine.py", "--handout", "task.md")
    assert "Warning" not in printed
    assert "  - Say which wines are hardest to tell apart" in printed
    assert "parts of the solution: logistic" in printed
    assert Path("handouts/wine.md").read_text(encoding="utf-8") == HANDOUT
    assert set(drafted("wine")) >= {
        "data: {set: wine, response: target}",
        "split: {train: 70%, stratified: true}",
        "fit: {model: knn}",
        "standardise: knn",
        "choose: {model: knn, setting: k, folds: 3}",
        "show: {metrics: recall, rows: test, per_class: true}",
        "no_leak: true",
        "true_metrics: true",
        "claims: true",
    }
    assert "errors: 0, warnings: 0" in grade("lint")
    report = "# %% [markdown]\n# We use 3-fold cross-validation.\n"
    write({
        "class/seed.py": changed(EXPLORING, "random_state=4", "random_state=9") + report,
        "class/half.py": changed(EXPLORING, "test_size=0.3", "test_size=0.5") + report,
    })  # fmt: skip
    grade("class", "--assignment", "wine", "--jobs", "1")
    lost = {name: checks.keys() - {"numbers-in-text"} for name, checks in not_passed().items()}
    assert lost == {"seed": set(), "half": {"split"}}
    grade("kit")
    with zipfile.ZipFile("kit.zip") as kit:
        assert "handouts/wine.md" in kit.namelist()


def points(name):
    checks = yaml.safe_load(Path(f"rubrics/{name}.yaml").read_text(encoding="utf-8"))["checks"]
    return {check["id"]: check["points"] for check in checks}


def test_every_sentence_of_the_handout_is_in_the_draft(grade):
    sentences = [
        "Wine", "Three growers sent samples", "Fit a kNN", "Train the kNN with care", "Show the accuracy",
        "An accuracy of 0.8 is enough", "You may add a forest", "Upload it to GitHub", "Why is it so?",
    ]  # fmt: skip
    write({"wine.py": EXPLORING, "task.md": "# " + "\n\n".join(sentences)})
    grade("new", "wine", "--from", "wine.py", "--handout", "task.md")
    requests, _, rest = "\n".join(drafted("wine")).partition("- id: discussion")
    assert [each for each in sentences if each not in requests + rest] == []
    assert "An accuracy of 0.8" in requests and "You may add a forest" in rest


def test_a_method_that_no_check_pins_is_listed_as_a_request(grade):
    write(
        {"wine.py": EXPLORING, "task.md": "Build a classifier.\n\nGroup A: kNN\n\nShow the quality of fit."}
    )
    grade("new", "wine", "--from", "wine.py", "--handout", "task.md")
    assert "Group A: kNN" in "\n".join(drafted("wine")).partition("- id: discussion")[0]
    assert "evaluation" in points("wine")


CLUSTERS = """
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from sklearn.metrics import silhouette_score
x = load_wine().data
print("silhouette", silhouette_score(x, KMeans(3, random_state=1).fit_predict(x)))
"""


def test_a_check_with_nothing_to_find_has_a_token_weight(grade):
    task = "Run k-means. Show the silhouette."
    write({"s.py": CLUSTERS, "a.md": task, "b.md": f"{task} Explain it.", "c.md": f"{task} Sort the rows."})
    for name in "abc":
        grade("new", name, "--from", "s.py", "--handout", f"{name}.md")
    assert points("a")["no-leak"] == points("a")["numbers-in-text"] == points("c")["numbers-in-text"] == 1
    assert "discussion" not in points("a") and points("a")["true-metrics"] > 1
    assert points("b")["discussion"] == points("c")["discussion"] == 15 and points("b")["numbers-in-text"] > 1
    assert "no other check covers" in "".join(drafted("c"))
    assert "errors: 0" in grade("lint")


def test_a_follow_along_pays_for_the_handouts_code(grade):
    sheet = f"# %% [markdown]\n# Evaluate the model.\n\n# %%{CLUSTERS}"
    write({"sheet.py": sheet, "class/all.py": sheet, "class/half.py": sheet.rpartition("print")[0]})
    assert "follow-along" in grade("new", "lab", "--from", "sheet.py", "--handout", "sheet.py")
    grade("new", "lab", "--from", "sheet.py", "--handout", "sheet.py", "--update")
    assert [path.read_text(encoding="utf-8") for path in Path("handouts").iterdir()] == [
        "Evaluate the model.\n"
    ]
    assert "evaluation" not in points("lab")
    grade("class", "--assignment", "lab", "--jobs", "1")
    assert not_passed()["all"] == {} and "kmeans" in not_passed()["half"]
    write({"handouts/second.py": sheet})
    assert "give it with --handout" in grade("new", "second", "--from", "sheet.py", status=2)


def test_what_a_starters_cell_prints_is_not_asked_for(grade):
    starter = '# %% [markdown]\n# Compute the entropy.\n\n# %%\nprint("greatest entropy", 19 / 12)\n'
    write({"starter.py": starter, "s.py": f"{starter}# %%{ENTROPY}"})
    grade("new", "lab", "--from", "s.py", "--handout", "starter.py")
    assert [line for line in drafted("lab") if "value:" in line] == ["value: {name: entropy, equals: 0.971}"]


def test_with_no_handout_another_method_costs_nothing_unconfirmed(grade):
    write({"solution.py": FOREST})
    assert "no setting is pinned" in grade("new", "lab", "--from", "solution.py")
    assert {"fit: {model: forest}", "split: {}"} <= set(drafted("lab"))
    write({
        "class/more.py": changed(FOREST, "n_estimators=12", "n_estimators=20"),
        "class/other.py": changed(FOREST, "RandomForestRegressor", "GradientBoostingRegressor"),
    })  # fmt: skip
    grade("class", "--assignment", "lab", "--jobs", "1")
    lost = not_passed()
    assert lost["more"].keys() <= {"numbers-in-text", "conclusion"}
    assert lost["other"]["forest"] == "review"
    assert "failed" not in {lost["other"].get(name) for name in ("data", "split", "test-mae")}


def test_a_solutions_own_file_is_not_shadowed_by_a_bundled_one(grade):
    write({"line.py": changed(LINE, "sizes.csv", "iris.csv"), "iris.csv": SIZES})
    grade("new", "line", "--from", "line.py")
    assert [path.name for path in Path("reference/data").iterdir()] == ["iris.csv"]
    assert Path("reference/data/iris.csv").read_text() == SIZES


FROM_FOLDERS = """
from pathlib import Path
import numpy as np
from sklearn.linear_model import LogisticRegression
files = sorted(Path("signals").glob("*/*.txt"))
x = np.array([[float(n) for n in file.read_text().split()] for file in files])
y = [file.parent.name for file in files]
accuracy = LogisticRegression().fit(x, y).score(x, y)
print("class", "accuracy", accuracy)
Path("answers").mkdir(exist_ok=True)
(Path("answers") / "score").write_text(str(accuracy))
"""


def test_a_folder_that_the_solution_reads_is_data_and_one_that_it_only_names_is_not(grade):
    signals = {f"signals/{'ab'[n % 2]}/{n}.txt": f"{n % 2 + n % 5} {n % 3}" for n in range(21)}
    write({"s.py": FROM_FOLDERS, "answers/score": "0.6", "class/ani.py": "print(1)"} | signals)
    assert grade("new", "lab", "--from", "s.py").count("reference/data/") == 1
    data = Path("reference/data")
    assert {path.relative_to(data).as_posix() for path in data.rglob("*") if path.is_file()} == set(signals)
    grade("kit")
    with zipfile.ZipFile("kit.zip") as kit:
        assert "reference/data/signals/a/0.txt" in kit.namelist()
    write({"signals/a/new.txt": "1 1"})
    assert "other data under that name" in grade("new", "second", "--from", "s.py", status=2)


def test_a_data_file_needs_no_ending_and_one_that_is_only_named_stays_out(grade):
    code = """import pandas as pd
from sklearn.linear_model import LinearRegression
table = pd.read_csv("Study hours")
print("answers", LinearRegression().fit(table[["hours"]], table.score).coef_)"""
    rows = "".join(f"{n},{3 * n + n % 4}\n" for n in range(30))
    write({"s.py": code, "Study hours": f"hours,score\n{rows}", "answers": "3.0"})
    grade("new", "lab", "--from", "s.py")
    assert {path.stem for path in Path("reference/data").iterdir()} == {"Study hours"}


def test_a_solutions_shortcut_is_allowed_unless_the_handout_warns_of_it(grade):
    early = changed(EXPLORING, "x_train, x_test,", "x = StandardScaler().fit_transform(x)\nx_train, x_test,")
    early = changed(early, "make_pipeline(StandardScaler(), ", "make_pipeline(")
    write(
        {"early.py": early, "a.md": HANDOUT, "b.md": HANDOUT + "5. Fit the scaler on the training rows only."}
    )
    assert "`no-leak` asks for less" in grade("new", "silent", "--from", "early.py", "--handout", "a.md")
    assert "no_leak: {allow: scaling}" in drafted("silent")
    assert "Warning, no-leak" in grade("new", "strict", "--from", "early.py", "--handout", "b.md")
    assert "no_leak: true" in drafted("strict")


@pytest.mark.parametrize(("content", "message"), [(None, "is not a file"), ("", "task.md")])
def test_a_handout_that_cannot_be_read_is_refused(grade, content, message):
    write({"line.py": LINE} | ({} if content is None else {"task.md": content}))
    assert message in grade("new", "line", "--from", "line.py", "--handout", "task.md", status=2)
    assert not Path("rubrics").exists()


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
        ("lab", "a.py", "print('hello')", "No model or result"),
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
ENTROPY = """
from math import log2
print(f"entropy: {-sum(n / 5 * log2(n / 5) for n in (2, 3)):.4f}")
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
        (ENTROPY, {"value: {name: entropy, equals: 0.971}"}),
        (BASKETS, {"data: {set: lab-baskets}", "rules: {support: 0.3, confidence: 0.7}"}),
        (FROM_SCRATCH, {"data: {set: mtcars, response: mpg, features: hp}", "fit: {model: linear}"}),
    ],
    ids=["a value", "baskets", "from scratch"],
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


def test_a_value_with_no_number_takes_the_stored_solutions(grade):
    write({"a.py": ENTROPY, "rubrics/lab.yaml": "checks: [{id: a, value: {name: entropy}, points: 100}]"})
    assert "no number to compare" in grade("lint")
    grade("new", "lab", "--from", "a.py", "--update")
    assert "warnings: 0" in grade("lint")
    write({"class/right.py": ENTROPY, "class/wrong.py": changed(ENTROPY, "(2, 3)", "(1, 4)")})
    grade("class", "--assignment", "lab", "--jobs", "1")
    assert {name: list(checks) for name, checks in not_passed().items()} == {"right": [], "wrong": ["a"]}


@pytest.mark.parametrize(("handout", "is_sure"), [("Predict `mpg`.", True), ("Predict any column.", False)])
def test_a_workbook_is_a_data_set_with_a_response(grade, tmp_path, handout, is_sure):
    pd.DataFrame({"wt": range(30), "mpg": [row * 7 % 31 for row in range(30)]}).to_excel(
        "cars.xlsx", index=False
    )
    code = """import pandas as pd
from sklearn.linear_model import LinearRegression
cars = pd.read_excel("cars.xlsx")
print("R2", LinearRegression().fit(cars[["wt"]], cars.mpg).score(cars[["wt"]], cars.mpg))
"""
    (tmp_path / "solution.py").write_text(code)
    (tmp_path / "handout.md").write_text(f"{handout} Fit a linear regression. Show the R2.")
    grade("new", "lab", "--from", "solution.py", "--handout", "handout.md")
    checks = yaml.safe_load((tmp_path / "rubrics/lab.yaml").read_text())["checks"]
    data = next(check for check in checks if "data" in check)
    assert (data["data"], "confirm" not in data) == ({"set": "cars", "response": "mpg"}, is_sure)
    assert load_datasets(tmp_path / "reference/data").table("cars").columns == ("wt", "mpg")
