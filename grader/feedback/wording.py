"""Messages as text on a page or sheet."""

import re
import warnings
from datetime import datetime
from typing import Any

from grader.language import Message, Translator, catalogue, say


class Wording(Translator):
    """A translator that survives a stored message whose key an upgrade has dropped."""

    def __call__(self, message: Message | str, /, **values: Any) -> str:
        try:
            return super().__call__(message, **values)
        except KeyError:
            if not isinstance(message, Message):
                raise
            warnings.warn(f"Cannot word {message.key}. Grade that assignment again.", stacklevel=2)
            return f"[{message.key}] {self.value(list(message.values.values()))}"


def kind_title(kind: str) -> Message:
    """A few words for a kind of finding; a course's own kinds are named by themselves."""
    key = f"page.kind_{kind}"
    return (
        say(key) if key in catalogue("en") else say("page.kind_other", kind=sentence(kind.replace("_", " ")))
    )


def checked_count(checked: int, total: int) -> Message:
    """How many of the prose's statements could be checked."""
    return say("page.checked", count=checked, total=total) if checked else say("page.nothing_checked")


def moment(iso: str) -> str:
    """A stored time as text, in this machine's time zone."""
    return datetime.fromisoformat(iso).astimezone().strftime("%Y-%m-%d %H:%M")


def sentence(text: str) -> str:
    """Capitalise a text, unless it begins with a name such as `kNN`, `k = 5` or `data.csv`."""
    return text[0].upper() + text[1:] if re.match(r"[a-z]{2,}([ ,:-]|$)", text) else text
