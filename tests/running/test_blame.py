"""Whose fault an error is, and what it hides."""

from textwrap import indent

import pytest

DATA = """import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
cars = pd.read_csv("mtcars.csv")
a, b = train_test_split(cars, random_state=1)"""
FIT = """line = LinearRegression().fit(a[["wt"]], a.mpg)
print("test R2:", round(line.score(b[["wt"]], b.mpg), 4))"""
REFUSED = 'odd = LinearRegression().fit(a[["wt"]].assign(text="x"), a.mpg)\nprint(odd.coef_)'
OUTDATED = 'odd = LinearRegression(normalize=True).fit(a[["wt"]], a.mpg)\nprint(odd.coef_)'
UNRUN_LEAK = """from sklearn.preprocessing import StandardScaler
shop = pd.read_csv("shop.csv")
z = StandardScaler().fit_transform(shop.drop(columns="sold"))
za, zb, ya, yb = train_test_split(z, shop["sold"])
print("R2:", LinearRegression().fit(za, ya).score(zb, yb))"""
R_FIT = "fit <- lm(mpg ~ wt, mtcars)\nsummary(fit)"


def unpassed(graded):
    return {c.id for c in graded.result.checks if c.status != "passed" and c.group != "report"}


@pytest.mark.parametrize(
    ("cell", "answer"),
    [
        ("print(never_defined)", "lost"),
        (("print(never_defined)", "4.2"), "lost"),
        ("1 / 0", "lost"),
        ("x = (1,", "lost"),
        (("1 / 0", "4.2"), "met?"),
        (REFUSED, "lost?"),
        ((REFUSED, "[1.5 0.2]"), "met?"),
        ((f"{DATA}\n{REFUSED}", "[1.5 0.2]"), "passed"),
        (("print(a.to_numpy().columns)", "wt"), "met?"),
        ("import sklean", "lost?"),
        ("import pandasql", "passed"),
        (("import nunpy as np\nprint('ready')", "ready"), "lost?"),
        ((REFUSED, "!ValueError: could not convert"), "lost"),
        (("LinearRegression(normalize=True).fit(a[['wt']], a.mpg)", "LinearRegression()"), "passed"),
        (("print(cars['made_in_a_deleted_cell'])", "1"), "met?"),
        ("pd.read_csv('elsewhere.csv')", "met?"),
        ("try:\n    other = open('elsewhere.csv')\nexcept OSError:\n    pass\nother.read()", "lost?"),
        ("%%time\nx = 0\ny = 1 / x\nprint(y)", "lost"),
        ("x = 0; y = 1 / x; print(y)", "lost"),
        ("import absent_package as p; model = p.fit()", "met?"),
        ("import glob\nfound = glob.glob('D:/kuliah/*.csv')\nfound[0]", "lost?"),
        ("import sys; sys.exit(0)", "passed"),
        ("get_ipython().showtraceback = lambda *_, **__: None\n1 / 0", "lost"),
        ("# a comment comes first\n%%time\nx = 1", "lost?"),
    ],
)
def test_an_error_is_the_students_only_if_their_machine_would_raise_it(notebook, cell, answer):
    graded = notebook(DATA, FIT, cell)
    assert graded.answer("runs") == answer
    assert [finding.certain for finding in graded.found("cell_error")] == {
        "lost": [True],
        "lost?": [False],
    }.get(answer, [])


@pytest.mark.parametrize(
    "cell",
    [
        "import absent_package, math\nprint(math.pi)",
        ("from sklearn.metrics import gone_since, r2_score\nr2_score", "<function r2_score>"),
        "import graphviz\ngraph = graphviz.Source('digraph {}')\ngraph",
        "from skimpy import skim\nskim(cars)",
        "%tensorflow_version 2.x",
        "%matplotlib notebook\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])",
        "%matplotlib widget",
        "weight = float(input('Weight?'))\nprint(line.predict([[weight]]))",
    ],
)
def test_what_only_displays_or_is_never_used_costs_nothing(notebook, cell):
    assert unpassed(notebook(DATA, FIT, cell)) == set()


