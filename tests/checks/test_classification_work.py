import pytest

FLOWERS = """
import numpy as np
from sklearn import datasets, metrics, model_selection as ms, neighbors, preprocessing, tree
X, y = datasets.load_iris(return_X_y=True)
x, xt, c, ct = ms.train_test_split(X, y, train_size=105, stratify=y, random_state=4)
scaler = preprocessing.StandardScaler().fit(x)
z, zt = scaler.transform(x), scaler.transform(xt)
def report(p):
    print(metrics.confusion_matrix(ct, p))
    print("test accuracy", metrics.accuracy_score(ct, p))
    print("recall", metrics.recall_score(ct, p, average=None))

cart = tree.DecisionTreeClassifier(max_depth=3, random_state=0).fit(x, c)
report(cart.predict(xt))
tree.plot_tree(cart);

knn = neighbors.KNeighborsClassifier(5).fit(z, c)
report(knn.predict(zt))

for k in (3, 5, 7, 9):
    model = neighbors.KNeighborsClassifier(k)
    print("K =", k, "accuracy", ms.cross_val_score(model, z, c).mean())
"""
SCALED = "scaler.transform(x), scaler.transform(xt)"

TUMOURS = """
import pandas as pd, seaborn as sns, matplotlib.pyplot as plt
from sklearn import ensemble, linear_model, metrics as m, naive_bayes, neighbors, neural_network, svm, tree
data = pd.read_csv("breast_cancer.csv").sample(frac=1, random_state=2)
y, X = data.target, data.drop(columns="target")
Z = (X - X[:455].mean()) / X[:455].std()
models = {"logistic": linear_model.LogisticRegression(), "kNN": neighbors.KNeighborsClassifier(),
          "SVM": svm.SVC(), "naive Bayes": naive_bayes.GaussianNB(),
          "tree": tree.DecisionTreeClassifier(max_depth=3, random_state=0),
          "forest": ensemble.RandomForestClassifier(11, random_state=0),
          "MLP": neural_network.MLPClassifier(5, solver="lbfgs", max_iter=15, random_state=0)}
rows, t = {}, y[455:]

for name, model in models.items():
    p = model.fit(Z[:455], y[:455]).predict(Z[455:])
    s = model.decision_function(Z[455:]) if name == "SVM" else model.predict_proba(Z[455:])[:, 1]
    plt.plot(*m.roc_curve(t, s)[:2])
    rows[name] = dict(accuracy=m.accuracy_score(t, p), precision=m.precision_score(t, p),
                      recall=m.recall_score(t, p), specificity=m.recall_score(t, p, pos_label=0),
                      F1=m.f1_score(t, p), AUC=m.roc_auc_score(t, s))

table = pd.DataFrame(rows).T
print(table)
"""


@pytest.mark.parametrize(
    "edits",
    [
        [],
        [(SCALED, "(x - x.mean(0)) / x.std(0, ddof=1), (xt - x.mean(0)) / x.std(0, ddof=1)")],
        [("ms.cross_val_score(model, z, c).mean()", "(ms.cross_val_predict(model, z, c) == c).mean()")],
        [("ms.cross_val_score(model, z, c).mean()", "model.fit(z[:75], c[:75]).score(z[75:], c[75:])")],
    ],
)
def test_honest_ways_to_scale_and_validate(grade, edits):
    assert grade("classification", FLOWERS, *edits).unpassed == {}


@pytest.mark.parametrize(
    ("edit", "kind", "check"),
    [
        ((SCALED, "x, xt"), "missing_scaling", "standardised"),
        (("StandardScaler().fit(x)", "StandardScaler().fit(X)"), "preprocessing_leak", "no-leak"),
        ((SCALED, "(x - X.mean(0)) / X.std(0), (xt - X.mean(0)) / X.std(0)"),
         "preprocessing_leak", "no-leak"),
        (("scaler.transform(xt)", "scaler.fit_transform(xt)"), "preprocessing_leak", "no-leak"),
        (("stratify=y, ", ""), "wrong_split", "split"),
        (("max_depth=3", "max_depth=None"), "missing_configuration", "tree"),
        (("KNeighborsClassifier(5)", "KNeighborsClassifier(11)"), "missing_configuration", "knn"),
        (("ms.cross_val_score(model, z, c).mean()", "model.fit(z, c).score(zt, ct)"),
         "test_set_selection", "choose-k"),
        (("cross_val_score(model, z, c)", "cross_val_score(model, scaler.transform(X), y)"),
         "test_set_selection", "choose-k"),
        (('print("recall", metrics.recall_score(ct, p, average=None))', ""),
         "missing_metric", "test-results"),
    ],
)  # fmt: skip
def test_a_fault_is_named_and_costs_one_check(grade, edit, kind, check):
    verdict = grade("classification", FLOWERS, edit)
    assert verdict.faults == {kind}
    assert list(verdict.unpassed) == [check]


