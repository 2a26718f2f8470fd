"""Offers `grade env` after a grading in which packages were missing, or were too new for the work."""

from collections.abc import Iterator, Sequence

from grader.checks.model import Result
from grader.language import Message, say

_LACKS = {
    "obstacles.package": "",
    "obstacles.unknown_module": "",
    "r.not_installed": "R",
    "r.no_kernel": "IRkernel",
}
_MOST_NAMED = 8
_OUTDATED = ("obstacles.version", "obstacles.worked", "obstacles.worked_on_leftovers")
_FEWEST_OUTDATED = 3  # fewer may be the students' own leftovers


def offer_to_install(results: Sequence[Result]) -> list[Message]:
    lacking = list(filter(None, map(_lacked_by, results)))
    names = sorted(set().union(*lacking))
    shown = names[:_MOST_NAMED] + ["…"] * (len(names) > _MOST_NAMED)
    return [say("environment.offer", count=len(lacking), names=shown)] if lacking else []


def offer_older_libraries(results: Sequence[Result]) -> list[Message]:
    count = sum(any(each.key in _OUTDATED for each in _said_of(result)) for result in results)
    return [say("environment.offer_older", count=count)] if count >= _FEWEST_OUTDATED else []


def _lacked_by(result: Result) -> set[str]:
    return {_LACKS[each.key] or str(each.values["name"]) for each in _said_of(result) if each.key in _LACKS}


def _said_of(result: Result) -> Iterator[Message]:
    reasons = [item.why for check in result.checks if check.status == "review" for item in check.items]
    return _messages_in([*result.notes, *reasons, *(check.message for check in result.checks)])


def _messages_in(value: object) -> Iterator[Message]:
    if isinstance(value, Message):
        yield value
        value = list(value.values.values())
    if isinstance(value, list | tuple):
        for each in value:
            yield from _messages_in(each)
