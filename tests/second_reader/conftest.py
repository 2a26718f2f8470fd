"""A graded class, and a chat server on this machine that says what a test tells it to."""

import json
import shutil
import threading
from contextlib import chdir, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
import pytest

from grader.cli import main
from grader.course.settings import KEY_VARIABLE
from tests.builders.line_lab import FIT, RIGHT, make_course
from tests.second_reader.example import KEY, PROSE, ROSTER, RUBRIC, answer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        mock.requests.append(request)
        mock.headers.append(self.headers)
        reply = mock.reply(request) if callable(mock.reply) else mock.reply
        completion = {"choices": [{"message": {"role": "assistant", "content": reply}}]}
        status, body = reply if isinstance(reply, tuple) else (200, json.dumps(completion))
        with suppress(OSError):  # the client gave up
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.send_header("Location", f"{mock.address}/elsewhere")
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class Mock(ThreadingHTTPServer):
    """`reply` is the model's text, a status with a body, or a function of the request that gives either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.headers, self.reply = [], [], answer()

    @property
    def prompts(self):
        return [message["content"] for request in self.requests for message in request["messages"]]

    def name_in_course(self, model="tiny", more="", **settings):
        reader = {"model": model, "address": self.address} | settings
        Path("course.yaml").write_text(f"second_reader: {json.dumps(reader)}\n{more}")


@pytest.fixture(scope="package")
def graded_class(tmp_path_factory):
    """Graded while the key was in the environment, which each notebook prints."""
    course = make_course(tmp_path_factory.mktemp("course"), RUBRIC)
    (course / "roster.csv").write_text(ROSTER)
    (course / "line").mkdir()
    for name, prose in PROSE.items():
        code = [FIT, RIGHT, "import os\nprint(*os.environ.items(), sep='\\n')"]
        cells = [*map(nbformat.v4.new_code_cell, code), *map(nbformat.v4.new_markdown_cell, prose)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), course / "line" / f"{name}.ipynb")
    with chdir(course), pytest.MonkeyPatch.context() as patch:
        patch.setenv(KEY_VARIABLE, KEY)
        assert main(["line", "--roster", "roster.csv", "--jobs", "1"]) == 0
    return course


@pytest.fixture
def server(graded_class, tmp_path, monkeypatch):
    """In a copy of the course, which names it."""
    monkeypatch.chdir(shutil.copytree(graded_class, tmp_path / "course"))
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    with Mock() as mock:
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        mock.name_in_course()
        yield mock
        mock.shutdown()
