"""The packages that code asks for, and which of them this machine lacks."""

import re
from collections.abc import Collection
from pathlib import Path

from grader.document.code import without_comments, without_text
from grader.document.model import CodeLanguage
from grader.execution.environment import ask

_PYTHON_IMPORT = re.compile(
    r"(?:^|;)[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+import\b|import[ \t]+([\w., \t]+))", re.M
)
_R_NAME = r"[A-Za-z][A-Za-z0-9.]*"
_R_LOAD = re.compile(
    rf"""\b(?:library|require|requireNamespace)\s*\(\s*(?:package\s*=\s*)?["']?({_R_NAME})"""
    rf"(?!.*character\.only)|\b({_R_NAME})::"
)
_R_SEVERAL = re.compile(r"\bp_load\s*\(([^()=]*)\)")
_R_DATA = re.compile(rf"""\bdata\s*\([^()]*\bpackage\s*=\s*["']({_R_NAME})""")
# The probe plays the self-check, Colab and JupyterLite.
_STOOD_IN_FOR = {"grader", "google", "js", "micropip", "piplite", "pyodide"}

_FIND_IN_PYTHON = """
from importlib.util import find_spec
print(*(name for name in sys.argv[1:] if name not in sys.modules and not find_spec(name)))
"""


def imported_by(code: str, language: CodeLanguage) -> set[str]:
    """Read line by line, since a cell need not parse."""
    if language == "r":  # where a name may be quoted
        code = without_comments(code)
        several = re.findall(_R_NAME, " ".join(_R_SEVERAL.findall(code)))
        single = (loaded or qualified for loaded, qualified in _R_LOAD.findall(code))
        return {*single, *several, *_R_DATA.findall(code)}
    code = without_text(code)
    listed = (item for one, several in _PYTHON_IMPORT.findall(code) for item in (one or several).split(","))
    names = {item.split()[0].partition(".")[0] for item in listed if item.strip()}
    return {name for name in names if name.isidentifier()} - _STOOD_IN_FOR


def missing_in_python(names: Collection[str], python: Path) -> list[str]:
    return ask(python, _FIND_IN_PYTHON, *sorted(names)).split()
