"""pandas: the tables that it reads, and its sampling."""

import linecache
import re
from pathlib import Path
from types import ModuleType

from .. import kit, randomness
from ..elsewhere.files import PANDAS_READERS, files
from ..kit import Call, watch

_GLANCE = re.compile(r"\s*((print|display)\()?[\w.]+(\[[^=]*\])?\.sample\(")


def install() -> None:
    kit.when_imported("pandas", _patch)


def _patch(pandas: ModuleType) -> None:
    watch(pandas, PANDAS_READERS, _read, missed="values")
    watch(pandas.core.generic.NDFrame, "sample", _sampled, before=randomness.before_call, missed="values")


def _read(call: Call) -> None:
    source = call[0]
    course_file = files.course_file_behind(source) if isinstance(source, str | Path) else None
    kit.data(call.name, x=call.result, scalars={"course_file": course_file})


def _sampled(call: Call) -> None:
    """A sample that is only looked at changes no result."""
    line = linecache.getline(call.caller.f_code.co_filename, call.caller.f_lineno) if call.caller else ""
    used = not _GLANCE.match(line)
    randomness.after_call([("sample", call["random_state"], used)])
    if used and call.by_student:
        kit.data("sample", x=call[0])
