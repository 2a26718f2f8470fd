"""R, parsed by R itself and put into Python's nodes."""

import ast
import json
import re
import subprocess
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from grader.execution.r_kernel import installation
from grader.reading.program.statement import Unparsed

_SCRIPT = Path(__file__).with_suffix(".R")
_SECONDS = 60
_NOT_PLAIN = re.compile(r"[^\t\n -~]")  # what R makes of these depends on the machine's locale
_REFERENCE = re.compile(r"(?m)^[ \t]*<<.+>>[ \t]*$")  # knitr's, to another chunk
_ARITHMETIC = {"+", "-", "*", "/", "^", "%*%"}
Tree = Any  # as `r_syntax.R` writes it
_course: dict[str, Path | None] = {"home": None}


def use_r(home: Path | None) -> None:
    """A course's own R may be the only one on the machine."""
    _course["home"] = home


def parse(cells: list[str]) -> list[list[ast.stmt] | Unparsed | None]:
    """None for every cell where R is not installed."""
    plain = (_REFERENCE.sub("`_opaque`()", _NOT_PLAIN.sub("x", cell.replace("\xa0", " "))) for cell in cells)
    answers = _ask_r("".join(f"{cell}\n\f" for cell in plain)) if cells else []
    return [_statements(answer) for answer in answers] if len(answers) == len(cells) else [None] * len(cells)


@lru_cache(maxsize=4)
def _ask_r(code: str) -> list[str]:
    found = installation(_course["home"]) if _course["home"] else installation()
    if found is None:
        return []
    command = [str(found.home / "bin" / "Rscript"), "--vanilla", "--default-packages=NULL", str(_SCRIPT)]
    try:
        done = subprocess.run(command, input=code.encode(), capture_output=True, timeout=_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError):
        return []
    return done.stdout.decode(errors="replace").splitlines()


def _statements(answer: str) -> list[ast.stmt] | Unparsed | None:
    try:
        parsed = json.loads(answer)
        if not isinstance(parsed, str):
            return [_statement(*each) for each in parsed]
    except (ValueError, IndexError, RecursionError):  # such as `"$"()`, or a call nested beyond reason
        return None
    error = re.match(r"<text>:(\d+):\d+: (.*?)(?: \d+: |$)", parsed)
    return Unparsed(int(error[1]), error[2]) if error else None


def _statement(first: int, last: int, tree: Tree) -> ast.stmt:
    node = _node(tree)
    statement = node if isinstance(node, ast.stmt) else ast.Expr(node)
    statement.lineno, statement.end_lineno = first, last
    return statement


def _node(tree: Tree) -> Any:
    if not isinstance(tree, dict):
        return ast.Constant(tree)
    if "name" in tree:
        return ast.Name(tree["name"], ast.Load()) if tree["name"] else ast.Constant(None)
    head, *arguments = tree["parts"]
    name = head.get("name", "") if isinstance(head, dict) else ""
    if name == "function":
        return _function(arguments[0], arguments[1])
    nodes = [_node(argument) for argument in arguments]
    return _special_form(name, nodes) or _call(head, tree["names"][1:], nodes)


def _function(formals: Tree, body: Tree) -> ast.Lambda:
    names = [ast.arg(each) for each in (formals or {}).get("names", ())]
    return ast.Lambda(ast.arguments([], names, None, [], [], None, []), _node(body))


def _special_form(name: str, nodes: list[Any]) -> ast.AST | None:
    """What is a call in R and syntax in Python. None for an ordinary call."""
    if name in _SYNTAX and len(nodes) >= 2:
        return _SYNTAX[name](*nodes)
    if name in _ARITHMETIC and len(nodes) == 2:
        return ast.BinOp(nodes[0], ast.Add(), nodes[1])
    if name == "c":
        return ast.List(nodes, ast.Load())
    if name == "data" and nodes:
        return _assignment(nodes[0], ast.Constant(None))
    if name and not re.match(r"[\w.~]", name):  # any other operator, or brackets
        return ast.Tuple(nodes, ast.Load())
    return None


def _call(head: Tree, labels: list[str], nodes: list[Any]) -> ast.Call:
    labelled = list(zip(labels, nodes, strict=True))
    keywords = [ast.keyword(label, node) for label, node in labelled if label]
    return ast.Call(_node(head), [node for label, node in labelled if not label], keywords)


def _assignment(target: Any, value: Any, *_: Any) -> ast.Assign:
    """`names(x) <- ...` changes `x`."""
    while isinstance(target, ast.Call) and target.args:
        target = ast.Attribute(target.args[0], "", ast.Load())
    if isinstance(target, ast.Constant):
        target = ast.Name(str(target.value), ast.Load())
    target.ctx = ast.Store()
    return ast.Assign([target], value)


def _member(owner: Any, member: Any, *_: Any) -> ast.Attribute:
    return ast.Attribute(owner, str(getattr(member, "id", getattr(member, "value", ""))), ast.Load())


def _piped(value: Any, step: Any, *_: Any) -> ast.Call:
    call = step if isinstance(step, ast.Call) else ast.Call(step, [], [])
    return ast.Call(call.func, [value, *call.args], call.keywords)


def _indexed(owner: Any, *indices: Any) -> ast.Subscript:
    """`d[, "x"]` is `d["x"]`. Where rows are chosen, the indices stay as they are."""
    is_column = len(indices) == 1 or getattr(indices[0], "value", 0) is None
    return ast.Subscript(
        owner, indices[-1] if is_column else ast.Tuple(list(indices), ast.Load()), ast.Load()
    )


_SYNTAX: dict[str, Callable[..., ast.AST]] = {
    **dict.fromkeys(("<-", "=", "<<-"), _assignment),
    **dict.fromkeys(("$", "@", "::", ":::"), _member),
    **dict.fromkeys(("[", "[["), _indexed),
    "%>%": _piped,
    "if": lambda test, *branches: ast.If(test, list(branches), []),
    "for": lambda name, values, *body: ast.For(_assignment(name, None).targets[0], values, list(body), []),
    "while": lambda test, *body: ast.While(test, list(body), []),
}
