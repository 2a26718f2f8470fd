"""One solution, and what each wording of a handout makes of it."""

from functools import cache

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.authoring.draft import settle
from grader.authoring.new import new_assignment
from grader.authoring.proposals import propose
from grader.authoring.request import Request
from grader.authoring.steps import read_steps
from grader.authoring.survey import survey
from grader.authoring.uncovered import uncovered
from grader.authoring.workshop import Workshop
from grader.authoring.yaml_text import yaml_line
from grader.document.read import read_document
from grader.reading.vocabulary import handout_vocabulary

SOLUTION = """
import pandas as pd
from scipy.stats import ttest_ind
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

data = pd.read_csv("synthetic_students.csv").drop_duplicates().dropna()
print(ttest_ind(data.ipk[data.bekerja == "ya"], data.ipk[data.bekerja == "tidak"]))
x, y = data[["ipk", "kehadiran"]], data.terlambat
x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.25, stratify=y, random_state=1)
knn = make_pipeline(StandardScaler(), KNeighborsClassifier(7))
for name, model in {"forest": RandomForestClassifier(20, random_state=1), "kNN": knn}.items():
    guess = model.fit(x_train, y_train).predict(x_test)
    print(name, "train accuracy", model.score(x_train, y_train))
    print(name, "test accuracy", accuracy_score(y_test, guess))
    print(name, "test macro F1", f1_score(y_test, guess, average="macro"))
"""
BOTH = "Fit a random forest and a kNN. "


KERNELS = """
import pandas as pd
from sklearn.datasets import make_moons
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

data = pd.read_csv("mtcars.csv")
x, y = data[["wt"]], data.am
for share in (0.5, 0.25):
    x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=share, random_state=1)
    for kernel in ("linear", "poly", "rbf"):
        print(kernel, "test accuracy", SVC(kernel=kernel).fit(x_train, y_train).score(x_test, y_test))
x_train, x_test, y_train, y_test = train_test_split(*make_moons(noise=0.4, random_state=1), random_state=1)
print("moons test accuracy", SVC().fit(x_train, y_train).score(x_test, y_test))
"""


@pytest.fixture(scope="module")
def draft(tmp_path_factory):
    return drafter(SOLUTION, tmp_path_factory)


@pytest.fixture(scope="module")
def draft_kernels(tmp_path_factory):
    return drafter(KERNELS, tmp_path_factory)


def drafter(solution, tmp_path_factory):
    """Gives the checks, with a `?` after each that is to be confirmed, and what is left."""
    course, folder = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("workshop")
    (course / "solution.py").write_text(solution, encoding="utf-8")
    workshop = Workshop(course, "lab", course / "solution.py", {}, folder)
    found = survey(workshop)
    vocabulary = handout_vocabulary(None, found.names())

    def read(handout, *, settled=True):
        (course / "handout.md").write_text(handout, encoding="utf-8")
        steps = read_steps([read_document(course / "handout.md")], vocabulary)
        proposals = propose(found, Request(steps))
        if settled:
            settle(proposals, workshop)
        kept = (each for each in proposals if not each.left_out)
        return [yaml_line(p.type, p.specs[0]) + "?" * p.confirm for p in kept], uncovered(steps, proposals)

    return read


