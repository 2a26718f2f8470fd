"""Which of the data's columns a model reads, and whether the answer is among them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from grader.facts.lineage.columns import followers, is_named_for, relations, varies
from grader.facts.lineage.tracing import Trace, line_between
from grader.facts.models import Model
from grader.facts.tables import Floats, Table, same_partition
from grader.terms import Basis

FEWEST_ROWS = 20  # in fewer, a feature may rise with the response by chance
MOST_COMPARED = 2_000  # rows
LONGEST_WINDOW = 31  # rows, on either side
MOST_OPERANDS = 40  # columns that the response may have been combined with


@dataclass(frozen=True)
class TargetLeak:
    feature: int
    is_computed: bool  # from the response and something else; otherwise it is the response in some coding
    basis: Basis = "derived"
    is_a_part: bool = False  # one of the data's columns whose sum is the response


def columns_read(model: Model) -> list[str]:
    """The names of the data's columns that are behind the model's features."""
    rows = model.trace
    return [rows.source.table.name(k) for k in sorted(rows.made_from)] if rows else []


def response_name(model: Model) -> str:
    """Empty if it is no column of the data."""
    column = model.response.column if model.response else None
    return model.trace.source.table.name(column) if model.trace and column is not None else ""


def find_target_leak(model: Model, label: str | None = None) -> TargetLeak | None:
    """`label` names the column that must stay out of a model with no response."""
    x, rows = model.x or model.outline, model.trace
    if x is None or rows is None or (x.outlines and x.width != x.outlines[1]):
        return None
    table, column = rows.source.table, model.response.column if model.response else None
    if model.task == "unsupervised":
        column = table.columns.index(label) if label in table.columns and rows.source.is_whole else None
    y = model.y.numbers[:, 0] if model.y else None if column is None else table.numbers[rows.rows, column]
    if y is None or len(y) != x.rows or not varies(y):
        return None
    some = np.arange(0, len(x), max(len(x) // MOST_COMPARED, 1))
    held = x.held[some]
    data = table.part(rows.rows[held]) if rows.source.is_whole else x.part(some)
    column = column if rows.source.is_whole else None
    found = _Features(model, x.part(some), y[held], rows, data, column).leaks()
    leak = min(found, key=lambda leak: leak.basis == "read", default=None)
    return replace(leak, basis="read") if leak and model.may_drop_columns else leak


@dataclass
class _Features:
    """The same rows of a model's features, its response and its data."""

    model: Model
    x: Table
    y: Floats
    rows: Trace
    data: Table
    column: int | None  # of the response, in the data

    def leaks(self) -> Iterator[TargetLeak]:
        follows = followers(self.x.numbers, self.y)
        for j in np.flatnonzero(varies(self.x.numbers)).tolist():
            if self.model.used and j not in self.model.used:
                continue
            if len(self.y) < FEWEST_ROWS and not line_between(self.x.numbers[:, j], self.y):
                continue
            made_from = self.rows.history[j].made_from if self.rows.history else frozenset()
            is_new = self.rows.origins[j] is None
            if follows[j]:
                yield from self._as_the_response(j)
            elif self.column in made_from:
                yield from self._behind_the_response(j)
            elif j in self._windows_with_it or (is_new and self._is_computed(j)):
                yield TargetLeak(j, True)
            elif (origin := self.rows.origins[j]) and origin.column in self._parts:
                yield TargetLeak(j, False, "read", is_a_part=True)  # a lab may ask for just that

    @cached_property
    def _parts(self) -> set[int]:
        """The data's columns that add up to the response in every row, as subtotals do to a total."""
        if self.column is None or self.model.task != "regression":
            return set()
        operands = [k for k in range(self.data.width) if k != self.column and k not in self.data.texts]
        operands = [k for k in operands if np.isfinite(self.data.numbers[:, k]).all()][:MOST_OPERANDS]
        terms, total = self.data.numbers[:, operands], self.data.numbers[:, self.column]
        if len(total) < 2 * len(operands) or not (operands and np.isfinite(total).all()):
            return set()
        is_a_term = np.isclose(np.linalg.lstsq(terms, total, rcond=None)[0], 1)
        adds_up = np.allclose(terms[:, is_a_term].sum(axis=1), total)
        return set(compress(operands, is_a_term)) if adds_up else set()

    def _as_the_response(self, j: int) -> Iterator[TargetLeak]:
        """A feature that the response decides may be an honest one, such as a dummy that parts a class."""
        name, values, origin = self.x.name(j), self.x.numbers[:, j], self.rows.origins[j]
        rival = self._other_origin(j)
        has_classes = 3 * len(np.unique(self.y)) <= len(self.y)
        is_the_same = same_partition(np.nan_to_num(values), np.nan_to_num(self.y))
        is_the_same = is_the_same and (has_classes or line_between(values, self.y) is not None)
        is_named = self.column is not None and is_named_for(name, self.data.name(self.column))
        is_its_copy = origin is not None and origin.column == self.column
        if rival is None or is_named or is_its_copy:
            yield TargetLeak(j, False)
        elif is_the_same and same_partition(
            np.nan_to_num(self.data.numbers[:, rival]), np.nan_to_num(values)
        ):
            yield TargetLeak(j, False, "derived" if has_classes and self.column is None else "read")

    def _other_origin(self, j: int) -> int | None:
        """A column of the data, other than the response, that the feature follows too."""
        values = self.data.values.copy()
        if self.column is not None and self.column < self.data.width:
            values[:, self.column] = np.nan
        feature = Table(self.x.numbers[:, [j]], (self.x.name(j),))
        (relation,) = relations(feature, replace(self.data, values=values))
        return relation.column if relation else None

    def _behind_the_response(self, j: int) -> Iterator[TargetLeak]:
        """The classes were made from this feature, or it is a mixture with the response among its parts."""
        assert self.column is not None
        original = self.data.numbers[:, self.column]
        is_the_response = same_partition(np.nan_to_num(original), np.nan_to_num(self.y))
        if is_the_response or followers(self.y[:, None], original)[0]:
            yield TargetLeak(j, False, "derived" if is_the_response else "read")

    def _is_computed(self, j: int) -> bool:
        """Unlike the logarithm of an area, though the data has a price and a price for each metre."""
        data, column = self.data, self.column
        y = self.y if column is None or column in data.texts else data.numbers[:, column]
        return is_computed_from(y, self.x.numbers[:, j], data, {column}) and self._other_origin(j) is None

    @cached_property
    def _windows_with_it(self) -> list[int]:
        """Moving averages and differences that were not shifted, and so take in each row's own response."""
        reach = min(LONGEST_WINDOW, len(self.y) // 8)
        is_in_order = (np.abs(np.diff(self.rows.rows)) == 1).all() or None in self.rows.origins  # or sorted
        is_in_order = is_in_order and len(self.y) == len(self.rows.rows)
        if not (is_in_order and reach and self.model.task == "regression" and np.isfinite(self.y).all()):
            return []
        windows, own = sliding_window_view(self.y, 2 * reach + 1), np.nan_to_num(self.x.numbers[reach:-reach])
        if np.linalg.matrix_rank(windows) < windows.shape[1]:  # a series that follows a formula explains much
            return []
        with_it, without = (_is_sum(own, each) for each in (windows, np.delete(windows, reach, axis=1)))
        return [
            j for j in np.flatnonzero(with_it & ~without).tolist() if len(np.unique(own[:, j])) > 2 * reach
        ]


def is_computed_from(y: Floats, feature: Floats, data: Table, apart: set[int | None]) -> bool:
    """A ratio, product, sum or difference of `y` and the data's columns, but for those `apart`."""
    operands = [k for k in range(data.width) if k not in apart and k not in data.texts]
    known = np.isfinite(feature) & np.isfinite(y) & np.isfinite(data.numbers[:, operands]).all(axis=1)
    feature, y, others = feature[known], y[known], data.numbers[known][:, operands[:MOST_OPERANDS]]
    if len(np.unique(feature)) < others.shape[1] + 10 or _is_sum(feature, others):
        return False
    with np.errstate(all="ignore"):
        forms = np.hstack([y[:, None] * others, y[:, None] / others, others / y[:, None]])
        is_product = _is_in_line_with_any(feature, np.hstack([forms, np.log(forms)]))
    return is_product or bool(_is_sum(feature, np.column_stack([others, y])))


def _is_in_line_with_any(feature: Floats, forms: Floats) -> bool:
    """Exactly, or but for rounding. A form with an undefined value has no correlation."""
    own, others = feature - feature.mean(), forms - forms.mean(axis=0)
    correlations = own @ others / np.linalg.norm(own) / np.linalg.norm(others, axis=0)
    return bool((np.abs(correlations) > 1 - 1e-6).any())


def _is_sum(feature: Floats, terms: Floats) -> NDArray[np.bool_]:
    """For one feature, or for each column of several."""
    design = np.column_stack([np.ones(len(feature)), terms / np.maximum(np.abs(terms).max(axis=0), 1e-300)])
    rest = feature - design @ np.linalg.lstsq(design, feature, rcond=None)[0]
    return np.asarray(np.abs(rest).max(axis=0) <= 1e-6 * np.ptp(feature, axis=0))
