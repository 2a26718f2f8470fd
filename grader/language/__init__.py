"""Messages, and the catalogue of each human language.

A language is one folder here. Its `messages/TOPIC.toml` files hold what people read, and its
`words/` files hold the vocabulary that the grader recognises in students' work.
"""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(path.parent.name for path in FOLDER.glob("*/messages")))

# A message's values of these names are numbers as the student printed or wrote them. Under other names,
# text such as "2.1" may be a section or a version.
_PRINTED = {"shown", "saved", "now", "own", "best", "values"}
_WRITTEN_IN_PROSE = {"stated", "earlier", "rate"}
_DECIMAL = re.compile(r"[-−+]?(?:\d{1,3}(?:,\d{3})+|\d*)\.\d+(?:[eE][-+]?\d+)? ?%?")
_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True)
class Message:
    """Something to tell a person, in no language yet. `key` is `TOPIC.NAME`.

    A value in `values` is text, a number, another message, or a list of those.
    """

    key: str
    values: dict[str, Any] = field(default_factory=dict)


def say(key: str, /, **values: Any) -> Message:
    return Message(key, values)


def verbatim(text: str) -> Message:
    """Text that is not translated, such as an instructor's hint."""
    return say("common.verbatim", text=text)


@cache
def catalogue(language: str) -> dict[str, str]:
    return {
        f"{path.stem}.{name}": text
        for path in (FOLDER / language / "messages").glob("*.toml")
        for name, text in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


@cache
def retired(language: str) -> dict[str, str]:
    """For results that an earlier release stored, where a key has since gone or gained a value."""
    path = FOLDER / language / "retired.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else retired("en")


@dataclass(frozen=True)
class Translator:
    language: str

    def __call__(self, message: Message | str, /, **values: Any) -> str:
        """Word a message, or a key with its values."""
        said = message if isinstance(message, Message) else Message(message, values)
        worded = {name: self._named_value(name, value) for name, value in said.values.items()}
        try:
            return catalogue(self.language)[said.key].format_map(worded)
        except KeyError:
            if said.key not in retired(self.language):
                raise
            return retired(self.language)[said.key].format_map(worded)

    def _named_value(self, name: str, value: Any) -> str:
        if isinstance(value, str) and (name in _PRINTED or name in _WRITTEN_IN_PROSE):
            return self.quoted(value, prose=name in _WRITTEN_IN_PROSE)
        return self.value(value)

    def quoted(self, text: str, *, prose: bool = False) -> str:
        """A student's numbers, digit for digit, with this language's decimal mark. Other text is left."""
        if catalogue(self.language)["common.decimal_mark"] == "." or (
            prose and _MAY_BE_THOUSANDS.fullmatch(text)
        ):
            return text
        swapped = str.maketrans(".,", ",.")
        return "; ".join(
            part.translate(swapped) if _DECIMAL.fullmatch(part) else part for part in text.split("; ")
        )

    def value(self, value: Any) -> str:
        match value:
            case Message():
                return self(value)
            case {"key": str(key), "values": dict(values)}:  # a nested message that was stored as JSON
                return self(Message(key, values))
            case float():
                return self.number(value)
            case list() | tuple():
                separator = "; " if any(isinstance(item, float) for item in value) else ", "
                return separator.join(map(self.value, value))
        return str(value)

    def number(self, value: float, decimals: int = 4) -> str:
        """At most `decimals` places, but never so few that a small value reads as zero."""
        if 0 < abs(value) < 10**-decimals:
            text = f"{value:.2g}"
        else:
            text = f"{value + 0.0:.{decimals}f}"
            text = text.rstrip("0").rstrip(".") if "." in text else text
        return text.replace(".", catalogue(self.language)["common.decimal_mark"])
