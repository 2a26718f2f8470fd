"""Where the bundled course is, and how files are decoded, hashed and written."""

import hashlib
import uuid
from collections.abc import Iterable
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# Holds `reference/`, `rubrics/` and `templates/`: inside the package in a wheel, beside it in a checkout.
BUNDLED_COURSE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def decoded(data: bytes) -> str:
    """Text as editors and spreadsheets save it: with a byte order mark, in UTF-8 or in Windows-1252."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""


def digest_of(paths: Iterable[Path]) -> str:
    """Of the files' contents, in that order. Their names play no part."""
    return hashlib.sha256("".join(map(file_digest, paths)).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a crash or a full disk never leaves it half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
