"""The `cross_validation` check: the models were scored by cross-validation, in so many folds."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pydantic import Field

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.each_model import for_each_model
from grader.checks.lineup import by_method
from grader.checks.model import Finding, Outcome
from grader.checks.observing import fault, met, missing, unsure
from grader.course.spec import Count, Spec
from grader.document.model import Place
from grader.facts.lineage.reuse import FEWEST_TRIED
from grader.facts.models import Model, count_versions
from grader.language import Message, say


class CrossValidation(Spec):
    """For a lab that scores its models by cross-validation. To choose a setting by it, use `choose`."""

    folds: Count | None = Field(None, ge=2)
    """Left out, any number will do."""


def check_cross_validation(spec: CrossValidation, case: Case) -> Outcome:
    label = say("folds.label_of", folds=spec.folds) if spec.folds else say("folds.label")
    if not case.observed:
        return unsure(label, case.why_not_run, likely=True)
    validated = [model for model in case.all_models if model.validation and model.validation.folds != 1]
    if validated:
        asked = [m for m in validated if any(m in case.of_kind(wanted) for wanted in case.rubric.wanted)]
        judge = partial(in_folds, spec.folds, label, case, kind="wrong_split")
        return for_each_model(label, case, judge, by_method(asked or validated), spares_may_differ=True)
    if doubt := next(filter(None, (case.doubt(wanted, "validation") for wanted in case.rubric.wanted)), None):
        return unsure(label, doubt, likely=True)
    absent = missing(label, "missing_configuration", say("folds.none"))
    return replace(absent, findings=tuple(_chosen_on_test(case)))


def _chosen_on_test(case: Case) -> Iterator[Finding]:
    """Versions of one method, by their settings or their number of features, that share the test rows."""
    for group in by_method([model for model in case.all_models if model.on("test")]):
        if (count := count_versions(group)) >= FEWEST_TRIED:
            why = say("data.chosen_on_test", count=count)
            yield Finding("test_set_selection", why, case.place_of(group[-1]) or Place(), certain=False)


def in_folds(
    wanted: int | None, label: Message, case: Case, model: Model, kind: str = "missing_configuration"
) -> Outcome:
    folds, place = model.validation.folds if model.validation else None, case.place_of(model)
    if wanted and folds and folds % wanted:  # a multiple may be repeated cross-validation
        why = say("checks.other_folds", found=folds, wanted=wanted)
        return fault(label, kind, why, place)
    return met(label, place=place)


CROSS_VALIDATION = CheckType(
    "cross_validation", CrossValidation, "method", check_cross_validation, "The models are cross-validated."
)
