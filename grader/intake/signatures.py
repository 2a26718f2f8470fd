"""Whose name stands at the top of a notebook."""

import re
from functools import cache

from grader.intake import names
from grader.intake.tree import Entry, File
from grader.intake.words import headers, words

_TOP = 2000  # characters


def signature(file: File) -> str:
    """Empty if there is none. `Nama:` comes before `Author:`, which a starter may have for its writer."""
    top = file.typed.text[:_TOP]
    found = (
        match[1] for labels in (headers("name"), words("author")) for match in _after(labels).finditer(top)
    )
    people = (name for name in found if names.personal_words(name) and not names.has_word(name, "team"))
    return next(people, "").strip(" .'")


def signatures(entry: Entry) -> list[str]:
    """Of each signed notebook. A script or a handout often bears the name of whoever wrote it first."""
    notebooks = (file for _, file in entry.walk() if file.kind == "notebook")
    return list(filter(None, (signature(f) for f in notebooks if not names.has_word(f.stem, "handout"))))


def are_of_several(signed: list[str]) -> bool:
    return any(names.are_two_people(max(signed, key=len), each) for each in signed)


@cache
def _after(labels: tuple[str, ...] | frozenset[str]) -> re.Pattern[str]:
    """`**Nama lengkap**: Contoh Ani` or `| Nama | : Contoh Ani |`, but not `Dataset name: Wine`."""
    label, markup = "|".join(sorted(labels)), r"(?:[ \t\xa0*_|]|</?\w+>|&nbsp;)*"
    return re.compile(rf"""(?<!\w )\b(?i:{label}){markup}:{markup}["']?([A-Z](?:[^\W\d_]|[ .']){{1,60}})""")
