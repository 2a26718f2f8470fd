"""The desk's requests and answers. The server draws every part of the page."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TypeVar

from flask import Flask, abort, request, send_from_directory
from flask.typing import ResponseReturnValue

from grader.errors import UserError
from grader.feedback.render import render
from grader.feedback.student import page_of_pieces
from grader.feedback.style import Style
from grader.feedback.wording import Wording
from grader.feedback.work import load_work
from grader.files import BUNDLED_COURSE
from grader.gradebook.marks import COMMENT
from grader.gradebook.records import load
from grader.review import exporting, spots
from grader.review.card import Card
from grader.review.decisions import Decision, RefusedError
from grader.review.desk import Desk
from grader.review.guard import refuse_strangers, with_headers
from grader.review.marking import Answer, ForAll, ItemChange
from grader.review.session import Step
from grader.review.spots import Spot
from grader.review.view import View, search

T = TypeVar("T")
_LARGEST_REQUEST = 8 * 2**20
_SCRIPTS = BUNDLED_COURSE / "templates" / "review"


def create_app(desk: Desk, style: Style, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    app.before_request(lambda: refuse_strangers(token))
    app.after_request(with_headers)
    pages, changes = _Pages(desk, style), _Changes(desk, Wording(style.language))
    answers: dict[str, Callable[..., ResponseReturnValue]] = {
        "": pages.whole, "view": pages.view, "work": pages.work, "page": pages.students_page,
        "search": pages.search, "review/<name>": pages.script, "export/<name>": pages.exported,
    }  # fmt: skip
    for path, answer in answers.items():
        app.get(f"/{token}/{path}")(answer)
    for path in "marks", "all", "items", "ties", "undo", "drafts", "names", "export":
        app.post(f"/{token}/{path}")(getattr(changes, path))
    app.errorhandler(RefusedError)(lambda error: ({"error": changes.t(error.reason)}, 409))
    app.errorhandler(UserError)(lambda error: ({"error": str(error)}, 409))
    return app


@dataclass(frozen=True)
class _Pages:
    desk: Desk
    style: Style

    def whole(self) -> str:
        return self._drawn("review.html")

    def view(self) -> str:
        return self._drawn("review-view.html")

    def work(self) -> str:
        with self.desk.opened() as book:
            paper = self.desk.board.papers.get(request.args["work"]) or abort(404)
            card = Card(paper, COMMENT, self.desk.session.hides_names, book)
            return render("review-work.html", self.style, card=card)

    def students_page(self) -> str:
        with self.desk.opened():
            result = (self.desk.board.papers.get(request.args["work"]) or abort(404)).final
        return page_of_pieces(result, load_work(self.desk.out, result), self.style)

    def search(self) -> str:
        session, t = self.desk.session, Wording(self.style.language)
        with self.desk.opened():
            found = search(
                self.desk.board,
                session.spot.assignment,
                request.args["for"],
                t,
                hides_names=session.hides_names,
            )
            return render("review-found.html", self.style, found=found)

    def script(self, name: str) -> ResponseReturnValue:
        # Windows' registry may give `.js` another type, and a browser then refuses the module.
        return send_from_directory(_SCRIPTS, name, mimetype="text/javascript")

    def exported(self, name: str) -> ResponseReturnValue:
        return send_from_directory(self.desk.out.resolve() / exporting.FOLDER, name, as_attachment=True)

    def _drawn(self, template: str) -> str:
        board, session = self.desk.board, self.desk.session
        with self.desk.opened(writes=True) as book:
            if not board.assignments:
                raise UserError(Wording(self.style.language)("review.nothing"))
            spot = (
                spots.found(board, _spot())
                if "assignment" in request.args
                else spots.opening(board, session.spot)
            )
            session.spot = spots.onward(board, spot) if "onward" in request.args and spot == _spot() else spot
            return render(template, self.style, view=View(book, board, session), by=self.desk.by)


@dataclass(frozen=True)
class _Changes:
    desk: Desk
    t: Wording

    def marks(self) -> ResponseReturnValue:
        decisions = _body(list[Decision])
        return self._saved(self.desk.change(_spot(), lambda marking: marking.decide(decisions)))

    def all(self) -> ResponseReturnValue:
        wish = _body(ForAll)
        return self._saved(self.desk.change(_spot(), lambda marking: marking.decide_for_all(wish)))

    def items(self) -> ResponseReturnValue:
        change = _body(ItemChange)
        self.desk.change(_spot(), lambda marking: marking.change_item(change))
        return {"said": self.t("review.saved_item")}

    def ties(self) -> ResponseReturnValue:
        answer = _body(Answer)
        self.desk.change(_spot(), lambda marking: marking.answer(answer))
        return {"said": self.t("review.saved")}

    def undo(self) -> ResponseReturnValue:
        return {"address": self.desk.undo().address, "said": self.t("review.undone")}

    def drafts(self) -> ResponseReturnValue:
        typed = _body(dict[str, str | None])
        with self.desk.opened(writes=True):
            drafts = self.desk.session.drafts | typed
            self.desk.session.drafts = {
                n: text for n, text in drafts.items() if text is not None and n.count(" ") > 1
            }
        return {}

    def names(self) -> ResponseReturnValue:
        with self.desk.opened(writes=True):
            self.desk.session.hides_names = _body(bool)
        return {}

    def export(self) -> ResponseReturnValue:
        files, printed = exporting.export(self.desk.out, _spot().assignment)
        return {"files": files, "printed": printed}

    def _saved(self, step: Step) -> ResponseReturnValue:
        if len(step.marks) != 1:
            return {"said": self.t("review.saved_several", count=len(step.marks))}
        with self.desk.opened():
            paper = self.desk.board.papers.get(step.marks[0][0])
            check = paper and paper.final_check(paper.history[-1].target)
        if not (paper and check and check.points is not None):
            return {"said": self.t("review.saved")}
        return {
            "said": self.t(
                "review.saved_points", student=paper.label, points=check.points, of=check.max_points
            )
        }


def _spot() -> Spot:
    return Spot(*(request.args.get(field.name, "") for field in fields(Spot)))


def _body(kind: type[T]) -> T:
    try:
        return load(kind, request.get_data())
    except ValueError:
        abort(400)