WORDINGS = {
    "fit": {
        BOTH: "{model: forest} {model: knn}",
        "Latih hutan acak dengan 20 pohon dan KNN (k = 7).": "{model: forest, trees: 20} {model: knn, k: 7}",
        "Fit a forest with at least 10 trees.": "{model: forest, trees: {at_least: 10}}",
        "Fit a forest with 20 or 50 trees.": "{model: forest}",
        "Fit a forest (many trees, any depth) or use an SVM.": "{model: [forest, svm], at_least: 1}",
        "Pilih dua dari:\n\n- KNN\n- SVM\n- random forest": "{model: [knn, svm, forest], at_least: 2}",
        "Try at least two classifiers, such as kNN.": "{model: classifier, at_least: 2}",
        "Fit a kNN, an SVM, naive Bayes.": "{model: [knn, svm, naive_bayes], at_least: 1}",
        "Fit a kNN. Explain why an SVM might do better.": "{model: knn}",
        "1. Latih KNN.\n2. Bonus: latih random forest.": "{model: knn}",
        "## Theory\n\n- Fit a forest to vote.\n\n## Tasks\n\nFit a kNN.": "{model: knn}",
        "A. Dasar Teori\n1. Latih hutan acak.\n\nB. Tugas\n1. Latih KNN.": "{model: knn}",
        "Fit a kNN.\n\nChallenge: fit a forest.": "{model: knn}",
        "Fit a kNN. If it is poor, fit a forest.": "{model: knn} {model: forest}?",
        "Try different models.": "{model: classifier, at_least: 2}",
        "Fit a kNN. Try several methods of scaling.": "{model: knn}",
        "Latih beberapa model.": "{model: classifier, at_least: 2}",
        "# Beyond kNN\n\nBuild a model.": "{model: classifier}",
        "Latih KNN untuk k = 7 s.d. 9.": "{model: knn}",
        "Perform a kNN with k = 7.": "{model: knn, k: 7}",
    },
    "split": {
        BOTH + "Bagi data 75:25 secara stratified.": "{train: 75%, stratified: true}",
        BOTH + "Keep a quarter as a test set.": "{train: 75%}",
        BOTH + "Sisihkan data uji 25%.": "{train: 75%}",
        BOTH + "Split the data 75:25 or 80:20.": "{}",
        BOTH + "Split the data. Set test_size=0.25.": "{train: 75%}",
        BOTH + "Split the data. The test set has 25% of the rows.": "{train: 75%}?",
        BOTH + "Split the data. You must reach 75% accuracy on the test set.": "{}",
        BOTH + "Hold out at least 25%.": "{}",
        BOTH + "Hold out 25% with any seed.": "{train: 75%}",
        BOTH + "Sisihkan 25% untuk diuji (seed terserah).": "{train: 75%}",
        BOTH + "Bagi data 75:25 (proporsi dan seed bebas).": "{}",
        BOTH + "Split the data by one of 75:25 and 80:20.": "{}",
        BOTH + "Split the data 75:25 and 80:20.": "{train: 75%}",
    },
    "standardise": {BOTH + "Standardise the features.": "knn"},
    "scale": {BOTH + "Normalisasi fitur.": "knn", BOTH + "Scale the features if needed.": "",
              BOTH + "Do not forget to normalise the features.": "knn"},
    "show": {
        BOTH + "Show the accuracy.": "{metrics: accuracy, confirm_each: true}",
        BOTH + "Show the F1.": "{metrics: f1, rows: test, confirm_each: true}",
        BOTH + "Predict the test set and show the accuracy.":
            "{metrics: accuracy, rows: test, confirm_each: true}",
        BOTH + "Show the accuracy. Report the test accuracy.":
            "{metrics: accuracy, rows: test, confirm_each: true}",
        "Latih KNN pada data latih dan tampilkan akurasi.": "{metrics: accuracy}",
        "Try different models. Show the test F1.":
            "{model: classifier, at_least: 1, metrics: f1, rows: test}",
        "Try different models. Show the test F1 of each.": "{metrics: f1, rows: test}",
        "Fit a kNN and show its F1. Try two classifiers. Show the F1 of each model.":
            "{model: classifier, metrics: f1, rows: test}",
        BOTH + "Aim for a high F1. Evaluate the models.": "{metrics: any}",
        BOTH + "Compute the F1 and pick a model.": "{metrics: f1, rows: test}?",
        BOTH + "Report the macro F1 of the kNN.": "{model: knn, metrics: f1, rows: test, average: macro}",
        BOTH + "Show the training and test accuracy.":
            "{metrics: accuracy, rows: test, confirm_each: true} "
            "{metrics: accuracy, rows: train, confirm_each: true}",
        "Fit a kNN. Show the accuracy for the best k.": "{metrics: accuracy}",
        BOTH + "Show the F1 of the best model.": "{metrics: f1, rows: test, best_by: accuracy}?",
        BOTH + "Show the accuracy of both.": "{metrics: accuracy}",
        BOTH + "Bandingkan akurasinya.": "{metrics: accuracy}",
        BOTH + "Show the accuracy of the two models.": "{metrics: accuracy}",
        BOTH + "Show the accuracy of the forest and the kNN.": "{metrics: accuracy}",
        BOTH + "Show the accuracy of one of them.": "{model: [forest, knn], at_least: 1, metrics: accuracy}",
        BOTH + "Cetak akurasi paling tidak satu model.":
            "{model: [forest, knn], at_least: 1, metrics: accuracy}",
        BOTH + "Show the F1 of each model and the accuracy of at least one model.":
            "{metrics: f1, rows: test} {model: [forest, knn], at_least: 1, metrics: accuracy}",
        "Fit a kNN. Our main metric is the F1.": "{metrics: f1, rows: test}",
        "Latih KNN. Metrik utamanya F1.": "{metrics: f1, rows: test}",
        BOTH + "Show accuracy or F1.": "{metrics: [accuracy, f1], any_one: true, rows: test}",
        BOTH + "Report two of accuracy, recall and F1.":
            "{metrics: [accuracy, recall, f1], any_one: true, rows: test}",
        BOTH + "Evaluasi hasilnya.": "{metrics: any}",
        BOTH + "Compare the performance of the two algorithms.": "{metrics: any}",
        BOTH + "Report how well each model does.": "{metrics: any}",
        BOTH + "Evaluate the kNN on the test set.": "{model: knn, metrics: any, rows: test}",
        BOTH + "Evaluate the models. Show the accuracy.": "{metrics: accuracy, confirm_each: true}",
        BOTH + "You may evaluate the models.": "",
        BOTH + "We will evaluate your understanding.": "",
        BOTH + "Compare the performance of students who work.": "",
        BOTH + "Determine the accuracy.": "{metrics: accuracy, confirm_each: true}",
        BOTH + "Determine k by the accuracy.": "",
        BOTH + "Evaluate with metrics such as accuracy and F1.":
            "{metrics: accuracy}? {metrics: f1, rows: test}?",
        BOTH + "Evaluate with a metric such as accuracy or F1.": "{metrics: any}",
        BOTH + "Tampilkan grafik akurasi.": "",
        BOTH + "Compute the accuracy for each k, then plot it.": "",
        BOTH + "Report F1, not accuracy.": "{metrics: f1, rows: test, confirm_each: true}",
        BOTH + "Hitung metrik yang sesuai (akurasi, F1, dll).": "{metrics: any}",
    },
    "best": {
        BOTH + "Simpulkan model terbaik menurut akurasi.": "{by: accuracy}",
        BOTH + "\n\n- Which algorithm performed the best?": "{by: any}",
        BOTH + "Berikan kesimpulan model mana yang terbaik.": "{by: any}",
        BOTH + "In the last cell say which model is better by accuracy.": "{by: accuracy}",
        BOTH + "Pada sel terakhir sebutkan model mana yang lebih unggul.": "{by: any}",
        BOTH + "Explain which metric is better for these models.": "",
        BOTH + "Which k is the best?": "",
        BOTH + "Plot the errors of the best model.": "",
    },
    "no_leak": {
        "Scale the features. " + BOTH: "true?",
        "Isi nilai kosong. Bagi data 75:25. " + BOTH: "true?",
        "Split the data. Scale the features. " + BOTH: "true",
        "Scale the features, and avoid leakage. " + BOTH: "true",
    },
    "conclusion": {"Write a conclusion that quotes your scores.": "true", "State your conclusions.": ""},
    "data": {
        BOTH + "Drop duplicates; id is not a feature.":
            "{set: synthetic_students, response: terlambat, without: id, distinct: true}",
        "Fit a kNN on ipk and kehadiran.":
            "{set: synthetic_students, response: terlambat, features: [ipk, kehadiran]}",
        "Fit a kNN on ipk and kehadiran. The features and the seed are left to the student.":
            "{set: synthetic_students, response: terlambat}?",
        BOTH + "Select the features ipk and kehadiran.":
            "{set: synthetic_students, response: terlambat, features: [ipk, kehadiran]}",
        BOTH + "The predictors are ipk and kehadiran.":
            "{set: synthetic_students, response: terlambat, features: [ipk, kehadiran]}?",
        BOTH + "\n\n| column | meaning |\n|-|-|\n| jarak_km | asked for long after the term has ended; "
        "never a feature |": "{set: synthetic_students, response: terlambat, without: jarak_km}",
        BOTH + "Kolom jarak_km baru dicatat lama sesudah semester itu berakhir. Jadi jangan dipakai.":
            "{set: synthetic_students, response: terlambat, without: jarak_km}?",
        BOTH + "Drop the rows without id.": "{set: synthetic_students, response: terlambat}?",
    },
    "test": {
        "Lakukan uji t: apakah ipk berbeda menurut bekerja?":
            "{kind: two_sample, of: ipk, by: bekerja, show: p_value}",
        "Use confidence intervals and/or a t test to compare ipk by bekerja.":
            "{kind: [t_test, rank_test, z_test, anova], of: ipk, by: bekerja, show: []}?",
        "This lab is on t tests.\n\n1. Run a t test to determine if ipk differs by bekerja.":
            "{kind: two_sample, of: ipk, by: bekerja, show: p_value}",
        "1. Do a t test.\n2. In Challenge.py, run a t test of ipk by bekerja.":
            "{kind: two_sample, of: ipk, by: bekerja, show: p_value}",
        BOTH: "",
    },
}  # fmt: skip