@pytest.mark.parametrize(("body", "answer"), [(f"{FIT}\ninput()", "passed"), (f"input()\n{FIT}", "met?")])
def test_work_that_waits_is_graded_up_to_there(notebook, body, answer):
    graded = notebook(DATA, f"def main():\n{indent(body, '    ')}\nmain()")
    assert (graded.answer("runs"), graded.answer("no-leak")) == (answer, answer)


def test_prose_in_a_code_cell_hides_nothing(notebook):
    prose = "Next we fit a LinearRegression line to cars, a and b.\nIts accuracy is given as R2."
    graded = notebook(DATA, prose, FIT)
    assert (unpassed(graded), graded.answer("runs")) == ({"runs"}, "lost")


@pytest.mark.parametrize(
    "broken", ["a, b = train_test_split(cars", "a = a.dropna(]", "for a in [b]\n    pass"]
)
def test_code_that_does_not_parse_hides_what_it_was_to_set(notebook, broken):
    assert notebook(DATA, broken, FIT).answer("no-leak") == "met?"


def test_a_failed_import_does_not_stop_its_cell(notebook):
    graded = notebook(f"import absent_package\n{DATA}\n{FIT}")
    assert (unpassed(graded), graded.notes) == (set(), ["obstacles.package"])


def test_a_model_from_a_missing_package_needs_a_witness(notebook):
    cell = "from catboost import Booster\nbooster = Booster().fit(a, a.mpg)\nprint(booster)"
    assert notebook(DATA, FIT, cell).answer("runs") == "met?"
    assert notebook(DATA, FIT, (cell, "Booster()")).answer("runs") == "passed"


@pytest.mark.parametrize("cell", ["from my_helpers import tidy\nprint(tidy(a))", "from my_helpers import *"])
def test_saved_outputs_do_not_make_up_for_a_helper_that_was_not_handed_in(notebook, cell):
    graded = notebook(DATA, (cell, "4.2"), FIT, ("print(len(cars))", "32"))
    assert (graded.answer("runs"), graded.notes) == ("met?", ["obstacles.unknown_module"])


@pytest.mark.parametrize(("saved", "answer"), [("1.0", "passed"), ("!AttributeError: no float", "lost?")])
def test_an_old_spelling_that_failed_for_the_student_does_not_pass(notebook, saved, answer):
    assert notebook(DATA, FIT, ("import numpy as np\nprint(np.float(1))", saved)).answer("runs") == answer


def test_a_cell_that_prints_nothing_is_vouched_for_only_by_one_that_uses_it(notebook):
    silent = OUTDATED.split("\n")[0]
    assert notebook(DATA, silent, (FIT, "test R2: 0.5")).answer("runs") == "lost?"
    assert notebook(DATA, silent, ("print(odd.coef_)", "[1.5]")).answer("runs") == "passed"


@pytest.mark.parametrize(
    ("counts", "answer"),
    [((7, 8, 9), "passed"), ((1, 2, 5), "met?"), ((2, 3, 1), "met?"), ((None, None, None), "met?")],
)
def test_saved_outputs_show_a_changed_library_only_if_the_cells_ran_in_order(notebook, counts, answer):
    assert notebook(DATA, FIT, (REFUSED, "[1.5 0.2]"), counts=counts).answer("runs") == answer


def test_a_saved_error_is_not_hidden_behind_a_changed_library(notebook):
    graded = notebook(DATA, (OUTDATED, "[1.5]"), ("print(odd.coef_[9])", "!IndexError: index 9"))
    assert graded.answer("runs") == "lost?"


def test_a_part_that_never_ran_holds_back_the_passes_that_it_bears_on(notebook):
    graded = notebook(DATA, FIT, UNRUN_LEAK)
    assert (graded.answer("no-leak"), graded.answer("true-metrics")) == ("lost?", "met?")
    (leak,) = graded.found("preprocessing_leak")
    assert (leak.certain, leak.place.cell, leak.quote) == (False, 3, UNRUN_LEAK.split("\n")[2])


