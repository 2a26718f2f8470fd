"""scipy: hierarchical clustering, k-means, regression and z-scores."""

from types import ModuleType
from typing import Any

import numpy as np

from .. import kit, randomness, summaries
from ..kit import Call, Notes, watch, when_imported
from ..summaries import values
from .numpy import least_squares

_METHODS = "single complete average weighted centroid median ward"
_trees = Notes()  # a linkage matrix's rows and method
_distances = Notes()  # the rows behind condensed distances


def install() -> None:
    when_imported("scipy.cluster.hierarchy", _patch_hierarchy)
    when_imported("scipy.cluster.vq", _patch_kmeans)
    when_imported("scipy.spatial.distance", lambda module: watch(module, "pdist", _measured, direct=True))
    when_imported("scipy.linalg", lambda module: watch(module, "lstsq", least_squares, direct=True))
    when_imported("scipy.stats", _patch_statistics)


def _patch_hierarchy(module: ModuleType) -> None:
    watch(module, f"linkage {_METHODS}", _linked, direct=True)
    watch(module, "fcluster cut_tree", _cut, direct=True)
    watch(
        module,
        "fclusterdata",
        lambda call: _report_cut(call, call[0], call["method"], call.result),
        direct=True,
    )


def _measured(call: Call) -> None:
    _distances[call.result] = np.array(call[0])


def _linked(call: Call) -> None:
    x = _distances.get(call[0]) if np.ndim(call[0]) == 1 else call[0]
    method = call["method"] if call.name == "linkage" else call.name
    _trees[call.result] = (x.copy() if hasattr(x, "copy") else x), method
    kit.fit(None, "hierarchical", "unsupervised", x, name=call.name, settings={"linkage": method})


def _cut(call: Call) -> None:
    x, method = _trees.get(call[0]) or (None, None)
    cuts = np.asarray(call.result).reshape(len(call.result), -1).T
    for clusters in cuts[-12:]:
        _report_cut(call, x, method, clusters)


def _report_cut(call: Call, x: Any, method: str | None, clusters: Any) -> None:
    settings = {"linkage": method, "k": len(np.unique(clusters))}
    kit.fit(None, "hierarchical", "unsupervised", x, name=call.name, settings=settings, clusters=clusters)


def _patch_kmeans(module: ModuleType) -> None:
    watch(module, "kmeans kmeans2", _clustered, before=randomness.before_call, direct=True)
    watch(module, "whiten", _standardised, direct=True)


def _clustered(call: Call) -> None:
    randomness.after_call([(call.name, call.kwargs.get("seed", call.kwargs.get("rng")), True)])
    centres, clusters = call.result
    starts = 1
    if call.name == "kmeans":  # which returns no labels, and whose `iter` counts starts
        x = np.asarray(call[0], dtype=float).reshape(len(call[0]), 1, -1)
        clusters = ((x - centres.reshape(len(centres), -1)) ** 2).sum(axis=2).argmin(axis=1)
        starts = call["iter"] if np.ndim(call[1]) == 0 else 1
    settings = {"k": len(centres), "starts": starts}
    kit.fit(None, "kmeans", "unsupervised", call[0], name=call.name, settings=settings, clusters=clusters)


def _patch_statistics(module: ModuleType) -> None:
    watch(module, "zscore", _standardised, direct=True)
    watch(module, "linregress", _regressed, direct=True)


def _standardised(call: Call) -> None:
    kind = "standardise" if call.name == "whiten" or call["axis"] == 0 else "other"
    kit.transform(None, kind, call.name, call[0], call.result, fitted=True)


def _regressed(call: Call) -> None:
    x, line = call[0], call.result
    if np.ndim(x) == 1:
        fitted = line.intercept + line.slope * np.asarray(x, dtype=float)
        coefficients = [float(line.intercept), float(line.slope)]
        model = _Line()
        kit.fit(
            model,
            "linear",
            "regression",
            x,
            call[1],
            name="linregress",
            coefficients=coefficients,
            fitted=fitted,
        )
        if not summaries.has_room():
            return
        slope = f"term {getattr(x, 'name', None) or 'x1'}"
        reported = values(slope, coefficient=line.slope, standard_error=line.stderr, p_value=line.pvalue)
        reported += values(
            "term (Intercept)", coefficient=line.intercept, standard_error=line.intercept_stderr
        )
        summaries.summary(model, reported)
        correlation = values(statistic=line.rvalue, estimate=line.rvalue, p_value=line.pvalue)
        summaries.test(call.name, correlation, [x, call[1]], method="pearson")


class _Line:
    """Stands for the result of `linregress`, which is a tuple and so can carry no note."""
