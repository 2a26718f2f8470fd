"""Whose each hand-in is, and which of a student's hand-ins counts."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from grader.files import file_digest
from grader.intake import names
from grader.intake.layout import HandIn, holds_code
from grader.intake.matching import Match, Matcher
from grader.intake.model import Student
from grader.intake.roster import Member
from grader.intake.signatures import signers
from grader.intake.tree import files_of
from grader.intake.words import fold, words
from grader.language import Message, say


@dataclass(frozen=True)
class Owned:
    hand_in: HandIn
    student: Student
    sure: bool  # an id, a number or the roster says who it is, not just a file's name
    team: str | None = None
    submitted: datetime | None = None


@dataclass
class People:
    roster: Sequence[Member]
    notes: list[Message] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._matcher = Matcher(self.roster)
        self._seen: set[Member] = set()

    def identify(self, name: str) -> str | None:
        """A key for the one person that `name` surely names."""
        match = self._matcher.match(Student("", name, number := names.student_number(name)))
        return match.members[0].student.key if match.members and not match.partial else number

    def is_listed(self, name: str) -> bool:
        return self._matcher.match(Student("", name)) != Match()

    def missing(self) -> list[Student]:
        return [member.student for member in self.roster if member not in self._seen]

    def owners(self, hand_ins: Sequence[HandIn]) -> list[Owned]:
        teams = _copied_teams(hand_ins)
        by_key: dict[tuple[str, str | None], list[Owned]] = defaultdict(list)
        for hand_in in sorted(hand_ins, key=lambda each: (len(each.source), each.source)):
            owned = self._owner(hand_in, teams.get(hand_in.source))
            by_key[owned.student.key, hand_in.context.assignment].append(owned)
        return [owned for same in by_key.values() for owned in self._that_count(same)]

    def _owner(self, hand_in: HandIn, team: str | None) -> Owned:
        student = _as_named(hand_in, team)
        match = self._match(hand_in, student) if self.roster else Match()
        if not match.members:
            return Owned(hand_in, student, bool(student.lms or student.number), team)
        self._seen.update(match.members)
        listed = match.members[0].student
        # A worksheet's time is that of the work in Moodle, not of a file that came another way.
        times = [each.submitted for each in match.members if each.submitted and student.lms == listed.lms]
        if not student.lms:
            student = listed
        elif not match.team:
            student = replace(student, name=listed.name, number=listed.number or student.number)
        return Owned(hand_in, student, True, match.team or team, max(times, default=None))

    def _match(self, hand_in: HandIn, student: Student) -> Match:
        match = self._matcher.match(student)
        if not match.members and (number := _number_inside(hand_in)) and not student.number:
            by_number = self._matcher.match(replace(student, number=number))
            match = by_number if by_number.members else match
        if match == Match() and not (student.lms or names.owner(student.name)):
            match = self._by_signature(hand_in)
        if match.doubts:
            students = [" ".join(filter(None, (m.student.name, m.student.number))) for m in match.doubts[:10]]
            self.notes.append(say("intake.ambiguous", file=hand_in.source, students=students))
        elif not match.members:
            self.notes.append(say("intake.not_on_roster", file=hand_in.source))
        elif match.partial:
            name = match.members[0].student.name
            self.notes.append(say("intake.partial_match", file=hand_in.source, student=name))
        return match

    def _by_signature(self, hand_in: HandIn) -> Match:
        """Classroom keeps a name like `Untitled0.ipynb`. The name at the top of the work then decides."""
        signed = {" ".join(sorted(name)) for entry in hand_in.entries for name in signers(entry)}
        match = self._matcher.match(Student("", signed.pop())) if len(signed) == 1 else Match()
        if match.partial:
            return Match(doubts=match.members)
        if match.members:
            name = match.members[0].student.name
            self.notes.append(say("intake.by_signature", file=hand_in.source, student=name))
        return match

    def _that_count(self, same: list[Owned]) -> list[Owned]:
        """Of the hand-ins that have one key and one assignment."""
        if len(same) == 1:
            return same
        if len({(each.hand_in.source.rpartition("/")[0], each.hand_in.name) for each in same}) == 1:
            same = _with_reports_joined(same)  # `ani.zip` and `ani.pdf`
        if all(each.sure for each in same):
            same = _with_reports_joined(self._latest(same))
        elif (
            len({each.hand_in.name for each in same}) == len({_contents(each.hand_in) for each in same}) == 1
        ):
            same = self._keep(same[0], same)  # a zip beside the folder that it was unpacked to
        else:  # alike names may be two people, who must not share marks
            keys = [
                each.student.key + (f"#{each.hand_in.source}" if at else "") for at, each in enumerate(same)
            ]
            same = [
                replace(each, student=replace(each.student, key=k))
                for each, k in zip(same, keys, strict=True)
            ]
        if len(same) > 1:
            sources = [each.hand_in.source for each in same]
            self.notes.append(say("intake.same_student", student=same[0].student.name, files=sources))
        return same

    def _latest(self, same: list[Owned]) -> list[Owned]:
        """One student's attempts at one thing have the same name, but for a mark of the version."""
        by_title: dict[Hashable, list[Owned]] = defaultdict(list)
        for each in same:
            by_title[_title(each.hand_in), any(map(holds_code, each.hand_in.entries))].append(each)
        kept = []
        for attempts in by_title.values():
            best = max(_recency(each.hand_in) for each in attempts)
            latest = [each for each in attempts if _recency(each.hand_in) == best]
            is_clear = len(latest) == 1 or len({_contents(each.hand_in) for each in latest}) == 1
            kept += self._keep(latest[0], attempts) if is_clear else attempts
        return kept

    def _keep(self, latest: Owned, attempts: list[Owned]) -> list[Owned]:
        for each in attempts:
            if each is not latest:
                self.notes.append(say("intake.replaced", file=each.hand_in.source, by=latest.hand_in.source))
        return [latest]


