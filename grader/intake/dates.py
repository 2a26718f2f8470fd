"""Dates as people type them and as Moodle prints them, in any language of the catalogue."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from grader.intake.words import catalogues, fold, words

_ZONES = {"wib": 7, "wita": 8, "wit": 9, "utc": 0, "gmt": 0, "z": 0}
_OFFSET = r"(?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?"
_CLOCK = re.compile(
    r"(?:(?<=\dt)|(?<![\w.:/-]))(?P<hour>\d\d?)(?:(?::|\.(?!\d\d\.\d{4}))(?P<minute>\d\d)"
    r"(?:[:.](?P<second>\d\d)(?:\.\d+)?)?(?!\d)|(?= ?[ap]\.?m))"
    rf" ?(?:(?P<half>[ap])\.?m\b\.?)? ?(?P<zone>{_OFFSET}|(?:{'|'.join(_ZONES)})\b)?"
)


def read_zone(text: str) -> tzinfo:
    """Read a time zone such as `WIB`, `+07:00`, `UTC+7` or `Asia/Jakarta`."""
    name = text.strip()
    if name.lower() in _ZONES:
        return timezone(timedelta(hours=_ZONES[name.lower()]), name.upper())
    try:
        if offset := re.fullmatch(_OFFSET, name.lower()):
            sign, hours, minutes = offset.groups("0")
            return timezone(int(f"{sign}1") * timedelta(hours=int(hours), minutes=int(minutes)))
        return ZoneInfo(name.title() if name.islower() else name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"`{text}` is not a time zone; write one like WIB, +07:00 or Asia/Jakarta") from None


def read_moment(text: str, *, needs_time: bool = False, day_first: bool | None = None) -> datetime:
    """A date with no time is that day's last minute. The result has a zone only if the text has one.

    `day_first` says how to read `03/04/2027`, which is otherwise refused.
    """
    plain = " ".join(text.lower().split())
    clock = _CLOCK.search(plain)
    year, month, day = _date(text, plain.replace(clock[0], " ") if clock else plain, day_first)
    if needs_time and not clock:
        raise ValueError(f"`{text}` has no time of day")
    try:
        date = datetime(year, month, day)
        if clock and clock.group("hour", "minute") == ("24", "00"):
            return datetime.combine(date, time(23, 59), _zone(clock))
        return datetime.combine(date, _time(clock) if clock else time(23, 59), _zone(clock))
    except ValueError as error:
        raise ValueError(f"`{text}` is not a date: {error}") from None


def has_day_first(texts: Sequence[str]) -> bool | None:
    """Whether a column of dates has the day first. None if both orders fit, or neither."""
    fitting = [order for order in (True, False) if all(is_moment(text, order) for text in texts)]
    return fitting[0] if len(fitting) == 1 else None


def is_moment(text: str, day_first: bool) -> bool:
    try:
        read_moment(text, needs_time=True, day_first=day_first)
    except ValueError:
        return False
    return True


def _zone(clock: re.Match[str] | None) -> tzinfo | None:
    return read_zone(clock["zone"]) if clock and clock["zone"] else None


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0))


@cache
def _calendar(topic: str) -> dict[str, int]:
    """Each name with its number, and its abbreviations of three letters or more."""
    return {
        name[:length]: number
        for each in catalogues()
        for number, name in enumerate(each[topic], 1)
        for length in range(3, len(name) + 1)
    } | ({"agt": 8, "ags": 8, "nop": 11, "nopember": 11, "pebruari": 2} if topic == "months" else {})


def _date(text: str, plain: str, day_first: bool | None) -> tuple[int, int, int]:
    parts = re.findall(r"\d+|[^\W\d]+", fold(plain))
    numbers = [part for part in parts if part.isdecimal()]
    months = [_calendar("months")[part] for part in parts if part in _calendar("months")]
    known = {*numbers, *_calendar("months"), *_calendar("days"), *words("date_filler"), "t"}
    years = [number for number in numbers if len(number) == 4]
    if not known.issuperset(parts) or len(years) != 1 or len(months) > 1 or len(numbers + months) != 3:
        raise ValueError(f"`{text}` is not a date with its year; write one like 2027-03-15 23:59")
    year, rest = int(years[0]), [int(number) for number in numbers if number not in years]
    if months:
        return year, months[0], rest[0]
    if numbers[0] in years:
        return year, rest[0], rest[1]
    return year, *_month_and_day(text, year, rest[0], rest[1], day_first)


def _month_and_day(text: str, year: int, first: int, second: int, day_first: bool | None) -> tuple[int, int]:
    if day_first is None and first != second and max(first, second) <= 12:
        readings = f"{year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}"
        raise ValueError(f"`{text}` can be read in two ways; write {readings}")
    is_day_first = first > 12 if day_first is None else day_first
    return (second, first) if is_day_first else (first, second)
