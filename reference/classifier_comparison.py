"""Seven classifiers on the Wisconsin diagnostic breast cancer data."""

from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from grader import metrics
from grader.course.expected import Value
from grader.terms import Family

from .common import read_table, split, standardise
from .r_trees import LIMITS

VARIANTS = ("course", "r-defaults")
SEEDS = 20
CLASSES = ["malignant", "benign"]  # `target` 0 and 1


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    seed = 123 if seed is None else seed
    tumours = read_table("breast_cancer.csv")
    x, y = tumours.drop(columns="target").to_numpy(), tumours["target"].to_numpy()
    train, test = split(569, 455, seed)
    x = standardise(x, by=x[train])  # kNN, SVM and the perceptron need it, and it harms none of the others

    values = []
    for family, model in classifiers(seed, variant).items():
        predicted = model.fit(x[train], y[train]).predict(x[test])
        score = model.decision_function(x[test]) if family == "svm" else model.predict_proba(x[test])[:, 1]
        values.append(Value("accuracy", (metrics.accuracy(y[test], predicted),), family, rows="test"))
        for name, rates in metrics.class_rates(metrics.confusion_matrix(y[test], predicted)).items():
            for positive, rate in zip(CLASSES, rates, strict=True):
                values.append(Value(name, (rate,), family, rows="test", of=positive))
        values.append(Value("auc", (metrics.auc(y[test] == 1, score),), family, rows="test"))
    return values


def classifiers(seed: int, variant: str) -> dict[Family, Any]:
    models: dict[Family, Any] = {
        "logistic": LogisticRegression(max_iter=1000),
        "knn": KNeighborsClassifier(5),
        "svm": SVC(),
        "naive_bayes": GaussianNB(),
        "tree": DecisionTreeClassifier(random_state=seed),
        "forest": RandomForestClassifier(random_state=seed),
        "network": MLPClassifier(max_iter=500, random_state=seed),
    }
    if variant == "r-defaults":
        models["logistic"].set_params(C=1e9)  # `glm` has no penalty
        models["tree"].set_params(**LIMITS)
        models["network"].set_params(hidden_layer_sizes=[5], activation="logistic", solver="lbfgs")
    return models
