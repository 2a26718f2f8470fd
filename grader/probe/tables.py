"""Turns whatever holds a vector or a table into numbers, without running any of the student's code."""

import re
import sys
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .texts import LABEL_LENGTH, number_for

NUMBER = (int, float, np.integer, np.floating, np.bool_)
SCALAR = (*NUMBER, str)
COLLECTION = (list, tuple, set, frozenset)
FEW_ITEMS = 12  # a list of no more may be unrelated results, and not rows
MOST_FEATURES = 100
WIDE = 256  # columns with no names, such as words or pixels
MOST_LEVELS = 2_000  # a column of more texts is sent as their numbers
_NUMERAL = re.compile(r"\s*-?[\d.]+\s*")


class TooLarge(Exception):
    pass


class Table:
    def __init__(
        self, values: NDArray[Any], columns: Any = (), levels: dict[int, list[str]] | None = None,
        index: NDArray[Any] | None = None, outlines: tuple[int, int] | None = None,
    ):  # fmt: skip
        self.values = values
        self.columns = [str(name)[:LABEL_LENGTH] for name in columns]
        self.levels = levels or {}
        self.index = index
        self.outlines = outlines  # the rows and columns of the table that this one stands in for

    @cached_property
    def key(self) -> int:
        """Equal for equal tables."""
        values, index = self.values, b"" if self.index is None else self.index.tobytes()
        form = values.shape, values.dtype.char, *self.columns, repr(self.levels), self.outlines
        return hash((values.tobytes(), index, *form))


def as_table(value: Any, limit: int, columns: Any = None) -> Table | None:
    """None for what is no table, or an empty one. Raises `TooLarge` past `limit` values."""
    table = _convert(value, limit)
    if table is None or not table.values.size:
        return None
    named = columns is not None and len(columns) == table.values.shape[1]
    return Table(table.values, columns if named else table.columns, table.levels, index_of(value))


def index_of(value: Any) -> NDArray[Any] | None:
    """The labels of a frame's rows as numbers, unless they only count from 0."""
    if not is_pandas(value, "DataFrame", "Series") or value.index.nlevels > 1:
        return None
    index = np.asarray(value.index)
    if index.dtype.kind == "O":
        are_texts = all(isinstance(label, str) for label in index)
        return np.array(list(map(number_for, index)), dtype=float) if are_texts else None
    index = index.astype("int64" if index.dtype.kind in "mM" else index.dtype).astype(float)
    return None if np.array_equal(index, np.arange(len(index))) else index


def shape_of(value: Any) -> tuple[int, ...]:
    """Empty for what has none. The student's own objects are not asked."""
    return (
        tuple(value.shape) if type(value).__module__ != "__main__" and hasattr(type(value), "shape") else ()
    )


def is_pandas(value: Any, *classes: str) -> bool:
    pandas = sys.modules.get("pandas")
    return any(isinstance(value, getattr(pandas, name, ())) for name in classes)


def _convert(value: Any, limit: int) -> Table | None:
    if isinstance(value, np.ndarray):
        return _from_array(value, limit)
    if isinstance(value, list | tuple | range):
        return _from_sequence(value, limit)
    if isinstance(value, dict):  # a column a key, as formulas accept
        columns = [[item] if isinstance(item, SCALAR) else item for item in value.values()]
        return _from_columns(columns, list(value), limit)
    library = str(type(value).__module__).partition(".")[0]
    if library == "pandas":
        return _from_pandas(value, limit)
    if library == "scipy" and hasattr(value, "toarray"):
        _check(value.shape[0] * value.shape[-1], limit)
        return _from_array(value.toarray(), limit)
    if library == "torch" and hasattr(value, "detach"):
        return _from_array(value.detach().cpu().numpy(), limit)
    if library == "tensorflow" and type(value).__name__ == "EagerTensor":
        return _from_array(np.asarray(value), limit)
    return None


