"""A notebook prints the same with the probe as on a stock kernel."""

import re
import textwrap

import nbformat
from nbclient import NotebookClient

CELLS = [
    """
    import copy, inspect, pickle, random, traceback, warnings
    import numpy as np, pandas as pd, sklearn
    from sklearn.datasets import load_iris
    from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import make_scorer, precision_score, r2_score
    from sklearn.model_selection import GridSearchCV, train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC
    X, y = load_iris(return_X_y=True)
    """,
    """
    np.random.seed(1); random.seed(2)
    a, b = train_test_split(X)
    forest = RandomForestClassifier(5, n_jobs=2).fit(X, y)
    print(a[0], forest, forest.feature_importances_, sorted(vars(forest)))
    print(np.random.rand(), random.random(), np.random.default_rng(3).random(), random.Random(4).random())
    print(type(np.random.RandomState(5)), pd.Series(y).sample(3).tolist())
    """,
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        LogisticRegression(max_iter=1).fit(X, y)
        precision_score([0, 1], [0, 0])
        np.polyfit([1, 1, 1], [1, 2, 3], 2)
        pd.read_csv(__import__("io").StringIO("a;;b\\n1;;2"), sep=";;")
    for each in caught:
        print(each.category.__name__, each.filename.rpartition("/")[2], each.lineno, each.message)
    """,
    """
    def broken(model):
        for k in range(2):
            return model.fit(X, y[:5])
    for attempt in (lambda: broken(make_pipeline(SVC())), lambda: open("absent"), lambda: r2_score(1)):
        try:
            attempt()
        except Exception as error:
            print(error, [(at.name, at.lineno) for at in traceback.extract_tb(error.__traceback__)])
    """,
    """
    for function in (SVC.fit, SVC().predict, r2_score, train_test_split, pd.read_csv, np.polyfit, broken):
        print(function.__name__, list(inspect.signature(function).parameters), len(function.__doc__ or ""))
    print(hasattr(make_pipeline(StandardScaler()), "predict"), inspect.getsource(broken))
    print(SVC().get_metadata_routing(), inspect.isgeneratorfunction(GradientBoostingRegressor.fit))
    """,
    """
    search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), {"svc__C": [1, 2]}, scoring="r2").fit(X, y)
    again = pickle.loads(pickle.dumps(search))
    print(again.score(X, y), b"probe" in pickle.dumps(search))
    print(pickle.loads(pickle.dumps(r2_score)) is r2_score)
    stages = GradientBoostingRegressor(n_estimators=3).fit(X, y).staged_predict(X[:2])
    print(next(stages), list(stages), StandardScaler().set_output(transform="pandas").fit_transform(X).shape)
    """,
    '''
    class Noisy:
        """Says when it is touched."""
        __private = 1
        def __getattr__(self, name): print("touched", name); raise AttributeError(name)
        def __len__(self): print("measured"); return 1
        def __iter__(self): print("walked"); return iter([1])
        def get(self): return self.__private
    def counted():
        for n in range(3):
            yield n
        return "done"
    def only_words():
        "A docstring."
    noisy, pending = Noisy(), counted()
    mixed = [noisy, pending, {"a": noisy}]
    for n in range(5):
        if n == 1: continue
        if n == 3: break
    else:
        print("never")
    print(noisy.get(), list(pending), n, only_words(), only_words.__doc__)
    ''',
    """
    import statsmodels.formula.api as smf
    def fitted(frame):
        power = 2
        return smf.ols("b ~ I(a ** power)", frame).fit()
    print(fitted(pd.DataFrame({"a": X[:, 0], "b": X[:, 1]})).params.round(6).tolist())
    """,
    """
    from sklearn.compose import make_column_transformer
    from sklearn.feature_selection import SelectKBest
    from sklearn.model_selection import train_test_split
    from sklearn.utils import resample
    gaps = pd.DataFrame({"a": [1, None, 3, 4, 5, 6], "b": [2, 3, 5, 7, 11, 13]}, index=list("uvwxyz"))
    gaps["a"].fillna(gaps["a"].median(), inplace=True)
    print(gaps.mean(), train_test_split(gaps, random_state=1), resample(gaps, random_state=1))
    def picked(frame): print("picked"); return ["b"]
    print(make_column_transformer((StandardScaler(), picked)).fit_transform(gaps))
    print(SelectKBest(k=0).fit(X, y > y.mean()).get_support().sum())
    """,
    "print(sorted(name for name in globals() if not name.startswith('_')))",
]


def plain(text):
    return re.sub(r"\S*\d{6,}\.py|0x[0-9a-f]+", "", text).strip()


def test_outputs_are_those_of_a_stock_kernel(watch, tmp_path):
    cells = [nbformat.v4.new_code_cell(textwrap.dedent(cell).strip()) for cell in CELLS]
    stock = nbformat.v4.new_notebook(cells=cells)
    NotebookClient(stock, resources={"metadata": {"path": tmp_path}}).execute()
    watched = watch(*CELLS, clean=False)
    assert not watched.errors
    assert len(watched.of("fit")) >= 5
    for number, cell in enumerate(stock.cells, 1):
        assert plain(watched.text(number)) == plain("".join(output.text for output in cell.outputs))