@pytest.mark.parametrize(
    ("kind", "handout"), [(kind, handout) for kind, wordings in WORDINGS.items() for handout in wordings]
)
def test_a_wording_asks_for_just_this(draft, kind, handout):
    own = (line.removeprefix(f"{kind}: ") for line in draft(handout)[0] if line.startswith(f"{kind}: "))
    assert " ".join(own) == WORDINGS[kind][handout]


@pytest.mark.parametrize(
    ("handout", "lines"),
    [
        ("Fit SVMs with linear, polynomial and RBF kernels.",
         ["fit: {model: svm, kernel: [linear, poly, rbf]}"]),
        ("Latih SVM.\n\nCoba kernel polinomial.", ["fit: {model: svm, kernel: poly}"]),
        ("Fit an SVM with one of the linear and RBF kernels.", ["fit: {model: svm}"]),
        ("Fit an SVM with a linear or polynomial kernel.", ["fit: {model: svm}"]),
        ("Fit an SVM on polynomial features.", ["fit: {model: svm}"]),
        ("Fit an SVM. Split 50:50 and 75:25.",
         ["split: {train: 50%}?", "split: {train: 75%}?", "fit: {model: svm}"]),
        ("Fit an SVM. Split off 25% for validation.", ["split: {train: 75%}?", "fit: {model: svm}"]),
        ("Fit an SVM. Split off 25% for validation, and as much to test.",
         ["split: {}", "fit: {model: svm}"]),
    ],
)  # fmt: skip
def test_kernels_and_splits_are_pinned_only_where_each_is_asked_for(draft_kernels, handout, lines):
    assert [line for line in draft_kernels(handout)[0] if line.startswith(("split", "fit"))] == lines


