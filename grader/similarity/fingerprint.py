"""What is kept of one submission for comparing it with the class."""

from collections.abc import Iterator, Sequence

import numpy as np

from grader.document.model import Document
from grader.similarity.model import Channel, Fingerprint, Kind, Piece
from grader.similarity.shingles import Hashes, runs_of

MAX_CHARACTERS = 100_000  # of code, and of prose; a long report has a third of that


def fingerprint(
    documents: Sequence[Document], seeds: Sequence[int], unseeded_results: Sequence[str]
) -> Fingerprint:
    """`unseeded_results` are shown values that chance decided, so two honest runs would not share them."""
    pieces = (*_pieces(documents, "code"), *_pieces(documents, "prose"))
    hashes = {channel: np.unique(runs.hashes).tobytes() for channel, runs in runs_of(pieces).items()}
    return Fingerprint(pieces, hashes, frozenset(seeds), frozenset(unseeded_results))


def hashes_of(work: Fingerprint, channel: Channel) -> Hashes:
    return np.frombuffer(work.hashes.get(channel, b""), dtype=np.uint64)


def _pieces(documents: Sequence[Document], kind: Kind) -> Iterator[Piece]:
    room, seen = MAX_CHARACTERS, set()
    for document in documents:
        for block in document.blocks:
            text = block.text[:room]
            if block.kind == kind and text.strip() and text not in seen:  # a knitted copy repeats its source
                seen.add(text)
                room -= len(text)
                yield Piece(kind, text, block.place, document.language)
