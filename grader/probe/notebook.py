"""Follows the notebook from cell to cell."""

import ast
import builtins
import runpy
from pathlib import Path
from typing import Any

from . import elsewhere, kit, randomness, sites
from .elsewhere.forgotten_imports import ForgottenImports
from .elsewhere.pandas_two import link_columns
from .failures import Failures, one_import_each
from .instrument import SLOTS, Instrumenter
from .patching import attributes_used, student_modules
from .recorder import GLOBALS, record
from .variables import Snapshot
from .watching import safely


class Notebook:
    def __init__(self, shell: Any, settings: dict[str, Any]) -> None:
        self.shell, self.settings = shell, settings
        self.failures = Failures(shell)
        self.forgotten_imports = ForgottenImports(self.failures.report)
        self.cells = iter(settings["cells"])
        self.depth = 0  # magics such as %%capture run a cell within the cell
        self.seeded = False
        self.mentioned: set[str] = set()  # by this cell
        self.mentioned_in_functions: set[str] = set()
        self.identities: dict[str, int] = {}
        self.sent: dict[str, Any] = {}

    def start(self) -> None:
        settings = self.settings
        record.path, record.cell = Path(settings["record"]).absolute(), next(self.cells, 0)
        setattr(builtins, SLOTS, sites.slots)
        student_modules.update(path for path in settings.get("own_files", []) if path.endswith(".py"))
        safely("", elsewhere.start, self.shell, settings)
        self.failures.start()
        for path in settings.get("adapters", []):
            safely("models", _load_adapter, path)
        self.shell.ast_transformers.append(self)
        self.shell.events.register("pre_run_cell", self.before_cell)
        self.shell.events.register("post_run_cell", self.after_cell)

    def visit(self, tree: ast.AST) -> ast.AST:
        """IPython's hook for rewriting a cell."""
        return safely("values", self._instrument, tree) or tree

    def _instrument(self, tree: ast.AST) -> Any:
        imported: set[str] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                self.mentioned.add(node.id)
            elif isinstance(node, ast.Attribute):
                attributes_used.add(node.attr)
            elif isinstance(node, ast.FunctionDef):
                self.mentioned_in_functions |= {
                    each.id for each in ast.walk(node) if isinstance(each, ast.Name)
                }
            elif isinstance(node, ast.Import | ast.ImportFrom):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported |= {package + alias.name for alias in node.names}
        elsewhere.provide(imported, self.settings.get("uploads", []))
        if isinstance(tree, ast.Module):
            tree.body = one_import_each(tree.body)
        if any(name.partition(".")[0] == "numba" for name in imported):
            return tree
        tree = Instrumenter().visit(tree)
        if self.settings.get("before_pandas_3"):
            link_columns(tree)
        self.forgotten_imports.prepare(tree, self.shell.user_ns)
        return ast.fix_missing_locations(tree)

    def before_cell(self, _: Any) -> None:
        self.depth += 1
        if self.depth == 1:
            sites.reopen()
        if not self.seeded:  # only now, because a kernel draws random numbers of its own as it starts
            self.seeded = True
            safely("", randomness.start, self.settings.get("seed", 0))

    def after_cell(self, result: Any) -> None:
        self.depth = max(self.depth - 1, 0)
        if self.depth == 0:
            safely("", randomness.settle)
            safely("values", self._report_globals, getattr(result, "result", None))
            safely("", record.flush)
            record.cell = next(self.cells, record.cell)

    def _report_globals(self, displayed: Any) -> None:
        """Only a variable that was rebound, or that the code mentions, can have changed."""
        suspects, self.mentioned = self.mentioned | self.mentioned_in_functions, set()
        snapshot = Snapshot(GLOBALS)
        for name, value in list(self.shell.user_ns.items()):
            if name.startswith("_") or self.shell.user_ns_hidden.get(name) is value:
                continue
            if name in suspects or self.identities.get(name) != id(value):
                self.identities[name] = id(value)
                safely("values", snapshot.add, name, value)
        snapshot.add("_", displayed)
        arrays = {name: number for name, number in snapshot.arrays.items() if self._is_new(name, [number])}
        scalars = {name: value for name, value in snapshot.scalars.items() if self._is_new(name, value)}
        if arrays or scalars:
            record.event("values", scope="cell", arrays=arrays, scalars=scalars)

    def _is_new(self, name: str, value: Any) -> bool:
        before, self.sent[name] = self.sent.get(name), value
        return bool(before != value) or name.startswith("_")


def _load_adapter(path: str) -> None:
    runpy.run_path(path)["install"](kit)
