"""Leaks that the text of the code suggests. Only a run can prove one."""

import ast
from collections.abc import Iterator

from grader.reading.program import Program
from grader.reading.program.purposes import calls_one_that, is_one_that
from grader.reading.program.statement import Call, Statement

_AS_AN_ARRAY = {"values", "to_numpy", "copy", "astype", "ravel", "reshape", "iloc", "loc"}
_AS_A_MATRIX = {"array", "asarray", "as.matrix", "as.factor", "factor", "scale", "get_dummies"}
_TAKING_A_COLUMN_OUT = {"pop", "drop"}
_MOST_STEPS = 20


def splits(program: Program) -> list[Statement]:
    """Calls that split, and statements that pick rows by an index that was drawn for it."""
    return [
        statement
        for statement in program.statements
        if not statement.is_definition
        and (calls_one_that("splits", statement) or _picks_drawn_rows(statement, program))
    ]


def _picks_drawn_rows(statement: Statement, program: Program) -> bool:
    indices = (node.slice for node in ast.walk(statement.node) if isinstance(node, ast.Subscript))
    names = {node.id for index in indices for node in ast.walk(index) if isinstance(node, ast.Name)}
    return any(p.binds & names and calls_one_that("draws_rows", p) for p in program.parents[statement])


def steps_that_learn(program: Program) -> Iterator[tuple[Statement, str]]:
    """Each statement that fits a scaler or the like, with the name of the call that does."""
    for statement in program.statements:
        makers = [statement, *(each for each in program.parents[statement] if not each.is_import)]
        learning = [name for each in makers for name in each.called if is_one_that("learns_from_rows", name)]
        fitting = (name for name in sorted(statement.called) if name.startswith("fit") or name in learning)
        verb = next((name for name in fitting if not name[0].isupper()), None)
        if learning and verb and not statement.is_definition:
            yield statement, verb


def fits_before_split(program: Program) -> Iterator[tuple[Statement, str]]:
    """A step that learned from rows which were split afterwards, and from no split before."""
    splitting = splits(program)
    feeding = {source for split in splitting for source in program.sources_of(split)}
    for statement, verb in steps_that_learn(program):
        if statement in feeding and program.sources_of(statement).isdisjoint(splitting):
            yield statement, verb


def labels_among_features(program: Program) -> Iterator[tuple[Statement, str]]:
    """The statement that makes features which hold the label, with the label's name."""
    for statement in program.statements:
        for call in statement.calls:
            if call.name == "~" and (label := _on_both_sides(call)):
                yield statement, label
            elif is_one_that("splits", call.name) or call.name in ("fit", "knn", "cross_val_score"):
                yield from _label_in_arguments(call, statement, program)


def _on_both_sides(formula: Call) -> str | None:
    left, *right = formula.node.args or [ast.Constant(None)]
    names = {name for side in right for name in _names_of_the_same_row(side)}
    return left.id if isinstance(left, ast.Name) and left.id in names else None


def _names_of_the_same_row(node: ast.AST) -> Iterator[str]:
    """The past of the response, as in `y ~ lag(y)`, is an honest feature."""
    if isinstance(node, ast.Name):
        yield node.id
    elif not (isinstance(node, ast.Call) and is_one_that("lags", ast.unparse(node.func).rpartition(".")[2])):
        for part in ast.iter_child_nodes(node):
            yield from _names_of_the_same_row(part)


def _label_in_arguments(call: Call, at: Statement, program: Program) -> Iterator[tuple[Statement, str]]:
    arguments = [*call.node.args, *(k.value for k in call.node.keywords if k.arg in ("y", "cl"))]
    values = [_resolved(argument, at, program) for argument in arguments]
    for index, (value, _) in enumerate(values):
        frame, label = _column(value)
        for features, made_in in values[:index] if label else ():
            if _holds(features, frame, label, made_in, program):
                yield made_in, label


def _resolved(node: ast.expr, at: Statement, program: Program) -> tuple[ast.expr, Statement]:
    """The selection behind a name, past the conversions that keep every column."""
    for _ in range(_MOST_STEPS):
        function = getattr(node, "func", node)
        if isinstance(function, ast.Attribute) and function.attr in _AS_AN_ARRAY:
            node = function.value
        elif isinstance(node, ast.Call) and node.args and _name_of(node.func) in _AS_A_MATRIX:
            node = node.args[0]
        elif isinstance(node, ast.Name) and (found := _selection_named(node.id, at, program)):
            node, at = found
        else:
            break
    return node, at


def _selection_named(name: str, at: Statement, program: Program) -> tuple[ast.expr, Statement] | None:
    """A name that holds what was read, or was changed in place, stands for itself."""
    last = next((each for each in program.parents[at] if name in each.binds | each.changes), None)
    if not (last and isinstance(last.node, ast.Assign) and _name_of(last.node.targets[0]) == name):
        return None
    is_read = not any(not parent.is_import for parent in program.parents[last])
    return None if name in last.uses or (is_read and last.calls) else (last.node.value, last)


def _name_of(node: ast.expr) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def _column(node: ast.expr) -> tuple[str, str]:
    """The table and the name of `table["name"]` or `table.name`."""
    if isinstance(node, ast.Subscript) and isinstance(getattr(node.slice, "value", None), str):
        return _name_of(node.value), getattr(node.slice, "value", "")
    return (_name_of(node.value), node.attr) if isinstance(node, ast.Attribute) else ("", "")


def _holds(features: ast.expr, frame: str, label: str, at: Statement, program: Program) -> bool:
    if isinstance(features, ast.Subscript):
        return _name_of(features.value) == frame and label in (_strings(features.slice, at, program) or ())
    taken_out = (s for s in program.statements if frame in s.changes and label in s.strings)
    if not frame or any(s.called & _TAKING_A_COLUMN_OUT or isinstance(s.node, ast.Delete) for s in taken_out):
        return False
    if isinstance(features, ast.Call) and _column(features.func) == (frame, "drop"):
        given = [*features.args[:1], *(k.value for k in features.keywords if k.arg in ("columns", "labels"))]
        dropped = _strings(given[0], at, program) if given else None
        return dropped is not None and label not in dropped
    return isinstance(features, ast.Name) and features.id == frame


def _strings(node: ast.expr, at: Statement, program: Program) -> list[str] | None:
    """The names in a literal list. None for anything else."""
    node, _ = _resolved(node, at, program)
    items = node.elts if isinstance(node, ast.List) else [node]
    names = [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
    return names if len(names) == len(items) else None
