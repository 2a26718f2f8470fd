"""Most of a result is wording that the whole class has in common. A class in memory holds that once."""

from dataclasses import replace
from typing import TypeVar
from weakref import WeakValueDictionary

from grader.checks.model import Result
from grader.language import Message

T = TypeVar("T")
_in_use: WeakValueDictionary[str, Message] = WeakValueDictionary()


def compact(result: Result) -> Result:
    """An equal result, whose messages are shared with other results."""
    checks = (replace(check, items=tuple(map(_sharing, check.items))) for check in result.checks)
    return replace(result, checks=tuple(map(_sharing, checks)))


def _sharing(part: T) -> T:
    fields = vars(part) | {
        name: _in_use.setdefault(repr(value), value)
        for name, value in vars(part).items()
        if isinstance(value, Message)
    }
    return type(part)(**fields)
