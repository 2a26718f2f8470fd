"""The words of a report's structure, from `words/layout.toml` of each language and the course."""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from grader.errors import UserError
from grader.language import FOLDER

F = TypeVar("F", bound=Callable[..., Any])

_course_files: list[dict[str, Any]] = []
_caches: list[Any] = []


def use_course(course: Path) -> None:
    """Add this course's words from now on, in place of any other's."""
    files = [_read(path) for path in sorted((course / "words").rglob("layout.toml"))]
    if files != _course_files:
        _course_files[:] = files
        for each in _caches:
            each.cache_clear()


def cache_by_course(function: F) -> F:
    """Cache a function of these words, until `use_course` changes them."""
    _caches.append(cache(function))
    return cast(F, _caches[-1])


@cache_by_course
def _files() -> list[dict[str, Any]]:
    return [*map(_read, sorted(FOLDER.glob("*/words/layout.toml"))), *_course_files]


def _read(path: Path) -> dict[str, Any]:
    try:
        file = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is not a UTF-8 TOML file: {error}") from error
    for key, value in file.items():
        is_table = key.endswith("sections") and isinstance(value, dict)
        for name, phrases in value.items() if is_table else [(key, value)]:
            if name.endswith("sections"):
                raise UserError(
                    f'{path}: write [{name}], and below it conclusion = ["a heading", "another"].'
                )
            if not isinstance(phrases, list) or not all(isinstance(each, str) and each for each in phrases):
                raise UserError(f'{path}: write {name} = ["a phrase", "another"].')
    return file


@cache_by_course
def words(key: str) -> frozenset[str]:
    return frozenset(word.casefold() for file in _files() for word in file.get(key, ()))


@cache_by_course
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
