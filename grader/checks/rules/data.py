"""The `data` check."""

import math
from collections.abc import Callable

import numpy as np

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import best_of, fault, met, unsure, worst_of
from grader.checks.rules.association import check_baskets
from grader.course.data_specs import Data
from grader.course.specs import Rules
from grader.facts.models import Model
from grader.facts.problem import Simulation
from grader.facts.tables import Floats, Table
from grader.facts.tracing import Trace
from grader.language import Message, say

SIGMAS = 5  # an honest simulation strays this far less than once in a million


def for_each_model(label: Message, case: Case, judge: Callable[[Model], Outcome]) -> Outcome:
    """One verdict on all the reported models. With no run, only the reference's results vouch for them."""
    if not case.observed:
        return met(label) if case.reproduces_reference else unsure(label, case.why_not_run)
    if not case.graded:
        return unsure(label, case.blind() or say("checks.no_model"))
    outcomes = [best_of(map(judge, versions)) for versions in case.graded]
    return worst_of(sorted(outcomes, key=lambda outcome: outcome.items[0].place is None))


def check_data(spec: Data, case: Case) -> Outcome:
    label = say("checks.data_label", name=list(spec.set))
    if case.rubric.specs(Rules) and not case.rubric.wanted:
        return check_baskets(label, case)

    def judge(model: Model) -> Outcome:
        return best_of(_uses(name, model, spec, label, case) for name in spec.set)

    return for_each_model(label, case, judge)


def _uses(name: str, model: Model, spec: Data, label: Message, case: Case) -> Outcome:
    place, rows = case.place_of(model), model.trace
    if name == "any" and not spec.rows:
        return met(label, place=place)
    if rows is None:
        return unsure(label, say("checks.rows_unknown"), place)
    if table := case.data.table(name):
        why, sure = _differs_from_table(name, table, model, rows, spec, case)
    else:
        why, sure = _differs_from_simulation(case.data.simulations.get(name), model, rows, spec)
    if why is None:
        return met(label, place=place)
    return fault(label, "wrong_data", why, place) if sure else unsure(label, why, place)


def _differs_from_table(
    name: str, table: Table, model: Model, rows: Trace, spec: Data, case: Case
) -> tuple[Message | None, bool]:
    if rows.source.name != name:
        # Features that were made from the right data, by PCA or a logarithm, cannot be traced to it.
        loaded = case.problem and case.problem.source.name == name
        return say("checks.other_data", name=name), bool(rows.source.name) or not (
            loaded or len(rows.source) == len(table)
        )
    used = [table.columns[column] for column in rows.columns if table.columns[column] != spec.response]
    if spec.features and set(used) != set(spec.features):
        return say("checks.other_features", found=used, wanted=list(spec.features)), True
    extra = [
        j
        for j, origin in enumerate(rows.origins)
        if origin is None and model.x and np.ptp(model.x.values[:, j])
    ]
    if spec.features and extra and not case.label_among_features(model):
        return say("checks.extra_features", wanted=list(spec.features)), True
    if model.task == "unsupervised":
        distinct = len(np.unique(rows.source.values[rows.mask], axis=0))  # dropping duplicates loses nothing
        too_few = distinct < rows.source.distinct_rows
        return say("checks.other_size", found=len(rows.rows), wanted=len(table)) if too_few else None, True
    if spec.response and (model.response is None or model.response.column is None):
        return say("checks.response_unknown", wanted=spec.response), False
    if spec.response and model.response and table.columns[model.response.column or 0] != spec.response:
        return say("checks.other_response", wanted=spec.response), True
    return None, True


def _differs_from_simulation(
    simulation: Simulation | None, model: Model, rows: Trace, spec: Data
) -> tuple[Message | None, bool]:
    source = rows.source
    used = np.any([rows.mask, *(p.trace.mask for p in model.predictions if p.trace)], axis=0)
    if spec.rows and spec.rows not in (len(source), used.sum()):
        # Rows that were predicted but not traced are from a table that was never seen whole.
        sure = (len(source) > len(rows.rows) or not model.predictions) and (
            not model.perturbed or bool(model.on("test")) or len(source) > spec.rows
        )
        return say("checks.other_size", found=len(source), wanted=spec.rows), sure
    if simulation is None:
        return None, True
    columns = simulation.columns_in(source)
    if len(columns) == simulation.features:
        return _differs_from_formula(simulation, source.values[:, columns], model, spec)
    if len(rows.columns) == simulation.features:  # the table may have been scaled in place
        unscaled = simulation.stretched(source.values[:, sorted(rows.columns)])
        if _differs_from_formula(simulation, unscaled, model, spec)[0] is None:
            return None, True
    was_scaled = np.allclose(source.values[rows.rows][:, rows.columns].mean(axis=0), 0, atol=1e-6)
    wanted = {"count": simulation.features, "low": simulation.low, "high": simulation.high}
    return say("checks.other_predictors", **wanted), not was_scaled


def _differs_from_formula(
    simulation: Simulation, x: Floats, model: Model, spec: Data
) -> tuple[Message | None, bool]:
    if model.response is None or model.task != "regression":
        return say("checks.response_unknown", wanted="y"), False
    slack = SIGMAS / math.sqrt(len(x))
    span = simulation.high - simulation.low
    if abs(x.var() / (span**2 / 12) - 1) > slack:
        return say(
            "checks.other_predictors", count=simulation.features, low=simulation.low, high=simulation.high
        ), True
    signal = simulation.signal(x)
    noise = model.response.values - signal
    expected = noise.std() if spec.noise is None else spec.noise
    # A mistyped term leaves its shape in the noise, even where it hardly changes the noise's size.
    terms = np.column_stack([signal, x, (x - x.mean(axis=0)) ** 2])
    pattern = np.abs(np.corrcoef(noise, terms, rowvar=False)[0, 1:]).max() if noise.std() > 1e-6 else 0
    if abs(noise.mean()) > slack * max(expected, noise.std()) + 1e-6 or pattern > 1.1 * slack:
        return say("checks.other_formula"), abs(model.response.values.mean()) > 1e-6
    if abs(noise.std() - expected) > slack / math.sqrt(2) * expected + 1e-6:
        return say("checks.other_noise", found=round(float(noise.std()), 2), wanted=expected), True
    return None, True


DATA = CheckType("data", Data, "data", check_data, "The models were fitted on this data.")
