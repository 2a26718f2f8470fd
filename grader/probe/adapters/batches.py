"""Joins the batches that a network was given into the tables that the record asks for."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..outlines import is_wide, outline
from ..recorder import record
from ..tables import Table

MOST_EPOCHS = 300  # the latest, of which the scores are sent
MOST_ROWS = 100_000  # of one epoch
ENOUGH_REPEATS = 32  # rows in a row that were seen before, which show that the first epoch is over


def as_numpy(tensor: Any) -> Any:
    tensor = tensor.detach().cpu()
    return (
        (tensor.float() if tensor.is_floating_point() and tensor.element_size() < 4 else tensor)
        .numpy()
        .copy()
    )


@dataclass
class Batch:
    """Of an image or any other wide row, `rows` has one number that stands for it."""

    rows: Any
    width: int
    output: Any
    truth: Any
    place: tuple[Any, ...]  # equal for the batches of one loop
    has_gradient: bool
    loss: int | None = None  # the `id` of the loss that it gave


def rows_of(tensor: Any) -> tuple[Any, int]:
    values = tensor.detach().cpu().numpy().reshape(len(tensor), -1)
    table = outline(values) if is_wide(values) else None
    return table.values if table else values.copy(), values.shape[1]


class Epoch:
    """Keeps the training batches until their rows come round again, and counts the rest."""

    def __init__(self) -> None:
        self.batches: list[Batch] = []
        self._repeats: list[Batch] = []  # the latest, while it is in doubt whether they start the next epoch
        self._seen: set[bytes] = set()
        self._is_whole = False
        self._tallies: list[tuple[int, float, float]] = []  # of every batch

    @property
    def count(self) -> int:
        return round(sum(rows for rows, *_ in self._tallies) / _length(self.batches))

    def running_scores(self, classifies: bool) -> list[float]:
        """Each epoch's accuracy or mean squared error, added up while the weights changed."""
        tallies, size = np.array(self._tallies), len(self.batches)
        sums = tallies[: len(tallies) // size * size].reshape(-1, size, 3).sum(axis=1)
        return list(sums[:, 1 if classifies else 2] / sums[:, 0])

    def add(self, batch: Batch) -> None:
        self._tallies.append((len(batch.rows), *_right_and_squared(batch)))
        if self._is_whole:
            return
        keys = [row.tobytes() for row in batch.rows]
        if sum(key in self._seen for key in keys) > 0.9 * len(keys):
            self._repeats.append(batch)
            self._is_whole = _length(self._repeats) >= min(ENOUGH_REPEATS, len(self._seen))
        else:
            self.batches += [*self._repeats, batch]
            self._repeats = []
            self._seen.update(keys)
        if len(self._seen) > MOST_ROWS:  # as when images are altered anew for each epoch
            self._is_whole = True
            record.gap("models", "a network was trained on too many rows to follow")


def _right_and_squared(batch: Batch) -> tuple[float, float]:
    """How many rows it classed rightly, and its sum of squared errors, as far as each has a meaning."""
    if batch.truth is None or (truth := as_classes(batch.truth)).size != len(batch.output):
        return np.nan, np.nan
    output, truth = batch.output.reshape(len(truth), -1), truth.ravel()
    labels = output.argmax(axis=1) if output.shape[1] > 1 else as_scores(output)[:, 0] > 0.5
    return float((labels == truth).sum()), float(((output[:, 0] - truth) ** 2).sum())


def _length(batches: list[Batch]) -> int:
    return sum(len(batch.rows) for batch in batches)


def joined(batches: list[Batch]) -> tuple[Any, Any, Any]:
    """The rows, the outputs and the truth. Texts of several lengths make no table, and so no rows."""
    output = np.concatenate([batch.output for batch in batches])
    has_truth = all(batch.truth is not None for batch in batches)
    truth = np.concatenate([batch.truth for batch in batches]) if has_truth else None
    if len({batch.width for batch in batches}) > 1:
        return None, output, truth
    rows, width = np.concatenate([batch.rows for batch in batches]), batches[0].width
    return rows if rows.shape[1] == width else Table(rows, outlines=(len(rows), width)), output, truth


def as_classes(targets: Any) -> Any:
    """They may be given as a column for each class."""
    return targets.argmax(axis=1) if np.ndim(targets) == 2 and targets.shape[1] > 1 else targets


def as_scores(output: Any) -> Any:
    """Probabilities, from a network that gives those, their logarithms or logits."""
    output = output.reshape(len(output), -1).astype(float)
    are_shares = output.min() >= 0 and output.max() <= 1
    if output.shape[1] == 1:
        return output if are_shares else 1 / (1 + np.exp(-output))
    if are_shares and np.allclose(output.sum(axis=1), 1, atol=1e-4):
        return output
    odds = np.exp(output - output.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