def _check(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge


def _from_array(array: NDArray[Any], limit: int) -> Table | None:
    if array.dtype.names and array.ndim == 1:
        return _from_columns([array[name] for name in array.dtype.names], array.dtype.names, limit)
    if array.ndim > 2 and (sum(length > 1 for length in array.shape) <= 2 or array[:1].size <= WIDE):
        array = array.reshape(len(array), -1) if array.size else array
    if array.ndim not in (1, 2) or not array.size:
        return None
    _check(array.size, limit)
    array = np.asarray(array).reshape(len(array), -1)
    if array.dtype.kind in "fiub":
        return Table(array)
    return _from_columns(list(array.T), (), limit)


def _from_pandas(value: Any, limit: int) -> Table | None:
    if is_pandas(value, "DataFrame"):
        _check(value.size, limit)
        types = set(value.dtypes.tolist())
        names = value.columns.tolist()
        if all(isinstance(kind, np.dtype) and kind.kind in "fiub" for kind in types):
            return Table(value.to_numpy(dtype=float), names)
        return _from_columns([column for _, column in value.items()], names, limit)
    if is_pandas(value, "Series", "Index") or hasattr(type(value), "_from_sequence"):
        name = getattr(value, "name", None)
        if value.dtype == object and len(value) and isinstance(next(iter(value)), COLLECTION):
            return _from_sequence(value.tolist(), limit)
        return _from_columns([value], () if name is None else [name], limit)
    return None


def _from_sequence(items: Any, limit: int) -> Table | None:
    if not items or (isinstance(items, range) and items[limit:]):
        return None
    first = items[0]
    if isinstance(first, SCALAR):
        return _from_scalars(items, limit)
    if isinstance(first, dict):
        return _from_records(items, limit)
    if len(items) > FEW_ITEMS and (parts := _nested_row(first)):
        _check(len(items) * len(parts), limit)
        return _from_rows([_nested_row(item) for item in items], (), limit)
    return _from_collections(items, limit)


def _from_scalars(items: Any, limit: int) -> Table | None:
    _check(len(items), limit)
    scalars = all(kind is type(None) or issubclass(kind, SCALAR) for kind in set(map(type, items)))
    return _from_columns([items], (), limit) if scalars else None


def _from_records(items: Any, limit: int) -> Table | None:
    first = items[0]
    _check(len(items) * len(first), limit)
    if not all(isinstance(row, dict) and row.keys() == first.keys() for row in items):
        return None
    return _from_rows([list(row.values()) for row in items], list(first), limit)


def _from_collections(items: Any, limit: int) -> Table | None:
    first = items[0]
    if not isinstance(first, (*COLLECTION, np.ndarray)) or getattr(first, "ndim", 1) != 1:
        return None
    _check(len(items) * len(first), limit)
    if all(isinstance(row, np.ndarray) and row.shape == (len(first),) for row in items):
        return _from_array(np.array(items), limit)
    return baskets(items, limit) or _from_rows(items, (), limit)


def _nested_row(item: Any) -> list[Any]:
    """An observation such as `(features, label)`, or an object with those fields, as one row. Else empty."""
    if type(item).__module__ == "__main__" and type(item).__dictoffset__ and not isinstance(item, tuple):
        fields = list(object.__getattribute__(item, "__dict__").values())
    elif isinstance(item, list | tuple) and len(item) == 2 and not all(isinstance(f, SCALAR) for f in item):
        fields = list(item)
    else:
        return []
    row: list[Any] = []
    for field in fields:
        is_vector = isinstance(field, list | tuple) or (isinstance(field, np.ndarray) and field.ndim == 1)
        row += list(field) if is_vector and len(field) <= MOST_FEATURES else [field]
    return row if row and isinstance(row[0], SCALAR) and any(isinstance(f, NUMBER) for f in row) else []


def _from_rows(rows: Any, names: Any, limit: int) -> Table | None:
    if not all(isinstance(row, list | tuple) and len(row) == len(rows[0]) for row in rows):
        return None
    if not all(issubclass(kind, SCALAR) for kind in {type(item) for row in rows for item in row}):
        return None
    return _from_columns(list(zip(*rows, strict=True)), names, limit)


def baskets(rows: Any, limit: int, *, certain: bool = False) -> Table | None:
    """A 0/1 table, if `rows` are collections of item names and not the text rows of a CSV file."""
    if not certain:
        if len(rows) < 2 or not all(isinstance(row, COLLECTION) for row in rows):
            return None
        if not all(isinstance(item, str) for row in rows for item in row):
            return None
        aligned = len(set(map(len, rows))) == 1 and isinstance(rows[0], list | tuple)
        if aligned and any(_NUMERAL.fullmatch(item) for item in rows[-1]):
            return None
    names = sorted({str(item) for row in rows for item in row})
    _check(len(rows) * len(names), limit)
    position = {name: column for column, name in enumerate(names)}
    values = np.zeros((len(rows), len(names)))
    for number, row in enumerate(rows):
        values[number, [position[str(item)] for item in row]] = 1
    return Table(values, names)


def _from_columns(columns: list[Any], names: Any, limit: int) -> Table | None:
    if not columns or not all(hasattr(column, "__len__") for column in columns):
        return None
    if len(set(map(len, columns))) > 1:
        return None
    _check(len(columns) * len(columns[0]), limit)
    values = np.empty((len(columns[0]), len(columns)))
    levels = {}
    for position, column in enumerate(columns):
        values[:, position], labels = _encode(column)
        if labels:
            levels[position] = labels
    return Table(values, names, levels)


def _encode(column: Any) -> tuple[Any, list[str]]:
    """A column as numbers; or as indices into its sorted labels, with those."""
    dtype = getattr(column, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "fiub":
        return np.asarray(column), []
    if isinstance(dtype, np.dtype) and dtype.kind in "mM":
        return np.asarray(column).astype("int64"), []
    items = column.tolist() if dtype is not None else column
    if not all(issubclass(kind, SCALAR) for kind in set(map(type, items))):
        items = list(map(_scalar, items))
    try:
        return np.array(items, dtype=float), []
    except (ValueError, OverflowError):
        names = {item: str(item)[:LABEL_LENGTH] for item in set(items) if item == item}
    if len(names) > MOST_LEVELS:
        return [number_for(names[item]) if item in names else np.nan for item in items], []
    labels = sorted(set(names.values()))
    index = {label: number for number, label in enumerate(labels)}
    return [index[names[item]] if item in names else np.nan for item in items], labels


def _scalar(item: Any) -> Any:
    if isinstance(item, SCALAR):
        return item
    if isinstance(item, bytes):
        return item.decode("latin-1")
    if isinstance(item, COLLECTION):
        return item_names(item) or np.nan
    return str(item) if type(item).__name__ in ("Interval", "Timestamp", "date", "Decimal") else np.nan


def item_names(items: Any) -> str:
    """A few names as one text, such as one side of a rule. Empty for anything else."""
    if len(items) > 8 or not all(isinstance(item, str) for item in items):
        return ""
    return ", ".join(sorted(items) if isinstance(items, set | frozenset) else items)[:LABEL_LENGTH]
