"""What a scikit-learn estimator is, how it was set up and what it learnt, in the grader's terms.

Classes are told by name, so that nothing is imported, and xgboost's and LightGBM's wrappers fit in too.
"""

from collections.abc import Iterator
from functools import cache, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from ..kit import numbers
from ..randomness import Source

_FAMILIES = {
    "linear": "LinearRegression",
    "logistic": "LogisticRegression LogisticRegressionCV",
    "knn": "KNeighborsClassifier KNeighborsRegressor",
    "svm": "BaseLibSVM LinearSVC LinearSVR",
    "naive_bayes": "_BaseNB",
    "tree": "BaseDecisionTree",
    "forest": "BaseForest XGBRFClassifier XGBRFRegressor",
    "bagging": "BaseBagging",
    "boosting": "BaseGradientBoosting BaseHistGradientBoosting BaseWeightBoosting XGBModel LGBMModel",
    "network": "BaseMultilayerPerceptron",
    "kmeans": "KMeans MiniBatchKMeans",
    "hierarchical": "AgglomerativeClustering",
    "dbscan": "DBSCAN",
    "mixture": "BaseMixture",
    "pca": "PCA IncrementalPCA",
    "other": "IsolationForest RandomTreesEmbedding FeatureAgglomeration",
}
_FAMILY_OF = {name: family for family, names in _FAMILIES.items() for name in names.split()}

_TREE = {"depth": "max_depth", "leaves": "max_leaf_nodes"}
_SETTINGS = {  # the grader's name, and the parameters that may hold it
    "knn": {"k": "n_neighbors"},
    "svm": {"kernel": "kernel"},
    "tree": _TREE,
    "forest": {"trees": "n_estimators", **_TREE},
    "bagging": {"trees": "n_estimators", **_TREE},
    "boosting": {
        "trees": "n_estimators max_iter",
        "rate": "learning_rate eta",
        "depth": "max_depth",
        "leaves": "max_leaf_nodes num_leaves max_leaves",
    },
    "network": {"iterations": "max_iter", "rate": "learning_rate_init"},
    "logistic": {"iterations": "max_iter"},
    "kmeans": {"k": "n_clusters", "starts": "_n_init n_init", "iterations": "max_iter"},
    "hierarchical": {"k": "n_clusters n_clusters_", "linkage": "linkage"},
    "dbscan": {"radius": "eps", "min_points": "min_samples"},
    "mixture": {"k": "n_components"},
    "pca": {"components": "n_components_ n_components"},
}
XGBOOST_DEFAULTS = {"trees": 100, "rate": 0.3, "depth": 6}

# These learn nothing that could leak from the rows they are fitted on.
_ENCODERS = {
    "OneHotEncoder", "OrdinalEncoder", "PolynomialFeatures", "FunctionTransformer", "Normalizer", "Binarizer",
}  # fmt: skip


@cache
def _lineage(cls: type) -> tuple[str, ...]:
    return tuple(base.__name__ for base in cls.__mro__)


def is_a(model: Any, *names: str) -> bool:
    lineage = _lineage(type(model))  # type: ignore[arg-type,unused-ignore]
    return any(name in lineage for name in names)


def unwrap(model: Any) -> tuple[Any, list[Any]]:
    """The last estimator within pipelines, searches and other wrappers, and the steps before it."""
    steps: list[Any] = []
    while True:
        if is_a(model, "Pipeline"):
            *earlier, model = [step for _, step in model.steps if step not in (None, "passthrough")]
            steps += [leaf for step in earlier for leaf in leaves(step) if not _only_centres(leaf)]
        elif is_a(model, "BaseSearchCV"):
            model = getattr(model, "best_estimator_", model.estimator)
        elif is_a(model, "TransformedTargetRegressor"):
            model = getattr(model, "regressor_", model.regressor)
        elif is_a(model, "BaseThresholdClassifier"):
            model = getattr(model, "estimator_", model.estimator)
        elif is_a(model, "OneVsRestClassifier", "OneVsOneClassifier", "CalibratedClassifierCV"):
            model = model.estimator
        else:
            return model, steps


def _only_centres(step: Any) -> bool:
    return is_a(step, "StandardScaler") and not step.with_std


def leaves(step: Any) -> list[Any]:
    """The single transformers that make up a step."""
    for attribute in ("steps", "transformers", "transformer_list"):
        if isinstance(parts := getattr(step, "__dict__", {}).get(attribute), list | tuple):
            members = [*(part[1] for part in parts), step.__dict__.get("remainder")]
            return [leaf for member in members for leaf in leaves(member)]
    return [] if step is None or isinstance(step, str) else [step]


