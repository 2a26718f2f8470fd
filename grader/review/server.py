"""The review page, served on this machine alone."""

import logging
import secrets
from pathlib import Path

from werkzeug.serving import make_server

from grader.feedback.publish import last_style
from grader.gradebook.book import Gradebook
from grader.review.app import HOST, create_app
from grader.review.publisher import Publisher


class ReviewServer:
    def __init__(self, out: Path, by: str, port: int = 0) -> None:
        with Gradebook.existing(out) as book:
            style = last_style(book)
        token = secrets.token_urlsafe(24)
        self._publisher = Publisher(out)
        app = create_app(out, style, by, token, self._publisher.request)
        logging.getLogger("werkzeug").setLevel(logging.WARNING)  # its log of requests would repeat the token
        self._server = make_server(HOST, port, app, threaded=True)
        self.address = f"http://{HOST}:{self._server.server_port}/{token}/"

    def serve(self) -> None:
        """Until Ctrl-C or `stop`. On return, the pages show every mark."""
        self._publisher.request()  # the last session may have been killed before its pages were written
        try:
            self._server.serve_forever(poll_interval=0.1)
        finally:
            self._publisher.finish()

    def stop(self) -> None:
        self._server.shutdown()
