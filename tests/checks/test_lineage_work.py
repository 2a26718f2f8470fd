"""The checks of the data, on messy tables, text and long tables, in Python and R."""

import importlib.util

import numpy as np
import pandas as pd
import pytest

from grader.facts.lineage.profiles import profile


def houses():
    rng, count = np.random.default_rng(1), 200
    area, age = rng.gamma(9, 12, count).round(1), rng.integers(1, 40, count).astype(float)
    city = rng.choice(["Bogor", "Depok", "Solo", "Tegal", "Medan"], count)
    price = (area * 4 - age + 30 * (city == "Bogor") + rng.normal(300, 40, count)).round(2)
    table = pd.DataFrame({"id": rng.permutation(count) + 500, "area": area, "age": age, "city": city})
    table.loc[::9, "age"] = np.nan
    table = table.assign(price=price, sold=np.where(rng.random(count) < 0.2, "yes", "no"))
    return pd.concat([table, table[:30]]).sample(frac=1, random_state=1)


FILES = {"reference/data/houses.csv": houses().to_csv(index=False)}
CHECKS = """data: {set: houses, response: price, without: id, distinct: true}
split: {train: 80%}
standardise: Ridge
no_leak: true
true_metrics: true"""
IMPORTS = """
import numpy as np, pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils import resample
"""
PRICES = f"""{IMPORTS}
d = pd.read_csv("houses.csv").drop_duplicates()
pass

X = pd.get_dummies(d.drop(columns=["id", "price", "sold"]))
A, B, a, b = train_test_split(X, np.log(d.price), test_size=0.2, random_state=1)
imputer = SimpleImputer().fit(A)
A, B = imputer.transform(A), imputer.transform(B)
scaler = StandardScaler().fit(A)

model = Ridge().fit(scaler.transform(A), a)
print("test R2:", model.score(scaler.transform(B), b))
"""


def named(verdict):
    findings = (finding for check in verdict.result.checks for finding in check.findings)
    return [(finding.kind, finding.certain, finding.quote) for finding in findings]


@pytest.mark.parametrize(
    "edits",
    [
        [],
        [("drop_duplicates()", "drop_duplicates().dropna().reset_index(drop=True)")],
        [("(X, np.log(d.price)", "(X.fillna(0).astype(int).values, d.price.values")],
        [("pass", 'SimpleImputer().fit_transform(d[["age"]]); d["age"] = d.age.fillna(0)')],
        [("pass", "c = d.corr(numeric_only=True); print(c)"), ("split(X,", 'split(X[["area", "age"]],')],
        [("pass", "Ridge().fit(d[['price']], d.area).score(d[['price']], d.area);")],
    ],
)
def test_sound_work_passes_with_no_question(grade_by, edits):
    assert grade_by(CHECKS, PRICES, *edits, files=FILES).unpassed == {}


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("pass", 'd[["age"]] = SimpleImputer().fit_transform(d[["age"]])', "preprocessing_leak"),
        ("pass", 'd["age"] = d.age.fillna(d.age.median())', "preprocessing_leak"),
        ("pass", 'd["age"] = d.age.fillna(d.groupby("city").age.transform("mean"))', "preprocessing_leak"),
        ("pass", 'd["city"] = d.groupby("city").price.transform("mean")', "preprocessing_leak"),
        ("pass", 'd["per_metre"] = d.price / d.area', "target_leak"),
        ("imputer = SimpleImputer().fit(A)", "imputer = SimpleImputer().fit(X)", "preprocessing_leak"),
        (
            'X = pd.get_dummies(d.drop(columns=["id", "price", "sold"]))',
            'X = d[["id", "area"]]',
            "wrong_data",
        ),
        (
            'X = pd.get_dummies(d.drop(columns=["id", "price", "sold"]))',
            'X = d[["price", "age"]]',
            "target_leak",
        ),
        ('d = pd.read_csv("houses.csv").drop_duplicates()', 'd = pd.read_csv("houses.csv")', "wrong_data"),
    ],
)
def test_a_fault_is_named_once_at_its_line(grade_by, old, new, kind):
    verdict = grade_by(CHECKS, PRICES, (old, new), files=FILES)
    assert named(verdict) == [(kind, True, new)]


