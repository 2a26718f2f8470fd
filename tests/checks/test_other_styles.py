"""Correct work that reaches a result by another route than the usual one."""

import numpy as np
import pandas as pd
import pytest

WINE = """
import numpy as np
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, recall_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
X, y = load_wine(return_X_y=True)
A, B, a, b = train_test_split(X[:, 2:6], y == 1, test_size=0.4, random_state=1)

"""
PIPED = f"""{WINE}model = make_pipeline(StandardScaler(), PCA(2), GaussianNB()).fit(A, a)
print("test accuracy", round(model.score(B, b), 4))"""


def test_a_pca_inside_a_pipeline_is_fitted(grade_by):
    checks = "fit: {model: pca, components: 2}\nstandardise: pca\nno_leak: true"
    assert grade_by(checks, PIPED).unpassed == {}
    assert grade_by(checks, PIPED, ("StandardScaler(), PCA", "PCA")).proved == {"missing_scaling"}
    assert "missing_configuration" in grade_by(checks, PIPED, (" PCA(2),", "")).proved


def test_a_short_number_on_another_line_hides_no_stale_output(grade_by):
    code = f"{PIPED}\nprint('share', 0.5)"
    assert grade_by("runs: true", code, saved={2: "test accuracy 0.5139\nshare 0.5"}).faults == {
        "stale_output"
    }


VOTED = f"""{WINE}models = [GaussianNB().fit(A, a), KNeighborsClassifier().fit(A, a)]
for model in models: print("accuracy", model.score(B, b))

mean = sum(model.predict_proba(B) for model in models) / 2
print("accuracy", (mean.argmax(axis=1) == b).mean())"""


def test_a_vote_by_hand_is_a_model(grade_by):
    checks = "fit: {model: [knn, naive_bayes, VotingClassifier], at_least: 3}\ntrue_metrics: true"
    assert grade_by(checks, VOTED).unpassed == {}
    weighted = (
        "sum(model.predict_proba(B) for model in models) / 2",
        "models[0].predict_proba(B) ** 2  # voting",
    )
    assert grade_by(checks, VOTED, weighted).unpassed == {"fit": "review"}


CUT = f"""{WINE}p = LogisticRegression().fit(A, a).predict_proba(B)[:, 1]
cut = 0.2

hits = ((p >= cut) & b).sum()
print("recall", hits / b.sum(), "precision", hits / (p >= cut).sum())"""


def test_a_threshold_may_be_applied_by_hand(grade_by):
    assert grade_by("true_metrics: true", CUT).unpassed == {}
    assert grade_by("true_metrics: true", CUT, ("hits / b.sum()", "hits / len(b)")).unpassed


def test_a_threshold_that_the_test_rows_chose_is_suggested(grade_by):
    chosen = (
        "cut = min(np.r_[2:60:4] / 100, key=lambda t: confusion_matrix(b, p >= t).ravel() @ [0, 1, 9, 0])"
    )
    edits = ("cut = 0.2", chosen), ("hits / b.sum()", "recall_score(b, p >= cut)")
    verdict = grade_by("no_leak: true", CUT, *edits)
    assert (verdict.faults, verdict.proved) == ({"test_set_selection"}, set())
    assert grade_by("no_leak: true", CUT, edits[0]).unpassed == {}


def _notes(seed, count):
    rng = np.random.default_rng(seed)
    texts = [" ".join(f"Word{k}!" for k in rng.integers(0, 400, 8)) for _ in range(count)]
    return pd.DataFrame({"no": range(count), "text": texts, "kind": rng.choice([*"abc"], count)}).to_csv(
        index=False
    )


NOTES = {"reference/data/seen.csv": _notes(1, 120), "reference/data/unseen.csv": _notes(2, 40)}
CLEANED = """
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
clean = lambda d: d.text.map(lambda text: text.lower().replace("!", ""))
a, b = (pd.read_csv(f"{name}.csv").assign(plain=clean) for name in ("seen", "unseen"))

words = TfidfVectorizer().fit(a.plain)
A, B = words.transform(a.plain), words.transform(b.plain)
print("test accuracy", MultinomialNB().fit(A, a.kind).score(B, b.kind))
"""


