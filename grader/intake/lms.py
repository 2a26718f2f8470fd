"""The names that Moodle and Canvas give to what they export."""

import re
from dataclasses import dataclass

from grader.intake.model import Student
from grader.intake.names import names_a_person

_MOODLE = re.compile(
    r"(?s)(?P<who>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<rest>.*))?"
)
_CANVAS = re.compile(
    r"(?s)(?P<who>[^\W_A-Z]+)_(?P<late>LATE_|late_)?(?P<id>\d+)_"
    r"(?:(?P<attachment>\d+)_(?P<rest>.+)|(?P<typed>(?:link|text)\.html))"
)
_CANVAS_ANONYMOUS = re.compile(
    r"(?s)(?P<late>LATE_)?(?P<who>anon)_(?P<id>[A-Za-z\d]{5})_"
    r"(?:(?P<attachment>\d+)_(?P<rest>.+)|(?P<typed>(?:link|text)\.html))"
)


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
