"""A rubric's deadline and late policy."""

import math
import re
from datetime import datetime, timedelta
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from grader.errors import UserError
from grader.intake.dates import read_moment, read_zone
from grader.intake.model import Student, Submission
from grader.intake.names import number_key
from grader.intake.words import fold
from grader.language import Message, say

_MINUTES = {
    1: "m min mins minute minutes menit",
    60: "h hr hrs hour hours jam",
    1440: "d day days hari",
    10080: "week weeks minggu pekan",
}
_UNITS = {unit: minutes for minutes, units in _MINUTES.items() for unit in units.split()}


def _moment(value: Any) -> Any:
    return value if isinstance(value, datetime) else read_moment(str(value))


def _duration(value: Any) -> Any:
    if isinstance(value, timedelta):
        return value
    text = str(value).strip().lower()
    part = r"(\d+(?:[.,]\d\d?)?) ?([a-z]+) ?"
    found = re.findall(part, text)
    if text != "0" and (not re.fullmatch(f"(?:{part})+", text) or any(u not in _UNITS for _, u in found)):
        raise ValueError(f"`{value}` is not a length of time; write one like 15 minutes, 2 hours or 1 day")
    return timedelta(minutes=sum(float(count.replace(",", ".")) * _UNITS[unit] for count, unit in found))


def _share(value: Any) -> float:
    text = str(value).strip().replace(",", ".")
    if not re.fullmatch(r"\d*\.?\d+ ?%?", text):
        raise ValueError(f"`{value}` is not a share; write one like 10%")
    if not text.endswith("%") and float(text) >= 1 and not isinstance(value, float):
        raise ValueError(f"`{value}` is not a share below 1; for a percentage write {value}%")
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def _checked_zone(name: str) -> str:
    read_zone(name)
    return name


Moment = Annotated[datetime, BeforeValidator(_moment)]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_share)]


class Deadline(BaseModel):
    """When the work is due, and what lateness costs. The times come from the sheet given as `--roster`."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)

    due: Moment
    """Such as `2027-03-15 23:59` or `15 Maret 2027 23.59`. A date alone means the end of that day."""
    timezone: Annotated[str, AfterValidator(_checked_zone)] | None = None
    """`WIB`, `+07:00` or `Asia/Jakarta`; needed unless `due` ends in one. The roster's times are in it."""
    grace: Annotated[timedelta, BeforeValidator(_duration)] = timedelta(0)
    """Lateness that costs nothing, such as `15 minutes`."""
    flat: Share = 0
    """The share of the points taken off any late work."""
    per_day: Share = 0
    """The share taken off for each day that has begun since the deadline."""
    per_hour: Share = 0
    """The share taken off for each hour that has begun since the deadline."""
    cap: Share = 1
    """The most that is taken off."""
    extensions: dict[str, Moment] = Field(default_factory=dict)
    """A later deadline for single students, by student number or full name."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.timezone and not self.due.tzinfo:
            raise ValueError("the deadline has no time zone; add `timezone: WIB` or the like")
        for who, moment in self.extensions.items():
            if self._zoned(moment) < self._zoned(self.due):
                raise ValueError(f"the extension for {who} ends before the deadline")
        return self

    def penalty(self, submission: Submission) -> tuple[float, Message | None]:
        """The share of the points that is taken off, and what to tell the student."""
        if submission.submitted is None:
            return 0, say("intake.late_no_time" if submission.marked_late else "intake.no_time")
        # Moodle prints whole minutes, and work handed in during 23:59 meets a deadline of 23:59.
        submitted = self._zoned(submission.submitted).replace(second=0, microsecond=0)
        own = self._zoned(submission.due or self.due)
        if submitted <= self._zoned(self.due):
            return 0, say("intake.late_in_lms", due=f"{own:%Y-%m-%d %H:%M}") if submitted > own else None
        granted = [moment for who, moment in self.extensions.items() if _refers_to(who, submission.student)]
        due = max(map(self._zoned, [self.due, own, *granted]))
        times = {"submitted": f"{submitted:%Y-%m-%d %H:%M}", "due": f"{due:%Y-%m-%d %H:%M %Z}"}
        if submitted <= due:
            return 0, say("intake.extended", **times)
        late = timedelta(seconds=submitted.timestamp() - due.timestamp())
        share = self._cost(late)
        hours, minutes = divmod(math.ceil(late / timedelta(minutes=1)), 60)
        key = "intake.late" if share else "intake.late_free"
        return share, say(key, hours=hours, minutes=minutes, percent=100.0 * share, **times)

    def unused_extensions(self, students: list[Student]) -> list[Message]:
        """Warn of extensions that fit nobody, since a mistyped name would cost its student points.

        An extension that fits two of the assignment's `students` is refused.
        """
        notes = []
        for who in self.extensions:
            named = {each.number or each.lms_id for each in students if _refers_to(who, each)} - {None}
            if len(named) > 1:
                raise UserError(
                    f"The extension for {who} fits {len(named)} students. In the rubric, write the number "
                    f"of the one who has it: {' or '.join(sorted(map(str, named)))}."
                )
            if not any(_refers_to(who, each) for each in students):
                notes.append(_unused(who, students))
        return notes

    def _cost(self, late: timedelta) -> float:
        if late <= self.grace:
            return 0
        days, hours = math.ceil(late / timedelta(days=1)), math.ceil(late / timedelta(hours=1))
        return round(min(self.cap, self.flat + days * self.per_day + hours * self.per_hour), 6)

    def _zoned(self, moment: datetime) -> datetime:
        zone = read_zone(self.timezone) if self.timezone else self.due.tzinfo
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def _refers_to(who: str, student: Student) -> bool:
    """Whether `who` is this student's number or whole name. A part of a name may be a classmate's."""
    numbers = {number_key(number) for number in (student.number, student.lms_id) if number}
    is_named = number_key(who) in numbers or _name_words(who) == _name_words(student.name)
    return is_named or any(_refers_to(who, member) for member in student.members)


def _name_words(name: str) -> list[str]:
    return sorted(fold(name).split())


def _unused(who: str, students: list[Student]) -> Message:
    alike = sorted({each.name for each in students if set(_name_words(who)) <= set(_name_words(each.name))})
    if alike:
        return say("intake.extension_not_given", name=who, students=alike)
    return say("intake.unused_extension", name=who)
