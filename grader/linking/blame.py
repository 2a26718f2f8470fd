"""Whose fault each error is. It is the student's only if it would have happened on their machine too."""

import re
import sys
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property

from grader.execution.known_packages import known_packages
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
_ALIKE = 0.8  # as two names of five letters are that differ in one
_UNDEFINED = re.compile(
    r"""(?:name|object|could not find function) ['‘"](.+?)['’"](?: is not| not found|$)""", re.M
)
_NOT_PARSED = re.compile(r"SyntaxError|IndentationError|TabError|Error: bad syntax")
_NO_SUCH_COLUMN = re.compile(r"KeyError|not found|n.t exist|undefined columns|'DataFrame' object has no attr")
_REFUSED_CALL = re.compile(  # whatever the variables hold
    r"TypeError: \S+\(\) (got|takes|missing)|InvalidParameterError|AttributeError: module "
)
_ROW_NUMBERS = ("Id", "id", "X", "Unnamed: 0")  # that many editions of a data set begin with
_WITHOUT_DATA = ("file", "network", "format")  # little of the work ran, and saved outputs are too little
_ONLY_IN_THE_WAY = ("package", "interactive")


def find_trouble(
    witness: Witness, run: Run | None, record: Record, foreign_columns: ForeignColumns
) -> Trouble:
    if run is None or run.unavailable:
        why = [Failure("doubtful", run.unavailable)] if run and run.unavailable else []
        return Trouble((*why, *_read_failures(witness, set(witness.code.program.statements), started=())))
    mended = tuple(_mended_failures(witness, run, record))
    if not run.stops and not any(cell.errors for cell in run.cells.values()):
        return Trouble(mended)
    losses = Losses(witness.code, run, record)
    observed = _Blamer(losses, witness, record, foreign_columns).failures()
    return Trouble(
        (*observed, *mended, *_read_failures(witness, losses.lost, started=run.cells)),
        losses.hidden(),
        incomplete=frozenset(each.cell for each in losses.lost if not each.is_import),
        spoiled=frozenset(each.cell for each in losses.spoiled),
        guessed=frozenset(each.cell for each in losses.guessed),
    )


def _read_failures(witness: Witness, unrun: set[Statement], started: Collection[int]) -> Iterator[Failure]:
    """What fails in code that did not run here, by its text or by its saved outputs."""
    if not witness.work.is_source:  # a report may leave code out
        return
    code = witness.code
    unrun = {each for each in unrun if not code.options(each.cell).may_fail}
    cells = {each.cell for each in unrun}
    for cell in sorted(cells & code.program.unparsed.keys() - set(started)):
        unparsed = code.program.unparsed[cell]  # perhaps by another version than the student's
        place = code.place(cell, unparsed.line)
        why = say("running.not_parsed", place=place.message(), reason=unparsed.reason)
        yield Failure("suspected", why, place, code.line(cell, unparsed.line))
    if witness.work.format != "rmarkdown":  # there knitr and other languages define names too
        yield from (_undefined(name, each, code) for name, each in code.program.undefined() if each in unrun)
    yield from _saved_errors(witness, cells)


def _mended_failures(witness: Witness, run: Run, record: Record) -> Iterator[Failure]:
    """A cell that failed for the student may run here only because an old spelling was translated."""
    translated = {event.cell for event in record.of(AccommodationEvent) if event.kind == "old_api"}
    ended_well = {cell for cell, ran in run.cells.items() if cell in translated and not ran.errors}
    return _saved_errors(witness, ended_well)


def _saved_errors(witness: Witness, cells: set[int]) -> Iterator[Failure]:
    for cell in sorted(cells & witness.errors.keys()):
        place = witness.code.place(cell)
        why = say("running.saved_error", place=place.message(), error=witness.errors[cell][:_QUOTED])
        yield Failure("suspected", why, place)


def _undefined(name: str, statement: Statement, code: Code) -> Failure:
    line, quote = statement.line_with(name)
    place = code.place(statement.cell, line)
    is_reached = statement.always_runs and name in quote
    why = say("running.undefined", place=place.message(), name=name)
    return Failure("own" if is_reached else "suspected", why, place, quote)