def test_a_holdout_of_the_training_rows_is_no_test_even_if_it_is_used_last(grade_by):
    inner = """T, V, t, v = train_test_split(scaler.transform(A), a, random_state=1)
model = Ridge().fit(T, t)"""
    edits = (
        ("model = Ridge().fit(scaler.transform(A), a)", inner),
        ("(B), b))", "(B), b)); model.score(V, v);"),
    )
    assert grade_by(CHECKS, PRICES, *edits, files=FILES).unpassed == {}


def test_dropping_rows_with_gaps_is_no_split(grade_by):
    code = f"""{IMPORTS}
d = pd.read_csv("houses.csv").drop_duplicates().dropna()
print("R2:", Ridge().fit(d[["area", "age"]], d.price).score(d[["area", "age"]], d.price))
"""
    assert grade_by("split: {}", code, files=FILES).only.status == "failed"


def test_a_rubric_may_allow_a_leak(grade_by):
    edit = "pass", 'd["age"] = d.age.fillna(d.age.median())'
    assert grade_by("no_leak: {allow: filling}", PRICES, edit, files=FILES).unpassed == {}
    assert grade_by("no_leak: {allow: scaling}", PRICES, edit, files=FILES).faults == {"preprocessing_leak"}


def test_what_is_no_proof_is_only_suggested(grade_by):
    def suggested(*edits):
        verdict = grade_by("no_leak: true", PRICES, *edits, files=FILES)
        assert verdict.only.status == "review"
        return [(kind, certain) for kind, certain, _ in named(verdict)]

    assert suggested((".drop_duplicates()", "")) == [("train_test_overlap", False)]
    refitted = "scaler.transform(B)", "StandardScaler().fit_transform(B)"
    assert suggested(refitted) == [("preprocessing_leak", False)]
    picked = "top = d.corr(numeric_only=True).price.abs().nlargest(3).index[1:]"
    assert suggested(("pass", picked), ("split(X,", "split(d[top],")) == [("preprocessing_leak", False)]
    later = """score(scaler.transform(B), b))

Z = StandardScaler().fit_transform(X[["area"]])
A, B, a, b = train_test_split(Z, d.price, random_state=2)
print("test R2:", Ridge().fit(A, a).score(B, b))"""
    assert suggested(("score(scaler.transform(B), b))", later)) == [("preprocessing_leak", False)]
    search = "best = max([1, 5, 9], key=lambda k: Ridge(k).fit(A, a).score(B, b))\nmodel = Ridge(best)"
    assert suggested(("model = Ridge()", search)) == [("test_set_selection", False)]


GAPPY = {"reference/data/houses.csv": houses().drop_duplicates().sort_index().to_csv(index=False)}
GAPPY["reference/data/houses.csv"] = GAPPY["reference/data/houses.csv"].replace(",Solo,", ",,", 9)
CLEANED = f"""{IMPORTS}
from scipy.stats import zscore
from sklearn.cluster import KMeans
from sklearn.ensemble import IsolationForest
d = pd.read_csv("houses.csv")
train, test = train_test_split(d, test_size=0.2, random_state=1)
seen = d

pass

train, test = (d[d.id.isin(part.id)] for part in (train, test))
X = pd.get_dummies(d[["area", "age", "city"]]).fillna(0)
print("test R2:", Ridge().fit(X.loc[train.index], train.price).score(X.loc[test.index], test.price))
"""


