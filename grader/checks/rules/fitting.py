"""The `fit` and `choose` checks: which models were fitted, and how one was picked."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import best_of, fault, joined, met, unsure, worst_of
from grader.checks.wording import model_name, wanted_name
from grader.course.specs import Choose, Fit, Wanted, same_setting
from grader.facts.models import Model
from grader.facts.validation import stage_errors
from grader.language import Message, say
from grader.terms import LOSSES


def check_fit(spec: Fit, case: Case) -> Outcome:
    return joined(_fitted(wanted, case) for wanted in spec.wanted())


def _fitted(wanted: Wanted, case: Case) -> Outcome:
    label, found = wanted_name(wanted, with_bounds=True), case.candidates(wanted)
    if not case.observed:
        return met(label) if case.reproduces(found) else unsure(label, case.why_not_run)
    fitted = [model for model in found if model.is_final]
    if not fitted and found and not any(model.is_final for model in case.models(wanted)):
        fitted = found
    if not fitted:
        if doubt := case.doubt(wanted):
            return unsure(label, doubt)
        instead = [model for model in case.models(wanted) if model.is_final]
        why = say("checks.never_fitted", model=wanted_name(wanted))
        if instead:
            why = say(
                "checks.fitted_instead", model=label, other=model_name(instead[0].family, instead[0].settings)
            )
        return fault(label, "missing_configuration", why, case.place_of(instead[0]) if instead else None)
    reported = [model for model in case.reported(wanted) if model in fitted] or fitted
    return best_of(_within_bounds(model, wanted, label, case) for model in reported)


def _within_bounds(model: Model, wanted: Wanted, label: Message, case: Case) -> Outcome:
    settings, place = dict(model.settings), case.place_of(model)
    if model.known_by == "library" and isinstance(starts := settings.get("starts"), float):
        settings["starts"] = starts * _fits_in_a_row(model, case)
    for name, bounds in wanted.bounds:
        setting = say(f"terms.{name}_name")
        if name not in settings and model.known_by == "hand":
            seen = {float(model.starts_seen)} if name == "starts" else set()
            seen |= case.evidence.values_of_setting(name)
            if not (seen and bounds.admits(max(seen))):
                return unsure(label, say("checks.setting_unknown", setting=setting), place)
        elif name not in settings and name not in ("depth", "leaves"):  # those two are absent when unlimited
            return unsure(label, say("checks.setting_unknown", setting=setting), place)
        elif not bounds.admits(settings.get(name, np.inf)):
            value = settings.get(name, say("terms.unlimited"))
            why = say("checks.out_of_bounds", model=label, setting=setting, value=value)
            return fault(label, "missing_configuration", why, place)
    return met(label, place=place)


def _fits_in_a_row(model: Model, case: Case) -> int:
    """Restarts written as a loop. An elbow's fit of the same K stands between fits of others."""
    fits = (other for other in case.whole_models if other.family == model.family)
    runs = (list(run) for _, run in groupby(fits, lambda fit: (fit.cell, fit.settings, fit.x)))
    return next((len(run) for run in runs if model in run), 1)


def check_choose(spec: Choose, case: Case) -> Outcome:
    label = say("checks.chosen_label", setting=say(f"terms.{spec.setting}_name"))
    if not case.observed:
        return unsure(label, case.why_not_run)
    if isinstance(getattr(spec, spec.setting), tuple):
        return _from_a_list(spec, label, case)
    present = [wanted for wanted in case.rubric.select(spec) if case.models(wanted)]
    if not present:
        doubt = case.doubt(spec.wanted()[0])
        return (
            unsure(label, doubt)
            if doubt
            else fault(label, "missing_configuration", say("checks.not_validated"))
        )
    return worst_of(_from_a_range(spec, wanted, label, case) for wanted in present)


def _from_a_list(spec: Choose, label: Message, case: Case) -> Outcome:
    """Every listed candidate was scored on rows kept out of both the fit and the test."""
    asked = spec.wanted()
    validations = {wanted: [m for m in case.candidates(wanted) if m.validation] for wanted in asked}
    if not any(validations.values()) and any(map(case.chose_on_test, asked)):
        model = next(m for wanted in reversed(asked) for m in case.candidates(wanted) if m.on("test"))
        return fault(label, "test_set_selection", say("checks.chosen_on_test"), case.place_of(model))
    outcomes = []
    for wanted, found in validations.items():
        if found:
            outcomes.append(best_of(_is_sound(model, spec, label, case) for model in found))
        elif doubt := case.doubt(wanted, "validation"):
            outcomes.append(unsure(label, doubt))
        else:
            why = say("checks.candidate_not_validated", model=wanted_name(wanted))
            outcomes.append(fault(label, "missing_configuration", why))
    return worst_of(outcomes)


