from dataclasses import dataclass

import pytest

from grader.execution import r_kernel
from grader.execution.model import Job, Run
from grader.execution.runner import Runner
from grader.facts.record import Record, read_record


@dataclass
class Watched:
    run: Run
    record: Record

    def events(self, kind, /, **fields):
        return [
            event
            for events in self.record.events.values()
            for event in events
            if event.event == kind and all(getattr(event, name) == value for name, value in fields.items())
        ]

    def one(self, kind, /, **fields):
        (event,) = self.events(kind, **fields)
        return event

    def values(self, array):
        return self.record.table(array).values

    def variable(self, name):
        """A global, as it last was."""
        event = next(e for e in reversed(self.events("values", scope="cell")) if name in e.arrays | e.scalars)
        return self.values(event.arrays[name]) if name in event.arrays else event.scalars[name]

    def printed(self, cell=1):
        return "".join(output.text for output in self.run.cells[cell].outputs if output.kind == "text")

    def images(self, cell=1):
        return [output for output in self.run.cells[cell].outputs if output.kind == "image"]


@pytest.fixture(scope="session")
def r_runner():
    if r_kernel.why_unavailable():
        pytest.skip("R is not installed")
    with Runner() as runner:
        yield runner


@pytest.fixture
def watch(r_runner):
    """Runs cells in R. Unless it is `flawed`, no cell may fail and the probe may miss nothing."""

    def run_cells(*cells, needs="", flawed=False, **options):
        if absent := set(needs.split()) - set(r_kernel.packages()):
            pytest.skip(f"optional R packages are not installed: {sorted(absent)}")
        run = r_runner.run(Job("r", dict(enumerate(cells, 1)), **options))
        assert run.unavailable is None
        watched = Watched(run, read_record(run.record))
        assert not watched.record.damaged
        if not flawed:
            assert not run.stops
            assert [cell.error for cell in run.cells.values() if cell.error] == []
            assert [line for line in run.record.splitlines() if b'"event":"gap"' in line] == []
        return watched

    return run_cells