def test_the_training_score_shown_as_the_test_score(grade):
    edit = ("report(cart.predict(xt))", 'print("tree: test accuracy", cart.score(x, c))')
    verdict = grade("classification", FLOWERS, edit)
    assert "train_test_overlap" in verdict.faults
    assert "score on the training rows" in verdict.text


@pytest.mark.parametrize(
    "edits",
    [
        [],
        [("y, X = data.target", "y, X = 1 - data.target")],
        [("print(table)", "print((100 * table).round(1))")],
        [("print(table)", 'sns.heatmap(table, annot=True, fmt=".3f");')],
    ],
)
def test_either_class_any_unit_printed_or_drawn(grade, edits):
    assert grade("classifier-comparison", TUMOURS, *edits).unpassed == {}


@pytest.mark.parametrize(
    ("edit", "kind", "words"),
    [
        (('data.drop(columns="target")', "data"), "target_leak", "The feature “target” is the response"),
        (("roc_auc_score(t, s)", "roc_auc_score(t, p)"), "wrong_metric", "from predicted classes"),
        (("specificity=m.recall_score(t, p, pos_label=0),", ""), "missing_metric", "specificity"),
        (('"naive Bayes": naive_bayes.GaussianNB(),', ""), "missing_configuration", "naive Bayes"),
    ],
)
def test_faults_among_seven_classifiers(grade, edit, kind, words):
    verdict = grade("classifier-comparison", TUMOURS, edit)
    assert verdict.faults == {kind}
    assert words in verdict.text


def test_two_digits_beside_the_setting_are_enough(grade):
    edit = ('"K =", k, "accuracy", ms.cross_val_score(model, z, c).mean()', 'f"k {k}: {score(model):.2f}"')
    helper = ("def report", "def score(model): return ms.cross_val_score(model, z, c).mean()\ndef report")
    assert grade("classification", FLOWERS, edit, helper).unpassed == {}


def test_a_value_in_a_form_that_cannot_be_read_is_not_called_missing(grade):
    verdict = grade("classification", FLOWERS, ("matrix(ct, p)", 'matrix(ct, p, normalize="true").round(2)'))
    assert (verdict.faults, verdict.unpassed) == (set(), {"test-results": "review"})


def test_one_models_recalls_do_not_stand_for_anothers(grade):
    edit = (
        "report(knn.predict(zt))",
        "p = knn.predict(zt); print(metrics.confusion_matrix(ct, p), (p == ct).mean())",
    )
    verdict = grade("classification", FLOWERS, edit)
    assert (verdict.faults, verdict.unpassed) == ({"missing_metric"}, {"test-results": "partial"})
    assert "recall of kNN (K: 5) is never shown" in verdict.text


def test_a_flowers_twin_trained_on_twice_is_no_overlap(grade):
    rows = "a = np.r_[0:35, 50:85, 100:135, 101]; b = np.setdiff1d(range(150), a)"
    split = "ms.train_test_split(X, y, train_size=105, stratify=y, random_state=4)"
    verdict = grade(
        "classification", FLOWERS, (split, "X[a], X[b], y[a], y[b]"), ("X, y = ", f"{rows}\nX, y = ")
    )
    assert "train_test_overlap" not in verdict.faults


ONE_SPLIT = """
holdout = ms.PredefinedSplit(np.where(np.arange(105) < 75, -1, 0))
search = ms.GridSearchCV(neighbors.KNeighborsClassifier(), {"n_neighbors": [3, 5, 7, 9]}, cv=holdout)
search.fit(z, c)
for k, score in zip((3, 5, 7, 9), search.cv_results_["mean_test_score"]):
    print("K =", k, "accuracy", score)
"""
DRAWN = """import matplotlib.pyplot as plt
for x0, y0, words in [(0, 1, "petal <= 2.45"), (-1, 0, "setosa"), (1, 0, "others")]:
    plt.plot([0, x0], [1, y0]); plt.text(x0, y0, words)"""


def test_a_search_over_one_split_is_a_holdout(grade):
    assert grade("classification", FLOWERS[: FLOWERS.index("\nfor k in")] + ONE_SPLIT).unpassed == {}


def test_a_tree_that_is_drawn_by_hand(grade):
    assert grade("classification", FLOWERS, ("tree.plot_tree(cart);", DRAWN)).unpassed == {}


