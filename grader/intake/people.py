"""Whose each hand-in is, and which of a student's hand-ins counts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import takewhile

from grader.files import file_digest
from grader.intake import names
from grader.intake.hand_in import HandIn
from grader.intake.matching import Match, Matcher
from grader.intake.model import Student
from grader.intake.roster import Member
from grader.intake.signatures import are_of_several, signatures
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
    due: datetime | None = None


@dataclass
class People:
    roster: Sequence[Member]
    course_codes: frozenset[str] = frozenset()  # numbers in the names of files that are no student's
    notes: list[Message] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._matcher = Matcher(self.roster)
        self._seen: set[Member] = set()
        listed = {names.number_key(member.student.number or "") for member in self.roster}
        self.course_codes = frozenset(
            each for each in self.course_codes if names.number_key(each) not in listed
        )

    def number_in(self, name: str) -> str | None:
        return names.student_number(name, self.course_codes)

    def identify(self, name: str) -> str | None:
        """A key for the one person that `name` surely names."""
        match = self._matcher.match(Student("", name, number := self.number_in(name)))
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
        return self._with_sure_times([owned for same in by_key.values() for owned in self._to_grade(same)])

    def _with_sure_times(self, works: list[Owned]) -> list[Owned]:
        """Drop the time of a student with several works, as a sheet does not say which it is for."""
        counts = Counter(each.student.key for each in works if each.submitted)
        several = {each.student.name for each in works if counts[each.student.key] > 1}
        self.notes += [say("intake.one_time", student=name) for name in sorted(several)]
        return [replace(each, submitted=None) if counts[each.student.key] > 1 else each for each in works]

    def _owner(self, hand_in: HandIn, team: str | None) -> Owned:
        student = self._as_named(hand_in, team)
        match = self._match(hand_in, student) if self.roster else Match()
        if not match.members:
            return Owned(hand_in, student, bool(student.lms or student.number), team)
        self._seen.update(match.members)
        if any(member.is_draft for member in match.members):
            self.notes.append(say("intake.draft", file=hand_in.source))
        # A worksheet's time is that of the work in Moodle, not of a file that came another way.
        rows = [member for member in match.members if member.student.lms in (student.lms, None)]
        submitted = max((each.submitted for each in rows if each.submitted), default=None)
        due = max((each.due for each in rows if each.due), default=None)
        return Owned(hand_in, _as_listed(student, match), True, match.team or team, submitted, due)

    def _as_named(self, hand_in: HandIn, team: str | None) -> Student:
        name = hand_in.name.removeprefix(f"{team}-") if team else hand_in.name
        number = self.number_in(name)
        if student := hand_in.student:
            name = f"{name} {student.lms_id}" if fold(name) in words("participant") else name
            return replace(student, name=name, number=number)
        if number:
            return Student(f"number:{names.number_key(number)}", name, number)
        return Student("/".join([*hand_in.context.sections, fold(name) or name]), name)

    def _number_inside(self, hand_in: HandIn) -> str | None:
        """The one student number in the names of the work's files."""
        stems = (file.stem for file in files_of(hand_in.entries).values() if file.holds_work)
        numbers = set(filter(None, map(self.number_in, stems)))
        return numbers.pop() if len(numbers) == 1 else None

    def _match(self, hand_in: HandIn, student: Student) -> Match:
        match = self._matcher.match(student)
        if not match.members and (number := self._number_inside(hand_in)) and not student.number:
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
        """Match by the name at the top of the work, for a file with a name like `Untitled0.ipynb`."""
        signed = set(map(fold, _signatures([hand_in])))
        match = self._matcher.match(Student("", signed.pop())) if len(signed) == 1 else Match()
        if match.partial:
            return Match(doubts=match.members)
        if match.members:
            name = match.members[0].student.name
            self.notes.append(say("intake.by_signature", file=hand_in.source, student=name))
        return match

    def _to_grade(self, same: list[Owned]) -> list[Owned]:
        """Choose which to grade, among hand-ins with the same student key and assignment."""
        if len(same) == 1:
            return same
        if len({(each.hand_in.source.rpartition("/")[0], each.hand_in.name) for each in same}) == 1:
            same = _with_reports_joined(same)  # `ani.zip` and `ani.pdf`
        if all(each.sure for each in same):
            same = _with_reports_joined(self._latest(same))
        elif len({(each.hand_in.name, _contents(each.hand_in)) for each in same}) == 1:
            same = self._keep(same[0], same)  # a zip beside the folder that it was unpacked to
        else:  # alike names may be two people, who must not share marks
            same = [same[0], *map(_with_own_key, same[1:])]
        if len(same) > 1:
            sources = [each.hand_in.source for each in same]
            self.notes.append(say("intake.same_student", student=same[0].student.name, files=sources))
        return same

    def _latest(self, same: list[Owned]) -> list[Owned]:
        """Keep the latest of each set of attempts, whose names differ only in a mark of the version."""
        by_title: dict[Hashable, list[Owned]] = defaultdict(list)
        for each in same:
            by_title[_title(each.hand_in), each.hand_in.holds_code].append(each)
        kept = []
        for attempts in by_title.values():
            best = max(_recency(each.hand_in) for each in attempts)
            latest = [each for each in attempts if _recency(each.hand_in) == best]
            is_clear = len(latest) == 1 or len({_contents(each.hand_in) for each in latest}) == 1
            is_one_person = not are_of_several(_signatures([each.hand_in for each in attempts]))
            kept += self._keep(latest[0], attempts) if is_clear and is_one_person else attempts
        return kept

    def _keep(self, latest: Owned, attempts: list[Owned]) -> list[Owned]:
        for each in attempts:
            if each is not latest:
                self.notes.append(say("intake.replaced", file=each.hand_in.source, by=latest.hand_in.source))
        return [latest]


