import json
import random
from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser

from grader.checks.model import Adjustment, Annotation, Finding, Item, Marked, MarkingItem
from grader.document.model import Block, Document, Output, Place
from grader.document.notebook import read_notebook
from grader.document.rerun import with_outputs
from grader.feedback.markup import block_html
from grader.feedback.report import report_page
from grader.feedback.student import student_page
from grader.feedback.style import Style
from grader.feedback.summary import summary_of
from grader.language import LANGUAGES, catalogue, say, verbatim
from grader.linking.claim import Claim
from tests.builders.results import ENGLISH, check, notebook, result

PICTURE = "data:image/png;base64,AAAA"


def parsed(of=None, document=None, claims=(), style=ENGLISH):
    return LexborHTMLParser(student_page(of or result(), [document or notebook()], claims, style))


def texts(page, selector):
    return [" ".join(node.text().split()) for node in page.css(selector)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_value_stands_beside_the_expected_one_and_links_to_its_cell(language):
    page = parsed(style=Style(language))
    assert texts(page, ".items .value")[0] == {"en": "7.16", "id": "7,16"}[language]
    cell = page.css_first(page.css_first(".items .place").attributes["href"])
    assert "print('RMSE', mse)  # <root>" in cell.text()
    assert "7.16 is your MSE" in cell.css_first(".flag").text()


def test_the_score_says_what_is_open_provisional_and_late():
    page = parsed(result(basis="saved", late_penalty=0.25))
    assert texts(page, ".score") == ["7.5 / 40 so far"]
    still_open, provisional, late = texts(page, ".standing li")
    assert "open: 20" in still_open
    assert provisional.startswith("Provisional")
    assert "25% is taken off the 10 points" in late


@pytest.mark.parametrize("checks", [(), (check("fit", None),)])
def test_undecided_work_is_not_shown_as_a_zero(checks):
    assert texts(parsed(result(checks=checks)), ".score, .clean") == ["No score yet"]


def test_code_that_does_not_run_comes_first_and_then_the_costliest():
    checks = check("small", 9), check("large", 0), replace(check("runs", 8), group="execution")
    assert texts(parsed(result(checks=checks)), ".fixes h3") == ["Runs −2", "Large −10", "Small −1"]


def test_claims_are_marked_in_their_own_sentence():
    prose = "We used 17.5 and 7.5 rows.\nThe **RMSE** is 7.5, and again 7.5."
    sentence = "The **RMSE** is 7.5, and again 7.5."
    stated = ("supported", 16), ("contradicted", 31)
    claims = [Claim("7.5", verdict, Place(cell=3), sentence, start=start) for verdict, start in stated]
    marks = parsed(document=notebook(prose), claims=claims).css("#p2 .content mark")
    found = [(mark.attributes["class"], mark.text(), mark.next.text()) for mark in marks]
    assert found == [("supported", "7.5", ", and again "), ("doubted", "7.5", ".")]


def test_a_typed_table_shows_which_cell_is_wrong():
    block = Block("table", "", Place(), rows=(("Model", "RMSE"), ("<a>", "2.1"), ("b", "2.1")))
    claims = [Claim("2.1", verdict, Place(), "a | 2.1") for verdict in ("supported", "contradicted")]
    table = LexborHTMLParser(block_html(block, claims, markdown=False))
    assert texts(table, "td") == ["<a>", "2.1", "b", "2.1"]
    assert [mark.attributes["class"] for mark in table.css("td mark")] == ["supported", "contradicted"]


def test_a_report_shows_a_finding_at_the_paragraph_of_its_line():
    blocks = tuple(
        Block("prose", f"a * b <{line}>\nmore", Place("r.pdf", line=line, page=1)) for line in (1, 5, 9)
    )
    finding = Finding("own_kind", verbatim("look here"), Place("r.pdf", line=6, page=1))
    page = LexborHTMLParser(report_page(Document("r.pdf", "pdf", blocks), [], [finding], "id"))
    assert texts(page, ".flagged .content, .flag") == ["a * b <5> more", "Own kind. Look here"]


def test_plots_and_tables_are_kept_and_a_flood_is_cut():
    outputs = [Output("image", image=PICTURE), Output("text", "t", "<table><tr><td>4.2</table>")]
    page = parsed(document=notebook(outputs=[*outputs, Output("text", "x" * 10**6 + "the end")]))
    assert [image.attributes["src"] for image in page.css("img")] == [PICTURE]
    assert texts(page, ".rich td") == ["4.2"]
    assert "the end" in page.html
    assert len(page.html) < 10**5


def test_no_mix_of_markup_leaves_anything_active():
    parts = [
        "<script>x()</script>", "<style>", "<img src=x.png onerror=x()>", "![](x.png)", "[a](javascript:x())",
        "<a href='data:text/html,x' title='7.5'>", "</div></section>", "<svg onload=x()>", "<iframe>",
        "`", "\n\n", "<p id=p1 class=flag style=color:red>", "<form>", "<!--", "7.5", '"', "\ue000",
        "<table>",
    ]  # fmt: skip
    chance = random.Random(1)
    for _ in range(200):
        text = "".join(chance.choices(parts, k=6))
        outputs = Output("text", text, f"<table>{text}"), Output("image", image=text)
        block = Block(chance.choice(["prose", "heading", "code"]), text, Place(), outputs=outputs)
        claims = [Claim("7.5", "supported", Place(), text, start=max(text.find("7.5"), 0))]
        page = LexborHTMLParser(block_html(block, claims, markdown=True))
        assert not page.css(
            "script, style, svg, iframe, form, .flag, [id], [style], [src], [href], [onerror]"
        )


def cells(*sources):
    """A notebook, read as a student's is. A source that begins with "md:" is a text cell."""
    made = [
        {"cell_type": "markdown" if each.startswith("md:") else "code", "source": each.removeprefix("md:")}
        for each in sources
    ]
    return read_notebook(json.dumps({"cells": made}).encode(), "work.ipynb")


def accused(certain):
    why, place = verbatim("7.5 is wrong."), Place(cell=3)
    item = Item(verbatim("numbers"), False if certain else None, place=place, why=why, likely=False)
    finding = Finding("number_mismatch", why, place, "It is 7.5.", certain)
    claims = replace(check("claims", 0 if certain else None, items=(item,), findings=(finding,)), message=why)
    of = result(checks=(check("fit", 10), claims))
    return of, [Claim("7.5", "contradicted", place, "It is 7.5.", reason=why, start=6)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_unconfirmed_finding_is_never_told_as_a_fact(language, tmp_path):
    of, claims = accused(certain=False)
    page = parsed(of, notebook("It is 7.5."), claims, Style(language))
    hedged = catalogue(language)["page.suspected"].format(text="7.5 is wrong.")
    for said in page.body.text(), summary_of(of, claims, [], tmp_path, language):
        assert said.count("7.5 is wrong.") == said.count(hedged) > 0
    assert not page.css(".fixes, .clean, mark.contradicted")
    assert texts(page, ".content mark.doubted") == ["7.5"]


def test_a_confirmed_finding_is_a_fact_and_a_withdrawn_one_is_gone():
    of, claims = accused(certain=True)
    page = parsed(of, notebook("It is 7.5."), claims)
    assert texts(page, ".content mark.contradicted") == ["7.5"]
    assert "Not confirmed" not in page.body.text()
    page = parsed(
        result(checks=(check("claims", 10),), dismissed=of.findings), notebook("It is 7.5."), claims
    )
    assert "is wrong" not in page.body.text()
    assert not page.css("mark.contradicted, mark.doubted")


def test_code_that_stopped_is_the_first_thing_to_fix_whoever_is_at_fault():
    stop = Item(say("checks.runs_label"), None, place=Place(cell=2), why=verbatim("It needs sklean."))
    runs = replace(check("runs", None, items=(stop,)), group="execution")
    page = parsed(result(checks=(check("fit", 10), runs)))
    assert texts(page, ".fixes h3") == ["Runs −?"]
    assert page.css_first(".fixes .place").attributes["href"] == "#p1"
    assert not page.css(".clean")


@pytest.mark.parametrize(
    ("place", "before"), [(Place("w.R", cell=1), "1"), (Place("w.R", cell=1, line=12), "y")]
)
def test_the_link_goes_to_the_quoted_line(place, before):
    code = Block("code", "x <- f(a, 'b') + 1\nx <- f(a, 'b')\ny\nx <- f(a, 'b')", Place("w.R", 1, 9))
    finding = Finding("target_leak", verbatim("here"), place, "x <- f(a,  'b')")
    page = parsed(result(checks=(), remarks=(finding,)), Document("w.R", "script", (code,)))
    line = page.css_first(page.css_first(".finding .place").attributes["href"])
    assert "".join(mark.text() for mark in page.css(".quoted")) == "x <- f(a, 'b')"
    assert page.css_first("pre.code").html.partition(line.html)[0].replace("</i>", "").rstrip()[-1] == before
    assert page.css_first("pre.code").text() == code.text


def test_a_saved_output_that_a_claim_rests_on_stands_beside_the_fresh_one():
    claim = Claim("7.16", "supported", Place(cell=3), "Our RMSE is 7.16.", evidence=Place(cell=2), start=12)
    unverified = replace(claim, verdict="unverified", evidence=None)
    page = parsed(document=with_outputs(notebook(), {2: (Output("text", "RMSE 2.68"),)}), claims=[claim])
    assert texts(page, "#p1 > .content .text, #p1 .saved[open] .text") == ["RMSE 2.68", "RMSE 7.16"]
    assert page.css_first("#p2 .compared a").attributes["href"] == "#p1"
    same = parsed(
        document=with_outputs(notebook(), {2: notebook().code[0].outputs}), claims=[claim, unverified]
    )
    assert not same.css(".saved, .compared")
    assert texts(same, ".legend")[0].startswith("1 of 2 statements")
    assert texts(parsed(claims=[unverified]), ".legend")[0].startswith("Nothing in the text could be checked")


def test_bold_italics_and_links_are_kept():
    page = parsed(document=cells("md:- a b, **b** *c* `x*y*z` [d](https://example.org) [e](javascript:f())"))
    found = [(node.tag, node.text()) for node in page.css(".content p *")]
    assert found == [("strong", "b"), ("em", "c"), ("code", "x*y*z"), ("a", "d")]
    assert page.css_first(".content strong").prev.text() == "• a b, "


def test_a_kable_is_a_table():
    printed = "before\n\n|model | <RMSE>|\n|:-----|------:|\n|tree  |   2.68|\n\nafter"
    page = parsed(document=notebook(outputs=[Output("text", printed)]))
    assert texts(page, ".rich th, .rich td") == ["model", "<RMSE>", "tree", "2.68"]
    assert texts(page, "pre.text") == ["RMSE 7.16", "before", "after"]


def test_items_in_order_are_folded_away_beside_those_that_fail():
    items = tuple(Item(verbatim(f"value {n}"), n != 3) for n in range(42))
    page = parsed(result(checks=(check("metrics", 9, items=items),)))
    assert texts(page, "#check-metrics > .items tr") == ["✕ Value 3"]
    assert len(page.css(".in-order:not([open]) tr")) == 41


def test_what_an_assistant_added_is_shown_where_it_belongs():
    mark = Marked(
        "Asisten", "2026-01-01T10:00:00+00:00", items=(MarkingItem("a", "No units", 2, "deduction"),)
    )
    annotations = (
        Annotation("<Why?>", Place(cell=2), "print('RMSE', mse)"),
        Annotation("Moved", Place(cell=1), "Our RMSE", stale=True),
        Annotation("Gone", Place(cell=2), "old words", stale=True),
    )
    checks, bonus = (check("talk", 8, mark=mark),), (Adjustment(3, "A clear plot"),)
    page = parsed(result(checks=checks, annotations=annotations, adjustments=bonus, basis="saved"))
    assert texts(page, ".score, .standing li") == ["11 / 10", "Bonus of 3: A clear plot"]
    assert texts(page, ".fixes .applied") == ["−2 No units"]
    assert [texts(page, f"#p{n} .annotation p") for n in range(3)] == [[], ["<Why?>"], ["Moved"]]
    assert texts(page, ".card > .annotation p") == ["<Why?>", "Moved", "Gone"]
