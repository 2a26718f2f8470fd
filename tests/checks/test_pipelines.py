"""A model that is given the whole table, response and all, and drops columns inside itself."""

from functools import partial

import pytest

from grader.files import BUNDLED_COURSE

CODE = """
import pandas as pd
from sklearn.compose import make_column_transformer as columns
from sklearn.ensemble import StackingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler
cars = pd.read_csv("mtcars.csv").select_dtypes("number")
train, test = cars[:22], cars[22:]
keep = columns((StandardScaler(), ["wt", "hp"]))
drop = columns((StandardScaler(), ["wt"]), ("drop", ["mpg", "qsec"]), remainder="passthrough")
model = make_pipeline(STEPS, Ridge()).fit(train, train.mpg)
print("test R2", model.score(test, test.mpg))
"""
CHECKS = "data: {set: mtcars, response: mpg, without: qsec}\nno_leak: true"


@pytest.fixture
def grade_cars(grade_by):
    name = "reference/data/mtcars.csv"
    return partial(grade_by, CHECKS, CODE, files={name: (BUNDLED_COURSE / name).read_text()})


@pytest.mark.parametrize("steps", ["keep", "drop", "make_pipeline(drop)", '"passthrough", drop'])
def test_columns_that_the_first_step_drops_are_no_features(grade_cars, steps):
    assert grade_cars(("STEPS", steps)).unpassed == {}


def test_a_response_that_is_passed_through_is_a_leak(grade_cars):
    assert grade_cars(("STEPS", "drop"), ('"mpg", "qsec"', '"qsec"')).proved == {"target_leak"}


@pytest.mark.parametrize(
    "edit",
    [
        ("STEPS", 'SimpleImputer().set_output(transform="pandas"), drop'),
        ("STEPS", "make_union(keep, drop)"),
        ("make_pipeline(STEPS, Ridge())", 'StackingRegressor([("one", make_pipeline(keep, Ridge()))])'),
    ],
)
def test_columns_that_a_later_step_may_drop_cost_nothing(grade_cars, edit):
    assert grade_cars(edit).proved == set()
