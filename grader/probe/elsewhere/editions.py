"""Well-known public editions of a data set, made from the course's own copy of it."""

import csv
import tempfile
from pathlib import Path

from .files import accommodated, files, parts

_UCI_SLIPS = {35: ["4.9", "3.1", "1.5", "0.1"], 38: ["4.9", "3.1", "1.5", "0.1"]}  # by flower
_SEABORN_HEADER = ["sepal_length", "sepal_width", "petal_length", "petal_width", "species"]


def _iris() -> list[list[str]]:
    """The course's flowers, if it has the 150 with their species last."""
    path = next((path for path in files.course if path.name == "iris.csv"), None)
    rows = list(csv.reader(path.read_text(encoding="utf-8").splitlines()))[1:] if path else []
    if len(rows) != 150 or len(rows[0]) != 5 or rows[0][4] != "setosa":
        return []
    return [[*(str(float(size)) for size in row[:4]), row[4]] for row in rows]


def _written(asked: str, rows: list[list[str]]) -> Path:
    path = Path(tempfile.mkdtemp()) / parts(asked)[-1]
    path.write_text("".join(",".join(row) + "\n" for row in rows), encoding="utf-8")
    accommodated("course_file", asked, "iris.csv")
    return path


def _public_edition(asked: str) -> Path | None:
    """The file at a well-known address: UCI's has no header and two slips, seaborn's has other names."""
    name = parts(asked)[-1].lower()
    if name == "iris.data" and not files.own_named(asked) and not Path(asked).exists() and (rows := _iris()):
        flowers = enumerate(rows, 1)
        return _written(asked, [[*_UCI_SLIPS.get(at, row[:4]), f"Iris-{row[4]}"] for at, row in flowers])
    if name == "iris.csv" and "/seaborn-data/" in asked and (rows := _iris()):
        return _written(asked, [_SEABORN_HEADER, *rows])
    return None


def stand_in(asked: str) -> Path | None:
    """The file to read in place of `asked`, if any."""
    return _public_edition(asked) or files.to_read(asked)
