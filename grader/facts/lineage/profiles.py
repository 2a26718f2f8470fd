"""Tells whether computed features, such as each customer's spending, are those of a solution.

A feature's profile is its deciles. The rows' order does not change it, and scaling or a logarithm
changes it in a way that can be undone.
"""

from collections.abc import Sequence

import numpy as np

from grader.facts.models import Model
from grader.facts.tables import Floats

STEPS = 10
SLACK = 2e-3  # of a profile's range, which allows for rounding
SHIFTS = np.geomspace(1e-7, 1e3, 4_000)  # of the range: how far below the least value a logarithm's zero lies


def profile(column: Floats) -> Floats:
    """Values of the column itself, from the least to the greatest."""
    known = np.sort(column[np.isfinite(column)])
    return known[np.arange(STEPS + 1) * (len(known) - 1) // STEPS] if len(known) else np.zeros(STEPS + 1)


def computed_features(model: Model) -> dict[str, list[float]]:
    """The profiles of the table that a solution made for its model, for a rubric's `computed`."""
    rows = model.trace
    if rows is None or not rows.source.is_whole:
        return {}
    table = rows.source.table
    return {
        table.name(k) or f"feature {k + 1}": [float(f"{value:.6g}") for value in profile(table.numbers[:, k])]
        for k in sorted(rows.made_from - table.texts)
    }


def has_feature(model: Model, wanted: Sequence[float]) -> bool:
    """Whether the model reads a column with this profile, over all the rows of its data."""
    rows, x = model.trace, model.x
    columns = [*x.numbers.T] if x else []
    if rows and rows.source.is_whole:
        columns += [rows.source.table.numbers[:, k] for k in rows.made_from]
    signed = (sign * column for column in columns for sign in (1, -1))
    return any(is_alike(profile(column), np.array(wanted, dtype=float)) for column in signed)


def is_alike(first: Floats, second: Floats) -> bool:
    """Equal but for scaling, or one is a logarithm or the square root of the other."""
    if not (np.ptp(first) and np.ptp(second)):
        return bool(np.ptp(first) == np.ptp(second))
    first, second = _stretched(first), _stretched(second)
    for plain, curved in ((first, second), (second, first)):
        shifted = plain + SHIFTS[:, None]
        for forms in (plain[None], np.log(shifted), np.sqrt(shifted)):
            if np.abs(_stretched(forms) - curved).max(axis=-1).min() <= SLACK:
                return True
    return False


def _stretched(values: Floats) -> Floats:
    """From 0 to 1."""
    return np.asarray((values - values[..., :1]) / (values[..., -1:] - values[..., :1]))
