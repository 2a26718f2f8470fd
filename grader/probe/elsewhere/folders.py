"""Finds the folder that one on another machine stands for, such as a folder of pictures."""

import os
import re
import zipfile
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from .files import accommodated, files, folded, is_within_reach, parts

_BEFORE_A_WILDCARD = re.compile(r"([^*?\[]+)[\\/](.*[*?\[].*)")


def named(asked: str) -> Path | None:
    """The one folder here whose path ends as `asked` does. None if `asked` exists, or if two might be it."""
    if _is_here(asked):
        return None
    made_here = (Path(folder) for folder, _, _ in os.walk(files.home))
    found = _ending_alike(asked, (each for each in made_here if each != files.home)) or _unpacked(asked)
    if found:
        accommodated("folder", asked, found.relative_to(files.home).as_posix())
    return found


def named_or_home(asked: str) -> Path | None:
    """A folder that is not here, and has no namesake, is taken for the one that the work stands in."""
    if (found := named(asked)) or _is_here(asked):
        return found
    accommodated("folder", asked, ".")
    return files.home


def in_pattern(pattern: str) -> str | None:
    """A `glob` pattern, with the folder before its first wildcard replaced."""
    match = _BEFORE_A_WILDCARD.fullmatch(pattern)
    found = named(match[1]) if match else None
    return str(found.joinpath(*parts(match[2]))) if match and found else None


def _is_here(asked: str) -> bool:
    return Path(asked).is_dir() and (os.name == "nt" or is_within_reach(asked))


def _ending_alike(asked: str, folders: Iterable[Path]) -> Path | None:
    """A guess between `train/cat` and `test/cat` could make training rows of the test rows."""
    wanted = folded(asked)
    alike = {
        folder: len(list(takewhile(bool, map(str.__eq__, wanted, folded(str(folder)))))) for folder in folders
    }
    most = max(alike.values(), default=0)
    best = [folder for folder, count in alike.items() if count == most]
    return best[0] if most and len(best) == 1 else None


def _unpacked(asked: str) -> Path | None:
    """The class was given a zip, which each student unpacked somewhere. The path must name it."""
    for path in (*files.own, *files.course):
        target = files.home / path.stem
        if path.suffix.lower() == ".zip" and path.stem.casefold() in folded(asked) and not target.exists():
            with zipfile.ZipFile(path) as archive:
                names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
                has_own_folder = all(name.startswith(f"{path.stem}/") for name in names)
                archive.extractall(files.home if has_own_folder else target, names)
            return _ending_alike(asked, (Path(folder) for folder, _, _ in os.walk(target)))
    return None