def test_cleaned_text_is_still_the_files(grade_by):
    assert grade_by("data: {set: seen}\nno_leak: true", CLEANED, files=NOTES).unpassed == {}


def test_a_vectoriser_on_both_files_is_named_though_the_rows_are_lost(grade_by):
    edits = (
        ("fit(a.plain)", "fit_transform(a.plain.str.upper().tolist() + b.plain.str.upper().tolist())"),
        ("words.transform(a.plain), words.transform(b.plain)", "words[:120], words[120:]"),
    )
    assert grade_by("no_leak: true", CLEANED, *edits, files=NOTES).faults == {"preprocessing_leak"}


ODDS = """d <- infert
m <- glm(case ~ spontaneous + education, binomial, d)
s <- coef(summary(m))
round(exp(cbind(s[, 1], s[, 1] - 1.96 * s[, 2], s[, 1] + 1.96 * s[, 2])), 6)"""
BY_CARET = """m <- caret::train(factor(case) ~ spontaneous + education, d, method = "glm",
  trControl = caret::trainControl("none"))$finalModel"""


@pytest.mark.parametrize(
    ("edits", "unpassed"),
    [
        ([], {}),
        ([("m <- glm(case ~ spontaneous + education, binomial, d)", BY_CARET)], {}),
        ([("1.96", "2")], {"coefficient": "review"}),
        ([("1.96", "0")], {"coefficient": "failed"}),
    ],
)
def test_an_odds_ratios_interval_may_be_worked_out_by_hand(grade_by, edits, unpassed):
    checks = "coefficient: {of: [spontaneous, education], show: [odds_ratio, interval]}"
    verdict = grade_by(checks, ODDS, *edits, language="r")
    assert verdict.unpassed == unpassed, verdict.only.message


@pytest.mark.parametrize(
    "given",
    [
        "breaks ~ wool * tension, d",
        "lm(breaks ~ wool * tension, d)",
        "breaks ~ interaction(wool, tension), d",
    ],
)
def test_levenes_test_takes_a_formula_or_a_model(grade_by, given):
    code = f"d <- warpbreaks\n\ncar::leveneTest({given})"
    check = "test: {kind: levene, of: breaks, by: [wool, tension], show: p_value}"
    assert grade_by(check, code, language="r").unpassed == {}


def test_a_mixture_may_be_fitted_and_then_asked_for_its_clusters(grade_by):
    code = f"""{WINE}from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture
model = GaussianMixture(3, random_state=1).fit(A)
groups = model.predict(A)
print("BIC", model.bic(A), "silhouette", silhouette_score(A, groups), "sizes", np.bincount(groups))"""
    checks = "fit: {model: mixture}\nshow: {metrics: [bic, silhouette, cluster_sizes]}"
    assert grade_by(checks, code).unpassed == {}


def test_a_model_of_counts_is_known_by_its_distribution(grade_by):
    code = """import numpy as np, statsmodels.api as sm
rng = np.random.default_rng(1)
x, size = sm.add_constant(rng.random(200)), rng.integers(1, 9, 200)
y = rng.negative_binomial(3, 1 / (1 + size * np.exp(x[:, 1])))
print("AIC", sm.GLM(y, x, sm.families.Poisson(), offset=np.log(size)).fit().aic)
print("AIC", sm.NegativeBinomial(y, x, exposure=size).fit(disp=0).aic)"""
    checks = "fit: {model: [Poisson, NegativeBinomial], parameters: {offset: true}}\nshow: {metrics: aic}"
    assert grade_by(checks, code).unpassed == {}
    assert grade_by(checks, code, (", exposure=size", "")).faults == {"missing_configuration"}


POLYNOMIAL = """set.seed(1)
d <- read.csv("curve.csv")
a <- head(d, 40); b <- tail(d, 20)

for (degree in c(1, 2, 6, 12))
  cat("test RMSE", sqrt(mean((predict(lm(y ~ poly(x, degree), a), b) - b$y)^2)), "\\n")"""


def test_a_polynomial_of_any_degree_is_of_its_rows(grade_by):
    x = np.random.default_rng(1).random(60)
    files = {"reference/data/curve.csv": pd.DataFrame({"x": x, "y": np.sin(90 * x)}).to_csv(index=False)}
    checks = "data: {set: curve}\nno_leak: true\ntrue_metrics: true"
    assert grade_by(checks, POLYNOMIAL, files=files, language="r").unpassed == {}
    on_all = ("head(d, 40)", "d"), ("test RMSE", "validation RMSE")
    assert grade_by(checks, POLYNOMIAL, *on_all, files=files, language="r").faults == {"train_test_overlap"}


