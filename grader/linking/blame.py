"""Whose fault each error is. It is the student's only if it would have happened on their machine too."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from grader.execution.model import CellError, Run, Stop
from grader.facts.events import AccommodationEvent, ValuesEvent
from grader.facts.obstacles import Obstacle, described, find_obstacle
from grader.facts.record import Record
from grader.facts.trouble import Blame, Failure, Trouble
from grader.language import say
from grader.linking.losses import Losses
from grader.linking.witness import Witness
from grader.reading.code import Code
from grader.reading.program import Statement
from grader.reading.program.purposes import calls_one_that

ForeignColumns = Mapping[str, Collection[str]]  # by the course's file: columns that only other editions have

_QUOTED = 300
_UNDEFINED = re.compile(
    r"""(?:name|object|could not find function) ['‘"](.+?)['’"](?: is not| not found|$)""", re.M
)
_NOT_PARSED = re.compile(r"SyntaxError|IndentationError|TabError|Error: Syntax error")
_NO_SUCH_COLUMN = re.compile(r"KeyError|not found|n.t exist|undefined columns|'DataFrame' object has no attr")
_ROW_NUMBERS = ("Id", "id", "X", "Unnamed: 0")  # that many editions of a data set begin with
_WITHOUT_DATA = ("file", "network", "format")  # little of the work ran, and saved outputs are too little
_ONLY_IN_THE_WAY = ("package", "interactive")


def find_trouble(
    code: Code, witness: Witness, run: Run | None, record: Record, foreign_columns: ForeignColumns
) -> Trouble:
    if run is None or run.unavailable:
        why = [Failure("doubtful", run.unavailable)] if run and run.unavailable else []
        return Trouble((*why, *_read_failures(code, witness, code.program.statements)))
    if not run.stops and not any(cell.errors for cell in run.cells.values()):
        return Trouble()
    losses = Losses(witness.work, code, run)
    failures = [*_Blamer(losses, witness, record, foreign_columns).failures()]
    failures += _read_failures(code, witness, losses.lost, run.cells)
    return Trouble(
        tuple(failures),
        losses.hidden(),
        incomplete=frozenset(each.cell for each in losses.lost if not each.is_import),
        spoiled=frozenset(each.cell for each in losses.spoiled),
    )


def _read_failures(
    code: Code, witness: Witness, unrun: Collection[Statement], started: Collection[int] = ()
) -> Iterator[Failure]:
    """What must fail in code that did not run. Our parser may be of another version than the student's."""
    if not witness.work.is_source:  # a report may leave code out
        return
    for cell, unparsed in code.program.unparsed.items():
        if cell in started or code.options(cell).may_fail:
            continue
        place = code.place(cell, unparsed.line)
        why = say("running.not_parsed", place=place.message(), reason=unparsed.reason)
        yield Failure("suspected", why, place, code.line(cell, unparsed.line))
    for name, statement in code.program.undefined():
        if statement in unrun and not code.options(statement.cell).may_fail:
            line, quote = statement.line_with(name)
            place = code.place(statement.cell, line)
            why = say("running.undefined", place=place.message(), name=name)
            is_reached = (
                statement.always_runs and name in statement.text and witness.work.format != "rmarkdown"
            )
            yield Failure("own" if is_reached else "suspected", why, place, quote)


