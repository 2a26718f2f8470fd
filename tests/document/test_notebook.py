import pytest

from grader.document.model import Output, Place


def code(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": list(outputs)}


def text(source):
    return {"cell_type": "markdown", "source": source}


def test_cells_are_counted_together_and_markup_is_dropped(read):
    cells = [
        text(["#Judul\n", "Nilai **RMSE** $R^2_{a_1}$\n", "`0,5`"]),
        code("x = 1"),
        text("**Kesimpulan**"),
    ]
    blocks = read("a.ipynb", {"cells": cells}).blocks
    assert [(block.kind, block.text, block.place) for block in blocks] == [
        ("heading", "Judul", Place("a.ipynb", 1)),
        ("prose", "Nilai RMSE $R^2_{a_1}$\n0,5", Place("a.ipynb", 1)),
        ("code", "x = 1", Place("a.ipynb", 2)),
        ("heading", "Kesimpulan", Place("a.ipynb", 3)),
    ]


def test_outputs(read):
    cell = code(
        "f()",
        {"output_type": "stream", "name": "stdout", "text": ["10%\r", "\x1b[1mMSE\x1b[0m: "]},
        {"output_type": "stream", "name": "stdout", "text": "2.5\n"},
        {"output_type": "stream", "name": "stderr", "text": "warned"},
        {"output_type": "display_data", "data": {"image/png": "AA\nBB\n", "text/plain": "<Figure>"}},
        {"output_type": "execute_result", "data": {"text/plain": "a", "text/html": "<b>a</b>"}},
        {"output_type": "error", "ename": "KeyError", "evalue": "'y'"},
    )
    assert read("a.ipynb", {"cells": [cell]}).code[0].outputs == (
        Output("text", "MSE: 2.5\n"),
        Output("stderr", "warned"),
        Output("image", image="data:image/png;base64,AABB"),
        Output("text", "a", "<b>a</b>"),
        Output("error", "KeyError: 'y'"),
    )


def test_version_3(read):
    cells = [
        {"cell_type": "heading", "level": 2, "source": ["Hasil"]},
        {"cell_type": "code", "input": ["1 + 1"], "outputs": [{"output_type": "pyout", "text": ["2"]}]},
    ]
    heading, cell = read("a.ipynb", {"worksheets": [{"cells": cells}]}).blocks
    assert (heading.level, cell.text, cell.outputs) == (2, "1 + 1", (Output("text", "2"),))


@pytest.mark.parametrize(
    ("kernel", "source", "language"),
    [
        (None, "library(gbm)\nx <- c(1, 2)", "r"),
        (None, "import numpy as np", "python"),
        ("ir", "summary(iris)", "r"),
        ("python3", "if x<-1: pass", "python"),
        ("python3", "library(gbm)\nx <- c(1)\ny <- d$y\ncat(y)", "r"),
        ("python3", "%load_ext rpy2.ipython\n%R x <- c(1); y <- c(d$y); cat(y)", "python"),
        ("python3", "", None),
    ],
)
def test_language(read, kernel, source, language):
    metadata = {"kernelspec": {"name": kernel}} if kernel else {}
    assert read("a.ipynb", {"cells": [code(source)], "metadata": metadata}).language == language


def test_code_quoted_in_a_text_cell_is_never_run(read):
    (block,) = read("a.ipynb", {"cells": [text("```python\nmodel.fit(x)\n```")]}).code
    assert not block.options.run