LAGGED = """import numpy as np, pandas as pd
from sklearn.linear_model import Ridge
d = pd.DataFrame({"y": np.random.default_rng(1).normal(size=300).cumsum()})
d = d.assign(lag=d.y.shift(), mean=d.y.shift().rolling(7).mean()).dropna()

a, b = d[:200], d[200:]
print("test R2", Ridge().fit(a[["lag", "mean"]], a.y).score(b[["lag", "mean"]], b.y))"""


def test_a_moving_average_that_was_not_shifted_holds_the_response(grade_by):
    assert grade_by("no_leak: true", LAGGED).unpassed == {}
    assert grade_by("no_leak: true", LAGGED, ("shift().rolling", "rolling")).proved == {"target_leak"}


def test_components_of_a_scaled_pipeline_are_standardised_and_the_kept_shares_will_do(grade_by):
    code = f"""{WINE}from sklearn.cluster import KMeans
chain = make_pipeline(StandardScaler(), PCA(2))
KMeans(3, random_state=1).fit(chain.fit_transform(X))
print("variance", chain[-1].explained_variance_ratio_)"""
    assert (
        grade_by(
            "fit: {model: kmeans}\nstandardise: kmeans\nshow: {model: pca, metrics: variance_share}", code
        ).unpassed
        == {}
    )


def test_cluster_sizes_may_stand_as_a_list_in_a_table(grade_by):
    code = f"""{WINE}import pandas as pd
from sklearn.cluster import KMeans
sizes = [np.bincount(KMeans(k, random_state=1).fit_predict(X)).tolist() for k in (2, 3)]
pd.DataFrame({{"k": [2, 3], "sizes": sizes}})"""
    assert grade_by("show: {model: kmeans, k: 3, metrics: cluster_sizes}", code).unpassed == {}


def test_a_trees_limit_is_validated_though_it_does_not_grow_so_deep(grade_by):
    code = f"""{WINE}from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier as Tree
def score(depth):
    return np.mean([Tree(max_depth=depth).fit(A[i], a[i]).score(A[j], a[j]) for i, j in KFold(3).split(A)])
print("test accuracy", Tree(max_depth=max((2, 30), key=score)).fit(A, a).score(B, b))"""
    assert grade_by("choose: {model: tree, setting: depth, depth: [2, 30]}", code).unpassed == {}


@pytest.mark.parametrize(
    ("scale", "status"), [("y", "passed"), ("np.log(y)", "review")], ids=["as it is", "logarithm"]
)
def test_an_error_may_be_quoted_in_millions(grade_by, scale, status):
    x = np.random.default_rng(1).random(60)
    table = pd.DataFrame({"x": x, "y": 3 + x + np.sin(90 * x)})
    z = np.log(table.y) if status == "review" else table.y
    shown = f"{np.abs(z - np.polyval(np.polyfit(x, z, 1), x)).mean():.3f}".replace(".", ",")
    code = f"""import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
d = pd.read_csv("prices.csv"); X, y = d[["x"]], d.y
print("MAE", round(np.abs({scale} - LinearRegression().fit(X, {scale}).predict(X)).mean(), 3))"""
    files, prose = {"reference/data/prices.csv": table.to_csv(index=False)}, f"MAE {shown} juta rupiah."
    check = grade_by("runs: true\nclaims: true", code, files=files, prose=prose).check("claims")
    assert (check.status, bool(check.findings)) == (status, status == "review")


def test_code_that_did_not_run_is_not_accused_of_a_scaling_that_is_allowed(grade_by):
    code = f"""{WINE}import a_missing_package
Z = StandardScaler().fit_transform(a_missing_package.clean(X))
A, B, a, b = train_test_split(Z, y)
print(GaussianNB().fit(A, a).score(B, b))"""
    assert "preprocessing_leak" in grade_by("no_leak: true", code).faults
    assert "preprocessing_leak" not in grade_by("no_leak: {allow: scaling}", code).faults