def test_a_task_on_other_data_is_not_covered_by_the_first_tasks_checks(draft_kernels):
    _, left = draft_kernels(
        "1. Fit an SVM to mtcars.csv. Use an RBF kernel. Show the accuracy.\n"
        "2. Use the data of last week. Train an SVM on it."
    )
    assert left.work == ["Use the data of last week", "Train an SVM on it"]


def test_what_no_check_covers_is_listed(draft):
    _, left = draft("1. Fit a kNN with k = 9.\n2. Show its accuracy and its AUC.\n3. Interview a lecturer.")
    assert left.work == [
        "Fit a kNN with k = 9 [not checked: k = 9]",
        "Show its accuracy and its AUC [not checked: AUC]",
        "Interview a lecturer",
    ]


@pytest.mark.parametrize(
    "request_",
    [
        "Berikan kesimpulan fitur mana yang penting pada synthetic_students.csv",
        "Encode terlambat as a number",
        "Does the kNN overfit?",
        "Provide a description of the forest",
        "Explain what could go wrong",
        "How might it be improved?",
        "Encode the column 'bekerja'",
        "You must know why they differ",
    ],
)
def test_a_request_is_not_covered_by_naming_the_data_or_a_model(draft, request_):
    _, left = draft(f"{BOTH}\n\n{request_}")
    assert [*left.work, *left.writing] == [request_]


