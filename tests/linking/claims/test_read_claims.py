from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.checks.rules.prose import check_conclusion
from grader.document.model import Block, Document, Output, Place
from grader.document.read import read_document
from grader.language import LANGUAGES, Translator
from grader.linking.claims import check_claim, read_claims
from grader.linking.evidence import Evidence
from grader.linking.work_claims import work_of
from grader.reading.handout import Handout
from grader.reading.mention import Subject
from grader.reading.vocabulary import load_vocabulary

SCORES = "         RMSE\ntree   3.1100\nforest 2.1400"


def cell(code, printed="", number=1, name="lab"):
    return Block("code", code, Place(name, cell=number), outputs=(Output("text", printed),) * bool(printed))


def prose(text, number=9, name="lab"):
    return Block("prose", text, Place(name, cell=number))


def work_with(*blocks, reports=()):
    return work_of(Evidence(Document("lab", "notebook", blocks), load_vocabulary()), reports=reports)


def claims_in(*blocks):
    work = work_with(*blocks)
    return read_claims(work.documents[0], work)


def verdicts(claims):
    return [(claim.text, claim.verdict) for claim in claims]


def reasons(claims):
    return [Translator("en")(claim.reason) for claim in claims if claim.verdict == "contradicted"]


def test_a_contradiction_names_the_value_and_its_place(claims_of):
    (claim,) = claims_of("unsupervised", "The mean silhouette is 0.5712.")
    assert (claim.evidence.cell, claim.subject.metric) == (1, "silhouette")
    assert all("4712" in Translator(language)(claim.reason) for language in LANGUAGES)


def test_a_correction_is_the_named_models_value_and_not_the_closest(claims_of):
    claims = claims_of("bagging", "RMSE untuk B = 20, 40, dan 80 berturut-turut 2.33, 2.34, dan 2.21.")
    assert reasons(claims) == ["The text says 2.34, but the output at cell 3 shows 2.1400."]


def test_a_fall_is_a_share_of_the_value_that_fell():
    claims = claims_in(cell("scores", SCORES), prose("The forest lowers the RMSE by 45%."))
    assert reasons(claims) == ["The text says 45%, but the values at cell 1 give 31%."]


def test_a_wrong_winner_is_one_fault_that_names_the_best_first(claims_of):
    claims = claims_of("bagging", "By test RMSE the best is bagging with 80 trees, with an MAE of 1.7653.")
    (wrong,) = [claim for claim in claims if claim.verdict == "contradicted"]
    assert (wrong.kind, wrong.subject) == ("winner", Subject("rmse", "test", "bagging", {"trees": 80}))
    assert reasons(claims)[0].startswith("By RMSE, bagging (40 trees) comes first with 2.1400")


def test_the_highest_of_its_own_table_is_true_whatever_comes_later():
    later = cell("tuned", "         RMSE\ntree   1.5000\nforest 1.9000", 3)
    claims = claims_in(cell("scores", SCORES), prose("The forest has the lowest RMSE (2.14).", 2), later)
    assert verdicts(claims) == [("forest", "supported"), ("2.14", "supported")]


def test_theory_is_no_claim_but_the_plan_of_this_lab_is(claims_of):
    text = "Bagging memakai 500 pohon dan RMSE 1,23. Praktikum ini memakai 60 pohon."
    assert verdicts(claims_of("bagging", text, heading="Tinjauan Pustaka")) == [("60", "contradicted")]


def test_what_the_handout_says_is_no_claim(claims_of):
    handout = Handout([Document("task", "markdown", (prose("The tree has an RMSE of 3.36."),))])
    claims = claims_of("bagging", "The tree has an RMSE of 3.36. Its MAE is 2.71.", handout=handout)
    assert verdicts(claims) == [("2.71", "supported")]


def test_a_zero_is_no_shortened_score(claims_of):
    assert verdicts(claims_of("classifiers", "The SVM's accuracy is 0.")) == [("0", "contradicted")]


def test_a_typed_table_is_checked_under_any_metric_and_is_no_evidence(claims_of):
    rows = (("Model", "RMSE", "sMAPE"), ("MARS", "6,78", "17,20"), ("Cubist", "5,73", "21,81"))
    claims = claims_of(
        "named", "RMSE MARS 6,78.", extra=[Block("table", "", Place("lab", cell=9), rows=rows)]
    )
    assert [claim.text for claim in claims if claim.verdict == "contradicted"] == ["6,78", "6,78", "21,81"]


def test_a_result_that_is_typed_into_a_printed_sentence_is_a_claim():
    sentence = "Kesimpulannya, model forest memberi RMSE sebesar 1.84 pada data uji."
    claims = claims_in(cell("scores", SCORES), cell(f"print('{sentence}')", sentence, 2))
    assert verdicts(claims) == [("1.84", "contradicted")]


def test_a_report_is_held_to_its_notebook_and_not_to_its_own_tables():
    table = Block("table", "", Place("report", line=3), rows=(("Model", "RMSE"), ("forest", "1.84")))
    report = Document("report", "docx", (table, prose("The RMSE of the forest is 1.84.", name="report")))
    claims = read_claims(report, work_with(cell("scores", SCORES), reports=[report]))
    assert verdicts(claims) == [("1.84", "contradicted")] * 2


def test_a_rendered_report_may_hide_the_chunk_that_a_value_comes_from():
    blocks = (cell("scores", SCORES), prose("The SVM has an RMSE of 1.84 and the tree one of 3.11."))
    notebook = Document("lab", "notebook", blocks)
    found = [
        verdicts(read_claims(each, work_of(Evidence(each, load_vocabulary()))))[0]
        for each in (notebook, replace(notebook, format="pdf"))
    ]
    assert found == [("1.84", "contradicted"), ("1.84", "unverified")]


