"""The names that Moodle and Canvas give to what they export."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.intake.hand_in import Context, HandIn, unwrapped
from grader.intake.kinds import split_suffix
from grader.intake.mentions import Mentions
from grader.intake.model import Student
from grader.intake.names import names_a_person, split_count
from grader.intake.tree import Entry, File, Folder, files_of

_MOODLE = re.compile(
    r"(?s)(?P<who>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<rest>.*))?"
)
_CANVAS_FILE = r"(?:(?P<attachment>\d+)_(?P<rest>.+)|(?P<typed>(?:link|text)\.html))"
_CANVAS = re.compile(r"(?s)(?P<who>[^\W_A-Z]+)_(?P<late>LATE_|late_)?(?P<id>\d+)_" + _CANVAS_FILE)
_CANVAS_ANONYMOUS = re.compile(r"(?s)(?P<late>LATE_)?(?P<who>anon)_(?P<id>[A-Za-z\d]{5})_" + _CANVAS_FILE)
_UUID_LENGTH = 36  # after seven uploads of one name, Canvas adds a UUID in place of a count


@dataclass(frozen=True)
class Label:
    """What an LMS put before a file's own name."""

    student: Student
    original: str  # the student's own name for the file; empty for a folder of their files
    typed: bool = False  # text or a link that was typed into the LMS
    late: bool = False
    upload: int = 0  # grows with each upload


def moodle_label(name: str) -> Label | None:
    if not (found := _MOODLE.fullmatch(name)):
        return None
    who, number = found["who"], found["id"]  # those in no group are a `Default group`, which has no id
    student = Student(f"moodle:{number or who}", who, None, number, number and f"{who}_{number}", "moodle")
    return Label(student, found["rest"] or "", typed=found["plugin"] == "onlinetext")


def canvas_label(name: str) -> Label | None:
    if not (found := _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name)):
        return None
    who = f"anon {found['id']}" if found["who"] == "anon" else found["who"]
    return Label(
        Student(f"canvas:{found['id']}", who, lms_id=found["id"], lms="canvas"),
        found["rest"] or found["typed"],
        typed=bool(found["typed"]),
        late=bool(found["late"]),
        upload=int(found["attachment"] or 0),
    )


def labels(names: list[str]) -> dict[str, Label]:
    """The labels among one folder's names.

    A student's own `tugas_1_2110001_ani.ipynb` has Canvas's form too, so that form counts only where
    most names have it, and where a name and an id always go together.
    """
    moodle = {name: label for name in names if (label := moodle_label(name))}
    canvas = {name: label for name in names if (label := canvas_label(name))}
    plausible = {
        name: label
        for name, label in canvas.items()
        if (label.typed or label.upload > 9) and names_a_person(label.student.name)
    }
    students = {label.student for label in canvas.values()}
    consistent = len({each.lms_id for each in students}) == len(students) and (
        2 * len({each.name for each in students}) > len(students)
    )
    return moodle or (canvas if consistent and 2 * len(plausible) > len(names) else {})


def labels_in(folder: Folder) -> dict[str, Label]:
    return labels([entry.name for entry in folder.entries])


def hand_ins(folder: Folder, context: Context) -> Iterator[HandIn]:
    """A hand-in for each student who has labelled files in `folder`."""
    found = labels_in(folder)
    by_student: dict[Student, list[tuple[Entry, Label]]] = defaultdict(list)
    for entry in folder.entries:
        if label := found.get(entry.name):
            by_student[label.student].append((entry, label))
    for student, labelled in by_student.items():
        labelled.sort(key=lambda each: (each[1].typed, not each[0].holds_code, -each[1].upload))
        # Of two uploads under one name, the later counts.
        by_name = {own.name: own for each in reversed(labelled) for own in _as_handed_in(*each)}
        entries = sorted(by_name.values(), key=lambda entry: entry.name)
        yield HandIn(
            labelled[0][0].source,
            student.name,
            unwrapped(_as_the_code_names_them(entries) if student.lms == "canvas" else entries),
            context,
            student=student,
            late=any(label.late for _, label in labelled),
            upload=max(label.upload for _, label in labelled),
        )


def _as_handed_in(entry: Entry, label: Label) -> list[Entry]:
    """Remove the LMS's label from a name, so that code finds its data under the name it expects."""
    if isinstance(entry, Folder) and not label.original:
        entries = list(entry.entries)
    else:
        entries = [replace(entry, name=label.original or entry.name)]
    return [
        replace(each, kind="link")
        if label.typed and isinstance(each, File) and each.kind == "report"
        else each
        for each in entries
    ]


def _as_the_code_names_them(entries: Sequence[Entry]) -> list[Entry]:
    """Undo Canvas's renaming of a second `data.csv` to `data-1.csv`, if the code asks for the first."""
    mentions = Mentions(file for file in files_of(entries).values() if file.is_code)
    by_name = {entry.name: entry for entry in entries}
    for entry in reversed(entries):
        first = _first_name(entry.name)
        if first in mentions and first not in by_name and entry.name not in mentions:
            by_name[first] = replace(by_name.pop(entry.name), name=first)
    return list(by_name.values())


def _first_name(name: str) -> str:
    stem = split_suffix(name)[0]
    has_uuid = len(stem) > _UUID_LENGTH and stem[-_UUID_LENGTH - 1 :].count("-") == 5
    return (stem[: -_UUID_LENGTH - 1] if has_uuid else split_count(stem)[0]) + name[len(stem) :]
