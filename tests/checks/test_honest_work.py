"""Unusual but honest ways to do what was asked. Each passes or goes to a person, and none loses points."""

import pytest

SAMPLES = """
import numpy as np, pandas as pd
from scipy import stats
data = pd.read_csv("synthetic_students.csv").dropna()
a, b = data.ipk[data.bekerja == "ya"], data.ipk[data.bekerja == "tidak"]
"""
CLASSES = """
import numpy as np, matplotlib.pyplot as plt
from sklearn import datasets, ensemble, linear_model as lm, metrics, model_selection as ms, neighbors, tree
X, y = datasets.load_breast_cancer(return_X_y=True)
x, xt, y_, yt = ms.train_test_split(X, y, test_size=.3, random_state=1)
"""
LOGISTIC = CLASSES + '\nmodel = lm.LogisticRegression(solver="liblinear").fit(x, y_)\np = model.predict(xt)\n'

HONEST = {
    "a two-sided p-value is halved": (
        "test: {kind: t_test, sides: 1, show: p_value}",
        SAMPLES + '\nt, p = stats.ttest_ind(a[:20], b[:20])\nprint("t", t, "one-sided p", p / 2)',
    ),
    "the null value is subtracted first": (
        "test: {kind: t_test, null_value: 3, show: p_value}",
        SAMPLES + "\nprint(stats.ttest_1samp(data.ipk - 3, 0))",
    ),
    "the classes are weighted row by row": (
        "balance: true",
        LOGISTIC.replace("fit(x, y_)", "fit(x, y_, sample_weight=np.where(y_, 1, 1.7))") + "print(p.mean())",
    ),
    "a baseline stands beside the resampled model": (
        "balance: true",
        CLASSES
        + """
from sklearn.dummy import DummyClassifier
print("baseline accuracy", DummyClassifier().fit(x, y_).score(xt, yt))
even = np.r_[np.flatnonzero(y_ == 0), np.flatnonzero(y_ == 1)[: (y_ == 0).sum()]]
print("tree accuracy", tree.DecisionTreeClassifier(random_state=0).fit(x[even], y_[even]).score(xt, yt))
""",
    ),
    "a further model has other folds": (
        "fit: {model: knn}\ncross_validation: {folds: 5}",
        CLASSES
        + """
print(ms.cross_val_score(neighbors.KNeighborsClassifier(), X, y, cv=5).mean())
print(ms.cross_val_score(tree.DecisionTreeClassifier(), X, y, cv=3).mean())
""",
    ),
    "the folds are cut by hand": (
        "cross_validation: {folds: 5}",
        CLASSES
        + """
scores = []
for fold in np.array_split(np.arange(len(X)), 5):
    model = neighbors.KNeighborsClassifier().fit(np.delete(X, fold, 0), np.delete(y, fold))
    scores.append((model.predict(X[fold]) == y[fold]).mean())
print("CV accuracy", np.mean(scores))
""",
    ),
    "the scores are drawn as bars": (
        "fit: {model: logistic}\nshow: {metrics: [accuracy, f1], rows: test}",
        LOGISTIC + 'plt.bar(["accuracy", "F1"], [metrics.accuracy_score(yt, p), metrics.f1_score(yt, p)]);',
    ),
    "the accuracy is given as two counts": (
        "fit: {model: logistic}\nshow: {metrics: accuracy, rows: test}",
        LOGISTIC + 'print(f"{(p == yt).sum()} of {len(yt)} right")',
    ),
    "a target is printed where a model is absent": (
        "fit: {model: [logistic, knn], at_least: 1}\nshow: {metrics: accuracy, rows: test}",
        LOGISTIC + 'print("accuracy", model.score(xt, yt))\nprint("accuracy in the paper: 0.9123")',
    ),
    "the features are divided by their greatest values": (
        "fit: {model: knn}\nscale: knn",
        CLASSES
        + "\ntop = x.max(0)\nprint(neighbors.KNeighborsClassifier().fit(x / top, y_).score(xt / top, yt))",
    ),
    "the distance does the scaling": (
        "fit: {model: knn}\nscale: knn",
        CLASSES
        + """
model = neighbors.KNeighborsClassifier(metric="seuclidean", metric_params={"V": x.var(0)})
print(model.fit(x, y_).score(xt, yt))
""",
    ),
    "a figure is drawn by an unknown library": (
        "plot: histogram",
        """
from IPython.display import display
display({"application/vnd.plotly.v1+json": {"data": [{"type": "histogram", "x": [1, 2, 2]}]}}, raw=True)
""",
    ),
    "a setting is chosen out of bag, and every test score is listed": (
        "split: {}\nfit: {model: forest}\nchoose: {model: forest, setting: trees}",
        CLASSES
        + """
Forest = ensemble.RandomForestClassifier
forests = [Forest(n, oob_score=True, random_state=0).fit(x, y_) for n in (15, 20, 30)]
for forest in forests:
    print(forest.n_estimators, "OOB", forest.oob_score_, "test accuracy", forest.score(xt, yt))
print("chosen", max(forests, key=lambda forest: forest.oob_score_).n_estimators)
""",
    ),
}


@pytest.mark.parametrize("way", HONEST)
def test_no_points_are_lost(grade_by, way):
    verdict = grade_by(*HONEST[way])
    assert set(verdict.unpassed.values()) <= {"review"}, verdict.text
    assert verdict.proved == set()


def test_a_small_count_may_be_stated_in_the_prose(grade_by):
    verdict = grade_by("value: {name: clusters, equals: 3}", "print('done')", prose="There are 3 clusters.")
    assert (verdict.only.status, verdict.only.suggested_points) == ("review", 10)
