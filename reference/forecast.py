"""A year of monthly power use, forecast by last year's values and by Holt-Winters."""

from statsmodels.tsa.holtwinters import ExponentialSmoothing

from grader.course.expected import Value

from .common import errors, read_table

SEEDS = 1  # nothing here is drawn at random
YEAR = 12


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    use = read_table("synthetic_power.csv")["mwh"].to_numpy()
    train, test = use[:-YEAR], use[-YEAR:]
    smoothed = ExponentialSmoothing(train, trend="add", seasonal="add", seasonal_periods=YEAR).fit()
    return [
        Value(metric, numbers, family, rows="test")
        for family, forecast in {"naive": train[-YEAR:], "smoothing": smoothed.forecast(YEAR)}.items()
        for metric, numbers in errors(["mae", "rmse"], test, forecast)
    ]
