"""A short pass in Firefox, driven over WebDriver BiDi, since Playwright needs a Firefox of its own."""

import json
import re
import shutil
import subprocess
import time
from itertools import count

import pytest
from websockets.sync.client import connect

from grader.gradebook.book import Gradebook
from tests.builders.browser import serving
from tests.builders.desk import suspected
from tests.builders.results import graded

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
ENTER, ESCAPE = "\ue007", "\ue00c"


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers = socket, count(1)
        self._ask("session.new", capabilities={})
        self._context = self._ask("browsingContext.getTree")["contexts"][0]["context"]

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._numbers), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(timeout=120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, address, width, height):
        viewport = {"width": width, "height": height}
        self._ask("browsingContext.setViewport", context=self._context, viewport=viewport)
        self._ask("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def wait_for(self, condition):
        for _ in range(600):
            target, expression = (
                {"context": self._context},
                f"document.body.ariaBusy == 'false' && ({condition})",
            )
            answer = self._ask("script.evaluate", expression=expression, target=target, awaitPromise=False)
            if answer.get("result", {}).get("value"):
                return
            time.sleep(0.05)
        pytest.fail(f"never true: {condition}")

    def type(self, text):
        presses = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keys", "actions": presses}
        self._ask("input.performActions", context=self._context, actions=[keyboard])
        self.wait_for("true")


@pytest.fixture
def firefox(tmp_path_factory):
    if not FIREFOX:
        pytest.skip("needs firefox")
    profile = tmp_path_factory.mktemp("profile")
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_marking_by_keys_at_three_sizes(firefox, tmp_path):
    graded(tmp_path, [suspected(name) for name in ("ani", "budi", "citra")])
    with serving(tmp_path) as address:
        for size, keys in (
            ((1366, 768), "a"),
            ((820, 1180), "r"),
            ((390, 844), f"cone{ENTER}for all{ESCAPE}7,5{ENTER}"),
        ):
            firefox.open(address, *size)
            firefox.wait_for("document.getElementById('work').contentDocument.querySelector('.flag') != null")
            firefox.wait_for("document.documentElement.scrollWidth <= innerWidth")
            firefox.type(keys)
    with Gradebook(tmp_path) as book:
        marked = [(final.checks[0].points, final.checks[0].mark.comment) for final in book.final_results()]
    assert marked == [(5, ""), (10, ""), (7.5, "one\nfor all")]
