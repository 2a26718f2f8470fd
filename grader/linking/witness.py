"""What the student's own run left behind: a notebook's saved outputs, or a knitted report."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath

from grader.document.code import without_comments
from grader.document.model import Block, Document
from grader.execution.model import CellError
from grader.reading.code import Code
from grader.reading.knitted import is_knitted_from
from grader.reading.program import Statement
from grader.reading.program.purposes import calls_one_that


def has_outputs(document: Document) -> bool:
    return any(block.outputs for block in document.code)


def knitted_from(work: Document, reports: Sequence[Document]) -> Document | None:
    """The report that is this source rendered: it has the source's text, or its name and some outputs."""
    if has_outputs(work) or not work.is_source:
        return None
    for report in reports:
        has_name = PurePosixPath(report.name).stem.lower() == PurePosixPath(work.name).stem.lower()
        if (has_name and has_outputs(report)) or is_knitted_from(report, work):
            return report
    return None


def credible(work: Document, code: Code) -> Document:
    """Without the saved outputs that its code could not have made."""
    printing = {statement.cell for statement in code.purposes.printing}
    computes = any(code.program.parents[each] or each.works_by_hand for each in code.program.statements)

    def checked(block: Block) -> Block:
        could_have = block.kind != "code" or (computes and block.place.cell in printing)
        return block if could_have else replace(block, outputs=())

    return replace(work, blocks=tuple(map(checked, work.blocks)))


@dataclass
class Witness:
    work: Document
    code: Code
    knitted: Document | None = None

    @cached_property
    def errors(self) -> dict[int, str]:
        """Those that the student got, by cell."""
        outputs = ((block.place.cell or 0, each) for block in self.work.code for each in block.outputs)
        return {cell: output.text for cell, output in outputs if output.kind == "error"}

    @cached_property
    def _ended_well(self) -> set[int]:
        return {block.place.cell or 0 for block in self.work.code if block.outputs} - self.errors.keys()

    def shows_error(self, cell: int, error: CellError) -> bool:
        """The student got the same kind of error there. In R all are of one kind."""
        return self.errors.get(cell, "").startswith(error.name)

    def shows_working(self, statement: Statement) -> bool:
        """Its cell has outputs and no error. Where it prints nothing, a cell that depends on it has."""
        if self.knitted:
            return self._was_knitted(statement, self.knitted)
        if statement.cell in self.errors:
            return False
        users = () if calls_one_that("prints", statement) else self.code.program.users_of([statement])
        return any(each.cell in self._ended_well for each in (statement, *users))

    def ran_in_order(self, first: int, last: int) -> bool:
        """The student ran these cells one after the other, with nothing between them."""
        blocks = (each for each in self.work.code if first <= (each.place.cell or 0) <= last)
        counts = [block.execution_count for block in blocks if block.text.strip()]
        return all(earlier is not None and later == earlier + 1 for earlier, later in pairwise(counts))

    def reaches(self, statement: Statement) -> bool:
        """The student's own run got that far."""
        return self.knitted is not None or any(cell >= statement.cell for cell in self._ended_well)

    def _was_knitted(self, statement: Statement, knitted: Document) -> bool:
        """knitr makes no report after an error. One that shows its cell otherwise is of an older version."""
        if any(output.kind == "error" for block in knitted.code for output in block.outputs):
            return False
        cell = next(block.text for block in self.work.code if block.place.cell == statement.cell)
        others = {line for block in self.work.code if block.text != cell for line in _lines(block.text)}
        shown = [line in self._knitted_text for line in _lines(cell) - others if len(line) > 20]
        own = sorted(_lines(statement.text), key=len)[-1:]
        return 2 * sum(shown) <= len(shown) or all(line[:40] in self._knitted_text for line in own)

    @cached_property
    def _knitted_text(self) -> str:
        return _squeezed(" ".join(block.text for block in self.knitted.blocks)) if self.knitted else ""


def _lines(code: str) -> set[str]:
    return set(map(_squeezed, without_comments(code).splitlines())) - {""}


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", text)
