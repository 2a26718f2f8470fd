"""Rewrites the pages and sheets after a mark, while the assistant goes on to the next."""

import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from grader.feedback.publish import republish


class Publisher:
    def __init__(self, out: Path) -> None:
        self._out = out
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._last: Future[object] | None = None

    def request(self) -> None:
        if self._last:
            self._last.cancel()  # if it has not begun, the new one covers it
        self._last = self._thread.submit(republish, self._out)
        self._last.add_done_callback(_report_failure)

    def finish(self) -> None:
        self._thread.shutdown()


def _report_failure(done: Future[object]) -> None:
    if not done.cancelled() and (error := done.exception()):
        print(f"The marks are saved, but the pages could not be rewritten: {error}", file=sys.stderr)
