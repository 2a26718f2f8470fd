"""One assistant's desk: the class in memory, kept in step with the gradebook."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.gradebook.book import Gradebook
from grader.gradebook.identity import Key
from grader.language import say
from grader.review.board import Board
from grader.review.decisions import RefusedError
from grader.review.marking import Marking
from grader.review.session import Session, Step
from grader.review.spots import Spot


class Desk:
    def __init__(self, out: Path, by: str, on_change: Callable[[Iterable[Key]], None]) -> None:
        self.out, self.by, self._on_change = out, by, on_change
        self.board = Board(by)
        self._lock = threading.Lock()
        with Gradebook.existing(out) as book:
            self.session = Session.of(book, by)
            self.board.catch_up(book, hides_names=self.session.hides_names)

    @contextmanager
    def opened(self, *, writes: bool = False) -> Iterator[Gradebook]:
        """Open the gradebook for one request. A writer locks out all others, so it has seen every mark."""
        with self._lock, Gradebook.existing(self.out) as book, book.transaction(writes=writes):
            self.board.catch_up(book, hides_names=self.session.hides_names)
            yield book
            if writes:
                self.session.keep(book, self.by)

    def change(self, spot: Spot, make: Callable[[Marking], Step]) -> Step:
        with self.opened(writes=True) as book:
            step = make(Marking(book, self.board, self.by, spot))
            self.session.steps.append(step)
            keys = self._keys(step)
        self._on_change(keys)
        return step

    def undo(self) -> Spot:
        """Undo the last step. One that can no longer be undone is dropped, so the one before can be."""
        with self.opened(writes=True) as book:
            if not self.session.steps:
                raise RefusedError(say("review.nothing_to_undo"))
            step = self.session.steps.pop()
            Marking(book, self.board, self.by, step.spot).undo(step)
            keys = self._keys(step)
        self._on_change(keys)
        return step.spot

    def _keys(self, step: Step) -> list[Key]:
        return [self.board.papers[work].key for work, _ in step.marks]