TWO_SEARCHES = """
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
x, test_x, y, test_y = train_test_split(*make_classification(300, flip_y=0.1, random_state=0), random_state=0)
knn = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [3, 7, 15]})
tree = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": [1, 3, 5]})
print("kNN test accuracy:", knn.fit(x, y).score(test_x, test_y))
print("tree test accuracy:", tree.fit(x, y).score(test_x, test_y))
"""


def test_each_of_the_models_to_tune_is_judged_by_itself(grade_by):
    one = ('print("kNN', 'knn = KNeighborsClassifier()\nprint("kNN')
    check = "choose: {{model: classifier, at_least: {}}}".format
    assert grade_by(check(2), TWO_SEARCHES).only.status == "passed"
    assert grade_by(check(1), TWO_SEARCHES, one).only.status == "passed"
    verdict = grade_by(check(2), TWO_SEARCHES, one)
    assert verdict.only.status == "review" and "1 of the 2 models" in verdict.text


SWEPT = """
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier
X, y = make_classification(300, flip_y=0.1, random_state=0)
A, B, a, b = train_test_split(X, y, random_state=0)
tree = lambda depth=None: DecisionTreeClassifier(max_depth=depth, random_state=0)
"""
SWEEP = """
for depth in (1, 2, 3, 4):
    model = tree(depth)
    model.fit(A, a)
    print(depth, "test accuracy:", model.score(B, b))
"""
FINAL = '\nmodel = tree(2)\nmodel.fit(A, a)\nprint("test accuracy:", model.score(B, b))\n'
SEARCH = '\ncross_val_score(tree(2), A, a)\nGridSearchCV(tree(), {"max_depth": [1, 2, 3]}).fit(X, y)\n'


@pytest.mark.parametrize(
    ("steps", "faults"),
    [
        (SWEEP + SWEEP, set()),
        (SWEEP + FINAL + SWEEP, {"test_set_selection"}),
        (SEARCH + FINAL, {"test_set_selection"}),
        (SEARCH.replace("(X, y)", "(A, a)") + FINAL, set()),
    ],
)
def test_other_work_around_a_choice_by_the_test_rows_does_not_hide_it(grade_by, steps, faults):
    verdict = grade_by("no_leak: true", SWEPT + steps)
    assert (verdict.faults, verdict.proved) == (faults, set())


def test_other_folds_than_those_asked_for_are_a_wrong_split(grade_by):
    code = SWEPT + "print(cross_val_score(tree(2), X, y, cv=5).mean())"
    assert grade_by("cross_validation: {folds: 5}", code).unpassed == {}
    assert grade_by("cross_validation: {folds: 5}", code, ("cv=5", "cv=3")).proved == {"wrong_split"}


def test_a_count_under_its_own_label_is_a_shown_value(grade_by):
    code = SWEPT + 'print("kept:", (y == 1).sum(), "rows of", len(y), [*range(100, 200)])'
    count = "value: {name: rows kept, equals: 300}"
    assert grade_by(count, code, ('(y == 1).sum(), "rows of", ', "")).only.status == "passed"
    assert grade_by(count, code, ("len(y)", "len(A)")).only.status != "passed"


def test_the_top_rules_are_enough_where_the_rubric_asks_for_no_more(grade_by):
    bought = np.random.default_rng(1).random((90, 4)) < 0.6
    table = pd.DataFrame(bought.astype(int), columns=["tea", "jam", "egg", "oil"]).to_csv(index=False)
    code = """
import pandas as pd
from mlxtend.frequent_patterns import apriori, association_rules
frequent = apriori(pd.read_csv("baskets.csv").astype(bool), min_support=0.2, use_colnames=True)
rules = association_rules(frequent, min_threshold=0.55).sort_values("lift", ascending=False)
print(rules.head(3)[["antecedents", "consequents", "support", "confidence", "lift"]].to_string())
"""
    checks = "data: {set: baskets}\nrules: {support: 0.2, confidence: 0.55, top: 3}"
    files = {"reference/data/baskets.csv": table}
    assert grade_by(checks, code, files=files).unpassed == {}
    assert list(grade_by(checks, code, ("head", "tail"), files=files).unpassed) == ["rules"]
    assert list(grade_by(checks.replace(", top: 3", ""), code, files=files).unpassed) == ["rules"]


