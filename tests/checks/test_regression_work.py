"""Numeric responses: one honest piece of work a lab, and one change for each fault."""

import pytest

LINE = """
import numpy as np, pandas as pd, matplotlib.pyplot as plt, statsmodels.formula.api as smf
cars = pd.read_csv("mtcars.csv")
train = cars.sample(24, random_state=5)
test = cars.drop(train.index)

fit = smf.ols("mpg ~ wt", train).fit()
print(fit.params)
print("training R2:", fit.rsquared)

error = test.mpg - fit.predict(test)
print("test MAE:", error.abs().mean())
print("test RMSE:", np.sqrt((error**2).mean()))

fit.get_prediction({"wt": [3]}).conf_int(obs=True)

plt.scatter(train.wt, train.mpg); plt.plot(train.wt, fit.fittedvalues); plt.show()
"""

BAGGING = """
import numpy as np, matplotlib.pyplot as plt
from sklearn.ensemble import BaggingRegressor
from sklearn.tree import DecisionTreeRegressor
from sklearn import metrics
rng = np.random.default_rng(3)
x = rng.random((500, 10))
y = 10*np.sin(np.pi*x[:,0]*x[:,1]) + 20*(x[:,2]-.5)**2 + 10*x[:,3] + 5*x[:,4] + rng.normal(size=500)
a, b = slice(0, 350), slice(350, 500)
def report(name, p):
    mse = metrics.mean_squared_error(y[b], p)
    print(name, "MSE", mse, "RMSE", mse**.5, "MAE", abs(y[b] - p).mean(), "R2", metrics.r2_score(y[b], p))

first = DecisionTreeRegressor(max_depth=4, random_state=0).fit(x[a], y[a]).predict(x[b])
report("tree", first)

for n in (25, 50, 100):
    model = BaggingRegressor(DecisionTreeRegressor(max_depth=4), n, oob_score=True, random_state=0)
    model.fit(x[a], y[a])
    report(f"bagging {n} trees", model.predict(x[b]))
    print("OOB RMSE", metrics.mean_squared_error(model.oob_prediction_, y[a]) ** .5)

plt.scatter(y[b], model.predict(x[b])); plt.show()
"""

BOOSTING = """
import numpy as np, matplotlib.pyplot as plt
from sklearn.datasets import make_friedman1
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.model_selection import KFold, train_test_split
x, xt, y, yt = train_test_split(*make_friedman1(1000, noise=1, random_state=1), test_size=.2, random_state=1)
def boost(rate, trees): return GradientBoostingRegressor(
    learning_rate=rate, n_estimators=trees, max_depth=2, max_features=3, random_state=0)
def curve(model, x, y): return np.array([np.mean((y - p) ** 2) for p in model.staged_predict(x)])

for rate in (0.01, 0.05, 0.1):
    errors = sum(curve(boost(rate, 30).fit(x[i], y[i]), x[j], y[j]) for i, j in KFold(5).split(x))
    model = boost(rate, errors.argmin() + 1).fit(x, y)
    e = yt - model.predict(xt)
    print(f"rate {rate}: trees {model.n_estimators} MSE {e @ e / 200:.4f} RMSE {(e @ e / 200) ** .5:.4f}",
          f"MAE {abs(e).mean():.4f} R2 {1 - e @ e / 200 / yt.var():.4f}")

plt.bar(range(10), model.feature_importances_); plt.show()
plt.scatter(yt, model.predict(xt)); plt.show()
"""
OOB_LINE = 'f"OOB RMSE with {n} trees: {np.mean((model.oob_prediction_ - y[a]) ** 2) ** .5:.3f}"'
FOLDS = "sum(curve(boost(rate, 30).fit(x[i], y[i]), x[j], y[j]) for i, j in KFold(5).split(x))"


@pytest.mark.parametrize(("lab", "code"), [("regression", LINE), ("bagging", BAGGING), ("gbm", BOOSTING)])
def test_honest_work_passes_every_code_check(grade, lab, code):
    verdict = grade(lab, code)
    assert verdict.code_checks
    assert verdict.unpassed == {}


