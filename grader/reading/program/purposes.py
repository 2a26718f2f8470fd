"""What each statement is for: it fits or measures, it shows a value, it draws, or it does none of these."""

import ast
import re
import tomllib
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from grader.reading.program import Program
from grader.reading.program.statement import Call, Statement

Namer = Callable[[str, str], set[str]]  # what a text names of one kind: `family` or `metric`


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("calls.toml").read_text(encoding="utf-8"))


def is_one_that(does: str, name: str) -> bool:
    """`does` is a key of `calls.toml`."""
    return re.fullmatch(_table()[does], name) is not None


def calls_one_that(does: str, statement: Statement) -> bool:
    return any(is_one_that(does, name) for name in statement.called)


class Purposes:
    def __init__(self, program: Program, named: Namer) -> None:
        self.program, self._named = program, named
        self._running = [each for each in program.statements if not (each.is_definition or each.is_import)]

    @cached_property
    def drawing(self) -> set[Statement]:
        """To add to a figure or to show one is drawing too."""
        found: set[Statement] = set()
        for statement in self._running:
            parents = [parent for parent in self.program.parents[statement] if not parent.is_import]
            is_about_figures = bool(parents) and found.issuperset(parents)
            if is_about_figures or any(map(self._draws, statement.calls)):
                found.add(statement)
        return found

    @cached_property
    def modelling(self) -> set[Statement]:
        """Those that fit or measure, or compute something by hand that may be either."""
        return {statement for statement in self._running if self._models(statement)}

    @cached_property
    def printing(self) -> set[Statement]:
        """Those that could put text or a picture under their cell. Any call may."""
        return {
            statement
            for statement in self._running
            if statement.calls or statement.is_opaque or (_is_expression(statement) and statement.uses)
        }

    def shows_a_value(self, statement: Statement) -> bool:
        if statement in self.drawing:  # as a heat map writes its counts
            return any(map(self._measures, [statement, *self.program.parents[statement]]))
        is_shown = _is_expression(statement) or calls_one_that("prints", statement)
        has_variables = any(not parent.is_import for parent in self.program.parents[statement])
        return (
            is_shown and has_variables and not (statement.is_import or calls_one_that("glances", statement))
        )

    def only_displays(self, statement: Statement) -> bool:
        """It prints or glances, or sets nothing but what a figure is drawn from."""
        if calls_one_that("prints", statement) or calls_one_that("glances", statement):
            return True
        users = self.program.users_of([statement])
        return bool(users) and users <= self.drawing

    def models_after_waiting(self, statement: Statement) -> bool:
        """Whether a fit or a metric comes after its `input()`, there or in the functions that it calls."""
        functions = [each for each in self.program.sources_of(statement) if each.is_definition]
        waiting = {name for each in functions if calls_one_that("waits", each) for name in each.binds}
        modelling = {name for each in functions if self._models(each) for name in each.binds}
        later = (call for body in (statement, *functions) for call in _calls_after_waiting(body, waiting))
        return any(call.name in modelling or self._fits_or_measures(call) for call in later)

    def suggests_figure(self, statement: Statement, kind: str) -> bool:
        pattern = _table()["figures"].get(kind, ".*")
        related = [statement, *self.program.sources_of(statement)]
        words = {word for each in related if not each.is_import for word in each.called | each.binds}
        words |= statement.attributes
        return any(re.fullmatch(pattern, word) for word in words | set(statement.strings))

    def first_to_give(self, name: str) -> Statement | None:
        """The first statement that names a model or a metric, by our name for it or by its library's."""
        return next((each for each, given in self._given.items() if _plain(name) in given), None)

    @cached_property
    def _given(self) -> dict[Statement, set[str]]:
        given = {}
        for statement in self._running:
            calls = {call.name for call in statement.calls if not self._draws(call)}
            members = calls | statement.attributes
            words = [*members, *statement.binds, *statement.strings]
            names = calls | {name for each in members for name in _table()["gives"].get(each, "").split()}
            names |= {name for word in words for name in self._named(word, "metric")}
            names |= {name for word in (*calls, *_methods(statement)) for name in self._named(word, "family")}
            if statement.works_by_hand:
                names |= {name for word in statement.binds for name in self._named(word, "family")}
            given[statement] = set(map(_plain, names))
        return given

    def _draws(self, call: Call) -> bool:
        package = self.program.modules.get(call.owner, call.owner).partition(".")[0]
        return is_one_that("draws", call.name) or package in _table()["drawing_packages"]

    def _measures(self, statement: Statement) -> bool:
        names = () if statement.is_import else statement.called
        return any(is_one_that("measures", name) or self._named(name, "metric") for name in names)

    def _fits_or_measures(self, call: Call) -> bool:
        is_listed = is_one_that("fits", call.name) or is_one_that("measures", call.name)
        is_named = bool(self._named(call.name, "family") or self._named(call.name, "metric"))
        return (is_listed or is_named) and not self._draws(call)

    def _models(self, statement: Statement) -> bool:
        if any(map(self._fits_or_measures, statement.calls)):
            return True
        if statement in self.drawing or calls_one_that("waits", statement):
            return False
        names_a_metric = any(self._named(word, "metric") for word in (*statement.binds, *statement.strings))
        has_variables = bool(self.program.parents[statement])
        return statement.works_by_hand or statement.is_opaque or (names_a_metric and has_variables)


def _calls_after_waiting(body: Statement, waiting: set[str]) -> list[Call]:
    """`waiting` names the student's own functions that wait for input."""
    own = set(ast.walk(body.node))
    calls = [call for call in body.calls if call.node in own]
    waits = [call.node.lineno for call in calls if call.name in waiting or is_one_that("waits", call.name)]
    return [call for call in calls if waits and call.node.lineno > min(waits)]


def _is_expression(statement: Statement) -> bool:
    return isinstance(statement.node, ast.Expr | ast.Pass) and statement.text.strip() != "pass"


def _methods(statement: Statement) -> list[str]:
    """caret names its model in `method = "rf"`."""
    values = (each.value for call in statement.calls for each in call.node.keywords if each.arg == "method")
    is_training = calls_one_that("fits", statement)
    return [str(value.value) for value in values if is_training and isinstance(value, ast.Constant)]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]|_score$", "", name.casefold())
