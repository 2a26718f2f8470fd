"""Tests, coefficients and descriptive figures, in both languages."""

import shutil
import subprocess

import numpy as np
import pytest
from scipy.stats import ttest_ind

from grader.execution import r_kernel


def _marks():
    random = np.random.default_rng(3)
    rows = ["gender,method,hours,sleep,mark"]
    for number in range(60):
        hours, sleep = random.uniform(1, 9), random.uniform(4, 9)
        mark = "" if number == 7 else f"{50 + 3 * hours + 2 * (number % 3) + random.normal(0, 5):.1f}"
        rows.append(f"{random.choice(['F', 'M'])},{'ABC'[number % 3]},{hours:.1f},{sleep:.1f},{mark}")
    return {"reference/data/marks.csv": "\n".join(rows)}


FILES = _marks()
LOAD = 'import pandas as pd\nfrom scipy import stats\nd = pd.read_csv("marks.csv").dropna()\n\n'
T_TEST = "test: {kind: t_test, of: mark, by: gender}"
GROUPS = 'a, b = (d.mark[d.gender == g] for g in "FM")\n'
OLS = 'import statsmodels.formula.api as smf\nm = smf.ols("mark ~ hours + sleep", d).fit()\n'
RESIDUALS = "test: {kind: shapiro, of: residuals}"


@pytest.fixture
def python(grade_by):
    return lambda checks, code, **options: grade_by(checks, LOAD + code, files=FILES, **options)


@pytest.fixture
def r(grade_by):
    load = 'd <- na.omit(read.csv("marks.csv"))\n\n'
    return lambda checks, code: grade_by(checks, load + code, files=FILES, language="r")


@pytest.mark.parametrize(
    ("check", "code"),
    [
        (T_TEST, GROUPS + "stats.ttest_ind(a.values, b.values)"),
        (T_TEST, GROUPS + 't, p = stats.ttest_ind(b, a, equal_var=False)\nprint(f"{t:.2f} {p:.2f}")'),
        ("test: {kind: anova, of: mark, by: method}", 'stats.f_oneway(*d.groupby("method").mark.agg(list))'),
        (
            "test: {kind: chi_square, of: [gender, method]}",
            "stats.chi2_contingency(pd.crosstab(d.method, d.gender))",
        ),
        (
            "test: {kind: correlation, of: [mark, hours]}",
            'print("r %.3f p %.4f" % tuple(stats.pearsonr(d.hours, d.mark)))',
        ),
        ("test: {kind: mood, of: mark, by: gender}", GROUPS + "stats.mood(a, b)"),
        ("test: {kind: normality, of: mark}", OLS + 'stats.kstest(stats.zscore(d.mark), "norm")'),
        (
            "coefficient: {of: [hours, method], response: mark}",
            "import statsmodels.api as sm\n"
            'x = pd.get_dummies(d[["hours", "method"]], drop_first=True).astype(float)\n'
            "sm.OLS(d.mark, sm.add_constant(x)).fit().params",
        ),
        (RESIDUALS, OLS + "stats.shapiro(m.get_influence().resid_studentized_internal)"),
        (
            "coefficient: {of: hours, sign: positive, show: [coefficient, interval, p_value]}",
            OLS + "print(m.summary())",
        ),
        (
            "coefficient: {of: [hours, sleep], response: mark}",
            "from sklearn.linear_model import LinearRegression\n"
            'LinearRegression().fit(d[["hours", "sleep"]], d.mark).coef_',
        ),
    ],
)
def test_right_work_in_python_passes(python, check, code):
    assert python(check, code).unpassed == {}


@pytest.mark.parametrize(
    ("check", "code", "faults"),
    [
        (T_TEST, 'stats.ttest_ind(d.hours[d.gender == "F"], d.hours[d.gender == "M"])', {"wrong_metric"}),
        (T_TEST, 'stats.ttest_ind(d.mark[d.method == "A"], d.mark[d.method == "B"])', {"wrong_metric"}),
        (T_TEST, GROUPS + "result = stats.ttest_ind(a, b)", {"missing_metric"}),
        (T_TEST, "len(d)", {"missing_configuration", "missing_metric"}),
        (RESIDUALS, OLS + "print(m.summary())\nstats.shapiro(d.mark)", {"wrong_metric"}),
        (
            "test: {kind: t_test, of: mark, null_value: 70}",
            "stats.ttest_1samp(d.mark, 60)",
            {"missing_configuration"},
        ),
        ("coefficient: {of: [hours, gender]}", OLS + "m.params", {"missing_configuration"}),
        ("coefficient: {of: hours, show: interval}", OLS + "m.params", {"missing_metric"}),
        ("coefficient: {of: hours, sign: negative}", OLS + "m.params", {"wrong_metric"}),
    ],
)
def test_faults_in_python_are_proved(python, check, code, faults):
    assert faults <= python(check, code).proved


@pytest.mark.parametrize(
    "code",
    [
        GROUPS + "stats.mannwhitneyu(a, b)",
        GROUPS + "stats.ttest_ind(a.values**0.5, b.values**0.5)",
        'print("p", 2 * stats.t.sf(1.9, 57))',
    ],
)
def test_what_could_be_the_test_goes_to_a_person(python, code):
    check = python(T_TEST, code).only
    assert (check.status, check.suggested_points is None) == ("review", False)