@pytest.mark.parametrize(
    "background",
    [
        "They hope to spot late students early and make fewer calls.",
        "You will notice a few gaps in the file.",
        "1. The older cohorts might differ.",
        "Take terlambat as the target, as you must.",
        "Show the accuracy. Please note that the accuracy carries marks.",
        "The columns are:\n\n- id: record number\n- ipk: the mean of all grades over the years of study\n"
        "- bekerja:\n  - 1: has a paid job on most days of a usual week\n- kehadiran = count of days present",
    ],
)
def test_what_only_tells_is_not_listed(draft, background):
    _, left = draft(f"{BOTH}\n\n{background}")
    assert [*left.work, *left.writing] == []


@pytest.mark.parametrize(
    "order",
    ["Wawancarakan seorang dosen tentang hasilnya", "Buatlah tahapan kerja yang dapat ditiru orang lain"],
)
def test_an_order_is_listed_with_an_unknown_verb_or_a_later_may(draft, order):
    _, left = draft(f"{BOTH}\n\n{order}.")
    assert [*left.work, *left.writing] == [order]


def test_an_order_about_a_column_is_no_definition(draft):
    assert draft(f"{BOTH}\n\n- ipk: convert to a letter")[1].work == ["ipk: convert to a letter"]


@pytest.mark.parametrize(
    ("request_", "part"),
    [
        ("Split the data in three parts for training, validation and test, 60:20:20", "60:20:20"),
        ("Split the data into a training part (90%) and a test part (10%)", "90%; 10%"),
        ("Fit a kNN on every column except id using k = 9", "k = 9"),
        ("Show the accuracy on the test and validation rows", "validation"),
    ],
)
def test_the_part_that_is_not_checked_is_quoted_whole(draft, request_, part):
    assert draft(f"{BOTH}\n\n{request_}")[1].work == [f"{request_} [not checked: {part}]"]


def test_the_list_has_each_request_once_and_no_asides(draft):
    _, left = draft(
        "1. Import and read synthetic_students.csv.\n2. Buatlah model KNN pada langkah 4 (5 poin).\n"
        "3. Interview a lecturer.\n4. Is it fair? Why or why not?\n5. Upload it to GitHub.\n"
        "6. Interview a lecturer (10 points)."
    )
    assert (left.work, left.writing) == (["Interview a lecturer"], ["Is it fair?"])
    assert left.passed_over == ["Why or why not?", "Upload it to GitHub", "Interview a lecturer (10 points)"]


@pytest.mark.parametrize(
    "demand",
    ["The pass mark for F1 is 0.6", "A kNN with a recall under 40% is of no use", "Two Q-Q plots, 9 cm wide"],
)
def test_a_number_beside_what_could_be_checked_is_a_request_in_any_mood(draft, demand):
    (listed,) = draft(f"{BOTH} Show the F1.\n\n{demand}.")[1].work
    assert listed.startswith(demand)


