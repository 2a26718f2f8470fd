"""An order of answers in which like ones follow each other, so that they are marked alike."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from grader.checks.passages import stems_of

ALIKE = 0.5  # cosine of two answers' words, each weighed by its rarity
MOST_WORDS = 2000


def alike_together(answers: Sequence[str]) -> list[tuple[int, bool]]:
    """Order the answers, nearest next. Give each one's index, and whether it is like the one before."""
    if not answers:
        return []
    vectors = _vectors([stems_of(answer) for answer in answers])
    likeness, order = vectors @ vectors.T, [(0, False)]
    for _ in answers[1:]:
        last = order[-1][0]
        likeness[:, last] = -1
        nearest = int(likeness[last].argmax())
        order.append((nearest, bool(likeness[last, nearest] >= ALIKE)))
    return order


def _vectors(answers: Sequence[frozenset[str]]) -> np.ndarray:
    holders = Counter(stem for stems in answers for stem in sorted(stems))
    columns = {stem: column for column, (stem, _) in enumerate(holders.most_common(MOST_WORDS))}
    rarity = np.log(1 + len(answers) / np.array([holders[stem] for stem in columns], np.float32))
    vectors = np.zeros((len(answers), len(columns)), np.float32)
    for row, stems in enumerate(answers):
        vectors[row, [columns[stem] for stem in stems if stem in columns]] = 1
    vectors *= rarity
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9))