@pytest.mark.parametrize(
    ("line", "purpose"),
    [
        ("d = d[d.area < seen.area.quantile(0.95)]", "cutting"),
        ("d = d[d.area < np.percentile(seen.area, 95)]", "cutting"),
        ("d = d[d.area < 110 + 2 * seen.area.std()]", "cutting"),
        ("d = d.drop(seen.index[zscore(seen.area) > 2])", "cutting"),
        ("d = d.assign(area=d.area.clip(upper=seen.area.quantile(0.9)))", "cutting"),
        ("d = d.assign(area=seen.area.rank(pct=True))", "scaling"),
        ("d = d.assign(area=pd.cut(seen.area, 4, labels=False))", "cutting"),
        ("d = d.assign(city=d.city.fillna(seen.city.mode()[0]))", "filling"),
        ("d = d.assign(city=d.city.fillna(seen.city.value_counts().idxmax()))", "filling"),
        ("d = d.assign(age=seen.age.sort_index().interpolate().bfill())", "filling"),
        ("d = d.assign(age=seen.age.sort_index().ffill().bfill())", "filling"),
        ("d = d.assign(city=d.city.map(seen.groupby('city').size()).fillna(0))", ""),
        ("d = d.assign(age=KMeans(3, random_state=1).fit(seen[['id']]).predict(d[['id']]))", ""),
        ("d = d[IsolationForest(random_state=1).fit(seen[['area']]).predict(d[['area']]) > 0]", ""),
    ],
)
def test_cleaning_by_all_the_rows_is_suggested_at_its_line(grade_by, line, purpose):
    def verdict(check, *edits):
        return grade_by(f"no_leak: {check}", CLEANED, ("pass", line), *edits, files=GAPPY)

    assert named(verdict("true")) == [("preprocessing_leak", False, line)]
    assert named(verdict("true", ("seen = d", "seen = train"))) == []
    assert not purpose or verdict(f"{{allow: {purpose}}}").unpassed == {}


@pytest.mark.parametrize(
    "line",
    [
        "print(d.area.quantile(0.95), d.area.std(), d.city.mode())\nd = d[d.area < 170]",
        "d = d.assign(area=pd.cut(d.area, [0, 90, 120, 999], labels=False))",
        "d = d.assign(area=d[['area', 'age']].max(axis=1))",
        "d = d.assign(dear=d.price > d.price.quantile(0.75))",
        "d['group'] = KMeans(3, random_state=1).fit_predict(d[['area']])",
    ],
)
def test_a_statistic_that_reaches_no_feature_is_no_leak(grade_by, line):
    assert grade_by("no_leak: true", CLEANED, ("pass", line), files=GAPPY).unpassed == {}


COMPARED = f"""{IMPORTS}
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor
d = pd.read_csv("houses.csv").drop_duplicates().dropna()
X, y = d[["area", "age"]], d.price
A, B, a, b = train_test_split(X, y, test_size=0.3, random_state=1)
T, V, t, v = train_test_split(A, a, random_state=1)
methods = [Ridge(), KNeighborsRegressor(), DecisionTreeRegressor(random_state=1)]

pass
print("test R2:", best.score(B, b))
"""


@pytest.mark.parametrize(
    ("line", "sound"),
    [
        (
            "best = max(methods, key=lambda m: m.fit(T, t).score(B, b))",
            ("score(B, b))\np", "score(V, v))\np"),
        ),
        (
            "best = Ridge(**GridSearchCV(Ridge(), {'alpha': [1, 5, 9]}, refit=False).fit(X, y).best_params_)"
            ".fit(A, a)",
            ("fit(X, y)", "fit(A, a)"),
        ),
        (
            "best = HistGradientBoostingRegressor(early_stopping=True, random_state=1)"
            ".fit(T, t, X_val=B, y_val=b)",
            ("X_val=B, y_val=b", "X_val=V, y_val=v"),
        ),
    ],
)
def test_a_choice_that_the_test_rows_made_is_suggested(grade_by, line, sound):
    verdict = grade_by("no_leak: true", COMPARED, ("pass", line), files=FILES)
    assert named(verdict) == [("test_set_selection", False, line)]
    verdict = grade_by("no_leak: true", COMPARED, ("pass", line), sound, files=FILES)
    assert (verdict.unpassed, verdict.result.remarks) == ({}, ())


