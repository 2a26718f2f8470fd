"""Blots a student's name and number out of what the desk shows of their work."""

import re

from markupsafe import Markup

from grader.intake.model import Student
from grader.intake.names import personal_words

BLOT = "▒▒▒"


def without_names(html: str, student: Student) -> Markup:
    """Blot out the name and number in HTML that is already safe, leaving its tags and entities."""
    words = {*personal_words(student.name), *personal_words(student.signed), student.number or ""} - {""}
    if not words:
        return Markup(html)
    names = "|".join(map(re.escape, sorted(words)))
    pattern = re.compile(rf"(<[^>]*>|&#?\w+;)|(?<![^\W_])(?:{names})(?![^\W_])", re.IGNORECASE)
    return Markup(pattern.sub(lambda found: found[1] or BLOT, html))
