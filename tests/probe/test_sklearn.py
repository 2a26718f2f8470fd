import numpy as np
import pytest

SETUP = """
import numpy as np, pandas as pd
from sklearn import cluster, compose, decomposition, ensemble, inspection, linear_model, metrics
from sklearn import model_selection as ms, neighbors, neural_network, preprocessing, svm, tree
from sklearn.datasets import load_iris, make_friedman1
from sklearn.pipeline import make_pipeline
X, y = load_iris(return_X_y=True)
A, b = make_friedman1(60, random_state=0)
"""


def test_a_pipeline_is_one_fit_of_its_last_step_and_its_score_sends_predictions(watch):
    seen = watch(
        SETUP,
        """
        names = np.array(["a", "b", "c"])[y]
        train, test, known, unknown = ms.train_test_split(X, names, test_size=30, random_state=1)
        scale = compose.make_column_transformer((preprocessing.StandardScaler(), [0, 1, 2, 3]))
        model = make_pipeline(scale, neighbors.KNeighborsClassifier()).fit(train, known)
        print(model.score(test, unknown)); model.predict_proba(test);
        """,
    )
    (fit,), (labels, scores), (metric,) = seen.of("fit"), seen.of("predict"), seen.of("metric")
    assert (fit.family, fit.task, fit.settings, fit.steps) == (
        "knn",
        "classification",
        {"k": 5},
        ["standardise"],
    )
    assert seen.values(fit.x).shape == (120, 4) and seen.values(fit.x).min() > 0
    assert seen.table(fit.y).levels == {0: ["a", "b", "c"]}
    assert np.mean(seen.values(labels.output) == seen.values(metric.truth)) == float(seen.text(2))
    assert (scores.kind, seen.table(scores.output).columns) == ("score", ("a", "b", "c"))
    assert not seen.of("transform")
    train, test = seen.of("take")
    assert np.array_equal(
        seen.values(train.tables[0])[seen.values(train.positions).astype(int)], seen.values(fit.x)
    )
    assert (test.kind, test.outputs[0]) == ("test", labels.x)


def test_families_and_effective_settings(watch):
    expected = {
        "ensemble.RandomForestRegressor(3)": ("forest", {"trees": 3}),
        "ensemble.RandomForestRegressor(3, max_features=2)": ("forest", {"trees": 3}),
        "ensemble.BaggingRegressor(tree.DecisionTreeRegressor(max_depth=2))": (
            "bagging",
            {"trees": 10, "depth": 2},
        ),
        "ensemble.GradientBoostingRegressor(n_estimators=4)": (
            "boosting",
            {"trees": 4, "rate": 0.1, "depth": 3},
        ),
        "ensemble.HistGradientBoostingRegressor(max_iter=2)": (
            "boosting",
            {"trees": 2, "rate": 0.1, "leaves": 31},
        ),
        "compose.TransformedTargetRegressor(svm.SVR())": ("svm", {"kernel": "rbf"}),
        "compose.TransformedTargetRegressor()": ("linear", {}),
        "linear_model.Ridge()": ("other", {}),
        "cluster.KMeans(2, n_init='auto')": ("kmeans", {"k": 2, "starts": 1, "iterations": 300}),
        "cluster.AgglomerativeClustering(3)": ("hierarchical", {"k": 3, "linkage": "ward"}),
        "cluster.DBSCAN()": ("dbscan", {"radius": 0.5, "min_points": 5}),
        "make_pipeline(preprocessing.StandardScaler(), decomposition.PCA())": ("pca", {"components": 10}),
    }
    seen = watch(SETUP, *(f"{model}.fit(A, b);" for model in expected))
    assert [(fit.family, fit.settings) for fit in seen.of("fit")] == list(expected.values())


