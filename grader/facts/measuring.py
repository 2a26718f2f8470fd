"""What a model really scores, recomputed from its own predictions and data."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader import metrics
from grader.catalog.metrics import metric_type, taking
from grader.facts.measurement import Measurement
from grader.facts.models import Model, Prediction
from grader.facts.tables import Floats, Labels, class_name
from grader.terms import Metric

MOST_CLASSES = 50
MOST_TOTALS = 100  # running totals of the components
MOST_SILHOUETTE_ROWS = 3000  # its cost grows with the square

Measured = Iterator[tuple[Metric, Any, str]]  # the metric, its number or numbers, and `Measurement.of`


def recomputed_measurements(model: Model) -> list[Measurement]:
    found = [Measurement(model, metric, as_numbers(value), of=of) for metric, value, of in _of_model(model)]
    found += [Measurement(model, metric, (value,), "oob") for metric, value in _out_of_bag(model).items()]
    for metric, value in model.validation.scores if model.validation else ():
        found.append(Measurement(model, metric, (value,), "validation"))
        if metric_type(metric).better == "lower":  # scikit-learn's scorers give errors a minus sign
            found.append(Measurement(model, metric, (-value,), "validation", "negated"))
    for metric, value in model.validation.on_train if model.validation else ():
        found.append(Measurement(model, metric, (value,), "train"))
    found += [each for prediction in model.predictions for each in measurements_of(model, prediction)]
    return [measurement for measurement in found if is_usable(measurement)]


def is_usable(measurement: Measurement) -> bool:
    return bool(measurement.numbers) and all(map(math.isfinite, measurement.numbers))


def measurements_of(model: Model, prediction: Prediction) -> list[Measurement]:
    """A prediction's scores. A transformed response is scored as fitted, then in the data's units."""
    transform = model.response.transform if model.response and prediction.original else None
    scale = "logarithm" if transform and transform.name.startswith("log") else ""
    found = [
        Measurement(model, metric, as_numbers(value), prediction.role, of or scale, prediction=prediction)
        for metric, value, of in measure(model, prediction)
    ]
    original = prediction.original and replace(prediction.original, role=prediction.role)
    return found + (measurements_of(model, original) if original else [])


def _out_of_bag(model: Model) -> dict[Metric, float]:
    error = model.learned.oob_error
    if error is None:
        return {}
    return {"rmse": error, "mse": error**2} if model.task == "regression" else {"accuracy": 1 - error}


def as_numbers(value: Any) -> tuple[float, ...]:
    return (value,) if isinstance(value, float) else tuple(np.ravel(value).astype(float).tolist())


def measure(model: Model, prediction: Prediction) -> Measured:
    trees = prediction.settings.get("trees", model.learned.stopped_at or model.settings.get("trees"))
    if model.family == "boosting" and prediction.kind != "stages" and isinstance(trees, float | int):
        yield "trees", trees, ""
    if prediction.output is None or prediction.actual is None or prediction.kind == "stages":
        return
    if model.task == "regression":
        for actual, predicted in numeric_pairs(model, prediction):
            yield from _numeric_measures(actual, predicted, _slopes_of(model))
    elif len(classes := np.unique(prediction.actual)) <= MOST_CLASSES:
        for labels in predicted_labels(model, prediction):
            yield from class_measures(prediction.actual, labels)
        yield from _score_measures(model, prediction, prediction.actual, classes)


def constant_scores(model: Model) -> Measured:
    """What always guessing the commonest class, or the mean, scores on the rows that the model predicted."""
    if not (model.response and model.trace):
        return
    trained = model.response.values[model.trace.rows]
    for actual in (each.actual for each in model.predictions if each.actual is not None):
        for seen in (trained, actual):
            if model.task == "regression":
                yield from _numeric_measures(actual, np.full(len(actual), np.nanmean(seen)), slopes=0)
            else:
                classes, counts = np.unique(seen, return_counts=True)
                yield from class_measures(actual, np.full(len(actual), classes[counts.argmax()]))


def _slopes_of(model: Model) -> int:
    return max(len(model.learned.coefficients) - 1, 0) or (model.x.width if model.x else 0)


def _numeric_measures(actual: Floats, predicted: Floats, slopes: int) -> Measured:
    for metric in taking("values"):
        yield metric.name, metric.of(actual, predicted), ""
    if 0 < slopes < len(actual) - 1:
        unexplained = 1 - metrics.r2(actual, predicted)
        yield "adjusted_r2", 1 - unexplained * (len(actual) - 1) / (len(actual) - slopes - 1), ""
    if np.ptp(predicted) > 0:  # the squared correlation, which caret prints as R²
        yield "r2", float(np.corrcoef(actual, predicted)[0, 1] ** 2), "correlation"


def numeric_pairs(model: Model, prediction: Prediction) -> list[tuple[Floats, Floats]]:
    """Actual and predicted values; for a scaled response, on its own scale and then on the fitted one."""
    if prediction.output is None or prediction.actual is None:
        return []
    known = np.isfinite(prediction.output.vector)
    actual, predicted = prediction.actual[known], prediction.output.vector[known]
    scaling = model.response and prediction.trace and model.response.scaling
    if not scaling or scaling.raw:
        return [(actual, predicted)] if known.any() else []
    return [
        (actual, predicted * scaling.scale + scaling.shift),
        ((actual - scaling.shift) / scaling.scale, predicted),
    ]


def class_measures(actual: Labels, predicted: Labels) -> Measured:
    classes = np.unique(np.concatenate([actual, predicted]))
    if len(classes) > MOST_CLASSES:
        return
    for metric in taking("labels"):
        yield metric.name, metric.of(actual, predicted), ""
    matrix = metrics.confusion_matrix(actual, predicted)
    for metric in taking("matrix"):
        yield from ((metric.name, value, of) for value, of in by_class(metric.of(matrix), matrix, classes))


def by_class(rates: Floats, matrix: NDArray[Any], classes: Labels) -> Iterator[tuple[Any, str]]:
    """The ways to report a rate that each class has."""
    yield rates, "each"
    yield float(rates.mean()), "macro"
    yield float(rates @ matrix.sum(axis=1) / matrix.sum()), "weighted"
    yield from zip(rates.tolist(), (f"class {name}" for name in classes.tolist()), strict=True)


def predicted_labels(model: Model, prediction: Prediction) -> list[Labels]:
    """The classes that a prediction gives; scores are cut in the usual way, a tie to either side."""
    output, actual = prediction.output, prediction.actual
    if output is None or actual is None or prediction.kind == "stages":
        return []
    if prediction.kind == "label":
        return [output.labels()]
    classes = np.unique(model.y.labels() if model.y else actual)
    if len(classes) == 2 and output.width <= 2:
        score = _score_of_second(prediction, classes)
        cut = 0.5 if score.min() >= 0 else 0
        cuts = [score > cut, score >= cut] if (score == cut).any() else [score > cut]
        return [classes[above.astype(int)] for above in cuts]
    if output.width != len(classes):
        return []
    named = np.array([class_name(name) for name in output.columns])
    return [(named if set(named) == set(classes) else classes)[output.values.argmax(axis=1)]]


def _score_of_second(prediction: Prediction, classes: Labels) -> Floats:
    """The score for the second class. Libraries differ, so a score that ranks it lower is reversed."""
    assert prediction.output is not None and prediction.actual is not None
    score = prediction.output.values[:, -1]
    if metrics.auc(prediction.actual == classes[1], score) < 0.5:
        return 1 - score if 0 <= score.min() <= score.max() <= 1 else -score
    return score


def _score_measures(model: Model, prediction: Prediction, actual: Labels, classes: Labels) -> Measured:
    output = prediction.output
    if output and len(classes) == 2 and prediction.kind == "score":
        score = _score_of_second(prediction, classes)
        for metric in taking("scores"):
            yield metric.name, metric.of(actual == classes[1], score), ""
        if output.width == 2:  # saturated probabilities tie differently in each column
            area = metrics.auc(actual == classes[0], output.vector)
            yield "auc", max(area, 1 - area), ""
    elif output and len(classes) == 2 and _has_pure_leaves(model):
        yield "auc", metrics.auc(actual == classes[1], output.labels() == classes[1]), ""
    elif output and output.width == len(classes) > 2:
        areas = [metrics.auc(actual == name, output.values[:, j]) for j, name in enumerate(classes)]
        yield "auc", np.mean(areas), "macro"


def _has_pure_leaves(model: Model) -> bool:
    """Whether the model is a fully grown tree, whose probabilities are just its labels."""
    grown = {"max_depth": "none", "max_leaf_nodes": "none", "min_samples_leaf": 1, "min_samples_split": 2}
    return model.family == "tree" and all(model.parameters.get(name, v) == v for name, v in grown.items())


def original_features(model: Model) -> Floats | None:
    """The model's rows in the data's own units."""
    rows = model.trace
    return rows.source.values[rows.rows][:, rows.columns] if rows and rows.columns else None


def standardised(x: Floats) -> Floats:
    spread = x.std(axis=0)
    return np.asarray((x - x.mean(axis=0)) / np.where(spread > 0, spread, 1))


def working_features(model: Model) -> Floats | None:
    """The rows as the method saw them, after any step inside the model."""
    if model.x is None or set(model.steps) - {"standardise"}:
        return None
    return standardised(model.x.values) if model.steps else model.x.values


def _of_model(model: Model) -> Measured:
    learned = model.learned
    if len(learned.coefficients) > 1:
        for intercept, *slopes in _coefficient_forms(model):
            yield "intercept", intercept, ""
            yield "slope", slopes, ""
    for importance in learned.importance:
        yield "importance", importance, ""
    x = working_features(model)
    if model.family == "pca":
        shares = metrics.variance_shares(x) if x is not None and np.isfinite(x).all() else np.array([])
        agrees = len(shares) >= len(learned.variances) and np.allclose(
            shares[: len(learned.variances)], learned.variances, atol=1e-4
        )
        yield "variance_share", shares if agrees and len(shares) else learned.variances, ""
        if agrees and 1 < len(learned.variances) < len(shares):
            yield "variance_share", learned.variances, ""  # of the components that it keeps
        totals = np.cumsum(learned.variances or shares)[:MOST_TOTALS].tolist()
        yield from (("cumulative_share", total, "") for total in totals[1:] if total < 1 - 1e-9)
    if model.clusters is not None and model.family == "other" and set(model.clusters) == {-1, 1}:
        yield from _of_outliers(model, model.clusters < 0)
    elif model.clusters is not None:
        yield from _of_clusters(model, model.clusters, x)


def _coefficient_forms(model: Model) -> list[list[float]]:
    """The coefficients as fitted and, if the features were scaled, in the data's own units."""
    forms = [model.learned.coefficients]
    x = original_features(model)
    scaled = model.steps or (model.trace and not model.trace.raw)
    if scaled and model.family == "linear" and x is not None and model.trace and model.response:
        forms.append(least_squares(x, model.response.values[model.trace.rows]).tolist())
    return forms


