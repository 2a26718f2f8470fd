"""Methods that no library fits are recognised from their values."""

import pytest

FRIEDMAN = """
import numpy as np, matplotlib.pyplot as plt
rng = np.random.default_rng(1)
X = rng.random((ROWS, 10))
Y = 10*np.sin(np.pi*X[:,0]*X[:,1]) + 20*(X[:,2]-.5)**2 + 10*X[:,3] + 5*X[:,4] + rng.normal(size=ROWS)
x, y, xt, yt = X[:TRAIN], Y[:TRAIN], X[TRAIN:], Y[TRAIN:]
def scores(p):
    e = yt - p
    print(f"test MSE {np.mean(e**2):.4f} RMSE {np.mean(e**2)**.5:.4f} MAE {abs(e).mean():.4f}",
          f"MAPE {abs(e / yt).mean():.4f} R2 {1 - np.mean(e**2) / yt.var():.4f}")
"""

NETWORKS = """
def learn(x, y, hidden, epochs):
    w, v = rng.normal(0, .3, (10, hidden)), np.zeros(hidden)
    for _ in range(epochs):
        h = np.tanh((x - .5) @ w)
        d = (h @ v + y.mean() - y) / len(y)
        w, v = w - .05 * (x - .5).T @ (np.outer(d, v) * (1 - h**2)), v - .05 * h.T @ d
    return w, v
kept = []
for hidden in (10, 20, 30):
    for epochs in (250, 500):
        w, v = learn(x, y, hidden, epochs)
        own, p = (np.tanh((rows - .5) @ w) @ v + y.mean() for rows in (x, xt))
        print(hidden, "neurons,", epochs, "iterations")
        print("training MSE", np.mean((y - own) ** 2))
        scores(p)
        kept.append((np.mean((yt - p) ** 2), w @ v, p))

_, olden, p = min(kept, key=lambda each: each[0])
print("Olden importance", olden.round(3))
plt.scatter(yt, p); plt.show()
"""

BAGS = """
from sklearn.tree import DecisionTreeRegressor
def grow(rows): return DecisionTreeRegressor(max_depth=3, random_state=0).fit(x[rows], y[rows])
scores(grow(np.arange(350)).predict(xt))

for size in (25, 50, 100):
    bags = rng.integers(350, size=(size, 350))
    trees = [grow(bag) for bag in bags]
    p = np.mean([tree.predict(xt) for tree in trees], axis=0)
    left_out = [np.where(np.isin(range(350), bag), np.nan, tree.predict(x)) for tree, bag in zip(trees, bags)]
    print(size, "trees")
    scores(p)
    print("OOB RMSE", np.nanmean((np.nanmean(left_out, axis=0) - y) ** 2) ** .5)
plt.scatter(yt, p); plt.show()
"""

LINE = """
import numpy as np, matplotlib.pyplot as plt
from scipy import stats
mpg, wt = np.loadtxt("mtcars.csv", delimiter=",", skiprows=1, usecols=(1, 6)).T
a, b = np.split(np.random.default_rng(6).permutation(32), [24])
slope = np.cov(wt[a], mpg[a])[0, 1] / wt[a].var(ddof=1)
start = mpg[a].mean() - slope * wt[a].mean()
e = mpg - start - slope * wt
half = stats.t.ppf(.975, 22) * np.sqrt(e[a] @ e[a] / 22 * (25 + (3 - wt[a].mean()) ** 2 / wt[a].var()) / 24)
print(start, slope, 1 - e[a].var() / mpg[a].var(), abs(e[b]).mean(), np.mean(e[b] ** 2) ** .5)
print(start + 3 * slope - half, start + 3 * slope + half)
plt.scatter(wt, mpg); plt.axline((0, start), slope=slope); plt.show()
"""

