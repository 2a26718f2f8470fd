"""Grades submissions in parallel: each worker process has its own grader and warm kernels."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import wait
from pathlib import Path

from grader.feedback.work import save_work
from grader.intake.model import Submission
from grader.language import say
from grader.pipeline.options import Options
from grader.pipeline.submission import Graded, Grader, noted

log = logging.getLogger(__name__)
_grader: Grader  # a worker's own


def grade_all(submissions: Sequence[Submission], grader: Grader, out: Path, jobs: int) -> Iterator[Graded]:
    """Results as they come. A worker that dies costs no result but that of the submission that kills it."""
    left = {submission.source: submission for submission in submissions}
    while left:
        with suppress(BrokenProcessPool):
            for graded in _in_pool(list(left.values()), grader, out, min(jobs, len(left))):
                del left[graded.result.source]
                yield graded
        # A pool takes work in order, so the first ones left were under way when it broke.
        for suspect in list(left)[:jobs]:
            yield _alone(left.pop(suspect), grader, out)


def _alone(submission: Submission, grader: Grader, out: Path) -> Graded:
    try:
        (graded,) = _in_pool([submission], grader, out, 1)
    except BrokenProcessPool:
        return Graded(noted(grader.ungraded(submission), say("grading.worker_died")))
    return graded


def _in_pool(submissions: Sequence[Submission], grader: Grader, out: Path, jobs: int) -> Iterator[Graded]:
    # A forked worker starts with the course already read; elsewhere it reads the course itself.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    start = grader if sys.platform == "linux" else grader.options
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, context, _start_worker, (start,)) as pool:
        try:
            for future in as_completed([pool.submit(_grade, submission, out) for submission in submissions]):
                yield future.result()
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _start_worker(start: Grader | Options) -> None:
    global _grader
    _grader = start if isinstance(start, Grader) else Grader(start)
    gc.freeze()  # or the collector would copy every page of the main process
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)


def _grade(submission: Submission, out: Path) -> Graded:
    """The work itself is stored here, so that the main process holds results only."""
    graded = _grader.grade(submission)
    if graded.deferred:
        return graded
    try:
        save_work(out, graded.result, graded.documents, graded.claims)
    except OSError:
        raise  # the output disk's, which stops the class
    except Exception:  # the grade stands, on a page without the work
        log.debug("laying out %s failed", submission.source, exc_info=True)
        save_work(out, graded.result, (), ())
    return replace(graded, documents=(), claims=())
