"""Who is who across assignments, when an LMS gives each student a new id for each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from grader.checks.model import Result
from grader.intake.matching import Matcher
from grader.intake.model import Student
from grader.intake.names import number_key
from grader.intake.roster import Member
from grader.intake.words import fold


@dataclass
class Person:
    student: Student
    results: dict[str | None, list[Result]] = field(default_factory=dict)  # by assignment


def people_of(results: Sequence[Result], roster: Sequence[Member] = ()) -> list[Person]:
    """By the roster, the student number, or else a name that only one student has."""
    people = {member.student.key: Person(member.student) for member in roster}
    # Without their ids, so that one assignment's worksheet serves as the roster of all.
    matcher = Matcher([replace(member, student=replace(member.student, lms=None)) for member in roster])
    bearers = _bearers(results)
    for result in results:
        match = matcher.match(result.student)
        keys = [] if match.partial else [member.student.key for member in match.members]
        for key in keys or [_identity(result.student, bearers)]:
            person = people.setdefault(key, Person(result.student))
            person.student = person.student if person.student.number or keys else result.student
            person.results.setdefault(result.assignment, []).append(result)
    return sorted(people.values(), key=lambda each: (each.student.number or "~", fold(each.student.name)))


def _lasting_key(student: Student) -> str | None:
    if student.number:
        return f"number:{number_key(student.number)}"
    return None if student.lms == "moodle" else student.key


def _bearers(results: Sequence[Result]) -> dict[str, set[str]]:
    """For each name, the keys of those who are known to be different people."""
    bearers: dict[str, set[str]] = defaultdict(set)
    in_moodle: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for result in results:
        name = fold(result.student.name)
        if key := _lasting_key(result.student):
            bearers[name].add(key)
        else:
            in_moodle[name, result.assignment].add(result.student.key)
    for (name, _), keys in in_moodle.items():
        bearers[name] |= keys if len(keys) > 1 else set()
    return bearers


def _identity(student: Student, bearers: dict[str, set[str]]) -> str:
    name = fold(student.name)
    if len(bearers[name]) > 1:
        return _lasting_key(student) or student.key
    return next(iter(bearers[name]), f"name:{name}")
