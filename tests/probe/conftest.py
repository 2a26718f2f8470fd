import itertools
import textwrap
from pathlib import Path

import pytest

from grader.execution.model import Job
from grader.execution.runner import Runner
from grader.facts import events
from grader.facts.record import read_record

DATA = Path(__file__).parents[2] / "reference" / "data"


class Watched:
    """A Python run with its record, which must be well formed."""

    def __init__(self, run):
        self.run, self.record = run, read_record(run.record)
        assert not run.unavailable and not run.stops and not self.record.damaged
        self.errors = {number: cell.error for number, cell in run.cells.items() if cell.error}
        self.gaps = [line for line in run.record.splitlines() if b'"event": "gap"' in line[:20]]

    def of(self, kind, /, **fields):
        found = self.record.of(getattr(events, f"{kind.title()}Event"))
        return [each for each in found if all(getattr(each, key) == fields[key] for key in fields)]

    def table(self, array):
        return self.record.tables[array]

    def values(self, array):
        return self.table(array).values.squeeze()

    def text(self, cell):
        return "".join(output.text for output in self.run.cells[cell].outputs).strip()


@pytest.fixture(scope="session")
def python_runner():
    with Runner() as runner:
        yield runner


@pytest.fixture
def watch(python_runner, tmp_path):
    """Runs cells, numbered from 1. Unless `clean` is false, no cell may fail and nothing may be missed."""
    names = itertools.count()

    def written(content):
        path = tmp_path / str(next(names))
        path.write_text(content)
        return path

    def run(*cells, files=None, data=(), clean=True):
        job = Job(
            "python",
            {number: textwrap.dedent(cell).strip() for number, cell in enumerate(cells, 1)},
            files={name: written(content) for name, content in (files or {}).items()},
            data={name: DATA / name for name in data},
        )
        watched = Watched(python_runner.run(job))
        if clean:
            assert (watched.errors, watched.gaps) == ({}, [])
        return watched

    return run