def test_a_single_fold_does_not_overturn_the_choice_by_the_mean(grade_by):
    code = (
        SWEPT
        + """
from sklearn.neighbors import KNeighborsClassifier
search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [3, 5, 9, 15, 21, 31]}, cv=6).fit(A, a)
folds = [search.cv_results_[f"split{n}_test_score"] for n in range(6)]
assert max(map(max, folds)) > max(fold[search.best_index_] for fold in folds)
print("k =", search.best_params_["n_neighbors"], "test accuracy:", search.score(B, b))
"""
    )
    prose = "Validasi silang memilih {} tetangga.".format
    assert not grade_by("runs: true\nclaims: true", code, prose=prose(9)).check("claims").findings
    assert grade_by("runs: true\nclaims: true", code, prose=prose(3)).check("claims").findings


def test_knn_may_name_the_imputer_of_another_model(grade_by):
    code = (
        SWEPT
        + """
from sklearn.impute import KNNImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
A[::7, 0] = B[::7, 0] = float("nan")
model = make_pipeline(KNNImputer(), LogisticRegression()).fit(A, a)
print("KNN test accuracy:", model.score(B, b))
"""
    )
    assert grade_by("true_metrics: true", code).unpassed == {}
    assert grade_by("true_metrics: true", code.replace("KNNImputer", "SimpleImputer")).unpassed


def test_a_lambda_may_be_chosen_by_the_one_standard_error_rule(grade_by):
    code = """
set.seed(1)
rows <- sample(32, 24)
x <- as.matrix(mtcars[, -1])
search <- glmnet::cv.glmnet(x[rows, ], mtcars$mpg[rows], nfolds = 4)
stopifnot(search$lambda.1se > search$lambda.min)
cat("test RMSE:", sqrt(mean((mtcars$mpg[-rows] - predict(search, x[-rows, ]))^2)))
"""
    check = "choose: {model: Lasso, setting: lambda}"
    assert grade_by(check, code, language="r").unpassed == {}
    assert grade_by(check, code, ("x[-rows, ])", "x[-rows, ], s = 3.21)"), language="r").unpassed


@pytest.mark.parametrize(
    ("prose", "is_doubted"),
    [
        ("BIC terkecil pada 3 komponen.", False),
        ("Kami memakai 7 komponen.", True),
        ("RMSE AR(7) 8,921.", False),
        ("RMSE AR(7) 8,129.", True),
    ],
)
def test_a_mixtures_components_and_a_models_order_in_the_text(grade_by, prose, is_doubted):
    code = """
import numpy as np
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture
scores = PCA(n_components=2).fit_transform(make_blobs(150, 4, random_state=0)[0])
for k in range(1, 5):
    print(k, "BIC", GaussianMixture(k, random_state=0).fit(scores).bic(scores))

print("RMSE AR:", np.sqrt(79.584).round(3))
"""
    verdict = grade_by("runs: true\nclaims: true", code, prose=f"Hasil dari model yang dibuat. {prose}")
    assert bool(verdict.check("claims").findings) == is_doubted


@pytest.mark.parametrize(("stated", "is_wrong"), [("12,500", False), ("33,785", True)])
def test_a_bare_statistic_in_indonesian_is_checked(grade_by, stated, is_wrong):
    code = "from scipy.stats import kruskal\nprint(kruskal(range(5), range(5, 10), range(10, 15)))"
    prose = f"Ketiga kelompok berbeda nyata (statistik {stated}), dengan nilai-p 0,0019."
    check = grade_by("runs: true\nclaims: true", code, prose=prose).check("claims")
    assert check.status == ("review" if is_wrong else "passed")


def test_a_forecast_in_sample_is_not_hidden_by_a_sound_one_of_its_family(grade_by):
    code = """
import numpy as np
from statsmodels.tsa.api import ARIMA
y = 50 + np.random.default_rng(0).normal(size=120).cumsum()
error = lambda model: np.abs(model.fit().predict(start=108, end=119) - y[108:]).mean()
print("MAE AR:", error(ARIMA(y[:108], order=(2, 0, 0))))
print("MAE ARIMA:", error(ARIMA(y[:108], order=(1, 1, 1))))
"""
    assert grade_by("time_split: {test: 12}", code).unpassed == {}
    verdict = grade_by("time_split: {test: 12}", code, ("y[:108], order=(1", "y, order=(1"))
    assert (verdict.faults, verdict.proved) == ({"train_test_overlap"}, set())


