import pytest

from grader.execution.model import Job, Limits
from grader.execution.runner import Runner


@pytest.fixture(scope="session")
def runner():
    with Runner() as shared:
        yield shared


@pytest.fixture
def job():
    def build(*cells, files=None, data=None, folder="", **limits):
        return Job(
            "python", dict(enumerate(cells, 1)), files or {}, data or {}, Limits(**limits), folder=folder
        )

    return build


@pytest.fixture
def run(runner, job):
    def run_cells(*cells, **options):
        result = runner.run(job(*cells, **options))
        assert result.unavailable is None
        return result

    return run_cells


@pytest.fixture
def shown():
    def text_of(result, cell=1):
        return "".join(output.text for output in result.cells[cell].outputs).strip()

    return text_of