@pytest.mark.parametrize(
    ("library", "line"),
    [
        ("xgboost", "best = xgboost.XGBRegressor(early_stopping_rounds=3).fit(T, t, eval_set=[(B, b)])"),
        (
            "lightgbm",
            "best = lightgbm.LGBMRegressor(early_stopping_round=3, verbose=-1).fit(T, t, eval_set=[(B, b)])",
        ),
        (
            "xgboost",
            "M = xgboost.DMatrix; best = Ridge().fit(T, t); "
            "xgboost.train({}, M(T, t), evals=[(M(B, b), 'x')], early_stopping_rounds=3).predict(M(B))",
        ),
        (
            "keras",
            "net = keras.Sequential([keras.layers.Dense(1)]); net.compile(loss='mse')\n"
            "net.fit(T, t, validation_data=(B, b), callbacks=[keras.callbacks.EarlyStopping()])\n"
            "best = Ridge().fit(T, t); net.predict(B)",
        ),
    ],
)
def test_other_libraries_that_stop_early_on_the_test_rows(grade_by, library, line):
    if not importlib.util.find_spec(library):
        pytest.skip("Keras is not installed" if library == "keras" else f"{library!r} is not installed")
    for rows, faults in (("(B, b)", {"test_set_selection"}), ("(V, v)", set())):
        edit = "pass", f"import {library}\n{line.replace('(B, b)', rows)}"
        assert grade_by("no_leak: true", COMPARED, edit, files=FILES).faults == faults


@pytest.mark.parametrize("rows", ["X, y", "A, a"])
def test_a_test_score_that_counts_the_training_rows_is_suggested(grade_by, rows):
    edits = ("pass", "best = Ridge().fit(A, a)"), ("score(B, b)", f"score({rows})")
    assert grade_by("no_leak: true", COMPARED, *edits, files=FILES).faults == {"train_test_overlap"}
    both = "test R2:", 'R2:", best.score(B, b), "all:'
    assert grade_by("no_leak: true", COMPARED, *edits, both, files=FILES).unpassed == {}


def test_a_comparison_on_the_test_rows_is_a_remark_unless_it_was_asked_for(grade_by):
    edit = "pass", "for best in methods: print('test R2:', best.fit(A, a).score(B, b))"
    verdict = grade_by("no_leak: true", COMPARED, edit, files=FILES)
    assert verdict.unpassed == {} and "test_rows_reused" in {each.kind for each in verdict.result.remarks}
    picked = "pass", "best = max(methods, key=lambda m: m.fit(A, a).score(B, b))"
    verdict = grade_by("fit: {model: regressor, at_least: 2}\nno_leak: true", COMPARED, picked, files=FILES)
    assert (verdict.unpassed, verdict.result.remarks) == ({}, ())


def test_a_column_that_a_pipeline_drops_is_no_feature(grade_by):
    code = f"""{IMPORTS}
train, test = train_test_split(pd.read_csv("houses.csv").drop_duplicates(), test_size=0.2, random_state=1)
columns = make_column_transformer((OneHotEncoder(), ["city"]), (StandardScaler(), ["area"]))
print("test R2:", make_pipeline(columns, Ridge()).fit(train, train.price).score(test, test.price))
"""
    assert grade_by(CHECKS, code, files=FILES).unpassed == {}
    assert grade_by(CHECKS, code, ('["area"]', '["area", "price"]'), files=FILES).faults == {"target_leak"}


def test_cross_validation_alone_is_judged_by_its_folds(grade_by):
    code = f"""{IMPORTS}
d = pd.read_csv("houses.csv").drop_duplicates().dropna()
X, model = d[["area", "age"]], make_pipeline(SelectKBest(f_regression, k=1), Ridge())
print("CV R2:", cross_val_score(model, X, d.price).mean())
"""
    assert grade_by("no_leak: true", code, files=FILES).unpassed == {}
    leaky = grade_by(
        "no_leak: true", code, ("model, X,", "Ridge(), model[0].fit_transform(X, d.price),"), files=FILES
    )
    assert "SelectKBest was fitted on all the rows" in leaky.text


def test_a_test_file_is_apart_unless_it_is_joined_to_the_training_file(grade_by):
    table = houses().drop_duplicates().dropna()
    parts = {"train": table[:130], "test": table[130:]}
    files = {f"reference/data/{name}.csv": part.to_csv(index=False) for name, part in parts.items()}
    code = f"""{IMPORTS}
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
both, names = pd.concat([train, test]), ["area", "age"]
scaler = StandardScaler().fit(train[names])
model = Ridge().fit(scaler.transform(train[names]), train.price)
print("test R2:", model.score(scaler.transform(test[names]), test.price))
"""
    checks = "data: {set: train, response: price}\nsplit: {}\nno_leak: true\ntrue_metrics: true"
    assert grade_by(checks, code, files=files).unpassed == {}
    assert grade_by(checks, code, (".fit(train[", ".fit(both["), files=files).faults == {"preprocessing_leak"}
    joined = grade_by(checks, code, ("(train[names]), train.price", "(both[names]), both.price"), files=files)
    assert joined.faults == {"train_test_overlap"}


