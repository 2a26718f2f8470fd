"""Hands jobs to the admitted workers of a Dask scheduler. Dask runs a dead worker's jobs again elsewhere."""

import gc
import logging
import math
import queue
import re
import time
import uuid
import warnings
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from grader.cluster.admission import why_refused
from grader.cluster.worker import Contents, Delivery, Parcel, clear_stock, describe, run_parcel, stock_up
from grader.errors import UserError
from grader.execution.environment import Interpreters
from grader.execution.model import Job, Run
from grader.language import Message, Translator, say

try:
    import distributed
except ImportError as error:
    raise UserError("--scheduler needs Dask. Install it with: pip install distributed") from error

CONNECT_SECONDS = 5
PATIENCE_SECONDS = 30  # without any worker; one that crashed is restarted well within this
_ROLL_CALL_SECONDS = 1
_AHEAD = 2  # jobs sent for each thread: none stands idle, and a class of thousands is never all in memory
_KEPT = "The finished runs are kept: give the same command again to go on."


@dataclass(frozen=True)
class _Sent:
    key: str
    workers: frozenset[str]


class Cluster:
    def __init__(self, client: Any, jobs: Mapping[str, Job], interpreters: Interpreters) -> None:
        self.notes: list[Message] = []  # of the workers that were refused
        self._client, self._jobs, self._interpreters = client, jobs, interpreters
        self._with_r = any(job.language == "r" for job in jobs.values())
        self._here = describe(interpreters, self._with_r)
        uses = Counter(path for job in jobs.values() for path in _paths(job))
        self._common = {path for path, count in uses.items() if count > 1}
        self._stock = f"grade-{uuid.uuid4().hex}"
        self._admitted: dict[str, bool] = {}
        self._threads: dict[str, int] = {}  # of the admitted workers that are alive, by address
        self._called_at, self._staffed_at = -math.inf, time.monotonic()

    def run(self) -> Iterator[tuple[str, Delivery]]:
        """One delivery for each job's key, as they come."""
        unsent, sent = deque(self._jobs), dict[Any, _Sent]()
        finished = queue.SimpleQueue[Any]()
        while unsent or sent:
            if time.monotonic() - self._called_at > _ROLL_CALL_SECONDS:
                self._roll_call()
                # Dask would keep a job waiting for ever once all the workers that it may use are gone.
                for future in [f for f, each in sent.items() if each.workers.isdisjoint(self._threads)]:
                    unsent.appendleft(sent.pop(future).key)
                    future.cancel()
            while unsent and len(sent) < _AHEAD * sum(self._threads.values()):
                key = unsent.popleft()
                future = self._submit(self._jobs[key])
                sent[future] = _Sent(key, frozenset(self._threads))
                future.add_done_callback(finished.put)
            try:
                future = finished.get(timeout=_ROLL_CALL_SECONDS)
            except queue.Empty:
                continue
            if future in sent:
                yield sent.pop(future).key, _delivery(future)
                future.release()
        self._client.run(clear_stock, self._stock, workers=list(self._threads), on_error="ignore")

    def _submit(self, job: Job) -> Any:
        parcel = Parcel(job, _read(_paths(job) - self._common), self._stock, self._interpreters)
        return self._client.submit(run_parcel, parcel, workers=list(self._threads), pure=False)

    def _roll_call(self) -> None:
        """Workers come and go, and each new one is examined before it gets a job."""
        if self._client.status != "running":
            raise CancelledError
        alive = self._client.nthreads()
        if new := [address for address in alive if address not in self._admitted]:
            self._examine(new)
        self._threads = {address: count for address, count in alive.items() if self._admitted.get(address)}
        self._called_at = time.monotonic()
        if self._threads:
            self._staffed_at = self._called_at
            return
        all_refused = (
            bool(alive) and alive.keys() <= self._admitted.keys() and not any(self._admitted.values())
        )
        if all_refused or self._called_at - self._staffed_at > PATIENCE_SECONDS:
            advice = f"The scheduler has no worker that can be used. Start one with `dask worker`. {_KEPT}"
            raise UserError("\n".join([*map(Translator("en"), self.notes), advice]))

    def _examine(self, addresses: list[str]) -> None:
        ask = partial(self._client.run, on_error="return")
        answers = ask(describe, self._interpreters, self._with_r, workers=addresses)
        if fit := [address for address, answer in answers.items() if not why_refused(answer, self._here)]:
            failures = ask(stock_up, self._stock, _read(self._common), workers=fit)
            answers |= {address: failure for address, failure in failures.items() if failure}
        listed = self._client.scheduler_info(n_workers=-1)["workers"]
        for address in answers.keys() & listed.keys():
            reason = why_refused(answers[address], self._here)
            self._admitted[address] = reason is None
            if reason:
                name = str(listed[address]["name"])
                worker = address if name == address else f"{name} ({address})"
                self.notes.append(say("cluster.refused", worker=worker, reason=reason))


def _paths(job: Job) -> set[Path]:
    return {*job.files.values(), *job.data.values(), *job.adapters.values()}


def _read(paths: set[Path]) -> Contents:
    return {path: path.read_bytes() for path in paths}


def _delivery(future: Any) -> Delivery:
    """A failure here is the cluster's, so it costs the student nothing and is not stored."""
    try:
        delivery: Delivery = future.result()
    except CancelledError:
        raise
    except Exception as error:
        cause = (
            "workers died"
            if isinstance(error, distributed.KilledWorker)
            else f"{type(error).__name__}: {error}"
        )
        return Delivery(Run(unavailable=say("cluster.failed", error=cause)))
    return delivery


@contextmanager
def connect(address: str, jobs: Mapping[str, Job], interpreters: Interpreters) -> Iterator[Cluster]:
    """TLS is set up as for any Dask client, in Dask's own configuration."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs a traceback for what it also raises
    with warnings.catch_warnings():
        # Versions are compared by `why_refused`, and a job's files are meant to be sent along.
        warnings.filterwarnings("ignore", module="distributed")
        with _client_at(address) as client:
            try:
                yield Cluster(client, jobs, interpreters)
            except (CancelledError, distributed.comm.core.CommClosedError, TimeoutError) as error:
                raise UserError(f"The scheduler at {address} was lost. {_KEPT}") from error


def _client_at(address: str) -> Any:
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = re.sub(r"in <.*?>: ", "", str(error.__cause__ or "") or str(error))
    gc.collect()  # a half-made client that lives until the program ends hangs it
    raise UserError(
        f"No Dask scheduler could be reached at {address} ({cause}). "
        "Check the address, that `dask scheduler` runs there and, for tls://, your certificates."
    )
