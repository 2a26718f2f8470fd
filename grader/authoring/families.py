"""Which values and settings each family of models has."""

from grader.checks.matching import ERRORS, RATES

CLUSTERERS = {"kmeans", "hierarchical", "dbscan"}
UNSUPERVISED = CLUSTERERS | {"pca", "rules"}

OF_CLASSES = RATES | {"confusion_matrix"}
_OF_CLUSTERS = {"cluster_sizes", "cluster_means", "clusters", "silhouette", "wss"}
_OF_PREDICTIONS = ERRORS | OF_CLASSES | {"importance"}
_METRICS = {
    "linear": ERRORS | {"intercept", "slope", "prediction_interval", "importance"},
    "logistic": OF_CLASSES | {"importance"},
    "naive_bayes": OF_CLASSES | {"importance"},
    "boosting": _OF_PREDICTIONS | {"trees"},
    "kmeans": _OF_CLUSTERS,
    "hierarchical": _OF_CLUSTERS,
    "dbscan": _OF_CLUSTERS | {"noise_points"},
    "pca": {"variance_share"},
    "rules": set(),  # a `rules` check asks for support, confidence and lift
    "other": _OF_PREDICTIONS | _OF_CLUSTERS,
}

# The settings that define a lab's model, and then those that a rubric may ask for too.
MAIN_SETTINGS = {
    "knn": ("k",), "svm": ("kernel",), "forest": ("trees",), "bagging": ("trees",),
    "boosting": ("rate", "trees"), "network": ("neurons", "iterations"), "kmeans": ("k",),
    "hierarchical": ("linkage", "k"), "dbscan": ("radius", "min_points"),
}  # fmt: skip
_TREE = ("depth", "leaves")
_OTHER_SETTINGS = {
    "tree": _TREE, "forest": _TREE, "bagging": _TREE, "boosting": _TREE, "network": ("layers", "rate"),
    "logistic": ("iterations",), "kmeans": ("starts", "iterations"), "pca": ("components",),
}  # fmt: skip


def metrics_of(family: str) -> set[str]:
    return set(_METRICS.get(family, _OF_PREDICTIONS))


def settings_of(family: str) -> tuple[str, ...]:
    return (*MAIN_SETTINGS.get(family, ()), *_OTHER_SETTINGS.get(family, ()))


def rows_of(family: str) -> set[str]:
    if family in UNSUPERVISED:
        return set()
    return {"train", "test", "validation"} | ({"oob"} if family in ("forest", "bagging") else set())