SALES = f"""{IMPORTS}
def even(t): return pd.concat([no := t[t.sold == "no"], resample(t[t.sold == "yes"], n_samples=len(no))])
np.random.seed(1)
d = pd.read_csv("houses.csv").drop_duplicates()
train, test = train_test_split(d, test_size=0.25, stratify=d.sold)
train, names = even(train), ["area", "price"]
print("test accuracy:", LogisticRegression().fit(train[names], train.sold).score(test[names], test.sold))
"""


def test_only_the_training_rows_are_resampled(grade_by):
    checks = "split: {train: 75%, stratified: true}\nbalance: true\nno_leak: true"
    assert grade_by(checks, SALES, files=FILES).unpassed == {}
    assert grade_by(checks, SALES, ("= even(train)", "= train"), files=FILES).unpassed == {
        "balance": "failed"
    }
    first = ("= even(train)", "= train"), ("drop_duplicates()", "drop_duplicates().pipe(even)")
    for rubric, lost in ((checks, "split"), ("no_leak: true", "no_leak")):
        verdict = grade_by(rubric, SALES, *first, files=FILES)
        [(kind, certain, quote)] = named(verdict)
        assert (kind, certain, list(verdict.unpassed)) == ("train_test_overlap", True, [lost])
        assert quote.startswith("def even")


def test_the_training_rows_median_is_no_leak_when_they_are_undersampled_afterwards(grade_by):
    code = f"""{IMPORTS}
d = pd.read_csv("houses.csv").drop_duplicates()
train, test = train_test_split(d, test_size=0.25, random_state=1)
train, test = (part.fillna({{"age": train.age.median()}}) for part in (train, test))
train, names = train.groupby("sold").head(30), ["area", "age"]
print("test accuracy:", LogisticRegression().fit(train[names], train.sold).score(test[names], test.sold))
"""
    assert grade_by("no_leak: true", code, files=FILES).unpassed == {}
    assert grade_by("no_leak: true", code, ("train.age", "d.age"), files=FILES).proved == {
        "preprocessing_leak"
    }


@pytest.mark.parametrize(
    ("checks", "lost"),
    [("no_leak: true", "no_leak"), ("split: {}\nno_leak: true", "no_leak"), ("split: {}", "split")],
)
def test_smote_before_the_split_is_named(grade_by, checks, lost):
    smote = """from imblearn.over_sampling import SMOTE
x, y = SMOTE().fit_resample(d[["area", "price"]], d.sold); d = x.assign(sold=y)
train, test ="""
    verdict = grade_by(checks, SALES, ("train, test =", smote), ("= even(train)", "= train"), files=FILES)
    assert verdict.faults == {"preprocessing_leak"} and verdict.text.startswith("SMOTE")
    assert verdict.unpassed == {lost: "partial"}


def test_a_failed_stratification_is_not_labelled_with_the_size(grade_by):
    verdict = grade_by(
        "split: {train: 75%, stratified: true}", SALES, ("stratify=d.sold", "random_state=3"), files=FILES
    )
    assert [item.label.key for item in verdict.only.items if not item.met] == ["data.stratified_label"]


def test_a_dummy_that_parts_a_class_is_not_the_label(grade_by):
    code = f"""{IMPORTS}
from sklearn.datasets import load_iris
x, y = load_iris(return_X_y=True)
A, B, a, b = train_test_split(np.column_stack([x[:, 2] < 2.5, x[:, 0] > 6]), y, random_state=1)
print("test accuracy:", LogisticRegression().fit(A, a).score(B, b))
"""
    assert grade_by("no_leak: true", code).unpassed == {}


