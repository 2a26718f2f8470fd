"""Lateness from Moodle's worksheet, and from any sheet of times."""

from datetime import datetime

import pytest

from grader.errors import UserError
from grader.intake.deadline import Deadline

DEADLINE = Deadline(due="2027-03-04", timezone="WIB", per_day="10%")
MOODLE_FILE = "Contoh Ani_1_assignsubmission_file/a.py"


def penalties(intake):
    return [DEADLINE.penalty(each)[0] for each in intake.submissions]


@pytest.mark.parametrize(
    ("status", "due", "penalty"),
    [
        ("Submitted for grading - 2 days 9 hours late", "Thursday, 4 March 2027, 11:59 PM", 0.3),
        ("Submitted for grading", "Monday, 8 March 2027, 11:59 PM", 0),
        ("Submitted for grading - Extension granted until: Monday, 8 March 2027, 11:59 PM", "-", 0),
        ("Submitted – Extension granted until: Monday, 8 March 2027, 11:59 PM – Graded", "", 0),
        ("Terkirim - Perpanjangan diberikan sampai: Sabtu, 6 Maret 2027, 23:59 - ", "", 0.1),
        ("Draft (not submitted) - Assignment is overdue by: 2 days 9 hours", "", 0.3),
    ],
)
def test_moodles_overrides_and_extensions_count(build, status, due, penalty):
    header = "Identifier,Full name,Status,Due date,Grade,Last modified (submission)"
    row = f'Participant 1,Contoh Ani,"{status}","{due}",,"Sunday, 7 March 2027, 9:00 AM"'
    intake = build([MOODLE_FILE], roster=f"{header}\n{row}")
    assert penalties(intake) == [penalty]
    assert [note.key for note in intake.notes] == ["intake.draft"] * status.startswith("Draft")


@pytest.mark.parametrize(
    "sheet",
    [
        "Timestamp,Name\n2027/03/03 9:00:00 PM GMT+7,Contoh Ani\n2027/03/05 9:00:00 PM GMT+7,contoh ani",
        "Cap waktu,NIM,Nama\n05/03/2027 21.00.00,007,Contoh Ani\n03/03/2027 9.00.00,007,Ani\n"
        "13/03/2027 8.00.00,8,B",
        "Timestamp,Name\n3/5/2027 21:00:00,Contoh Ani\n3/13/2027 8:00:00,Budi",
        "Nama;Tanggal;Jam\nContoh Ani;5 Maret 2027;21.00\nBudi;-;-",
        "Nama;Tanggal pengumpulan;Jam\nContoh Ani;5 Maret 2027;21.00",
        "Nama,Batas pengumpulan,Tugas dikumpulkan\nContoh Ani,2027-03-04 23:59,2027-03-05 21:00\nJumlah,,1",
        "File,Time\nContoh Ani.py,2027-03-05T14:00:00Z",
    ],
)
@pytest.mark.parametrize("file", ["Contoh Ani.py", MOODLE_FILE])
def test_any_sheet_of_times_gives_the_last_attempts_lateness(build, sheet, file):
    assert penalties(build([file], roster=sheet)) == [0.1]


def test_a_rosters_other_dates_are_no_times_of_handing_in(build):
    (ani,) = build(
        ["Contoh Ani.py"], roster="Nama,Tanggal,Waktu\nContoh Ani,17 Agustus 2005,pagi"
    ).submissions
    assert ani.submitted is None


def test_one_time_is_not_used_for_two_assignments(build):
    sheet = "Nama,Timestamp\nContoh Ani,2027-03-09 10:00\nContoh Budi,2027-03-09 10:00"
    intake = build(["gbm/Contoh Ani.py", "bagging/Contoh Ani.py", "gbm/Contoh Budi.py"], roster=sheet)
    assert [each.submitted for each in intake.submissions] == [None, None, datetime(2027, 3, 9, 10)]
    assert [note.key for note in intake.notes] == ["intake.one_time"]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("Nama,Timestamp\nAni,03/05/2027 10:00\nBudi,04/05/2027 10:00", "row 2: .* two ways"),
        ("Nama,Timestamp\nAni,2027-03-05", "row 2: .* no time of day"),
        ("Nama,Timestamp\nAni,2027-03-05 10:00 WIB\nBudi,2027-03-05 10:00", "with a zone and times without"),
        ("Nama,Timestamp,Modul\nAni,2027-03-05 10:00,1\nAni,2027-03-12 10:00,2", "several assignments"),
    ],
)
def test_unclear_times_are_refused(build, sheet, cause):
    with pytest.raises(UserError, match=cause):
        build(["Ani.py"], roster=sheet)


def test_an_earlier_date_in_moodle_is_pointed_out_and_costs_nothing(build):
    header = "Identifier,Full name,Due date,Grade,Last modified (submission)"
    row = "Participant 1,Contoh Ani,2027-03-01 12:00,,2027-03-03 12:00"
    share, note = DEADLINE.penalty(build([MOODLE_FILE], roster=f"{header}\n{row}").submissions[0])
    assert (share, note.key) == (0, "intake.late_in_lms")
