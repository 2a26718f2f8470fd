"""Marks as a file that one assistant hands to another."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.checks.model import Result
from grader.errors import UserError
from grader.files import write_whole
from grader.gradebook.book import FORMAT, Gradebook
from grader.gradebook.identity import Key
from grader.gradebook.marks import Mark, in_conflict, standing
from grader.gradebook.records import load


@dataclass(frozen=True)
class MarksFile:
    format: int
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class Merged:
    added: int
    unmatched: list[Key]  # marks are kept for these, but no such submission has been graded here
    conflicts: list[list[Mark]]


def export_marks(book: Gradebook, path: Path) -> int:
    """Write the whole history. A file that holds anything else, or other marks, is not overwritten."""
    marks = tuple(mark for history in book.marks().values() for mark in history)
    if path.exists() and not {mark.id for mark in read_marks(path)} <= {mark.id for mark in marks}:
        raise UserError(
            f"{path} holds marks that this gradebook lacks. Merge it first, or choose another name."
        )
    write_whole(path, json.dumps(MarksFile(FORMAT, marks), default=vars, ensure_ascii=False, indent=1) + "\n")
    return len(marks)


def read_marks(path: Path) -> tuple[Mark, ...]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        if json.loads(text)["format"] > FORMAT:
            raise UserError(f"{path} was written by a newer version of the grader. Upgrade it.")
        marks = load(MarksFile, text.encode()).marks
        for mark in marks:
            mark.validate()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError) as error:
        raise UserError(f"{path} is not a file of marks as `grade marks export` writes it.") from error
    return marks


def merge_marks(book: Gradebook, marks: Sequence[Mark]) -> Merged:
    results = book.automatic_results()
    added = book.merge(_under_local_keys(marks, results, book.former_sources()))
    histories = book.marks()
    unmatched = sorted({(mark.assignment, mark.student) for mark in added} - set(results))
    standing_marks = (heads for key in sorted(histories) for heads in standing(histories[key]).values())
    return Merged(len(added), unmatched, [heads for heads in standing_marks if in_conflict(heads)])


def _under_local_keys(
    marks: Sequence[Mark], results: dict[Key, Result], former_sources: list[tuple[Key, str]]
) -> list[Mark]:
    """The other assistant may have had no roster, an earlier name for a file, or a namesake under its key.

    The file then decides. Its content alone does not, since that may be a classmate's copy.
    """
    sources = [*former_sources, *((key, result.source) for key, result in results.items())]
    owners = {
        (key[0], source, results[key].content_hash): key[1] for key, source in sources if key in results
    }
    local = {
        (mark.assignment, mark.student): owners[file]
        for mark in marks
        if (file := (mark.assignment, mark.source, mark.content_hash)) in owners
        and not _is_of_its_own_result(mark, results)
    }
    return [replace(mark, student=local.get((mark.assignment, mark.student), mark.student)) for mark in marks]


def _is_of_its_own_result(mark: Mark, results: dict[Key, Result]) -> bool:
    result = results.get((mark.assignment, mark.student))
    return result is not None and result.content_hash == mark.content_hash