def test_features_are_compared_with_the_solutions(grade_by):
    by_age = houses().groupby("age").agg(cheapest=("price", "min"), total=("area", "sum"), last=("id", "max"))
    wanted = {name: profile(column.to_numpy(float)).tolist() for name, column in by_age.items()}
    code = f"""{IMPORTS}
from sklearn.cluster import KMeans
d = pd.read_csv("houses.csv")
t = d.groupby("age").agg(a=("area", "sum"), b=("price", "min"), c=("id", "max"))
KMeans(3, random_state=1).fit(StandardScaler().fit_transform(np.log1p(t[::-1])));
"""
    checks = f"data: {{set: houses, computed: {wanted}}}\nstandardise: kmeans"
    assert grade_by(checks, code, files=FILES).unpassed == {}
    assert "The values of cheapest" in grade_by(checks, code, ('"min"', '"mean"'), files=FILES).text


@pytest.mark.parametrize(
    ("made", "step"),
    [
        ("[' '.join(f'w{k}' for k in r) for r in rng.integers(0, 50_000, (8_000, 40))]", "TfidfVectorizer()"),
        ("rng.normal(size=(500_000, 4))", "StandardScaler()"),
    ],
)
def test_wide_and_long_tables_are_followed(grade_by, made, step):
    code = f"""{IMPORTS}
rng = np.random.default_rng(1)
x, step = {made}, {step}
A, B, a, b = train_test_split(x, rng.integers(0, 2, len(x)), test_size=0.2, random_state=1)
step.fit(A)
print("test accuracy:", LogisticRegression().fit(step.transform(A), a).score(step.transform(B), b))
"""
    checks = "split: {train: 80%}\nno_leak: true\ntrue_metrics: true"
    assert grade_by(checks, code).unpassed == {}
    assert named(grade_by(checks, code, ("fit(A)", "fit(x)"))) == [
        ("preprocessing_leak", True, "step.fit(x)")
    ]


R_PRICES = """
suppressMessages(library(dplyr))
d <- read.csv("houses.csv") %>% distinct() %>% as_tibble()
invisible()

set.seed(1)
train <- slice_sample(d, prop = 0.8)
test <- anti_join(d, train, by = "id")
filled <- function(rows) mutate(rows, age = ifelse(is.na(age), median(train$age, na.rm = TRUE), age))
model <- lm(log(price) ~ area + age + city, filled(train))
cat("test RMSE:", sqrt(mean((predict(model, filled(test)) - log(test$price))^2)))
"""


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("invisible()", None),
        ("d$age[is.na(d$age)] <- median(d$age, na.rm = TRUE)", "preprocessing_leak"),
        ("d$area <- as.vector(scale(d$area))", "preprocessing_leak"),
        ("d$area <- d$price / d$area", "target_leak"),
    ],
)
def test_rows_are_followed_through_dplyr(grade_by, line, kind):
    checks = CHECKS.replace("standardise: Ridge\n", "")
    verdict = grade_by(checks, R_PRICES, ("invisible()", line), files=FILES, language="r")
    assert named(verdict) == ([(kind, True, line)] if kind else [])
    assert len(verdict.unpassed) == bool(kind)


@pytest.mark.parametrize("limit", ["quantile(d$area, 0.95)", "110 + 2 * sd(d$area)", "170"])
def test_outliers_cut_by_all_the_rows_are_suggested_in_r(grade_by, limit):
    line = f"d <- d[d$area < {limit}, ]"
    verdict = grade_by(
        "no_leak: true", R_PRICES, ("invisible()", f"summary(d)\n{line}"), files=FILES, language="r"
    )
    assert named(verdict) == [("preprocessing_leak", False, line)] * (limit != "170")


def test_the_courses_texts_are_known_when_a_few_of_them_were_read_otherwise(grade):
    code = """
import io
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
lines = open("synthetic_reviews.csv").read().splitlines()
lines[1::40] = [line.replace("a", "Ã¡", 1) for line in lines[1::40]]
table = pd.read_csv(io.StringIO("\\n".join(lines)))
MultinomialNB().fit(TfidfVectorizer().fit_transform(table.ulasan), table.label)
"""
    assert grade("text", code).check("data").status == "passed"


ON_OWN_FILE = f"""{IMPORTS}
d = pd.read_csv("mine.csv")
A, B, a, b = train_test_split(d[["area"]], d.price, random_state=1)
print("test R2:", Ridge().fit(A, a).score(B, b))
"""


