"""The files that a piece of code names."""

import re
from collections.abc import Collection, Iterable

from grader.intake.tree import Entry, File

_FILE_NAME = re.compile(r"(?<![\w)-])[\w)-]+\.\w+")  # its last word


def named_by(code: Iterable[File], files: Collection[File]) -> set[File]:
    named = {name for each in code if files for name in _FILE_NAME.findall(each.text().casefold())}
    return {file for file in files if named.intersection(_FILE_NAME.findall(file.name.casefold()))}


def text_used_as_data(entries: Collection[Entry]) -> set[File]:
    files = [entry for entry in entries if isinstance(entry, File)]
    return named_by(
        (file for file in files if file.is_code), [file for file in files if file.suffix == ".txt"]
    )


def imported_scripts(entries: Iterable[Entry]) -> set[File]:
    """The scripts that other code among `entries` imports, runs or sources."""
    code = [entry for entry in entries if isinstance(entry, File) and entry.is_code]
    scripts = [file for file in code if file.kind == "script"]
    if not scripts or len(code) < 2:
        return set()
    used = {
        re.sub(r"\.(py|r)$", "", name.casefold()).replace("/", ".").rpartition(".")[2]
        for file in code
        for name in re.findall(r"""(?:import |from |%run |source\(\\?["'])([\w./-]+)""", file.text())
    }
    return {file for file in scripts if file.stem.casefold() in used}
