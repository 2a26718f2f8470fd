"""The programs that run students' code: what they have installed, and the variables that they are given."""

import json
import os
import site
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grader.errors import UserError
from grader.files import digest_of

PACKAGE = Path(__file__).resolve().parents[1]
PROBE = PACKAGE / "probe"
KERNEL = PACKAGE / "execution" / "kernel"

OLDEST_PYTHON = (3, 11)  # that the probe runs in

_NEEDED_TO_START = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT", "COMSPEC", "PATHEXT")
_THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")


@dataclass(frozen=True)
class Interpreters:
    """A course's own. Where it has none, work runs in the grader's Python and in this machine's R."""

    python: Path | None = None
    r_home: Path | None = None


def find_python(name: str, beside: Path) -> Path:
    """A course's own Python, named by its program, its environment's folder or its Jupyter kernel."""
    python = _python_named(name, beside)
    version = version_and_folders(python)[0].split()[0]
    if tuple(map(int, version.split(".")[:2])) < OLDEST_PYTHON:
        raise UserError(
            f"{python} is Python {version}, and students' work needs {'.'.join(map(str, OLDEST_PYTHON))} "
            "or later here. For older libraries, write `environment: {year: 2022}` in course.yaml "
            "in place of `python:`, and run `grade env`."
        )
    return python


def _python_named(name: str, beside: Path) -> Path:
    path = (beside / Path(name).expanduser()).absolute()
    for candidate in (path, path / "bin/python", path / "Scripts/python.exe", path / "python.exe"):
        if candidate.is_file():
            return candidate
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    with suppress(NoSuchKernel):
        kernel = KernelSpecManager().get_kernel_spec(name)
        if kernel.language.lower() == "python":
            program = Path(kernel.argv[0])
            return program if program.is_absolute() else Path(sys.executable)  # as Jupyter reads `python`
    raise UserError(
        f"{name} is not a Python program, an environment's folder or a Python kernel. "
        "Give a path such as .venv, or a name that `jupyter kernelspec list` shows."
    )


def variables(python: Path, home: Path, programs: Sequence[Path] = ()) -> dict[str, str]:
    """A kernel's whole environment. Of the grader's own, only what a program needs to start is passed on."""
    system_path = os.environ["PATH"] if sys.platform == "win32" else "/usr/local/bin:/usr/bin:/bin"
    return {
        **{name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ},
        **{f"{pool}_NUM_THREADS": "1" for pool in _THREAD_POOLS},  # submissions are what runs in parallel
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home)),
        "PATH": os.pathsep.join(map(str, [python.parent, *programs, system_path])),
        "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
        "LAB_GRADER_KERNEL": "1",  # a `grade check` that the work itself starts must not recurse
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # sets print in the same order every time
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }


def ask(python: Path, code: str, *arguments: str) -> str:
    """What `code` prints in that interpreter, which sees the same packages as a kernel would."""
    command = [str(python), "-c", f"import sys; del sys.path[0]\n{code}", *arguments]
    try:
        return subprocess.check_output(command, env=variables(python, Path.home()), text=True, timeout=60)
    except (OSError, subprocess.SubprocessError) as error:
        raise UserError(
            f"{python} does not run as Python. Name the python program of the course's environment, "
            "such as .venv/bin/python."
        ) from error


@cache
def version_and_folders(python: Path) -> tuple[str, list[str]]:
    """An interpreter's version, and where it keeps its packages."""
    if python == Path(sys.executable):
        return sys.version, [*site.getsitepackages(), site.getusersitepackages()]
    version, folders = json.loads(ask(python, "import json; print(json.dumps([sys.version, sys.path]))"))
    return version, folders


@cache
def python_fingerprint(python: Path) -> str:
    """Changes with the interpreter and with any package that is installed, upgraded or removed."""
    version, folders = version_and_folders(python)
    packages = {path.name for folder in folders for path in Path(folder).glob("*-info")}
    return json.dumps([version, sorted(packages), _source_digest(PROBE)])


@cache
def own_fingerprint() -> str:
    return _source_digest(PACKAGE / "execution")


def _source_digest(folder: Path) -> str:
    return digest_of(sorted(folder.rglob("*.py")))