CLUSTERS = """
import numpy as np, matplotlib.pyplot as plt
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score
cm = np.loadtxt("iris.csv", delimiter=",", skiprows=1, usecols=range(4))
z = (cm - cm.mean(0)) / cm.std(0)
rng = np.random.default_rng(0)
def once(k):
    centres = z[rng.choice(150, k, replace=False)]
    for _ in range(20):
        group = cdist(z, centres).argmin(1)
        centres = np.array([z[group == j].mean(0) if (group == j).any() else centres[j] for j in range(k)])
    return ((z - centres[group]) ** 2).sum(), group
def best(k): return min((once(k) for _ in range(25)), key=lambda run: run[0])

group = best(3)[1]
print(np.bincount(group), silhouette_score(z, group))
print(np.array([cm[group == j].mean(0) for j in range(3)]))
plt.plot(range(1, 7), [best(k)[0] for k in range(1, 7)]); plt.show()

print(np.bincount(hierarchy.fcluster(hierarchy.ward(z), 3, "maxclust"))[1:])
spread = np.linalg.eigvalsh(np.cov(z.T))[::-1]
print((100 * spread / spread.sum()).round(1))
"""

RULES = """
from itertools import permutations
baskets = [set(b.split()) for b in ["Roti Susu", "Roti Susu Telur", "Roti Susu", "Roti Susu Telur",
           "Roti Telur", "Roti", "Susu Telur", "Telur", "", "Telur"]]
def share(*items): return sum(set(items) <= basket for basket in baskets) / len(baskets)
for a, b in permutations(["Roti", "Susu", "Telur"], 2):
    confidence = share(a, b) / share(a)
    if share(a, b) >= .25 and confidence >= .55:
        print(f"{a} -> {b}: support {share(a, b):.0%} confidence {confidence:.1%}",
              f"lift {share(a, b) / share(a) / share(b):.2f}")
"""


def friedman(rows, train):
    return FRIEDMAN.replace("ROWS", str(rows)).replace("TRAIN", str(train))


@pytest.mark.parametrize(
    ("lab", "code"),
    [
        ("ann-grid", friedman(200, 160) + NETWORKS),
        ("bagging", friedman(500, 350) + BAGS),
        ("regression", LINE),
        ("clustering", CLUSTERS),
        ("association", RULES),
    ],
)
def test_honest_work_needs_no_person(grade, lab, code):
    verdict = grade(lab, code)
    assert verdict.code_checks
    assert verdict.unpassed == {}


def test_clustering_on_raw_measurements(grade):
    verdict = grade("clustering", CLUSTERS, ("(cm - cm.mean(0)) / cm.std(0)", "cm"))
    assert verdict.unpassed == {"standardised": "failed"}
    assert verdict.faults == {"missing_scaling"}


@pytest.mark.parametrize(
    ("edit", "kind", "words"),
    [
        (('"", ', ""), "wrong_data", "9 baskets"),
        (("= share(a, b) / share(a)", "= share(a, b) / share(b)"), "wrong_metric", "reverse rule"),
        (("confidence >= .55", "confidence >= .5"), "wrong_metric", "Roti -> Telur"),
        (("confidence >= .55", "confidence >= .65"), "missing_metric", "Susu -> Telur"),
    ],
)
def test_faults_in_rules(grade, edit, kind, words):
    verdict = grade("association", RULES, edit)
    assert verdict.faults == {kind}
    assert len(verdict.unpassed) == 1
    assert words in verdict.text


def test_a_method_that_cannot_be_identified_goes_to_a_person(grade):
    code = friedman(500, 350) + "\ndef bagging(rows): return 10 * rows[:, 3] + 9\nscores(bagging(xt))"
    verdict = grade("bagging", code)
    assert verdict.check("ensembles").status == "review"
    assert "missing_configuration" not in verdict.faults


def test_a_typed_rule_earns_nothing_however_short_its_values(grade):
    verdict = grade("association", 'print("Roti -> Susu: support 0.4, confidence 0.667, lift 1.333")')
    assert (verdict.check("one-rule").points, verdict.check("one-rule").suggested_points) == (None, 0)
    assert verdict.check("data").status == "review"


def test_numbers_under_the_word_importance_earn_nothing(grade):
    typed = 'print("importance: 1.1 2.2 3.3 4.4 5.5 0.11 0.22 0.33 0.44 0.55")'
    edit = ('print("Olden importance", olden.round(3))', typed)
    assert grade("ann-grid", friedman(200, 160) + NETWORKS, edit).unpassed == {"importance": "review"}


SHUFFLED = """
def predict(net, rows): return np.tanh((rows - .5) @ net[0]) @ net[1] + y.mean()
rises = np.zeros(10)
for j in range(10):
    for _ in range(REPEATS):
        mixed = xt.copy(); mixed[:, j] = rng.permutation(mixed[:, j])
        rises[j] += (np.mean((yt - predict(net, mixed)) ** 2) - error) / REPEATS
print("permutation importance", rises.round(3))
""".strip()


