"""Whose name stands at the top of a notebook."""

import re
from functools import cache

from grader.intake import names
from grader.intake.kinds import head
from grader.intake.tree import Entry, File
from grader.intake.words import headers, words

_TOP = 4000  # characters


def signers(entry: Entry) -> list[set[str]]:
    """The name in each signed notebook. A script or a handout often bears that of whoever wrote it first."""
    notebooks = (file for _, file in entry.walk() if file.kind == "notebook")
    signed = (_signer(file) for file in notebooks if not names.has_word(file.stem, "handout"))
    return list(filter(None, signed))


def _signer(file: File) -> set[str]:
    found = _signature().search(head(file.path, _TOP))
    return names.telling_words(found[1]) if found else set()


@cache
def _signature() -> re.Pattern[str]:
    """`**Nama lengkap**: Contoh Ani`, but not `Dataset name: Wine` or a notebook's own `"name": "stdout"`."""
    labels = "|".join(sorted({*words("author"), *headers("name")}))
    return re.compile(rf"""(?<!\w )\b(?i:{labels})(?:[ *]|\\t)*:[ *"'\\]*([A-Z](?:[^\W\d_]|[ .']){{1,60}})""")
