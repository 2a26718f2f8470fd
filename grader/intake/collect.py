"""A folder, a zip or one file, turned into submissions."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from grader.errors import UserError
from grader.intake import names
from grader.intake.contents import submission_of
from grader.intake.kinds import is_litter, kind_by_name
from grader.intake.layout import Context, HandIn, Layout
from grader.intake.model import Intake, Student, Submission
from grader.intake.tree import Entry, File, Folder, Reader
from grader.intake.words import fold
from grader.language import Message, say


def collect(
    path: Path,
    assignments: Collection[str],
    unpack_into: Path,
    *,
    roster: Path | None = None,
    skip: Collection[Path] = (),
) -> Intake:
    """Zips are opened under `unpack_into`. `skip` names folders inside `path` that hold no work."""
    if not path.exists():
        raise UserError(f"{path} does not exist. Give a folder, a zip or one file.")
    path = path.resolve()
    skipped = {each.resolve() for each in (*skip, unpack_into, *([roster] if roster else []))}
    reader = Reader(path, unpack_into.resolve(), skipped)
    root = reader.read(path)
    layout = Layout(assignments, names.student_number)
    hand_ins = layout.hand_ins(root) if isinstance(root, Folder) else [_one_file(root, path, skipped)]
    notes = reader.notes + layout.notes
    above = names.assignment_named(path.parent.name, assignments)
    submissions = [
        replace(submission_of(each, _student(each)), assignment=each.context.assignment or above)
        for each in hand_ins
    ]
    submissions = _with_own_keys(submissions, notes)
    return Intake(sorted(submissions, key=lambda each: each.source), [], notes)


def _one_file(file: File, path: Path, skipped: Collection[Path]) -> HandIn:
    # `tugas.ipynb` names nobody, so its folder tells one student's from another's.
    context = Context(sections=() if names.owner(file.stem) else (fold(path.parent.name),))
    return HandIn(path.name, file.stem, (file,), context, tuple(_data_beside(path, skipped)))


def _data_beside(path: Path, skipped: Collection[Path]) -> Iterator[Entry]:
    for each in sorted([*path.parent.glob("*"), *path.parent.glob("[Dd]ata*/*")]):
        name = each.relative_to(path.parent).as_posix()
        is_data = kind_by_name(name) == "data" and not name.lower().endswith(".zip")
        if is_data and each.is_file() and each.resolve() == each and not (is_litter(name) or each in skipped):
            yield File(name, name, each, "data")


def _student(hand_in: HandIn) -> Student:
    if hand_in.student:
        return hand_in.student
    if number := names.student_number(hand_in.name):
        return Student(f"number:{number}", hand_in.name, number)
    return Student("/".join([*hand_in.context.sections, fold(hand_in.name)]), hand_in.name)


def _with_own_keys(submissions: list[Submission], notes: list[Message]) -> list[Submission]:
    """No two submissions for one assignment share a key, or one's marks would show on the other."""
    by_key: dict[tuple[str, str | None], list[Submission]] = defaultdict(list)
    for each in sorted(submissions, key=lambda each: (len(each.source), each.source)):
        by_key[each.student.key, each.assignment].append(each)
    distinct = []
    for first, *others in by_key.values():
        if others:
            sources = [each.source for each in (first, *others)]
            notes.append(say("intake.same_student", student=first.student.name, files=sources))
        distinct.append(first)
        for each in others:
            distinct.append(
                replace(each, student=replace(each.student, key=f"{each.student.key}#{each.source}"))
            )
    return distinct
