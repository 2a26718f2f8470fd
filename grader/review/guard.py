"""Keeps the desk to the one browser that was given its address."""

import secrets

from flask import Response, abort, request

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",  # each page states the rest of its own policy
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refuse_strangers(token: str) -> None:
    """Refuse a request without the token. It is in the path, as a cookie would reach other ports."""
    own = [f"{name}:{request.environ['SERVER_PORT']}" for name in (HOST, "localhost")]
    origin = request.headers.get("Origin", None if request.method == "POST" else f"http://{request.host}")
    offered = request.path.split("/")[1].encode(errors="replace")
    if request.headers.get("Host") not in own or origin != f"http://{request.host}":
        abort(403)
    if not secrets.compare_digest(offered, token.encode()):
        abort(403, "Open the address that `grade review` printed.")


def with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
