"""Whose name stands at the top of a notebook."""

import re
from functools import cache

from grader.intake import names
from grader.intake.tree import Entry, File
from grader.intake.words import headers, words

_TOP = 2000  # characters


def signature(file: File) -> str:
    """The name at the top of a file, or "". `Nama:` outranks `Author:`, which may be the starter's."""
    top = file.typed.text[:_TOP]
    patterns = _name_after(headers("name")), _name_after(words("author"))
    found = (name for pattern in patterns for name in pattern.findall(top))
    people = (name for name in found if names.personal_words(name) and not names.has_word(name, "team"))
    return next(people, "").strip(" .'")


def signatures(entry: Entry) -> list[str]:
    """The name on each signed notebook. Scripts and handouts often bear someone else's."""
    notebooks = (file for _, file in entry.walk() if file.kind == "notebook")
    return list(filter(None, (signature(f) for f in notebooks if not names.has_word(f.stem, "handout"))))


def are_of_several(signed: list[str]) -> bool:
    return any(names.are_two_people(max(signed, key=len), each) for each in signed)


@cache
def _name_after(labels: tuple[str, ...] | frozenset[str]) -> re.Pattern[str]:
    """A pattern for the name after a label, as in `| Nama | : Ani |`, but not `Dataset name: Wine`."""
    label, markup = "|".join(sorted(labels)), r"(?:[ \t\xa0*_|]|</?\w+>|&nbsp;)*"
    return re.compile(rf"""(?<!\w )\b(?i:{label}){markup}:{markup}["']?([A-Z](?:[^\W\d_]|[ .']){{1,60}})""")
