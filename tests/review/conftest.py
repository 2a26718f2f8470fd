import pytest

from tests.builders.browser import chromium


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
