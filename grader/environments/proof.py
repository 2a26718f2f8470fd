"""Proves an interpreter by running a small notebook with a plot in it."""

from grader.document.model import CodeLanguage
from grader.execution.model import Job, Run
from grader.execution.runner import Runner
from grader.language import Message, say

# The first cell says the versions, and the second writes a file, reads it and draws.
_NOTEBOOKS: dict[CodeLanguage, dict[int, str]] = {
    "python": {
        1: "import platform, pandas as pd, sklearn\n"
        "print(f'Python {platform.python_version()}, pandas {pd.__version__}, "
        "scikit-learn {sklearn.__version__}')",
        2: "from sklearn.linear_model import LinearRegression\n"
        "pd.DataFrame({'x': [1, 2, 3], 'y': [2, 4, 7]}).to_csv('points.csv')\n"
        "points = pd.read_csv('points.csv')\n"
        "LinearRegression().fit(points[['x']], points.y)\n"
        "points.plot.scatter('x', 'y', title='Points');",
    },
    "r": {
        1: "cat(R.version.string)",
        2: "write.csv(cars, 'cars.csv')\n"
        "plot(dist ~ speed, read.csv('cars.csv'), main = 'Cars')\n"
        "abline(lm(dist ~ speed, cars))",
    },
}


def trial_run(runner: Runner, language: CodeLanguage) -> Run:
    return runner.run(Job(language, _NOTEBOOKS[language]))


def fault_in(run: Run) -> Message | None:
    """Why the trial run shows that the interpreter cannot be used, if it does."""
    if run.unavailable:
        return run.unavailable
    if error := next((cell.error for cell in run.cells.values() if cell.error), None):
        key = "doctor.refused" if error.name == "PermissionError" else "doctor.error"
        return say(key, error=f"{error.name}: {error.text}")
    if run.stops or not any(output.image for output in run.cells[2].outputs):
        return say("doctor.no_plot")
    return None


def printed(run: Run) -> str:
    outputs = run.cells[1].outputs if run.cells else ()
    return "".join(output.text for output in outputs if output.kind == "text").strip()
