"""A grader and report checker for machine-learning lab courses. docs/api.md describes these names."""

import importlib

TYPE_CHECKING = False  # `typing` is slow to import, and `grade` cannot answer Ctrl-C yet
if TYPE_CHECKING:
    from grader.api import check as check
    from grader.api import check_report as check_report
    from grader.api import grade as grade
    from grader.catalog.metrics import MetricType as MetricType
    from grader.checks.case import Case as Case
    from grader.checks.check_type import CheckType as CheckType
    from grader.checks.model import CheckResult as CheckResult
    from grader.checks.model import Finding as Finding
    from grader.checks.model import Item as Item
    from grader.checks.model import Outcome as Outcome
    from grader.checks.model import Result as Result
    from grader.checks.observing import clear as clear
    from grader.checks.observing import fault as fault
    from grader.checks.observing import joined as joined
    from grader.checks.observing import met as met
    from grader.checks.observing import missing as missing
    from grader.checks.observing import unsure as unsure
    from grader.course.spec import Spec as Spec
    from grader.document.model import Place as Place
    from grader.errors import UserError as UserError
    from grader.language import Message as Message
    from grader.language import Translator as Translator
    from grader.language import verbatim as verbatim
    from grader.pipeline.report import CheckedReport as CheckedReport
    from grader.pipeline.self_check import SelfCheck as SelfCheck

# Each name is imported when it is first used, so that `grade --help` stays quick.
_MODULES = {
    "api": "check check_report grade",
    "catalog.metrics": "MetricType",
    "checks.case": "Case",
    "checks.model": "CheckResult Finding Item Outcome Result",
    "checks.check_type": "CheckType",
    "checks.observing": "clear fault joined met missing unsure",
    "course.spec": "Spec",
    "document.model": "Place",
    "errors": "UserError",
    "language": "Message Translator verbatim",
    "pipeline.report": "CheckedReport",
    "pipeline.self_check": "SelfCheck",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if not TYPE_CHECKING:  # or a type checker would accept any name
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'grader' has no attribute {name!r}")
        return getattr(importlib.import_module(f"grader.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