RIDGE = """
import matplotlib.pyplot as plt
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.tree import DecisionTreeRegressor

cars = pd.read_csv("mtcars.csv")
print(cars.describe())
x_train, x_test, y_train, y_test = train_test_split(cars[["wt", "hp"]], cars.mpg, random_state=1)
ridge = Ridge(alpha=0.5).fit(x_train, y_train)
print("ridge intercept", ridge.intercept_, "test R2", ridge.score(x_test, y_test))
tree = GridSearchCV(DecisionTreeRegressor(random_state=1), {"max_depth": [1, 2, 3]}, cv=3)
print("tree test R2", tree.fit(x_train, y_train).score(x_test, y_test))
plt.hist(y_train - ridge.predict(x_train))
"""
VALUES = """
import pandas as pd
cars = pd.read_csv("mtcars.csv")
print(cars.describe())
print("spread", cars.wt.max() / cars.wt.min())
"""
LINE = """
import pandas as pd
from sklearn.linear_model import LinearRegression
cars = pd.read_csv("mtcars.csv")
print("intercept", LinearRegression().fit(cars[["wt"]], cars.mpg).intercept_)
"""
PARTS = """
import pandas as pd
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB

data = pd.read_csv("synthetic_students.csv").drop_duplicates().dropna()
data = data[(data.jarak_km < 15) & (data.jalur != "prestasi")]
x, y = data[["ipk", "kehadiran"]], (data.bekerja == "tidak").astype(int)
x_rest, x_test, y_rest, y_test = train_test_split(x, y, test_size=0.3, random_state=1)
x_train, x_val, y_train, y_val = train_test_split(x_rest, y_rest, test_size=2 / 7, random_state=1)
for model in GaussianNB(), StackingClassifier([("bayes", GaussianNB())], LogisticRegression()):
    print("validation accuracy", model.fit(x_train, y_train).score(x_val, y_val))
    print("test recall", recall_score(y_test, model.predict(x_test)))
"""
ROBUST = """
import pandas as pd
from sklearn.linear_model import HuberRegressor, TheilSenRegressor
cars = pd.read_csv("mtcars.csv")
for model in HuberRegressor(), TheilSenRegressor(random_state=1):
    print("R2", model.fit(cars[["wt"]], cars.mpg).score(cars[["wt"]], cars.mpg))
"""
BAYES, WORKING = "Fit naive Bayes. ", "{set: synthetic_students, response: bekerja"
KEPT = WORKING + ", only: {jarak_km: {at_most: 15}, jalur: [mandiri, tes]}}"
TWO = "Fit a ridge and a decision tree. "
OF_OTHER_SOLUTIONS = [
    (RIDGE, "fit", "Fit a ridge with its penalty at 0.5.", "{model: Ridge, parameters: {alpha: 0.5}}?"),
    (RIDGE, "fit", "Fit a ridge with a penalty of 0.5 or 2.", "{model: Ridge}"),
    (RIDGE, "choose", "Fit a decision tree. Tune its hyperparameters.", "{model: tree}"),
    (RIDGE, "choose", "Fit a decision tree. State its hyperparameters.", "{model: tree}?"),
    (RIDGE, "choose", TWO + "Tune the best model.", "{model: tree}?"),
    (RIDGE, "plot", TWO + "Draw a histogram of the residuals.", "residuals"),
    (RIDGE, "plot", TWO + "Draw a histogram. Visualise the data.", "histogram"),
    (RIDGE, "show", TWO + "Aim for a high R2. Evaluate the models.", "{metrics: r2, rows: test}?"),
    (LINE, "fit", "# Linear regression\n\nBuild a model of mpg.", "{model: linear}?"),
    (LINE, "show", "Fit a linear regression. Show the intercept.", "{metrics: intercept}"),
    (LINE, "show", "1. Fit a linear regression.\n2. Add the intercept.", ""),
    (LINE, "show", "Fit a linear regression with the intercept.", ""),
    (LINE, "show", "Latih regresi linear. Hitung intercept, lalu prediksikan mpg.", ""),
    (PARTS, "split", BAYES + "Split 50/20/30 to train, validate and test.", "{train: 50%, validation: 20%}"),
    (PARTS, "split", BAYES + "Sisihkan 30% uji, 20% validasi, 50% latih.", "{train: 50%, validation: 20%}"),
    (PARTS, "data", BAYES + "Keep only jarak_km under 15, and drop those whose jalur is prestasi.", KEPT),
    (PARTS, "data", BAYES + "Pakai hanya jarak_km < 15 dengan jalur mandiri dan tes.", KEPT),
    (PARTS, "data", BAYES + "Handle any jarak_km over 15 and the jalur prestasi.", KEPT + "?"),
    (PARTS, "data", BAYES + "Drop those with jarak_km >= 15.", WORKING + "}?"),
    (PARTS, "data", BAYES + "You may keep only jarak_km < 15 and jalur mandiri or tes.", WORKING + "}?"),
    (PARTS, "show", BAYES + "Show the recall (no job is positive).",
     "{metrics: recall, positive: tidak}"),
    (PARTS, "show", BAYES + "Hitung recall kelas positif.",
     "{metrics: recall, average: binary, positive: tidak}"),
    (PARTS, "show", BAYES + "Show the recall.", "{metrics: recall}"),
    (PARTS, "fit", "Fit a stacking with a logistic regression on top.", "{model: StackingClassifier}"),
    (ROBUST, "fit", "Fit a robust regression. Fit a median model.", "{model: regressor, at_least: 2}?"),
    (ROBUST, "fit", "Pasang regresi kekar. Pasang model median.", "{model: regressor, at_least: 2}?"),
    (ROBUST, "fit", "Fit a robust regression. Use the robust model on new cars.", "{model: regressor}"),
    (VALUES, "value", "Compute the spread, and the mean of wt.", "{name: spread, equals: 3.584930601}?"),
    (VALUES, "value", "Compute the spread, then divide wt by it.", ""),
]  # fmt: skip


