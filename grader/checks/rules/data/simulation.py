"""Whether data that the student made follows the recipe that the rubric names."""

import math

import numpy as np

from grader.course.data_specs import Data
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model
from grader.facts.problem import Simulation
from grader.facts.tables import Floats
from grader.language import Message, say

SIGMAS = 5  # an honest simulation strays this far less than once in a million


def differs_from_simulation(
    simulation: Simulation | None, model: Model, rows: Trace, spec: Data
) -> tuple[Message | None, bool]:
    source = rows.source
    others = [p.trace.mask for p in model.predictions if p.trace and p.trace.source is source]
    used = np.any([rows.mask, *others], axis=0)
    if spec.rows and spec.rows not in (len(source), used.sum()):
        # Rows that were predicted but not traced are from a table that was never seen whole.
        sure = (len(source) > len(rows.rows) or not model.predictions) and (
            not model.perturbed or bool(model.on("test")) or len(source) > spec.rows
        )
        return say("data.other_size", found=len(source), wanted=spec.rows), sure
    if simulation is None or not source.is_whole:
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
    return say("data.other_predictors", **wanted), not was_scaled


def _differs_from_formula(
    simulation: Simulation, x: Floats, model: Model, spec: Data
) -> tuple[Message | None, bool]:
    if model.response is None or model.task != "regression":
        return say("data.response_unknown", wanted="y"), False
    slack = SIGMAS / math.sqrt(len(x))
    span = simulation.high - simulation.low
    if abs(x.var() / (span**2 / 12) - 1) > slack:
        return say(
            "data.other_predictors", count=simulation.features, low=simulation.low, high=simulation.high
        ), True
    signal = simulation.signal(x)
    noise = model.response.values - signal
    expected = noise.std() if spec.noise is None else spec.noise
    # A mistyped term leaves its shape in the noise, even where it hardly changes the noise's size.
    terms = np.column_stack([signal, x, (x - x.mean(axis=0)) ** 2])
    pattern = np.abs(np.corrcoef(noise, terms, rowvar=False)[0, 1:]).max() if noise.std() > 1e-6 else 0
    if abs(noise.mean()) > slack * max(expected, noise.std()) + 1e-6 or pattern > 1.1 * slack:
        return say("data.other_formula"), abs(model.response.values.mean()) > 1e-6
    if abs(noise.std() - expected) > slack / math.sqrt(2) * expected + 1e-6:
        return say("data.other_noise", found=round(float(noise.std()), 2), wanted=expected), True
    return None, True
