"""pandas: the tables that it reads, its sampling, correlations, and statistics that may clean the data."""

import re
from pathlib import Path
from types import ModuleType

import numpy as np

from .. import kit, randomness
from ..elsewhere.files import PANDAS_READERS, files
from ..kit import Call, record, watch
from ..tables import MOST_FEATURES

_GLANCE = re.compile(r"\s*((print|display)\()?[\w.]+(\[[^=]*\])?\.sample\(")


def install() -> None:
    kit.when_imported("pandas", _patch)


def _patch(pandas: ModuleType) -> None:
    watch(pandas, PANDAS_READERS, _read, missed="values")
    watch(pandas.core.generic.NDFrame, "sample", _sampled, before=randomness.before_call, missed="values")
    watch(pandas.DataFrame, "corr corrwith", lambda call: kit.ranking(call.name, call[0]), direct=True)
    for owner in (pandas.Series, pandas.DataFrame):
        watch(owner, "mean median mode", _averaged, missed="", direct=True)
        watch(owner, "quantile std var min max", kit.spread, missed="", direct=True)
    watch(pandas.core.generic.NDFrame, "rank", kit.spread, missed="", direct=True)
    watch(pandas, "qcut cut", _binned, missed="", direct=True)
    watch(pandas.core.base.IndexOpsMixin, "value_counts", _counted, missed="", direct=True)


def _read(call: Call) -> None:
    source = call[0]
    course_file = files.course_file_behind(source) if isinstance(source, str | Path) else None
    kit.data(call.name, x=call.result, scalars={"course_file": course_file})


def _sampled(call: Call) -> None:
    """A sample that is only looked at changes no result."""
    used = not _GLANCE.match(record.line)
    randomness.after_call([("sample", call["random_state"], used)])
    if used and call.by_student:
        kit.data("sample", x=call[0])


def _averaged(call: Call) -> None:
    """`fillna` itself cannot be watched: pandas counts the references to its frame to decide on a warning."""
    values = np.ravel(call.result)
    if len(values) <= MOST_FEATURES and call[0].isna().to_numpy().any():
        known = kit.numbers(values[values == values]) if values.dtype.kind == "f" else []
        record.once("average", name=call.name, rows=len(call[0]), values=known)


def _binned(call: Call) -> None:
    """Edges that are given come from no rows."""
    if not np.iterable(call["bins"]):
        kit.spread(call)


def _counted(call: Call) -> None:
    """The first of the counts is the mode."""
    if call[0].hasnans:
        record.once("average", name=call.name, rows=len(call[0]))
