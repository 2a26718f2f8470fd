import base64
import subprocess
import sys
import venv
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from grader.document.model import Block, ChunkOptions, Document, Place
from grader.errors import UserError
from grader.execution import launch
from grader.execution import runner as runner_module
from grader.execution.environment import find_python
from grader.execution.jobs import job_for
from grader.execution.model import CellRun, Limits
from grader.execution.outputs import cell_run
from grader.execution.runner import Runner
from grader.language import say

LAB = (
    "import numpy as np, pandas as pd, matplotlib.pyplot as plt\nnp.random.seed(1)",
    "table = pd.DataFrame(np.random.rand(70, 30)); table",
    "print(table.describe())",
    "plt.plot(table[0]); plt.title('a');",
    "plt.hist(table[1]); plt.show(); print('after'); _.shape",
    "%matplotlib inline\ntable.plot.scatter(0, 1)",
    "from sklearn.linear_model import Ridge\nRidge().fit(table[[0, 1]], table[2]).coef_",
    "from sklearn.ensemble import BaggingRegressor\nfrom sklearn.neural_network import MLPRegressor\n"
    "bag = BaggingRegressor(random_state=3).fit(table.values[:, 1:], table.values[:, 0])\n"
    "net = MLPRegressor(tol=1, random_state=np.int64(4)).fit(table[[1, 2]], table[0])\n"
    "bag.predict(table.values[:, 1:]), net.loss_curve_, net.get_params()",
    "from IPython.display import clear_output\nprint('gone'); clear_output(wait=True); print('kept')",
    "handle = display('old', display_id=True); handle.update('new')",
    "import pickle\nclass Own: pass\ntype(pickle.loads(pickle.dumps(Own()))), __name__, len(In)",
    "1 / 0",
    "input('name? ')",
    "import asyncio\nawait asyncio.sleep(0, 'awaited')",
)


def test_outputs_equal_a_stock_kernels(run, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in LAB])
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}).execute()
    result = run(*LAB)
    stock = [cell_run(cell.outputs).outputs for cell in notebook.cells]
    assert [cell.outputs for cell in result.cells.values()] == stock
    assert result.cells[4].outputs[0].image.startswith("data:image/png;base64,iVBOR")
    assert result.cells[12].error.name == "ZeroDivisionError"
    assert result.stops == ()


def test_nothing_passes_from_one_submission_to_the_next(run, shown):
    run("import json, os; json.mark = x = 1; os.environ['MARK'] = '1'; open('mark', 'w').close()")
    check = "import json, os; hasattr(json, 'mark'), 'x' in dir(), 'MARK' in os.environ, os.listdir()"
    assert shown(run(check)) == "(False, False, False, [])"


def test_unseeded_work_repeats_and_differs_between_students(run, shown):
    draw = "import numpy, random; numpy.random.rand(), random.random(), list({'a', 'b', 'c', 'd'})"
    assert shown(run(draw)) == shown(run(draw)) != shown(run(draw + " # another student"))


def test_a_courses_adapter_is_loaded_before_the_first_cell(runner, job, shown, tmp_path):
    (tmp_path / "own.py").write_text("import json; json.adapted = True")
    work = replace(job("import json; json.adapted"), adapters={"own.py": tmp_path / "own.py"})
    assert shown(runner.run(work)) == "True"


def test_blank_cells_and_exit_do_not_end_the_run(run, shown):
    result = run(" \n", "exit()", "import time; time.sleep(0.2)", "2")
    assert (result.cells[1], shown(result, 4), result.stops) == (CellRun(), "2", ())


