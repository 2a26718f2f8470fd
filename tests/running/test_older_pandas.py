"""Work whose saved outputs show an older pandas runs as it did there. Other work runs on pandas as it is."""

import json

import pytest

from grader.document.read import read_document
from grader.execution.jobs import job_for
from grader.execution.model import Limits
from grader.execution.runner import Runner

TABLE = """import numpy as np, pandas as pd
t = pd.DataFrame({"a": [1, 2, 3], "b": [0.5, None, 2], "c": ["x", "y", "y"]})
"""
OLDER = "Index(['a', 'b', 'c'], dtype='object')"
CHANGED = {
    "text": "assert t.c.dtype == 'object' and t.c.values.reshape(-1, 1).shape == (3, 1)",
    "in place": "t['b'].fillna(0, inplace=True); assert t.b[1] == 0",
    "by attribute": "t.c.replace({'x': 0, 'y': 1}, inplace=True); assert t.c.dtype == int",
    "chained": "t['a'][t.a > 1] = 0; t.b.loc[0] = 9; t['a'][0] += 4; assert (t.a.sum(), t.b[0]) == (5, 9)",
    "widened": "t.loc[0, 'a'] = 0.5; t.loc[1, 'b'] = 'none'; assert (t.a[0], t.b[1]) == (0.5, 'none')",
    "replace": "assert t.replace({'x': 0, 'y': 1}).c.dtype == int",
    "method": "assert t.fillna(method='ffill').b[1] == 0.5",
    "position": "assert (t.c.value_counts()[0], t.iloc[2][-1]) == (2, 'y')",
}
UNCHANGED = """
t[t.a > 1]['a'] = 0; t[['b']].fillna(0, inplace=True); t['b'].dropna(inplace=True)
t.index.rename('n', inplace=True)
assert t.a.tolist() == [1, 2, 3] and t.b.isna().sum() == 1 and t.index.name == 'n'
assert pd.Series([5, 6], [1, 0])[0] == 6
grid, parts = [[0]], {'t': t}
grid[0][0] = 1; parts['t']['d'] = 4; parts['t'].fillna(7, inplace=True)
assert grid == [[1]] and t.d[0] == 4 and t.b[1] == 7"""


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    def errors(code, saved, python="3.12.1"):
        outputs = [{"output_type": "stream", "name": "stdout", "text": saved}] if saved else []
        cell = {"cell_type": "code", "source": TABLE + code, "metadata": {}, "outputs": outputs}
        path = tmp_path_factory.mktemp("work") / "work.ipynb"
        metadata = {"language_info": {"name": "python", "version": python}}
        path.write_text(json.dumps({"nbformat": 4, "metadata": metadata, "cells": [cell]}))
        return runner.run(job_for(read_document(path), {}, {}, Limits())).cells[1].errors

    with Runner() as runner:
        yield errors


@pytest.mark.parametrize("code", CHANGED.values(), ids=CHANGED)
def test_older_work_gets_the_older_behaviour(errors, code):
    assert errors(code, OLDER) == ()
    assert errors(code, f"{OLDER}\nName: c, dtype: str")


def test_what_never_reached_the_table_still_does_not(errors):
    assert errors(UNCHANGED, OLDER) == ()


@pytest.mark.parametrize("saved", ["done", ""])
def test_code_that_relies_on_it_is_older_work(errors, saved):
    assert errors(CHANGED["text"], saved) == errors(CHANGED["in place"], saved) == ()
    assert errors(CHANGED["position"], saved)


def test_work_from_a_python_that_had_no_pandas_3_is_older_work(errors):
    assert errors(CHANGED["position"], "", python="3.10.4") == ()