@pytest.fixture(scope="module")
def draft_of(tmp_path_factory):
    return cache(lambda solution: drafter(solution, tmp_path_factory))


@pytest.mark.parametrize(
    ("solution", "kind", "handout", "asked"), OF_OTHER_SOLUTIONS, ids=[row[2] for row in OF_OTHER_SOLUTIONS]
)
def test_each_piece_of_work_is_asked_for_once_and_as_it_is_stated(draft_of, solution, kind, handout, asked):
    lines = [line for line in draft_of(solution)(handout)[0] if line.startswith(f"{kind}: ")]
    assert lines == [f"{kind}: {asked}"] * bool(asked)


def test_a_column_named_by_a_number_hides_no_number(draft_of):
    solution = SOLUTION + "pd.DataFrame(x.to_numpy(), columns=['7', '8']).merge(x, 'cross')"
    assert "fit: {model: knn, k: 7}" in draft_of(solution)("Fit a kNN with k = 7.")[0]


def test_a_starter_notebook_is_read_by_its_text_and_comments(tmp_path):
    starter = "# %% [markdown]\n# Show the accuracy.\n\n# %%\nimport sklearn.svm\n# TODO: fit a kNN\n"
    (tmp_path / "starter.py").write_text(starter, encoding="utf-8")
    request = Request(read_steps([read_document(tmp_path / "starter.py")], handout_vocabulary(None, ())))
    assert [choice.names for kind in ("metric", "family") for choice in request.choices(kind)] == [
        ("accuracy",),
        ("knn",),
    ]


