"""Grades a class whose code runs on a cluster: what is stored is scored, the rest is run and then scored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.execution.model import Job, Run
from grader.execution.store import Store
from grader.intake.model import Submission
from grader.language import Message
from grader.pipeline.submission import Graded, Grader
from grader.pipeline.workers import grade_all


def grade_on_cluster(
    submissions: Sequence[Submission], grader: Grader, out: Path, jobs: int, notes: list[Message],
    ran: Callable[[int], None],
) -> Iterator[Graded]:  # fmt: skip
    """Refused workers are added to `notes`, and `ran` is told how many runs have come back."""
    left = {submission.source: submission for submission in submissions}
    while left:
        to_run: dict[str, Job] = {}
        for graded in grade_all(list(left.values()), grader, out, jobs):
            if graded.deferred:
                to_run[graded.deferred.key] = graded.deferred.job
            else:
                del left[graded.result.source]
                yield graded
        if to_run:
            unstored = _run(to_run, grader, notes, ran)
            grader = Grader(replace(grader.options, reuse_runs=True, unstored_runs=unstored))


def _run(
    jobs: dict[str, Job], grader: Grader, notes: list[Message], ran: Callable[[int], None]
) -> dict[str, Run]:
    """Each run is stored as it arrives, so an interruption loses none. Returns those that cannot be."""
    from grader.cluster.client import connect

    options, unstored = grader.options, {}
    assert options.scheduler and options.store
    longest_first = dict(sorted(jobs.items(), key=lambda pair: -pair[1].limits.seconds))
    with connect(options.scheduler, longest_first, grader.runner.interpreters) as cluster:
        for count, (key, delivery) in enumerate(cluster.run(), 1):
            if delivery.used is not None:
                Store(options.store).save(key, delivery.run, jobs[key].limits, delivery.used)
            else:
                unstored[key] = delivery.run
            ran(count)
    notes += [note for note in cluster.notes if note not in notes]
    return unstored
