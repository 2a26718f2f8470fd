"""The check types that a rubric may use: those under `rules/`, and a course's own."""

import importlib
import pkgutil
import runpy
from pathlib import Path
from typing import get_args

from grader.catalog.metrics import MetricType, use_course_metrics
from grader.checks import rules
from grader.checks.check_type import CheckType
from grader.checks.model import Group
from grader.errors import UserError


def _built_in() -> list[CheckType]:
    names = (f"{rules.__name__}.{found.name}" for found in pkgutil.iter_modules(rules.__path__))
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    types = {value.name: value for value in values if isinstance(value, CheckType)}
    return sorted(types.values(), key=lambda kind: (get_args(Group).index(kind.group), kind.name))


BUILT_IN = _built_in()


def check_types(course: Path) -> dict[str, CheckType]:
    """The built-in check types and the course's own. This also registers the course's metrics."""
    own: list[object] = []
    for path in sorted((course / "checks").glob("*.py")):
        try:
            own += runpy.run_path(str(path)).values()
        except Exception as error:
            raise UserError(f"{path}: {type(error).__name__}: {error}") from error
    use_course_metrics(value for value in own if isinstance(value, MetricType))
    return {kind.name: kind for kind in (*BUILT_IN, *own) if isinstance(kind, CheckType)}