@dataclass
class _Blamer:
    losses: Losses
    witness: Witness
    record: Record
    foreign_columns: ForeignColumns

    def failures(self) -> Iterator[Failure]:
        stops = self.losses.run.stops
        ended = {stop.cell for stop in stops if stop.reason != "output_limit"}
        failed: set[Statement] = set()
        for error, statements in self.losses.errors:
            if statements[0].cell not in ended and not self._follows(error, statements, failed):
                yield from self._failure(error, _likeliest(error, statements))
            failed.update(statements)
        yield from map(self._stop, stops)

    def _follows(self, error: CellError, statements: list[Statement], failed: set[Statement]) -> bool:
        """Whether it only follows from an earlier failure, which may stand on the same line."""
        program, lost = self.losses.code.program, self.losses.lost
        earlier = failed | lost.intersection(program.before(statements[0]))
        name = _undefined_name(error)
        if name and any(name in each.binds or each.is_opaque for each in earlier):
            return True
        if _is_not_parsed(error) or _is_a_variable(error):
            return False
        drawing = self.losses.code.purposes.drawing
        if statements[0] in drawing and any(
            each in drawing and each.cell == statements[0].cell for each in earlier
        ):
            return True  # it adds to a figure that was never begun
        return not program.users_of(each for each in earlier if not each.is_import).isdisjoint(statements)

    def _failure(self, error: CellError, statement: Statement) -> Iterator[Failure]:
        code = self.losses.code
        line, quote = statement.line_with(_undefined_name(error))
        if error.line in statement.lines and error.line > statement.lines.start:
            line, quote = error.line, code.line(statement.cell, error.line)
        place = code.place(statement.cell, line)
        why = say("running.error", place=place.message(), error=described(error)[:_QUOTED])
        blame, obstacle = self._blame(error, statement)
        failure = Failure(blame, obstacle.message if obstacle else why, place, error.quote or quote)
        options = code.options(statement.cell)
        if not (error.is_allowed or options.may_fail):
            yield failure
        elif failure.is_obstacle:
            yield replace(failure, blame="excused")
        elif not options.expects_error:  # a default for every chunk only lets the document knit
            yield replace(failure, blame="suspected")

    def _blame(self, error: CellError, statement: Statement) -> tuple[Blame, Obstacle | None]:
        if self.witness.shows_error(statement.cell, error):
            return "own", None
        if obstacle := self._obstacle(error, statement):
            if _is_misspelt(obstacle):
                return "suspected", None
            return "excused" if self._is_excused(obstacle, statement) else "doubtful", obstacle
        if _is_not_parsed(error):
            return "suspected" if self.witness.knitted else "own", None
        if _is_a_variable(error):
            return self._for_undefined(error, _undefined_name(error), statement)
        if self.witness.shows_working(statement):
            return self._for_one_that_worked(error, statement)
        return "suspected" if error.library or self._depends_on_this_machine(statement) else "own", None

    def _for_one_that_worked(self, error: CellError, statement: Statement) -> tuple[Blame, Obstacle]:
        """A report is knitted afresh. A notebook's cell may have worked on what other cells, since changed
        or deleted, had left in its variables."""
        sources = self.losses.code.program.sources_of(statement)
        first = min((each.cell for each in sources if not each.is_import), default=statement.cell)
        is_in_order = self.witness.ran_in_order(first, statement.cell)
        may_be_leftovers = not is_in_order or _NO_SUCH_COLUMN.search(described(error))
        if may_be_leftovers and not (self.witness.knitted or _REFUSED_CALL.match(described(error))):
            return "doubtful", Obstacle("worked_on_leftovers", error)
        return "excused" if error.library and self._is_all_witnessed else "doubtful", Obstacle(
            "worked", error
        )

    @cached_property
    def _is_all_witnessed(self) -> bool:
        return all(map(self.witness.reaches, filter(self.losses.may_model, self.losses.lost)))

    def _for_undefined(self, error: CellError, name: str, at: Statement) -> tuple[Blame, Obstacle | None]:
        """One that a branch or a `try` was to set may be missing only here. One that is set further down
        was there for a student who ran the cells in another order."""
        program = self.losses.code.program
        if not any(name in each.binds or each.is_opaque for each in program.before(at)):
            is_set_later = any(name in each.binds for each in program.statements if each.cell > at.cell)
            has_worked = self.witness.knitted or (is_set_later and self.witness.shows_working(at))
            return "suspected" if has_worked else "own", None
        if self.witness.shows_working(at):
            return "doubtful", Obstacle("worked", error)
        return "suspected", None

    def _is_excused(self, obstacle: Obstacle, statement: Statement) -> bool:
        losses = self.losses
        if obstacle.reason == "unknown_module":
            return False
        if obstacle.reason in _WITHOUT_DATA:
            return statement in losses.code.purposes.drawing
        if self.witness.shows_working(statement) and self._is_all_witnessed:
            return True
        if obstacle.reason not in _ONLY_IN_THE_WAY or _is_an_object(obstacle.error):
            return False
        hanging_on_it = {statement, *losses.code.program.users_of([statement])} & losses.lost
        return not any(map(losses.may_model, hanging_on_it))

    def _obstacle(self, error: CellError, statement: Statement) -> Obstacle | None:
        work = self.witness.work
        if obstacle := find_obstacle(error, work.language or "python"):
            is_unknown = _is_an_unknown_module(obstacle) and self._is_used(obstacle.name, statement)
            return replace(obstacle, reason="unknown_module") if is_unknown else obstacle
        if work.format == "rmarkdown" and _undefined_name(error) == "r":
            return Obstacle("reticulate", error)
        engines = (b.options.other_engine for b in work.code if (b.place.cell or 0) < statement.cell)
        if engine := next(filter(None, engines), None):
            return Obstacle("other_engine", error, engine)
        file = self._other_edition(error, statement)
        return Obstacle("columns", error, file) if file else None

    def _is_used(self, module: str, statement: Statement) -> bool:
        if statement.is_opaque or not statement.is_import:
            return True
        names = {name for name, source in statement.imports.items() if source.partition(".")[0] == module}
        return any(names & each.uses for each in self.losses.code.program.users_of([statement]))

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

    def _depends_on_this_machine(self, statement: Statement) -> bool:
        """On a file that the course supplied, or on which files are here."""
        related = (statement, *self.losses.code.program.sources_of(statement))
        has_looked = any(calls_one_that("looks_at_the_machine", each) for each in related)
        return has_looked or bool(self._course_files_read(statement))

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


