"""Forecasts, their baselines and the split in time."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.execution import r_kernel
from grader.facts.forecasting.series import start_in


def _sales():
    """Five years by month, with the first year at the end of the file."""
    random = np.random.default_rng(5)
    months = [*range(12, 60), *range(12)]
    values = {m: 500 + 6 * m + 40 * np.sin(m * np.pi / 6) + random.normal(0, 12) for m in months}
    rows = (f"{2020 + m // 12}-{m % 12 + 1:02},{values[m]:.1f}" for m in months)
    return {"reference/data/sales.csv": "\n".join(["month,sales", *rows])}


CHECKS = """time_split: {test: 12}
fit: {model: [naive, arima]}
show: {metrics: [mae, rmse], rows: test}
true_metrics: true
no_leak: true
plot: forecast"""

WORK = """
import warnings; warnings.simplefilter("ignore")
import numpy as np, pandas as pd, matplotlib.pyplot as plt
from statsmodels.tsa.arima.model import ARIMA
y = pd.read_csv("sales.csv").sort_values("month").sales.to_numpy()
train, test = y[:-12], y[-12:]

forecast = ARIMA(train, order=(1, 1, 0)).fit().forecast(12)

for name, made in ("ARIMA", forecast), ("Naive", train[-1]):
    print(name, "test MAE", np.abs(test - made).mean(), "RMSE", np.mean((test - made) ** 2) ** 0.5)
plt.plot(test); plt.plot(forecast)
"""
FORECAST = "ARIMA(train, order=(1, 1, 0)).fit().forecast(12)"


@pytest.fixture
def grade(grade_by):
    return lambda code, *edits, **options: grade_by(CHECKS, code, *edits, files=_sales(), **options)


@pytest.mark.parametrize(
    "edit",
    [
        ("train[-1]", "train[-12:]"),
        (FORECAST, "np.exp(ARIMA(np.log(train), order=(1, 1, 0)).fit().predict(48, 59))"),
        (FORECAST, "train[-1] + ARIMA(np.diff(train), order=(1, 0, 0)).fit().forecast(12).cumsum()"),
        (FORECAST, "[ARIMA(y[:n], order=(1, 1, 0)).fit().forecast()[0] for n in range(48, 60)]"),
        (FORECAST, "ARIMA(train, order=(1, 1, 0)).fit().append(test).fittedvalues[-12:]"),
        (FORECAST, f"{FORECAST}\nfuture = ARIMA(y, order=(1, 1, 0)).fit().forecast(6)"),
    ],
)
def test_sound_forecasts_pass(grade, edit):
    assert grade(WORK, edit).unpassed == {}


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (('.sort_values("month")', ""), "wrong_split"),
        ((".sales.", ".sales.sample(frac=1, random_state=1)."), "wrong_split"),
        ((".sales.", ".sales.iloc[::-1]."), "wrong_split"),
        (("12", "6"), "wrong_split"),
        ((FORECAST, "ARIMA(y, order=(1, 1, 0)).fit().fittedvalues[-12:]"), "train_test_overlap"),
        ((', ("Naive", train[-1]):', ",:"), "missing_configuration"),
        (("; plt.plot(forecast)", ""), "missing_figure"),
    ],
)
def test_faults_are_proved(grade, edit, fault):
    assert fault in grade(WORK, edit).proved


@pytest.mark.parametrize(
    "trend",
    [
        "np.polyval(np.polyfit(np.arange(48), train, 1), np.arange(48, 60))",
        "LinearRegression().fit(np.c_[:48], train).predict(np.c_[48:60])",
    ],
)
def test_a_regression_on_time_is_a_forecast(grade_by, trend):
    code = "from sklearn.linear_model import LinearRegression" + WORK.replace('"ARIMA"', '"Trend"')
    assert grade_by(CHECKS.replace("arima", "linear"), code, (FORECAST, trend), files=_sales()).unpassed == {}


def test_a_plots_grid_is_no_series(grade_by):
    code = """import numpy as np