@dataclass
class _Blamer:
    losses: Losses
    witness: Witness
    record: Record
    foreign_columns: ForeignColumns

    def failures(self) -> Iterator[Failure]:
        stops = self.losses.run.stops
        ended = {stop.cell for stop in stops if stop.reason != "output_limit"}
        for error, statements in self.losses.errors:
            statement = statements[-1]
            if statement.cell not in ended and not self._follows_from_another(error, statement):
                yield from self._failure(error, statement)
        yield from map(self._stop, stops)

    def _follows_from_another(self, error: CellError, statement: Statement) -> bool:
        program, lost = self.losses.code.program, self.losses.lost
        earlier = [each for each in program.before(statement) if each in lost]
        if _is_not_parsed(error):
            return False
        if name := _undefined_name(error):
            if any(name in each.binds or each.is_opaque for each in earlier):
                return True
            if not error.library:
                return False
        return not program.sources_of(statement).isdisjoint(each for each in earlier if not each.is_import)

    def _failure(self, error: CellError, statement: Statement) -> Iterator[Failure]:
        code = self.losses.code
        line, quote = statement.line_with(_undefined_name(error))
        if error.line in statement.lines and error.line > statement.lines.start:
            line, quote = error.line, code.line(statement.cell, error.line)
        place = code.place(statement.cell, line)
        why = say("running.error", place=place.message(), error=described(error)[:_QUOTED])
        blame, obstacle = self._blame(error, statement)
        failure = Failure(blame, obstacle.message if obstacle else why, place, error.quote or quote)
        if not (error.is_allowed or code.options(statement.cell).may_fail):
            yield failure
        elif failure.is_obstacle:
            yield replace(failure, blame="excused")

    def _blame(self, error: CellError, statement: Statement) -> tuple[Blame, Obstacle | None]:
        if self.witness.shows_error(statement.cell, error):
            return "own", None
        worked = self.witness.shows_working(statement)
        if obstacle := self._obstacle(error, statement):
            return "excused" if self._is_excused(obstacle, statement, worked) else "doubtful", obstacle
        if _is_not_parsed(error):
            return "suspected" if self.witness.knitted else "own", None
        if (name := _undefined_name(error)) and not error.library:
            return self._for_undefined(error, name, statement)
        if not worked:
            return "suspected" if error.library or self._may_be_the_data(statement) else "own", None
        # A column that is missing may be one that a deleted cell made.
        is_plain = error.library and (self.witness.knitted or not _NO_SUCH_COLUMN.search(described(error)))
        return "excused" if is_plain else "doubtful", Obstacle("worked", error)

    def _for_undefined(self, error: CellError, name: str, at: Statement) -> tuple[Blame, Obstacle | None]:
        """A name that a branch or a `try` was to set may be missing only on this machine."""
        earlier = self.losses.code.program.before(at)
        if not any(name in each.binds or each.is_opaque for each in earlier):
            return "suspected" if self.witness.knitted else "own", None
        if self.witness.shows_working(at):
            return "doubtful", Obstacle("worked", error)
        return "suspected", None

    def _is_excused(self, obstacle: Obstacle, statement: Statement, worked: bool) -> bool:
        losses = self.losses
        if obstacle.reason in _WITHOUT_DATA:
            return statement in losses.code.purposes.drawing
        if worked:
            return all(map(self.witness.shows_working, filter(losses.may_model, losses.lost)))
        is_in_the_way = obstacle.reason in _ONLY_IN_THE_WAY and "not found" not in obstacle.error.text
        return is_in_the_way and not any(map(losses.may_model, self._hanging_on(statement)))

    def _hanging_on(self, failed: Statement) -> list[Statement]:
        program = self.losses.code.program
        return [each for each in self.losses.lost if each is failed or failed in program.sources_of(each)]

    def _obstacle(self, error: CellError, statement: Statement) -> Obstacle | None:
        work = self.witness.work
        if obstacle := find_obstacle(error, work.language or "python"):
            return obstacle
        if work.format == "rmarkdown" and _undefined_name(error) == "r":
            return Obstacle("reticulate", error)
        engines = (b.options.other_engine for b in work.code if (b.place.cell or 0) < statement.cell)
        if engine := next(filter(None, engines), None):
            return Obstacle("other_engine", error, engine)
        file = self._other_edition(error, statement)
        return Obstacle("columns", error, file) if file else None

    def _other_edition(self, error: CellError, statement: Statement) -> str | None:
        """The course's file that was read, if the code seems to be written for another edition of it."""
        is_about_columns = _NO_SUCH_COLUMN.search(described(error)) and not _is_a_variable(error)
        for event in self._course_files_read(statement):
            file, table = str(event.scalars["course_file"]), self.record.table(event.arrays.get("x"))
            foreign = {*self.foreign_columns.get(file, ()), *_ROW_NUMBERS}
            asked = {*statement.strings, *re.findall(r"[\w.]+", statement.text.partition("$")[2])}
            asked |= {_undefined_name(error)}
            is_unsplit = table is not None and table.width == 1  # it was read with another separator
            if is_unsplit or (is_about_columns and (file in self._stood_in or foreign & asked)):
                return file
        return None

    def _may_be_the_data(self, statement: Statement) -> bool:
        return bool(self._course_files_read(statement))

    def _course_files_read(self, statement: Statement) -> list[ValuesEvent]:
        cells = {each.cell for each in (statement, *self.losses.code.program.sources_of(statement))}
        return [e for e in self.record.of(ValuesEvent) if e.cell in cells and "course_file" in e.scalars]

    @cached_property
    def _stood_in(self) -> set[str]:
        return {event.used for event in self.record.of(AccommodationEvent) if event.kind == "course_file"}

    def _stop(self, stop: Stop) -> Failure:
        code = self.losses.code
        place, statements = code.place(stop.cell), code.program.at(stop.cell or 0)
        if any(calls_one_that("waits", each) for each in statements):
            return Failure("doubtful", say("obstacles.interactive"), place)
        why = say(f"running.stop_{stop.reason}", place=place.message())
        # The limits are ours, and a kernel may die of the machine's doing.
        is_proved = stop.reason not in ("died", "output_limit")
        is_proved = is_proved and not any(map(self.witness.shows_working, statements))
        kind = "cell_error" if stop.reason == "died" else stop.reason
        return Failure("own" if is_proved else "suspected", why, place, kind=kind)


def _undefined_name(error: CellError) -> str:
    found = _UNDEFINED.search(error.text) if error.name in ("NameError", "ERROR") else None
    return found[1] if found else ""


def _is_a_variable(error: CellError) -> bool:
    """In a library's hands, as in a formula, an R name may be a column."""
    return bool(_undefined_name(error)) and not error.library


def _is_not_parsed(error: CellError) -> bool:
    """A library may raise `SyntaxError` too, as Pillow does for a broken picture."""
    return not error.library and bool(_NOT_PARSED.match(described(error)))