def test_a_file_that_was_scaled_before_it_was_handed_in_proves_no_leak(grade_by):
    scaled = houses().drop_duplicates().assign(area=lambda t: (t.area - t.area.mean()) / t.area.std())
    files = {"reference/data/houses.csv": houses().drop_duplicates().to_csv(index=False)}
    verdict = grade_by(
        "no_leak: true", ON_OWN_FILE, files=files, beside={"mine.csv": scaled.to_csv(index=False)}
    )
    assert (verdict.faults, verdict.proved) == ({"preprocessing_leak"}, set())


@pytest.mark.parametrize(("columns", "suggested"), [(list(houses()), 10), (["area", "price"], 0)])
def test_a_students_own_file_may_have_been_made_from_the_courses(grade_by, columns, suggested):
    rng = np.random.default_rng(2)
    own = pd.DataFrame(rng.random((90, len(columns))), columns=columns).to_csv(index=False)
    check = grade_by("data: {set: houses}", ON_OWN_FILE, files=FILES, beside={"mine.csv": own}).only
    assert (check.status, check.suggested_points) == ("review", suggested)


@pytest.mark.parametrize(
    ("second", "faults"),
    [
        ("x, t = train, test", set()),
        ("x, t = train_test_split(even(d), test_size=0.25)", {"train_test_overlap"}),
        ("x = t = train", {"train_test_overlap"}),
    ],
)
def test_a_second_model_of_the_same_kind_is_held_to_its_own_test(grade_by, second, faults):
    again = "print('accuracy:', LogisticRegression(C=0.001).fit(x[['id']], x.sold).score(t[['id']], t.sold))"
    checks = "split: {}\nfit: {model: logistic}\nno_leak: true"
    verdict = grade_by(checks, f"{SALES}\n{second}\n{again}", files=FILES)
    assert (verdict.faults, verdict.proved) == (faults, set())


REPORTED = f"""{IMPORTS}
from sklearn.datasets import load_iris
from sklearn.metrics import accuracy_score, classification_report
from sklearn.naive_bayes import GaussianNB
X, y = load_iris(return_X_y=True)
A, B, a, b = train_test_split(X[:, :2], y, test_size=0.4, random_state=3)

print("accuracy:", accuracy_score(b, GaussianNB().fit(A, a).predict(B)))

guess = LogisticRegression().fit(A, a).predict(B)
print(classification_report(b, guess))
"""


def test_a_report_with_its_arguments_swapped_is_raised(grade_by):
    assert grade_by("true_metrics: true", REPORTED).only.status == "passed"
    verdict = grade_by("true_metrics: true", REPORTED, ("report(b, guess)", "report(guess, b)"))
    assert verdict.only.status != "passed" and "swapped" in verdict.text


def test_a_short_number_in_another_models_report_is_not_shown_for_this_one(grade_by):
    check = grade_by("show: {model: naive_bayes, metrics: precision, rows: test}", REPORTED).only
    assert check.status != "passed"


BY_POSITION = f"""{IMPORTS}
d = pd.read_csv("houses.csv").dropna()
A, B, a, b = train_test_split(d[["area"]], d.iloc[:, 2], random_state=1)

print("test RMSE:", round(((Ridge().fit(A, a).predict(B) - b) ** 2).mean() ** 0.5, 4))
"""


def test_a_column_taken_by_position_may_be_another_in_the_students_own_copy(grade_by):
    checks = "data: {set: houses, response: price}"
    assert grade_by(checks, BY_POSITION, files=FILES).proved == {"wrong_data"}
    verdict = grade_by(checks, BY_POSITION, files=FILES, saved={3: "test RMSE: 41.2173"})
    assert (verdict.faults, verdict.proved) == ({"wrong_data"}, set())


@pytest.mark.parametrize(("features", "faults"), [('"age", "land"', {"target_leak"}), ('"age"', set())])
def test_a_subtotal_of_the_response_is_raised(grade_by, features, faults):
    table = houses().drop_duplicates().dropna().assign(land=lambda t: t.area * t.id)
    table = table.assign(total=table.land + table.price)
    code = BY_POSITION.replace('"area"', features).replace("d.iloc[:, 2]", "d.total")
    verdict = grade_by("no_leak: true", code, files={"reference/data/houses.csv": table.to_csv(index=False)})
    assert (verdict.faults, verdict.proved) == (faults, set())


