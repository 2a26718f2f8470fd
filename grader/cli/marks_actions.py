"""What each action of `grade marks` does, and what it then says."""

import getpass
import shlex
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.cli.output_folder import output_folder
from grader.errors import UserError
from grader.feedback.wording import moment
from grader.gradebook.book import Gradebook
from grader.gradebook.exchange import export_marks, merge_marks, read_marks
from grader.gradebook.identity import Work
from grader.gradebook.ties import CODE_LENGTH, keep_apart, tie, work_named
from grader.gradebook.together import decide_for_all
from grader.language import Message, say


def _export(book: Gradebook, arguments: Namespace) -> Iterator[Message]:
    for name in arguments.names:
        yield say("gradebook.exported", file=name, count=export_marks(book, Path(name)))


def _merge(book: Gradebook, arguments: Namespace) -> Iterator[Message]:
    merged = merge_marks(book, [read_marks(Path(name)) for name in arguments.names])
    yield say("gradebook.merged", count=merged.added)
    yield from _held(book, output_folder(arguments))
    works = book.works.current()
    for marks in merged.conflicts:
        work = works[marks[0].assignment, marks[0].student]
        yield say("gradebook.conflict", what=f"{work.assignment}, {work.student.label}, {marks[0].target}")
        for mark in (mark for mark in marks if mark.points is not None):
            yield say(
                "gradebook.conflicting_mark", points=mark.points, of=mark.max_points, by=mark.by,
                at=moment(mark.at), comment=mark.comment,
            )  # fmt: skip
    if merged.conflicts:
        yield say("gradebook.settle", command=f"grade review {shlex.quote(str(output_folder(arguments)))}")


def _unmatched(book: Gradebook, arguments: Namespace) -> Iterator[Message]:
    yield from list(_held(book, output_folder(arguments))) or [say("gradebook.none_unmatched")]


def _held(book: Gradebook, out: Path) -> Iterator[Message]:
    doubts, held = book.works.doubts(), book.works.unmatched()
    for work in held:
        yield say("gradebook.held", assignment=work.assignment or "?", work=_described(work))
        for doubt in (doubt for doubt in doubts if doubt.held.id == work.id):
            yield say("gradebook.may_be", work=_described(doubt.current))
    if held:
        yield say("gradebook.how_to_tie", out=shlex.quote(str(out)))


def _tie(book: Gradebook, arguments: Namespace) -> Iterator[Message]:
    works = book.works.all().values()
    if arguments.names:
        new = work_named(
            arguments.names[1], [work for work in works if work.is_current], arguments.assignment
        )
        others = [work for work in works if not work.head and work.id != new.id]
        pairs = [(work_named(arguments.names[0], others, new.assignment), new)]
    else:
        doubts = [
            each for each in book.works.doubts() if arguments.assignment in (None, each.held.assignment)
        ]
        held = [doubt.held.id for doubt in doubts]
        pairs = [(doubt.held, doubt.current) for doubt in doubts if held.count(doubt.held.id) == 1]
    for old, new in pairs:
        tie(book, old, new)
        yield say("gradebook.tied", old=_described(old), new=_described(new))
    yield from _unmatched(book, arguments)


def _untie(book: Gradebook, arguments: Namespace) -> Iterator[Message]:
    works, doubts = book.works.all(), book.works.doubts()
    pairs = [(work, works[work.head]) for work in works.values() if work.head]
    pairs += [(doubt.held, doubt.current) for doubt in doubts]
    chosen = work_named(arguments.names[0], {old for old, _ in pairs}, arguments.assignment)
    for old, new in (pair for pair in pairs if pair[0] == chosen):
        keep_apart(book, old, new)
        yield say("gradebook.untied", old=_described(old), new=_described(new))


def _decide(book: Gradebook, arguments: Namespace) -> Iterator[Message]:
    check, *typed = arguments.names
    try:
        points = float(typed[0].replace(",", ".")) if typed else None
    except ValueError:
        raise UserError(f"`{typed[0]}` is not a number of points.") from None
    results = decide_for_all(
        book, check, points, arguments.by or getpass.getuser(), assignment=arguments.assignment,
        question=arguments.question, comment=arguments.comment,
    )  # fmt: skip
    yield say("gradebook.decided", check=check, count=len(results))


def _described(work: Work) -> str:
    return f"{work.student.signed or work.student.name} ({work.source}, {work.id[:CODE_LENGTH]})"


ACTIONS: dict[str, Callable[[Gradebook, Namespace], Iterator[Message]]] = {
    "export": _export, "merge": _merge, "unmatched": _unmatched, "tie": _tie, "untie": _untie,
    "waive": _decide, "decide": _decide,
}  # fmt: skip
