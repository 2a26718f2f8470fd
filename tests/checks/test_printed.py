import pytest

from grader.checks.printed import printed_remarks
from grader.document.model import Block, Document, Output, Place
from grader.language import LANGUAGES, Translator
from grader.reading.printed import read_printed
from grader.reading.vocabulary import load_vocabulary


def remarks(code, output="", language="r"):
    block = Block("code", code, Place(cell=1), outputs=(Output("text", output),))
    document = Document("a", "notebook", (block,), language)
    findings = printed_remarks(document, read_printed(document, load_vocabulary()))
    assert all(Translator(language)(each.message) for each in findings for language in LANGUAGES)
    return [each.kind for each in findings]


def column(name, values):
    return f"  Aktual {name:>9}\n" + "\n".join(
        f"{n}   {n}.25 {value:>9}" for n, value in enumerate(values, 1)
    )


@pytest.mark.parametrize(
    ("language", "code", "is_unseeded"),
    [
        ("r", "x <- runif(9)\nset.seed(1)", True),
        ("r", "# set.seed(1)\ni <- sample(9)", True),
        ("r", "set.seed(1); x <- runif(9)", False),
        ("r", 'cat("sample(9)")', False),
        ("r", "f <- function() {\n  sample(9)\n}\nset.seed(1)\nf()", False),
        ("python", "a, b = train_test_split(X)\nKMeans(random_state=1)", True),
        ("python", "a, b = train_test_split(f(X),\n    random_state=1)", False),
        ("python", "KMeans(n_clusters=3, init=start, n_init=1)", False),
        ("python", "KMeans(n_clusters=3, init='random')", True),
        ("r", "kmeans(x, centers = x[c(1, 60, 120), ])", False),
        ("r", "kmeans(x, centers = k, nstart = 25)", True),
        ("python", "rng = np.random.default_rng()", True),
        ("python", "rng = np.random.default_rng(1)\nrng.normal()", False),
        ("python", "def f():\n    return np.random.rand()\nnp.random.seed(1)", False),
    ],
)
def test_draws_before_any_seed(language, code, is_unseeded):
    assert remarks(code, language=language) == ["not_reproducible"] * is_unseeded


@pytest.mark.parametrize(
    ("code", "output", "kind"),
    [
        ("d", column("Prediksi", ["14.523"] * 6), "degenerate_model"),
        ("d", column("Prediksi", ["14.523"] * 5 + ["9.1"]), None),
        ("d", column("Prediksi", ["1"] * 6), None),
        ("d", column("Bobot", ["14.523"] * 6), None),
        ("d", "R2 test: -0.05", "degenerate_model"),
        ("f(n.trees = 1000)", "Jumlah iterasi optimal: 990", "optimum_at_search_limit"),
        ("f(n.trees = 1000)", "Jumlah iterasi optimal: 989", None),
        ("f(n.trees = 1000)", "Jumlah pohon: 1000", None),
        ("f(nbagg = c(25, 50, 100))", "Jumlah pohon terbaik: 100", None),
        ("d", column("shrinkage", ["0.0", "0.1"]), "rounding_hides_values"),
        ("d", column("shrinkage", ["0.01", "0.10"]), None),
        ("kable(d, digits = 0)", column("Akurasi", ["1", "1"]), "rounding_hides_values"),
        ("d", column("Akurasi", ["1", "1"]), None),
    ],
)
def test_remarks_from_outputs(code, output, kind):
    assert remarks(code, output) == ([kind] if kind else [])
