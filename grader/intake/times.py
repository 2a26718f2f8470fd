"""When each student handed in, and until when they might: from Moodle's worksheet or any sheet of times."""

from collections.abc import Collection, Sequence
from datetime import datetime

from grader.errors import UserError
from grader.intake.dates import has_day_first, is_moment, read_moment
from grader.intake.sheet import Table, clean
from grader.intake.words import fold, phrases, words

Moments = dict[int, datetime]  # by row
_DASHES = str.maketrans("–—", "--")


def submitted(table: Table, rows: Collection[int]) -> Moments:
    """When the student in each of `rows` handed in."""
    moments = _read(table, _times_of_handing_in(table), rows)
    if moments:
        _refuse_several_assignments(table)
    return moments


def own_deadlines(table: Table, rows: Collection[int]) -> Moments:
    """Each student's own deadline in Moodle: the later of `Due date` and an extension in `Status`."""
    overrides = _read(table, table.column("due"), rows)
    extensions = _read(table, [_extension(status) for status in table.column("status")], rows)
    return overrides | {row: max(moment, overrides.get(row, moment)) for row, moment in extensions.items()}


def status_says(status: str, topic: str) -> bool:
    return any(fold(part) in phrases(topic) for part in _parts(status))


def _parts(status: str) -> list[str]:
    return status.translate(_DASHES).split(" - ")


def _extension(status: str) -> str:
    """The date of an extension in a status. Its words vary, but no other part ends in a date."""
    ends = (part.partition(": ")[2] for part in _parts(status))
    return next((end for end in ends if any(map(_is_a_year, fold(end).split()))), "")


def _is_a_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal()


def _times_of_handing_in(table: Table) -> list[str]:
    """The column of hand-in times. A vague one, such as `Date`, counts only if it holds times."""
    named, clocks = table.column("submitted"), table.column("time")
    columns = [named] if any(named) else [*_about_handing_in(table), table.column("date"), clocks]
    with_clocks = (texts for column in columns for texts in (column, _joined(column, clocks)))
    return next(filter(_holds_moments, with_clocks), named)


def _about_handing_in(table: Table) -> list[list[str]]:
    stems, others = words("handing_in"), words("not_handing_in")
    return [
        [clean(row[at]) for row in table.rows]
        for at, header in enumerate(map(fold, table.header))
        if any(stem in header for stem in stems) and others.isdisjoint(header.split())
    ]


def _joined(dates: Sequence[str], clocks: Sequence[str]) -> list[str]:
    return [f"{date} {clock}".strip() for date, clock in zip(dates, clocks, strict=True)]


def _holds_moments(texts: Sequence[str]) -> bool:
    return any(is_moment(text, order) for text in texts if text for order in (True, False))


def _read(table: Table, texts: Sequence[str], rows: Collection[int]) -> Moments:
    given = {row: texts[row] for row in rows if texts[row].strip("-–— ")}
    day_first = has_day_first(list(given.values()))
    moments: Moments = {}
    for row, text in given.items():
        try:
            moments[row] = read_moment(text, needs_time=True, day_first=day_first)
        except ValueError as error:
            raise table.error(row, f"{error}.") from None
    if len({moment.tzinfo is None for moment in moments.values()}) > 1:
        raise UserError(f"{table.path} has times with a zone and times without. Give all a zone, or none.")
    return moments


def _refuse_several_assignments(table: Table) -> None:
    """Refuse a sheet with several assignments, since a later one's time would make the work late."""
    named = {cell for cell in table.column("assignment") if cell and "." not in cell}
    if len(named) > 1:
        raise UserError(
            f"{table.path} has times for several assignments ({', '.join(sorted(named)[:5])}). "
            "Save the rows of the one that you are grading as a sheet of their own."
        )
