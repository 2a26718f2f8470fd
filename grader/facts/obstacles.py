"""The errors whose own words say that this machine lacks something. See `obstacle_patterns/`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grader.document.model import CodeLanguage
from grader.execution.model import CellError
from grader.language import Message, say

_FOLDER = Path(__file__).parent / "obstacle_patterns"
_LONGEST = 2_000  # characters of an error that are looked at


@dataclass(frozen=True)
class Obstacle:
    reason: str  # a key of messages/obstacles.toml
    error: CellError
    name: str = ""  # of what is missing

    @property
    def message(self) -> Message:
        brief = described(self.error).splitlines()[0][:200]
        return say(f"obstacles.{self.reason}", name=self.name or brief, error=brief)


def described(error: CellError) -> str:
    """R's errors have no class, and begin with the word themselves."""
    return (
        error.text if error.name == "ERROR" else f"{error.name}: {error.text.lstrip()}"
    ).strip() or error.name


@cache
def _patterns(language: CodeLanguage) -> dict[str, list[str]]:
    return tomllib.loads((_FOLDER / f"{language}.toml").read_text(encoding="utf-8"))


def find_obstacle(error: CellError, language: CodeLanguage) -> Obstacle | None:
    text = described(error)[:_LONGEST]
    for reason, patterns in _patterns(language).items():
        if found := next(filter(None, (re.search(pattern, text) for pattern in patterns)), None):
            return Obstacle(reason, error, found.groupdict().get("name") or "")
    return None
