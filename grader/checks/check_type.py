"""What ties a key of the rubric to its rule."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grader.checks.case import Case
from grader.checks.model import Group, Outcome
from grader.document.model import Document


@dataclass(frozen=True)
class CheckType:
    name: str  # its key in a rubric
    spec: Any  # what may follow the key: a pydantic model, or any type that pydantic reads
    group: Group
    check: Callable[[Any, Case], Outcome]
    summary: str = ""


def of_report(check: Callable[[Any, Document], Outcome]) -> Callable[[Any, Case], Outcome]:
    """Adapt a rule that reads only the report, so that it takes a `Case`."""
    return lambda spec, case: check(spec, case.report)
