"""The student's work as pieces of a page, and which piece a place points to."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.document.model import Block, Document, Output, Place
from grader.linking.claim import Claim
from grader.reading.outline import section_of

_WRITTEN_IN_MARKDOWN = ("notebook", "rmarkdown", "markdown", "script")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Piece:
    file: str
    kind: str
    place: Place
    text: str  # tells apart the blocks of one Markdown cell
    section: str | None = None  # such as `results`
    html: str = ""  # sanitised
    claims: tuple[Claim, ...] = ()
    saved_html: str = ""  # the outputs that were handed in, where a fresh run shows other numbers


class Locator:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces
        self._files = list(dict.fromkeys(piece.file for piece in pieces))
        self._units: dict[tuple[str, str, int | None], list[int]] = defaultdict(list)
        self._lines: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for index, piece in enumerate(pieces):
            self._units[piece.file, "cell", piece.place.cell].append(index)
            self._units[piece.file, "page", piece.place.page].append(index)
            if piece.place.line is not None:
                self._lines[piece.file].append((piece.place.line, index))
        for lines in self._lines.values():
            lines.sort()

    def __call__(self, place: Place | None, quote: str = "") -> int | None:
        """The number of the piece that stands at `place`."""
        if place is None or not self._files:
            return None
        file = place.file or self._files[0]
        if place.line is not None and (lines := self._lines.get(file)):
            return lines[max(bisect_right(lines, (place.line, len(self._pieces))) - 1, 0)][1]
        for unit, number in ("cell", place.cell), ("page", place.page):
            if number is not None and (found := self._units.get((file, unit, number))):
                words = " ".join(quote.strip("….").split())
                return next((index for index in found if words in self._pieces[index].text), found[0])
        return None


def lay_out(documents: Sequence[Document], claims: Sequence[Claim]) -> list[Piece]:
    from grader.feedback.markup import block_html, outputs_html  # a re-grade of unchanged work needs neither

    blocks, pieces = [], []
    for document in documents:
        for block, section in zip(document.blocks, section_of(document), strict=True):
            text = "" if block.kind == "code" else " ".join(block.text.split())
            saved = outputs_html(block.saved_outputs) if _has_changed(block) else ""
            blocks.append((block, document.format in _WRITTEN_IN_MARKDOWN))
            pieces.append(Piece(document.name, block.kind, block.place, text, section, saved_html=saved))
    locate = Locator(pieces)
    claims_of = defaultdict(list)
    for claim in claims:
        claims_of[locate(claim.place, claim.sentence)].append(claim)
    return [
        replace(piece, html=block_html(block, claims_of[index], markdown), claims=tuple(claims_of[index]))
        for index, (piece, (block, markdown)) in enumerate(zip(pieces, blocks, strict=True))
    ]


def _has_changed(block: Block) -> bool:
    """Whether the saved outputs hold a number that the fresh run does not show."""
    return bool(block.saved_outputs) and not _numbers(block.saved_outputs) <= _numbers(block.outputs)


def _numbers(outputs: Sequence[Output]) -> set[str]:
    return {number for output in outputs for number in _NUMBER.findall(output.text)}