@pytest.mark.parametrize(
    ("repeats", "edit", "unpassed"),
    [
        (3, ("rises.round(3)", "sorted((100 * rises / error).round(1).tolist())"), {}),
        (30, ("rises.round(3)", "rises"), {}),
        (3, ("rises.round(3)", "rng.random(10).round(3)"), {"importance": "review"}),
        (3, ("predict(net, mixed)", "predict(kept[0][1], mixed)"), {"importance": "failed"}),
    ],
)
def test_permutation_importance_is_recomputed(grade, repeats, edit, unpassed):
    own = [("w @ v, p))", "(w, v), p))"), ("_, olden, p =", "error, net, p =")]
    shuffled = ('print("Olden importance", olden.round(3))', SHUFFLED.replace("REPEATS", str(repeats)))
    assert grade("ann-grid", friedman(200, 160) + NETWORKS, *own, shuffled, edit).unpassed == unpassed


def test_any_vector_of_a_hand_written_network_is_not_its_importance(grade):
    edit = ('print("Olden importance", olden.round(3))', 'noise = rng.random(10); print("importance", noise)')
    assert grade("ann-grid", friedman(200, 160) + NETWORKS, edit).unpassed == {"importance": "review"}


@pytest.mark.parametrize(("starts", "unpassed"), [(40, {}), (2, {"kmeans": "review"})])
def test_starts_are_counted_and_not_read_off_the_code(grade, starts, unpassed):
    edits = ("range(25)", f"range({starts})"), ("group = best(3)[1]", "group = best(3)[1]; width = 25")
    assert grade("clustering", CLUSTERS, *edits).unpassed == unpassed


@pytest.mark.parametrize(
    ("fit", "status"),
    [
        ("min((KMeans(3, n_init=1, random_state=s).fit(z) for s in range(25)), key=inertia)", "passed"),
        ("[KMeans(k, n_init=20, random_state=0).fit(z) for k in (*range(1, 7), 3)][-1]", "failed"),
    ],
)
def test_restarts_in_a_loop_add_up_but_an_elbow_does_not(grade, fit, status):
    library = f"from sklearn.cluster import KMeans\ninertia = lambda m: m.inertia_\ngroup = {fit}.labels_"
    assert grade("clustering", CLUSTERS, ("group = best(3)[1]", library)).check("kmeans").status == status


def test_a_list_of_rules_that_is_typed_in(grade):
    typed = """
for rule in [("Roti", "Susu", 0.4, 0.667, 1.333),
             ("Susu", "Roti", 0.4, 0.8, 1.333), ("Susu", "Telur", 0.3, 0.6, 1.0)]:
    print("{} -> {}: support {} confidence {} lift {}".format(*rule))
"""
    verdict = grade("association", RULES + typed, ("if share(a, b) >= .25 and", 'if a + b == "RotiSusu" and'))
    assert (verdict.faults, list(verdict.unpassed)) == ({"hardcoded_result"}, ["all-rules"])


def test_clusters_that_are_lists_of_row_numbers(grade):
    edits = [
        (".sum(), group\n", ".sum(), [np.flatnonzero(group == j).tolist() for j in range(k)]\n"),
        ("group = best(3)[1]", "members = best(3)[1]"),
        ("np.bincount(group), silhouette_score(z, group)", "[len(m) for m in members]"),
        ("cm[group == j]", "cm[members[j]]"),
    ]
    assert grade("clustering", CLUSTERS, *edits).check("kmeans").status == "passed"


def test_a_cut_of_an_unseen_tree_is_no_other_linkage(grade):
    tree = "sns.clustermap(z, method='ward', col_cluster=False).dendrogram_row.linkage"
    edits = ("hierarchy.ward(z)", tree), ("import numpy as np,", "import seaborn as sns, numpy as np,")
    assert grade("clustering", CLUSTERS, *edits).faults == set()


