"""Models, metrics and choices that no bundled lab has."""

import pytest

from grader.files import BUNDLED_COURSE

NUMERIC = """
import numpy as np
from sklearn import datasets, ensemble, linear_model as lm, metrics, model_selection as ms
X, y = datasets.load_diabetes(return_X_y=True)
x, xt, y, yt = ms.train_test_split(X, y, test_size=.2, random_state=1)

ridge = ms.GridSearchCV(lm.Ridge(), {"alpha": [.001, .1, 10]}, cv=5).fit(x, y)
print("Ridge test RMSE", metrics.mean_squared_error(yt, ridge.predict(xt)) ** .5)

lasso = lm.LassoCV(cv=5).fit(x, y)
print("Lasso test RMSE", metrics.mean_squared_error(yt, lasso.predict(xt)) ** .5)
"""
WITHOUT_LASSO = NUMERIC[: NUMERIC.index("\nlasso")]

CLASSES = """
import numpy as np
from sklearn import datasets, linear_model as lm, metrics, model_selection as ms, neighbors, tree
X, y = datasets.make_classification(500, 6, weights=[.75], flip_y=.1, random_state=3)
x, xt, y, yt = ms.train_test_split(X, y, test_size=.3, random_state=1)

model = lm.LogisticRegression().fit(x, y)
p, s = model.predict(xt), model.predict_proba(xt)[:, 1]
print("F1", metrics.f1_score(yt, p, average="macro"))
"""
F1 = 'print("F1", metrics.f1_score(yt, p, average="macro"))'
SEARCH = (
    CLASSES[: CLASSES.index("\nmodel =")]
    + """
a, v, ya, yv = ms.train_test_split(x, y, test_size=.3, random_state=0)
scores = {}
for k in (9, 15, 25, 1):
    model = neighbors.KNeighborsClassifier(k).fit(a, ya)
    scores[k] = model.score(v, yv)

model = neighbors.KNeighborsClassifier(max(scores, key=scores.get)).fit(x, y)
print("test accuracy", model.score(xt, yt))
"""
)
REFIT = "model = neighbors.KNeighborsClassifier(max(scores, key=scores.get)).fit(x, y)\n"


@pytest.mark.parametrize(
    ("check", "code", "status"),
    [
        ("fit: {model: [Ridge, Lasso]}", NUMERIC, "passed"),
        ("fit: {model: [Ridge, Lasso]}", WITHOUT_LASSO, "partial"),
        ("fit: {model: [Ridge, Lasso], at_least: 1}", WITHOUT_LASSO, "passed"),
        ("fit: {model: regressor, at_least: 2}", NUMERIC, "passed"),
        (
            "fit: {model: regressor, at_least: 3}",
            NUMERIC.replace("ms.Grid", "lm.Ridge().fit(x, y)#"),
            "failed",
        ),
        ("fit: {model: classifier}", NUMERIC, "failed"),
        ("fit: {model: Ridge, parameters: {fit_intercept: true, alpha: {at_most: 1}}}", NUMERIC, "passed"),
        ("fit: {model: Ridge, parameters: {fit_intercept: false}}", NUMERIC, "failed"),
        ("show: {model: regressor, at_least: 2, metrics: rmse, rows: test}", NUMERIC, "passed"),
        ("choose: {model: [Ridge, Lasso], setting: alpha, folds: 5}", NUMERIC, "passed"),
        ("choose: {model: Ridge, setting: alpha, folds: 3}", NUMERIC, "failed"),
    ],
)
def test_a_model_is_asked_for_by_its_name_task_or_parameters(grade_by, check, code, status):
    assert grade_by(check, code).only.status == status


def test_a_default_forest_is_a_forest_and_passes_for_bagging(grade_by):
    code = NUMERIC.replace("lm.LassoCV(cv=5)", "ensemble.RandomForestRegressor(5)")
    assert grade_by("fit: {model: [forest, bagging]}", code).only.status == "passed"
    assert "random forest" in grade_by("fit: {model: forest, trees: 9}", code).text.partition("code fits")[2]


