"""Installs Python's packages with uv, which takes its index from its own settings."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import distributions
from pathlib import Path

from uv import find_uv_bin

from grader.course.environment import Environment, name_and_versions
from grader.environments.built import Built, Contents
from grader.environments.choosing import UnsolvableError, as_many_as_possible
from grader.errors import UserError
from grader.execution.environment import OLDEST_PYTHON
from grader.execution.known_packages import known_packages
from grader.files import write_whole

# A campus proxy's certificate is in the system's store. The second is an older uv's name for the setting.
_CERTIFICATES = {"UV_SYSTEM_CERTS": "1", "UV_NATIVE_TLS": "1"}
_NO_SOLUTION = "No solution found"


def install(built: Built, contents: Contents, wishes: Environment) -> dict[str, str]:
    """Returns the well-known packages that could not be had, each with the reason."""
    known = known_packages("python")
    pins = dict(known.years[wishes.year]) if wishes.year else {}
    _create(built, wishes.python_version or pins.pop("python", None))
    named = [*wishes.packages, *wishes.from_source, *contents.added]
    overruled = {_normal(name_and_versions(requirement)[0]) for requirement in named}
    pinned = [f"{name}=={version}" for name, version in pins.items() if name not in {"python", *overruled}]
    buildable = [f"--no-binary={name_and_versions(each)[0]}" for each in wishes.from_source]
    options = ["--python", str(built.interpreter), "--only-binary=:all:", *buildable]
    lock = built.folder / "requirements.txt"
    preferred = lock.read_text(encoding="utf-8") if lock.exists() else _own_versions()

    def solve(optional: Sequence[str]) -> str:
        names = [name for name in [*known.base, *optional] if _normal(name) not in overruled]
        listed = [requirement for name in names for requirement in known.requirements[name]]
        return _resolve([*pinned, *named, *listed], preferred, options)

    versions, left_out = as_many_as_possible(contents.known, solve)
    built.begin()
    write_whole(lock, versions)
    # Compiled now, because a confined kernel cannot write bytecode and would compile at every import.
    _uv("pip", "sync", "--compile-bytecode", "--allow-empty-requirements", *options, "-", given=versions)
    return left_out


def _create(built: Built, version: str | None) -> None:
    """uv downloads a version of Python that this machine lacks."""
    if version and tuple(map(int, version.split(".")[:2])) < OLDEST_PYTHON:
        oldest = ".".join(map(str, OLDEST_PYTHON))
        raise UserError(f"`python_version` must be {oldest} or later. For older libraries, give a `year`.")
    if not built.interpreter.exists():
        own = f"{sys.version_info.major}.{sys.version_info.minor}"
        python = sys.executable if version in (None, own) else str(version)
        built.clear()
        _uv("venv", "--no-project", "--python", python, str(built.folder))


def _own_versions() -> str:
    """Kept where they can be, so that adding a package changes no other result."""
    pins = (f"{each.name}=={each.version}" for each in distributions())
    return "\n".join(pin for pin in pins if re.fullmatch(r"[\w.-]+==[\d.]+", pin))


def _resolve(requirements: list[str], preferred: str, options: list[str]) -> str:
    with tempfile.TemporaryDirectory(prefix="grade-") as folder:
        result = Path(folder, "requirements.txt")
        result.write_text(preferred, encoding="utf-8")  # uv keeps the versions that its output file has
        quietly = ["--no-header", "--no-annotate", "--output-file", str(result)]
        _uv("pip", "compile", *options, *quietly, "-", given="\n".join(requirements))
        return result.read_text(encoding="utf-8")


def _uv(*words: str, given: str = "") -> None:
    """In an empty folder, so that no file among students' work can be taken for uv's settings."""
    with tempfile.TemporaryDirectory(prefix="grade-") as empty:
        Path(empty, "uv.toml").touch()  # or it would look in the folders above
        done = subprocess.run(
            [find_uv_bin(), "--quiet", *words], input=given, capture_output=True, encoding="utf-8",
            errors="replace", cwd=empty, env=_CERTIFICATES | dict(os.environ),
        )  # fmt: skip
    if done.returncode:
        reason = " ".join(re.sub("[×╰─▶├│]", "", done.stderr).split())
        raise UnsolvableError(reason) if _NO_SOLUTION in reason else OSError(reason)


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