@pytest.mark.parametrize("sentence", ["The better model is {}.", "Model yang lebih baik adalah {}."])
def test_the_better_of_two_is_a_named_winner(grade_by, sentence):
    code = """
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
A, B, a, b = train_test_split(*load_wine(return_X_y=True), random_state=0)
print("Naive Bayes test accuracy:", GaussianNB().fit(A, a).score(B, b))
print("SVM test accuracy:", SVC().fit(A, a).score(B, b))
"""
    checks = "fit: {model: [naive_bayes, svm]}\nbest: {by: any}"
    assert grade_by(checks, code, prose=sentence.format("Naive Bayes")).check("best").status == "passed"
    wrong = grade_by(checks, code, prose=sentence.format("SVM")).check("best")
    assert (wrong.status, wrong.suggested_points) == ("review", 0)


POLYNOMIALS = """
import numpy as np
draws = np.random.default_rng(0)
x = draws.random(120)
y = np.sin(6 * x) + draws.normal(0, 0.2, 120)
def error(degree, fit, held):
    return np.mean((y[held] - np.polyval(np.polyfit(x[fit], y[fit], degree), x[held])) ** 2)
train, test = np.arange(90), np.arange(90, 120)

folds = np.array_split(train, 5)
scores = {d: np.mean([error(d, np.setdiff1d(train, f), f) for f in folds]) for d in range(1, 6)}

print("test MSE", round(error(min(scores, key=scores.get), train, test), 5))
"""


@pytest.mark.parametrize("call", ["np.polyval({}, x[held])", "np.poly1d({})(x[held])"])
def test_numpys_polynomials_are_validated_and_tested(grade_by, call):
    fit = "np.polyfit(x[fit], y[fit], degree)"
    edit = (f"np.polyval({fit}, x[held])", call.format(fit))
    checks = "cross_validation: {folds: 5}\nchoose: {model: linear, setting: degree}\ntrue_metrics: true"
    assert grade_by(checks, POLYNOMIALS, edit).unpassed == {}


def test_a_choice_by_the_test_rows_is_named_where_folds_are_asked(grade_by):
    edit = ("np.mean([error(d, np.setdiff1d(train, f), f) for f in folds])", "error(d, train, test)")
    verdict = grade_by("cross_validation: {}", POLYNOMIALS, edit)
    assert (verdict.faults - verdict.proved, verdict.proved) == (
        {"test_set_selection"},
        {"missing_configuration"},
    )


@pytest.mark.parametrize("label", ["accuracy before PCA:", "test accuracy 17 features:"])
def test_a_label_may_name_a_step_or_count_something(grade_by, label):
    code = f"{WINE}print({label!r}, GaussianNB().fit(A, a).score(B, b))"
    assert grade_by("true_metrics: true", code).unpassed == {}


def test_a_score_that_is_rounded_to_one_digit_is_not_called_absent(grade_by):
    code = f"{WINE}hits = GaussianNB().fit(A, a).predict(B[:10]) == b[:10]\n\nprint(round(hits.mean(), 2))"
    assert grade_by("fit: {model: naive_bayes}\nshow: {metrics: accuracy, rows: test}", code).proved == set()


def test_the_importances_of_a_shallow_tree_may_be_mostly_zero(grade_by):
    code = f"""{WINE}from sklearn.tree import DecisionTreeClassifier
print(DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y).feature_importances_.round(3).tolist())"""
    assert grade_by("fit: {model: tree}\nshow: {metrics: importance}", code).unpassed == {}


TABLE = "a,b,c,y\n" + "\n".join(
    f"{a:.3f},{b:.3f},{c:.3f},{int(a + d > 0)}"
    for a, b, c, d in np.random.default_rng(0).normal(size=(90, 4))
)
STUDY = {"reference/data/study.csv": TABLE}
LOADED = """
import numpy as np, pandas as pd
from sklearn.cluster import KMeans
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
study = pd.read_csv("study.csv")
X, y = study[["a", "b", "c"]].to_numpy(), study.y.to_numpy()

"""


