"""Rewrites a cell's syntax tree so that the student's own functions and loops report their variables."""

import ast
import re
import sys
from collections.abc import Iterator
from typing import Any

from . import randomness
from .sites import REPORTS, ROW_REPORTS, Site, add_slot

SLOTS = "__probe__"  # the name, among the builtins, of `sites.slots`
_COMPILED = re.compile(r"jit|vectorize|stencil|numba|\bfunction\b")
_GENERATORS = {"default_rng", "RandomState", "Random", "SeedSequence", "PCG64", "MT19937", "Philox", "SFC64"}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_GENERATOR_SLOT = add_slot(randomness.generator)


def through(slot: int, value: ast.expr | None, place: ast.AST) -> ast.expr:
    """`__probe__[slot](value)`, at the position of `place`."""
    function = ast.Subscript(ast.Name(SLOTS, ast.Load()), ast.Constant(slot), ast.Load())
    return ast.copy_location(ast.Call(function, [value or ast.Constant(None)], []), place)


def _report(site: Site, place: ast.AST) -> ast.stmt:
    return ast.copy_location(ast.Expr(through(site.slot, None, place)), place)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes under `node` that share its variables."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, _SCOPES + _COMPREHENSIONS):
            yield from _own_nodes(child)


def _assigned(node: ast.AST) -> list[str]:
    """The variables that are set, or whose items are set or appended to."""
    names = []
    for target in (node, *_own_nodes(node)):
        stored = isinstance(getattr(target, "ctx", None), ast.Store)
        if stored or (isinstance(target, ast.Attribute) and target.attr == "append"):
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name):
                names.append(target.id)
    return list(dict.fromkeys(names))


def _parameters(arguments: ast.arguments) -> list[str]:
    named = [
        *arguments.posonlyargs,
        *arguments.args,
        arguments.vararg,
        *arguments.kwonlyargs,
        arguments.kwarg,
    ]
    return [each.arg for each in named if each]


class Instrumenter(ast.NodeTransformer):
    """Instruments one scope: a cell, a class body or a function body."""

    def __init__(self, name: str = "", call: Site | None = None, *, in_class: bool = False) -> None:
        self.name, self.call, self.in_class = name, call, in_class
        self.loops: list[Site] = []

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block = ast.Module(statements, [])
        self.generic_visit(block)
        return block.body

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.body = Instrumenter(node.name, in_class=True)._block(node.body)
        return node

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST:
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # A compiler cannot follow the probe, and numba may be handed any function later.
        if "numba" in sys.modules or any(_COMPILED.search(ast.unparse(each)) for each in node.decorator_list):
            return node
        name = f"{self.name}.{node.name}" if self.in_class else node.name
        yields = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in _own_nodes(node))
        site = None if yields else Site("call", name, _parameters(node.args))
        node.body = Instrumenter(name, site)._block(node.body)
        if site:
            node.body.append(_report(site, node.body[-1]))
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        if "numba" not in sys.modules:
            site = Site("call", "lambda", _parameters(node.args))
            node.body = through(site.slot, self.visit(node.body), node.body)
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        if self.call:
            node.value = through(self.call.slot, node.value, node)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        site = self._loop(node, _assigned(node.target), REPORTS)
        node.iter = self.visit(node.iter)
        if isinstance(node.iter, ast.Call) and getattr(node.iter.func, "id", "") == "range":
            node.iter = through(add_slot(site.measure), node.iter, node.iter)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        self._loop(node, [], ROW_REPORTS)
        return node

    def _loop(self, node: ast.For | ast.While, own: list[str], allowance: int) -> Site:
        enclosing = [name for loop in self.loops for name in loop.arguments]
        lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        site = Site("loop", self.name, own, _assigned(node), enclosing, lines, allowance)
        self.loops.append(site)
        node.body = [*self._block(node.body), _report(site, node.body[-1])]
        self.loops.pop()
        node.orelse = self._block(node.orelse)
        return site

    def visit_Continue(self, node: ast.Continue | ast.Break) -> Any:
        return [_report(self.loops[-1], node), node] if self.loops else node

    visit_Break = visit_Continue

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "attr", getattr(node.func, "id", "")) in _GENERATORS:
            node.func = through(_GENERATOR_SLOT, node.func, node.func)
        return node
