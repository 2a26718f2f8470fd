"""A word of a text, and the key by which it is looked up."""

import re
from dataclasses import dataclass, field

_SMALL = "²₀₁₂₃₄₅₆₇₈₉"  # digits in a name, as in R² and NO₂
_FULL_SIZE = str.maketrans(_SMALL, "20123456789")
TOKEN = re.compile(
    rf"[0-9]+(?:(?:[.,]|\{{,\}})[0-9]+)?(?:e-[0-9]+)?|[{_SMALL}]"
    rf"|[A-Z]+(?![a-zï])|[^\W\d_{_SMALL}][^\W\d_A-Z{_SMALL}]*"
)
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
        return self.key[0].isdecimal() and not self.meaning


def phrase_key(text: str) -> str:
    return "".join(map(token_key, TOKEN.findall(text)))


def token_key(token: str) -> str:
    return token.lower().translate(_FULL_SIZE)