NEIGHBOURS = """
library(caret)
d <- mlbench::mlbench.2dnormals(300, sd = 2); d <- data.frame(d$x, kind = gl(3, 1, 300), y = d$classes)
x <- predict(caret::dummyVars(~ X1 + X2 + kind, d), d)
train <- sample(300, 150); test <- sample(setdiff(1:300, train), 60); valid <- setdiff(1:300, c(train, test))

score <- function(rows) print(table(class::knn(x[train, ], x[rows, ], d$y[train], k = 5), d$y[rows]))
score(test); score(valid); score(train)
"""


@pytest.mark.parametrize(
    ("edits", "faults"),
    [([], set()), ([("setdiff(1:300, c(train, test))", "sample(300, 90)")], {"train_test_overlap"})],
)
def test_each_holdout_of_a_model_that_is_fitted_anew_for_it(grade_by, edits, faults):
    verdict = grade_by("no_leak: true", f"set.seed(1){NEIGHBOURS}", *edits, language="r")
    assert (verdict.faults, verdict.only.status) == (faults, "review" if faults else "passed")


SHORT = f"""{IMPORTS}
from sklearn.metrics import confusion_matrix, r2_score
d = pd.read_csv("houses.csv").drop_duplicates()
A, B, a, b = train_test_split(d[["area"]], d.price, random_state=1)
guess = Ridge().fit(A, a).predict(B)

round(r2_score(b, guess), 1)

A, B, a, b = train_test_split(d[["area"]], d.price > 740, random_state=1)
for row in confusion_matrix(b, LogisticRegression().fit(A, a).predict(B)):
    print(*(f"{{count}} ({{count / len(b):.3f}})" for count in row))
print("Accuracy for 75:25")
"""


@pytest.mark.parametrize(
    "check",
    [
        "show: {model: Ridge, metrics: r2, rows: test}",
        "show: {model: logistic, metrics: confusion_matrix, rows: test}",
        "true_metrics: true",
    ],
)
def test_a_lone_short_score_and_counts_between_shares_are_read(grade_by, check):
    assert grade_by(check, SHORT, files=FILES).only.status == "passed"


def test_a_changed_number_that_equals_a_score_by_chance_is_not_stale(grade_by):
    short = BY_POSITION.replace("0.5, 4", "0.5, 1")
    assert grade_by("runs: true", short, files=FILES, saved={3: "test RMSE: 41.2"}).faults
    verdict = grade_by("runs: true", short, ("test RMSE", "VIF"), files=FILES, saved={3: "VIF: 41.2"})
    assert verdict.only.status == "passed"


CURVES = f"""{IMPORTS}
import matplotlib.pyplot as plt
from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier
X, y = load_iris(return_X_y=True)
A, B, a, b = train_test_split(X[:, :2], y, test_size=0.4, random_state=3)
models = [KNeighborsClassifier(k).fit(A, a) for k in range(1, 12)]
print("test accuracy:", models[-1].score(B, b))

plt.plot([1 - m.score(A, a) for m in models], label="Training error")
plt.plot([1 - m.score(B, b) for m in models], label="Testing error")
plt.legend();

print("accuracy of guessing:", (b == np.bincount(a).argmax()).mean())
"""


def test_a_curve_is_held_to_its_legend(grade_by):
    assert grade_by("true_metrics: true", CURVES).unpassed == {}
    verdict = grade_by("true_metrics: true", CURVES, ("1 - m.score(B, b)", "1 - m.score(A, a)"))
    assert (verdict.faults, verdict.proved) == ({"wrong_metric"}, set()) and "Testing error" in verdict.text


def test_the_score_of_a_constant_guess_is_no_models(grade_by):
    assert grade_by("true_metrics: true", CURVES, ("accuracy of guessing", "kNN accuracy")).unpassed
    assert grade_by("true_metrics: true", CURVES, (".mean())", ".mean() + 0.013)")).unpassed