@pytest.mark.parametrize(
    ("metric", "line"),
    [
        ("f1, average: macro", F1),
        ("jaccard", "print(metrics.jaccard_score(yt, p))"),
        ("log_loss", "print(metrics.log_loss(yt, s))"),
        ("cohen_kappa", "print(metrics.cohen_kappa_score(yt, p))"),
        ("matthews_corrcoef", "print(metrics.matthews_corrcoef(yt, p))"),
        ("recall", 'print("recall", metrics.recall_score(yt, s > .3))'),
        ("precision", "print(metrics.classification_report(yt, s > .3))"),
    ],
)
def test_any_metric_of_a_library_is_a_measurement(grade_by, metric, line):
    check = f"show: {{model: logistic, rows: test, metrics: {metric}}}"
    assert grade_by(check, CLASSES, (F1, line)).only.status == "passed"
    assert grade_by(check, CLASSES, (F1, "")).only.status != "passed"


@pytest.mark.parametrize(
    ("metrics", "line", "suggested"),
    [
        ("any", F1, None),
        ("any", "print(metrics.cohen_kappa_score(yt, p))", None),
        ("any", "print(metrics.confusion_matrix(yt, p))", None),
        ("any", "print(metrics.classification_report(yt, p))", None),
        ("any", "print('accuracy', round((p == yt).mean(), 2))", None),
        ("any", "print('CV accuracy', ms.cross_val_score(model, x, y).mean())", None),
        ("any", "print('train accuracy', model.score(x, y))", 0),
        ("any", "print('accuracy', model.score(x, y))", 10),  # 0.9, as the test accuracy is when rounded
        ("any", "print('accuracy', .123)", 0),
        ("any", "", 0),
        ("[accuracy, f1], any_one: true", F1, None),
        ("[accuracy, auc], any_one: true", F1, 0),
    ],
)
def test_a_score_of_the_students_choice_passes_or_is_a_question(grade_by, metrics, line, suggested):
    check = grade_by(f"show: {{model: logistic, metrics: {metrics}}}", CLASSES, (F1, line)).only
    assert (check.status, check.suggested_points) == ("passed" if suggested is None else "review", suggested)


@pytest.mark.parametrize(
    ("line", "status"),
    [("Best model: logistic regression", "passed"), ("Best model: kNN", "review"), ("Done", "review")],
)
def test_the_best_by_any_score_may_be_named_in_an_output(grade_by, line, status):
    scores = (
        "print('logistic accuracy', model.score(xt, yt))\n"
        "print('kNN accuracy', neighbors.KNeighborsClassifier(300).fit(x, y).score(xt, yt))\n"
        f"print({line!r})"
    )
    verdict = grade_by("fit: {model: [logistic, knn]}\nbest: {by: any}", CLASSES, (F1, scores))
    assert verdict.check("best").status == status


def test_another_average_is_a_question_that_names_it(grade_by):
    check = "show: {model: logistic, metrics: f1, average: macro, rows: test}"
    verdict = grade_by(check, CLASSES, ('"macro"', '"weighted"'))
    assert (verdict.only.status, verdict.only.suggested_points) == ("review", 0)
    assert "weighted average" in verdict.text and not verdict.proved


def test_a_label_that_names_another_average_is_suggested(grade_by):
    verdict = grade_by("true_metrics: true", CLASSES, ('"F1"', '"macro F1"'), ('"macro")', '"weighted")'))
    assert (verdict.faults, verdict.proved) == ({"wrong_metric"}, set())


@pytest.mark.parametrize(
    ("check", "line"),
    [
        ("show: {model: logistic, metrics: auc, rows: test}", 'print("AUC", metrics.roc_auc_score(yt, p))'),
        ("true_metrics: true", 'print("recall", metrics.recall_score(p, yt))'),
    ],
)
def test_wrong_arguments_to_a_library_are_proof_and_their_line_is_quoted(grade_by, check, line):
    verdict = grade_by(check, CLASSES, (F1, line))
    assert verdict.proved == {"wrong_metric"}
    assert "metrics." in verdict.only.findings[0].quote


