"""The `cross_validation` check: the models were scored by cross-validation, in so many folds."""

from pydantic import Field

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.lineup import by_method
from grader.checks.model import Outcome
from grader.checks.observing import best_of, fault, met, missing, unsure, worst_of
from grader.course.spec import Count, Spec
from grader.facts.models import Model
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
        return worst_of(
            best_of(_has_folds(m, spec, label, case) for m in own) for own in by_method(validated)
        )
    if doubt := next(filter(None, (case.doubt(wanted, "validation") for wanted in case.rubric.wanted)), None):
        return unsure(label, doubt, likely=True)
    return missing(label, "missing_configuration", say("folds.none"))


def _has_folds(model: Model, spec: CrossValidation, label: Message, case: Case) -> Outcome:
    folds, place = model.validation.folds if model.validation else None, case.place_of(model)
    if spec.folds and folds and folds % spec.folds:  # a multiple may be repeated cross-validation
        why = say("checks.other_folds", found=folds, wanted=spec.folds)
        return fault(label, "missing_configuration", why, place)
    return met(label, place=place)


CROSS_VALIDATION = CheckType(
    "cross_validation", CrossValidation, "method", check_cross_validation, "The models are cross-validated."
)
