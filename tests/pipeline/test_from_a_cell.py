"""The self-check called from the notebook that it checks, in a real Jupyter kernel."""

import os

import nbformat
import pytest
from nbclient import NotebookClient

import grader
from grader.document.read import read_document
from tests.builders.browser import chromium
from tests.builders.line_lab import FIT, RIGHT, WRONG, notebook

# Colab's own module, as far as the self-check uses it.
COLAB = """
import json, sys, types
colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules["google"] = types.ModuleType("google")
colab._message = types.SimpleNamespace(
    blocking_request=lambda kind, timeout_sec: {"get_ipynb": {"ipynb": json.load(open(%r))}}[kind]
)
"""


def in_jupyter(path):
    """Runs and saves a notebook, and returns the outputs of its last cell."""
    opened = nbformat.read(path, as_version=4)
    NotebookClient(opened, timeout=120).execute(env=os.environ | {"JPY_SESSION_NAME": str(path)})
    nbformat.write(opened, path)
    return opened.cells[-1].outputs


def test_the_result_is_shown_once_and_its_page_can_be_read_in_place(desk, kit):
    call = f"import grader\ngrader.check(assignment='line', kit={str(kit)!r})"
    work = notebook(desk / "tugas.ipynb", FIT, WRONG, call)
    (shown,) = in_jupyter(work)
    assert "5 earned, 5 lost" in shown.data["text/plain"]
    assert "as it was saved at" in shown.data["text/plain"]
    assert read_document(work).code[-1].outputs == ()  # the values that it quotes are not the student's
    with chromium() as browser:
        page = browser.new_page()
        (desk / "cell.html").write_text(f"<meta charset=utf-8>{shown.data['text/html']}")
        page.goto((desk / "cell.html").as_uri())
        page.get_by_text("Show the full page").click()
        page.frame_locator("iframe").locator("a.place[href]").first.click()
        assert "Test RMSE" in page.frame_locator("iframe").locator(":target").inner_text()


def test_the_command_works_from_a_cell_and_what_the_cell_printed_before_it_stays(desk, kit):
    work = notebook(
        desk / "tugas.ipynb", FIT, f"{RIGHT}\n!grade check tugas.ipynb --assignment line --kit {kit}"
    )
    assert "Every check passed" in "".join(output.text for output in in_jupyter(work))
    (kept,) = read_document(work).code[-1].outputs
    assert kept.text.startswith("Test RMSE") and len(kept.text.splitlines()) == 1


def test_in_colab_the_open_notebook_is_checked_with_the_data_in_the_working_folder(desk, kit, tmp_path):
    (desk / "nilai.csv").write_text("1")
    upload = "from google.colab import files\nassert list(files.upload().values()) == [b'1']"
    call = f"import grader\ngrader.check('tugas.ipynb', assignment='line', kit={str(kit)!r})"
    opened = notebook(tmp_path / "open.ipynb", upload, FIT, RIGHT, call)
    (shown,) = in_jupyter(notebook(tmp_path / "session.ipynb", COLAB % str(opened), call))
    assert shown.data["text/plain"].splitlines()[:2] == [
        "[grade check] tugas.ipynb (line)",
        "Every check passed: 10 of 10 points.",
    ]


@pytest.mark.parametrize("sandbox", [True, False])
def test_at_real_grading_the_call_does_nothing_and_costs_nothing(desk, kit, sandbox):
    calls = [
        "%pip install lab-grader\nimport grader\ngrader.check('tugas.ipynb')",
        "from grader import check as periksa\nr = periksa(lang='id')\nassert not r.failed\n"
        "print(f'{r.result.score:.1f}', r.summary, [c.id for c in r.result.checks])",
        "!grade check tugas.ipynb",
        "import sys\nsaid = !{sys.executable} -m grader check tugas.ipynb\nassert not said",
        "import subprocess\nsubprocess.run(['grade', 'check', 'tugas.ipynb'], check=True);",
    ]
    work = notebook(desk / "tugas.ipynb", FIT, *calls, RIGHT)
    (result,) = grader.grade(work, assignment="line", course=kit, sandbox=sandbox)
    assert (result.score, result.findings) == (10, [])


def test_started_in_a_roundabout_way_the_command_still_does_not_recurse(desk, kit):
    call = "import os; assert os.system('g=grade; $g check missing.ipynb') == 0"
    (result,) = grader.grade(
        notebook(desk / "tugas.ipynb", call), assignment="line", course=kit, sandbox=False
    )
    assert result.checks[0].status == "passed"


def test_outside_a_notebook_the_file_must_be_named(desk):
    with pytest.raises(grader.UserError, match="Name the file"):
        grader.check()
