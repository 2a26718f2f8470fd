"""Winners named in idioms, and conclusions that name one beyond doubt although a word went unread."""

import pytest

# Each is tried with the winner of its lab and with a loser.
NAMES = {"bagging": ("40", "20"), "classifiers": ("SVM", "decision tree")}
IDIOMS = {
    "bagging": [
        "Nothing in the grid beats {} trees.",
        "The ensemble of {} trees generalises best.",
        "Tidak ada yang melampaui bagging {} ulangan.",
        "Dengan demikian {} ulangan mengungguli dua model lainnya.",
        "Judged by test RMSE, B = {} is the one to use.",
        "First place on test RMSE goes to the {}-tree ensemble.",
        "Pilihan jatuh pada {} ulangan, sebab RMSE ujinya paling kecil.",
        "Di antara jumlah ulangan yang dicoba, {} paling baik.",
    ],
    "classifiers": [
        "No contender is more accurate than the {}.",
        "The {} outperforms every other model.",
        "The {} is better than the rest.",
        "Dari sisi akurasi, tak ada yang mampu menandingi {}.",
        "{} lebih baik daripada ketiga model lainnya.",
        "{} keluar sebagai juara.",
        "The {} takes the top spot.",
    ],
}

INNOCENT = [
    "Naive Bayes beats the decision tree.",
    "Naive Bayes beats one other model.",
    "Naive Bayes beats another model.",
    "Naive Bayes beats the other two.",
    "Naive Bayes does not beat the other models.",
    "Naive Bayes mengungguli beberapa model lain.",
    "Naive Bayes tidak lebih baik daripada model lainnya.",
    "The decision tree beats the others on speed.",
    "Nothing beats the decision tree for explaining a diagnosis.",
    "Tidak ada yang mengalahkan pohon keputusan dalam hal kemudahan.",
    "No model is much better than the decision tree.",
    "No model beats the decision tree on every metric.",
    "Tidak ada model yang secara signifikan mengungguli pohon keputusan.",
    "The decision tree is outperformed by the others.",
    "The decision tree is no better than naive Bayes.",
    "The decision tree is best for a rural clinic, with an accuracy of 0.900.",
    "The decision tree is the best generative model: its accuracy is 0.900.",
    "The decision tree is unquestionably the best, with an accuracy of 0.900. It is so easy to read.",
    "The decision tree is unquestionably the best, with an accuracy of 0.900. The SVM reigns supreme.",
    "Pohon keputusan gagal menjadi yang terbaik, dengan akurasi 0,900.",
    "Pohon keputusan menang telak soal keterbacaan, dengan akurasi 0,900.",
    "The decision tree is second best, with an accuracy of 0.900.",
    "Pohon keputusan kurang tepat disebut sebagai yang terbaik, dengan akurasi 0,900.",
]


def winners(claims):
    return [claim.verdict for claim in claims if claim.kind == "winner"]


@pytest.mark.parametrize(("lab", "prose"), [(lab, prose) for lab in IDIOMS for prose in IDIOMS[lab]])
def test_an_idiom_names_a_winner(claims_of, lab, prose):
    right, wrong = (winners(claims_of(lab, prose.format(name), heading="Kesimpulan")) for name in NAMES[lab])
    assert (right, wrong) == (["supported"], ["contradicted"])


@pytest.mark.parametrize("prose", INNOCENT)
def test_a_narrowed_or_denied_lead_is_not_contradicted(claims_of, prose):
    assert "contradicted" not in winners(claims_of("classifiers", prose, heading="Kesimpulan"))


@pytest.mark.parametrize(("heading", "verdict"), [("Kesimpulan", "contradicted"), ("Hasil", "unverified")])
def test_a_loser_that_stands_alone_in_the_conclusion_with_its_score(claims_of, heading, verdict):
    prose = "The decision tree is unquestionably the best, with an accuracy of 0.900."
    assert winners(claims_of("classifiers", prose, heading=heading)) == [verdict]


def test_a_winner_in_apposition_is_not_the_model_before_it(claims_of):
    prose = "RMSE falls from 3.36 for the single tree to 2.14 for the best ensemble, the one with 40 trees."
    assert winners(claims_of("bagging", prose, heading="Kesimpulan")) == ["supported"]
