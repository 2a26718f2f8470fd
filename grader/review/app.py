"""The review page's requests and answers."""

import secrets
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

from flask import Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue

from grader.checks.model import Result
from grader.document.model import Place
from grader.feedback.annotated import AnnotatedWork
from grader.feedback.render import render
from grader.feedback.style import Style
from grader.feedback.work import load_work
from grader.gradebook.book import Gradebook
from grader.gradebook.records import load
from grader.language import Translator
from grader.review.decisions import Decision, RefusedError, as_mark
from grader.review.desk import Card, Pile, cards_of, piles, reusable

HOST = "127.0.0.1"
_LARGEST_REQUEST = 8 * 2**20
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",  # each page states the rest of its own policy
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(out: Path, style: Style, by: str, token: str, on_change: Callable[[], None]) -> Flask:
    """The token is the first part of every path: a cookie would also go to every other local port."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    app.before_request(lambda: _refuse_strangers(token))
    app.after_request(_with_headers)

    @app.get(f"/{token}/")
    def desk() -> str:
        by_check = request.args.get("view") == "check"
        with Gradebook(out) as book:
            results, marks = book.automatic_results(), book.marks()
        every = piles(results, marks, by_check)
        pile = _asked_for(every)
        used = reusable(marks, pile.assignment) if pile else {}
        return render("review.html", style, piles=every, pile=pile, by_check=by_check, by=by, used=used)

    @app.get(f"/{token}/work")
    def work() -> str:
        result, shown = _work(out)
        return render("review-work.html", style, result=result, work=shown)

    @app.get(f"/{token}/place")
    def place() -> ResponseReturnValue:
        _, shown = _work(out)
        numbers = {unit: request.args.get(unit, type=int) for unit in ("cell", "line", "page")}
        at = shown.address(Place(request.args.get("file", ""), **numbers), request.args.get("quote", ""))
        whose = urlencode({name: request.args[name] for name in ("assignment", "student")})
        return redirect(f"work?{whose}{at or shown.discussion()}")

    @app.post(f"/{token}/marks")
    def save() -> ResponseReturnValue:
        try:
            decisions = load(list[Decision], request.get_data())
        except ValueError:
            abort(400)
        with Gradebook(out) as book:
            book.decide([as_mark(decision, book, by) for decision in decisions])
            on_change()
            cards = [card for decision in decisions for card in _cards(book, decision)]
        by_check = request.args.get("view") == "check"
        return {"cards": [render("review-card.html", style, card=card, by_check=by_check) for card in cards]}

    @app.errorhandler(RefusedError)
    def refused(error: RefusedError) -> ResponseReturnValue:
        return {"error": Translator(style.language)(error.reason)}, 409

    return app


def _refuse_strangers(token: str) -> None:
    own = [f"{name}:{request.environ['SERVER_PORT']}" for name in (HOST, "localhost")]
    origin = request.headers.get("Origin", None if request.method == "POST" else f"http://{request.host}")
    offered = request.path.split("/")[1].encode(errors="replace")
    if request.headers.get("Host") not in own or origin != f"http://{request.host}":
        abort(403)
    if not secrets.compare_digest(offered, token.encode()):
        abort(403, "Open the address that `grade review` printed.")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _asked_for(every: list[Pile]) -> Pile | None:
    """Or else the first with something open."""
    asked = request.args.get("assignment"), request.args.get("name")
    return min(
        every, key=lambda pile: ((pile.assignment, pile.name) != asked, not pile.open_count), default=None
    )


def _work(out: Path) -> tuple[Result, AnnotatedWork]:
    key = request.args["assignment"], request.args["student"]
    with Gradebook(out) as book:
        result = book.final_result(key) or abort(404)
    return result, AnnotatedWork(load_work(out, result), result.findings, result.dismissed)


def _cards(book: Gradebook, decision: Decision) -> list[Card]:
    """Those that the decision has changed."""
    key = decision.assignment, decision.student
    cards = cards_of(book.automatic_result(key) or abort(404), book.history(key))
    return [card for card in cards if decision.target in [card.target, *(it[1] for it in card.findings)]]