def step_kind(step: Any) -> str:
    if is_a(step, "StandardScaler") and step.with_std:
        return "standardise"
    if is_a(step, "Normalizer"):
        return "unit_rows"
    return "rescale" if is_a(step, "MinMaxScaler", "MaxAbsScaler") else "other"


def is_encoder(step: Any) -> bool:
    return type(step).__name__ in _ENCODERS


def is_transformer(model: Any) -> bool:
    cls = type(model)
    return hasattr(cls, "fit_transform") and not is_a(
        model, "ClassifierMixin", "RegressorMixin", "ClusterMixin"
    )


def is_reduction(model: Any) -> bool:
    """It gives each row a few new coordinates, as a PCA, a topic model and t-SNE do."""
    return type(model).__module__.startswith(("sklearn.decomposition", "sklearn.manifold", "umap"))


def family(model: Any) -> str:
    if is_a(model, "SGDClassifier"):
        return {"log_loss": "logistic", "log": "logistic", "hinge": "svm"}.get(model.loss, "other")
    lineage = _lineage(type(model))  # type: ignore[arg-type,unused-ignore]
    return next((_FAMILY_OF[name] for name in lineage if name in _FAMILY_OF), "other")


def _tries_every_feature(model: Any) -> bool:
    tried, width = model.max_features, getattr(model, "n_features_in_", None)
    if isinstance(tried, int | np.integer):
        return width is not None and int(tried) >= width
    return tried in (None, 1.0)


def task(model: Any, y: Any) -> str:
    if is_a(model, "ClassifierMixin") or hasattr(model, "classes_"):
        return "classification"
    if y is None or is_a(model, "ClusterMixin", "TransformerMixin", "DensityMixin", "OutlierMixin"):
        return "regression" if is_a(model, "RegressorMixin") else "unsupervised"
    return "regression"


def settings(model: Any, changes: dict[str, Any] | None = None) -> dict[str, Any]:
    """The effective settings, with a search's `changes` (named as in its grid) applied."""
    own = getattr(model, "__dict__", {})
    base = own.get("estimator") if is_a(model, "BaseBagging", "BaseWeightBoosting") else None
    given = {**getattr(base, "__dict__", {}), **own, **(own.get("kwargs") or {})}
    given |= {name.rpartition("__")[2]: value for name, value in (changes or {}).items()}
    kind = family(model)
    found = named_settings("pca" if is_reduction(model) else kind, given)
    if is_a(model, "XGBModel"):
        return XGBOOST_DEFAULTS | found
    if is_a(model, "LinearSVC", "LinearSVR"):
        found["kernel"] = "linear"
    if kind == "network":
        sizes = np.ravel(given["hidden_layer_sizes"])
        found |= {"neurons": sizes[0] if len(sizes) else 0, "layers": len(sizes)}
    if found.get("starts") == "auto":
        found["starts"] = 10 if str(given["init"]) == "random" else 1
    return found


def parameters(model: Any, changes: dict[str, Any] | None = None) -> dict[str, Any]:
    """Its parameters under the library's own names. True, false and None are sent as text."""
    own = {name: value for name, value in getattr(model, "__dict__", {}).items() if name == name.strip("_")}
    if type(model).__name__.endswith("CV"):  # it has chosen these by itself
        chosen = (name for name in ("alpha", "l1_ratio", "C") if f"{name}_" in vars(model))
        own |= {name: np.ravel(vars(model)[f"{name}_"])[0] for name in chosen}
    own |= {name.rpartition("__")[2]: value for name, value in (changes or {}).items()}
    if "hidden_layer_sizes" in own:  # as text, such as `(32, 16)`
        own["hidden_layer_sizes"] = str(tuple(np.ravel(own["hidden_layer_sizes"]).tolist()))
    return {
        name: str(value).lower() if isinstance(value, bool | None) else value for name, value in own.items()
    }


def named_settings(kind: str, parameters: dict[str, Any]) -> dict[str, Any]:
    found = {}
    for name, aliases in _SETTINGS.get(kind, {}).items():
        value = next((parameters[key] for key in aliases.split() if parameters.get(key) is not None), None)
        if isinstance(value, str) or (isinstance(value, int | float | np.number) and value > 0):
            found[name] = value
    return found