def _likeliest(error: CellError, statements: list[Statement]) -> Statement:
    """Of those on one line, or of a whole cell where the line is not known."""
    sign = _undefined_name(error) or error.quote
    return next((each for each in statements if sign and sign in each.text), statements[-1])


def _is_an_unknown_module(obstacle: Obstacle) -> bool:
    """It may be a file of the student's that was not handed in, which saved outputs cannot make up for."""
    listed = {*known_packages("python").requirements, *sys.stdlib_module_names}
    is_a_module = obstacle.error.text == f"No module named '{obstacle.name}'" and "." not in obstacle.name
    is_asked_by_student = obstacle.error.library in ("", obstacle.name)
    return is_a_module and is_asked_by_student and obstacle.name not in listed


def _is_misspelt(obstacle: Obstacle) -> bool:
    """`import sklean` fails on every machine, whether or not anything uses it."""
    known = [
        name for name in known_packages("python").requirements if abs(len(name) - len(obstacle.name)) < 2
    ]
    return _is_an_unknown_module(obstacle) and bool(get_close_matches(obstacle.name, known, cutoff=_ALIKE))


def _is_an_object(error: CellError) -> bool:
    """What R does not find after a missing package may be that package's, or a slip."""
    return "' not found" in error.text


def _undefined_name(error: CellError) -> str:
    found = _UNDEFINED.search(error.text) if error.name in ("NameError", "ERROR") else None
    return found[1] if found else ""


def _is_a_variable(error: CellError) -> bool:
    """In a library's hands, as in a formula, an R name may be a column."""
    return bool(_undefined_name(error)) and not error.library


def _is_not_parsed(error: CellError) -> bool:
    """A library may raise `SyntaxError` too, as Pillow does for a broken picture."""
    return not error.library and bool(_NOT_PARSED.match(described(error)))