def test_what_models_learn(watch):
    seen = watch(
        SETUP,
        "line = linear_model.LinearRegression().fit(A[:, :1], 3 + 2 * A[:, 0])",
        "rf = ensemble.RandomForestRegressor(30, oob_score=True).fit(A, b); shares = rf.feature_importances_",
        "net = neural_network.MLPRegressor(hidden_layer_sizes=4, max_iter=5).fit(A, b); "
        "olden = net.coefs_[0] @ net.coefs_[1]",
        "drop = inspection.permutation_importance(rf, A, b, n_repeats=1).importances_mean",
    )
    line, forest, network = seen.of("fit")
    variables = {name: seen.values(at) for each in seen.of("values") for name, at in each.arrays.items()}
    assert line.learned.coefficients == pytest.approx([3, 2])
    assert forest.learned.importance[0] == pytest.approx(variables["shares"])
    errors = seen.values(forest.learned.oob_prediction) - variables["b"]
    assert forest.learned.oob_error == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert network.learned.importance[0] == pytest.approx(variables["olden"])
    assert (network.settings["neurons"], network.learned.stopped_at) == (4, 5)
    (importance,) = seen.of("metric", metric="importance", fit=forest.id)
    assert importance.values == pytest.approx(variables["drop"])
    assert not seen.of("predict")


def test_searches_and_cross_validation(watch):
    seen = watch(
        SETUP,
        """
        model = make_pipeline(preprocessing.MinMaxScaler(), neighbors.KNeighborsClassifier())
        grid = {"kneighborsclassifier__n_neighbors": [3, 7]}
        search = ms.GridSearchCV(model, grid, cv=3, n_jobs=-1).fit(X, y)
        search.best_estimator_.predict(X);
        """,
        "ms.cross_val_score(svm.SVR(), A, b, cv=4, scoring='neg_mean_squared_error');",
        "ms.validation_curve(tree.DecisionTreeRegressor(), A, b, "
        "param_name='max_depth', param_range=[1, 2]);",
        """
        model = ensemble.GradientBoostingRegressor(n_estimators=3)
        folds = ms.cross_validate(model, A, b, cv=2, return_estimator=True)
        list(folds["estimator"][0].staged_predict(A));
        """,
        "linear_model.LassoCV(cv=3).fit(A, b); ms.cross_val_predict(svm.SVR(), A, b);",
    )
    search, errors, curve, *_ = seen.of("validation")
    assert (search.metric, search.folds, search.steps) == ("accuracy", 3, ["rescale"])
    assert [(each.settings["k"], len(each.scores)) for each in search.candidates] == [(3, 3), (7, 3)]
    assert seen.of("predict", cell=2)[0].fit == seen.of("fit", cell=2)[0].id
    assert seen.of("accommodation", kind="workers")
    assert errors.metric == "mean_squared_error" and min(errors.candidates[0].scores) > 0
    assert [each.settings["depth"] for each in curve.candidates] == [1, 2]
    assert [len(seen.values(fit.x)) for fit in seen.of("fit", cell=5)] == [30, 30]
    assert seen.values(seen.of("predict", kind="stages")[0].output).shape == (60, 3)
    assert [each.folds for each in seen.of("validation", cell=6)] == [3, 5]


def test_scalers_are_followed_and_encoders_learn_nothing(watch):
    seen = watch(
        SETUP,
        """
        scaler = preprocessing.StandardScaler().fit(X[:100])
        scaler.transform(X[100:]); preprocessing.minmax_scale(X)
        preprocessing.LabelEncoder().fit_transform(y); preprocessing.OneHotEncoder().fit_transform(X)
        from sklearn.feature_selection import mutual_info_classif
        mutual_info_classif(X, y);
        """,
    )
    fitted, applied, function, encoder = seen.of("transform")
    assert encoder.kind == "encode"
    assert not seen.of("fit")
    assert (fitted.id, fitted.fitted, applied.fitted) == (applied.id, True, False)
    assert (applied.kind, function.kind, len(seen.values(applied.output))) == ("standardise", "rescale", 50)


