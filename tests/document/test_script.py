import pytest

R_STATEMENTS = [
    "x <- c(1,\n       2)  # (",
    'y <- "a ( #\nb"',
    "d %>%\n\n  head()",
    "f <- function(a)\n  a + 1",
    "if (x) {\n  1\n} else {\n  2\n}",
    "for (i in seq(3))\n  f(i)",
    "plot(x)\nfit <- lm(y ~ x)\nabline(fit)",
    "hist(x)",
    'cat("=== kNN ===\\n")\nprint(a)\nprint(b)',
]
PYTHON_STATEMENTS = [
    "from sklearn.metrics import RocCurveDisplay",
    "@cache\ndef f():\n    x = 1\n\n    return x",
    "a = 1; b = 2",
    "try:\n    f()\nexcept KeyError:\n    pass",
    "plt.figure()\ny = f()\nplt.plot(y)\nplt.show()",
    "df.head()",
]


@pytest.mark.parametrize(
    ("name", "cells"),
    [("a.R", R_STATEMENTS), ("a.py", PYTHON_STATEMENTS), ("a.py", [*PYTHON_STATEMENTS, "print 'old'"])],
)
def test_each_statement_or_figure_is_a_cell(read, name, cells):
    assert [block.text for block in read(name, "\n".join(cells)).code] == cells


def test_marked_cells_and_their_markdown(read):
    source = "# %%\na = 1\nb = 2\n# %% [markdown]\n# ## Kesimpulan\n# Baik.\n# %%\nprint(a)\n"
    assert [(b.kind, b.text, b.place.line) for b in read("a.py", source).blocks] == [
        ("code", "a = 1\nb = 2", 2),
        ("heading", "Kesimpulan", 5),
        ("prose", "Baik.", 6),
        ("code", "print(a)", 8),
    ]


def test_comments_are_prose_but_disabled_code_is_not(read):
    blocks = read("a.R", "# Model akhir ----\n# m <- knn(k = 3)\nm <- 1\n# Akurasi 0,93.").blocks
    assert [(b.kind, b.text) for b in blocks] == [
        ("heading", "Model akhir"),
        ("code", "m <- 1"),
        ("prose", "Akurasi 0,93."),
    ]


def test_colab_exports_text_cells_as_strings(read):
    blocks = read("a.py", '!pip install x\n"""# Kesimpulan\n\nBaik.\n"""').blocks
    assert [(b.kind, b.text) for b in blocks] == [
        ("code", "!pip install x"),
        ("heading", "Kesimpulan"),
        ("prose", "Baik."),
    ]
