"""The review page in a real browser."""

import pytest
from playwright.sync_api import expect

from grader.document.model import Output
from grader.feedback.paths import page_path
from grader.gradebook.book import Gradebook
from tests.builders.browser import serving
from tests.builders.results import graded, mark, notebook, published, result

CLASS = [result("ani"), result("budi"), result("cici")]


@pytest.fixture
def out(tmp_path):
    graded(tmp_path, CLASS)
    return tmp_path


def marked(out, check="discussion"):
    checks = {name: row["checks"][check] for name, row in published(out).items()}
    return {name: (it["points"], it["mark"] and it["mark"]["comment"]) for name, it in checks.items()}


def test_student_by_student_from_the_keyboard(out, page):
    with serving(out) as address:
        page.goto(address)
        expect(page.frame_locator("#work").locator(":target")).to_contain_text("Our RMSE is 7.16")
        page.keyboard.type("12,5")
        page.keyboard.press("Tab")
        page.keyboard.type("Say why.\n")
        expect(page.locator("#rows h2")).to_contain_text("budi")
        page.wait_for_load_state()
        page.keyboard.type("r\n\n")  # the same comment and points again
        expect(page.locator("#rows h2")).to_contain_text("cici")
        page.wait_for_load_state()
        page.keyboard.type("f")
        expect(page.locator(".row.open")).to_have_count(0)
    assert marked(out) == {"ani": (12.5, "Say why."), "budi": (12.5, "Say why."), "cici": (20, "")}
    feedback = (out / page_path(CLASS[0])).read_text(encoding="utf-8")
    assert "Say why." in feedback
    assert "Asisten Satu" in feedback


def test_keys_typed_ahead_of_a_save_go_to_the_next_student(out, page):
    with serving(out) as address:
        page.goto(address + "?view=check")
        page.keyboard.type("11\n12\n13\n")
        expect(page.locator(".row.open")).to_have_count(0)
    assert marked(out) == {"ani": (11, ""), "budi": (12, ""), "cici": (13, "")}


def test_many_at_once_keep_their_own_comments(out, page):
    with Gradebook(out) as book:
        book.decide([mark(CLASS[1], points=None, comment="Only for Budi")])
    with serving(out) as address:
        page.goto(address + "?view=check")
        page.keyboard.type("jjxkkxjx17\n")
        expect(page.locator(".row.open")).to_have_count(0)
    assert marked(out) == {"ani": (17, ""), "budi": (17, "Only for Budi"), "cici": (17, "")}


def test_dismiss_a_finding_override_a_check_and_remove_the_mark(out, page):
    with serving(out) as address:
        page.goto(address)
        page.keyboard.type("kd\n")
        expect(page.locator(".row.open")).to_have_count(2)
        page.keyboard.type("fkk3j")  # moving on saves what was typed
        expect(page.locator("[data-target=fit] .fraction")).to_have_text("3 / 10")
        page.keyboard.type("ku")
        expect(page.locator("[data-target=fit] .fraction")).to_have_text("10 / 10")
        page.keyboard.type("v")
        expect(page.locator(".row.current")).to_contain_text("ani")
    ani = published(out)["ani"]
    assert (ani["score"], ani["findings"]) == (20, [])


def test_what_cannot_be_saved_is_said_and_stays_typed(out, page):
    with serving(out) as address:
        page.goto(address)
        page.keyboard.type("25\n")
        expect(page.locator("#status")).to_contain_text("from 0 to 20")
        graded(out, [result("ani", content_hash="second attempt")])
        page.locator(".current [name=points]").fill("15")
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_contain_text("graded again")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("still running")
    expect(page.locator(".current [name=points]")).to_have_value("15")
    assert marked(out)["ani"] == (None, None)


def test_work_that_could_not_be_checked_is_marked_whole(tmp_path, page):
    graded(tmp_path, [result("ani", None, ())], documents=[])
    with serving(tmp_path) as address:
        page.goto(address)
        page.keyboard.type("70\n")
        expect(page.locator(".row.open")).to_have_count(0)
    assert (published(tmp_path)["ani"]["score"], published(tmp_path)["ani"]["final"]) == (70, True)


def test_a_students_markup_runs_and_loads_nothing(tmp_path, page):
    markup = "<script>top.ran = 1</script><img src='picture.png' onerror='top.ran = 1'>"
    work = notebook(markup, [Output("text", "table", f"<table><tr><td>kept{markup}</table>")])
    student = result("ani", source=markup)
    graded(tmp_path, [student], [work])
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    with serving(tmp_path) as address:
        page.goto(address)
        expect(page.frame_locator("#work").locator("td")).to_have_text("kept")
        assert page.evaluate("top.ran") is None
    for path in "index.html", page_path(student):
        page.goto((tmp_path / path).as_uri())
        assert page.evaluate("top.ran") is None
    assert not [address for address in requested if address.endswith("picture.png")]


def test_the_class_table_sorts_by_number(out, page):
    with Gradebook(out) as book:
        book.decide([mark(CLASS[0], "fit", 9), mark(CLASS[1], points=20)])
    graded(out, [])
    page.goto((out / "index.html").as_uri())
    for order in ["ani", "cici", "budi"], ["budi", "cici", "ani"]:
        page.get_by_role("button", name="Score").click()
        expect(page.locator(".sheet tbody a")).to_have_text(order)
