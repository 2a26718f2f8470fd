"""The references give the numbers that the course's own reports printed from R."""

import numpy as np
import pytest
from pytest import approx

from grader import metrics
from grader.course.references import load_expected
from grader.files import BUNDLED_COURSE
from reference import (
    ann_grid,
    association,
    bagging,
    classification,
    classifier_comparison,
    clustering,
    gbm,
    regression,
)
from reference.common import friedman, read_table
from reference.data import friedman1
from reference.r_nnet import fit_network

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@pytest.fixture(autouse=True)
def one_thread():
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield


def numbers(values, metric, **fields):
    """Every number of the values that match, in order."""
    matching = [v for v in values if all(getattr(v, name) == wanted for name, wanted in fields.items())]
    return [number for value in matching if value.metric == metric for number in value.numbers]


def test_ann_grid():
    values = ann_grid.solve()
    published = [29.3579, 29.3579, 15.3844, 15.6318, 7.3164, 7.3164]
    assert numbers(values, "mse", rows="test") == approx(published, rel=1e-3)
    best = {"neurons": 30, "iterations": 250}
    assert numbers(values, "mape", settings=best) == approx([0.201884], rel=1e-3)
    olden = numbers(values, "importance", settings={"neurons": 10, "iterations": 500})
    assert sum(olden[:5]) == approx(0.4869, abs=5e-5)


@pytest.mark.parametrize(("neurons", "weights"), [(10, 121), (20, 241), (30, 361)])
def test_a_network_has_as_many_weights_as_in_r(neurons, weights):
    network = fit_network(*friedman(20, 1), neurons, iterations=2, seed=1)
    assert network.hidden.size + network.output.size == weights


def test_bagging():
    values = bagging.solve()
    assert numbers(values, "mse", model="tree") == approx([9.969993], abs=5e-7)
    assert numbers(values, "mse", model="bagging") == approx([7.5918, 7.1647, 7.1910], abs=5e-5)
    assert numbers(values, "rmse", rows="oob") == approx([2.6578, 2.5959, 2.5797], abs=5e-5)


def test_regression():
    values = regression.solve()
    found = [number for value in values for number in value.numbers]
    assert [value.metric for value in values][:5] == ["intercept", "slope", "r2", "mae", "rmse"]
    assert found[:5] == approx([38.294, -5.644, 0.738, 1.8, 2.129], abs=5e-4)
    assert numbers(values, "prediction_interval") == approx([14.3, 28.42], abs=5e-3)


def test_classification():
    values = classification.solve()
    for model in ["tree", "knn"]:
        assert numbers(values, "accuracy", model=model, rows="test") == approx([42 / 45])
        assert numbers(values, "recall", model=model) == approx([1, 0.9333, 0.8667], abs=5e-5)
    assert numbers(values, "accuracy", rows="validation") == approx([0.9667] * 4, abs=5e-5)


def test_clustering():
    values = clustering.solve()
    assert sorted(numbers(values, "cluster_sizes", model="kmeans")) == [47, 50, 53]
    assert numbers(values, "cluster_sizes", model="hierarchical") == [49, 30, 71]
    assert numbers(values, "silhouette") == approx([0.4599], abs=5e-5)
    assert numbers(values, "variance_share") == approx([0.7296, 0.2285, 0.0367, 0.0052], abs=5e-5)
    assert numbers(values, "wss", settings={"k": 3}) == approx([138.89], abs=5e-3)
    assert numbers(clustering.solve(1, "scikit-learn"), "wss", settings={"k": 3}) == approx(
        [139.82], abs=5e-3
    )


def test_association():
    values = association.solve()
    assert [v.numbers[0] for v in values if v.of == "Roti -> Susu"] == approx([0.4, 0.6667, 1.333], abs=5e-4)
    assert {value.of for value in values} == {"Roti -> Susu", "Susu -> Roti", "Susu -> Telur"}


def test_the_rates_of_the_worked_confusion_matrix():
    actual = np.repeat([1, 1, 0, 0], [90, 210, 140, 9560])
    predicted = np.repeat([1, 0, 1, 0], [90, 210, 140, 9560])
    rates = metrics.class_rates(metrics.confusion_matrix(actual, predicted))
    found = [metrics.accuracy(actual, predicted)]
    found += [rates[name][1] for name in ["recall", "specificity", "precision", "f1"]]
    assert found == approx([0.9650, 0.3000, 0.9856, 0.3913, 0.3396], abs=5e-5)


def test_classifier_comparison_takes_either_class_as_positive():
    values = classifier_comparison.solve()
    assert len(numbers(values, "auc")) == 7
    assert min(numbers(values, "auc")) > 0.85
    assert numbers(values, "recall", of="malignant") == numbers(values, "specificity", of="benign")


def test_boosting_with_few_trees_stops_at_the_cap_and_finds_the_five_predictors():
    values = gbm.solve(variant="few-trees")
    assert numbers(values, "trees") == [100, 100, 100]
    slow, middle, fast = numbers(values, "mse")
    assert slow > middle > fast
    assert sum(numbers(values, "importance")[:5]) > 0.99


def test_stored_boosting_is_as_accurate_as_in_r():
    """The full job is too slow for a test, and its published run was unseeded. R gives 1.3 to 2.2."""
    values = load_expected(BUNDLED_COURSE, "gbm").values
    assert 1.3 < numbers(values, "mse", settings={"rate": 0.05})[0] < 2.2


def test_friedman_noise_is_standard_normal():
    x, y = friedman(5000, 7)
    assert friedman1.signal(np.array([[0.5, 1, 0, 1, 1, 9, 9, 9, 9, 9]])) == approx([30])
    assert np.std(y - friedman1.signal(x)) == approx(1, abs=0.03)


def test_the_uci_iris_differs_in_two_flowers():
    differs = (read_table("iris.csv") != read_table("iris.uci.csv")).any(axis=1)
    assert list(np.flatnonzero(differs) + 1) == [35, 38]


@pytest.mark.parametrize("module", [association, bagging, classification, regression])
def test_stored_values_still_follow_from_the_shared_formulas(module):
    """The stored hashes cover `reference/` only, so they miss a change to `grader.metrics`."""
    stored = load_expected(BUNDLED_COURSE, module.__name__.removeprefix("reference.")).values
    assert [value.numbers for value in module.solve()] == [approx(value.numbers) for value in stored]
