from datetime import UTC, datetime, timedelta

import pytest
from pydantic import ValidationError

from grader.errors import UserError
from grader.intake.dates import read_moment
from grader.intake.deadline import Deadline
from grader.intake.model import Student, Submission
from grader.language import LANGUAGES, Translator

DUE = datetime(2027, 3, 15, 23, 59)
POLICY = {"due": "2027-03-15", "timezone": "WIB", "per_day": "10%", "cap": "0,25", "grace": "15 menit"}


def penalty(submitted, **policy):
    work = Submission("a", Student("a", "Contoh Satu", "0211001"), submitted=submitted)
    share, note = Deadline(**POLICY | policy).penalty(work)
    assert not note or all(Translator(language)(note) for language in LANGUAGES)
    return share, note and note.key.removeprefix("intake.")


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-15",
        "2027-03-15T23:59:00",
        "2027/3/15 23.59",
        "15/03/2027 23:59",
        "15.03.2027",
        "15.03.2027 23.59",
        "3/15/2027 11:59pm",
        "15-Mar-2027 24:00",
        "Senin, 15 Maret 2027, pukul 23.59",
        "Monday, 15 March 2027, 11:59 PM",
        "Monday, March 15th, 2027 at 11:59 p.m.",
    ],
)
def test_dates_as_people_write_them(text):
    assert read_moment(text) == DUE


def test_midnight_noon_and_zones():
    assert read_moment("Jum'at, 19 Mar 2027, 12:05 AM") == datetime(2027, 3, 19, 0, 5)
    assert read_moment("19 Agt 2027 12 pm") == datetime(2027, 8, 19, 12)
    for text in ("2027-03-15 17:00 WITA", "2027-03-15T16:00:00+07:00", "2027-03-15T09:00Z"):
        assert read_moment(text) == datetime(2027, 3, 15, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        (timedelta(seconds=59), (0, None)),
        (timedelta(minutes=15), (0, "late_free")),
        (timedelta(minutes=16), (0.1, "late")),
        (timedelta(days=1), (0.1, "late")),
        (timedelta(days=1, minutes=1), (0.2, "late")),
        (timedelta(days=9), (0.25, "late")),
    ],
)
def test_the_penalty(late, expected):
    assert penalty(DUE + late) == expected


def test_a_time_with_a_zone_is_converted():
    assert penalty(datetime(2027, 3, 15, 18, tzinfo=UTC), timezone="Asia/Jakarta") == (0.1, "late")


def test_no_time_means_no_penalty():
    assert penalty(None) == (0, "no_time")


@pytest.mark.parametrize(
    ("who", "expected"),
    [
        ("211001", "extended"),
        ("CONTOH satu", "extended"),
        ("Satu, Contoh", "extended"),
        ("Contoh", "late"),
        ("Contoh Dua", "late"),
    ],
)
def test_extensions(who, expected):
    share, note = penalty(DUE + timedelta(days=2), extensions={who: "17 Maret 2027"})
    assert (share, note) == (0.2 if expected == "late" else 0, expected)


def test_an_extension_for_a_part_of_a_name_is_pointed_out_and_one_for_namesakes_refused():
    deadline = Deadline(**POLICY, extensions={"Contoh Ani": "2027-03-17"})
    (note,) = deadline.unused_extensions([Student("a", "Contoh Ani Putri", "007")])
    assert note.values["students"] == ["Contoh Ani Putri"]
    with pytest.raises(UserError, match="007 or 008"):
        deadline.unused_extensions([Student(n, "Contoh Ani", n) for n in ("007", "008")])


def test_an_extension_for_nobody_is_pointed_out():
    deadline = Deadline(**POLICY, extensions={"Contoh Sato": "2027-03-17", "007": "2027-03-17"})
    notes = deadline.unused_extensions([Student("a", "Contoh Satu", "007")])
    assert [note.values["name"] for note in notes] == ["Contoh Sato"]


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ({"due": "03/04/2027"}, "2027-04-03 or 2027-03-04"),
        ({"due": "15 Maret"}, "with its year"),
        ({"due": "2027-02-30"}, "not a date"),
        ({"due": "2027-03-15 10:00 EST"}, "not a date"),
        ({"timezone": None}, "no time zone"),
        ({"timezone": "Jakarta"}, "not a time zone"),
        ({"per_day": "10"}, "write 10%"),
        ({"grace": "15"}, "length of time"),
        ({"extensions": {"007": "2027-03-01"}}, "before the deadline"),
    ],
)
def test_what_is_unclear_is_refused_by_name(policy, cause):
    with pytest.raises(ValidationError, match=cause):
        Deadline(**POLICY | policy)