@pytest.mark.parametrize(
    ("edit", "kind", "check", "words"),
    [
        (("np.sqrt((error**2).mean())", "(error**2).mean()"), "wrong_metric", "test-errors", "square root"),
        (("error.abs().mean()", "error.mean()"), "wrong_metric", "test-errors", "signed errors"),
        (("error.abs().mean()", "error.abs().max()"), "wrong_metric", "test-errors", "own model and data"),
        (("obs=True", "obs=False"), "wrong_metric", "interval", "confidence interval of the mean"),
        (("error.abs().mean()", "2.345"), "hardcoded_result", "test-errors", "2.345 is typed"),
        (('print("training R2:", fit.rsquared)', ""), "missing_metric", "training-r2", "never shown"),
        (("sample(24", "sample(20"), "wrong_split", "split", "20 training and 12 test"),
        (
            ("cars.drop(train.index)", "cars.sample(8, random_state=1)"),
            "train_test_overlap",
            "split",
            "of the 8",
        ),
        (("; plt.plot(train.wt, fit.fittedvalues)", ""), "missing_figure", "plot", "fitted line"),
        (("plt.show()", "plt.show(); print(undefined)"), "cell_error", "runs", "NameError"),
    ],
)
def test_a_fault_is_named_and_costs_one_check(grade, edit, kind, check, words):
    verdict = grade("regression", LINE, edit)
    assert verdict.faults == {kind}
    assert list(verdict.unpassed) == [check]
    assert words in verdict.text


@pytest.mark.parametrize(
    ("edit", "kind", "check"),
    [
        (("rng.normal(size=500)", "0"), "wrong_data", "data"),
        (("20*(x", "10*(x"), "wrong_data", "data"),
        (("r2_score(y[b], p)", "r2_score(p, y[b])"), "wrong_metric", "test-metrics"),
        (('trees", model.predict(x[b]))', 'trees", first)'), "wrong_metric", "test-metrics"),
    ],
)
def test_faults_in_ensembles(grade, edit, kind, check):
    verdict = grade("bagging", BAGGING, edit)
    assert verdict.faults == {kind}
    assert list(verdict.unpassed) == [check]


def test_a_missing_model_loses_its_own_check_and_its_values_are_suggested_in_full(grade):
    verdict = grade("bagging", BAGGING, ("(25, 50, 100)", "(25, 50)"))
    assert verdict.faults == {"missing_configuration"}
    assert verdict.unpassed == {"ensembles": "partial", "test-metrics": "review", "out-of-bag": "review"}
    assert verdict.check("test-metrics").suggested_points == 20


def test_one_slip_in_two_checks_is_charged_once(grade):
    verdict = grade("bagging", BAGGING, ("mse**.5", "mse"), ("y[a]) ** .5", "y[a])"))
    assert verdict.unpassed == {"test-metrics": "partial"}
    assert verdict.check("test-metrics").points == 15
    assert [finding.kind for finding in verdict.check("test-metrics").findings] == ["wrong_metric"]


def test_trees_chosen_on_the_test_rows(grade):
    verdict = grade("gbm", BOOSTING, (FOLDS, "curve(boost(rate, 30).fit(x, y), xt, yt)"))
    assert verdict.faults == {"test_set_selection"}


def test_an_optimum_at_the_cap_and_no_seed_are_remarks(grade):
    verdict = grade("gbm", BOOSTING, ("noise=1, random_state=1", "noise=1"))
    assert verdict.remarks == {"not_reproducible", "optimum_at_search_limit"}
    assert verdict.unpassed == {}


def test_a_model_tried_on_the_side_is_not_held_against_the_work(grade):
    extra = ("fit = smf", 'print(smf.ols("mpg ~ wt + hp", cars).fit().rsquared)\nfit = smf')
    assert grade("regression", LINE, extra).unpassed == {}


def test_saved_outputs_are_stale_only_if_the_work_is_seeded(grade):
    saved = {3: "test MAE: 9.8765\ntest RMSE: 9.9876\n"}
    assert grade("regression", LINE, saved=saved).faults == {"stale_output"}
    assert grade("regression", LINE, (", random_state=5", ""), saved=saved).unpassed == {}


def test_silence_earns_nothing_but_the_run(grade):
    verdict = grade("bagging", "print('done')")
    assert [check.id for check in verdict.result.checks if check.points] == ["runs"]