def least_squares(x: Floats, y: Floats) -> Floats:
    return np.asarray(np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), y, rcond=None)[0])


def _of_outliers(model: Model, is_flagged: NDArray[np.bool_]) -> Measured:
    """Score a detector against each two-class column that it was not given. The rarer class is abnormal."""
    yield "noise_points", int(is_flagged.sum()), ""
    rows = model.trace
    if not (rows and rows.source.is_whole and len(rows.rows) == len(is_flagged)):
        return
    table, given = rows.source.table, rows.made_from
    for column in (j for j in range(table.width) if j not in given and len(rows.source.levels(j)[0]) == 2):
        actual = table.labels(column)[rows.rows]
        classes, counts = np.unique(actual, return_counts=True)
        if len(classes) == 2:
            yield from class_measures(actual, classes[np.where(is_flagged, counts.argmin(), counts.argmax())])


def _of_clusters(model: Model, clusters: Floats, x: Floats | None) -> Measured:
    member = clusters >= 0
    yield "clusters", len(np.unique(clusters[member])), ""
    if model.family == "dbscan":
        yield "noise_points", int((~member).sum()), ""
    if not member.any():
        return
    yield "cluster_sizes", metrics.cluster_sizes(clusters[member]), ""
    data = model.trace and model.trace.source
    if model.trace and data and data.is_whole:  # a profile is in the data's units, even after a logarithm
        measured = [column for column in model.trace.originals if column not in data.table.levels]
        original = data.values[model.trace.rows][member][:, measured]
        if measured:
            yield "cluster_means", metrics.cluster_means(original, clusters[member]), ""
    if x is not None:
        by_cluster = metrics.wss_by_cluster(x[member], clusters[member])
        yield "wss", float(by_cluster.sum()), ""
        if model.family == "kmeans":  # R prints these with the model
            yield "wss", by_cluster, "each"
        for rows in [member] if member.all() else [member, np.ones_like(member)]:
            if 1 < len(np.unique(clusters[rows])) <= MOST_CLASSES and len(x) <= MOST_SILHOUETTE_ROWS:
                yield "silhouette", float(metrics.silhouettes(x[rows], clusters[rows]).mean()), ""


def interval_measurements(model: Model, at: tuple[float, ...], level: float) -> list[Measurement]:
    """The prediction interval of a linear model at one point, then what the usual slips give instead."""
    x = original_features(model)
    if x is None or not (model.trace and model.response) or x.shape[1] != len(at):
        return []
    y, point = model.response.values[model.trace.rows], np.array(at)
    forms = {
        "": metrics.prediction_interval(x, y, point, level),
        "interval_of_mean": metrics.prediction_interval(x, y, point, level, of_mean=True),
    }
    found = [
        Measurement(model, "prediction_interval", as_numbers(v), mistake=slip) for slip, v in forms.items()
    ]
    centre, half = float(forms[""].mean()), float(np.ptp(forms[""]) / 2)
    found.append(Measurement(model, "prediction_interval", (centre, half)))  # written as `21.4 ± 7.1`
    return found + [
        Measurement(model, "prediction_interval", as_numbers(limits), mistake="interval_level")
        for other in (0.8, 0.9, 0.95, 0.975, 0.99)
        if other != level
        for limits in [metrics.prediction_interval(x, y, point, other)]
    ]
