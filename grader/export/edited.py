"""Keeping a workbook that a person has typed in, when the next export takes its name."""

from datetime import datetime
from pathlib import Path

from grader.files import file_digest, write_whole


def write_keeping_edits(path: Path, content: bytes) -> Path | None:
    """Write a file. If a person edited the earlier one, keep a copy of it and return its path."""
    record = path.with_name(f".{path.name}.sha256")
    written = record.read_text(encoding="ascii", errors="replace") if record.is_file() else None
    kept = None
    if path.is_file() and (digest := file_digest(path)) != written:
        kept = path.with_stem(f"{path.stem}-edited-{datetime.now():%Y-%m-%d}-{digest[:6]}")
        write_whole(kept, path.read_bytes())
    write_whole(path, content)
    write_whole(record, file_digest(path))
    return kept
