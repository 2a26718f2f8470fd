"""A model or a step that the work saves and loads again is still the one that it fitted."""

import os
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import kit
from ..kit import Call, watch, when_imported

_saved: dict[tuple[str, int], tuple[type, list[Any]]] = {}
_NOTES = (kit.fits, kit.transforms)


def install() -> None:
    for library in ("joblib", "pickle"):
        when_imported(library, _patch)


def _patch(library: ModuleType) -> None:
    watch(library, "dump", _dumped, missed="", direct=True)
    watch(library, "load", _loaded, missed="", direct=True)


def _place(file: Any) -> tuple[str, int]:
    """The file, and where the object ends in it, since one file may hold several."""
    path = os.path.realpath(file if isinstance(file, str | os.PathLike) else file.name)
    return path, file.tell() if hasattr(file, "tell") else Path(path).stat().st_size


def _dumped(call: Call) -> None:
    _saved[_place(call[1])] = type(call[0]), [notes.get(call[0]) for notes in _NOTES]


def _loaded(call: Call) -> None:
    kind, saved = _saved.get(_place(call[0]), (None, []))
    for notes, note in zip(_NOTES, saved, strict=False):
        if note is not None and type(call.result) is kind:
            notes[call.result] = note
