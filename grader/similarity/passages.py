"""The passages that two submissions share, for showing side by side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.similarity.model import Excerpt, Passage, Piece
from grader.similarity.shingles import Runs, Start

MAX_PASSAGES = 4  # of code, and of prose
MIN_RUNS = 3
MAX_EXCERPT = 1500  # characters


def starts_by_hash(runs: Runs) -> dict[int, Start]:
    return dict(zip(runs.hashes.tolist(), runs.starts, strict=True))


def passages(
    first: Sequence[Piece], second: Sequence[Piece], matches: list[tuple[Start, Start]]
) -> list[Passage]:
    """The pairs of pieces with the most matches, each cut down to the lines that match."""
    lines: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for (one, one_line), (other, other_line) in sorted(matches):
        lines[one, other].append((one_line, other_line))
    ranked = sorted((key for key in lines if len(lines[key]) >= MIN_RUNS), key=lambda key: -len(lines[key]))
    return [
        Passage(
            first[one].kind,
            _excerpt(first[one], [line for line, _ in lines[one, other]]),
            _excerpt(second[other], [line for _, line in lines[one, other]]),
        )
        for kind in ("code", "prose")
        for one, other in sorted([key for key in ranked if first[key[0]].kind == kind][:MAX_PASSAGES])
    ]


def _excerpt(piece: Piece, lines: list[int]) -> Excerpt:
    start = min(lines)
    text = "\n".join(piece.text.split("\n")[start : max(lines) + 2])  # a run may end on the next line
    place = piece.place if piece.place.line is None else replace(piece.place, line=piece.place.line + start)
    return Excerpt(text[:MAX_EXCERPT], place)
