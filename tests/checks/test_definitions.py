"""Values that depend on how they are taken: at a threshold, on a logarithm, in millions, or summed up."""

import math
from functools import partial

import numpy as np
import pytest

from grader.probe.texts import amount_in

CUT = """
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import FixedThresholdClassifier, train_test_split
X, y = load_breast_cancer(return_X_y=True)
A, B, a, b = train_test_split(X[:, :2], y, random_state=0)
model = LogisticRegression().fit(A, a)
chance = model.predict_proba(B)[:, 1]

guess = chance >= 0.3
print("precision", precision_score(b, guess), "recall", recall_score(b, guess))
"""
AT_THE_CUT = (
    "fit: {model: logistic}\nshow: {metrics: [precision, recall], threshold: 0.3}\ntrue_metrics: true"
)
BY_HAND = "(guess & b).sum() / guess.sum(), 'recall', (guess & b).sum() / b.sum()"


@pytest.mark.parametrize(
    "edits",
    [
        [],
        [('precision_score(b, guess), "recall", recall_score(b, guess)', BY_HAND)],
        [
            ("LogisticRegression()", "FixedThresholdClassifier(LogisticRegression(), threshold=0.3)"),
            ("chance = model.predict_proba(B)[:, 1]", ""),
            ("chance >= 0.3", "model.predict(B)"),
        ],
    ],
)
def test_rates_at_the_asked_threshold_pass(grade_by, edits):
    assert grade_by(AT_THE_CUT, CUT, *edits).unpassed == {}


def test_rates_at_another_threshold_are_suggested_as_wrong(grade_by):
    verdict = grade_by(AT_THE_CUT, CUT, ("chance >= 0.3", "model.predict(B)"))
    assert (verdict.faults, verdict.proved) == ({"wrong_metric"}, set())
    assert "another threshold" in verdict.text


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("Rp 1.091.000", 1091000), ("Rp352.000,-", 352000), ("$1,250.50", 1250.5), ("213 m2", 213),
        ("1.250 kg", 1.25), ("1,5", 1.5), ("-3", -3), ("12%", 12),
        ("A1", None), ("1A", None), ("18-25", None), ("2024-01-05", None), ("", None), ("1.2.3", None),
    ],
)  # fmt: skip
def test_an_amount_is_read_from_its_text(text, amount):
    assert amount_in(text) == amount


def houses():
    draws = np.random.default_rng(0)
    areas, rooms = draws.integers(40, 300, 120), draws.integers(1, 6, 120)
    prices = [
        round(math.exp(19 + a / 150 + r / 9 + draws.normal(0, 0.2)), -3)
        for a, r in zip(areas, rooms, strict=True)
    ]
    rows = (
        f"{area} m2,{count},{price / area:.0f},Rp {f'{price:,.0f}'.replace(',', '.')}"
        for area, count, price in zip(areas, rooms, prices, strict=True)
    )
    return "\n".join(["area,rooms,per_metre,price", *rows])


PRICES = """
import numpy as np, pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, mean_absolute_percentage_error
from sklearn.model_selection import train_test_split
houses = pd.read_csv("houses.csv")
houses["price"] = houses.price.str.replace(r"\\D", "", regex=True).astype(float)
houses["area"] = np.log(houses.area.str.removesuffix("m2").astype(float))
A, B, a, b = train_test_split(houses[["area", "rooms"]], houses.price, random_state=0)

guess = np.exp(LinearRegression().fit(A, np.log(a)).predict(B))
print("MAE, millions:", round(mean_absolute_error(b, guess) / 1e6, 1))
print("MAPE:", mean_absolute_percentage_error(b, guess))
"""
FIT = "np.exp(LinearRegression().fit(A, np.log(a)).predict(B))"
IN_RUPIAH = """data: {set: houses, response: price, logarithm: true, without: per_metre}
fit: {model: linear}
show: {metrics: [mae, mape], rows: test, original_units: true}
no_leak: true
true_metrics: true"""


@pytest.fixture
def grade_prices(grade_by):
    return partial(grade_by, IN_RUPIAH, PRICES, files={"reference/data/houses.csv": houses()})


def test_prices_that_were_text_are_followed_through_a_logarithm_into_millions(grade_prices):
    assert grade_prices().unpassed == {}
    wrapped = "TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)"
    assert grade_prices((FIT, f"{wrapped}.fit(A, a).predict(B)")).unpassed == {}


@pytest.mark.parametrize(
    ("edit", "kind"),
    [
        ((FIT, "LinearRegression().fit(A, a).predict(B)"), "missing_configuration"),
        (("percentage_error(b, guess)", "percentage_error(np.log(b), np.log(guess))"), "wrong_metric"),
        (("(b, guess) / 1e6, 1", "(np.log(b), np.log(guess)), 4"), "wrong_metric"),
    ],
)
def test_another_scale_than_was_asked_is_suggested(grade_prices, edit, kind):
    verdict = grade_prices(edit)
    assert (verdict.faults, verdict.proved) == ({kind}, set())


def test_a_barred_column_that_is_computed_from_the_response_is_a_leak(grade_prices):
    assert "target_leak" in grade_prices(('"area", "rooms"', '"area", "rooms", "per_metre"')).proved


COMPONENTS = """
import numpy as np
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import scale
X, y = load_wine(return_X_y=True)
pca = PCA(2).fit(scale(X))
print("variance explained:", f"{pca.explained_variance_ratio_.sum():.1%}")
scores = pca.transform(scale(X))

groups = GaussianMixture(3, random_state=0).fit(scores).predict_proba(scores).argmax(axis=1)
print("ARI", adjusted_rand_score(groups, y))
"""


def test_components_may_be_summed_and_clusters_read_off_probabilities(grade_by):
    shares = "show: {model: pca, metrics: [variance_share, cumulative_share], any_one: true}"
    assert grade_by(f"fit: {{model: pca}}\n{shares}\ntrue_metrics: true", COMPONENTS).unpassed == {}
    checks = "fit: {model: mixture}\nshow: {metrics: adjusted_rand}"
    assert grade_by(checks, COMPONENTS).unpassed == {}


def test_a_silhouette_on_the_raw_data_is_suggested_as_wrong(grade_by):
    code = """
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale
X = pd.read_csv("houses.csv")[["rooms", "per_metre"]]
print("silhouette", silhouette_score(scale(X), KMeans(3, random_state=0).fit_predict(scale(X))))
"""
    grade = partial(grade_by, "true_metrics: true", code, files={"reference/data/houses.csv": houses()})
    assert grade().unpassed == {}
    verdict = grade(("score(scale(X)", "score(X"))
    assert (verdict.faults, verdict.proved) == ({"wrong_metric"}, set())
