"""A stand-in for `google.colab`. It appears only once a cell imports it, since libraries look for it too."""

import importlib.util
import sys
from functools import partial
from pathlib import Path
from typing import Any

from ..recorder import record
from .files import DATA_ENDINGS, accommodated, files
from .modules import empty_module


class _Uploaded(dict[str, bytes]):
    def __missing__(self, name: str) -> bytes:
        return (files.to_read(name) or Path(name)).read_bytes()


def _upload(uploads: list[tuple[int, str]], /, *_: Any, **__: Any) -> _Uploaded:
    """The files that it got before, or else all data files. The student's own come before the course's."""
    accommodated("colab", "files.upload")
    named = [name for cell, name in uploads if cell == record.cell]
    places = (("own_file", files.own), ("course_file", files.course))
    for is_named in (True, False):
        for kind, candidates in places:
            data = (path for path in candidates if path.suffix.lower() in DATA_ENDINGS)
            if chosen := [path for path in data if path.name in named or not is_named]:
                chosen.sort(key=lambda path: path.suffix.lower() == ".txt")
                accommodated(kind, "files.upload", ", ".join(path.name for path in chosen))
                return _Uploaded({path.name: path.read_bytes() for path in chosen})
    raise FileNotFoundError(2, "No such file or directory", "files.upload()")


def _ignored(name: str) -> Any:
    return lambda *_, **__: accommodated("colab", name)


_PARTS = {
    "drive": "mount flush_and_unmount",
    "files": "download view",
    "auth": "authenticate_user",
    "output": "clear enable_custom_widget_manager disable_custom_widget_manager",
    "data_table": "enable_dataframe_formatter disable_dataframe_formatter",
    "patches": "cv2_imshow",
}


def provide_colab(uploads: list[tuple[int, str]]) -> None:
    if "google.colab" in sys.modules:
        return
    if "google" in sys.modules or importlib.util.find_spec("google"):
        importlib.import_module("google")  # the namespace that protobuf lives in too
    else:
        empty_module("google")
    empty_module("google.colab")
    for part, functions in _PARTS.items():
        vars(empty_module(f"google.colab.{part}")).update(
            {name: _ignored(f"{part}.{name}") for name in functions.split()}
        )
    vars(sys.modules["google.colab.files"])["upload"] = partial(_upload, uploads)