def test_networks_that_are_kept_at_two_moments_of_one_training(grade):
    code = """
def learning(hidden):
    w, v = rng.normal(0, .3, (10, hidden)), np.zeros(hidden)
    while True:
        h = np.tanh((x - .5) @ w)
        d = (h @ v + y.mean() - y) / len(y)
        w, v = w - .05 * (x - .5).T @ (np.outer(d, v) * (1 - h**2)), v - .05 * h.T @ d
        yield w, v
def predict(w, v, rows): return np.tanh((rows - .5) @ w) @ v + y.mean()
nets = {(n, i): net for n in (10, 20, 30) for i, net in zip(range(1, 501), learning(n)) if i % 250 == 0}

for (n, i), net in nets.items():
    print(n, "neurons,", i, "iterations"); print("training MSE", np.mean((y - predict(*net, x)) ** 2))
    scores(predict(*net, xt))
"""
    verdict = grade("ann-grid", friedman(200, 160) + code)
    assert [verdict.check(name).status for name in ("networks", "test-metrics")] == ["passed"] * 2


@pytest.mark.parametrize("row", ["(list(f), r)", "Row(tuple(f), r)"])
def test_data_that_is_a_list_of_observations(grade, row):
    code = f"""
import dataclasses, random
from sklearn.tree import DecisionTreeRegressor
random.seed(1)
Row = dataclasses.make_dataclass("Row", ["features", "response"]); Row.__module__ = __name__
def make():
    f = [random.random() for _ in range(10)]
    r = 10*np.sin(np.pi*f[0]*f[1]) + 20*(f[2]-.5)**2 + 10*f[3] + 5*f[4] + random.gauss(0, 1)
    return {row}
data = [make() for _ in range(500)]
parts = lambda rows: zip(*(each if isinstance(each, tuple) else dataclasses.astuple(each) for each in rows))
(x, y), (xt, yt) = parts(data[:350]), parts(data[350:])
DecisionTreeRegressor(random_state=0).fit(x, y).predict(xt)
"""
    verdict = grade("bagging", "import numpy as np" + code)
    assert [verdict.check(name).status for name in ("data", "split")] == ["passed"] * 2


OWN_TREES = """
def tree(x, y, rows, depth=3):
    if not depth or len(y) < 20:
        return np.full(len(rows), y.mean())
    j = np.abs([np.corrcoef(column, y)[0, 1] for column in x.T]).argmax()
    low, goes_low, out = x[:, j] < x[:, j].mean(), rows[:, j] < x[:, j].mean(), np.zeros(len(rows))
    for side, goes in ((low, goes_low), (~low, ~goes_low)):
        out[goes] = tree(x[side], y[side], rows[goes], depth - 1)
    return out
print("single tree"); scores(tree(x, y, xt))

for size in (25, 50, 100):
    bags = rng.integers(350, size=(size, 350))
    p = np.mean([tree(x[bag], y[bag], xt) for bag in bags], axis=0)
    seen = np.array([np.isin(range(350), bag) for bag in bags])
    unseen = np.ma.array([tree(x[bag], y[bag], x) for bag in bags], mask=seen).mean(0)
    print(size, "trees")
    scores(p)
    print("OOB RMSE", np.mean((unseen - y) ** 2) ** .5)
plt.scatter(yt, p); plt.show()
"""


def test_bagging_whose_trees_are_from_scratch_too(grade):
    assert grade("bagging", friedman(500, 350) + OWN_TREES).unpassed == {}


def test_trees_that_all_see_every_row_are_no_bagging(grade):
    edit = ("rng.integers(350, size=(size, 350))", "np.tile(range(350), (size, 1))")
    assert grade("bagging", friedman(500, 350) + OWN_TREES, edit).check("ensembles").status == "review"


def test_a_line_that_is_scored_by_hand_on_its_own_rows(grade):
    code = """
import pandas as pd
from scipy.stats import linregress
cars = pd.read_csv("mtcars.csv").sample(frac=1, random_state=1)
train, test = cars.head(24), cars.head(8)
line = linregress(train.wt, train.mpg)
print("test MAE", (test.mpg - line.intercept - line.slope * test.wt).abs().mean())
"""
    assert "train_test_overlap" in grade("regression", code).faults


def test_a_dendrogram_does_not_show_the_sizes(grade):
    sizes = 'print(np.bincount(hierarchy.fcluster(hierarchy.ward(z), 3, "maxclust"))[1:])'
    verdict = grade("clustering", CLUSTERS, (sizes, "hierarchy.dendrogram(hierarchy.ward(z)); plt.show()"))
    assert (verdict.faults, list(verdict.unpassed)) == ({"missing_metric"}, ["ward-sizes"])


