"""Marks as a file that one assistant hands to another."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.errors import UserError
from grader.files import decoded, write_whole
from grader.gradebook.book import Gradebook
from grader.gradebook.database import FORMAT
from grader.gradebook.final import counting_marks
from grader.gradebook.identity import Work
from grader.gradebook.items import ItemEdit
from grader.gradebook.marks import Mark, in_conflict
from grader.gradebook.migration import works_of_marks
from grader.gradebook.records import load


@dataclass(frozen=True)
class MarksFile:
    format: int
    marks: tuple[Mark, ...]
    works: tuple[Work, ...] = ()  # the families that have marks
    item_edits: tuple[ItemEdit, ...] = ()


@dataclass(frozen=True)
class Merged:
    added: int
    conflicts: list[list[Mark]]


def marks_of(book: Gradebook) -> MarksFile:
    with book.transaction(writes=False):
        works = book.works.all()
        marked = book.works.marked_families(works)
        shared = (replace(work, origin="", state="held") for work in works.values() if work.family in marked)
        return MarksFile(FORMAT, tuple(book.all_marks()), tuple(shared), tuple(book.item_edits()))


def export_marks(book: Gradebook, path: Path) -> int:
    """Write the whole history. A file that holds anything else, or other marks, is not overwritten."""
    content = marks_of(book)
    if path.exists() and not {mark.id for mark in read_marks(path).marks} <= {m.id for m in content.marks}:
        raise UserError(
            f"{path} holds marks that this gradebook lacks. Merge it first, or choose another name."
        )
    write_whole(path, json.dumps(content, default=vars, ensure_ascii=False, indent=1) + "\n")
    return len(content.marks)


def read_marks(path: Path) -> MarksFile:
    try:
        text = decoded(path.read_bytes())
        if json.loads(text)["format"] > FORMAT:
            raise UserError(f"{path} was written by a newer version of the grader. Upgrade it.")
        content = load(MarksFile, text.encode())
        if content.format == 1:
            works, marks = works_of_marks(content.marks, {})
            content = MarksFile(FORMAT, tuple(marks), tuple(works))
        _validate(content)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError) as error:
        raise UserError(f"{path} is not a file of marks as `grade marks export` writes it.") from error
    return content


def merge_marks(book: Gradebook, files: Sequence[MarksFile]) -> Merged:
    added = 0
    with book.transaction():
        for file in files:
            for work in file.works:
                book.works.add(replace(work, origin="", state="held"))
            added += book.add_marks(file.marks)
            book.edit_items(file.item_edits)
        book.works.settle()
    results, edits, conflicts = book.automatic_results(), book.item_edits(), list[list[Mark]]()
    for key, history in sorted(book.marks().items()):
        own_edits = [edit for edit in edits if edit.assignment == key[0]]
        conflicts += filter(in_conflict, counting_marks(results[key], history, own_edits).values())
    return Merged(added, conflicts)


def _validate(content: MarksFile) -> None:
    for mark in content.marks:
        mark.validate()
    for edit in content.item_edits:
        edit.validate()
    works = {work.id: work for work in content.works}
    if any(works[work.family].head for work in content.works) or len(works) < len(content.works):
        raise ValueError("a family has no head")
    if any(mark.work not in works for mark in content.marks):
        raise ValueError("a mark has no work")
