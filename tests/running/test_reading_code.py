"""Code that did not run is still read."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.document.model import Block, Document, Place
from grader.reading.program import Program, leaks

needs_r = pytest.mark.skipif(not shutil.which("R"), reason="R is not installed")
SPLIT = "train_test_split(X, y)"


def program(*cells, language="python"):
    blocks = (Block("code", text, Place(cell=number)) for number, text in enumerate(cells, 1))
    return Program(Document("work", "notebook", tuple(blocks), language))


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["print(a)", "b = [c for c in range(2)]; display(b, _)"], ["a"]),
        (["def f(n):\n    return n + a", "f(1)"], ["a"]),
        (["print(a)", "a = 1"], []),
        (["from numpy import *", "mean(1)"], []),
        (["%run helper.ipynb", "helper()"], []),
        (["files = !ls\n%time a = 1\n!echo \\\n  b\npip install x", "print(files, a)"], []),
        (["%%capture out\na = 1", "print(a, out)"], []),
        (["%%bash\nls $a"], []),
        (["a = (1,", "print(a)"], []),
        (["try:\n    a\nexcept NameError:\n    pass"], []),
    ],
)
def test_names_that_no_cell_defines(cells, names):
    assert [name for name, _ in program(*cells).undefined()] == names


@pytest.mark.parametrize(
    ("code", "is_leak"),
    [
        ("X = d[['a', 'label']]; y = d['label']", True),
        ("columns = ['a', 'label']; X = d[columns].values; y = d.label.values", True),
        ("X = d.drop(columns='id'); y = d['label']", True),
        ("X = d; y = d['label']", True),
        ("X = d.drop('label', axis=1); y = d['label']", False),
        ("X = d[['a']]; y = d['label']", False),
        ("y = d['label']; d.drop(columns='label', inplace=True); X = d", False),
        ("y = d['label']; d = d.drop(columns='label'); X = d", False),
        ("X = d.iloc[:, :-1]; y = d['label']", False),
        ("X = d.data; y = d.target", False),
    ],
)
def test_the_label_among_the_features(code, is_leak):
    found = leaks.labels_among_features(program("d = pd.read_csv('a.csv')", code, SPLIT))
    assert [label for _, label in found] == ["label"] * is_leak


@pytest.mark.parametrize(
    ("cells", "language", "cell"),
    [
        (["s = StandardScaler()", "X = s.fit_transform(d)", SPLIT], "python", [2]),
        (["X, y = SMOTE().fit_resample(d, y)", SPLIT], "python", [1]),
        (["y = LabelEncoder().fit_transform(d)", SPLIT], "python", []),
        ([f"a, b = {SPLIT}", "X = StandardScaler().fit_transform(a)", SPLIT], "python", []),
        pytest.param(["z <- scale(d)", "i <- sample(9, 5); a <- z[i, ]"], "r", [1], marks=needs_r),
        pytest.param(["i <- sample(9, 5); a <- d[i, ]", "z <- a %>% scale()"], "r", [], marks=needs_r),
    ],
)
def test_a_fit_before_the_split(cells, language, cell):
    assert [each.cell for each, _ in leaks.fits_before_split(program(*cells, language=language))] == cell


@needs_r
def test_r_is_parsed_by_r_and_never_evaluated(tmp_path):
    made = tmp_path / "made"
    read = program(f"file.create('{made}')\nlevels(d$a) <-\n  c('é', \"\\\"\")", "", "x <- (1,", language="r")
    assert [(each.lines, each.changes) for each in read.at(1)] == [(range(1, 2), set()), (range(2, 4), {"d"})]
    assert (list(read.unparsed), made.exists()) == ([3], False)


def test_without_r_its_calls_are_still_found(monkeypatch):
    monkeypatch.setattr("grader.reading.program.r_syntax.installation", lambda: None)
    (statement,) = program("fit <- rpart(y ~ ., d)  # not lm()", language="r").statements
    assert statement.called == {"rpart"}


PIECES = [*"()[]:,=.%!?\\'\n ", "x", "f(", "import ", "def ", "lambda", "%%time", "for x in ", "del ", "1"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=3))
def test_any_text_is_read_and_every_statement_lies_in_its_cell(cells):
    read = program(*cells)
    for statement in [*read.statements, *(each for _, each in read.undefined())]:
        assert statement.lines.stop <= cells[statement.cell - 1].count("\n") + 2


TREE = """import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier, plot_tree
from sklearn.model_selection import train_test_split
d = pd.read_csv("not_handed_in.csv")
a, b = train_test_split(d, test_size=0.3, stratify=d.Species)
tree = DecisionTreeClassifier(max_depth=3).fit(a.drop(columns="Species"), a.Species)
plot_tree(tree)"""


@pytest.mark.parametrize("run", [True, False])
def test_every_open_check_has_a_suggestion_from_the_code(notebook, run):
    graded = notebook(TREE, assignment="classification", run=run)
    answers = {check.id: graded.answer(check.id) for check in graded.result.checks if not check.manual}
    assert "?" not in answers.values()
    assert (answers["tree"], answers["split"], answers["knn"]) == ("met?", "met?", "lost?")
    assert not any(finding.certain for finding in graded.found("missing_configuration"))


@needs_r
@pytest.mark.parametrize(
    ("terms", "is_leak"),
    [("x + y", True), ("I(y / x)", True), ("x + L(y, 1:2)", False), ("dplyr::lag(y)", False)],
)
def test_the_past_of_the_response_is_an_honest_term_of_a_formula(terms, is_leak):
    found = leaks.labels_among_features(program(f"dynlm(y ~ {terms}, d)", language="r"))
    assert [label for _, label in found] == ["y"] * is_leak
