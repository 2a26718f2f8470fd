"""Bring every file in the output folder up to date with the gradebook."""

import sys
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from grader.checks.model import Result
from grader.feedback.context import ClassContext
from grader.feedback.overview import index_page
from grader.feedback.paths import GRADES, PAGE_NAME, STUDENTS, WORK, page_path, work_path
from grader.feedback.render import style_stamp
from grader.feedback.sheets import grades_csv, results_json
from grader.feedback.student import page_of_pieces
from grader.feedback.style import Style
from grader.feedback.wording import Wording
from grader.feedback.work import first_line, load_work
from grader.files import write_whole
from grader.gradebook.book import Gradebook
from grader.gradebook.identity import Key, key_of
from grader.gradebook.records import digest, load
from grader.intake.model import Student
from grader.language import Message
from grader.similarity.model import Pair

# Stored work with no result may belong to another `grade` that is still running.
_KEEP_UNCLAIMED_SECONDS = 24 * 3600
_MOST_BESIDE = 9


def publish(
    out: Path,
    style: Style,
    *,
    sources: Collection[str] | None = None,
    missing: Sequence[Student] = (),
    notes: Sequence[Message] = (),
    pairs: Sequence[Pair] = (),
) -> list[Result]:
    """Write the whole gradebook out, and return the final results of `sources` (by default, of all)."""
    with Gradebook(out) as book, _lock(out):
        results = graded = book.final_results()
        if sources is not None:
            keys = book.latest_keys(sources)
            graded = [result for result in results if key_of(result) in keys]
        book.remember("style", [style.language, str(style.course.resolve())])
        book.remember("class", _context(book).after(graded, missing, notes, pairs))
        _write(out, style, results, _context(book))
    return graded


def republish(out: Path) -> list[Result]:
    """After marks have changed: write it all out as it was last graded, and return every final result."""
    with Gradebook.existing(out) as book, _lock(out):
        results = book.final_results()
        _write(out, last_style(book), results, _context(book))
    return results


def republish_pages(out: Path, keys: Iterable[Key]) -> None:
    """Rewrite only these students' pages, at a cost that does not grow with the class."""
    with Gradebook.existing(out) as book, _lock(out):
        _write_pages(out, last_style(book), filter(None, map(book.final_result, keys)))


def last_style(book: Gradebook) -> Style:
    stored = book.recall("style")
    if not stored:
        return Style("en")
    language, course = load(tuple[str, Path], stored)
    return Style(language, book.located(course))


def _context(book: Gradebook) -> ClassContext:
    return load(ClassContext, book.recall("class") or b"{}")


def _lock(out: Path) -> FileLock:
    """A lock, so that the last writer has read the newest gradebook. It is freed if a process dies."""
    return FileLock(out / WORK / "lock")


def _write(out: Path, style: Style, results: Sequence[Result], context: ClassContext) -> None:
    t = Wording(style.language)
    _write_or_beside(out / "results.json", results_json(results, t), t)
    grades = _write_or_beside(out / GRADES, grades_csv(results), t)
    _write_pages(out, style, results)
    write_whole(out / "index.html", index_page(results, context, style, out, grades.name))
    _remove_leftovers(out, results)


def _write_or_beside(path: Path, content: str, t: Wording) -> Path:
    """Write a file or, while Excel has it open on Windows, a new one beside it. Return its path."""
    for earlier in path.parent.glob(f"{path.stem}-new-[1-{_MOST_BESIDE}]{path.suffix}"):
        with suppress(PermissionError):
            earlier.unlink()
    *others, last = [path, *(path.with_stem(f"{path.stem}-new-{n + 1}") for n in range(_MOST_BESIDE))]
    for written in others:
        with suppress(PermissionError):
            write_whole(written, content)
            break
    else:
        write_whole(written := last, content)
    if written != path:
        print(t("page.in_use", file=path.name, new=written.name), file=sys.stderr)
    return written


def _write_pages(out: Path, style: Style, results: Iterable[Result]) -> None:
    stamp = style_stamp(style)
    for result in results:
        # A page begins with the digest of what it was made from, so no record can disagree with it.
        header = f"<!-- {digest(stamp, result, first_line(out / work_path(result)).hex())} -->"
        if first_line(out / page_path(result)) != header.encode():
            page = page_of_pieces(result, load_work(out, result), style)
            write_whole(out / page_path(result), f"{header}\n{page}")


def _remove_leftovers(out: Path, results: Sequence[Result]) -> None:
    current = {out / path(result) for result in results for path in (page_path, work_path)}
    for partial in [*out.glob(".*.partial"), *out.glob(f"{STUDENTS}/*/*/.*.partial")]:  # left by a killed run
        partial.unlink()
    for page in set(out.glob(f"{STUDENTS}/*/*/{PAGE_NAME}")) - current:
        if first_line(page).startswith(b"<!-- "):
            page.unlink()
            with suppress(OSError):  # a folder that holds anything else stays
                page.parent.rmdir()
                page.parent.parent.rmdir()
    for work in set(out.glob(f"{WORK}/*.json")) - current:
        if time.time() - work.stat().st_mtime > _KEEP_UNCLAIMED_SECONDS:
            work.unlink()
