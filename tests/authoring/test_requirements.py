"""Requirements that a handout states in passing, and the checks that they become."""

from functools import cache

import pytest

from tests.authoring.test_handout import drafter

FOLDS = """
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier
cars = pd.read_csv("mtcars.csv")
tree = DecisionTreeClassifier(criterion="entropy", random_state=1)
for name, model in {"LDA": LinearDiscriminantAnalysis(), "tree": tree}.items():
    print(name, "CV accuracy", cross_val_score(model, cars[["wt", "hp"]], cars.am, cv=4).mean())
"""
TERMS = """
import pandas as pd
from statsmodels.formula.api import ols
print(ols("mpg ~ wt + C(gear)", pd.read_csv("mtcars.csv")).fit().params)
"""
ANOVA = """
import pandas as pd
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
table = anova_lm(ols("mpg ~ C(gear)", pd.read_csv("mtcars.csv")).fit())
print(table)
print("eta squared:", round(table.sum_sq.iloc[0] / table.sum_sq.sum(), 3))
"""
RANKS = """
import pandas as pd
from scipy.stats import spearmanr
cars = pd.read_csv("mtcars.csv")
print(spearmanr(cars.disp, cars.qsec))
"""
DENSITY = """
import pandas as pd
from sklearn.cluster import DBSCAN
labels = DBSCAN(eps=0.3, min_samples=4).fit_predict(pd.read_csv("mtcars.csv")[["wt", "drat"]])
print("noise points:", (labels == -1).sum())
"""
BASKETS = """
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori, association_rules
baskets = pd.DataFrame(np.random.default_rng(1).random((90, 4)) < 0.6, columns=["tea", "jam", "egg", "oil"])
rules = association_rules(apriori(baskets, min_support=0.2, use_colnames=True), min_threshold=0.55)
top = rules.sort_values("lift", ascending=False).head(3)
print(top[["antecedents", "consequents", "support", "confidence", "lift"]].to_string())
"""
CUT = """
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
cars = pd.read_csv("mtcars.csv")
chance = LogisticRegression().fit(cars[["qsec"]], cars.am).predict_proba(cars[["qsec"]])[:, 1]
print("recall", recall_score(cars.am, chance >= 0.4))
"""
LOGGED = """
import numpy as np, pandas as pd
from sklearn.linear_model import LassoCV
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split
cars = pd.read_csv("mtcars.csv")
A, B, a, b = train_test_split(cars[["wt", "hp"]], cars.mpg, test_size=0.25, random_state=0)
print("test MAE", mean_absolute_error(b, np.exp(LassoCV().fit(A, np.log(a)).predict(B))))
"""
TOPICS = """
import pandas as pd
from sklearn.decomposition import NMF
topics = NMF(3, random_state=0, max_iter=999).fit_transform(pd.read_csv("mtcars.csv").select_dtypes("number"))
print(pd.Series(topics.argmax(axis=1)).value_counts())
"""
NETWORKS = """
import pandas as pd
from sklearn.neural_network import MLPClassifier
cars = pd.read_csv("mtcars.csv")
for sizes in (3,), (4, 2):
    net = MLPClassifier(sizes, max_iter=9, random_state=0).fit(cars[["wt"]], cars.am)
    print(sizes, "accuracy", net.score(cars[["wt"]], cars.am))
"""
TESTS = """
import pandas as pd
from scipy.stats import ttest_1samp
from statsmodels.stats.proportion import proportions_ztest
cars = pd.read_csv("mtcars.csv").drop_duplicates()
print(ttest_1samp(cars.mpg, 22.5))
print("z and p", proportions_ztest(cars.groupby("am").vs.sum(), cars.groupby("am").size()))
"""
LINKAGES = """
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
cars = pd.read_csv("mtcars.csv")[["wt", "drat"]]
trees = [linkage(cars, method) for method in ("average", "ward")]
print(pd.Series(fcluster(trees[1], 3, "maxclust")).value_counts())
"""
ELBOW = """
import pandas as pd
from sklearn.cluster import KMeans
cars = pd.read_csv("mtcars.csv")[["wt", "drat"]]
print([KMeans(k, random_state=0).fit(cars).inertia_ for k in range(2, 6)])
"""
GAPS = """
import pandas as pd
from sklearn.linear_model import LogisticRegression
data = pd.read_csv("synthetic_students.csv").drop_duplicates()
x = data[["ipk", "kehadiran"]].fillna(0)
print("accuracy", LogisticRegression().fit(x, data.terlambat).score(x, data.terlambat))
"""
STUDENTS = "set: synthetic_students, response: terlambat"
CROSSED = ANOVA.replace("C(gear)", "C(am) * C(vs)")
MATRIX = 'import pandas as pd\ncars = pd.read_csv("mtcars.csv")\nprint(cars[["wt", "hp"]].corr().round(3))'
TWICE = """
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
A, B = train_test_split(pd.read_csv("mtcars.csv"), test_size=0.4, random_state=0)
for columns in (["qsec"], ["wt", "gear"]):
    print("test accuracy", GaussianNB().fit(A[columns], A.am).score(B[columns], B.am))
"""
SERIES = """
import pandas as pd
from statsmodels.tsa.api import Holt
load = pd.read_csv("synthetic_power.csv").mwh
forecast = Holt(load[:-24], initialization_method="estimated").fit().forecast(24)
print("Holt MAE", (load[-24:] - forecast).abs().mean())
print("persistence MAE", (load[-24:] - load.iloc[-25]).abs().mean())
"""
ONE_COLUMN = """
import pandas as pd
print("mean use", pd.read_csv("synthetic_power.csv").mwh.mean())
"""
LDA = "{model: LinearDiscriminantAnalysis}"
CARS = "{set: mtcars, response: mpg"
ROWS = [
    (FOLDS, "fit", "Fit an LDA.", LDA),
    (FOLDS, "fit", "I. TUJUAN\nMengenal model.\n\nII. TUGAS\n1) Latih LDA.", LDA),
    (FOLDS, "fit", "A. Aims\nTo learn.\nB. What to do in the lab\n1. Fit an LDA.", LDA),
    (FOLDS, "fit", "Start with an LDA.", LDA),
    (FOLDS, "fit", "Fit an LDA; a decision tree is not needed.", LDA),
    (FOLDS, "fit", "Latih LDA, pohon keputusan tidak diperlukan.", LDA),
    (FOLDS, "fit", "Latih LDA tanpa kolom yang tidak diperlukan.", LDA),
    (FOLDS, "fit", "Latih pohon keputusan dengan kriteria entropi.",
     "{model: tree, parameters: {criterion: entropy}}?"),
    (FOLDS, "fit", "Fit a decision tree by entropy or Gini.", "{model: tree}"),
    (FOLDS, "cross_validation", "Fit an LDA. All scores come from 4-fold cross-validation.", "{folds: 4}?"),
    (FOLDS, "conclusion", "Fit an LDA. Interpret it, with numbers.", "true?"),
    (FOLDS, "conclusion", "Latih LDA. Simpulan tanpa angka tidak dinilai.", "true?"),
    (FOLDS, "conclusion", "Latih LDA. Tulis simpulan tanpa angka.", ""),
    (TERMS, "data", "Fit a linear regression. Enter gear as dummies.", CARS + ", dummies: gear}?"),
    (TERMS, "data", "Fit a linear regression of mpg. Enter gear as numbers/dummies.", CARS + "}"),
    (TERMS, "data", "Buat regresi linear untuk mpg. Gunakan semua baris.", CARS + ", all_rows: true}"),
    (TERMS, "data", "Fit a linear regression, and do not drop any rows.", CARS + ", all_rows: true}?"),
    (TERMS, "data", "Fit a linear regression of mpg. You may use all rows.", CARS + "}"),
    (TERMS, "true_metrics", "Fit a linear regression.", ""),
    (ANOVA, "test", "We study mpg by gear.\n\nRun an ANOVA.",
     "{kind: anova, of: mpg, by: gear, show: p_value}"),
    (ANOVA, "test", "We study mpg and hp by gear.\n\nRun an ANOVA.",
     "{kind: anova, of: mpg, by: gear, show: p_value}?"),
    (ANOVA, "test", "Use hypothesis tests to compare the fuel use by gear.",
     "{kind: [anova, rank_test, t_test], of: mpg, by: gear, show: p_value}?"),
    (ANOVA, "value", "Run an ANOVA, and compute eta squared.", "{name: eta squared, equals: 0.429}?"),
    (ANOVA, "data", "Use all 32 rows. Run an ANOVA.", "{set: mtcars, all_rows: true}"),
    (CUT, "show", "Latih regresi logistik. Kelas 1 bila peluangnya >= 0,4. Tampilkan recall.",
     "{metrics: recall, threshold: 0.4}"),
    (CUT, "show", "Latih regresi logistik. Tampilkan recall.", "{metrics: recall}"),
    (LOGGED, "data", "Fit a lasso to the log of mpg.", CARS + ", logarithm: true}"),
    (LOGGED, "data", "Fit a lasso to mpg or its log.", CARS + "}"),
    (LOGGED, "data", "Fit a lasso. Leave disp out of the predictors.", CARS + ", without: disp}"),
    (LOGGED, "show", "Latih lasso. Kembalikan prediksi ke skala asli; tampilkan MAE.",
     "{metrics: mae, rows: test, original_units: true}"),
    (LOGGED, "split", "Fit a lasso. Split the data 3:1.", "{train: 75%}"),
    (LOGGED, "split", "Fit a lasso. Use a 75-25 split.", "{train: 75%}"),
    (LOGGED, "split", "Fit a lasso. Hold out one quarter.", "{train: 75%}"),
    (LOGGED, "choose", "1. Latih lasso.\n2. Alpha dari CV.", "{model: Lasso, setting: alpha}"),
    (LOGGED, "conclusion", "1. Latih lasso.\n2. Kesimpulan (sebut angka yg kalian dapat).", "true"),
    (LOGGED, "conclusion", "1. Fit a lasso.\n2. Brief takeaway, with figures.", "true?"),
    (ONE_COLUMN, "fit", "Compute the mean use.", ""),
    (LOGGED, "show", "Fit a lasso. Show the MAE on the validation set.", "{metrics: mae, rows: test}?"),
    (CROSSED, "test", "Lakukan ANOVA mpg menurut am dan vs, dengan interaksi.",
     "{kind: anova, of: mpg, by: [am, vs], show: p_value, interaction: true}"),
    (ELBOW, "data", "Use all 2 indicators. Run k-means.", "{set: mtcars, features: [drat, wt]}?"),
    (ELBOW, "choose", "Jalankan k-means untuk k = 2 sampai 5.", "{model: kmeans, setting: k, k: [2, 5]}?"),
    (ELBOW, "choose", "Run k-means with a k between 2 and 5.", ""),
    (GAPS, "data", "Isi nilai yang hilang. Prediksi terlambat.", f"{{{STUDENTS}, filled: true}}"),
    (GAPS, "data", "Impute or drop the missing values. Predict terlambat.", f"{{{STUDENTS}}}"),
    (GAPS, "data", "Tangani nilai yang hilang. Prediksi terlambat.", f"{{{STUDENTS}}}"),
    (NETWORKS, "fit", "Latih dua MLP.", "{model: network, at_least: 2}?"),
    (NETWORKS, "fit", "Latih MLP dengan hidden layer (3,) dan (4,2).",
     "{model: network, parameters: {hidden_layer_sizes: ['(3,)', '(4, 2)']}}?"),
    (NETWORKS, "fit", "Latih MLP dengan hidden layer (3,) atau (4, 2).", "{model: network}"),
    (TESTS, "test", "1. Lakukan uji z.", "{kind: [z_test, proportion], show: p_value}"),
    (TESTS, "test", "## 1. Is the true mean 22.5?",
     "{kind: [t_test, rank_test, z_test, anova], of: mpg, show: p_value, null_value: 22.5}?"),
    (TESTS, "data", "Buang duplikat. Lakukan uji t.", "{set: mtcars, distinct: true}"),
    (LINKAGES, "fit", "Run hierarchical clustering with average and Ward linkage. Cut into 3 clusters.",
     "{model: hierarchical, linkage: [average, ward]}"),
    (TOPICS, "fit", "Latih NMF dengan 3 topik.", "{model: NMF, components: 3}"),
    (TOPICS, "fit", "Fit LSA or NMF.", "{model: [TruncatedSVD, NMF], at_least: 1}"),
    (TOPICS, "fit", "Latih LDA atau NMF.", "{model: reducer}"),
    (FOLDS, "fit", "Bangun LDA dan decision tree, atau teknik lainnya.", "{model: classifier}"),
    (TWICE, "show", "Latih naive Bayes dua kali. Tampilkan akurasi keduanya.",
     "{metrics: accuracy, rows: test, model: naive_bayes, at_least: 2, confirm_each: true}"),
    (SERIES, "fit", "Compare with persistence.", "{model: naive}"),
    (SERIES, "time_split", "Hold out the last two years. Forecast by persistence.", "{test: 24}"),
    (RANKS, "test", "1. Spearman, for disp and speed.\n\nShow the p-value of each test.",
     "{kind: spearman, of: [disp, qsec], show: p_value}?"),
    (RANKS, "test", "1. Spearman, for disp and speed.", ""),
    (DENSITY, "show", "Jalankan DBSCAN. Berapa mobil yang menjadi derau?", "{metrics: noise_points}"),
    (DENSITY, "show", "Run DBSCAN, which finds noise.", ""),
    (BASKETS, "rules", "Mine with a support of 20% and a confidence of 55%. Show the top three by lift.",
     "{support: 0.2, confidence: 0.55, top: 3}?"),
]  # fmt: skip


@pytest.fixture(scope="module")
def draft_of(tmp_path_factory):
    return cache(lambda solution: drafter(solution, tmp_path_factory))


@pytest.mark.parametrize(("solution", "kind", "handout", "asked"), ROWS, ids=[row[2] for row in ROWS])
def test_a_stated_requirement_is_drafted(draft_of, solution, kind, handout, asked):
    lines = [line for line in draft_of(solution)(handout)[0] if line.startswith(f"{kind}: ")]
    assert lines == [f"{kind}: {asked}"] * bool(asked)


def test_the_diagonal_of_a_table_of_correlations_is_not_asked_for(draft_of):
    lines = draft_of(MATRIX)("1. Compute the corr table.")[0]
    assert [line for line in lines if line.startswith("value")] == []