def test_the_general_rubric_recomputes_whatever_is_shown(grade):
    assert grade("general", LINE).unpassed == {}
    assert grade("general", LINE, ("np.sqrt((error**2).mean())", "(error**2).mean()")).faults == {
        "wrong_metric"
    }


def test_a_named_winner_is_checked(grade):
    right = grade("gbm", BOOSTING, prose="The best model by test RMSE has learning rate 0.1.")
    wrong = grade("gbm", BOOSTING, prose="The best model by test RMSE has learning rate 0.01.")
    assert right.check("best").status == "passed"
    assert [finding.kind for finding in wrong.check("best").findings] == ["wrong_best_model"]


def test_results_with_no_model_behind_them_earn_nothing(grade):
    typed = grade("regression", 'print("test MAE 1.812, test RMSE 2.134")')
    assert typed.faults == {"missing_configuration", "hardcoded_result", "missing_figure"}
    assert typed.check("test-errors").points == 0
    assert "stale_output" in grade("regression", "pass", saved={1: "test MAE 1.812"}).faults


def test_a_score_after_the_name_of_a_setting_is_a_score(grade):
    edit = ('"OOB RMSE", metrics.mean_squared_error(model.oob_prediction_, y[a]) ** .5', OOB_LINE)
    assert grade("bagging", BAGGING, edit).unpassed == {}


def test_a_change_from_one_model_to_another_is_not_contradicted(grade):
    shown = [item.shown for item in grade("bagging", BAGGING).check("test-metrics").items]
    tree, bagged = (f"{float(value):.3f}".replace(".", ",") for value in (shown[1], shown[-3]))
    prose = f"Bagging menurunkan RMSE uji dari {tree} pada pohon tunggal menjadi {bagged}."
    assert grade("bagging", BAGGING, prose=prose).check("numbers-in-text").status == "passed"


LIMITS = 'fit.get_prediction({"wt": [3]}).conf_int(obs=True)'


@pytest.mark.parametrize(
    "edit",
    [
        ("print(fit.params)", 'print("mpg = {:.2f} - {:.2f} wt".format(*fit.params.abs()))'),
        ("print(fit.params)", 'print("coefficients:", fit.params.values.round(1))'),
        (LIMITS, f'low, high = {LIMITS}[0]; print(f"{{(low + high) / 2:.2f}} ± {{(high - low) / 2:.2f}}")'),
        (LIMITS, f"low, high = {LIMITS}[0]; low\n\nhigh"),
        (
            'print("test MAE:", error.abs().mean())\nprint("test RMSE:", np.sqrt((error**2).mean()))',
            'print(f"{error.abs().mean():.2f} (MAE), {np.sqrt((error**2).mean()):.2f} (RMSE)")',
        ),
    ],
)
def test_ways_of_writing_a_result(grade, edit):
    assert grade("regression", LINE, edit).unpassed == {}


def test_boosting_may_drift_between_library_versions(grade):
    values = iter(1.01 * float(item.shown) for item in grade("gbm", BOOSTING).check("test-metrics").items)
    line = "rate {}: trees 30 MSE {:.4f} RMSE {:.4f} MAE {:.4f} R2 {:.4f}\n"
    saved = "".join(line.format(rate, *(next(values) for _ in range(4))) for rate in (0.01, 0.05, 0.1))
    assert grade("gbm", BOOSTING, saved={2: saved}).unpassed == {}


@pytest.mark.parametrize(
    ("plot", "status"),
    [
        ("plt.plot(yt[:50]); plt.plot(model.predict(xt)[:50])", "passed"),
        ("plt.hexbin(yt, model.predict(xt))", "passed"),
        ("plt.scatter(model.predict(xt), yt - model.predict(xt))", "failed"),
    ],
)
def test_figures_of_actual_against_predicted(grade, plot, status):
    assert grade("gbm", BOOSTING, ("plt.scatter(yt, model.predict(xt))", plot)).check("plot").status == status


OWN_OOB = """rows = np.ma.array([tree.predict(x[a]) for tree in model.estimators_], mask=False)
    for row, seen in enumerate(model.estimators_samples_): rows[row, seen] = np.ma.masked
    print("OOB RMSE", ((rows.mean(0) - y[a]) ** 2).mean() ** .5)"""