WORDS = (
    "fit show plot choose split kNN forest accuracy F1 macro best test train k trees fold 7 20 0,5 25% "
    "two of models or and not if may optional such_as at_least "
    "O₃ m³ ① ٣ t_test normality id ipk ( ) , : . / = - \n\n \n- \n#"
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")), min_size=1, max_size=25))
def test_any_jumble_of_words_gives_the_checks_that_every_draft_has(draft, words):
    drafted, _ = draft("Task " + " ".join(words).replace("_", " "), settled=False)
    assert {"runs: true", "claims: true"} <= set(drafted)


def test_a_statistics_lab_asks_for_what_is_to_be_determined_and_not_for_what_is_to_be_judged(tmp_path):
    (tmp_path / "solution.py").write_text(
        "import pandas as pd, scipy.stats, statsmodels.formula.api as smf\n"
        'data = pd.read_csv("synthetic_students.csv").dropna()\n'
        'print(smf.ols("ipk ~ kehadiran", data).fit().summary())\n'
        "print(scipy.stats.ttest_1samp(data.ipk, 3))\n"
    )
    (tmp_path / "handout.md").write_text(
        "1. Fit a linear regression.\n2. Determine the r-squared value.\n3. Is the slope zero?\n"
        "4. Use a t test to check if the mean of ipk is 3.\n"
    )
    made = new_assignment(tmp_path, "lab", tmp_path / "solution.py", [tmp_path / "handout.md"])
    checks = yaml.safe_load((tmp_path / "rubrics" / "lab.yaml").read_text(encoding="utf-8"))["checks"]
    assert [check["show"] for check in checks if "show" in check] == [{"metrics": "r2"}]
    assert [check["test"]["null_value"] for check in checks if "test" in check] == [3]
    assert not any("confirm" in check for check in checks)
    assert "  - Is the slope zero?" in made.notes


@pytest.mark.parametrize("heading", ["Instructions\n", "Your Work\n\n", "Fit the Two Models (20 points)\n"])
def test_in_a_handout_with_no_styles_the_background_ends_at_the_next_title(draft, heading):
    drafted, _ = draft(f"Background\n\nFit an SVM, they said.\n\n{heading}{BOTH}")
    assert [each for each in drafted if each.startswith("fit")] == [
        "fit: {model: forest}",
        "fit: {model: knn}",
    ]


def test_a_quantity_that_no_model_gives_is_asked_for_as_the_solutions_value(tmp_path_factory):
    draft = drafter(
        "import numpy as np, pandas as pd\nx = pd.read_csv('mtcars.csv')[['wt', 'hp', 'qsec']]\n"
        "for name, value in zip(x, np.diag(np.linalg.inv(x.corr()))):\n    print('VIF', name, value)",
        tmp_path_factory,
    )
    drafted, _ = draft("1. Compute the VIF of each predictor.")
    assert sum(each.startswith("value: {name: VIF") for each in drafted) == 3


def test_each_listed_value_of_a_librarys_parameter_is_to_be_tried(tmp_path_factory):
    draft = drafter(
        "from sklearn import datasets, model_selection as ms, svm\n"
        "x, xt, y, yt = ms.train_test_split(*datasets.load_iris(return_X_y=True), random_state=1)\n"
        "print('test accuracy', ms.GridSearchCV(svm.SVC(), {'C': [.1, 1, 10]}).fit(x, y).score(xt, yt))",
        tmp_path_factory,
    )
    drafted, _ = draft("1. Fit an SVM. Try C = 0.1, 1, 10 with cross-validation.")
    assert "choose: {model: svm, setting: C, parameters: {C: [0.1, 1, 10]}}?" in drafted


def test_a_list_within_a_sentence_gives_instructions(draft):
    drafted, _ = draft(
        "Tasks: (1) a random forest of 20 trees on the data; (2) a kNN classifier with k = 7 as well."
    )
    assert {"fit: {model: forest, trees: 20}", "fit: {model: knn, k: 7}"} <= set(drafted)


def test_a_share_of_training_rows_asks_for_that_split(draft):
    assert "split: {train: 75%}" in draft(f"1. Acak, lalu ambil 75% sebagai data latih.\n2. {BOTH}")[0]