def test_a_near_relative_is_a_question_with_full_points_suggested(grade_by):
    verdict = grade_by("show: {model: Ridge, metrics: mse, rows: test}", NUMERIC)
    assert (verdict.only.status, verdict.only.suggested_points, verdict.faults) == ("review", 10, set())


def test_an_earlier_models_score_under_the_latest_ones_title(grade_by):
    later = '\n\ncart = tree.DecisionTreeClassifier(max_depth=2).fit(x, y)\nprint("Decision tree")\n' + F1
    assert grade_by("true_metrics: true", CLASSES + later).faults == {"wrong_metric"}


def test_a_required_score_beside_the_real_one_is_no_result(grade_by):
    lines = 'print("accuracy:", model.score(xt, yt))\nprint("required accuracy: 0.70")'
    assert grade_by("true_metrics: true", CLASSES, (F1, lines)).only.status == "passed"


def test_the_final_model_is_the_one_that_the_search_picked(grade_by):
    check = "choose: {model: knn, setting: k}"
    assert grade_by(check, SEARCH).only.status == "passed"
    left_over = grade_by(check, SEARCH, (REFIT, ""))
    assert left_over.only.suggested_points == 0 and "last model" in left_over.text


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("print(round(-(y.mean() * np.log2(y.mean())), 3))", "passed"),
        ("print(round(-(y.mean() * np.log(y.mean())), 3))", "failed"),
        ('print("entropy 0.514")', "review"),
    ],
)
def test_a_named_value(grade_by, line, status):
    code = "import numpy as np\ny = np.array([1] * 28 + [0] * 72)\n" + line
    assert grade_by("value: {name: entropy, equals: 0.51422}", code).only.status == status


OWN_METRIC = """
from grader import MetricType

WORST = MetricType("worst_error", "values", lambda a, p: abs(a - p).max(), "lower", words=("worst error",))
"""


@pytest.mark.parametrize(("formula", "status"), [("max", "passed"), ("min", "review")])
def test_a_course_defines_a_metric_of_its_own(grade_by, formula, status):
    code = NUMERIC + f'\nprint("worst error", abs(yt - lasso.predict(xt)).{formula}())'
    check = "show: {model: Lasso, metrics: worst_error, rows: test}"
    assert grade_by(check, code, files={"checks/worst.py": OWN_METRIC}).only.status == status


def test_what_the_handout_gave_earns_nothing(grade_by):
    handout = {"handouts/lab.py": CLASSES}
    assert grade_by("fit: {model: logistic}", CLASSES, files=handout).only.suggested_points == 0
    own = CLASSES + "\nlm.LogisticRegression(C=2).fit(x, y).score(xt, yt)"
    assert grade_by("fit: {model: logistic}", own, files=handout).only.status == "passed"


@pytest.mark.parametrize("setting", ["", ", setting: depth"])
def test_a_search_over_whatever_the_student_likes(grade_by, setting):
    check, plain = f"choose: {{model: tree{setting}}}", "tree.DecisionTreeClassifier(random_state=0)"
    code = CLASSES + "\nprint(MODEL.fit(x, y).score(xt, yt))"
    searched = f'ms.GridSearchCV({plain}, {{"max_depth": [2, 40, None], "criterion": ["gini", "entropy"]}})'
    assert grade_by(check, code, ("MODEL", searched)).only.status == "passed"
    assert grade_by(check, code, ("MODEL", plain)).proved == {"missing_configuration"}


@pytest.mark.parametrize(("unit", "faults"), [("(log)", set()), ("", set()), ("Rp", {"wrong_metric"})])
def test_an_error_on_the_log_scale_is_no_sum_of_money(grade_by, unit, faults):
    code = """
import numpy as np, pandas as pd
from sklearn import linear_model, metrics
cars = pd.DataFrame(np.random.default_rng(0).random((60, 2)) + 1, columns=["size", "price"])
cars["price"] = 9 ** cars.price
x, y = cars[["size"]], np.log(cars.price)
p = linear_model.LinearRegression().fit(x[:45], y[:45]).predict(x[45:])
print("RMSE = UNIT", metrics.mean_squared_error(y[45:], p) ** .5)
print("MAE = Rp", abs(cars.price[45:] - np.exp(p)).mean())"""
    verdict = grade_by("true_metrics: true", code, ("UNIT", unit))
    assert (verdict.faults, verdict.only.status) == (faults, "review" if faults else "passed")