def _is_sound(model: Model, spec: Choose, label: Message, case: Case) -> Outcome:
    assert model.validation is not None
    place, test = case.place_of(model), case.test_rows(model)
    if model.trace is None or test is None:
        return unsure(label, say("checks.rows_unknown"), place)
    if test.share_in(model.trace) > 0:
        return fault(label, "test_set_selection", say("checks.validated_with_test"), place)
    folds = model.validation.folds
    if spec.folds and folds and folds % spec.folds:  # a multiple may be repeated cross-validation
        return fault(
            label, "missing_configuration", say("checks.other_folds", found=folds, wanted=spec.folds), place
        )
    return met(label, place=place)


def _from_a_range(spec: Choose, wanted: Wanted, label: Message, case: Case) -> Outcome:
    """The value that was used on the test rows is the one that validation picked."""
    models, name = case.models(wanted), spec.setting
    used = _values_in_use(case.reported(wanted), name, case)
    validations = [model for model in models if model.validation]
    picked = [
        model for model in _winners(validations, name) if any(_near(model, name, value) for value in used)
    ]
    if picked:
        return best_of(_is_sound(model, spec, label, case) for model in picked)
    place = case.place_of(case.reported(wanted)[-1]) if case.reported(wanted) else None
    if used & _best_on_test(models, name, case):
        return fault(label, "test_set_selection", say("checks.chosen_on_test"), place)
    unread = [model for model in validations if name not in model.settings]
    staged_on_test = any(p.kind == "stages" for model in models for p in model.on("test"))
    if unread and not staged_on_test:
        return best_of(_is_sound(model, spec, label, case) for model in unread)
    stopped_early = any(
        m.learned.stopped_at and m.learned.stopped_at < float(m.settings.get(name, 0)) for m in models
    )
    by_hand = any(model.known_by == "hand" for model in models)
    if (blind := case.blind()) or validations or stopped_early or by_hand or staged_on_test:
        return unsure(label, blind or say("checks.choice_unclear"), place)
    return fault(label, "missing_configuration", say("checks.not_validated"), place)


def _values_in_use(models: Sequence[Model], name: str, case: Case) -> set[float]:
    """The setting behind each test score that is shown most completely."""
    shown: dict[float, set[str]] = {}
    for model in models:
        for quantity in case.quantities(model):
            if quantity.rows == "test" and quantity.prediction and quantity.metric != "trees":
                value = {**model.settings, **quantity.prediction.settings}.get(name)
                if isinstance(value, float | int):
                    metrics = shown.setdefault(float(value), set())
                    if case.matcher.is_plainly_shown(quantity):
                        metrics.add(quantity.metric)
    most = max(map(len, shown.values()), default=0)
    return {value for value, metrics in shown.items() if len(metrics) == most}


def _winners(validations: Sequence[Model], name: str) -> list[Model]:
    """Those that hold a search's best value, and the best of any that were scored one by one."""
    decided = [m for m in validations if m.validation and m.validation.cap and name in m.settings]
    scored = [
        (m.validation.scores[0], m)
        for m in validations
        if m.validation and m.validation.scores and m not in decided
    ]
    if len({model.settings.get(name) for _, model in scored}) < 2:
        return decided
    losses = [(value if metric in LOSSES else -value, m) for (metric, value), m in scored]
    least = min(loss for loss, _ in losses)
    return decided + [model for loss, model in losses if loss <= least + 1e-9]


def _near(model: Model, name: str, value: float) -> bool:
    """Counting stages from 0 leaves the number one short."""
    best = model.settings.get(name)
    return same_setting(best, value) or (name == "trees" and same_setting(best, value + 1))


def _best_on_test(models: Sequence[Model], name: str, case: Case) -> set[float]:
    curves = [stage_errors(p) for model in models for p in model.on("test") if p.kind == "stages"]
    best = {float(curve.argmin() + shift) for curve in curves if curve is not None for shift in (0, 1)}
    errors = {
        value: quantity.numbers[0]
        for model in models
        for quantity in case.quantities(model)
        if (quantity.metric, quantity.rows) == ("mse", "test") and quantity.prediction
        if isinstance(value := {**model.settings, **quantity.prediction.settings}.get(name), float)
    }
    return best | (
        {min(errors, key=lambda value: errors[value])} if len(errors) > 2 and not curves else set()
    )


FIT = CheckType("fit", Fit, "method", check_fit, "These models were fitted.")
CHOOSE = CheckType("choose", Choose, "method", check_choose, "A setting was chosen without the test rows.")
