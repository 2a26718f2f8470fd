"""Whether a model's features are scaled."""

from typing import Literal

import numpy as np

from grader.facts.lineage.sources import Sources
from grader.facts.lineage.tracing import SCALINGS, Trace
from grader.facts.models import Model
from grader.facts.tables import Floats

Scaling = Literal["standardised", "rescaled", "raw", "test_raw", "seems_raw", "unknown"]
SCALING_DISTANCES = ("seuclidean", "mahalanobis")
UNSCALED_SPREAD = 20  # no scaling leaves a standard deviation so large
UNIT_SLACK = 0.35  # in the logarithm of the spread, since a fold or a leaky scaler moves it a little


def scaling_of(model: Model, sources: Sources) -> Scaling:
    rows, x = model.trace, model.x or model.outline
    # A chain such as a scaler and then a PCA gives columns of any spread.
    chains = (step for step in (rows.steps if rows else ()) if step.kind == "other")
    if inside := _by_kinds(set(model.steps).union(*(step.parts for step in chains))):
        return inside
    if (
        x is None
        or {"other", "own"} & set(model.steps)
        or model.parameters.get("metric") in SCALING_DISTANCES
    ):
        return "unknown"
    tests = [prediction.trace for prediction in model.on("test") if prediction.trace]
    if rows and _is_scaled(rows) and tests and all(_is_unscaled(test, rows, sources) for test in tests):
        return "test_raw"
    numbers = x.numbers[:, [j for j in model.used or range(x.width) if j not in x.texts]]
    spreads = _spreads(numbers)
    if rows and _is_scaled(rows):
        return "standardised" if _has_unit_spread(spreads) else _by_steps(rows, spreads)
    found = _by_spreads(rows, spreads, x.rows, sources)
    return "seems_raw" if found == "unknown" and _is_off_every_scale(numbers) else found


def _is_off_every_scale(x: Floats) -> bool:
    """The usual scalings centre each column or start them all alike, so few lie wholly above 1."""
    least = x.min(axis=0, initial=np.inf)
    return bool(len(x) and 2 * (least > 1).sum() > len(least) and np.ptp(least) > 0)


def _by_spreads(rows: Trace | None, spreads: Floats, size: int, sources: Sources) -> Scaling:
    """For features that were not seen to go through a scaling."""
    is_as_given = rows is not None and not _may_be_scaled(rows)
    if _has_unit_spread(spreads) and not (rows and is_as_given and rows.raw and rows.source.name):
        return "standardised"
    if spreads.max(initial=0) > UNSCALED_SPREAD:
        return "raw"
    # A table of the student's own making may have been scaled before it was first seen.
    is_data = rows is not None and (sources.is_loaded(rows.source) or len(rows.source) > size)
    return "raw" if is_as_given and is_data else "unknown"


def _is_unscaled(test: Trace, train: Trace, sources: Sources) -> bool:
    is_data = test.source is train.source or sources.is_loaded(test.source)
    return is_data and not _may_be_scaled(test)


def _by_kinds(kinds: set[str]) -> Scaling | None:
    return "standardised" if "standardise" in kinds else "rescaled" if "rescale" in kinds else None


def _by_steps(rows: Trace, spreads: Floats) -> Scaling:
    """Components of standardised features have other spreads, and so may a subset of their rows."""
    standardised = [any(step.kind == "standardise" for step in column.steps) for column in rows.history]
    if standardised and all(standardised):
        return "standardised"
    return "unknown" if spreads.max(initial=0) > UNSCALED_SPREAD else "rescaled"


def _is_scaled(rows: Trace) -> bool:
    """A change of unit in a few columns is no scaling."""
    source = rows.source
    origins = [o for o in rows.origins if o and o.column not in source.table.texts]
    origins = [origin for origin in origins if len(source.levels(origin.column)[0]) > 2]
    by_hand = 2 * sum(abs(origin.scale - 1) > 1e-6 for origin in origins) > len(origins)
    return by_hand or any(step.kind in SCALINGS for step in rows.steps)


def _may_be_scaled(rows: Trace) -> bool:
    """No column is a plain copy of the data's, or a step that is not understood changed them."""
    return _is_scaled(rows) or not rows.columns or any(step.kind == "other" for step in rows.steps)


def _spreads(x: Floats) -> Floats:
    """Of the columns that vary, leaving out dummies where there are others."""
    known = np.isfinite(x)
    spreads = np.ma.masked_array(x, ~known).std(axis=0).filled(0)
    is_dummy = ((x == 0) | (x == 1) | ~known).all(axis=0)
    return np.asarray(spreads[(spreads > 0) & (~is_dummy | is_dummy.all())])


def _has_unit_spread(spreads: Floats) -> bool:
    return bool(len(spreads) and (np.abs(np.log(spreads)) < UNIT_SLACK).mean() >= 0.8)
