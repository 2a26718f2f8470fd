"""True numbers that look like a contradiction at first, and their false neighbours."""

import pytest

from grader.document.model import Block, Output, Place


def cell(code, printed=""):
    return Block("code", code, Place("lab", cell=20), outputs=(Output("text", printed),))


MATRIX = cell("grid", "       Teh  Kopi\nTeh   1.667  0.833\nKopi  0.833  2.000")
RULES = cell("tell()", "Jika membeli Kopi maka membeli Roti (support 0.40; confidence 0.800; lift 1.333)")
SIDE_RUN = cell("for n in (10, 30):\n    fit(n_estimators=grown(n))")


def verdict_of(claims, text):
    return next((claim.verdict for claim in claims if claim.text == text), "unverified")


@pytest.mark.parametrize(
    ("lab", "extra", "prose", "true", "false"),
    [
        ("bagging", (), "RMSE bagging hanya {}.", "0,19", "0,41"),
        ("unsupervised", (MATRIX,), "Teh dan Kopi: lift {}.", "0,83", "0,63"),
        ("unsupervised", (RULES,), "Kopi → Roti lebih meyakinkan dengan confidence {}.", "0,80", "0,90"),
        ("unsupervised", (cell("x", "0.38994823"), cell("y", "0.4")), "Silhouette {}.", "0,39", "0,29"),
        ("regression", (), "Mobil itu diperkirakan menempuh antara 14,5 dan {} mpg.", "27,2", "29,2"),
        ("bagging", (SIDE_RUN,), "Kami memakai {} ulangan.", "30", "35"),
        ("bagging", (cell("def grid(seed=1): pass\ngrid(99)"),), "Kami memakai seed {}.", "99", "98"),
    ],
)
def test_only_the_false_number_is_contradicted(claims_of, lab, extra, prose, true, false):
    verdicts = [verdict_of(claims_of(lab, prose.format(each), extra=extra), each) for each in (true, false)]
    assert [verdict == "contradicted" for verdict in verdicts] == [False, True]


@pytest.mark.parametrize(
    ("lab", "prose"),
    [
        ("regression", "R² 0,764; di modul R² 0,738."),
        ("bagging", "The published RMSE of bagging is 2.41."),
        ("bagging", "We use width 6 and 40 trees."),
    ],
)
def test_what_is_of_something_else_is_not_contradicted(claims_of, lab, prose):
    assert "contradicted" not in {claim.verdict for claim in claims_of(lab, prose)}


SEARCH = cell(
    "GridSearchCV(boosting, {'n_estimators': [20, 50, 90]})",
    "Laju 0,05: terpilih 90 pohon, RMSE 2,396\nLaju 0,1: terpilih 90 pohon, RMSE 1,820",
)
HOLDOUT = cell("val", "   K  akurasi validasi\n0  3           0.96875\n1  9           1.00000")


@pytest.mark.parametrize(
    ("extra", "prose"),
    [
        (SEARCH, "Banyak pohon dipilih dari 20, 50, dan 90 dengan validasi silang."),
        (HOLDOUT, "Kami memilih K = 9, nilai terkecil yang akurasi validasinya maksimum."),
    ],
)
def test_telling_how_a_choice_was_made(claims_of, extra, prose):
    verdicts = [claim.verdict for claim in claims_of("regression", prose, extra=(extra,))]
    assert verdicts and "contradicted" not in verdicts
