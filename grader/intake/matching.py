"""Finding a student on a class list, without guessing."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.intake import names
from grader.intake.model import Student
from grader.intake.roster import Member
from grader.intake.words import fold, words

_DROPPED_BY_MOODLE = str.maketrans("_", " ", "&<>\"`|':\\/")


@dataclass(frozen=True)
class Match:
    """The listed member, or a group's members, that a student is. With `doubts`, nobody is chosen."""

    members: tuple[Member, ...] = ()
    doubts: tuple[Member, ...] = ()
    partial: bool = False
    team: str | None = None


class Matcher:
    def __init__(self, members: Sequence[Member]) -> None:
        self._lms = {member.student.lms for member in members}
        self._words = {member: _name_words(member.student.name) for member in members}
        bearers = Counter(word for name in self._words.values() for word in name)
        self._index: dict[tuple[str, str], list[Member]] = defaultdict(list)
        for member, name in self._words.items():
            student = member.student
            entries = {
                ("key", student.key),
                ("group", _letters(member.group)),
                ("number", names.number_key(student.number or "")),
                *(("word", word) for word in name),
                ("rarest word", min(name, key=bearers.__getitem__, default="")),
                # Canvas joins the family name and the given names, in that order.
                *(("joined", "".join(name[at:] + name[:at])) for at in range(len(name))),
            }
            for entry in entries:
                self._index[entry] += [member] if entry[1] else []

    def match(self, student: Student) -> Match:
        if student.lms == "moodle" and (team := self._get("group", [_letters(student.name)])):
            return _one_group(student.name, team)
        if student.lms and student.lms in self._lms:
            # Another id under the same name is a namesake, or the sheet of another assignment.
            listed = self._get("key", [f"{student.lms}:{student.lms_id}"])
            return Match(tuple(member for member in listed if self._may_be(member, student)))
        return self._by_number_or_name(student)

    def _by_number_or_name(self, student: Student) -> Match:
        numbered = self._get("number", _numbers_in(student))
        named, partly = self._by_name(student.name)
        if numbered and named and not set(numbered) & {*named, *partly}:
            return Match(doubts=(*numbered, *named))
        if student.number:  # a number that is not on the list leaves only a full name to go by
            partly = [member for member in partly if not member.student.number]
        found = numbered or list(dict.fromkeys(named + partly))
        if len(found) > 1:
            return Match(doubts=tuple(found))
        return Match(tuple(found), partial=bool(found) and not numbered and not named)

    def _may_be(self, member: Member, student: Student) -> bool:
        """Whether the names agree too. In Moodle, a group's id can equal some stranger's."""
        mine, theirs = set(_name_words(student.name)), set(self._words[member])
        is_anonymous = bool((mine | theirs) & words("participant"))
        return student.lms != "moodle" or is_anonymous or len(mine & theirs) >= min(2, len(mine), len(theirs))

    def _get(self, kind: str, values: Iterable[str]) -> list[Member]:
        return list(dict.fromkeys(each for value in values for each in self._index.get((kind, value), ())))

    def _by_name(self, text: str) -> tuple[list[Member], list[Member]]:
        """The members whose whole name is in `text`, and those of whose name `text` is a part."""
        # Google Forms puts the account's name after the file's own.
        if " - " in text and any(found := self._by_name(text.rpartition(" - ")[2])):
            return found
        own = list(filter(_is_no_number, names.owner(text)))
        spelled = [word for word in own if not word.isdecimal()]
        named = self._named_in_full(text, spelled)
        if any(len(self._words[member]) > 1 for member in named):
            return named, []  # `ani` may be Ani's or Ani Lestari's, but a whole name of several words is sure
        joined = ["".join(own), "".join(spelled), fold(text).replace(" ", "")]
        return named or self._get("joined", joined), self._named_in_part(spelled)

    def _named_in_full(self, text: str, spelled: list[str]) -> list[Member]:
        """The members whose whole name is in `text`. One word must be all of it; the longer name wins."""
        given = set(_name_words(text))
        candidates = {each: set(self._words[each]) for each in self._get("rarest word", sorted(given))}
        whole = {
            member: name
            for member, name in candidates.items()
            if name <= given and (len(name) > 1 or name.issuperset(spelled))
        }
        return [member for member, name in whole.items() if not any(name < other for other in whole.values())]

    def _named_in_part(self, spelled: list[str]) -> list[Member]:
        if all(len(word) < 3 for word in spelled):  # initials
            return []
        fewest = min((self._index.get(("word", word), []) for word in spelled), key=len)
        return [member for member in fewest if set(spelled) <= set(self._words[member])]


def _as_in_download(group: str) -> str:
    """A group's name as in Moodle's download: escaped for HTML, then made fit for a file's name."""
    name = html.unescape(group).translate(_DROPPED_BY_MOODLE)
    return " ".join(name.replace("amp;", "").replace("lt;", "").replace("gt;", "").casefold().split())


def _letters(group: str) -> str:
    return fold(_as_in_download(group)).replace(" ", "")


def _one_group(name: str, members: list[Member]) -> Match:
    """Choose among groups whose names have the same letters. `Tim 1/2` and `Tim 12` stay a doubt."""
    alike = [each for each in members if _as_in_download(each.group) == _as_in_download(name)] or members
    if len({each.group for each in alike}) > 1:
        return Match(doubts=tuple(alike))
    return Match(tuple(alike), team=alike[0].group)


def _is_no_number(word: str) -> bool:
    return not (word.isdecimal() and len(word) > 4)


def _name_words(name: str) -> list[str]:
    return list(filter(_is_no_number, names.tokens(name)))


def _numbers_in(student: Student) -> list[str]:
    """The numbers that may be a student's: short ones too, such as `007`, but not the 3 of `tugas 3`."""
    codes = re.findall(r"[A-Za-z]{0,3}\d[^\W_]*", student.name)
    found = [student.number or "", *codes, *filter(str.isdecimal, names.tokens(student.name))]
    return [names.number_key(number) for number in found if len(number) > 2 or number == student.name]
