import importlib.util
import json
import subprocess
import sys

import numpy as np
import pytest

LINE = "import numpy as np, pandas as pd; x = np.arange(12.0); y = 1 + 2 * x + np.sin(x)"


def test_every_way_to_fit_a_line_gives_the_same_fit(watch):
    seen = watch(
        LINE,
        "np.polyfit(x, y, 1)",
        "np.linalg.lstsq(np.c_[x, np.ones(12)], y)",
        "from scipy import stats; stats.linregress(x, y)",
        "import statsmodels.api as sm; sm.OLS(y, sm.add_constant(x)).fit()",
        "sm.formula.glm('y ~ x', pd.DataFrame({'x': x, 'y': y})).fit()",
    )
    x = np.arange(12.0)
    line = np.polyfit(x, 1 + 2 * x + np.sin(x), 1)
    assert [fit.cell for fit in seen.of("fit", family="linear")] == [2, 3, 4, 5, 6]
    for fit in seen.of("fit"):
        assert fit.learned.coefficients == pytest.approx(line[::-1])
        assert seen.values(fit.x) == pytest.approx(x)
        assert seen.values(fit.learned.fitted) == pytest.approx(np.polyval(line, x))


def test_statsmodels_predictions_and_intervals(watch):
    seen = watch(
        LINE,
        """
        import statsmodels.formula.api as smf
        frame = pd.DataFrame({"x": x, "y": y, "high": (np.sin(x) > 0) * 1})
        model = smf.ols("y ~ x", frame).fit()
        model.predict(pd.DataFrame({"x": [1, 1], "other": 0}))
        print(*model.get_prediction({"x": [3]}).summary_frame().iloc[0, -2:])
        """,
        "smf.logit('high ~ x', frame).fit(disp=0).predict(frame[:5]);",
    )
    assert seen.values(seen.of("predict")[0].x).tolist() == [1, 1]
    (interval,) = seen.of("predict", kind="interval")
    assert seen.values(interval.x) == 3
    assert seen.values(interval.output) == pytest.approx([float(each) for each in seen.text(2).split()])
    assert seen.of("fit", cell=3)[0].family == "logistic"
    assert len(seen.values(seen.of("predict", kind="score")[-1].output)) == 5


def test_scipy_clusters(watch):
    seen = watch(
        """
        import numpy as np
        from scipy import stats
        from scipy.cluster import hierarchy, vq
        from scipy.spatial.distance import pdist
        z = stats.zscore(np.array([[0, 0], [0, 1], [9, 9], [9, 8], [9, 7.0]]))
        """,
        "hierarchy.fcluster(hierarchy.linkage(pdist(z), 'ward'), 2, 'maxclust');",
        "hierarchy.cut_tree(hierarchy.ward(z), n_clusters=2);",
        "vq.kmeans(z, 2, seed=1); vq.kmeans2(z, z[[0, 2]]);",
    )
    cuts = [fit for fit in seen.of("fit") if fit.learned.clusters]
    assert [fit.settings.get("linkage") for fit in cuts] == ["ward", "ward", None, None]
    for fit in cuts:
        assert (fit.x, fit.settings["k"]) == (seen.of("transform", kind="standardise")[0].output, 2)
        assert sorted(np.unique(seen.values(fit.learned.clusters), return_counts=True)[1]) == [2, 3]


def test_baskets_and_rules(watch):
    seen = watch(
        """
        import pandas as pd
        from mlxtend.frequent_patterns import apriori
        from mlxtend.preprocessing import TransactionEncoder
        encoder = TransactionEncoder()
        table = pd.DataFrame(encoder.fit_transform([["b", "a"], [], ["a"]]), columns=encoder.columns_)
        apriori(table, 0.3)
        """
    )
    (fit,) = seen.of("fit", family="rules")
    assert fit.x == seen.of("values", function="TransactionEncoder")[0].arrays["x"]
    assert seen.values(fit.x).tolist() == [[1, 1], [0, 0], [1, 0]]


def test_plots(watch):
    seen = watch(
        f"{LINE}\nimport matplotlib.pyplot as plt, seaborn as sns",
        "plt.scatter(x, y); plt.plot(x, x); plt.axline((1, 3), slope=2); plt.xlabel('wt'); "
        "plt.savefig('a.png')",
        "pd.Series([3, 1], ['a', 'b']).plot.barh();",
        "sns.heatmap([[1, 2], [3, 4]], annot=True);",
        "from scipy.cluster import hierarchy; "
        "hierarchy.dendrogram(hierarchy.ward(np.c_[x, y]), color_threshold=0);",
        "from sklearn import tree; tree.plot_tree(tree.DecisionTreeClassifier().fit(np.c_[x], x > 3));",
        "plt.plot(x, y); plt.close()",
    )
    kinds = {plot.cell: [layer.kind for layer in plot.layers] for plot in seen.of("plot")}
    assert kinds == {
        2: ["points", "line", "straight"],
        3: ["bars"],
        4: ["grid"],
        5: ["dendrogram"],
        6: ["tree"],
    }
    scatter, bars, grid, *_ = seen.of("plot")
    assert (scatter.layers[2].line, scatter.text) == ((1, 2), ["wt"])
    assert seen.values(bars.layers[0].y).tolist() == [3, 1]
    assert (seen.values(grid.layers[0].y).tolist(), grid.numbers) == ([[1, 2], [3, 4]], list("1234"))


