"""The desk, served on this machine alone."""

import logging
import secrets
import socket
from contextlib import suppress
from pathlib import Path

from werkzeug.serving import make_server

from grader.errors import UserError
from grader.feedback.publish import last_style
from grader.gradebook.book import Gradebook
from grader.language import Translator
from grader.review.app import create_app
from grader.review.desk import Desk
from grader.review.guard import HOST
from grader.review.publisher import Publisher

_LAST_PORT = "desk's port"


class ReviewServer:
    def __init__(self, out: Path, by: str, port: int = 0) -> None:
        desk = Desk(out, by, lambda keys: self._publisher.request(keys))
        self._publisher: Publisher = Publisher(out, len(desk.board.papers))
        with Gradebook.existing(out) as book:
            style = last_style(book)
            if not desk.board.papers:
                raise UserError(Translator(style.language)("review.nothing"))
            book.back_up()
            token = secrets.token_urlsafe(24)
            logging.getLogger("werkzeug").setLevel(logging.WARNING)  # its request log would show the token
            port = port or _if_free(int(book.recall(_LAST_PORT) or 0))
            self._server = make_server(HOST, port, create_app(desk, style, token), threaded=True)
            book.remember(_LAST_PORT, self._server.server_port)
        self.address = f"http://{HOST}:{self._server.server_port}/{token}/"

    def serve(self) -> None:
        """Serve until Ctrl-C or `stop`. On return, the pages show every mark."""
        self._publisher.start()
        try:
            self._server.serve_forever(poll_interval=0.1)
        finally:
            self._publisher.finish()

    def stop(self) -> None:
        self._server.shutdown()


def _if_free(port: int) -> int:
    """The port if it is free, or else 0. A browser keeps unsaved typing only for the same port."""
    with suppress(OSError), socket.create_server((HOST, port)):
        return port
    return 0