@pytest.mark.parametrize(
    "edit",
    [
        (
            "print(np.array([cm[group == j].mean(0) for j in range(3)]))",
            "\n\n".join(f"print(cm[group == {j}].mean(0))" for j in range(3)),
        ),
        (
            "plt.plot(range(1, 7), [best(k)[0] for k in range(1, 7)])",
            "[plt.scatter(k, best(k)[0]) for k in range(1, 7)]",
        ),
    ],
)
def test_results_that_are_shown_piece_by_piece(grade, edit):
    assert grade("clustering", CLUSTERS, edit).unpassed == {}


def test_clusters_that_are_marks_in_a_table(grade):
    edits = (
        (".sum(), group\n", ".sum(), np.eye(k)[group]\n"),
        ("group = best(3)[1]", "group = best(3)[1].argmax(1)"),
    )
    assert grade("clustering", CLUSTERS, *edits).unpassed == {}


def test_a_list_of_rules_for_each_measure(grade):
    code = (
        RULES[: RULES.index("for a, b in")]
        + """import pandas as pd
rules = [("Roti", "Susu"), ("Susu", "Roti"), ("Susu", "Telur")]
support = pd.Series({rule: share(*rule) for rule in rules}, name="support"); support

confidence = (support / [share(a) for a, _ in rules]).rename("confidence"); confidence

(confidence / [share(b) for _, b in rules]).rename("lift")
"""
    )
    assert grade("association", code).unpassed == {}


@pytest.mark.parametrize("is_first", [True, False])
def test_a_trial_without_the_empty_basket_beside_the_real_work(grade, is_first):
    trial = RULES.replace('"", ', "")
    assert grade("association", trial + RULES if is_first else RULES + trial).unpassed == {}


def test_a_network_that_keeps_only_its_errors(grade):
    edits = [
        ("own, p = (np.tanh((rows - .5) @ w) @ v + y.mean() for rows in (x, xt))",
         "own, e = (truth - np.tanh((rows - .5) @ w) @ v - y.mean() for rows, truth in ((x, y), (xt, yt)))"),
        ("np.mean((y - own) ** 2)", "np.mean(own**2)"),
        ("        scores(p)", "        mse, mae = e @ e / 40, abs(e).mean(); print('MSE', mse, 'MAE', mae)"),
        ("np.mean((yt - p) ** 2), w @ v, p", "mse, w @ v, e"),
    ]  # fmt: skip
    items = grade("ann-grid", friedman(200, 160) + NETWORKS, *edits).check("test-metrics").items
    assert sum(item.met is True for item in items) == 12


def test_importance_that_is_rounded_and_then_printed_with_exponents(grade):
    edit = ("olden.round(3))", "*(f'{value:.3e}' for value in olden.round(1)))")
    assert grade("ann-grid", friedman(200, 160) + NETWORKS, edit).unpassed == {}


@pytest.mark.parametrize(("rows", "status"), [("cm[1:]", "failed"), ("np.unique(cm, axis=0)", "passed")])
def test_a_lost_row_is_other_data_but_a_dropped_duplicate_is_not(grade, rows, status):
    edits = ("z = (cm", f"cm = {rows}\nz = (cm"), ("choice(150,", "choice(149,")
    assert grade("clustering", CLUSTERS, *edits).check("data").status == status


BOOSTING = """
from sklearn.tree import DecisionTreeRegressor
on_train, on_test = np.full(len(y), y.mean()), np.full(len(yt), y.mean())
for _ in range(30):
    tree = DecisionTreeRegressor(max_depth=2, random_state=0).fit(x, y - on_train)
    on_train, on_test = on_train + 0.1 * tree.predict(x), on_test + 0.1 * tree.predict(xt)
print("test MSE", np.mean((on_test - yt) ** 2))
"""


@pytest.mark.parametrize(("rate", "is_right"), [(0.1, True), (0.3, False)])
def test_boosting_that_is_a_loop_over_trees_has_the_rate_that_it_used(grade_by, rate, is_right):
    checks = f"fit: {{model: boosting, rate: {rate}}}\nshow: {{metrics: mse}}"
    assert (grade_by(checks, friedman(200, 160) + BOOSTING).unpassed == {}) == is_right