def test_plotly(watch):
    pytest.importorskip("plotly")
    seen = watch(LINE, "import plotly.express as px; px.scatter(x=x, y=y, title='T').show()", "px.bar(y=x)")
    scatter, bars = seen.of("plot")
    assert (scatter.layers[0].kind, bars.layers[0].kind, scatter.text[0]) == ("points", "bars", "T")
    assert seen.values(scatter.layers[0].x).tolist() == list(range(12))


@pytest.mark.parametrize(
    ("library", "wrapper", "container", "test"),
    [
        ("xgboost", "XGBRegressor", "DMatrix", "lib.DMatrix(X[:9])"),
        ("lightgbm", "LGBMRegressor", "Dataset", "X[:9]"),
    ],
)
def test_boosting_libraries(watch, library, wrapper, container, test):
    pytest.importorskip(library)
    seen = watch(
        f"import numpy as np, {library} as lib; X = np.random.default_rng(0).random((99, 3)); y = X[:, 0]",
        f"lib.{wrapper}(n_estimators=4, learning_rate=0.2, max_depth=2).fit(X, y).predict(X[:9]);",
        f"settings = dict(learning_rate=0.2, max_depth=2); rows = lib.{container}(X, label=y)",
        f"lib.train(settings, rows, 4).predict({test});",
        "lib.cv(settings, rows, 4, nfold=3, stratified=False);",
    )
    for fit, prediction in zip(seen.of("fit"), seen.of("predict"), strict=True):
        assert (fit.family, fit.task, fit.learned.stopped_at) == ("boosting", "regression", 4)
        assert fit.settings.items() >= {"trees": 4, "rate": 0.2, "depth": 2}.items()
        assert (np.argmax(fit.learned.importance[0]), seen.values(prediction.x).shape) == (0, (9, 3))
    (validation,) = seen.of("validation")
    assert (len(seen.of("fit")), validation.folds, validation.cap) == (2, 3, 4)


def test_keras(watch):
    if not importlib.util.find_spec("keras"):
        pytest.skip("Keras is not installed")
    seen = watch(
        """
        import importlib.util, os, numpy as np
        os.environ["KERAS_BACKEND"] = next(filter(importlib.util.find_spec, ["tensorflow", "jax", "torch"]))
        import keras
        X = np.random.default_rng(0).random((20, 3))
        model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(4), keras.layers.Dense(1)])
        model.compile("adam", "mse")
        model.fit(X, X[:, 0], epochs=2, validation_split=0.2, verbose=0)
        model.predict(X[:5], verbose=0); model.evaluate(X, X[:, 0], verbose=0)
        """
    )
    (fit,) = seen.of("fit", family="network", task="regression")
    assert fit.settings == {"iterations": 2, "layers": 1, "neurons": 4, "rate": 0.001}
    assert [len(seen.values(each.output)) for each in seen.of("predict")] == [5, 20]


def test_a_course_adapter_in_a_plain_shell_with_no_preload(tmp_path):
    (tmp_path / "library.py").write_text("class Mean:\n    def fit(self, X, y):\n        return self\n")
    (tmp_path / "adapter.py").write_text(
        "def install(probe):\n"
        "    def fitted(call):\n"
        "        probe.fit(call[0], 'other', 'regression', call['X'], call['y'], settings={'k': 1})\n"
        "    probe.when_imported('library', lambda module: probe.watch(module.Mean, 'fit', fitted))\n"
    )
    settings = {"record": "record", "cells": [7], "seed": 1, "adapters": ["adapter.py"]}
    program = f"""
import sys
sys.path += {sys.path!r}
from IPython.core.interactiveshell import InteractiveShell
from grader import probe
shell = InteractiveShell.instance()
probe.attach(shell, {settings!r})
shell.run_cell("import library; library.Mean().fit([[1], [2]], y=[3, 4]);")
assert not {{"sklearn", "pandas", "scipy", "matplotlib", "pydantic"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    lines = map(json.loads, (tmp_path / "record").read_text().splitlines())
    (fit,) = [line for line in lines if line["event"] == "fit"]
    assert (fit["cell"], fit["name"], fit["settings"], fit["y"]) == (7, "Mean", {"k": 1}, 2)
