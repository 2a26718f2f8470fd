"""Stands in for a table that is too wide or too long to send, with enough to tell which rows it holds."""

import math
from typing import Any

import numpy as np

from .tables import WIDE, Table, as_table, index_of, is_pandas, shape_of

HEAD = 20_000  # values that a long table's outline keeps
FEWEST_KEPT = 20  # rows
MOST_FINGERPRINTS = 100_000


def is_wide(value: Any) -> bool:
    return math.prod(shape_of(value)[1:]) > WIDE and not is_pandas(value, "DataFrame")


def outline(value: Any) -> Table | None:
    """One number for each row of a wide table, or some rows of a long one; see `ArrayEvent`."""
    shape = shape_of(value) or ((len(value),) if isinstance(value, list | tuple) else ())
    if not shape:
        return None
    width, index = math.prod(shape[1:]), index_of(value)
    rows = value.iloc if is_pandas(value, "DataFrame", "Series") else value
    rows = rows.tocsr() if hasattr(rows, "tocsr") else rows
    if is_wide(value):
        kept = _fingerprints(rows[:MOST_FINGERPRINTS] if shape[0] > MOST_FINGERPRINTS else rows, width)
    else:
        count = max(HEAD // width, FEWEST_KEPT)
        least = () if index is None else np.argsort(index, kind="stable")[:count]
        some = rows[np.r_[: len(least), least]] if len(least) else rows[:count]
        kept = as_table(some, 100 * HEAD)
    return kept and Table(kept.values, kept.columns, kept.levels, index, (shape[0], width))


def _fingerprints(rows: Any, width: int) -> Table | None:
    """Equal for equal rows, whether they are sparse or dense."""
    weights = np.sin(np.arange(1.0, width + 1))
    if hasattr(rows, "tocsr"):
        return Table((rows @ weights)[:, None])
    rows = rows.detach().cpu().numpy() if hasattr(rows, "detach") else np.asarray(rows)
    if rows.dtype.kind not in "fiub":
        return None
    return Table(np.einsum("ij,j->i", rows.reshape(len(rows), width), weights)[:, None])