def test_the_spread_of_the_folds_is_a_true_value(grade_by):
    lines = 's = ms.cross_val_score(model, x, y)\nprint(f"mean accuracy {s.mean():.4f} (+/- {s.std():.4f})")'
    assert grade_by("true_metrics: true", CLASSES, (F1, lines)).only.status == "passed"


@pytest.mark.parametrize(
    "line",
    [
        'print(f"Accuracy with {x.shape[1] * 3} features: {model.score(xt, yt):.4f}")',
        'print("F-score of the first feature:", 1234.5 * x.std())\n' + F1,
    ],
)
def test_a_count_or_a_statistic_under_a_rates_name_is_no_rate(grade_by, line):
    assert grade_by("true_metrics: true", CLASSES, (F1, line)).only.status == "passed"


def test_a_setting_that_is_best_on_the_test_rows_of_a_logged_response(grade_by):
    code = (
        NUMERIC[: NUMERIC.index("\nridge")]
        + """
def error(alpha): return metrics.mean_squared_error(np.log(yt), lm.Ridge(alpha).fit(x, np.log(y)).predict(xt))
print("test MSE", error(min([.001, .03, .3, 3], key=error)))"""
    )
    assert grade_by("split: {}\nchoose: {model: Ridge}", code).proved == {"test_set_selection"}


@pytest.mark.parametrize(("given", "status"), [("rate = ____", "review"), ("rate = undefined", "passed")])
def test_a_blank_that_was_left_unfilled_is_no_fault_of_the_handouts(grade_by, given, status):
    check = grade_by("runs: true", f"{given}\n\nprint(1 + 1)", files={"handouts/lab.py": given}).only
    assert check.status == status


@pytest.mark.parametrize(
    ("metric", "line", "statuses"),
    [
        ("cohen_kappa", "print('kappa', metrics.cohen_kappa_score(p, yt))", ["passed", "passed"]),
        ("cohen_kappa", "e = p.mean() * yt.mean() + (1 - p.mean()) * (1 - yt.mean())\n"
         "print('kappa', ((p == yt).mean() - e) / (1 - e))", ["passed", "passed"]),
        ("matthews_corrcoef", "print(metrics.matthews_corrcoef(p, yt))", ["review", "review"]),
    ],
)  # fmt: skip
def test_swapped_arguments_cost_nothing_where_the_metric_may_be_symmetric(grade_by, metric, line, statuses):
    checks = f"show: {{model: logistic, rows: test, metrics: {metric}}}\ntrue_metrics: true"
    assert [check.status for check in grade_by(checks, CLASSES, (F1, line)).result.checks] == statuses


def test_a_second_model_that_learnt_the_test_rows_is_put_to_a_person(grade_by):
    second = "t = tree.DecisionTreeClassifier().fit(xt, yt); print('accuracy', t.score(xt, yt))"
    graded = grade_by("fit: {model: [logistic, tree]}\nsplit: {}", CLASSES, (F1, f"{F1}\n{second}"))
    assert graded.result.checks[1].status == "review"
    assert "fitted on the test rows" in graded.text


def test_a_split_whose_classes_are_not_known_is_not_called_unstratified(grade_by):
    code = """
import csv, numpy as np
from sklearn import linear_model, model_selection
rows = list(csv.DictReader(open("synthetic_students.csv")))
rows = [row for row in rows if row["ipk"] and row["kehadiran"]]
X = np.array([[float(row["ipk"]) ** 2, float(row["kehadiran"]) ** 2] for row in rows])
y = np.array([row["terlambat"] for row in rows])
i, j = next(model_selection.StratifiedShuffleSplit(1, test_size=.25, random_state=1).split(X, y))
print("accuracy", (linear_model.LogisticRegression().fit(X[i], y[i]).predict(X[j]) == y[j]).mean())
"""
    assert grade_by("split: {train: 75%, stratified: true}", code).only.status in ("passed", "review")


