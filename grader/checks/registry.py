"""The check types that a rubric may use: the built-in ones, and a course's own."""

import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter

from grader.checks import (
    citations,
    data,
    fitting,
    generated,
    honesty,
    layout,
    leaks,
    plots,
    prose,
    rules,
    running,
    sections,
    showing,
    splitting,
    winner,
)
from grader.checks.case import Case
from grader.checks.model import Group, Outcome
from grader.checks.wording import unsure
from grader.course import report_specs, specs
from grader.course.spec import Named, OneOrMore, Wording
from grader.document.model import Document
from grader.errors import UserError
from grader.language import say
from grader.terms import Family

Yes = Annotated[Literal[True], BeforeValidator(TypeAdapter(bool).validate_python)]


@dataclass(frozen=True)
class CheckType:
    name: str  # its key in a rubric
    spec: Any  # what may follow the key: a pydantic model, or any type that pydantic reads
    group: Group
    check: Callable[[Any, Case], Outcome]
    summary: str = ""


def _of_report(check: Callable[[Any, Document], Outcome]) -> Callable[[Any, Case], Outcome]:
    return lambda spec, case: check(spec, case.report)


def _manual(spec: Wording, case: Case) -> Outcome:
    return unsure(say("checks.title_manual"), say("checks.manual"))


def _claims(spec: Literal[True], case: Case) -> Outcome:
    """A wrong winner costs the points of the `best` check, where there is one."""
    judged_apart = "winner" if case.rubric.specs(specs.Best) else None
    return prose.check_claims([claim for claim in case.claims if claim.kind != judged_apart])


def _conclusion(spec: Literal[True], case: Case) -> Outcome:
    return prose.check_conclusion(case.report, case.claims)


Families = Annotated[OneOrMore[Named[Family]], Field(min_length=1)]
PlotKinds = Annotated[OneOrMore[Named[specs.PlotKind]], Field(min_length=1)]

BUILT_IN = (
    CheckType(
        "runs",
        Yes,
        "execution",
        running.check_runs,
        "The code runs to its end, and its saved outputs are current.",
    ),
    CheckType("data", specs.Data, "data", data.check_data, "The models were fitted on this data."),
    CheckType(
        "generated",
        generated.Generated,
        "data",
        generated.check_generated,
        "A library made the data in this way, with any seed.",
    ),
    CheckType(
        "split",
        specs.Split,
        "data",
        splitting.check_split,
        "Training and test rows have these sizes, and are apart.",
    ),
    CheckType("fit", specs.Fit, "method", fitting.check_fit, "These models were fitted."),
    CheckType(
        "standardise",
        Families,
        "method",
        leaks.check_standardised,
        "These families got standardised features.",
    ),
    CheckType(
        "no_leak",
        Yes,
        "method",
        leaks.check_no_leak,
        "No label among the features; no transform saw test rows.",
    ),
    CheckType(
        "choose", specs.Choose, "method", fitting.check_choose, "A setting was chosen without the test rows."
    ),
    CheckType(
        "show", specs.Show, "results", showing.check_show, "These values are shown, and are the models' own."
    ),
    CheckType(
        "rules",
        specs.Rules,
        "results",
        rules.check_rules,
        "Association rules, with support, confidence and lift.",
    ),
    CheckType(
        "true_metrics",
        Yes,
        "results",
        honesty.check_true_metrics,
        "Every metric that is shown is a model's own.",
    ),
    CheckType("plot", PlotKinds, "figures", plots.check_plot, "One of these figures is drawn."),
    CheckType("best", specs.Best, "report", winner.check_best, "The best model is named."),
    CheckType("claims", Yes, "report", _claims, "The numbers in the prose agree with the outputs."),
    CheckType("conclusion", Yes, "report", _conclusion, "The conclusion quotes a result."),
    CheckType(
        "sections",
        report_specs.SectionsSpec,
        "report",
        _of_report(sections.check_sections),
        "These sections, in order.",
    ),
    CheckType(
        "numbering",
        report_specs.NumberingSpec,
        "report",
        _of_report(layout.check_numbering),
        "Numbers neither repeat nor skip.",
    ),
    CheckType(
        "captions",
        report_specs.CaptionsSpec,
        "report",
        _of_report(layout.check_captions),
        "Figures have captions.",
    ),
    CheckType(
        "citations",
        report_specs.CitationsSpec,
        "report",
        _of_report(citations.check_citations),
        "Citations have entries.",
    ),
    CheckType(
        "words", report_specs.WordsSpec, "report", _of_report(layout.check_words), "The length of the prose."
    ),
    CheckType("manual", Wording, "report", _manual, "A person decides. The text says what to look for."),
)


def check_types(course: Path) -> dict[str, CheckType]:
    """The built-in types, and every `CheckType` that a file in the course's `checks/` folder defines."""
    types = list(BUILT_IN)
    for path in sorted((course / "checks").glob("*.py")):
        try:
            types += [value for value in runpy.run_path(str(path)).values() if isinstance(value, CheckType)]
        except Exception as error:
            raise UserError(f"{path}: {type(error).__name__}: {error}") from error
    return {kind.name: kind for kind in types}
