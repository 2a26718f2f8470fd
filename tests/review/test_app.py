import pytest

from grader.cli import main
from grader.gradebook.book import Gradebook
from grader.intake.model import Student
from grader.review.app import create_app
from grader.review.desk import Desk
from tests.builders.results import ENGLISH, graded, result

OWN = "http://127.0.0.1:8000"
DECISION = {
    "assignment": "lab", "student": "ani", "target": "discussion", "content_hash": "work of ani",
    "max_points": 20, "points": "15",
}  # fmt: skip


@pytest.fixture
def client(tmp_path):
    graded(tmp_path, [result("ani")])
    return create_app(Desk(tmp_path, "Asisten", list), ENGLISH, "token").test_client()


def post(client, decisions, path="/token/marks", **headers):
    headers = {name: value for name, value in ({"Origin": OWN} | headers).items() if value}
    return client.post(path, json=decisions, base_url=OWN, headers=headers).status_code


def saved(out):
    with Gradebook(out) as book:
        return [(mark.points, mark.by) for mark in book.history(("lab", "ani"))]


def test_a_mark_is_saved_before_the_answer(client, tmp_path):
    assert post(client, [DECISION | {"points": " 7,5 "}]) == 200
    assert saved(tmp_path) == [(7.5, "Asisten")]


@pytest.mark.parametrize(
    "difference",
    [
        {"path": "/other/marks"},
        {"path": "/marks"},
        {"Origin": "http://127.0.0.1:8001"},
        {"Origin": "null"},
        {"Origin": None},
        {"Host": "site.invalid:8000", "Origin": "http://site.invalid:8000"},
    ],
)
def test_strangers_are_refused(client, tmp_path, difference):
    assert post(client, [DECISION], **difference) == 403
    assert saved(tmp_path) == []


def test_namesakes_are_told_apart(client, tmp_path):
    graded(tmp_path, [result("b/ani", student=Student("b/ani", "ani"))])
    page = client.get("/token/", base_url=OWN).text
    assert "ani (ani.ipynb)" in page
    assert "ani (b/ani.ipynb)" in page


def test_a_save_must_name_the_mark_that_it_replaces(client, tmp_path):
    assert [post(client, [DECISION]), post(client, [DECISION | {"points": "1"}])] == [200, 409]
    assert saved(tmp_path) == [(15, "Asisten")]


def test_reading_needs_the_token_too(client):
    paths = ["/", "/review/main.js", "/token/", "/token/work?work=nobody"]
    assert [client.get(path, base_url=OWN).status_code for path in paths] == [403, 403, 200, 404]


@pytest.mark.parametrize(
    "wrong",
    [
        *({"points": typed} for typed in ("21", "-1", "nan", "1e1", "1,2,3", "lima", "5 5", "٣")),
        {"max_points": 40},
        {"target": "no such check"},
        {"student": "nobody"},
        {"content_hash": "an earlier attempt"},
    ],
)
def test_one_bad_decision_saves_none(client, tmp_path, wrong):
    assert post(client, [DECISION, DECISION | wrong]) == 409
    assert saved(tmp_path) == []


def test_a_folder_that_was_never_graded_is_named(tmp_path, capsys):
    assert main(["review", str(tmp_path / "nowhere")]) == 2
    assert "holds no gradebook" in capsys.readouterr().err
    assert not (tmp_path / "nowhere").exists()