def test_code_in_a_subfolder_finds_its_files_and_the_course_data(runner, shown, tmp_path):
    for name, text in {"own": "own", "course": "course", "helper": "VALUE = 'helper'"}.items():
        (tmp_path / name).write_text(text)
    source = (
        "import helper; print(*(open(n).read() for n in ('../data/x.csv', 'a.csv', 'b.csv')), helper.VALUE)"
    )
    blocks = (
        Block("code", "1 / 0", Place(cell=1), options=ChunkOptions(run=False)),
        Block("code", source, Place(cell=2)),
    )
    own, course = tmp_path / "own", tmp_path / "course"
    files = {"data/x.csv": own, "code/a.csv": own, "code/helper.py": tmp_path / "helper", "code/n.ipynb": own}
    document = Document("code/n.ipynb", "notebook", blocks, "python")
    result = runner.run(job_for(document, files, {"a.csv": course, "b.csv": course}, Limits()))
    assert (list(result.cells), shown(result, 2)) == ([2], "own own course helper")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("!echo one | tr o O", "One"),
        ("lines = !echo one\nlines", "['one']"),
        ("import os; os.mkdir('a')\n%cd -q a\nos.path.basename(os.getcwd())", "'a'"),
        ("import shutil; open('a', 'w').close(); shutil.copy2('a', 'b')", "'b'"),
        ("import tempfile; tempfile.TemporaryFile().write(b'abc')", "3"),
        ("from multiprocessing.pool import ThreadPool; ThreadPool(2).map(abs, [-1])", "[1]"),
        ("from multiprocessing import Pool; Pool(2).map(abs, [-1])", "[1]"),
        ("from joblib import Parallel, delayed; Parallel(n_jobs=-1)([delayed(abs)(-1)] * 2)", "[1, 1]"),
        ("print('10%', end='\\r'); print('\\x1b[31m100%\\x1b[0m')", "100%"),
    ],
)
def test_ordinary_work_is_not_hindered(run, shown, source, expected):
    assert shown(run(source)) == expected


def test_where_there_is_no_confinement_nothing_runs_unless_asked(monkeypatch, job, shown):
    monkeypatch.setattr(runner_module, "why_unconfinable", lambda: say("execution.not_linux"))
    monkeypatch.setattr(launch, "launcher_for", lambda python, _: launch.OrdinaryLauncher(python))
    with Runner() as runner:
        assert runner.run(job("1")).unavailable == say("execution.not_linux")
    with Runner(confine=False) as runner:
        result = runner.run(job("1 + 1", "while True: pass", seconds=0.2))
    assert (shown(result), result.confined, result.stops[0].reason) == ("2", False, "timeout")


def test_it_imports_without_posix_modules():
    code = (
        "import sys, psutil, asyncio, subprocess, zmq.asyncio, nbclient\n"
        "sys.modules.update(dict.fromkeys(['resource', 'fcntl', 'pwd', 'termios'])); sys.platform = 'win32'\n"
        "from grader.execution import runner, driver, confinement; print(confinement.why_unconfinable().key)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "execution.not_linux"


def test_a_course_python_without_ipykernel_is_named_as_the_cause(tmp_path, job):
    venv.create(tmp_path / "env", symlinks=True)
    with Runner(python=find_python("env", tmp_path)) as runner:
        reason = runner.run(job("1")).unavailable
    assert reason.key == "execution.no_kernel"
    assert "No module named" in reason.values["reason"]


def test_a_course_python_is_found_by_its_kernels_name(tmp_path):
    assert find_python("python3", tmp_path).parent == Path(sys.executable).parent
    with pytest.raises(UserError, match="kernelspec list"):
        find_python("no-such-kernel", tmp_path)


def test_a_picture_has_the_edges_that_matplotlib_would_give_it(run, shown):
    result = run(
        "import io, matplotlib.pyplot as plt\n"
        "plt.plot([1, 2], label='to the right'); plt.legend(bbox_to_anchor=(1.6, 1)); plt.title('a\\nb')\n"
        "figure = plt.gcf()",
        "file = io.BytesIO(); figure.savefig(file, bbox_inches='tight'); print(file.getvalue()[16:24].hex())",
    )
    picture = base64.b64decode(result.cells[1].outputs[0].image.partition(",")[2])
    assert picture[16:24].hex() == shown(result, 2)  # the width and the height