@pytest.mark.parametrize("run", [True, False])
def test_a_name_that_no_cell_defines_is_lost_even_behind_a_missing_file(notebook, run):
    cells = (
        "import pandas as pd\nd = pd.read_csv('D:/panen.csv')",
        ("m = d.hasil.mean()\nprint(m + zzq)", "4.2"),
    )
    graded = notebook(*cells, run=run)
    (finding,) = graded.found("cell_error")
    assert (graded.answer("runs"), finding.certain, finding.quote) == ("lost", True, "print(m + zzq)")


def test_with_no_run_a_fit_before_the_split_is_suggested(notebook):
    graded = notebook(DATA, UNRUN_LEAK, run=False)
    assert (graded.answer("no-leak"), len(graded.found("preprocessing_leak"))) == ("lost?", 1)


def test_cells_that_were_run_out_of_order_are_only_a_suggested_loss(notebook):
    assert notebook(("print(math.pi)", "3.14"), "import math").answer("runs") == "lost?"
    assert notebook("print(math.pi)", "import math").answer("runs") == "lost"


def test_the_very_line_is_quoted(notebook):
    graded = notebook("def ratio(n):\n    return 1 / n", "\n\nx = 1\nratio(0)\nprint('on')")
    (finding,) = graded.found("cell_error")
    assert (finding.place.cell, finding.quote) == (2, "return 1 / n")
    assert "on" in graded.printed


def test_an_r_error_is_reported_at_its_own_line(rmd):
    (finding,) = rmd("#| echo: false\nx <- 1\n\ny <- x + nowhere").found("cell_error")
    assert (finding.place.line, finding.quote, finding.certain) == (8, "y <- x + nowhere", True)


def test_a_knitted_report_shows_that_a_library_has_changed(rmd):
    plot = "residual <- stats::loess(mpg ~ wt, mtcars, degree = 9)"
    knitted = f"# Report\n\n```r\n{R_FIT}\n{plot}\n```\n\n```\n## Multiple R-squared:  0.7528\n```\n"
    assert rmd(R_FIT, plot).answer("runs") == "lost?"
    assert rmd(R_FIT, plot, files={"work.md": knitted}).answer("runs") == "passed"


def test_r_packages_that_only_display_cost_nothing(rmd):
    chunks = (
        "library(kableExtra); library(absent.package)",
        R_FIT,
        "coef(summary(fit)) %>% kbl() %>% kable_styling()",
        "skimr::skim(mtcars)",
    )
    graded = rmd(*chunks)
    assert (graded.answer("runs"), graded.answer("no-leak")) == ("passed", "passed")
    assert "|wt " in graded.printed


def test_a_substituted_file_is_never_the_students_error(rmd, notebook):
    in_r = rmd('d <- read.csv2("D:/kuliah/mtcars.csv")\nlm(mpg ~ wt, d)')
    in_python = notebook(DATA.replace('.csv"', '.csv", encoding="utf-16"'), FIT)
    for graded in (in_r, in_python):
        assert (graded.answer("runs"), graded.found("cell_error")) == ("met?", [])


def test_work_with_no_code_to_run_does_not_pass(hand_in):
    graded = hand_in({"work.Rmd": "# Report\n\n```r\nfit <- lm(mpg ~ wt, mtcars)\n```\n"}, "regression")
    assert (graded.answer("runs"), graded.answer("fit")) == ("lost?", "met?")


def test_a_model_in_a_chunk_that_is_switched_off_is_not_called_missing(rmd):
    assert rmd("head(mtcars)", (" eval=FALSE", R_FIT), assignment="regression").answer("fit") == "met?"
    assert rmd(R_FIT, (" eval=FALSE", R_FIT)).answer("no-leak") == "passed"
