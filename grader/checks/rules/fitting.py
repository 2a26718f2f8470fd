"""The `fit` check: these models were fitted."""

from itertools import groupby

import numpy as np

from grader.catalog.methods import TASKS
from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.lineup import by_method
from grader.checks.model import Outcome
from grader.checks.observing import best_of, fault, joined, met, missing, unsure
from grader.checks.wording import model_name, setting_name, wanted_name
from grader.course.specs import Bounds, Fit, Wanted
from grader.facts.models import Model, count_versions, settings_of
from grader.language import Message, say


def check_fit(spec: Fit, case: Case) -> Outcome:
    return joined(_fitted(wanted, case) for wanted in spec.wanted())


def _fitted(wanted: Wanted, case: Case) -> Outcome:
    label, found = wanted_name(wanted, with_bounds=True), case.candidates(wanted)
    if not case.observed:
        return met(label) if case.reproduces(found) else unsure(label, case.why_not_run)
    instead = [model for model in case.models(wanted) if model.is_final]
    fitted = [model for model in found if model.is_final] or ([] if instead else found)
    if not fitted:
        return _not_fitted(wanted, label, instead, case)
    if wanted.count > 1:
        return _enough(wanted, label, found, case)
    own = [model for model in fitted if not case.is_given(model.cell)]
    if not own:
        return case.only_given(label, case.place_of(fitted[0]))
    reported = [model for model in case.reported(wanted) if model in own] or own
    return best_of(_within_bounds(model, wanted, label, case) for model in reported)


def _not_fitted(wanted: Wanted, label: Message, instead: list[Model], case: Case) -> Outcome:
    lines = (m for m in case.all_models if m.family == "linear" and m.y and len(set(m.y.vector)) == 2)
    if (
        wanted.families == ("logistic",) and not case.of_kind(wanted) and (line := next(lines, None))
    ):  # as R's `glm` fits with no family
        why = say("checks.fitted_instead", model=label, other=model_name(line))
        return fault(label, "missing_configuration", why, case.place_of(line), line.line, basis="read")
    if doubt := case.doubt(wanted):
        is_named = case.evidence.names_family(wanted.family) or case.evidence.defines_functions
        if instead or not is_named:
            return fault(label, "missing_configuration", doubt, basis="read")
        return unsure(label, doubt, likely=case.evidence.names_family(wanted.family))
    if variant := next((model for model in case.of_kind(wanted) if _is_a_variant(model, wanted)), None):
        why = say("checks.fitted_instead", model=label, other=model_name(variant, also=wanted.settings))
        return fault(label, "missing_configuration", why, case.place_of(variant), basis="read")
    if not instead:
        return missing(label, "missing_configuration", say("checks.never_fitted", model=wanted_name(wanted)))
    why = say("checks.fitted_instead", model=label, other=model_name(instead[0], also=wanted.settings))
    return missing(label, "missing_configuration", why, case.place_of(instead[0]))


def _is_a_variant(model: Model, wanted: Wanted) -> bool:
    """Its setting has the name that is asked for and a suffix, as R's `ward.D` has."""
    stems = {
        name: str(value).partition(".")[0] for name, value in model.settings.items() if isinstance(value, str)
    }
    return wanted.has_exact(settings_of(model) | stems)


def _enough(wanted: Wanted, label: Message, found: list[Model], case: Case) -> Outcome:
    """Check the number of models. If one method alone is asked for, each version of it counts."""
    sound = [model for model in found if _within_bounds(model, wanted, label, case).items[0].met]
    methods = by_method(sound)
    versions = count_versions(sound)
    is_one_method = not wanted.or_else and wanted.family not in (*TASKS, "any")
    if (versions if is_one_method else len(methods)) >= wanted.count:
        return met(label, place=case.place_of(sound[-1]))
    why = say("checks.too_few_models", found=len(methods), wanted=wanted.count)
    lacking = (kind for kind in wanted.families if not any(case.is_of(model, kind) for model in found))
    may_be_there = case.doubt(wanted) or case.evidence.untied or any(map(case.speaks_of, lacking))
    if versions >= wanted.count or may_be_there:
        return fault(label, "missing_configuration", why, basis="read")
    return missing(label, "missing_configuration", why)


def _within_bounds(model: Model, wanted: Wanted, label: Message, case: Case) -> Outcome:
    place = case.place_of(model)
    for name, bounds in wanted.bounds:
        value = _value_of(name, bounds, model, case)
        if value is None:
            return unsure(
                label, say("checks.setting_unknown", setting=setting_name(name)), place, likely=True
            )
        if not bounds.admits(value):
            said = say("terms.unlimited") if value == np.inf else value
            why = say("checks.out_of_bounds", model=label, setting=setting_name(name), value=said)
            return fault(label, "missing_configuration", why, place)
    return met(label, place=place)


def _value_of(name: str, bounds: Bounds, model: Model, case: Case) -> float | str | None:
    """A setting's value, or None if unknown. A hand-written model's is only read, so it may only confirm."""
    value = settings_of(model).get(name)
    if value is None and model.known_by == "hand":
        seen = case.evidence.values_of_setting(name) | ({model.starts_seen} if name == "starts" else set())
        return max(seen) if seen and bounds.admits(max(seen)) else None
    if name == "starts" and isinstance(value, float) and model.known_by == "library":
        return value * _fits_in_a_row(model, case)
    return np.inf if value is None and name in ("depth", "leaves") else value


def _fits_in_a_row(model: Model, case: Case) -> int:
    """Count restarts written as a loop. An elbow's fits differ in K, so they do not count."""
    fits = (other for other in case.whole_models if other.family == model.family)
    runs = (list(run) for _, run in groupby(fits, lambda fit: (fit.cell, fit.settings, fit.x)))
    return next((len(run) for run in runs if model in run), 1)


FIT = CheckType("fit", Fit, "method", check_fit, "These models were fitted.")
