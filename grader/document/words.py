"""The words that give a report its structure, from each language's `words/layout.toml`."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

from grader.language import FOLDER


@cache
def _files() -> list[dict[str, Any]]:
    paths = sorted(FOLDER.glob("*/words/layout.toml"))
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]


@cache
def words(key: str) -> frozenset[str]:
    return frozenset(word.casefold() for file in _files() for word in file.get(key, ()))


@cache
def section_names(table: str = "sections") -> dict[str, str]:
    """The section that each heading opens."""
    return {
        heading.casefold(): section
        for file in _files()
        for section, headings in file.get(table, {}).items()
        for heading in headings
    }


def any_of(choices: Iterable[str]) -> str:
    """A pattern for any of `choices` in any letter case, the longest first."""
    ordered = sorted(choices, key=lambda choice: (-len(choice), choice))
    return "(?i:" + "|".join(map(re.escape, ordered)) + ")"


def pattern(key: str) -> str:
    return any_of(words(key))
