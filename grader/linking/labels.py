"""What the words beside a number say for or against a measurement."""

from dataclasses import replace
from typing import Literal

from grader.catalog.methods import same_setting
from grader.catalog.metrics import METRICS
from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.reading.mention import Mention, Subject

Disagreement = Literal["metric", "average", "rows", "model"]

AVERAGES = ("macro", "weighted", "micro")
_ALIKE_FAMILIES = ({"bagging", "forest"}, {"linear", "logistic"})
_ENSEMBLES = ("bagging", "forest", "boosting")


def disagreement(said: Subject, measurement: Measurement) -> Disagreement | None:
    """What the words name differently, if anything."""
    if said.metric and _are_rivals(said.metric, measurement.metric):
        return "metric"
    if said.average and measurement.of in AVERAGES and said.average != measurement.of:
        return "average"
    rows = {said.rows, measurement.rows}
    if None not in rows and len(rows) > 1 and rows != {"validation", "test"}:
        return "rows"
    if measurement.of.startswith("candidate"):  # of a search, whose model has only the winner's settings
        said = replace(said, settings={})
    return "model" if names_other_model(said, measurement.model) else None


def gainsays(mention: Mention, measurement: Measurement) -> Disagreement | None:
    """By the number's own label or row. A title may be about something else."""
    found = disagreement(mention.own, measurement)
    # A report with a row for each class shows specificity as the other class's recall.
    is_class_row = (mention.own.metric, measurement.metric) == ("recall", "specificity") and bool(mention.row)
    return None if found == "metric" and is_class_row and not mention.own.family else found


def _are_rivals(said: str, measured: str) -> bool:
    """Two scores of one task. Students call R² "accuracy", which misleads nobody."""
    if said == measured or not (said in METRICS and measured in METRICS):
        return False
    return METRICS[said].task is not None and METRICS[said].task == METRICS[measured].task


def names_other_model(said: Subject, model: Model) -> bool:
    families = {said.family or model.family, model.family}
    speaks_of_members = said.family == "tree" and model.family in _ENSEMBLES
    if len(families) > 1 and "other" not in families and families not in _ALIKE_FAMILIES:
        names_a_step = any(str(said.family) in name.lower() for name in model.preparation)  # KNNImputer
        names_a_step = names_a_step or said.family == "pca"  # as in `before PCA`, which has no scores itself
        return not (speaks_of_members or names_a_step)
    compared = said.settings.keys() & model.settings.keys() - {"depth", "leaves"}
    if model.family == "boosting":
        compared -= {"trees", "iterations"}  # the cap and the chosen number go by the same names
    if model.x and said.settings.get("k") == model.x.width and model.task != "unsupervised":
        compared -= {"k"}  # it is also the number of features that a selector keeps
    if model.settings.get("layers", 1) != 1:
        compared -= {"neurons"}  # the setting is the first layer's, and the words may name any
    if model.settings.get("linkage") == "ward.D" and said.settings.get("linkage") == "ward":
        compared -= {"linkage"}  # R has two methods of that name
    return any(not same_setting(said.settings[name], model.settings[name]) for name in compared)


def agreement(mention: Mention, measurement: Measurement) -> int:
    """How well all the words around a number fit the measurement. It chooses among equal values."""
    said, model = mention.subject, measurement.model
    settings = [same_setting(value, model.settings.get(name)) for name, value in said.settings.items()]
    named = [said.rows is not None and said.rows == measurement.rows, said.family == model.family]
    fits = 2 * (said.metric == measurement.metric) + sum(named) + sum(settings)
    return fits - 3 * bool(disagreement(said, measurement))
