"""Typing is never a command, a draft survives, and no save overwrites what its author has not seen."""

import pytest
from playwright.sync_api import expect

from grader.document.model import Output
from tests.builders.browser import serving
from tests.builders.desk import discussing
from tests.builders.results import graded, notebook

CLASS = [discussing(name) for name in ("ani", "budi", "citra")]


def test_a_comment_of_three_lines_is_one_comment(sit):
    comment = "first\nfull of faults\n15 of a kind"
    desk = sit(CLASS).type("12\nc", comment, "<Control+Enter>")
    assert (desk.points(), desk.comments()) == ([12, None, None], ["", comment, None])


@pytest.mark.parametrize("typed", ["efive", "etujuh", "-3", "21", "1.2.3"])
def test_what_is_no_number_of_points_is_refused_and_kept(sit, typed):
    desk = sit(CLASS).type("cGood", "<Escape>", typed, "\n")
    assert (desk.points(), desk.value("points"), desk.value("comment")) == (
        [None] * 3,
        typed.removeprefix("e"),
        "Good",
    )
    assert "Not saved" in desk.text("#status")


def test_points_may_begin_with_their_decimal_mark(sit):
    assert sit(CLASS).type(".5\n7,5\n").points() == [0.5, 7.5, None]


def test_a_sentence_outside_a_field_is_not_run(sit):
    desk = sit(CLASS).type("too few facts\n")
    assert desk.points() == [None] * 3
    assert "press c" in desk.text("#status")


def test_a_stale_tab_sees_the_other_mark_before_it_replaces_it(sit):
    one = sit(CLASS)
    two = sit(address=one.page.url)
    one.type("15\n")
    two.type("cOnly a comment", "<Control+Enter>")
    assert "has marked ani" in two.text("#status")
    assert (two.comments()[0], two.value("points")) == ("", "15")
    two.type("<Control+Enter>")
    assert (two.points()[0], two.comments()[0]) == (15, "Only a comment")


def test_a_draft_survives_escape_the_key_help_a_move_a_reload_and_a_restart(sit, tmp_path):
    graded(tmp_path, CLASS)
    with serving(tmp_path) as address:
        desk = sit(address=address).type("7", "<Tab>", "Half a thought", "<Escape>", "?", "<Escape>", "jk")
        desk.page.reload()
        assert (desk.settled().value("points"), desk.value("comment")) == ("7", "Half a thought")
    desk.type("c, typed while it was down", "<Control+Enter>")
    assert "still running" in desk.text("#status")
    with serving(tmp_path) as address:
        desk.page.goto(address)
        desk.settled().type("j")
        elsewhere = sit(address=address).click("ani: Discussion").type("\n")
    assert (elsewhere.points()[0], elsewhere.comments()[0]) == (7, "Half a thought, typed while it was down")


def test_a_used_comment_adds_its_words_and_no_points(sit):
    desk = sit(CLASS).type("5", "<Tab>", "Too short", "<Control+Enter>", "cMine.", "<Escape>")
    desk.click("Comments used before").click("Too short")
    assert (desk.value("points"), desk.value("comment")) == ("", "Mine.\nToo short")


def test_a_comment_for_a_selection_leaves_their_points(sit):
    desk = sit(CLASS).type("5\n9\nkxkx", "cReworded", "<Control+Enter>")
    assert (desk.points(), desk.comments()) == ([5, 9, None], ["Reworded", "Reworded", None])


def test_every_mark_can_be_undone_in_turn_even_after_a_reload(sit):
    desk = sit(CLASS).type("5\nk8\nf")
    desk.page.reload()
    seen = [desk.settled().points(), *(desk.type("z").points() for _ in range(3))]
    assert seen == [[8, 20, None], [8, None, None], [5, None, None], [None] * 3]


def test_a_students_text_stays_text(sit):
    script = "<img src=x onerror=\"top.document.title='ran'\"><script>top.document.title='ran'</script>"
    work = notebook(script, [Output("text", script, html=script)])
    desk = sit([discussing(f"'{script}", answer=script)], documents=[work])
    expect(desk.page.frame_locator("#work").locator(".piece").first).to_be_visible()
    assert script in desk.text("#card h3")
    desk.type("c ", "x" + script, "<Escape>", "f")
    assert (desk.page.title(), desk.points()) == ("Review", [20])
