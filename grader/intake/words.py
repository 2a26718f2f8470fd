"""The words that intake knows, from every language's `intake.toml`."""

import re
import tomllib
import unicodedata
from functools import cache
from typing import Any

from grader.language import FOLDER

_APOSTROPHES = str.maketrans("", "", "'’`")


def fold(text: str) -> str:
    """Lower case, without accents or apostrophes, with one space for each run of punctuation."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", plain.casefold().translate(_APOSTROPHES)))


@cache
def catalogues() -> list[dict[str, Any]]:
    paths = sorted(FOLDER.glob("*/intake.toml"))
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]


@cache
def words(*topics: str) -> frozenset[str]:
    return frozenset(word for each in catalogues() for topic in topics for word in each[topic].split())


@cache
def headers(column: str) -> tuple[str, ...]:
    return tuple(header for each in catalogues() for header in each["columns"][column])


@cache
def phrases(topic: str) -> frozenset[str]:
    return frozenset(phrase for each in catalogues() for phrase in each[topic])
