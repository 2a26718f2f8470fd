"""Suggestions, marking items, remarks, resubmissions and the assistant's place."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from grader.checks.model import Item
from grader.gradebook.book import Gradebook
from grader.gradebook.proposals import Proposal
from grader.intake.model import Student
from grader.language import verbatim
from tests.builders.desk import LEVELS, discussing, suspected
from tests.builders.results import check, graded, mark, notebook, published, result

NAMES = ("ani", "budi", "citra")


@pytest.mark.parametrize("size", ["laptop", "tablet", "phone"])
def test_a_class_is_marked_to_its_export_by_clicks_alone(sit, tmp_path):
    desk = sit([suspected("ani"), discussing("budi", LEVELS)])
    expect(desk.page.frame_locator("#work").locator(".flag")).to_be_in_viewport()
    desk.click("Accept: 5").click("Full points").click("Only names it").click("Save and go on")
    assert desk.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert "Everything is marked" in desk.text("#card")
    desk.page.locator("#export").click()
    with desk.page.expect_download():
        desk.click("grades.xlsx")
    assert [(row["score"], row["final"]) for row in published(tmp_path).values()] == [(35, True), (20, True)]
    if desk.page.locator("#menu").is_visible():
        desk.page.locator("#menu").click()
    assert "ani" in desk.click("All students").text("#card h3")


def test_one_key_accepts_or_rejects_a_suggestion(sit):
    desk = sit([suspected(name) for name in NAMES]).type("ar")
    assert desk.points("claims") == [5, 10, None]
    assert [[finding.certain for finding in final.findings] for final in desk.finals()] == [
        [True],
        [],
        [False],
    ]


def test_a_shared_question_is_answered_once_and_spares_earlier_marks(sit):
    desk = sit([suspected(name) for name in NAMES]).type("r")
    assert "2 students" in desk.text("#question")
    assert desk.type("A").points("claims") == [10, 5, 5]
    assert "Discussion" in desk.text("#spot h2")
    assert desk.type("z").points("claims") == [10, None, None]


def test_one_students_several_questions_are_answered_at_once(sit):
    claims, *others = suspected("ani").checks
    desk = sit([result("ani", checks=(*(replace(claims, id=name) for name in "abc"), *others))])
    assert "Claims (b)" in desk.text("#question")
    assert [check.points for check in desk.type("A").finals()[0].checks] == [5, 5, 5, 10, None]
    assert "Discussion" in desk.text("#spot h2")


def test_points_typed_over_marking_items_do_not_move_on(sit):
    desk = sit([discussing(name, LEVELS) for name in NAMES]).type("15\n")
    assert (desk.text("#card h3"), "press e" in desk.text("#status")) == ("ani", True)


def test_an_alarm_comes_first_and_waiving_it_removes_the_findings(sit):
    desk = sit([result(name, basis="saved") for name in NAMES])
    assert "the rubric, the handout or this machine" in desk.text("#question")
    desk.type("Ff")
    assert desk.points("metrics") == [10] * 3
    assert [(final.findings, final.is_provisional) for final in desk.finals()] == [
        ([], False),
        ([], True),
        ([], True),
    ]
    with desk.page.expect_popup() as opened:
        desk.click("Student's page")
    expect(opened.value.locator("h1")).to_contain_text("budi")
    assert "is your MSE" not in opened.value.content()


def test_a_changed_marking_item_changes_for_everyone_who_has_it(sit):
    desk = sit([discussing(name, LEVELS) for name in NAMES]).type("12\n23\n")
    desk.type("iCopied", "<Tab>", "1\n4")
    assert desk.points() == [10, 7, 1]
    desk.page.get_by_text("Edit", exact=True).nth(1).click()
    form = desk.page.locator(".item form").nth(1)
    form.locator("[name=text]").fill("Names it well")
    form.locator("[name=points]").fill("14")
    desk.type("\n")
    assert desk.points() == [14, 11, 1]
    assert desk.checks()[0].mark.items[0].text == "Names it well"
    assert desk.type("z").points() == [10, 7, 1]


def test_like_answers_come_together_with_their_passages(sit):
    answers = ["Heavier cars burn more fuel", "The interval is wide", "Heavier cars burn much more fuel"]
    desk = sit([discussing(name, answer=answer) for name, answer in zip(NAMES, answers, strict=True)])
    assert desk.page.locator("#rows a > b").all_text_contents() == ["ani", "citra", "budi"]
    assert answers[0] in desk.text("#card .passage")


def test_a_passage_that_classmates_share_is_labelled(sit):
    desk = sit([discussing(name, answer="Explain your results.") for name in NAMES])
    assert "classmates have the same words" in desk.text("#card .passage")


def test_a_remark_on_a_sentence_and_a_bonus_reach_the_students_page(sit, tmp_path):
    desk = sit([discussing("ani")])
    desk.page.frame_locator("#work").locator("#p2 .content").click(click_count=3)
    expect(desk.page.locator("#remark .passage")).to_have_text("Our RMSE is 7.16.")
    desk.type("mWhich units?", "<Control+Enter>", "b-2,5", "<Tab>", "No name on it\n")
    expect(desk.page.frame_locator("#work").locator("#p2")).to_contain_text("Which units?")
    (final,) = desk.finals()
    assert [(it.text, it.place.cell, it.quote) for it in final.annotations] == [
        ("Which units?", 3, "Our RMSE is 7.16.")
    ]
    assert (final.score, final.adjustments[0].reason) == (7.5, "No name on it")
    assert desk.click("Remove").finals()[0].annotations == ()


def test_the_desk_keeps_the_assistants_place(sit):
    desk = sit([discussing(name, assignment=lab) for lab in ("lab", "next") for name in NAMES])
    desk.page.locator("#queues a", has_text="next").click()
    desk.settled().type("/budi")
    expect(desk.page.locator("#found a")).to_have_count(2)
    desk.type("\n")
    expect(desk.page.locator("#spot h2")).to_contain_text("budi")
    desk.type("f")
    assert "Overall comment" in desk.text("#card h3")
    desk.type("cWell done", "<Control+Enter>", "v")
    assert [final.comment for final in desk.finals()][3:] == ["", "Well done", ""]
    assert (desk.text("#queues .over"), desk.text("#card h3")) == ("next", "citra")
    assert "1 of 3 students finished" in desk.text("#progress")
    assert sit().text("#card h3") == "citra"


def test_names_are_hidden_on_request_in_the_work_too(sit):
    ani = discussing("ani", answer="By Ani Lestari", student=Student("ani", "Ani Lestari", "0211001"))
    desk = sit([ani], documents=[notebook("Ani Lestari, 0211001")]).click("Hide names")
    work = desk.page.frame_locator("#work").locator("main")
    expect(work).to_contain_text("Student 1")
    shown = work.inner_text() + desk.page.locator("body").inner_text()
    assert not [word for word in ("Lestari", "0211001", "ani.ipynb") if word in shown]


def test_a_resubmission_is_tied_by_one_key_and_reopens_only_what_changed(sit, tmp_path):
    first = replace(
        discussing("ani"), checks=tuple(replace(it, evidence="1") for it in discussing("ani").checks)
    )
    graded(tmp_path, [first])
    with Gradebook(tmp_path) as book:
        book.decide([replace(mark(first, name, 8), evidence="1") for name in ("fit", "discussion")])
    second = replace(
        first, content_hash="again", checks=(first.checks[0], replace(first.checks[1], evidence="2"))
    )
    desk = sit([second], documents=[notebook("Our RMSE is 2.68.")])
    assert (desk.text("#spot h2").strip(), desk.points()) == ("Whose marks are these? 1", [None])
    assert desk.type("az").points() == [None]
    desk.type("a")
    assert [check.is_open for check in desk.finals()[0].checks] == [False, True]
    assert (desk.text("del").strip(), desk.text("ins").strip()) == ("7.16.", "2.68.")
    assert (desk.type("a").points(), desk.finals()[0].awaits_person) == ([8], False)


def test_a_models_proposals_are_taken_in_bulk_only_once_enough_agree(sit, tmp_path):
    results = [discussing(f"student{number:02}", LEVELS) for number in range(13)]
    graded(tmp_path, results)
    with Gradebook(tmp_path) as book:
        book.propose(
            Proposal("lab", it.content_hash, "discussion", "tiny", ("half",), "Say why") for it in results
        )
    desk = sit().type("1\n", "a" * 8)
    assert "language model: tiny" in desk.text("#proposal")
    assert "8 of your 9" in desk.text("#proposal")
    assert "for all" not in desk.text("#proposal")
    assert desk.type("aA").points() == [20] + [10] * 12
    assert "9 of your 10" in desk.click("Discussion").text("#proposal")


def test_the_end_of_one_assignment_leads_to_the_next_that_waits(sit):
    desk = sit([discussing("ani"), discussing("budi", assignment="next")]).type("f")
    assert "Other assignments that still wait: 1" in desk.text("#card h3")
    assert "Everything is marked" in desk.type("n").type("f").text("#card h3")
    assert desk.points() == [20, 20]


def test_a_suggestion_gives_its_reason_once_and_a_rejected_one_is_not_put_in_the_graders_mouth(sit):
    desk = sit([suspected("ani")])
    assert desk.text("#card .evidence").count("7.16 is the MSE") == 1
    with desk.type("r").page.expect_popup() as opened:
        desk.click("Student's page")
    said = opened.value.locator("#check-claims").text_content()
    assert "Marked by" in said
    assert "automatic check" not in said


def test_an_answer_for_all_says_what_it_gives(sit):
    harsher = suspected("citra")
    harsher = replace(harsher, checks=(replace(harsher.checks[0], suggested_points=2.5), harsher.checks[1]))
    desk = sit([suspected("ani"), suspected("budi"), harsher])
    assert "to take off 5." in desk.text("#decision")
    assert "Reject for all: 10 each" in desk.text("#question")
    assert desk.click("Accept for all: 2.5 to 5 each").points("claims") == [5, 5, 2.5]


def test_rejecting_a_pass_charges_for_what_was_doubted_and_not_for_what_was_unseen(sit):
    doubted = Item(verbatim("scaler"), None, why=verbatim("Fitted anew."), likely=True)
    unseen = Item(verbatim("label"), None, why=verbatim("Not seen."), likely=True, absent="models")
    checks = tuple(
        check(name, None, items=items, suggested_points=10)
        for name, items in (("both", (unseen, doubted)), ("unseen", (unseen,)), ("doubted", (doubted,)))
    )
    desk = sit([result("ani", checks=checks)]).click("Reject them: 5 of 30")
    assert (desk.points("both"), desk.points("unseen")) == ([5], [0])


def test_the_finding_in_doubt_comes_before_the_proved_ones(sit):
    work = suspected("ani")
    claims, *others = work.checks
    proved = replace(claims.findings[0], message=verbatim("Proved."), quote="", certain=True)
    desk = sit([replace(work, checks=(replace(claims, findings=(proved, *claims.findings)), *others))])
    assert "7.16 is the MSE" in desk.text(".accusation")
