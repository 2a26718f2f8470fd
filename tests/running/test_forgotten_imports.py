"""An import that is missing or late is an error, and what depends on it is graded all the same."""

import pytest

DATA = """from sklearn.model_selection import train_test_split
cars = pd.read_csv("mtcars.csv")
a, b = train_test_split(cars, random_state=1)"""
FIT = """line = LinearRegression().fit(a[["wt"]], a.mpg)
print("test R2:", round(line.score(b[["wt"]], b.mpg), 4))"""
LEAK = """z = StandardScaler().fit_transform(cars[["wt", "hp"]])
za, zb, ya, yb = train_test_split(z, cars.mpg, random_state=1)
print("test R2:", LinearRegression().fit(za, ya).score(zb, yb))"""


def answers(graded):
    return [graded.answer(name) for name in ("runs", "no-leak", "true-metrics")]


def test_a_forgotten_import_costs_only_the_runs_check(notebook):
    graded = notebook(DATA, FIT)
    (finding,) = graded.found("cell_error")
    assert answers(graded) == ["lost", "passed", "passed"]
    assert (finding.certain, finding.place.cell, finding.quote) == (True, 1, DATA.split("\n")[1])


def test_a_late_import_is_still_only_a_suggested_loss(notebook):
    late = "import pandas as pd\nfrom sklearn.linear_model import LinearRegression"
    graded = notebook((f"{DATA}\nprint(len(a))", "24"), (FIT, "test R2: 0.5"), late)
    assert answers(graded) == ["lost?", "passed", "passed"]


def test_one_in_a_function_is_supplied_too(notebook):
    graded = notebook("def load():\n    return pd.read_csv('mtcars.csv')", "print(len(load()), 'rows')")
    (finding,) = graded.found("cell_error")
    assert "32 rows" in graded.printed
    assert (finding.place.cell, finding.quote) == (2, "return pd.read_csv('mtcars.csv')")


def test_a_leak_behind_it_is_observed(notebook):
    (leak,) = notebook(DATA, LEAK).found("preprocessing_leak")
    assert leak.certain


@pytest.mark.parametrize(
    "cells",
    [
        ("from my_models import LinearRegression", FIT),
        ("from my_models import *", FIT),
        (FIT, "class LinearRegression:\n    pass"),
    ],
)
def test_nothing_passes_on_a_name_that_may_be_the_students_own(notebook, cells):
    graded = notebook("import pandas as pd", DATA, *cells, assignment="regression")
    assert graded.answer("fit") == "met?"


def test_a_statement_that_fails_for_another_reason_too_is_still_unseen(notebook):
    graded = notebook(DATA, FIT, "print(Ridge(alpha=chosen).fit(a[['wt']], a.mpg).score(b[['wt']], b.mpg))")
    assert answers(graded) == ["lost", "met?", "met?"]


@pytest.mark.parametrize(
    "cells",
    [
        ("try:\n    np.pi\nexcept NameError:\n    print('as ever')",),
        ("def f():\n    return np.pi", "try:\n    f()\nexcept NameError:\n    print('as ever')"),
        ("def f():\n    return auc()", "def auc():\n    return 'as ever'", "print(f())"),
        ("def f(sm):\n    return sm.lower()\nprint(f('AS EVER'))",),
        ("def f(x):\n    match x:\n        case np.pi:\n            pass", "print('as ever')"),
    ],
)
def test_code_that_works_is_left_as_it_is(notebook, cells):
    graded = notebook(*cells)
    assert (graded.answer("runs"), graded.printed.strip()) == ("passed", "as ever")