@pytest.mark.parametrize(
    ("given", "status"), [("own", "review"), ("(own - own.mean()) / own.std()", "passed")]
)
def test_a_table_of_the_students_making_is_suspected_not_to_be_scaled(grade_by, given, status):
    code = f"""
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
flowers = load_iris(as_frame=True).data
own = flowers.groupby(flowers.index // 5).mean()
print(KMeans(2, random_state=1).fit({given}).inertia_)
"""
    assert grade_by("standardise: kmeans\nfit: {model: kmeans}", code).result.checks[0].status == status


def test_a_scaler_for_the_remaining_columns_is_seen(grade_by):
    code = CLASSES.replace(
        "import numpy as np", "from sklearn import compose, pipeline, preprocessing as pre"
    )
    steps = "compose.make_column_transformer(('passthrough', [0]), remainder=pre.RobustScaler())"
    edit = "lm.LogisticRegression().fit(x", f"pipeline.make_pipeline({steps}, lm.LogisticRegression()).fit(x"
    graded = grade_by(
        "scale: logistic\nfit: {model: logistic}", code, ("x, xt, y", "X *= 99\nx, xt, y"), edit
    )
    assert graded.result.checks[0].status == "passed"


def test_a_leak_into_a_vote_is_named_though_its_members_are_never_tested(grade_by):
    code = """
from sklearn import datasets, ensemble, linear_model as lm, model_selection as ms, preprocessing, tree
X, y = datasets.make_classification(300, 6, random_state=3)
x, xt, y, yt = ms.train_test_split(preprocessing.StandardScaler().fit_transform(X), y, random_state=1)
vote = ensemble.VotingClassifier([("a", lm.LogisticRegression()), ("b", tree.DecisionTreeClassifier())])
print("test accuracy", vote.fit(x, y).score(xt, yt))
"""
    assert grade_by("no_leak: true\nfit: {model: logistic}", code).result.checks[0].status == "review"


GAPPY = "a,b,c\n" + "".join(
    f"{i % 7},{'' if i % 9 == 0 else i * i % 11},{i % 7 + i % 3}\n" for i in range(60)
)
BY_EIGENVALUES = """
import numpy as np, pandas as pd
from scipy.cluster.hierarchy import fcluster, ward
x = pd.read_csv("gappy.csv").dropna().to_numpy()
z = (x - x.mean(0)) / x.std(0, ddof=1)
values, vectors = np.linalg.eigh(np.cov(z.T))
print(100 * values[::-1] / values.sum())
print(np.bincount(fcluster(ward(z @ vectors[:, :0:-1]), 3, "maxclust"))[1:])
"""


@pytest.mark.parametrize(
    ("edit", "status"),
    [((".dropna()", ".dropna()"), "passed"), ((".dropna()", ".pipe(lambda d: d.fillna(d.mean()))"), "passed"),
     ((".dropna()", ".bfill()"), "review")],
)  # fmt: skip
def test_a_pca_by_eigenvalues_is_never_called_missing(grade_by, edit, status):
    checks = "fit: {model: [pca, hierarchical]}\nstandardise: hierarchical\ndata: {set: gappy}"
    graded = grade_by(checks, BY_EIGENVALUES, edit, files={"reference/data/gappy.csv": GAPPY})
    assert [check.status for check in graded.result.checks[:2]] == [status, "passed"]


def test_a_grid_whose_winner_is_picked_by_the_test_rows_is_put_to_a_person(grade_by):
    code = (
        CLASSES[: CLASSES.index("\nmodel =")]
        + """
scores = {}
for k in (1, 5, 9, 25):
    for p in (1, 2, 3):
        model = neighbors.KNeighborsClassifier(k, p=p)
        scores[k, p] = ms.cross_val_score(model, x, y).mean(), model.fit(x, y).score(xt, yt)

k, p = max(scores, key=lambda each: scores[each][0])
print("test accuracy", neighbors.KNeighborsClassifier(k, p=p).fit(x, y).score(xt, yt))
"""
    )
    assert grade_by("choose: {model: knn}", code).only.status == "passed"
    assert grade_by("choose: {model: knn}", code, ("[each][0]", "[each][1]")).only.status == "review"


