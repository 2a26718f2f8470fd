"""Feeds a job's cells to a kernel with nbclient, and stops it at the first limit."""

import asyncio
import logging
import re
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, cast

import psutil
import zmq
import zmq.asyncio
from jupyter_client.asynchronous.client import AsyncKernelClient
from nbclient import NotebookClient
from nbformat import NotebookNode, from_dict

from grader.execution.launch import Launcher, StartError
from grader.execution.meter import INTERVAL, MB, Meter
from grader.execution.model import CellRun, Job, Run, Stop
from grader.execution.outputs import OutputBudget, cell_run
from grader.execution.provisioner import manager_for
from grader.execution.scratch import Scratch
from grader.execution.store import STOP_AT, Usage
from grader.language import say

_START_SECONDS = 120
_PATIENCE = 20  # times the limit, by the clock: for work that neither sleeps nor gets a core
_OUT_OF_MEMORY = re.compile(r"MemoryError:|ERROR:.*(cannot allocate (vector|memory)|vector memory)", re.S)
_REPLY_TEXT = 1_000
_KILLED_FROM_OUTSIDE = (None, -9, -15)
_node: Callable[[dict[str, Any]], NotebookNode] = from_dict
_QUIET = logging.Logger(__name__, logging.CRITICAL)


@dataclass(frozen=True)
class Outcome:
    run: Run
    used: Usage
    repeatable: bool  # False when the machine's state may have ended the run


def execute(job: Job, launcher: Launcher, scratch: Scratch, confined: bool) -> Outcome:
    execution = _Execution(job, launcher, scratch)
    try:
        # zmq cannot use Windows' default loop.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as loop:
            loop.run(execution.run())
    finally:
        status = launcher.end()
    if execution.starved:
        return Outcome(Run(unavailable=say("execution.too_busy")), execution.used, repeatable=False)
    stops = tuple(execution.stops)
    killed = any(stop.reason == "died" for stop in stops) and status in _KILLED_FROM_OUTSIDE
    run = Run(execution.cell_runs(), scratch.read_record(), stops, confined)
    return Outcome(run, execution.used, repeatable=not killed)


class _Client(NotebookClient):
    """Keeps outputs within a budget, and skips nbformat's slow validation of each one."""

    budget: OutputBudget

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        if self.budget.admit(msg, cell_index):
            return super().process_message(msg, cell, cell_index)
        return None

    def output(self, outs: list[Any], msg: dict[str, Any], display_id: str | None, cell_index: int) -> Any:
        if self.clear_before_next_output:
            self.clear_output(outs, {**msg, "content": {}}, cell_index)
            self.clear_before_next_output = False
        if display_id:
            self._display_id_map.setdefault(display_id, {}).setdefault(cell_index, []).append(len(outs))
        outs.append({**msg["content"], "output_type": msg["msg_type"]})

    def handle_comm_msg(self, outs: list[Any], msg: dict[str, Any], cell_index: int) -> None:
        """Widgets have no front end here, so what is printed into one stays in the cell."""


def _keep_unannounced_error(cell: NotebookNode, cell_index: int, execute_reply: dict[str, Any]) -> None:
    """A cell can fail with no `error` message. Then only the reply says so."""
    reply = execute_reply["content"]
    if reply.get("status") == "error" and not any(out["output_type"] == "error" for out in cell.outputs):
        error = {key: str(reply.get(key, ""))[:_REPLY_TEXT] for key in ("ename", "evalue")}
        cell.outputs.append({"output_type": "error", **error})


