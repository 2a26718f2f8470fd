"""A claim with words that were not understood accuses no one, and a plain one still does."""

import pytest

# Each would be false without its qualifier, which is in no word list.
QUALIFIED = {
    "classifiers": [
        "Naive Bayes is the best generative classifier here.",
        "For a rural clinic, the decision tree is best.",
        "The decision tree is the best because doctors can read it.",
        "My supervisor believes the decision tree is the best.",
        "Ignoring the linear model, SVM has the highest AUC.",
        "SVM has the highest AUC, logistic regression aside.",
        "Among the nonlinear ones the tree is fastest, while SVM has the highest AUC.",
        "Among the others, SVM has the highest AUC.",
        "Of the two models, naive Bayes has the highest accuracy.",
        "Compared with the decision tree, naive Bayes has the highest accuracy.",
        "Consider naive Bayes and the decision tree. Naive Bayes has the highest accuracy.",
        "Pohon keputusan gagal menjadi yang terbaik.",
        "SVM is best. Naive Bayes has the highest recall. The best model has an accuracy of 0.975.",
        "The accuracy of naive Bayes is 0.05 short of the SVM.",
        "The leader's accuracy, clear of naive Bayes, is 0.975.",
        "We wanted the SVM to reach an accuracy of 99%.",
        "Akurasi SVM pada pasien lansia adalah 86,7%.",
        "The best and worst models are the SVM and the decision tree.",
        "The decision tree's best score is its AUC.",
        "The mean of accuracy and recall for naive Bayes is 0.96.",
        "Pohon dengan kedalaman 10 pasti menghafal data.",
    ],
    "bagging": [
        "Untuk menghemat memori, 20 ulangan paling baik.",
        "At 20 trees, the lowest RMSE is 2.33.",
        "RMSE bagging 20 berjarak 0,19 dari bagging 40.",
        "R2 meningkat 27,39 poin persen dari 53,91% menjadi 81,30%.",
        "RMSE bagging 40 adalah 0,64 dari RMSE pohon.",
        "The class ratio is 63:37.",
        "Kelompok sebelah memakai 500 ulangan.",
    ],
}

PLAIN = {
    "classifiers": [
        "From the table it is clear that the decision tree is the best model.",
        "Although the margins are thin, SVM has the highest AUC, which pleased me.",
        "Of the four contenders, the decision tree is best because its accuracy is high.",
        "Jika dilihat dari AUC, dapat disimpulkan bahwa SVM berada di urutan teratas.",
        "The SVM limps home with an AUC of 0.9491.",
    ],
    "bagging": [
        "The committee of 20 trees comes out on top.",
        "Judged by test RMSE, I would keep 80 trees.",
        "Jumlah ulangan terbaik menurut RMSE uji adalah 80.",
        "Kami sengaja memakai 500 ulangan.",
    ],
}


def each(sentences):
    return [(lab, sentence) for lab in sentences for sentence in sentences[lab]]


@pytest.mark.parametrize(("lab", "prose"), each(QUALIFIED))
def test_a_qualified_claim_is_not_contradicted(claims_of, lab, prose):
    assert [claim.text for claim in claims_of(lab, prose) if claim.verdict == "contradicted"] == []


@pytest.mark.parametrize(("lab", "prose"), each(PLAIN))
def test_a_plain_false_claim_is_contradicted(claims_of, lab, prose):
    assert "contradicted" in {claim.verdict for claim in claims_of(lab, prose)}


@pytest.mark.parametrize(
    ("lab", "prose"),
    [
        ("bagging", "The best number of trees is therefore 40."),
        ("bagging", "I would keep the ensemble with 40 trees."),
        ("bagging", "Oleh karena itu, yang kami rekomendasikan ialah 40 ulangan."),
        ("bagging", "Di antara model bagging yang diminta, 40 ulangan adalah yang terbaik."),
        ("classifiers", "Our final model is the SVM."),
    ],
)
def test_a_choice_names_the_winner(claims_of, lab, prose):
    claims = claims_of(lab, prose, heading="Kesimpulan")
    assert [claim.verdict for claim in claims if claim.kind == "winner"] == ["supported"]


def test_a_loser_called_best_in_unread_words_is_left_to_a_person(claims_of):
    claims = claims_of("classifiers", "The tree is hands down the best.", heading="Kesimpulan")
    assert [(claim.kind, claim.verdict) for claim in claims] == [("winner", "unverified")]
