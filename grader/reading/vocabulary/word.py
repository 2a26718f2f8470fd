"""A word of a text, and the key by which it is looked up."""

import re
from dataclasses import dataclass, field

TOKEN = re.compile(r"[0-9]+(?:(?:[.,]|\{,\})[0-9]+)?(?:e-[0-9]+)?|²|[A-Z]+(?![a-zï])|[^\W\d_²][^\W\d_A-Z²]*")
Meaning = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Word:
    """A known phrase, an unknown word, or digits."""

    key: str  # lower case, without spaces or marks
    start: int
    end: int
    meaning: Meaning = field(default_factory=dict)

    def name(self, kind: str) -> str | None:
        return self.meaning[kind][0] if kind in self.meaning else None

    def cues(self, *names: str) -> bool:
        return "cue" in self.meaning and any(name in names for name in self.meaning["cue"])

    @property
    def is_digits(self) -> bool:
        return self.key[0].isdigit() and not self.meaning


def phrase_key(text: str) -> str:
    return "".join(map(token_key, TOKEN.findall(text)))


def token_key(token: str) -> str:
    return token.lower().replace("²", "2")
