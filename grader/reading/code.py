"""What the text of the code says: typed-in numbers, and the metrics and methods that it names."""

import re
from collections.abc import Iterator
from functools import cache

from grader.document.code import without_comments
from grader.document.model import Document, Place
from grader.reading.mention import Number
from grader.reading.vocabulary import Vocabulary

_LITERAL = re.compile(r"(?<![\w.{%])(?<![:%]\d)\d+(?:\.\d+)?(?![\w.])")


class Code:
    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self._blocks = {block.place.cell: block for block in reversed(document.code) if block.options.run}
        self._vocabulary = vocabulary
        self.literals = cache(self._literals)
        self.names = cache(self._names)
        self._decimals = cache(self._find_decimals)

    @property
    def cells(self) -> list[int]:
        return sorted(cell for cell in self._blocks if cell is not None)

    def source(self, cell: int | None) -> str:
        return self._blocks[cell].text if cell in self._blocks else ""

    def place(self, cell: int | None) -> Place:
        return self._blocks[cell].place if cell in self._blocks else Place()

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
        words = self._vocabulary.words(self.source(cell))
        return {
            name for word in words for kind in ("metric", "family") for name in word.meaning.get(kind, ())
        }
