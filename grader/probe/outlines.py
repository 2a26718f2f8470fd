"""Stands in for a table that is too wide or too long to send, with enough to tell which rows it holds."""

import math
from typing import Any

import numpy as np

from .tables import Table, as_table, index_of, is_pandas, shape_of

WIDE = 256  # columns with no names, such as words or pixels
HEAD = 20_000  # values that a long table's outline keeps
MOST_FINGERPRINTS = 100_000


def is_wide(value: Any) -> bool:
    return math.prod(shape_of(value)[1:]) > WIDE and not is_pandas(value, "DataFrame")


def outline(value: Any) -> Table | None:
    """One number for each row of a wide table, or the first rows of a long one."""
    shape = shape_of(value) or ((len(value),) if isinstance(value, list | tuple) else ())
    if not shape:
        return None
    width = math.prod(shape[1:])
    rows = value.iloc if is_pandas(value, "DataFrame", "Series") else value
    rows = rows.tocsr() if hasattr(rows, "tocsr") else rows
    if is_wide(value):
        kept = _fingerprints(rows[:MOST_FINGERPRINTS] if shape[0] > MOST_FINGERPRINTS else rows, width)
    else:
        kept = as_table(rows[: max(HEAD // width, 20)], 100 * HEAD)
    return kept and Table(kept.values, kept.columns, kept.levels, index_of(value), (shape[0], width))


def _fingerprints(rows: Any, width: int) -> Table | None:
    """Equal for equal rows, whether they are sparse or dense."""
    weights = np.sin(np.arange(1.0, width + 1))
    if hasattr(rows, "tocsr"):
        return Table((rows @ weights)[:, None])
    rows = rows.detach().cpu().numpy() if hasattr(rows, "detach") else np.asarray(rows)
    if rows.dtype.kind not in "fiub":
        return None
    return Table(np.einsum("ij,j->i", rows.reshape(len(rows), width), weights)[:, None])
