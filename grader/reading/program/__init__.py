"""The student's code, parsed: its statements, and what each depends on. Nothing here runs it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from grader.document.chunks import has_code_elsewhere
from grader.document.model import Document
from grader.reading.program import python_syntax, r_syntax
from grader.reading.program.statement import Statement, Unparsed, rough_statement, statement_of

__all__ = ["Program", "Statement", "Unparsed"]


class Program:
    def __init__(self, document: Document) -> None:
        self.language = document.language or "python"
        blocks = [block for block in document.code if block.options.run and block.place.cell]
        parse = r_syntax.parse if self.language == "r" else python_syntax.parse
        self.statements: list[Statement] = []
        self.unparsed: dict[int, Unparsed] = {}
        self.parents: dict[Statement, list[Statement]] = {}  # those that last set the names that it uses
        self._latest: dict[str, Statement] = {}
        for block, tree in zip(blocks, parse([block.text for block in blocks]), strict=True):
            cell, lines = block.place.cell or 0, block.text.split("\n")
            if isinstance(tree, Unparsed):
                self.unparsed[cell] = tree
            if tree and isinstance(tree, list):
                for node in tree:
                    self._add(statement_of(node, cell, lines))
            elif tree != [] or block.options.written is not None:
                self._add(rough_statement(cell, block.text, is_opaque=has_code_elsewhere(block)))

    def _add(self, statement: Statement) -> None:
        """To call a function of the student's is to do what its body does."""
        functions = (self._latest.get(name) for name in sorted(statement.uses))
        statement = statement.calling([each for each in functions if each and each.is_definition])
        earlier = (self._latest[name] for name in sorted(statement.uses) if name in self._latest)
        self.parents[statement] = list(dict.fromkeys(earlier))
        imported = {name for parent in self.parents[statement] for name in parent.imports}
        self._latest.update(dict.fromkeys(statement.binds | (statement.changes - imported), statement))
        self.statements.append(statement)

    def at(self, cell: int, line: int = 0) -> list[Statement]:
        """The statements on that line or, if there are none, those of the whole cell."""
        in_cell = [statement for statement in self.statements if statement.cell == cell]
        return [statement for statement in in_cell if line in statement.lines] or in_cell

    def before(self, statement: Statement) -> list[Statement]:
        return self.statements[: self.statements.index(statement)]

    def sources_of(self, statement: Statement) -> set[Statement]:
        """All that it depends on, however indirectly."""
        found = {statement}
        for each in reversed([*self.before(statement), statement]):
            if each in found:
                found.update(self.parents[each])
        return found - {statement}

    def users_of(self, statements: Iterable[Statement]) -> set[Statement]:
        """All that depend on one of these, however indirectly."""
        seeds, found = set(statements), set()
        for statement in self.statements:
            if any(parent in seeds or parent in found for parent in self.parents[statement]):
                found.add(statement)
        return found

    @cached_property
    def modules(self) -> dict[str, str]:
        """The module behind each imported name."""
        return {name: module for each in self.statements for name, module in each.imports.items()}

    def undefined(self) -> Iterator[tuple[str, Statement]]:
        """Each name that no cell defines, with the statement that uses it.

        R is left out, as any name there may be a column or a package's.
        """
        if self.language != "python" or any(statement.is_opaque for statement in self.statements):
            return
        unknown = python_syntax.undefined_names([statement.node for statement in self.statements])
        unknown -= {name for statement in self.statements for name in statement.binds}
        for statement in self.statements:
            if not statement.is_definition:
                yield from ((name, statement) for name in sorted(statement.uses & unknown))