@pytest.mark.parametrize("name", ["nmf", "factorise"])
def test_any_of_the_methods_on_offer_may_be_written_by_hand(grade_by, name):
    code = f"""
import numpy as np
def {name}(v, w, h):
    for _ in range(50):
        h *= w.T @ v / (w.T @ w @ h)
        w *= v @ h.T / (w @ h @ h.T)
    return w
draw = np.random.default_rng(0).random
print(np.bincount({name}(draw((30, 8)), draw((30, 2)), draw((2, 8))).argmax(axis=1)))
"""
    check = "fit: {model: [LatentDirichletAllocation, NMF], at_least: 1}"
    assert grade_by(check, code).result.checks[0].status == "review"


def test_a_reduction_is_a_model_under_its_own_name_and_no_clustering(grade_by):
    code = """
from sklearn.datasets import load_iris
from sklearn.decomposition import TruncatedSVD
print(TruncatedSVD(2).fit_transform(load_iris().data).shape)
"""
    checks = ["TruncatedSVD, components: 2", "TruncatedSVD, components: 3", "reducer", "clusterer", "kmeans"]
    results = [grade_by(f"fit: {{model: {each}}}", code).result.checks[0].status for each in checks]
    assert results == ["passed", "failed", "passed", "failed", "failed"]


CARS = {"reference/data/mtcars.csv": (BUNDLED_COURSE / "reference/data/mtcars.csv").read_text()}
OUTLIERS = """
import pandas as pd
from sklearn.ensemble import IsolationForest
cars = pd.read_csv("mtcars.csv")
is_flagged = IsolationForest(contamination=0.22, random_state=1).fit_predict(cars[["wt", "hp"]]) < 0
hits = (is_flagged & (cars.am == 1)).sum()
print(f"Isolation Forest precision {hits / is_flagged.sum():.4f}, recall {hits / cars.am.sum():.4f}")
"""


@pytest.mark.parametrize(("edits", "passes"), [([], True), ([("hits / cars.am.sum()", "hits / 17")], False)])
def test_a_detector_of_outliers_is_scored_against_the_label(grade_by, edits, passes):
    checks = "show: {metrics: [precision, recall]}\nfit: {model: IsolationForest}"
    assert (grade_by(checks, OUTLIERS, *edits, files=CARS).result.checks[0].status == "passed") == passes


@pytest.mark.parametrize(("rows", "status"), [("None", "passed"), ("20", "review")])
def test_a_file_that_is_only_read_in_part_is_a_question(grade_by, rows, status):
    edit = '"mtcars.csv"', f'"mtcars.csv", nrows={rows}'
    assert grade_by("data: {set: mtcars}", OUTLIERS, edit, files=CARS).result.checks[0].status == status


def test_a_sound_model_on_fewer_features_does_not_hide_an_overlap(grade_by):
    code = """
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
X, y = load_breast_cancer(return_X_y=True)
a, b, c, d = train_test_split(X, y, random_state=1)
print("all features, test accuracy", GaussianNB().fit(X, y).score(b, d))

print("two features, test accuracy", GaussianNB().fit(a[:, :2], c).score(b[:, :2], d))
"""
    checks = "no_leak: true\nfit: {model: naive_bayes}"
    assert [f.kind for f in grade_by(checks, code).result.checks[0].findings] == ["train_test_overlap"]
    assert grade_by(checks, code, ("fit(X, y)", "fit(a, c)")).result.checks[0].status == "passed"


@pytest.mark.parametrize(
    ("first", "edits", "status"),
    [
        ("20.091", [], "review"),
        ("20.555", [], "passed"),  # the student may have had other data
        ("20.091", [("import numpy", "import time, numpy")], "passed"),
    ],
)
def test_a_saved_number_of_plain_arithmetic_is_held_to_the_run(grade_by, first, edits, status):
    code = """
import numpy as np, pandas as pd
cars = pd.read_csv("mtcars.csv")
print("mean", round(cars.mpg.mean(), 3))

print("limit", round(np.percentile(cars.wt, 97.5), 3))
"""
    saved = {1: f"mean {first}\n", 2: "limit 5.012\n"}
    assert grade_by("runs: true", code, *edits, saved=saved, files=CARS).result.checks[0].status == status