line = np.linspace(-1, 6, 30)
grid = np.tile(line, 30)
shifted = np.roll(line, 4)"""
    assert grade_by("fit: {model: naive}", code).only.status != "passed"


R_START = """d <- read.csv("sales.csv")
y <- ts(d$sales[order(d$month)], frequency = 12)
train <- window(y, end = c(4, 12)); test <- window(y, start = 5)

"""


def test_a_forecast_in_base_r(grade):
    code = """made <- predict(arima(train, c(1, 1, 0)), n.ahead = 12)$pred
for (each in list(made, train[48]))
  cat("MAE", mean(abs(test - each)), "RMSE", sqrt(mean((test - each)^2)), "\\n")
plot(y); lines(made)"""
    assert grade(R_START + code, language="r").unpassed == {}


def test_the_forecast_package(grade):
    if r_kernel.why_unavailable() or "forecast" not in r_kernel.packages():
        pytest.skip("the R package forecast is not installed")
    code = """library(forecast)
made <- forecast(Arima(train, c(1, 1, 0)), 12)
accuracy(made, test); accuracy(snaive(train, 12), test)
autoplot(made)"""
    assert grade(R_START + code, language="r").unpassed == {}


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.integers(1, 10**4), min_size=12, max_size=40, unique=True),
    st.integers(0, 4),
    st.integers(0, 7),
)
def test_a_stretch_is_found_where_it_was_cut_despite_a_gap(values, start, gap):
    whole = np.array(values, dtype=float)
    part = whole[start : start + 8].copy()
    whole[start + gap] = np.nan
    assert start_in(whole, part) == start
    assert start_in(whole, part[::-1]) is None


@pytest.mark.parametrize(
    ("order", "status"), [('.sort_values("month")', "passed"), (".sample(60)", "failed")]
)
def test_a_baseline_alone_is_known_only_in_a_series(grade_by, order, status):
    code = f"""import numpy as np, pandas as pd
np.random.seed(0)
y = pd.read_csv("sales.csv"){order}.sales.to_numpy()
test, baseline = y[-12:], np.full(12, y[-13])"""
    assert grade_by("fit: {model: naive}", code, files=_sales()).only.status == status


def test_a_lagged_feature_is_no_naive_forecast_whatever_its_name(grade_by):
    code = """
import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
y = pd.Series(np.random.default_rng(1).normal(size=80).cumsum() + 50)
d = pd.DataFrame({"Y": y, "Y1": y.shift(1), "Y2": y.shift(2)})
train, test = d[2:68], d[68:]
model = LinearRegression().fit(train[["Y1", "Y2"]], train.Y)
print("test MAE", np.abs(model.predict(test[["Y1", "Y2"]]) - test.Y).mean())
"""
    assert grade_by("fit: {model: naive}", code).only.status != "passed"


@pytest.mark.parametrize(("shift", "status"), [(1, "passed"), (0, "failed")])
def test_a_moving_average_that_holds_its_own_day_leaks_in_a_file_that_had_to_be_sorted(
    grade_by, shift, status
):
    values = np.random.default_rng(1).normal(size=160).cumsum()
    days = np.random.default_rng(2).permutation(160)
    data = "day,load\n" + "".join(f"{day},{values[day]:.3f}\n" for day in days)
    code = f"""
import pandas as pd
from sklearn.linear_model import LinearRegression
d = pd.read_csv("load.csv").sort_values("day")
d = d.assign(last=d.load.shift(1), week=d.load.shift({shift}).rolling(7).mean()).dropna()
model = LinearRegression().fit(d[["last", "week"]][:-20], d.load[:-20])
print("test R2", model.score(d[["last", "week"]][-20:], d.load[-20:]))
"""
    graded = grade_by("no_leak: true\ndata: {set: load}", code, files={"reference/data/load.csv": data})
    assert graded.result.checks[0].status.replace("partial", "failed") == status
