"""Redirects the paths and addresses that the student's code hands to libraries."""

import functools
import os
import re
import sys
from collections.abc import Callable
from email.message import Message
from pathlib import Path
from types import ModuleType
from typing import Any

from ..kit import Call, when_imported
from ..patching import hidden, intercept
from ..watching import adjust, safely
from . import folders
from .files import ADDRESS, DATA_ENDINGS, PANDAS_READERS, accommodated, files

_FOREIGN = re.compile(r"[A-Za-z]:[\\/]|/(content|kaggle|gdrive|Users|mnt|home)\b")
_SEABORN_DATA = "https://raw.githubusercontent.com/mwaskom/seaborn-data/master"
Finder = Callable[[Call, str], Any]


def _read(_: Call, asked: str) -> Any:
    return files.to_read(asked)


def _write(_: Call, asked: str) -> Any:
    return files.to_write(asked)


def _by_mode(call: Call, asked: str) -> Any:
    mode = call["mode"] or (call.args[1] if len(call.args) > 1 and call.name == "open" else "r")
    return files.to_write(asked) if set(str(mode)) & set("wax") else files.to_read(asked)


def _download(_: Call, asked: str) -> Any:
    found = files.to_read(asked) if ADDRESS.match(asked) else None
    return found.as_uri() if found else None


def _folder(_: Call, asked: str) -> Any:
    return folders.named_or_home(asked)


def _foreign_folder(_: Call, asked: str) -> Any:
    return folders.named_or_home(asked) if _FOREIGN.match(asked) else folders.named(asked)


def _named_folder(_: Call, asked: str) -> Any:
    return folders.named(asked)


def _pattern(_: Call, asked: str) -> Any:
    return folders.in_pattern(asked)


def _looked_for(_: Call, asked: str) -> Any:
    """`if not os.path.exists(path): raise` must agree with the reading that follows."""
    return files.to_read(asked) if Path(asked).suffix.lower() in DATA_ENDINGS else folders.named(asked)


def _new_folder(call: Call, asked: str) -> Any:
    if not _FOREIGN.match(asked) or Path(asked).is_relative_to(files.home.parent):
        return None
    call["exist_ok"] = True
    accommodated("folder", asked, ".")
    return files.home


# Module, class within it, functions, position of the path, and what stands in for it.
_TAKERS: list[tuple[str, str, str, int, Finder]] = [
    ("pandas", "", PANDAS_READERS, 0, _read),
    ("pandas", "ExcelFile", "__init__", 1, _read),
    ("pandas", "ExcelWriter", "__init__ __new__", 1, _write),
    ("pandas", "Series", "to_csv to_excel to_json to_pickle", 1, _write),  # which data frames share
    ("pandas", "DataFrame", "to_parquet to_html", 1, _write),
    ("numpy", "", "loadtxt genfromtxt load", 0, _read),
    ("numpy", "", "savetxt save savez", 0, _write),
    ("scipy.io", "", "loadmat", 0, _read),
    ("scipy.io.arff", "", "loadarff", 0, _read),
    ("openpyxl", "", "load_workbook", 0, _read),
    ("joblib", "", "load", 0, _read),
    ("joblib", "", "dump", 1, _write),
    ("matplotlib.pyplot", "", "imread", 0, _read),
    ("matplotlib.pyplot", "", "savefig", 0, _write),
    ("matplotlib.image", "", "imread", 0, _read),
    ("matplotlib.figure", "Figure", "savefig", 1, _write),
    ("PIL.Image", "", "open", 0, _read),
    ("cv2", "", "imread", 0, _read),
    ("IPython.core.display", "Image", "__init__", 1, _read),
    ("pathlib", "Path", "open", 0, _by_mode),
    ("pathlib", "Path", "read_text read_bytes", 0, _read),
    ("pathlib", "Path", "write_text write_bytes", 0, _write),
    ("pathlib", "Path", "mkdir", 0, _new_folder),
    ("codecs", "", "open", 0, _by_mode),
    ("zipfile", "ZipFile", "__init__", 1, _by_mode),
    ("zipfile", "ZipFile", "extractall", 1, _foreign_folder),
    ("shutil", "", "copy copy2 copyfile", 0, _read),
    ("shutil", "", "copy copy2 copyfile", 1, _write),
    ("urllib.request", "", "urlopen", 0, _download),
    ("os", "", "listdir walk", 0, _foreign_folder),
    ("os", "", "makedirs", 0, _new_folder),
    ("os.path", "", "exists isfile isdir getsize", 0, _looked_for),
    ("pathlib", "Path", "exists is_file is_dir", 0, _looked_for),
    ("pathlib", "Path", "glob rglob iterdir", 0, _named_folder),
    ("glob", "", "glob iglob", 0, _pattern),
    ("sklearn.datasets", "", "load_files", 0, _named_folder),
    ("keras.utils", "", "image_dataset_from_directory text_dataset_from_directory", 0, _named_folder),
    ("torchvision.datasets", "ImageFolder", "__init__", 1, _named_folder),
]


def _redirect(position: int, find: Finder, call: Call) -> None:
    asked = call[position]
    if isinstance(asked, str | Path) and "\n" not in str(asked) and (found := find(call, str(asked))):
        call[position] = found if isinstance(asked, Path) else str(found)


def _patch(cls: str, names: str, position: int, find: Finder, module: ModuleType) -> None:
    owner = getattr(module, cls) if cls else module
    adjust(owner, names, functools.partial(_redirect, position, find), direct=True)


def install() -> None:
    for module, cls, names, position, find in _TAKERS:
        when_imported(module, functools.partial(_patch, cls, names, position, find))
    adjust(os, "chdir", functools.partial(_redirect, 0, _folder))  # `%cd` calls it too
    when_imported("urllib.request", lambda module: intercept(module, "urlretrieve", _around_retrieving))
    when_imported("seaborn", lambda seaborn: intercept(seaborn, "load_dataset", _around_seaborn_dataset))


def start(shell: Any) -> None:
    """IPython gives cells an `open` of its own, so the one that libraries use can stay as it is."""
    shell.user_ns.setdefault("open", open)
    adjust(shell.user_module, "open", functools.partial(_redirect, 0, _by_mode), direct=True)


@hidden
def _around_seaborn_dataset(call: Call) -> Any:
    found = safely("", files.to_read, f"{_SEABORN_DATA}/{call['name']}.csv")
    return sys.modules["pandas"].read_csv(found) if found else call.run()


@hidden
def _around_retrieving(call: Call) -> Any:
    address, target = call["url"], call["filename"]
    is_remote = call.by_student and isinstance(address, str) and ADDRESS.match(address)
    saved = safely("", files.download, address, target and str(target)) if is_remote else None
    return (target or str(saved), Message()) if saved else call.run()
