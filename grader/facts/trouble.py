"""What went wrong in a run, and whose fault it was."""

from dataclasses import dataclass

from grader.document.model import Document
from grader.execution.model import CellError, Run, Stop
from grader.facts.obstacles import ForeignColumns, find_obstacle
from grader.facts.record import Record
from grader.language import Message, say


@dataclass(frozen=True)
class Trouble:
    error: tuple[int, CellError] | None = None  # the first that the student's own code raised
    obstacle: tuple[int | None, Message] | None = None  # the first that is the machine's or ours
    stops: tuple[Stop, ...] = ()

    @property
    def first_cell(self) -> int | None:
        cells = [found[0] for found in (self.error, self.obstacle) if found] + [
            stop.cell for stop in self.stops
        ]
        return min(filter(None, cells), default=None)


def find_trouble(
    document: Document, run: Run, record: Record, foreign_columns: ForeignColumns | None = None
) -> Trouble:
    """After an obstacle no error is held against the student, as it may follow from it."""
    if run.unavailable:
        return Trouble(obstacle=(None, run.unavailable))
    stopped = {stop.cell for stop in run.stops if stop.reason != "output_limit"}
    language, is_rmarkdown = document.language or "python", document.format == "rmarkdown"
    error, foreign = None, None
    for block in document.code:
        cell = block.place.cell
        foreign = foreign or block.options.other_engine
        ran = run.cells.get(cell) if cell and block.options.run else None
        if not (cell and ran and ran.error) or cell in stopped or block.options.may_fail:
            continue
        reason = find_obstacle(
            ran.error, block.text, language, record, block.outputs, is_rmarkdown, foreign_columns
        )
        if reason or foreign:
            return Trouble(error, (cell, reason or say("checks.other_engine", engine=foreign)), run.stops)
        error = error or (cell, ran.error)
    return Trouble(error, None, run.stops)
