"""Lets Python code move a file between its own folders, which the first version of Landlock refuses."""

from __future__ import annotations

import errno
import functools
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

REFUSED_BY_VERSION = 1


def allow() -> None:
    for name in ("rename", "replace"):
        setattr(os, name, _copying_when_refused(getattr(os, name)))


def _copying_when_refused(rename: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(rename)
    def move(src: Any, dst: Any, **folders: int | None) -> None:
        try:
            rename(src, dst, **folders)
        except OSError as error:
            if error.errno != errno.EXDEV or any(folders.values()):
                raise
            _move_a_copy(Path(os.fsdecode(src)), Path(os.fsdecode(dst)), rename)

    return move


def _move_a_copy(source: Path, target: Path, rename: Callable[..., None]) -> None:
    """The last step is a real rename inside one folder, so it replaces and fails as the whole move would."""
    copy = Path(tempfile.mktemp(dir=target.parent))
    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, copy, symlinks=True)
        remove: Callable[[Path], None] = shutil.rmtree
    else:
        shutil.copy(source, copy, follow_symlinks=False)
        remove = os.unlink
    try:
        rename(copy, target)
    except OSError:
        remove(copy)
        raise
    remove(source)
