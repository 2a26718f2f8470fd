"""The statements that a run did not carry out, and what they may hide."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from grader.document.model import Place
from grader.execution.model import CellError, Run
from grader.facts.events import ValuesEvent
from grader.facts.record import Record
from grader.reading.code import Code
from grader.reading.program import Statement


@dataclass
class Losses:
    code: Code
    run: Run
    record: Record

    @cached_property
    def errors(self) -> list[tuple[CellError, list[Statement]]]:
        """Each error with the statements that it may have stopped. `sys.exit()` is no error."""
        return [
            (error, statements)
            for cell, ran in self.run.cells.items()
            for error in ran.errors
            if not (error.name == "SystemExit" and error.text in ("", "0", "None"))
            if (statements := self.code.program.at(cell, error.line))
        ]

    @cached_property
    def lost(self) -> set[Statement]:
        failed = {
            each for error, found in self.errors for each in found if not self._went_on(error, each.cell)
        }
        return failed | set(self._never_reached())

    @cached_property
    def _stand_ins(self) -> list[tuple[int, str, str]]:
        """Each time that the probe supplied a forgotten import: the cell, the name, and what it gave."""
        events = (event for event in self.record.of(ValuesEvent) if event.function == "import")
        return [(event.cell, name, str(given)) for event in events for name, given in event.scalars.items()]

    def _went_on(self, error: CellError, cell: int) -> bool:
        """It lacked only an import, and ran on with what the student meant."""
        supplied = Counter(
            name for at, name, _ in self._stand_ins if at == cell and name not in self._misread
        )
        times = sum(each.text == error.text for each in self.run.cells[cell].errors)
        return any(
            error.text == f"name '{name}' is not defined" and times == n for name, n in supplied.items()
        )

    @cached_property
    def _misread(self) -> set[str]:
        """The supplied names to which the work gives another meaning, or may."""
        return {
            name
            for name, given in {(name, given) for _, name, given in self._stand_ins}
            for each in self.code.program.statements
            if each.is_opaque or (name in each.binds and not _is_same(each.imports.get(name, ""), given))
        }

    @cached_property
    def guessed(self) -> set[Statement]:
        """They ran on a stand-in that may not be what the student had."""
        cells = {cell for cell, name, _ in self._stand_ins if name in self._misread}
        using = {each for each in self.lost if each.cell in cells and each.uses & self._misread}
        return using | self.code.program.users_of(using)

    def _never_reached(self) -> Iterator[Statement]:
        ended = {stop.cell for stop in self.run.stops if stop.reason != "output_limit"}
        for statement in self.code.program.statements:
            ran = self.run.cells.get(statement.cell)
            if ran is None or statement.cell in ended or any(_ends_before(e, statement) for e in ran.errors):
                yield statement

    @cached_property
    def spoiled(self) -> set[Statement]:
        """They ran, but on a value that a lost statement was to set."""
        purposes = self.code.purposes
        undone = (
            each
            for each in self.lost
            if not each.is_import  # what lacks an import fails by itself
            and (each not in purposes.drawing or each in purposes.modelling)
        )
        return self.code.program.users_of(undone) - self.lost

    def hidden(self) -> dict[str, Place]:
        purposes = self.code.purposes
        may_hold: dict[str, Callable[[Statement], bool]] = {
            "models": self.may_model,
            "values": lambda each: self.may_model(each) or purposes.shows_a_value(each),
            "plots": lambda each: each in purposes.drawing or self._is_unidentified(each),
        }
        unseen = [each for each in self.code.program.statements if each in self.lost or each in self.spoiled]
        first = {scope: next(filter(holds, unseen), None) for scope, holds in may_hold.items()}
        return {scope: self.code.place(each.cell, each.lines.start) for scope, each in first.items() if each}

    def may_model(self, statement: Statement) -> bool:
        purposes = self.code.purposes
        if statement in self._waiting:
            return purposes.models_after_waiting(statement)
        is_display = statement in purposes.drawing or purposes.only_displays(statement)
        return statement in purposes.modelling or (self._is_unidentified(statement) and not is_display)

    def _is_unidentified(self, statement: Statement) -> bool:
        """It is opaque, or calls into a package that is not here, so that it could do anything."""
        is_running = not (statement.is_import or statement.is_definition)
        return is_running and (statement.is_opaque or statement in self._lacking_a_package)

    @cached_property
    def _lacking_a_package(self) -> set[Statement]:
        signs = ["no package called", *(f"name '{name}' is" for each in self.lost for name in each.imports)]
        lacking = (found for error, found in self.errors if any(sign in error.text for sign in signs))
        return self.lost.intersection(each for found in lacking for each in found)

    @cached_property
    def _waiting(self) -> set[Statement]:
        """Those that ran as far as `input()`."""
        stopped = (found for error, found in self.errors if error.name == "StdinNotImplementedError")
        return {found[0] for found in stopped if len(found) == 1}


def _is_same(imported: str, given: str) -> bool:
    """A library may have moved it from one of its modules to another."""
    first, second = imported.split("."), given.split(".")
    return (first[0], first[-1]) == (second[0], second[-1])


def _ends_before(error: CellError, statement: Statement) -> bool:
    return error.name == "SystemExit" and statement.lines.start > error.line
