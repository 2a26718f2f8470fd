"""The formulas against scikit-learn's and statsmodels', on seeded random data."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import metrics as sk

from grader import metrics


@pytest.mark.parametrize("seed", range(10))
def test_formulas_agree_with_the_libraries(seed):
    rng = np.random.default_rng(seed)
    x, (actual, predicted) = rng.normal(size=(40, 2)), rng.normal(5, 1, (2, 40))
    truth, guess = rng.integers(3, size=(2, 40))
    score = rng.integers(6, size=40)
    rates = metrics.class_rates(metrics.confusion_matrix(truth, guess))
    interval = sm.OLS(actual, sm.add_constant(x)).fit().get_prediction([[1, 0.5, 2]]).conf_int(obs=True)[0]

    assert metrics.r2(actual, predicted) == pytest.approx(sk.r2_score(actual, predicted))
    assert metrics.mape(actual, predicted) == pytest.approx(
        sk.mean_absolute_percentage_error(actual, predicted)
    )
    assert rates["precision"] == pytest.approx(sk.precision_score(truth, guess, average=None))
    assert rates["f1"] == pytest.approx(sk.f1_score(truth, guess, average=None))
    assert metrics.auc(truth == 1, score) == pytest.approx(sk.roc_auc_score(truth == 1, score))
    assert metrics.silhouettes(x, truth) == pytest.approx(sk.silhouette_samples(x, truth))
    assert metrics.prediction_interval(x, actual, np.array([0.5, 2])) == pytest.approx(interval)