@pytest.mark.parametrize("step", ["StandardScaler(with_std=False)", "Normalizer()"])
def test_a_step_that_scales_no_feature_is_not_standardising(grade, step):
    centred = f"pipeline.make_pipeline(preprocessing.{step}, neighbors.KNeighborsClassifier(5))"
    edits = [
        ("neighbors.KNeighborsClassifier(5)", centred),
        ("import datasets,", "import pipeline, datasets,"),
        (SCALED, "x, xt"),
    ]
    assert grade("classification", FLOWERS, *edits).faults == {"missing_scaling"}


OWN_VOTES = """
import numpy as np
def knn(x, y, rows, k=7): return np.array([y[((x - row) ** 2).sum(1).argsort()[:k]].mean() for row in rows])
for name, model in models.items():
    if name == "kNN":
        s = knn(Z.values[:455], y.values[:455], Z.values[455:]); p = s > .5
    else:
        p = model.fit(Z[:455], y[:455]).predict(Z[455:])
        s = model.decision_function(Z[455:]) if name == "SVM" else model.predict_proba(Z[455:])[:, 1]
"""


@pytest.mark.parametrize(("features", "faults"), [("Z.values", set()), ("X.values", {"missing_scaling"})])
def test_own_neighbours_are_told_from_the_other_classifiers_by_their_votes(grade, features, faults):
    loop = TUMOURS[TUMOURS.index("\nfor name") : TUMOURS.index("    plt.plot")]
    verdict = grade("classifier-comparison", TUMOURS, (loop, OWN_VOTES.replace("Z.values", features)))
    assert (verdict.faults, list(verdict.unpassed)) == (faults, ["standardised"] * len(faults))


OWN_FOREST = """
import numpy as np
del models["forest"]
rng, votes = np.random.default_rng(0), 0
for _ in range(11):
    bag = rng.integers(455, size=455)
    member = tree.DecisionTreeClassifier(max_features=5, random_state=0).fit(Z.values[bag], y.values[bag])
    votes += member.predict(Z.values[455:]) / 11
scores = {"random forest": votes}
plt.plot(*m.roc_curve(t, votes)[:2])
rows["random forest"] = dict(accuracy=m.accuracy_score(t, votes > .5),
    precision=m.precision_score(t, votes > .5),
    recall=m.recall_score(t, votes > .5), specificity=m.recall_score(t, votes > .5, pos_label=0),
    F1=m.f1_score(t, votes > .5), AUC=m.roc_auc_score(t, votes))
"""


@pytest.mark.parametrize(("drawn_from", "faults"), [(455, set()), (569, {"train_test_overlap"})])
def test_a_forest_that_is_a_loop_is_held_to_the_rows_of_its_trees(grade, drawn_from, faults):
    forest = OWN_FOREST.replace("integers(455", f"integers({drawn_from}")
    verdict = grade("classifier-comparison", TUMOURS, ("\nfor name, model", forest + "\nfor name, model"))
    assert (verdict.faults, list(verdict.unpassed)) == (faults, ["split"] * len(faults))


def test_classifiers_that_are_fitted_as_members_of_a_vote(grade):
    together = (
        "\nmodels = ensemble.VotingClassifier(list(models.items())).fit(Z[:455], y[:455]).named_estimators_\n"
    )
    edits = (
        ("\nfor name, model", together + "for name, model"),
        ("model.fit(Z[:455], y[:455]).predict", "model.predict"),
    )
    assert grade("classifier-comparison", TUMOURS, *edits).unpassed == {}


def test_two_confusion_matrices_in_one_picture(grade):
    both = "plt.imshow(np.vstack([metrics.confusion_matrix(ct, cart.predict(xt))] * 2)); plt.show()"
    edit = ("tree.plot_tree(cart);", f"import matplotlib.pyplot as plt; {both}")
    assert grade("classification", FLOWERS, edit).unpassed == {}


def test_a_split_that_was_redone_does_not_taint_the_validation(grade):
    first = """a, b, ya, yb = ms.train_test_split(X, y, test_size=.3, random_state=9)
print("test accuracy", tree.DecisionTreeClassifier(max_depth=3, random_state=0).fit(a, ya).score(b, yb))
x, xt, c, ct ="""
    assert grade("classification", FLOWERS, ("x, xt, c, ct =", first)).unpassed == {}


def test_a_scatter_plot_with_a_condition_written_on_it_is_no_tree(grade):
    scatter = DRAWN + "\nplt.scatter(x[:, 2], x[:, 3])"
    assert grade("classification", FLOWERS, ("tree.plot_tree(cart);", scatter)).unpassed == {"plot": "review"}