def learned(model: Any, y: Any) -> dict[str, Any]:
    own, kind = getattr(model, "__dict__", {}), family(model)
    found: dict[str, Any] = {"importance": _importance(model, kind), "clusters": own.get("labels_")}
    if "coef_" in own and np.size(own["coef_"]) == own.get("n_features_in_"):
        found["coefficients"] = numbers(own.get("intercept_", 0))[:1] + numbers(own["coef_"])
    if "explained_variance_ratio_" in own:
        found["variances"] = numbers(own["explained_variance_ratio_"])
    if "oob_prediction_" in own:
        found["oob_prediction"] = guess = own["oob_prediction_"]
        found["oob_error"] = float(np.sqrt(np.mean((np.ravel(y) - np.ravel(guess)) ** 2)))
    elif "oob_decision_function_" in own:
        found["oob_prediction"] = guess = model.classes_[own["oob_decision_function_"].argmax(axis=1)]
        found["oob_error"] = float(np.mean(np.ravel(np.asarray(y)) != guess))
    if "tree_" in own:
        found["depth"] = model.tree_.max_depth
    if kind in ("boosting", "network"):
        found["stopped_at"] = _stopped_at(model)
    return found


def out_of_bag(model: Any, x: Any) -> Any:
    """Each training row's mean over the trees that never saw it."""
    rows = np.asarray(x, dtype=float)
    features = getattr(model, "estimators_features_", [slice(None)] * len(model.estimators_))
    guesses = np.array(
        [tree.predict(rows[:, used]) for tree, used in zip(model.estimators_, features, strict=True)]
    )
    for guess, seen in zip(guesses, model.estimators_samples_, strict=True):
        guess[seen] = np.nan
    return np.ma.masked_invalid(guesses).mean(axis=0).filled(np.nan)


def _stopped_at(model: Any) -> int | None:
    if is_a(model, "XGBModel"):
        best = getattr(model, "best_iteration", None)
        return int(model.get_booster().num_boosted_rounds() if best is None else best + 1)
    used = getattr(model, "n_estimators_", None) or getattr(model, "n_iter_", None)
    return int(used) if used else None


def connection_weights(layers: list[Any]) -> list[list[float]]:
    """Olden's importance of the inputs, for each output of a network whose layers form a chain."""
    if not layers or any(a.shape[1] != b.shape[0] for a, b in pairwise(layers)):
        return []
    return [numbers(column) for column in reduce(np.matmul, layers).T[:10]]


def _importance(model: Any, kind: str) -> list[list[float]]:
    if kind == "network" and hasattr(model, "coefs_"):
        return connection_weights(model.coefs_)
    trees = getattr(model, "estimators_", [model]) if kind in ("tree", "forest", "bagging") else []
    if len(trees) and hasattr(trees[0], "tree_"):
        features = getattr(model, "estimators_features_", [slice(None)] * len(trees))
        total = np.zeros(model.n_features_in_)
        for tree, used in zip(trees, features, strict=True):
            total[used] += tree.tree_.compute_feature_importances()
        gains = [model.tree_.compute_feature_importances(normalize=False)] if kind == "tree" else []
        return [numbers(each) for each in (total / (total.sum() or 1), *gains)]
    shares = getattr(model, "feature_importances_", None) if kind in ("boosting", "forest") else None
    return [] if shares is None else [numbers(shares)]


def random_sources(*parts: Any) -> Iterator[Source]:
    """Every estimator or splitter within `parts` that takes a seed."""
    for part in parts:
        if isinstance(part, list | tuple):
            yield from random_sources(*part[:20])
        elif hasattr(part, "get_params") or hasattr(part, "get_n_splits"):
            own = getattr(part, "__dict__", {})
            if "random_state" in own and (own.get("shuffle", True) or hasattr(part, "fit")):
                yield type(part).__name__, own["random_state"], _is_decisive(part)
            if not is_a(part, "BaseEnsemble") or "random_state" not in own:  # an ensemble seeds its members
                yield from random_sources(*(own[name] for name in _HOLDERS if name in own))


_HOLDERS = (
    "steps", "transformers", "remainder", "estimator", "estimators", "final_estimator", "regressor", "cv",
)  # fmt: skip


def _is_decisive(model: Any) -> bool:
    """Whether another seed would give another result, ties aside."""
    own = vars(model)
    if is_a(model, "BaseDecisionTree"):
        return model.splitter != "best" or not _tries_every_feature(model)
    if is_a(model, "BaseGradientBoosting"):
        return model.subsample < 1 or model.n_iter_no_change is not None or not _tries_every_feature(model)
    if is_a(model, "BaseHistGradientBoosting"):
        return bool(
            own.get("do_early_stopping_", model.early_stopping is True) or own.get("max_features", 1) < 1
        )
    if is_a(model, "BaseWeightBoosting"):
        return is_a(model, "RegressorMixin")
    if is_a(model, "BaseLibSVM"):
        return own.get("probability") is True
    if "solver" in own and not is_a(model, "BaseMultilayerPerceptron"):
        return model.solver in ("sag", "saga")
    return not is_a(
        model, "LinearSVC", "LinearSVR", "PCA", "ElasticNet", "LinearModelCV", "XGBModel", "LGBMModel"
    )