class _Execution:
    def __init__(self, job: Job, launcher: Launcher, scratch: Scratch) -> None:
        self.job, self.launcher, self.scratch = job, launcher, scratch
        self.numbers = list(job.cells)
        # Made anew, so that no tag of the student's reaches nbclient.
        blank = {"cell_type": "code", "metadata": {}, "outputs": []}
        self.notebook = _node({"cells": [{**blank, "source": source} for source in job.cells.values()]})
        self.cells = self.notebook.cells
        self.started = 0
        self.stops: list[Stop] = []
        self.budget = OutputBudget(int(job.limits.output_mb * MB))
        self.used: Usage = {}
        self.starved = False

    def cell_runs(self) -> dict[int, CellRun]:
        return {self.numbers[index]: cell_run(self.cells[index].outputs) for index in range(self.started)}

    async def run(self) -> None:
        context = zmq.asyncio.Context()
        context.setsockopt(zmq.RECONNECT_IVL, 3)  # ms; the kernel may not be listening yet
        context.setsockopt(zmq.MAXMSGSIZE, 8 * self.budget.limit + 64 * MB)
        manager = manager_for(self.launcher, self.scratch)
        try:
            await manager.start_kernel()
            self.kernel = psutil.Process(cast(Any, manager.provisioner).pid)
            channels = manager.client(context=context)
            channels.start_channels(stdin=False, hb=False, control=False)
            await self._wait_until_ready(channels)
            client = _Client(
                self.notebook,
                manager,
                allow_errors=True,
                record_timing=False,
                iopub_timeout=sys.maxsize,  # the meter keeps the time
                log=_QUIET,
                on_cell_executed=_keep_unannounced_error,
            )
            client.kc, client.budget = channels, self.budget
            await self._run_within_limits(client)
        finally:
            context.destroy(linger=0)

    async def _wait_until_ready(self, channels: AsyncKernelClient) -> None:
        """Ready is when its broadcasts reach us. jupyter_client's own wait always takes 0.2 s more."""
        deadline = time.monotonic() + _START_SECONDS
        shell, broadcasts = cast(Any, channels.shell_channel.socket), cast(Any, channels.iopub_channel.socket)
        channels.kernel_info()
        while self._alive() and time.monotonic() < deadline:
            if await shell.poll(INTERVAL * 1000):
                await shell.recv_multipart()
                if await broadcasts.poll(10):
                    return
                channels.kernel_info()
        raise StartError(self.scratch.log.read(MB).decode(errors="replace"))

    async def _run_within_limits(self, client: _Client) -> None:
        meter = Meter(self.launcher, self.scratch, self.job.limits.memory_mb)
        deadline = time.monotonic() + _PATIENCE * self.job.limits.seconds + _START_SECONDS
        cells = asyncio.ensure_future(self._run_cells(client, meter))
        reason = None
        while not (reason or cells.done()):
            await asyncio.wait([cells], timeout=INTERVAL)
            meter.sample()
            self.starved = time.monotonic() > deadline
            reason = self._limit_passed(meter) or ("timeout" if self.starved else None)
            if cells.done():
                # An exception means that the kernel died, or sent what no kernel would.
                reason = reason or ("died" if cells.exception() else cells.result())
            elif not (reason or self._alive()):
                await asyncio.wait([cells], timeout=INTERVAL)  # its last outputs are still on their way
                reason = "died"
        cells.cancel()
        await asyncio.gather(cells, return_exceptions=True)
        self.used = {**meter.used, "output_mb": self.budget.asked / MB}
        if self.budget.first_cut is not None:
            self.stops.append(Stop("output_limit", self.numbers[self.budget.first_cut]))
        if reason:
            self.stops.append(
                Stop(cast(Any, reason), self.numbers[self.started - 1] if self.started else None)
            )

    async def _run_cells(self, client: _Client, meter: Meter) -> str | None:
        """Goes on past a failed cell, unless what failed it was a limit: then returns the reason."""
        for index, cell in enumerate(self.cells):
            self.started += 1
            await client.async_execute_cell(cell, index)
            for output in cell.outputs:
                if output["output_type"] == "error":
                    meter.sample()
                    if _OUT_OF_MEMORY.match(f"{output['ename']}: {output['evalue']}"):
                        return "memory_limit"
                    if reason := self._limit_passed(meter):
                        return reason
        return None

    def _limit_passed(self, meter: Meter) -> str | None:
        limits = asdict(self.job.limits)
        return next((STOP_AT[name] for name, used in meter.used.items() if used > limits[name]), None)

    def _alive(self) -> bool:
        try:
            return bool(self.kernel.status() != psutil.STATUS_ZOMBIE)
        except psutil.NoSuchProcess:
            return False
