"""`grade doctor`: what this machine can run, and which packages a class lacks."""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from grader.document.model import CodeLanguage

_USUAL_IN_PYTHON = ("numpy", "pandas", "scipy", "sklearn", "matplotlib", "seaborn", "statsmodels", "mlxtend")
_PIP_NAMES = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "imblearn": "imbalanced-learn",
    "cv2": "opencv-python-headless",
    "PIL": "pillow",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
}
_SAYS_ITS_VERSION: dict[CodeLanguage, str] = {
    "python": "import platform; print('Python', platform.python_version())",
    "r": "cat(R.version.string)",
}
_TITLES: dict[CodeLanguage, str] = {"python": "Python", "r": "R"}

Users = dict[str, list[str]]  # the submissions that load each package


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", type=Path, help="a class's folder or zip, or one file")
    parser.add_argument("--python", help="another Python: its program, its environment or its kernel's name")


def run(arguments: argparse.Namespace) -> int:
    from grader.execution.confinement import why_unconfinable
    from grader.language import Translator

    python = _python(arguments.python)
    users = _packages_used(arguments.path) if arguments.path else {}
    reason = why_unconfinable()
    _row("Sandbox", f"no. {Translator('en')(reason)}" if reason else "yes: students' code runs confined")
    for language in _TITLES:
        _row(_TITLES[language], _try_kernel(language, python, confine=not reason))
    _report_python(users.get("python", {}), python)
    _report_r(users.get("r", {}))
    return 0


def _python(named: str | None) -> Path:
    from grader.course.folder import find_course
    from grader.course.settings import load_settings
    from grader.execution.environment import find_python

    name = named or load_settings(find_course()).python
    return find_python(name, Path.cwd()) if name else Path(sys.executable)


def _row(title: str, text: str) -> None:
    print(f"{title:<17}{text}")


def _try_kernel(language: CodeLanguage, python: Path, confine: bool) -> str:
    from grader.execution.model import Job
    from grader.execution.runner import Runner
    from grader.language import Translator

    with Runner(confine=confine, python=python) as runner:
        result = runner.run(Job(language, {1: _SAYS_ITS_VERSION[language]}))
    if result.unavailable:
        return f"no. {Translator('en')(result.unavailable)}"
    if result.stops or result.cells[1].error:
        return "no. Its kernel starts, but cannot run a cell."
    return "yes: " + "".join(output.text for output in result.cells[1].outputs).strip()


def _packages_used(path: Path) -> dict[CodeLanguage, Users]:
    from grader.course.folder import find_course
    from grader.document.model import UnreadableError
    from grader.document.read import read_document
    from grader.execution.jobs import job_for
    from grader.execution.model import Limits
    from grader.execution.packages import imported_by
    from grader.intake.collect import collect

    users: dict[CodeLanguage, Users] = {language: defaultdict(list) for language in _TITLES}
    assignments = [rubric.stem for rubric in find_course().glob("rubrics/*.yaml")]
    with tempfile.TemporaryDirectory() as unpacked:
        for submission in collect(path, assignments, Path(unpacked)).submissions:
            if not submission.code:
                continue
            try:
                document = read_document(submission.files[submission.code], submission.code)
            except UnreadableError:
                continue  # `grade` says why
            job = job_for(document, submission.files, {}, Limits())
            own = {
                part.removesuffix(".py")
                for name in job.files
                if name.endswith(".py")
                for part in name.split("/")
            }
            for package in imported_by("\n".join(job.cells.values()), job.language) - own:
                users[job.language][package].append(submission.source)
    return users


def _report_python(users: Users, python: Path) -> None:
    from grader.execution.packages import missing_in_python

    missing = missing_in_python({*users, *_USUAL_IN_PYTHON}, python)
    names = " ".join(_PIP_NAMES.get(name, name) for name in missing)
    _report("Python packages", missing, users, f"{python} -m pip install {names}")


def _report_r(users: Users) -> None:
    from grader.execution.packages import missing_in_r

    if users:
        missing = missing_in_r(users)
        names = ", ".join(f"'{name}'" for name in missing)
        _report("R packages", missing, users, f'Rscript -e "install.packages(c({names}))"')


def _report(title: str, missing: list[str], users: Users, command: str) -> None:
    _row(title, f"{len(missing)} missing" if missing else "none missing")
    for name in missing:
        first, *others = users.get(name) or ["most classes"]
        _row("", f"{name}: used by {first}" + (f" and {len(others)} more" if others else ""))
    if missing:
        _row("", "The names are as students typed them. Install those that you know:")
        _row("", command)
