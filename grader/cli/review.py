"""`grade review`."""

import argparse

from grader.cli.output_folder import add_output_folder, output_folder
from grader.errors import UserError


def configure(parser: argparse.ArgumentParser) -> None:
    add_output_folder(parser, positional=True)
    parser.add_argument("--by", metavar="NAME", help="the name on your marks (default: your login name)")
    parser.add_argument(
        "--port", type=int, default=0, help="the port to listen on (default: the last one, or any free one)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> int:
    import getpass
    import signal
    import threading
    import webbrowser

    from grader.review.server import ReviewServer

    if not 0 <= arguments.port <= 65535:
        raise UserError(
            f"--port {arguments.port} is not a port. Give one from 1024 to 65535, or leave it out."
        )
    server = ReviewServer(output_folder(arguments), arguments.by or getpass.getuser(), arguments.port)
    print(f"Review at {server.address}\nEvery mark is saved at once. Press Ctrl-C to stop.", flush=True)
    if not arguments.no_browser:
        # Opening may not return until the browser has been served.
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the pages and a backup are written
    server.serve()
    return 0
