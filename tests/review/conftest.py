from contextlib import ExitStack

import pytest

from tests.builders.browser import chromium, serving
from tests.builders.desk import Sitting
from tests.builders.results import graded

SIZES = {"laptop": (1366, 768), "tablet": (820, 1180), "phone": (390, 844)}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def size():
    return "laptop"


@pytest.fixture
def sit(browser, tmp_path, size):
    """Grades these results, and opens the desk in a new browser."""
    errors = []
    with ExitStack() as stack:

        def sit(results=(), address=None, **grading):
            if results:
                graded(tmp_path, results, **grading)
            address = address or stack.enter_context(serving(tmp_path))
            width, height = SIZES[size]
            page = stack.enter_context(browser.new_page(viewport={"width": width, "height": height}))
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(address)
            return Sitting(page, tmp_path).settled()

        yield sit
    assert not errors