def _as_named(hand_in: HandIn, team: str | None) -> Student:
    name = hand_in.name.removeprefix(f"{team}-") if team else hand_in.name
    number = names.student_number(name)
    if student := hand_in.student:
        name = f"{name} {student.lms_id}" if fold(name) in words("participant") else name
        return replace(student, name=name, number=number)
    if number:
        return Student(f"number:{names.number_key(number)}", name, number)
    return Student("/".join([*hand_in.context.sections, fold(name) or name]), name)


def _number_inside(hand_in: HandIn) -> str | None:
    """The one student number in the names of the work's files."""
    stems = (file.stem for file in files_of(hand_in.entries).values() if file.holds_work)
    numbers = set(filter(None, map(names.student_number, stems)))
    return numbers.pop() if len(numbers) == 1 else None


def _title(hand_in: HandIn) -> Hashable:
    if hand_in.student:
        return None
    unversioned = names.tokens(names.without_version(hand_in.name))
    return frozenset(unversioned) - words("draft", "final") - {"of"}


def _recency(hand_in: HandIn) -> tuple[int, bool, bool, list[int]]:
    """By Canvas's upload number, then by what the names say; a browser calls a later download `x (1)`."""
    parts = [re.sub(r"(?i)\.zip$", "", part) for part in hand_in.source.split("/")[:-1]]
    return (
        max(hand_in.uploads.values(), default=0),
        not names.has_word(hand_in.name, "draft"),
        names.has_word(hand_in.name, "final"),
        [names.version(hand_in.name), max(map(names.version, parts), default=0)],
    )


def _with_reports_joined(same: list[Owned]) -> list[Owned]:
    coded = [each for each in same if any(map(holds_code, each.hand_in.entries))]
    if len(coded) != 1 or coded[0].student.lms:
        return same
    entries = tuple(entry for each in same for entry in each.hand_in.entries)
    return [replace(coded[0], hand_in=replace(coded[0].hand_in, entries=entries))]


def _contents(hand_in: HandIn) -> tuple[str, ...]:
    """Equal for two hand-ins of the same files."""
    files = sorted(files_of(hand_in.entries).items())
    return tuple(file.source if file.problem else file_digest(file.path) for _, file in files)


def _copied_teams(hand_ins: Sequence[HandIn]) -> dict[str, str]:
    """By source. Older Moodle gives each member a copy of the group's work, as `Group-Full Name`."""
    copies: dict[tuple[str, tuple[str, ...]], list[HandIn]] = defaultdict(list)
    for each in hand_ins:
        if each.student and each.student.lms == "moodle" and "-" in each.name:
            copies[each.name.partition("-")[0], _contents(each)].append(each)
    teams: dict[str, str] = {}
    for members in copies.values():
        if len({each.name for each in members}) > 1:
            starts = [{each.name[: dash.start()] for dash in re.finditer("-", each.name)} for each in members]
            teams |= dict.fromkeys((each.source for each in members), max(set.intersection(*starts), key=len))
    return teams
