"""Results that are written in the comments of the code."""

import pytest

from grader.document.model import Block, Document, Output, Place
from grader.reading.handout import Handout


def chunk(code, printed=""):
    return Block("code", code, Place("lab", cell=9), outputs=(Output("text", printed),) * bool(printed))


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("# The AUC of the SVM comes to 0.9941.", "supported"),
        ("## SVM AUC: 0.9491", "contradicted"),
        ("plot(fit)  # Naive Bayes reaches 97.5% accuracy", "contradicted"),
        ("# Of all that I tried, logistic regression has the highest AUC.", "supported"),
        ("# Of all that I tried, the decision tree has the highest AUC.", "contradicted"),
    ],
)
def test_a_comment_may_state_a_result(claims_of, code, verdict):
    assert [claim.verdict for claim in claims_of("classifiers", "", extra=[chunk(code)])] == [verdict]


@pytest.mark.parametrize(
    "code",
    [
        "# 80% train",
        "# print('accuracy', 0.123)",
        "# fit = tree(depth = 9, accuracy = 0.55)",
        "# accuracy lies between 0 and 1",
        "# stop once accuracy > 0.99",
        "# the decision tree is the best",
        "# scale to w: 640",
        "#> accuracy 0.123",
        "title = '# accuracy 0.123'",
    ],
)
def test_notes_and_old_code_are_no_claims(claims_of, code):
    assert claims_of("classifiers", "", extra=[chunk(code)]) == []


def test_the_handouts_comment_is_nobodys_claim(claims_of):
    starter = chunk("# A fair model has an accuracy of 0.777.")
    handout = Handout([Document("handout", "notebook", (starter,))])
    assert claims_of("classifiers", "", extra=[starter], handout=handout) == []


def test_a_score_that_a_comment_repeats_was_not_typed_into_the_output(claims_of):
    (claim,) = claims_of("classifiers", "", extra=[chunk("report(fit)\n# F1 is 0.864", "F1: 0.864")])
    assert claim.verdict == "supported"