def test_a_setting_is_held_to_the_chunk_beside_it():
    blocks = [prose("First a depth of 3:", 1), cell("fit(max_depth=3)", number=2)]
    blocks += [prose("Then a depth of 3:", 3), cell("fit(max_depth=5)", number=4)]
    assert verdicts(claims_in(*blocks)) == [("3", "supported"), ("3", "contradicted")]


def test_a_level_of_a_variable_and_a_pasted_output_are_not_doubted():
    code = cell("predict(fit, data.frame(am = 1))\nsummary(fit)", "   am   mpg\n1   1  24.4\nR-squared: 0.36")
    text = "Automatic is am = 0, and R² is 0.36.\n\nF-statistic: 16.2 on 19 and 12 DF, p-value: 8.251e-06"
    assert verdicts(claims_in(code, prose(text))) == [("0", "unverified"), ("0.36", "supported")]


@pytest.mark.parametrize(("stated", "verdict"), [("1.84", "contradicted"), ("7.5061", "unverified")])
def test_a_very_long_output_excuses_only_what_may_be_in_it(stated, verdict):
    log = cell("train()", "\n".join(f"step {step} gives {3 + step / 997:.4f}" for step in range(9000)), 2)
    claims = claims_in(cell("scores", SCORES), log, prose(f"The forest has an RMSE of {stated}."))
    assert verdicts(claims) == [(stated, verdict)]


@pytest.mark.parametrize(
    ("model", "value", "verdict"),
    [
        ("random forest", "2,14", "supported"),
        ("pohon", "2,14", "contradicted"),
        ("pohon", "3.11", "unverified"),
    ],
)
def test_a_proposed_claim_is_checked_if_its_value_is_in_its_quotation(model, value, verdict):
    work = work_with(cell("scores", SCORES))
    assert check_claim(work, "Galatnya hanya 2,14.", model, "RMSE", value, Place("lab", 9)).verdict == verdict


WORDS = (
    "RMSE best terbaik 2,33 40 80:20 0:0 pohon dan , ( ) = - -> k of 0 5% bagging uji antara wt ; PC1 + . / "
    "lowers by mean p significant rows dose million five fold better than 1e300"
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join))
def test_any_words_give_claims_that_point_at_their_own_text(text):
    code = cell("fit(n_estimators=40, test_size=0.2)", f"{SCORES}\n\n     Estimate\ndose    2.33")
    claims = claims_in(code, prose(f"The tree has an RMSE of 3.11.\n\n{text}"))
    assert claims[0].verdict == "supported"
    assert all(claim.sentence.startswith(claim.text, claim.start) for claim in claims)
    assert all(claim.reason for claim in claims if claim.verdict == "contradicted")


@pytest.mark.parametrize(("word", "verdict"), [("rejected", "supported"), ("accepted", "contradicted")])
def test_a_decision_is_held_to_the_bare_p_value_above_it(word, verdict):
    claims = claims_in(cell("result$p.value", "[1] 0.001038"), prose(f"The null hypothesis is {word}."))
    assert verdicts(claims) == [(word, verdict)]


def test_the_better_of_the_only_two_models_is_the_winner():
    text = "RMSE tree 3.11 dan RMSE forest 2.14, sehingga forest lebih unggul."
    claims = claims_in(cell("scores", SCORES), prose(text))
    assert [(each.text, each.verdict) for each in claims if each.kind == "winner"] == [
        ("forest", "supported")
    ]


def test_a_value_of_a_lab_with_no_model_is_checked():
    gains = cell("show()", "Gain cuaca: 0.0857\nGain angin: 0.0481")
    claims = claims_in(gains, prose("Maka cuaca menjadi akar dengan gain 0.5123."))
    assert reasons(claims) == ["The text says 0.5123, but the output at cell 1 shows 0.0857."]


def test_a_crowd_of_equal_values_does_not_hide_the_one_that_is_meant():
    crowd = cell("by_class", "\n".join(f"class {at} recall: 1.0000" for at in range(80)), 2)
    claims = claims_in(cell("score", "Accuracy : 1"), crowd, prose("We reach 100% accuracy with the forest."))
    assert verdicts(claims) == [("100%", "supported")]


@pytest.mark.parametrize(("heading", "is_met"), [("Conclusion", True), ("Tests", None)])
def test_a_lone_p_value_is_a_conclusion_only_under_that_heading(tmp_path, heading, is_met):
    chunk = "```r\nt.test(a, b)\n```\n\n```\n## t = 1.26, df = 55, p-value = 0.2104\n```"
    (tmp_path / "a.md").write_text(f"{chunk}\n\n# {heading}\n\nThe p-value is 0.21, so H0 is not rejected.")
    report = read_document(tmp_path / "a.md")
    claims = read_claims(report, work_of(Evidence(report, load_vocabulary())))
    assert [item.met for item in check_conclusion(report, claims).items] == [is_met]


@pytest.mark.parametrize(("again", "verdict"), [("0.7410", "supported"), ("0.7130", "contradicted")])
def test_a_run_with_other_scores_than_were_saved_supports_no_other_value(again, verdict):
    def document(*printed):
        cells = [cell("show(SVC())", text, number) for number, text in enumerate(printed, 1)]
        return Document("lab", "notebook", (*cells, prose("The SVM has an accuracy of 0.6820.")))

    vocabulary, saved = load_vocabulary(), document("SVM accuracy: 0.7410", "")
    rerun = Evidence(document(f"SVM accuracy: {again}", "SVM accuracy: 0.6820"), vocabulary)
    (claim,) = read_claims(saved, work_of(Evidence(saved, vocabulary), rerun))
    assert claim.verdict == verdict
