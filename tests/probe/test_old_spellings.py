"""An old spelling gives what it gave in the library that had it."""

import pytest

TABLE = """import numpy as np, pandas as pd
t = pd.DataFrame({"a": [1, 2], "b": [0.5, None], "c": ["x", "y"]})
"""
SPELLINGS = {
    "append": """
row = t.append({"a": 3, "c": "z"}, ignore_index=True)
assert row.a.tolist() == [1, 2, 3] and row.a.dtype == int and len(t) == 2
assert t.append([t, t]).index.tolist() == [0, 1] * 3
assert t.append(t.loc[1]).index.tolist() == [0, 1, 1]
assert pd.DataFrame(columns=["k"]).append({"k": 0.5}, ignore_index=True).k.dtype == float
assert t.a.append(t.a, ignore_index=True).to_dict() == {0: 1, 1: 2, 2: 1, 3: 2}""",
    "columns of text": """
assert t.mean().to_dict() == {"a": 1.5, "b": 0.5}
assert list(t.median().index) == list(t.std().index) == ["a", "b"]
assert list(t.groupby("a").mean()) == ["b"] and list(t.drop("c", 1)) == ["a", "b"]""",
    "iteritems": "assert [name for name, _ in t.iteritems()] == ['a', 'b', 'c']",
    "new axis": "assert t.a[:, None].tolist() == [[1], [2]]",
    "numpy": "assert np.float is float and np.int is int and np.isnan(np.NaN)",
    "modules": """
from sklearn.externals.six import StringIO
from sklearn.externals import joblib
assert StringIO("a").read() == "a" and joblib.__name__ == "joblib" """,
    "feature names": """
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures
assert TfidfVectorizer().fit(["bb aa"]).get_feature_names() == ["aa", "bb"]
assert list(OneHotEncoder().fit(t[["c"]]).get_feature_names()) == ["x0_x", "x0_y"]
assert PolynomialFeatures().fit(t[["a"]]).get_feature_names(["k"]) == ["1", "k", "k^2"]""",
    "arguments without names": """
from sklearn.feature_selection import RFE, SelectKBest, f_regression
from sklearn.linear_model import Ridge
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import KFold
assert RFE(Ridge(), 2).fit(np.eye(4), [1, 2, 3, 5]).n_features_ == 2 and SelectKBest(f_regression, 3).k == 3
assert confusion_matrix([0, 1, 1], [0, 1, 1], [1, 0]).tolist() == [[2, 0], [0, 1]]
assert KFold(3, True, 7).random_state == 7""",
    "dropped arguments": """
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LinearRegression
assert clone(AdaBoostClassifier(algorithm="SAMME", n_estimators=3)).n_estimators == 3
assert LinearRegression(normalize=False).fit(t[["a"]], 2 * t.a).coef_.round(6) == [2]""",
    "seaborn": """
import seaborn as sns
assert sns.scatterplot(t.a, t.a * 2).collections[0].get_offsets().tolist() == [[1, 2], [2, 4]]
assert sns.catplot("c", data=t, kind="count").ax.get_xlabel() == "c" """,
    "style": """
import matplotlib.pyplot as plt
plt.style.use("seaborn-whitegrid")
assert plt.rcParams["axes.grid"]""",
}
PLOTLY_WITHOUT_KALEIDO = """
def show(figure, renderer=None):
    raise ValueError("Image export requires the Kaleido package" if renderer == "png" else "Invalid renderer")
"""


@pytest.mark.parametrize("kind", SPELLINGS)
def test_an_old_spelling_works_and_is_noted(watch, kind):
    assert watch(TABLE, SPELLINGS[kind]).of("accommodation", kind="old_api")


def test_what_never_worked_still_fails(watch):
    slips = ["t.append({'a': 3})", "t.a.append(3)", "np.flaot", "t.a[:, 0]"]
    assert len(watch(TABLE, *slips, clean=False).errors) == len(slips)


def test_libraries_do_not_see_the_old_spellings(watch):
    asking = "hasattr(t, 'append'), hasattr(np, 'float')"
    seen = watch(TABLE, f"print(eval({asking!r}, dict(t=t, np=np)))")
    assert seen.text(2) == "(False, False)"


def test_a_picture_that_needs_kaleido_is_skipped(watch):
    files = {"plotly/__init__.py": "", "plotly/io/_renderers.py": PLOTLY_WITHOUT_KALEIDO}
    seen = watch(
        "import plotly.io._renderers as io\nio.show({}, 'png')",
        "io.show({}, 'pgn')",
        files=files,
        clean=False,
    )
    assert list(seen.errors) == [2] and seen.of("accommodation", kind="viewer")