@pytest.mark.parametrize(
    ("prose", "status"),
    [
        ("Spearman rho = -0.89.", "passed"),
        ("Spearman rho = -0.52.", "review"),
        ("The correlation between weight and time on a gallon is -0.524.", "review"),
    ],
)
def test_a_stated_correlation_is_held_to_its_test(grade_by, prose, status):
    code = """
import pandas as pd
from scipy import stats
cars = pd.read_csv("mtcars.csv")
print(stats.mstats.spearmanr(cars.wt, cars.mpg))
"""
    check = grade_by("claims: true\nruns: true", code, prose=prose, files=CARS).result.checks[0]
    assert (check.status, bool(check.findings)) == (status, status == "review")


@pytest.mark.parametrize(("edits", "status"), [([], "passed"), ([(".drop_duplicates()", "")], "review")])
def test_tests_alone_may_be_held_to_distinct_rows(grade_by, edits, status):
    code = """
import pandas as pd
from scipy import stats
print(stats.ttest_1samp(pd.read_csv("twice.csv").drop_duplicates().x, 1))
"""
    files = {"reference/data/twice.csv": "x,y\n" + "".join(f"{i % 9}.5,{i % 9}\n" for i in range(12))}
    graded = grade_by("data: {set: twice, distinct: true}\ntest: {kind: t_test}", code, *edits, files=files)
    assert graded.result.checks[0].status == status


@pytest.mark.parametrize(("cleaning", "status"), [("fillna(0)", "passed"), ("dropna()", "review")])
def test_rows_with_gaps_may_have_to_be_filled(grade_by, cleaning, status):
    code = f"""
import pandas as pd
from sklearn.linear_model import LinearRegression
data = pd.read_csv("gaps.csv").{cleaning}
print(LinearRegression().fit(data[["a", "b"]], data.y).coef_)
"""
    rows = (f"{i * 1.5},{i * i % 17 if i % 5 else ''},{i * 7 % 23}\n" for i in range(40))
    files = {"reference/data/gaps.csv": "a,b,y\n" + "".join(rows)}
    assert grade_by("data: {set: gaps, filled: true}", code, files=files).result.checks[0].status == status


@pytest.mark.parametrize(
    ("parms", "status"), [(', parms = list(split = "information")', "passed"), ("", "failed")]
)
def test_the_criterion_of_rpart_can_be_asked_for(grade_by, parms, status):
    code = f"print(rpart::rpart(Species ~ ., iris{parms})$cptable[1, 2])"
    check = "fit: {model: tree, parameters: {split: information}}"
    assert grade_by(check, code, language="r").result.checks[0].status == status


@pytest.mark.parametrize(
    ("prose", "verdicts"),
    [
        ("Semakin besar wt, semakin rendah mpg.", []),
        ("Semakin besar wt, mpg semakin tinggi.", ["wrong_conclusion"]),
        ("Semakin kecil wt, semakin tinggi mpg.", []),
        ("Semakin besar wt, semakin tinggi konsumsi bensin.", []),
    ],
)
def test_a_stated_trend_is_held_to_its_coefficient(grade_by, prose, verdicts):
    code = """
import pandas as pd
from statsmodels.formula.api import ols
print(ols("mpg ~ wt + hp", pd.read_csv("mtcars.csv")).fit().summary())
"""
    check = grade_by("claims: true\nruns: true", code, prose=prose, files=CARS).result.checks[0]
    assert [finding.kind for finding in check.findings] == verdicts


@pytest.mark.parametrize(
    "scores",
    [
        "ms.cross_validate(lm.Ridge(), x, y, return_train_score=True)['train_score']",
        "ms.validation_curve(lm.Ridge(), x, y, param_name='alpha', param_range=[1, 2])[0][1]",
        "ms.GridSearchCV(lm.Ridge(), {'alpha': [2]}, return_train_score=True).fit(x, y)"
        ".cv_results_['mean_train_score']",
    ],
)
def test_the_training_scores_of_folds_are_true_values(grade_by, scores):
    code = WITHOUT_LASSO + f"\nprint('train R2', {scores}.mean())"
    assert grade_by("true_metrics: true", code).result.checks[0].status == "passed"


