"""Reads a model's answer, and keeps only what quotes the work."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from grader.checks.model import CheckResult, Passage
from grader.document.model import Place
from grader.second_reader.prompt import MOST_CLAIMS, Prompt, named_items

LONGEST_ANSWER = 50_000  # characters
LONGEST_COMMENT = 500
FEWEST_QUOTED_WORDS = 3
_PLAIN_MARKS = str.maketrans("‘’“”–—−", "''\"\"---", "*`")


class Entry(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class Judged(Entry):
    criterion: str
    quote: str
    comment: str
    items: list[str]


class Stated(Entry):
    quote: str
    model: str
    metric: str
    value: str


class Form(BaseModel):
    """The shape of the answer, which a server is asked to enforce."""

    criteria: list[Judged]
    claims: list[Stated]


E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class Suggestion:
    check: str
    items: tuple[str, ...]
    comment: str
    quote: str
    place: Place


@dataclass(frozen=True)
class Answer:
    suggestions: list[Suggestion]
    claims: list[tuple[Stated, Place]]
    dropped: int  # entries that quote nothing in the work, or do not fit the criteria


def read_answer(text: str, prompt: Prompt) -> Answer | None:
    """Read a model's answer, or give None if it is not in the form that was asked for."""
    content = _object_in(text)
    if content is None:
        return None
    judged, stated = _listed(content.get("criteria")), _listed(content.get("claims"))[:MOST_CLAIMS]
    found = (_suggestion(entry, prompt) for entry in _valid(Judged, judged))
    suggestions = list({each.check: each for each in found if each}.values())
    claims = [
        (each, place) for each in _valid(Stated, stated) if (place := _place(each.quote, prompt.passages))
    ]
    return Answer(suggestions, claims, len(judged) + len(stated) - len(suggestions) - len(claims))


def _object_in(text: str) -> dict[str, Any] | None:
    """Find the JSON among a model's thoughts, greetings or fences. Numbers keep their digits."""
    text = text.rpartition("</think>")[2][:LONGEST_ANSWER]
    for start in re.finditer(r'\{\s*"(?:criteria|claims)"', text):
        with suppress(ValueError, RecursionError):
            return dict(json.JSONDecoder(parse_float=str, strict=False).raw_decode(text, start.start())[0])
    return None


def _listed(entries: object) -> list[object]:
    return entries if isinstance(entries, list) else []


def _valid(kind: type[E], entries: Sequence[object]) -> Iterator[E]:
    for entry in entries:
        with suppress(ValidationError):
            yield kind.model_validate(entry)


def _suggestion(entry: Judged, prompt: Prompt) -> Suggestion | None:
    check, place = prompt.criteria.get(entry.criterion), _place(entry.quote, prompt.passages)
    if check is None or place is None or (items := _items(entry.items, check)) is None:
        return None
    return Suggestion(check.id, items, entry.comment[:LONGEST_COMMENT], entry.quote, place)


def _items(names: Sequence[str], check: CheckResult) -> tuple[str, ...] | None:
    """The chosen items' ids. None if one is not on offer, or if exactly one level was due and not given."""
    offered = named_items(check)
    chosen = [item for name, item in offered.items() if name in names]
    levels, has_levels = sum(item.kind == "level" for item in chosen), "L1" in offered
    if offered and (len(chosen) != len(set(names)) or levels != has_levels):
        return None
    return tuple(item.id for item in chosen)


def _place(quote: str, passages: Sequence[Passage]) -> Place | None:
    wanted = _plain(quote)
    if len(re.findall(r"\w+", wanted)) < FEWEST_QUOTED_WORDS:
        return None
    whole = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w|[.,]\d)")  # "is 0.7" does not quote "is 0.75"
    return next((each.place for each in passages if whole.search(_plain(each.text))), None)


def _plain(text: str) -> str:
    """A text for comparing quotes, without line breaks, emphasis, case or the shapes of marks."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).casefold().split())
