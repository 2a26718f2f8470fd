import json

from grader.files import BUNDLED_COURSE
from grader.pipeline.options import Options
from grader.pipeline.whole_class import grade_class

DRAW = "import numpy as np\nprint('MSE', np.random.rand() * 9, 'MAE', np.random.rand() * 9)"
LOG = "!echo data.csv\nprint('Length:', 23)"


def notebook(*cells):
    made = [
        {"cell_type": "code", "source": source, "metadata": {}, "execution_count": 1}
        | {"outputs": [{"output_type": "stream", "name": "stdout", "text": text}]}
        for source, text in cells
    ]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": made})


def test_shared_results_of_chance_make_a_pair_and_a_shared_log_does_not(tmp_path):
    log = LOG, "Length: 23101, speed 7.3164, time 12.0871"
    works = {
        "ani": [(DRAW, "MSE 1.23457 MAE 2.34568"), log],
        "budi": [(DRAW, "MSE 3.45679 MAE 4.56781"), log],
        "citra": [(DRAW, "MSE 5.67893 MAE 6.78914")],
        "dewi": [(DRAW, "MSE 5.67893 MAE 6.78914")],
    }
    (tmp_path / "class").mkdir()
    for name, cells in works.items():
        (tmp_path / f"class/{name}.ipynb").write_text(notebook(*cells))
    grade_class(tmp_path / "class", tmp_path / "out", Options(BUNDLED_COURSE, "general"), jobs=1)
    overview = (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert overview.count("results of unseeded work") == 1
    assert "5.67893" in overview
