from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from grader.document.model import Block, Place, Styled
from grader.feedback.differences import differences
from grader.feedback.markup import block_html
from grader.feedback.quoting import with_quote_marked

TEXT = st.text("ab1 <>&\"'#;", min_size=1, max_size=30)
QUICK = settings(derandomize=True, max_examples=100, deadline=None)


@QUICK
@given(TEXT, st.integers(0, 29), st.integers(1, 30), st.sampled_from(["code", "prose"]))
def test_any_part_of_a_block_can_be_marked_and_its_text_stays_text(text, start, length, kind):
    quote, styled = text[start : start + length], (Styled(text[2:9], 2, "em"), Styled(text[5:], 5, "strong"))
    html = with_quote_marked(block_html(Block(kind, text, Place(), styled=styled), (), True), quote, "x")
    assert bool(html) == bool(quote.strip())
    if html:
        page = LexborHTMLParser(html)
        assert page.body.text() == text
        assert "".join(mark.text() for mark in page.css("mark")).replace(" ", "") == quote.replace(" ", "")
        assert len(page.css("#x")) == 1


@QUICK
@given(TEXT, TEXT)
def test_showing_differences_changes_neither_text(first, second):
    assert ["".join(text for text, _ in parts) for parts in differences(first, second)] == [first, second]