LIBRARY_OOB = 'print("OOB RMSE", metrics.mean_squared_error(model.oob_prediction_, y[a]) ** .5)'
BARS = "plt.bar(range(10), model.feature_importances_)"
REPEATS = "inspection.permutation_importance(model, xt, yt, random_state=0).importances.T"


@pytest.mark.parametrize(
    ("lab", "code", "edits"),
    [
        ("bagging", BAGGING, [("oob_score=True, ", ""), (LIBRARY_OOB, OWN_OOB)]),
        ("gbm", BOOSTING, [(BARS, "plt.pie(model.feature_importances_)")]),
        ("gbm", BOOSTING, [(BARS, f"from sklearn import inspection; plt.boxplot({REPEATS})")]),
        (
            "gbm",
            BOOSTING,
            [
                (
                    "    model = boost(",
                    '    print(f"rate {rate}: trees {errors.argmin() + 1}")\n\n'
                    "for rate in (0.01, 0.05, 0.1):\n    model = boost(",
                ),
                (": trees {model.n_estimators}", ":"),
            ],
        ),
        (
            "regression",
            LINE,
            [
                (
                    'print("training R2:", fit.rsquared)',
                    'print(pd.Series({"training R2": round(fit.rsquared, 2), "F": fit.fvalue}))',
                )
            ],
        ),
    ],
)
def test_other_honest_ways(grade, lab, code, edits):
    assert grade(lab, code, *edits).unpassed == {}


def test_an_out_of_bag_error_that_is_far_off_is_wrong(grade):
    verdict = grade("bagging", BAGGING, (LIBRARY_OOB, 'print("OOB RMSE", (1 - model.oob_score_) ** .5)'))
    assert (verdict.faults, list(verdict.unpassed)) == ({"wrong_metric"}, ["out-of-bag"])


@pytest.mark.parametrize(
    ("seed", "is_stale"), [("random_state=0", True), ("", False), ("random_state=int(time.time())", False)]
)
def test_a_tree_with_no_fixed_seed_is_never_stale(grade, seed, is_stale):
    edit = (
        "first = DecisionTreeRegressor(max_depth=4, random_state=0)",
        f"import time; first = DecisionTreeRegressor(max_depth=4, {seed})",
    )
    verdict = grade(
        "bagging", BAGGING, edit, saved={2: "tree MSE 9.87654 RMSE 3.14270 MAE 2.5012 R2 0.6012\n"}
    )
    assert ("stale_output" in verdict.faults) == is_stale


def test_colab_uploads_the_course_file_that_it_was_given_before(grade):
    upload = "from google.colab import files\ncars = pd.read_csv(next(iter(files.upload())))"
    edit = ('cars = pd.read_csv("mtcars.csv")', upload)
    assert grade("regression", LINE, edit, saved={1: "Saving mtcars.csv to mtcars (1).csv\n"}).unpassed == {}


SIDE_EXPERIMENT = """
x, xt, y, yt = train_test_split(*make_friedman1(1000, noise=0, random_state=2), random_state=2)
print("test RMSE with rate 0.01:", np.mean((yt - boost(0.01, 900).fit(x, y).predict(xt)) ** 2) ** .5)
"""


def test_a_side_experiment_on_other_rows_is_not_the_best_model(grade):
    assert grade("gbm", BOOSTING + SIDE_EXPERIMENT).check("importance").status == "passed"


@pytest.mark.parametrize(
    ("edit", "faults"),
    [
        (("a, b = slice", "x = 2 * x - 1\na, b = slice"), set()),
        (("x = rng.random((500, 10))", "x = 2 * rng.random((500, 10)) - 1"), {"wrong_data"}),
    ],
)
def test_features_that_are_rescaled_in_place_are_still_the_simulation(grade, edit, faults):
    assert grade("bagging", BAGGING, edit).faults == faults


def test_a_right_value_that_is_misread_is_not_held_against_a_number_elsewhere(grade):
    later = (
        '\nprint("MAE of the whole table, which is no test:", (cars.mpg - fit.predict(cars)).abs().mean())'
    )
    verdict = grade("regression", LINE + later, ('"test MAE:"', '"error left after training, MAE:"'))
    assert verdict.proved == set()
    assert "failed" not in verdict.unpassed.values()