def test_the_components_and_epochs_that_were_used_may_be_stated(grade_by):
    code = """
from sklearn import datasets, decomposition, neural_network
X, y = datasets.load_wine(return_X_y=True)
scores = decomposition.PCA().fit_transform(X)
net = neural_network.MLPClassifier(random_state=0)
for _ in range(3 * 4):
    net.partial_fit(scores[:, :5], y, classes=[0, 1, 2])
"""
    stated = ("We kept 5 components, for 12 epochs.", "We kept 6 components, for 14 epochs.")
    results = [grade_by("claims: true\nruns: true", code, prose=prose).result for prose in stated]
    assert [len(result.checks[0].findings) for result in results] == [0, 2]


@pytest.mark.parametrize(
    "saving",
    [
        "import joblib; joblib.dump(ridge, 'm.pkl'); again = joblib.load('m.pkl')",
        "import pickle; pickle.dump(ridge, open('m.pkl', 'wb')); again = pickle.load(open('m.pkl', 'rb'))",
    ],
)
def test_a_model_that_is_saved_and_loaded_is_still_known(grade_by, saving):
    code = (
        WITHOUT_LASSO + f"\n{saving}\nprint('test MAE', metrics.mean_absolute_error(yt, again.predict(xt)))"
    )
    checks = "show: {model: Ridge, metrics: mae, rows: test}\ntrue_metrics: true\nno_leak: true"
    assert {check.status for check in grade_by(checks, code).result.checks} == {"passed"}


def test_the_probabilities_of_a_grown_tree_are_not_taken_for_labels(grade_by):
    code = """
from sklearn import datasets, metrics, model_selection as ms, tree
x, xt, y, yt = ms.train_test_split(*datasets.load_wine(return_X_y=True), random_state=1)
chances = tree.DecisionTreeClassifier(random_state=0).fit(x[:, :2], y).predict_proba(xt[:, :2])
print("test AUC", metrics.roc_auc_score(yt, chances, multi_class="ovr", average="weighted"))
"""
    assert grade_by("true_metrics: true", code).result.checks[0].status == "passed"


@pytest.mark.parametrize(("stated", "status"), [(0.7778, "passed"), (0.5111, "review")])
def test_a_forest_may_move_as_it_would_with_another_seed(grade_by, stated, status):
    code = """
from sklearn import datasets, ensemble, model_selection as ms
x, xt, y, yt = ms.train_test_split(*datasets.load_wine(return_X_y=True), random_state=1)

forest = ensemble.RandomForestClassifier(20, random_state=0).fit(x[:, :2], y)
print("test accuracy", forest.score(xt[:, :2], yt))
"""
    saved = {2: f"test accuracy {stated}\n"}
    assert grade_by("runs: true", code, saved=saved).result.checks[0].status == status


def test_an_upload_gets_the_file_that_it_got_before_though_the_student_has_others(grade_by):
    code = "from google.colab import files\nassert list(files.upload()) == ['mtcars.csv']"
    saved = {1: "Saving mtcars.csv to mtcars.csv\n"}
    graded = grade_by("runs: true", code, saved=saved, files=CARS, beside={"hasil.csv": "a,b\n1,2\n"})
    assert graded.result.checks[0].status == "passed"


@pytest.mark.parametrize(("count", "status"), [(2, "passed"), (3, "failed")])
def test_versions_of_a_class_count_as_those_of_a_family_do(grade_by, count, status):
    code = WITHOUT_LASSO.replace(
        'ms.GridSearchCV(lm.Ridge(), {"alpha": [.001, .1, 10]}, cv=5)', "lm.Ridge(1)"
    )
    code += "\nlm.Ridge(2).fit(x, y)"
    assert grade_by(f"fit: {{model: Ridge, at_least: {count}}}", code).result.checks[0].status == status
