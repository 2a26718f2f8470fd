"""Who is who across assignments, when an LMS gives each student a new id for each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from grader.checks.model import Result
from grader.intake.matching import Matcher
from grader.intake.model import Student
from grader.intake.names import has_word, number_key, personal_words
from grader.intake.roster import Member
from grader.intake.words import fold


@dataclass
class Person:
    student: Student
    results: dict[str | None, list[Result]] = field(default_factory=dict)  # by assignment
    is_listed: bool = False  # on the roster


def people_of(results: Sequence[Result], roster: Sequence[Member] = ()) -> list[Person]:
    """Join results into people: by the roster, the student number, or a name that only one has."""
    people = {member.student.key: Person(member.student, is_listed=True) for member in roster}
    # Without Moodle's ids, so that one assignment's worksheet serves as the roster of all.
    matcher = Matcher([_without_moodle_id(member) for member in roster])
    shares = [
        replace(each, student=one) for each in results for one in each.student.members or [each.student]
    ]
    bearers = _bearers(shares)
    for result in shares:
        match = matcher.match(result.student)
        keys = [] if match.partial else [member.student.key for member in match.members]
        for key in keys or [_identity(result.student, bearers)]:
            person = people.setdefault(key, Person(result.student))
            person.student = person.student if person.student.number or keys else result.student
            person.results.setdefault(result.assignment, []).append(result)
    return sorted(people.values(), key=lambda each: (each.student.number or "~", fold(each.student.name)))


class Doubles:
    """Two rows that never share an assignment may be one student, who named their files in two ways."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._has_roster = any(person.is_listed for person in people)
        self._by_assignments: dict[frozenset[str | None], list[Person]] = defaultdict(list)
        for person in people:
            self._by_assignments[frozenset(person.results)].append(person)

    def who_handed_in(self, assignment: str, person: Person) -> Person | None:
        """Someone who may be `person`, and whose work is for `assignment` or for no known one."""
        others = (
            other
            for handed_in, people in self._by_assignments.items()
            if handed_in & {assignment, None} and handed_in.isdisjoint(person.results)
            for other in people
        )
        return next((other for other in others if not self._are_two(person, other)), None)

    def _are_two(self, one: Person, other: Person) -> bool:
        first, second = one.student, other.student
        if (one.is_listed and other.is_listed) or first.lms == second.lms == "canvas":
            return True
        # Work that matches nobody on a roster may be anybody's, unless a number and the name both deny it.
        differences = bool(first.number and second.number), _share_no_name(first.name, second.name)
        return all(differences) if self._has_roster else any(differences)


def _share_no_name(one: str, other: str) -> bool:
    """Whether two names surely differ. Canvas runs words together, and a group's name tells nothing."""
    first, second = personal_words(one), personal_words(other)
    is_shared = any(a in b or b in a for a in first for b in second)
    return bool(first and second) and not is_shared and not has_word(f"{one} {other}", "team")


def _without_moodle_id(member: Member) -> Member:
    student = member.student
    return replace(member, student=replace(student, lms=None)) if student.lms == "moodle" else member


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
