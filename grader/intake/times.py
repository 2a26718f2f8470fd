"""When each student handed in, and until when they might: from Moodle's worksheet or any sheet of times."""

from collections.abc import Sequence
from datetime import datetime

from grader.errors import UserError
from grader.intake.dates import has_day_first, is_moment, read_moment
from grader.intake.sheet import Table
from grader.intake.words import fold, phrases

Moments = list[datetime | None]  # one for each row


def submitted(table: Table) -> Moments:
    texts = _texts(table)
    if any(texts):
        _refuse_several_assignments(table)
    return _read(table, texts)


def own_deadlines(table: Table) -> Moments:
    """Moodle has an override under `Due date`, and an extension in `Status`. The later one holds."""
    extensions = _read(table, [_extension(status) for status in table.column("status")])
    both = zip(_read(table, table.column("due")), extensions, strict=True)
    return [max(filter(None, moments), default=None) for moments in both]


def status_says(status: str, topic: str) -> bool:
    """Moodle joins the parts of a status with dashes."""
    return any(fold(part) in phrases(topic) for part in status.split(" - "))


def _extension(status: str) -> str:
    """Of the parts of a status, only the extension ends in a date. Its words differ between versions."""
    ends = (part.partition(": ")[2] for part in status.split(" - "))
    return next(
        (end for end in ends if any(len(word) == 4 and word.isdigit() for word in fold(end).split())), ""
    )


def _texts(table: Table) -> list[str]:
    """A column that is only called `Date` or `Time` may hold anything, so it counts if it holds moments."""
    named, dates, clocks = (table.column(name) for name in ("submitted", "date", "time"))
    if any(named):
        return _joined(named, clocks) if _holds_moments(_joined(named, clocks)) else named
    return next(filter(_holds_moments, [clocks, _joined(dates, clocks), dates]), named)


def _joined(dates: Sequence[str], clocks: Sequence[str]) -> list[str]:
    return [f"{date} {clock}".strip() for date, clock in zip(dates, clocks, strict=True)]


def _holds_moments(texts: Sequence[str]) -> bool:
    return any(is_moment(text, order) for text in texts for order in (True, False))


def _read(table: Table, texts: Sequence[str]) -> Moments:
    given = {row: text for row, text in enumerate(texts) if text.strip("-– ")}
    day_first = has_day_first(list(given.values()))
    moments: dict[int, datetime] = {}
    for row, text in given.items():
        try:
            moments[row] = read_moment(text, needs_time=True, day_first=day_first)
        except ValueError as error:
            raise table.error(row, f"{error}.") from None
    if len({moment.tzinfo is None for moment in moments.values()}) > 1:
        raise UserError(f"{table.path} has times with a zone and times without. Give all a zone, or none.")
    return [moments.get(row) for row in range(len(texts))]


def _refuse_several_assignments(table: Table) -> None:
    """A later assignment's time would make the work late. A form's column of uploads names no assignment."""
    named = {cell for cell in table.column("assignment") if cell and "." not in cell}
    if len(named) > 1:
        raise UserError(
            f"{table.path} has times for several assignments ({', '.join(sorted(named)[:5])}). "
            "Save the rows of the one that you are grading as a sheet of their own."
        )
