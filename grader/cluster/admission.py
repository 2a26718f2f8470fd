"""Which workers may run students' code: those that confine it, and would give this machine's results."""

from grader.cluster.worker import Machine
from grader.language import Message, say

_MOST_NAMED = 6


def why_refused(worker: Machine | Exception, here: Machine) -> Message | None:
    if isinstance(worker, Exception):
        return say("cluster.no_answer", error=f"{type(worker).__name__}: {worker}")
    if worker.unconfinable:
        return say("cluster.unconfined")
    if worker.python != here.python:
        return say("cluster.other_python", theirs=worker.python, ours=here.python)
    if worker.packages != here.packages:
        theirs, ours = worker.packages - here.packages, here.packages - worker.packages
        return say("cluster.other_packages", theirs=_named(theirs), ours=_named(ours))
    if worker.grader != here.grader:
        return say("cluster.other_grader")
    if worker.r != here.r:
        return say("cluster.other_r", theirs=worker.r, ours=here.r)
    return None


def _named(packages: frozenset[str]) -> list[str]:
    return sorted(packages)[:_MOST_NAMED] + ["…"] * (len(packages) > _MOST_NAMED) or ["-"]
