"""The files that a piece of code names."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from grader.intake.tree import Entry, File

_LAST_WORD = re.compile(r"(?<![\w)-])[\w)-]+\.\w+")  # of a file's name
_IMPORTED = re.compile(r"(?:import|from|%run) +([\w.]+)")
# The path after IPython's `%run`, R's `source` or knitr's `child`.
_RUN = re.compile(r"""(?:%run(?: +-\w)* +|\bsource\(|\bchild ?[=:] ?)(?:["']([^"'\n]+)|(\S+))""")


def code_among(entries: Iterable[Entry]) -> list[File]:
    return [entry for entry in entries if isinstance(entry, File) and entry.is_code]


class Mentions:
    """The names of files and modules in some pieces of code."""

    def __init__(self, code: Iterable[File]) -> None:
        self._text = "\n".join(f"{file.typed.code}\n{file.typed.uploads}" for file in code).casefold()
        self._last_words = set(_LAST_WORD.findall(self._text))
        self._scripts = {f"{module}.py" for module in modules_in(self._text)}

    def __contains__(self, name: str) -> bool:
        name = name.casefold()
        is_spelt_out = not self._last_words.isdisjoint(_last_words(name)) and name in self._text
        return is_spelt_out or name in self._scripts


@lru_cache(maxsize=1)  # one name is looked for in every student's code in turn
def _last_words(name: str) -> list[str]:
    return _LAST_WORD.findall(name)


def text_used_as_data(entries: Collection[Entry]) -> set[File]:
    texts = [entry for entry in entries if isinstance(entry, File) and entry.suffix == ".txt"]
    mentions = Mentions(code_among(entries) if texts else ())
    return {file for file in texts if file.name in mentions}


def helpers_among(entries: Iterable[Entry]) -> set[File]:
    """The scripts and notebooks that other code among `entries` imports or runs."""
    code = code_among(entries)
    if len(code) < 2:
        return set()
    used = {name for file in code for name in _used_by(file) - {file.name.casefold()}}
    return {file for file in code if file.name.casefold() in used}


def _used_by(file: File) -> set[str]:
    code = file.typed.code.casefold()
    modules = modules_in(code)
    suffixes = (".py", ".ipynb") if "import_ipynb" in modules or "ipynb.fs" in code else (".py",)
    paths = (quoted or bare for quoted, bare in _RUN.findall(code))
    run = {path.rpartition("/")[2] for path in paths}
    return run | {module + suffix for module in modules for suffix in suffixes}


def modules_in(code: str) -> set[str]:
    return {name.removesuffix(".py").rpartition(".")[2] for name in _IMPORTED.findall(code)}
