"""Rewrites the pages and sheets after a mark, and backs the gradebook up, while the assistant goes on."""

import sys
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from queue import Empty, SimpleQueue

from grader.feedback.publish import republish, republish_pages
from grader.gradebook.book import Gradebook
from grader.gradebook.identity import Key

_SECONDS_A_STUDENT = 0.03  # a larger class waits longer to be rewritten, since that takes longer
_SHORTEST_WAIT = 1.0


class Publisher:
    def __init__(self, out: Path, class_size: int) -> None:
        self._out, self._wait = out, max(class_size * _SECONDS_A_STUDENT, _SHORTEST_WAIT)
        self._requests: SimpleQueue[list[Key] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, daemon=True)

    def start(self) -> None:
        self._thread.start()
        self.request(())  # the last desk may have been killed before its pages were written

    def request(self, keys: Iterable[Key]) -> None:
        """Rewrite these students' pages at once, and all the rest soon."""
        self._requests.put(list(keys))

    def finish(self) -> None:
        self._requests.put(None)
        self._thread.join()

    def _work(self) -> None:
        due: float | None = None
        while True:
            try:
                keys = self._requests.get(timeout=due and max(due - time.monotonic(), 0))
            except Empty:
                due = None
                self._write(None)
                continue
            if keys is None:
                return self._write(None) if due else None
            due = due or time.monotonic() + self._wait
            self._write(keys)

    def _write(self, keys: list[Key] | None) -> None:
        try:
            if keys is None:
                republish(self._out)
                with Gradebook.existing(self._out) as book:
                    book.back_up()
            elif keys:
                republish_pages(self._out, keys)
        except Exception as error:
            print(f"The marks are saved, but the pages could not be rewritten: {error}", file=sys.stderr)
