import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from grader.review.server import ReviewServer


@contextmanager
def serving(out, by="Asisten Satu"):
    server = ReviewServer(out, by)
    thread = threading.Thread(target=server.serve)
    thread.start()
    try:
        yield server.address
    finally:
        server.stop()
        thread.join()


@contextmanager
def chromium():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    page = browser.new_page()
    errors = []
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert not errors
