"""What the code says: its statements, its typed-in numbers, and the metrics and methods that it names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property

from grader.document.code import without_comments
from grader.document.model import ChunkOptions, Document, Place
from grader.reading.mention import Number
from grader.reading.program import Program
from grader.reading.program.purposes import Purposes
from grader.reading.vocabulary import Vocabulary

_LITERAL = re.compile(r"(?<![\w.{%])(?<![:%]\d)\d+(?:\.\d+)?(?![\w.])")


class Code:
    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self._blocks = {block.place.cell: block for block in reversed(document.code) if block.options.run}
        self._document, self._vocabulary = document, vocabulary
        self.literals = cache(self._literals)
        self.names = cache(self._names)
        self._named = cache(self._find_named)
        self._decimals = cache(self._find_decimals)

    @cached_property
    def program(self) -> Program:
        return Program(self._document)

    @cached_property
    def purposes(self) -> Purposes:
        return Purposes(self.program, self._named)

    @property
    def cells(self) -> list[int]:
        return sorted(cell for cell in self._blocks if cell is not None)

    def source(self, cell: int | None) -> str:
        return self._blocks[cell].text if cell in self._blocks else ""

    def line(self, cell: int | None, line: int) -> str:
        """Lines are counted from 1, within the cell."""
        return "".join(self.source(cell).split("\n")[line - 1 : line]).strip()

    def place(self, cell: int | None, line: int = 1) -> Place:
        place = self._blocks[cell].place if cell in self._blocks else Place()
        return replace(place, line=place.line + line - 1) if place.line else place

    def options(self, cell: int) -> ChunkOptions:
        return self._blocks[cell].options

    def _lines(self, cell: int | None) -> list[str]:
        return without_comments(self.source(cell)).splitlines()

    def _literals(self, cell: int | None) -> set[float]:
        return {float(text) for line in self._lines(cell) for text in _LITERAL.findall(line)}

    def typed(self, number: Number, cell: int | None) -> Iterator[tuple[str, str]]:
        """The decimals in a cell's code or strings that would print as `number`, each with its line."""
        for value, text, line in self._decimals(cell):
            scales = (1, 100) if number.percent else (1,)
            if any(abs(abs(number.value) - value * s) <= number.step / 2 for s in scales):
                yield text, line

    def _find_decimals(self, cell: int | None) -> list[tuple[float, str, str]]:
        found = ((text, line) for line in self._lines(cell) for text in _LITERAL.findall(line))
        return [(float(text), text, line) for text, line in found if "." in text]

    def _names(self, cell: int | None) -> set[str]:
        """Every metric and model family that a cell's code or comments name."""
        return self.names_in(self.source(cell))

    def names_in(self, text: str) -> set[str]:
        return self._named(text, "metric") | self.families_in(text)

    def families_in(self, text: str) -> set[str]:
        return self._named(text, "family")

    def _find_named(self, text: str, kind: str) -> set[str]:
        return {name for word in self._vocabulary.words(text) for name in word.meaning.get(kind, ())}
