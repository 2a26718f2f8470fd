"""A small course, and notebooks that answer it."""

import subprocess
import sys

import nbformat

RUBRIC = """
checks:
  - {id: runs, runs: true, points: 2}
  - {id: model, fit: {model: linear}, points: 3}
  - {id: error, show: {metrics: rmse, rows: test}, hint: See the second lecture., points: 5}
"""
FIT = """
import numpy as np
from sklearn.linear_model import LinearRegression
rng = np.random.default_rng(1)
x = rng.uniform(size=(60, 1))
y = 3 * x[:, 0] + rng.normal(scale=2, size=60)
model = LinearRegression().fit(x[:40], y[:40])
mse = np.mean((y[40:] - model.predict(x[40:])) ** 2)
"""
RIGHT, WRONG = (f"print(f'Test RMSE: {{{value}:.5f}}')" for value in ("mse ** 0.5", "mse ** 0.25"))


def make_course(folder, rubric=RUBRIC):
    (folder / "rubrics").mkdir(parents=True)
    (folder / "rubrics" / "line.yaml").write_text(rubric)
    return folder


def notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c.strip()) for c in cells]), path
    )
    return path


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "grader", *map(str, arguments)], capture_output=True, text=True, **options
    )
