"""The TOML files that list the phrases."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

from grader.errors import UserError
from grader.language import FOLDER
from grader.reading.vocabulary.word import Meaning, phrase_key
from grader.terms import Rows

KINDS = (
    "metric", "rows", "average", "family", "setting", "linkage", "kernel", "cue",
    "quantity", "number", "name", "bare_kernel",
)  # fmt: skip
_NAMES = {"rows": get_args(Rows)}


def word_files(extra: Path | None) -> list[tuple[Path, dict[str, Any]]]:
    paths = sorted(FOLDER.glob("*/words/*.toml")) + (sorted(extra.rglob("*.toml")) if extra else [])
    return [(path, _tables(path)) for path in paths]


def _tables(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is not a UTF-8 TOML file: {error}") from error


def phrases_of(entries: list[tuple[str, str, str]]) -> dict[str, Meaning]:
    phrases: dict[str, Meaning] = defaultdict(dict)
    for kind, name, key in entries:
        phrases[key][kind] = (name, *phrases[key].get(kind, ()))
    return dict(phrases)


def entries_of(path: Path, tables: Any, kinds: Iterable[str] = KINDS) -> Iterable[tuple[str, str, str]]:
    """Each phrase of a file, as its kind, what it names, and its key."""
    for kind in kinds:
        table = tables.get(kind, {}) if isinstance(tables, dict) else None
        for name, phrases in table.items() if isinstance(table, dict) else [("NAME", None)]:
            if not isinstance(phrases, list) or not all(isinstance(phrase, str) for phrase in phrases):
                raise UserError(f'{path}: under [{kind}], write {name} = ["a phrase", "another"].')
            if name not in _NAMES.get(kind, (name,)) or (kind == "number" and not name.isdecimal()):
                known = ", ".join(_NAMES.get(kind, ["digits"]))
                raise UserError(f"{path}: [{kind}] has no `{name}`. Use one of: {known}.")
            yield from ((kind, name, key) for key in map(phrase_key, phrases) if key)
