"""What `.ci/windows` runs in Windows' Python, in a folder that holds `submissions/` and `tutorial/`."""

import json
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

GRADE = [sys.executable, "-m", "grader"]
NOTEBOOK = "submissions/regression/contoh-ani.ipynb"


def grade(*words: str, cwd: str = ".") -> str:
    done = subprocess.run(
        [*GRADE, *words], cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, f"grade {' '.join(words)}\n{done.stdout}{done.stderr}"
    return done.stdout


def results(out: str) -> list[dict]:
    return json.loads(Path(out, "results.json").read_bytes())["submissions"]


def a_correct_notebook_passes_its_self_check() -> None:
    summary = grade("check", "submissions/classification/contoh-ani.ipynb")
    assert "No seed set" not in summary, summary
    assert "saved outputs" not in summary, summary


def doctor_draws_a_plot() -> None:
    report = grade("doctor")
    assert "drew a plot" in report and "WSL2" in report, report


def a_rubric_is_drafted_from_the_instructors_solution() -> None:
    Path("course").mkdir()
    grade("new", "lab", "--from", "../tutorial/solution.py", cwd="course")
    assert Path("course/rubrics/lab.yaml").is_file()


def a_class_is_graded_from_its_saved_outputs() -> None:
    shutil.make_archive("class", "zip", "submissions/regression")
    grade("class.zip", "--no-run", "--assignment", "regression", "--jobs", "2")
    assert [bool(each["checks"]) for each in results("feedback")] == [True] * 3


def trusted_code_runs_without_the_sandbox() -> None:
    grade(NOTEBOOK, "--no-sandbox", "--assignment", "regression", "--out", "trusted")
    (result,) = results("trusted")
    undecided = [check for check in result["checks"] if check["status"] != "passed" and not check["manual"]]
    assert not undecided, undecided


def the_review_page_is_served() -> None:
    command = [*GRADE, "review", "--no-browser"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for line in server.stdout for word in line.split() if "://" in word)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"<html" in direct.open(address, timeout=60).read()
        finally:
            server.kill()


def grades_are_exported() -> None:
    grade("export")
    assert list(Path("feedback/export").glob("*.xlsx"))


TRIALS = (
    a_correct_notebook_passes_its_self_check,
    doctor_draws_a_plot,
    a_rubric_is_drafted_from_the_instructors_solution,
    a_class_is_graded_from_its_saved_outputs,
    trusted_code_runs_without_the_sandbox,
    the_review_page_is_served,
    grades_are_exported,
)


def main() -> int:
    failed = 0
    for trial in TRIALS:
        try:
            trial()
            print(f"ok      {trial.__name__}", flush=True)
        except Exception as error:
            failed += 1
            print(f"FAILED  {trial.__name__}: {type(error).__name__}: {error}", flush=True)
    print(f"{len(TRIALS) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
