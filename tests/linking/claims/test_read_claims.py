import random

import pytest

from grader.document.model import Block, Place
from grader.language import LANGUAGES, Translator
from grader.reading.mention import Subject


def verdicts(claims):
    return [(claim.text, claim.verdict) for claim in claims]


def test_a_contradiction_names_the_value_and_its_place(claims_of):
    (claim,) = claims_of("unsupervised", "The mean silhouette is 0.5712.")
    assert (claim.evidence.cell, claim.subject.metric) == (1, "silhouette")
    assert claim.sentence[claim.start :].startswith("0.5712")
    assert all("0.4712" in Translator(language)(claim.reason) for language in LANGUAGES)


def test_a_wrong_winner_with_its_own_true_numbers_is_one_fault(claims_of):
    claims = claims_of("bagging", "By test RMSE the best is bagging with 80 trees, with an MAE of 1.7653.")
    (wrong,) = [claim for claim in claims if claim.verdict == "contradicted"]
    assert (wrong.kind, wrong.subject) == ("winner", Subject("rmse", "test", "bagging", {"trees": 80}))
    assert "Bagging 40" in Translator("en")(wrong.reason)


def test_the_worst_model_is_no_winner(claims_of):
    assert [claim.kind for claim in claims_of("classifiers", "The decision tree has the lowest AUC.")] == [
        "ranking"
    ]


def test_after_an_unseeded_run_only_the_code_contradicts(claims_of):
    claims = claims_of("bagging", "Tree RMSE is 3.63. I tried 60 trees.", may_contradict=False)
    assert verdicts(claims) == [("3.63", "unverified"), ("60", "contradicted")]


def test_theory_is_no_claim_but_the_plan_of_this_lab_is(claims_of):
    prose = "Bagging memakai 500 pohon dan RMSE 1,23. Praktikum ini memakai 60 pohon."
    assert verdicts(claims_of("bagging", prose, heading="Tinjauan Pustaka")) == [("60", "contradicted")]


def test_a_number_that_merely_occurs_in_an_output_is_not_supported(claims_of):
    assert verdicts(claims_of("bagging", "Waktu komputasi 2,33 detik.")) == [("2,33", "unverified")]


def test_a_typed_table_is_checked_and_is_no_evidence(claims_of):
    rows = (("Model", "RMSE"), ("Pohon tunggal", "3,63"), ("Bagging 20", "2,33"))
    table = Block("table", "", Place("lab", cell=9), rows=rows)
    claims = claims_of("bagging", "RMSE pohon tunggal 3,63.", extra=[table])
    assert verdicts(claims) == [("3,63", "contradicted"), ("3,63", "contradicted"), ("2,33", "supported")]


def test_claims_of_any_word_salad_point_at_their_own_text(claims_of):
    chance = random.Random(8)
    words = (
        "RMSE best terbaik 2,33 40 80:20 pohon dan , ( ) = - -> k of 0 5% bagging uji antara wt ; PC1 + . /"
    )
    for lab in ("bagging", "classifiers", "regression", "unsupervised"):
        prose = "\n\n".join(" ".join(chance.choices(words.split(), k=12)) for _ in range(100))
        claims = claims_of(lab, prose)
        assert claims
        assert all(claim.sentence.startswith(claim.text, claim.start) for claim in claims)
        assert all(claim.reason and claim.evidence for claim in claims if claim.verdict == "contradicted")


@pytest.mark.parametrize(
    ("lab", "sentence"),
    [
        ("loop", "KNN (k=5) mendapat akurasi 95,6%."),
        ("loop", "Mengacak x1 membuat MSE bertambah 6,675."),
        ("search", "Akurasi KNN 0,889, seperti pada gambar."),
        ("bagging", "Bagging with 20 trees beats the single tree by 1.03 RMSE."),
        ("bagging", "Bagging 40 lebih baik, dengan RMSE masing-masing 2,14 dan 2,33."),
        ("bagging", "Jumlah pohon terkecil menghasilkan RMSE terbesar, yakni 2,33."),
        ("classifiers", "Apart from logistic regression, SVM has the highest AUC."),
        ("classifiers", "Between naive Bayes and the tree, naive Bayes is the best."),
        ("classifiers", "The best model is not the decision tree."),
        ("classifiers", "Pohon keputusan adalah model terbaik bila memori terbatas."),
        ("classifiers", "Saya kira pohon keputusan yang terbaik, ternyata SVM."),
        ("regression", "Koefisien wt sebesar 5,18 dan bertanda negatif."),
        ("log", "The RMSE was 9.1234."),
    ],
)
def test_a_doubtful_binding_contradicts_nothing(claims_of, lab, sentence):
    assert "contradicted" not in {claim.verdict for claim in claims_of(lab, sentence)}


def test_a_value_in_a_long_log_is_still_found(claims_of):
    assert verdicts(claims_of("log", "The RMSE was 2.1003.")) == [("2.1003", "supported")]


@pytest.mark.parametrize(
    ("sentence", "winners"),
    [
        ("SVM adalah model terbaik dari segi akurasi.", [Subject("accuracy", family="svm")]),
        (
            "20 neurons is best, with an AUC of 0.91 after 500 iterations.",
            [Subject(settings={"neurons": 20})],
        ),
        ("Naive Bayes is best for interpretability.", []),
        ("Mungkin SVM adalah model terbaik.", []),
        ("Akurasi tertinggi SVM 0,95.", []),
        ("Among the 500-iteration networks, the best has 20 neurons.", []),
    ],
)
def test_only_a_plain_naming_of_the_best_is_an_unverified_winner(claims_of, sentence, winners):
    claims = claims_of("pictures", sentence, heading="Kesimpulan")
    assert [claim.subject for claim in claims if claim.kind == "winner"] == winners


def test_a_winner_that_loses_to_a_listed_rival_is_wrong(claims_of):
    claims = claims_of(
        "classifiers", "Di antara SVM dan pohon keputusan, yang terbaik adalah pohon keputusan."
    )
    assert [(claim.kind, claim.verdict) for claim in claims] == [("winner", "contradicted")]


def test_bare_scores_for_each_k_do_not_contradict_a_tie_with_another_model(claims_of):
    claims = claims_of("tie", "The tree reaches a test accuracy of 0.933 and kNN reaches 0.933.")
    assert [claim.verdict for claim in claims] == ["supported", "supported"]


def test_a_winner_may_follow_a_list_of_its_rivals(claims_of):
    prose = "The test RMSE differs for 20, 40 and 80 trees, so the best number of trees is 40."
    claims = claims_of("bagging", prose, heading="Conclusion")
    assert [claim.verdict for claim in claims if claim.kind == "winner"] == ["supported"]