def test_a_test_worked_out_by_hand_is_known_by_its_values(python):
    code = """n, k = len(a), len(b)
pooled = ((n - 1) * a.var() + (k - 1) * b.var()) / (n + k - 2)
t = (a.mean() - b.mean()) / (pooled / n + pooled / k) ** 0.5
print("t", t, "p", 2 * stats.t.sf(abs(t), n + k - 2))"""
    assert python(T_TEST, GROUPS + code).unpassed == {}


def test_every_kind_of_check_passes_in_r(r):
    checks = f"""{T_TEST}
coefficient: {{of: [hours, gender], show: [coefficient, interval]}}
plot: qq"""
    code = """d$sex <- factor(d$gender, labels = c("women", "men"))
t.test(mark ~ sex, d)
m <- step(lm(mark ~ hours + gender, d), scope = list(lower = ~ hours + gender), trace = 0)
coef(m); confint(m, level = 0.9)
qqnorm(rstandard(m))"""
    assert r(checks, code).unpassed == {}


@pytest.mark.parametrize(
    ("check", "code", "status"),
    [
        ("test: {kind: anova, of: mark, by: method}", "summary(aov(mark ~ factor(method), d))", "passed"),
        ("test: {kind: anova, of: mark, by: method}", "summary(aov(hours ~ method, d))", "failed"),
        ("test: {kind: anova, of: mark, by: method}", "summary(aov(mark ~ method + hours, d))", "review"),
        ("test: {kind: correlation, of: [hours, mark]}", "cor.test(~ mark + hours, d)", "passed"),
        ("test: {kind: chi_square, of: [gender, method]}", "chisq.test(table(d$gender, d$method))", "passed"),
        ("test: {kind: stationarity, of: mark}", "PP.test(d$mark)", "passed"),
        (RESIDUALS, "shapiro.test(d$mark - fitted(lm(mark ~ hours, d)))", "passed"),
        (RESIDUALS, "m <- lm(mark ~ sleep, d)\nshapiro.test(d$mark)", "failed"),
        ("plot: residuals", "plot(lm(mark ~ hours, d), which = 2)", "passed"),
        ("plot: residuals", "hist(resid(lm(mark ~ hours, d)))", "passed"),
        (
            "plot: residuals",
            "m <- lm(mark ~ sleep, d)\nboxplot(mark ~ gender, d)\nplot(d$sleep, d$mark)",
            "failed",
        ),
        ("plot: box", "library(ggplot2)\nggplot(d, aes(gender, mark)) + geom_boxplot()", "passed"),
        ("plot: scatter", "boxplot(mark ~ gender, d)\nhist(d$mark)\nqqnorm(d$mark)", "failed"),
        ("fit: {model: rlm, parameters: {maxit: 30}}", "MASS::rlm(mark ~ hours, d, maxit = 30)", "passed"),
    ],
)
def test_work_in_r(r, check, code, status):
    assert r(check, code).only.status == status


@pytest.mark.parametrize(
    ("kind", "code", "status"),
    [
        ("box", 'd.boxplot("mark", by="gender")', "passed"),
        ("box", 'import seaborn\nseaborn.catplot(d, x="gender", y="mark", kind="box")', "passed"),
        ("histogram", "d.mark.hist()", "passed"),
        ("residuals", OLS + "import seaborn\nseaborn.histplot(m.resid, kde=True)", "passed"),
        ("qq", "import matplotlib.pyplot as plt\nstats.probplot(d.mark, plot=plt)", "passed"),
        ("qq", "import statsmodels.api as sm\nsm.qqplot(d.mark)", "passed"),
        ("scatter", 'd.plot.scatter("hours", "mark")', "passed"),
        ("[box, qq, histogram]", 'd.plot.scatter("hours", "mark")', "failed"),
    ],
)
def test_figures_in_python(python, kind, code, status):
    assert python(f"plot: {kind}", code).only.status == status


def test_a_pasted_picture_may_be_the_figure(python):
    check = python("plot: box", "len(d)", prose="![marks](marks.png)").only
    assert (check.status, check.suggested_points) == ("review", 10)


@pytest.mark.parametrize(
    ("package", "checks", "code"),
    [
        (
            "glmnet",
            "fit: {model: Ridge}\nshow: {metrics: rmse, rows: test}\nno_leak: true",
            """x <- as.matrix(d[c("hours", "sleep")]); set.seed(1); train <- sample(nrow(d), 40)
search <- glmnet::cv.glmnet(x[train, ], d$mark[train], alpha = 0, nfolds = 4)
cat("Test RMSE", sqrt(mean((d$mark[-train] - predict(search, x[-train, ], s = "lambda.min"))^2)))""",
        ),
        (
            "mclust",
            "fit: {model: mixture, k: 2}\nshow: {metrics: cluster_sizes}",
            'library(mclust)\ntable(Mclust(d[c("hours", "mark")], 2)$classification)',
        ),
    ],
)
def test_models_of_other_r_packages(r, package, checks, code):
    if r_kernel.why_unavailable() or package not in r_kernel.packages():
        pytest.skip(f"the R package {package} is not installed")
    assert r(checks, code).unpassed == {}


