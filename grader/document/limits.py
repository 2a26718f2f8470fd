"""How large a file may be. Each limit is far above real use, and is checked before the slow work starts."""

import re

from grader.document.model import UnreadableError
from grader.language import say

MOST_MEGABYTES = 100
MOST_MILLION_CHARACTERS = 3  # of prose and code; pictures and a notebook's outputs do not count
MOST_PAGES = 500
MOST_UNPACKED_MEGABYTES = 400
MOST_XML_MEGABYTES = 50


def without_pictures(text: str) -> str:
    return re.sub(r"base64,[\w+/=]+", "", text)


def refuse_long_text(characters: int, name: str) -> None:
    if characters > MOST_MILLION_CHARACTERS * 10**6:
        raise UnreadableError(say("document.too_much_text", name=name, limit=MOST_MILLION_CHARACTERS))