def _as_listed(student: Student, match: Match) -> Student:
    listed = match.members[0].student
    if match.team:
        return replace(student, name=match.team, members=tuple(each.student for each in match.members))
    return (
        replace(student, name=listed.name, number=listed.number or student.number) if student.lms else listed
    )


def _with_own_key(owned: Owned) -> Owned:
    return replace(owned, student=replace(owned.student, key=f"{owned.student.key}#{owned.hand_in.source}"))


def _signatures(hand_ins: Sequence[HandIn]) -> list[str]:
    return [name for hand_in in hand_ins for entry in hand_in.entries for name in signatures(entry)]


def _title(hand_in: HandIn) -> Hashable:
    if hand_in.student:
        return None
    unversioned = names.tokens(names.without_version(hand_in.name))
    return frozenset(unversioned) - words("draft", "final") - {"of"}


def _recency(hand_in: HandIn) -> tuple[int, bool, bool, list[int]]:
    """Rank an attempt by Canvas's upload number, then by `draft`, `final` and a version in its name."""
    parts = [part.lower().removesuffix(".zip") for part in hand_in.source.split("/")[:-1]]
    return (
        hand_in.upload,
        not names.has_word(hand_in.name, "draft"),
        names.has_word(hand_in.name, "final"),
        [names.version(hand_in.name), max(map(names.version, parts), default=0)],
    )


def _with_reports_joined(same: list[Owned]) -> list[Owned]:
    coded = [each for each in same if each.hand_in.holds_code]
    if len(coded) != 1 or coded[0].student.lms:
        return same
    entries = tuple(entry for each in same for entry in each.hand_in.entries)
    return [replace(coded[0], hand_in=replace(coded[0].hand_in, entries=entries))]


def _contents(hand_in: HandIn) -> tuple[str, ...]:
    """The digests of a hand-in's files, which are equal for two copies."""
    files = sorted(files_of(hand_in.entries).items())
    return tuple(file.source if file.problem else file_digest(file.path) for _, file in files)


def _copied_teams(hand_ins: Sequence[HandIn]) -> dict[str, str]:
    """Each source's group, where an older Moodle gave every member a copy as `Group-Full Name`."""
    copies: dict[tuple[str, tuple[str, ...]], list[HandIn]] = defaultdict(list)
    for each in hand_ins:
        if each.student and each.student.lms == "moodle" and "-" in each.name:
            copies[each.name.partition("-")[0], _contents(each)].append(each)
    teams: dict[str, str] = {}
    for members in copies.values():
        if len({each.name for each in members}) > 1:
            parts = zip(*(each.name.split("-")[:-1] for each in members), strict=False)
            team = "-".join(same[0] for same in takewhile(lambda part: len(set(part)) == 1, parts))
            teams |= dict.fromkeys((each.source for each in members), team)
    return teams
