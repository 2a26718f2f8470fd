import random
from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser

from grader.checks.model import Finding
from grader.document.model import Block, Document, Output, Place
from grader.feedback.markup import block_html
from grader.feedback.report import report_page
from grader.feedback.student import student_page
from grader.feedback.style import Style
from grader.language import LANGUAGES, verbatim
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