def test_a_display_sends_its_predictions_and_its_table(watch):
    seen = watch(
        SETUP,
        """
        model = tree.DecisionTreeClassifier(max_depth=1).fit(X, y)
        metrics.ConfusionMatrixDisplay.from_estimator(model, X, y)
        metrics.classification_report(y, y);
        """,
    )
    (plot,) = seen.of("plot")
    assert seen.values(plot.layers[0].y).tolist() == [[50, 0, 0], [0, 50, 0], [0, 50, 0]]
    assert plot.numbers.count("50") == 3
    assert len(seen.of("predict")) == seen.of("fit")[0].learned.depth == 1
    assert [each.metric for each in seen.of("metric")] == ["confusion_matrix", "classification_report"]


def test_late_trees_of_boosting_by_hand_are_brief_but_a_tuning_loop_is_not(watch):
    seen = watch(
        SETUP,
        """
        guess = 0 * b
        for _ in range(6):
            guess += 0.1 * tree.DecisionTreeRegressor(max_depth=1).fit(A, b - guess).predict(A)
        """,
        "for depth in range(1, 7): tree.DecisionTreeRegressor(max_depth=depth).fit(A, b).predict(A)",
    )
    assert [fit.y is not None for fit in seen.of("fit", cell=2)] == [True] * 3 + [False] * 3
    assert [len(seen.of("predict", cell=cell)) for cell in (2, 3)] == [3, 6]


def test_a_metric_for_every_stage_leaves_room_for_the_last_one(watch):
    seen = watch(SETUP, "for n in range(600): metrics.max_error(b, b + n)\nmetrics.r2_score(b, b)")
    assert len(seen.of("metric")) < 300 and seen.of("metric")[-1].metric == "r2"


def test_ordinary_large_data_keeps_its_fits_and_predictions(watch):
    seen = watch(
        SETUP,
        "big = pd.DataFrame(np.random.default_rng(0).random((20_000, 31)))",
        "train, test, known, _ = ms.train_test_split(big.iloc[:, :30], big[30], random_state=0)",
        "scaler = preprocessing.StandardScaler()",
        "train = scaler.fit_transform(train); test = scaler.transform(test)",
        "linear_model.LinearRegression().fit(train, known).predict(test);",
        clean=False,
    )
    (fit,), (prediction,) = seen.of("fit"), seen.of("predict")
    assert [len(seen.values(each)) for each in (fit.x, prediction.x, prediction.output)] == [
        15_000,
        5_000,
        5_000,
    ]
    assert len(seen.run.record) < 33 * 2**20


def test_what_cannot_be_seen_is_a_gap_and_never_an_error(watch):
    seen = watch(
        SETUP,
        "import copy; copy.deepcopy(svm.SVR().fit(A, b)).predict(A);",
        "linear_model.LinearRegression().fit(np.ones((1_100_000, 2)), np.ones(1_100_000));",
        clean=False,
    )
    assert not seen.errors
    assert [gap.cell for gap in seen.of("gap", missed="models")] == [2, 3]


def test_a_search_among_seeds_hides_nothing_that_follows_it(watch):
    seen = watch(
        """
        import numpy as np, matplotlib.pyplot as plt
        for seed in range(1_200):
            np.random.default_rng(seed)
        plt.plot(np.random.default_rng().random(3)); plt.show()
        """
    )
    assert len(seen.of("plot")) == len(seen.of("random", seeded=False)) == 1


def test_pooled_predictions_of_whole_numbers_are_still_a_regression(watch):
    seen = watch(
        """
        from sklearn.model_selection import cross_val_predict
        from sklearn.neighbors import KNeighborsRegressor
        cross_val_predict(KNeighborsRegressor(1), [[0], [1], [2], [3]], [0, 0, 2, 2], cv=2)
        """
    )
    [validation] = seen.of("validation")
    assert (validation.metric, validation.candidates[0].scores) == ("mean_squared_error", [4])
