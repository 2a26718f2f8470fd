"""What the students were given for an assignment, which is nobody's own work."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.document.code import without_comments
from grader.document.model import Document


@dataclass(frozen=True)
class Handout:
    documents: Sequence[Document] = ()

    def gave_code(self, source: str) -> bool:
        """Every line of it stands in the handout's code, so the student at most left some out."""
        lines = _lines(source)
        return bool(lines) and lines <= self._code

    def gave_text(self, sentence: str) -> bool:
        return bool(words := _words(sentence)) and f" {words} " in self._text

    @cached_property
    def _code(self) -> set[str]:
        return {line for document in self.documents for block in document.code for line in _lines(block.text)}

    @cached_property
    def _text(self) -> str:
        blocks = (block for document in self.documents for block in document.blocks if block.kind != "code")
        return f" {_words(' '.join(block.text for block in blocks))} "


def _lines(source: str) -> set[str]:
    return {"".join(line.split()) for line in without_comments(source).splitlines()} - {""}


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
