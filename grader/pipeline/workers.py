"""Grades submissions in parallel: each worker process has its own grader and warm kernels."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from multiprocessing.connection import wait
from pathlib import Path

from grader.checks.model import Result
from grader.feedback.style import Style
from grader.feedback.work import save_work
from grader.intake.model import Submission
from grader.language import say
from grader.pipeline.options import Options
from grader.pipeline.submission import Graded, Grader, content_hash

_grader: Grader  # a worker's own


def grade_all(submissions: Sequence[Submission], grader: Grader, out: Path, jobs: int) -> Iterator[Graded]:
    """Results as they come. If a worker dies, the rest are graded one by one, so only its own is lost."""
    left = {submission.source: submission for submission in submissions}
    while left:
        try:
            for graded in _in_pool(list(left.values()), grader, out, min(jobs, len(left))):
                del left[graded.result.source]
                yield graded
        except BrokenProcessPool:
            if jobs == 1:
                lost = left.pop(next(iter(left)))
                assignment, note = grader.assignment or lost.assignment, say("grading.worker_died")
                yield Graded(
                    Result(
                        lost.source, lost.student, assignment, content_hash(lost), "nothing", notes=(note,)
                    )
                )
            jobs = 1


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
    save_work(
        out, graded.result, graded.documents, graded.claims, Style(_grader.language, _grader.options.course)
    )
    return replace(graded, documents=(), claims=())
