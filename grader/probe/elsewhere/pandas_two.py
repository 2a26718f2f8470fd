"""Gives work that was written on pandas 1 or 2 the behaviour that pandas 3 changed."""

import ast
import sys
import warnings
from types import ModuleType
from typing import Any

from ..instrument import through
from ..kit import Call, when_imported
from ..patching import hidden, intercept
from ..sites import add_slot
from ..watching import adjust
from .files import accommodated

_INDEXERS = ("loc", "iloc", "at", "iat")
_FILLS = {"ffill": "ffill", "pad": "ffill", "bfill": "bfill", "backfill": "bfill"}


def start() -> None:
    when_imported("pandas", _patch)


def _is_newer(pandas: ModuleType | None) -> bool:
    return pandas is not None and int(pandas.__version__.partition(".")[0]) >= 3


def _patch(pandas: ModuleType) -> None:
    if not _is_newer(pandas):
        return
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pandas.set_option("future.infer_string", False)  # text has the type `object`
    intercept(pandas.core.generic.NDFrame, "replace", _around_replace)
    intercept(pandas.core.generic.NDFrame, "fillna", _around_fillna)
    intercept(pandas.Series, "_get_value", _around_lookup)
    adjust(pandas.core.internals.blocks.Block, "coerce_to_target_dtype", _widen)


def _widen(call: Call) -> None:
    """A column took a wider type for a value that did not fit it."""
    call["raise_on_upcast"] = False


@hidden
def _around_replace(call: Call) -> Any:
    """Text that was replaced by numbers became a column of numbers."""
    result = call.run()
    if call.by_student and call["inplace"]:
        return call[0]._update_inplace(call[0].infer_objects())
    return result.infer_objects() if call.by_student else result


@hidden
def _around_fillna(call: Call) -> Any:
    if call.kwargs.get("method") in _FILLS:
        accommodated("old_api", "fillna(method=)")
        return getattr(call[0], _FILLS[call.kwargs.pop("method")])(**call.kwargs)
    return call.run()


@hidden
def _around_lookup(call: Call) -> Any:
    """`series[0]` was the first value, unless the labels were numbers."""
    series, key = call.args[:2]
    is_a_position = hasattr(key, "__index__") and series.index.inferred_type in ("string", "datetime64")
    return series.iloc[key] if is_a_position else call.run()


class _Column:
    """`table[name]`, whose changes reach the table."""

    def __init__(self, table: Any, name: Any, indexer: str = "") -> None:
        self._table, self._name, self._indexer = table, name, indexer

    @hidden
    def __getitem__(self, key: Any) -> Any:
        column = self._table[self._name]
        return (getattr(column, self._indexer) if self._indexer else column)[key]

    @hidden
    def __setitem__(self, key: Any, value: Any) -> None:
        column = self._table[self._name].copy()
        (getattr(column, self._indexer) if self._indexer else column)[key] = value
        self._put(column)

    @hidden
    def _put(self, column: Any) -> None:
        accommodated("old_api", f"[{self._name!r}], changed in place")
        self._table[self._name] = column

    def __getattr__(self, name: str) -> Any:
        @hidden
        def in_place(*args: Any, **kwargs: Any) -> None:
            column = self._table[self._name].copy()
            getattr(column, name)(*args, **kwargs)
            if column.index.equals(self._table.index):  # dropping or moving its rows never reached the table
                self._put(column)

        return _Column(self._table, self._name, name) if name in _INDEXERS else in_place


class _Columns:
    def __init__(self, table: Any) -> None:
        self.__table = table

    @hidden
    def __getitem__(self, name: Any) -> Any:
        is_one = isinstance(name, str | int) and name in self.__table.columns
        return _Column(self.__table, name) if is_one else self.__table[name]

    @hidden
    def __getattr__(self, name: str) -> Any:
        return getattr(self.__table, name) if hasattr(type(self.__table), name) else self[name]


def _with_linked_columns(value: Any) -> Any:
    pandas = sys.modules.get("pandas")
    return _Columns(value) if pandas and isinstance(value, pandas.DataFrame) and _is_newer(pandas) else value


_SLOT = add_slot(_with_linked_columns)


def link_columns(tree: ast.AST) -> None:
    """Rewrite `d["a"].fillna(0, inplace=True)` and `d["a"][rows] = 0`, so that they change `d`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and _is_in_place(node):
            _link(node.func.value)
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            column = node.value
            _link(column.value if isinstance(column, ast.Attribute) and column.attr in _INDEXERS else column)


def _is_in_place(call: ast.Call) -> bool:
    return any(each.arg == "inplace" and getattr(each.value, "value", None) is True for each in call.keywords)


def _link(column: ast.expr) -> None:
    if isinstance(column, ast.Subscript | ast.Attribute) and isinstance(column.value, ast.Name):
        column.value = through(_SLOT, column.value, column.value)
