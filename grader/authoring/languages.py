"""What the language files say of a handout beyond its words: its language, and the form of an order."""

import re
import tomllib
from collections import Counter
from functools import cache
from typing import Any

from grader.language import FOLDER, LANGUAGES


@cache
def _settings(language: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / language / "words" / "handout.toml").read_text(encoding="utf-8"))


def language_of(text: str) -> str:
    """By its commonest words."""
    used = Counter(re.findall(r"\w+", text.lower()))

    def count(language: str) -> int:
        return sum(used[word] for word in _settings(language).get("commonest", ()))

    return max(LANGUAGES, key=lambda language: (count(language), language == "en"))


def looks_like_an_order(word: str) -> bool:
    forms = (form for language in LANGUAGES for form in _settings(language).get("order_forms", ()))
    return any(re.fullmatch(form, word) for form in forms)
