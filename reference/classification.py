"""A classification tree and k nearest neighbours on iris, with K validated inside the training rows."""

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from grader import metrics
from grader.course.expected import Value
from grader.metrics import Array
from grader.terms import Family, Settings

from .common import read_table, split_each_class, standardise
from .r_trees import classification_tree

VARIANTS = ("course", "scikit-learn")  # rpart and a holdout; a tree with no least leaf, and five folds
SEEDS = 100


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    split_seed, validation_seed = (123, 456) if seed is None else (seed, seed + 1)
    flowers = read_table("iris.csv")
    x, y = flowers.drop(columns="Species").to_numpy(), flowers["Species"].to_numpy(str)
    train, test = split_each_class(y, 35, split_seed)

    if variant == "course":
        tree = classification_tree(x[train], y[train], depth=3)
        folds = [split_each_class(y[train], 25, validation_seed)]
    else:
        tree = DecisionTreeClassifier(max_depth=3, random_state=split_seed).fit(x[train], y[train])
        folds = list(StratifiedKFold(5).split(x[train], y[train]))

    values = score("tree", {}, y[test], tree.predict(x[test]))
    values += score("knn", {"k": 5}, y[test], neighbours(5, x[train], y[train], x[test]))
    for k in [3, 5, 7, 9]:
        accuracy = validate(k, x[train], y[train], folds)
        values.append(Value("accuracy", (accuracy,), "knn", {"k": k}, "validation"))
    return values


def neighbours(k: int, x: Array, y: Array, new: Array) -> Array:
    model = KNeighborsClassifier(k).fit(standardise(x, by=x), y)
    return np.asarray(model.predict(standardise(new, by=x)))


def validate(k: int, x: Array, y: Array, folds: list[tuple[Array, Array]]) -> float:
    scores = [metrics.accuracy(y[out], neighbours(k, x[inside], y[inside], x[out])) for inside, out in folds]
    return float(np.mean(scores))


def score(model: Family, settings: Settings, actual: Array, predicted: Array) -> list[Value]:
    matrix = metrics.confusion_matrix(actual, predicted)
    return [
        Value("confusion_matrix", tuple(matrix.ravel()), model, settings, "test"),
        Value("accuracy", (metrics.accuracy(actual, predicted),), model, settings, "test"),
        Value("recall", tuple(metrics.class_rates(matrix)["recall"]), model, settings, "test"),
    ]
