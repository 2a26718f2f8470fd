"""One top-level statement: the names that it sets and uses, and the calls that it makes.

R's syntax is put into Python's nodes, so that both languages are read alike.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from grader.document.code import without_comments, without_text

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SCOPES = (*_DEFINITIONS, ast.Lambda)
_LOOPS = (ast.For, ast.While)
_BRANCHES = (
    *_LOOPS,
    ast.If,
    ast.IfExp,
    ast.BoolOp,
    ast.Try,
    ast.With,
    ast.Match,
    ast.Lambda,
    ast.comprehension,
)
_CHANGING = re.compile(
    r"(partial_)?fit.*|train|set_.*|add|append|extend|insert|update|pop|remove|sort|compile"
)
# These may define any name.
_OPAQUE = {"exec", "globals", "locals", "vars", "source", "load", "attach", "assign", "list2env", "_opaque"}
# In code that does not parse, the parts of a line whose names it may set or change. Prose has hardly any.
_MAY_SET = re.compile(r"(?m)^.*(?:=|<-)|->.*|^[ \t]*(?:import|from|def|class|for|with)\b.*|\b\w+(?=\.\w+\()")
_LOADING = {"library", "require", "requireNamespace", "p_load", "install.packages"}
_AROUND_LOADING = {"suppressMessages", "suppressWarnings", "suppressPackageStartupMessages", "invisible"}


@dataclass(frozen=True)
class Unparsed:
    line: int
    reason: str


@dataclass(frozen=True, eq=False)
class Call:
    name: str  # without its package or object
    owner: str  # the name that its dotted path begins with
    node: ast.Call


@dataclass(frozen=True, eq=False)
class Statement:
    cell: int
    lines: range  # within the cell, from 1
    text: str
    node: ast.stmt
    binds: frozenset[str]
    changes: frozenset[str]  # in place
    uses: frozenset[str]
    calls: tuple[Call, ...]
    strings: tuple[str, ...]
    imports: dict[str, str]  # the module behind each name
    works_by_hand: bool  # it has a loop that computes, or calls a function of the student's that does
    is_opaque: bool  # it may define any name

    @property
    def called(self) -> set[str]:
        return {call.name for call in self.calls}

    @property
    def attributes(self) -> set[str]:
        return {node.attr for node in ast.walk(self.node) if isinstance(node, ast.Attribute)}

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, _DEFINITIONS) or isinstance(getattr(self.node, "value", 0), ast.Lambda)

    @property
    def is_import(self) -> bool:
        is_loading = bool(self.called & _LOADING) and self.called <= _LOADING | _AROUND_LOADING
        return is_loading or (bool(self.imports) and not self.calls)

    @property
    def always_runs(self) -> bool:
        """No part of it stands in a branch, a loop or a function."""
        return not any(isinstance(node, _BRANCHES + _DEFINITIONS) for node in ast.walk(self.node))

    def line_with(self, word: str = "") -> tuple[int, str]:
        """The number and the text of the first line that holds the word, or else of the first of all."""
        lines, pattern = self.text.split("\n"), re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
        found = (
            at for at, line in enumerate(without_comments(self.text).split("\n")) if pattern.search(line)
        )
        at = next(found, 0) if word else 0
        return self.lines.start + at, lines[at].strip()

    def calling(self, functions: Sequence["Statement"]) -> Self:
        if not functions:
            return self
        together: list[Statement] = [self, *functions]
        return replace(
            self,
            uses=self.uses.union(*(each.uses for each in functions)),
            calls=tuple(dict.fromkeys(call for each in together for call in each.calls)),
            strings=tuple(dict.fromkeys(text for each in together for text in each.strings)),
            works_by_hand=any(each.works_by_hand for each in together),
        )


def statement_of(node: ast.stmt, cell: int, lines: list[str]) -> Statement:
    nodes, own = list(ast.walk(node)), list(_outside_functions(node))
    calls = tuple(Call(_last_name(n.func), root_of(n.func), n) for n in nodes if isinstance(n, ast.Call))
    imports = dict(pair for each in own for pair in _imports(each))
    stored = [each for each in own if isinstance(getattr(each, "ctx", None), ast.Store | ast.Del)]
    span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
    computes = any(isinstance(each, ast.BinOp | ast.AugAssign) for each in nodes)
    return Statement(
        cell, span, "\n".join(lines[span.start - 1 : span.stop - 1]), node,
        binds=frozenset([*imports, *_bound(own, nodes)]),
        changes=frozenset([*map(root_of, stored), *(c.owner for c in calls if _changes_owner(c))]) - {""},
        uses=frozenset(_used(node)),
        calls=calls,
        strings=tuple(n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)),
        imports=imports,
        works_by_hand=computes and any(isinstance(each, _LOOPS + _SCOPES) for each in nodes),
        is_opaque="*" in imports or any(call.name == call.owner in _OPAQUE for call in calls),
    )  # fmt: skip


def rough_statement(cell: int, text: str, *, is_opaque: bool) -> Statement:
    """For a cell that could not be parsed, or whose code stands elsewhere: its words, with no structure."""
    bare, lines = without_text(text), text.split("\n")
    called = [name.rpartition(".")[2] for name in re.findall(r"([^\W\d][\w.]*)\(", bare)]
    words = dict.fromkeys(re.findall(r"[^\W\d]\w*", bare))
    parts: list[Any] = [ast.Name(word, ast.Load()) for word in words]
    setting = " ".join(_MAY_SET.findall(bare))
    parts += (ast.Name(word, ast.Store()) for word in re.findall(r"[^\W\d]\w*", setting))
    parts += (ast.Call(ast.Name(name, ast.Load()), [], []) for name in called)
    statement = statement_of(
        ast.Expr(ast.Tuple(parts, ast.Load()), lineno=1, end_lineno=len(lines)), cell, lines
    )
    assigned = frozenset(re.findall(r"([^\W\d][\w.]*) *(?:<-|=(?!=))", bare))
    return replace(statement, node=ast.Pass(), changes=assigned, is_opaque=is_opaque or statement.is_opaque)


def root_of(node: ast.AST) -> str:
    """`df` for `df["x"].mean()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _last_name(node: ast.AST) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    waiting = [node]
    while waiting:
        yield (each := waiting.pop())
        if not isinstance(each, _SCOPES):
            waiting += ast.iter_child_nodes(each)


def _bound(own: list[ast.AST], nodes: list[ast.AST]) -> Iterator[str]:
    yield from (each.id for each in own if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
    yield from (each.name for each in own if isinstance(each, _DEFINITIONS))
    yield from (name for each in nodes if isinstance(each, ast.Global) for name in each.names)


def _used(node: ast.AST) -> set[str]:
    """The names that it reads from outside, which leaves out a function's own variables."""
    used: set[str] = set()
    for each in _outside_functions(node):
        if isinstance(each, _SCOPES):
            inner = list(ast.walk(each))
            names = [name for name in inner if isinstance(name, ast.Name)]
            local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
            used |= {name.id for name in names} - local - {a.arg for a in inner if isinstance(a, ast.arg)}
        elif isinstance(each, ast.AugAssign):
            used.add(root_of(each.target))
        elif isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Store):
            used.add(each.id)
    return used


def _imports(node: ast.AST) -> list[tuple[str, str]]:
    if isinstance(node, ast.Import):
        return [(each.asname or each.name.partition(".")[0], each.name) for each in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(each.asname or each.name, f"{node.module}.{each.name}") for each in node.names]
    return []


def _changes_owner(call: Call) -> bool:
    is_in_place = any(keyword.arg == "inplace" for keyword in call.node.keywords)
    return isinstance(call.node.func, ast.Attribute) and (is_in_place or bool(_CHANGING.fullmatch(call.name)))