def test_rows_are_followed_through_a_projection_by_hand(grade_by):
    code = f"{LOADED}scores = X @ np.linalg.svd(X)[2][:2].T\nKMeans(2, random_state=0).fit(scores)"
    checks = "data: {set: study, response: y}\nno_leak: true"
    assert grade_by(checks, code, files=STUDY).unpassed == {}
    assert grade_by(checks, code, ('"c"]]', '"c", "y"]]'), files=STUDY).faults == {"target_leak"}


def test_a_model_that_is_only_cross_validated_is_judged_beside_a_fitted_one(grade_by):
    folded = "cross_val_score(make_pipeline(StandardScaler(), KNeighborsClassifier()), X, y)"
    checks, code = (
        "fit: {model: [knn, naive_bayes]}\nstandardise: knn",
        f"{LOADED}GaussianNB().fit(X, y)\n{folded}",
    )
    assert grade_by(checks, code, files=STUDY).unpassed == {}
    assert grade_by(checks, code, ("StandardScaler(), KN", "KN"), files=STUDY).faults == {"missing_scaling"}


def test_folds_by_hand_are_kept_apart_for_each_set_of_features(grade_by):
    code = f"""{LOADED}for k in (1, 2, 3):
    fits = ((KNeighborsClassifier(7).fit(X[i, :k], y[i]), j) for i, j in KFold(4).split(X))
    print("k", k, "CV accuracy", np.mean([(fit.predict(X[j, :k]) == y[j]).mean() for fit, j in fits]))"""
    assert grade_by("true_metrics: true", code, files=STUDY).unpassed == {}


def test_a_selection_on_two_files_together_is_suggested_as_a_leak(grade_by):
    code = f"""{LOADED}held = pd.read_csv("held.csv")
both = pd.concat([study, held], ignore_index=True)
kept = list(SelectKBest(k=2).fit(both[["a", "b", "c"]], both.y).get_feature_names_out())

print("test accuracy", GaussianNB().fit(study[kept], study.y).score(held[kept], held.y))"""
    header, *rows = TABLE.splitlines()
    parts = {"study": rows[:60], "held": rows[60:]}
    files = {f"reference/data/{name}.csv": "\n".join([header, *own]) for name, own in parts.items()}
    assert grade_by("no_leak: true", code, files=files).faults == {"preprocessing_leak"}
    alone = ('both[["a", "b", "c"]], both.y', 'study[["a", "b", "c"]], study.y')
    assert grade_by("no_leak: true", code, alone, files=files).unpassed == {}


def test_a_line_through_two_classes_is_no_logistic_regression(grade_by):
    verdict = grade_by("fit: {model: logistic}", f"{LOADED}logit = LinearRegression().fit(X, y)", files=STUDY)
    assert verdict.faults == {"missing_configuration"}


def test_an_odds_ratio_needs_its_own_interval(grade_by):
    code = f"""{LOADED}from statsmodels.formula.api import logit
fit = logit("y ~ a + b", study).fit(disp=0)
print(np.exp(fit.params), np.exp(fit.conf_int()))"""
    checks = "coefficient: {of: a, show: [odds_ratio, interval]}"
    assert grade_by(checks, code, files=STUDY).unpassed == {}
    verdict = grade_by(checks, code, ("np.exp(fit.conf_int())", "fit.conf_int()"), files=STUDY)
    assert (verdict.faults, verdict.proved) == ({"wrong_metric"}, set())


def test_small_images_keep_their_rows_and_a_loss_curve_is_known(grade_by):
    code = """
import matplotlib.pyplot as plt
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
digits = load_digits()
A, B, a, b = train_test_split(digits.images / 16, digits.target, test_size=0.2, random_state=0)
net = MLPClassifier(8, max_iter=5, random_state=0).fit(A.reshape(-1, 64), a)
print("test accuracy", net.score(B.reshape(-1, 64), b))
plt.plot(net.loss_curve_)"""
    checks = "split: {train: 80%}\nno_leak: true\nplot: loss_curve"
    assert grade_by(checks, code).unpassed == {}
    assert grade_by(checks, code, ("plt.plot(net.loss_curve_)", "plt.hist(a)")).proved == {"missing_figure"}