@pytest.mark.parametrize(
    ("code", "status"),
    [("wilcox.test(d$hours - d$sleep)", "passed"), ("wilcox.test(d$hours, d$sleep)", "review")],
)
def test_a_signed_rank_test_may_be_run_on_the_differences(r, code, status):
    assert r("test: {kind: wilcoxon, of: [hours, sleep]}", code).only.status == status


@pytest.mark.parametrize(("offset", "status"), [(" + offset(log(sleep))", "passed"), ("", "failed")])
def test_a_model_of_counts_has_one_name_and_an_offset_in_both_languages(r, offset, status):
    code = f"summary(glm(round(mark) ~ hours{offset}, poisson, d))"
    assert r("fit: {model: Poisson, parameters: {offset: true}}", code).only.status == status


def test_a_ratio_and_its_p_value_may_stand_in_different_outputs(python):
    code = (
        "import numpy as np, statsmodels.formula.api as smf\n"
        "m = smf.poisson('n ~ hours', d.assign(n=d.mark.round())).fit(disp=0)\nprint(m.summary())\n\n"
        "print(np.exp(m.params))"
    )
    assert python("coefficient: {of: hours, show: [odds_ratio, p_value]}", code).only.status == "passed"


def test_held_out_rows_of_a_polynomial_are_known_by_their_labels(r):
    code = (
        "set.seed(1); held <- sample(nrow(d), 30); test <- d[held, ]\n"
        "m <- lm(mark ~ poly(hours, 4), d[-held, ])\n"
        "cat('test RMSE', sqrt(mean((predict(m, test) - test$mark)^2)))"
    )
    graded = r("show: {model: linear, metrics: rmse, rows: test}\nno_leak: true", code)
    assert [check.status for check in graded.result.checks] == ["passed"] * 2


def test_one_table_of_a_summary_is_read_from_its_html(python):
    assert (
        python("show: {model: linear, metrics: slope}", OLS + "m.summary().tables[1]").only.status == "passed"
    )


def test_a_negative_binomial_has_the_p_values_of_its_own_summary(r):
    code = "n <- round(d$mark) %% 17; coef(summary(MASS::glm.nb(n ~ hours, d)))"
    assert r("coefficient: {of: hours, show: [standard_error, p_value]}", code).only.status == "passed"


def test_groups_may_be_the_cells_of_two_factors(python, r):
    check = "test: {kind: levene, of: mark, by: [gender, method]}"
    in_python = python(check, 'stats.levene(*d.groupby(["method", "gender"]).mark.agg(list))')
    in_r = r(check, "car::leveneTest(d$mark, factor(paste(d$gender, d$method)))")
    by_one = r(check, "car::leveneTest(d$mark, factor(d$method))")
    assert [each.result.checks[0].status for each in (in_python, in_r, by_one)] == [
        "passed",
        "passed",
        "failed",
    ]


@pytest.mark.parametrize(("joined", "status"), [("*", "passed"), ("+", "review")])
def test_an_interaction_can_be_asked_for(python, r, joined, status):
    check = "test: {kind: anova, of: mark, by: [gender, method], interaction: true}"
    formula = f"mark ~ gender {joined} method"
    code = (
        f'import statsmodels.api as sm\nprint(sm.stats.anova_lm(sm.OLS.from_formula("{formula}", d).fit()))'
    )
    graded = python(check, code), r(check, f"summary(aov({formula}, d))")
    assert [each.result.checks[0].status for each in graded] == [status] * 2


@pytest.mark.parametrize(("response", "status"), [("mpg", "passed"), ("hp", "failed"), ("mpgg", "review")])
def test_a_file_of_r_objects_is_a_data_set(grade_by, tmp_path, response, status):
    saving = f'cars <- mtcars; save(cars, file = "{tmp_path.as_posix()}/cars.Rdata", ascii = TRUE)'
    if shutil.which("Rscript"):
        subprocess.run(["Rscript", "-e", saving], check=True)
    files = {f"reference/data/{path.name}": path.read_text() for path in tmp_path.glob("*.Rdata")}
    code = 'load("cars.Rdata")\nsummary(lm(mpg ~ wt, cars))'
    graded = grade_by(f"data: {{set: cars, response: {response}}}", code, files=files, language="r")
    assert graded.result.checks[0].status == status


def test_a_true_statistic_that_is_typed_in_is_no_test_by_hand(python):
    rows = [line.split(",") for line in FILES["reference/data/marks.csv"].splitlines()[1:]]
    t, p = ttest_ind(*([float(row[4]) for row in rows if row[0] == each and row[4]] for each in "FM"))
    check = python(T_TEST, f't, p = {t:.4f}, {p:.4f}\nprint("t =", t, "p =", p)').only
    assert (check.status, [finding.kind for finding in check.findings]) == ("review", ["hardcoded_result"])
