"""The `choose` check: a setting was chosen by validation, and the final model has the value that won."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.catalog.methods import same_setting
from grader.catalog.metrics import metric_type
from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.lineup import by_method
from grader.checks.model import Outcome
from grader.checks.observing import best_of, fault, met, missing, suggested, unsure, worst_of
from grader.checks.rules.cross_validation import in_folds
from grader.checks.wording import setting_name, wanted_name
from grader.course.data_specs import Split
from grader.course.specs import Choose, Wanted
from grader.document.model import Place
from grader.facts.measurement import Measurement
from grader.facts.models import Model, settings_of
from grader.facts.validation import stage_errors
from grader.language import Message, say
from grader.terms import Basis, Metric, Setting

FEWEST_CANDIDATES = 3  # fewer are a comparison, not a search


def check_choose(spec: Choose, case: Case) -> Outcome:
    label = say("checks.chosen_label", setting=setting_name(spec.setting))
    if not case.observed:
        return unsure(label, case.why_not_run)
    if isinstance(spec.given.get(spec.setting), tuple):
        return _from_a_list(spec, label, case)
    outcomes = [
        _of_enough_methods(spec, wanted, label, case)
        for wanted in case.rubric.select(spec)
        if case.models(wanted)
    ]
    if outcomes:
        return worst_of(outcomes)
    if doubt := case.doubt(spec.wanted()[0]):
        return unsure(label, doubt, likely=True)
    return missing(label, "missing_configuration", say("checks.not_validated"))


def _of_enough_methods(spec: Choose, wanted: Wanted, label: Message, case: Case) -> Outcome:
    """Of `at_least: 3`, three methods are tuned. Fewer are a question, as the best one alone may be meant."""
    models, reported = case.models(wanted), case.reported(wanted)

    def judged(group: Sequence[Model]) -> Outcome:
        own = [model for model in reported if model in group]
        names = _searched(spec, group)
        each = [_from_a_range(spec, name, group, own, label, case) for name in names]
        # Of a grid's two settings, one may agree with the validation though the test rows chose both.
        on_test = [one for one in each if any(item.kind == "test_set_selection" for item in one.items)]
        is_mixed = on_test and len(on_test) < len(each) and _winners(group, names[0])
        return suggested(on_test[0]) if is_mixed else best_of(each)

    methods = by_method(models)
    each = [judged(group) for group in methods if any(model in reported for model in group)]
    tuned = [outcome for outcome in each if all(item.met for item in outcome.items)]
    best = tuned[0] if tuned else each[0] if each and len(methods) == 1 else judged(models)
    needed = min(wanted.count, len(methods))
    if needed > max(len(tuned), 1) and all(item.met for item in best.items):
        why = say("checks.too_few_tuned", tuned=max(len(tuned), 1), wanted=wanted.count)
        return fault(label, "missing_configuration", why, best.items[0].place, basis="read")
    return best


def _from_a_list(spec: Choose, label: Message, case: Case) -> Outcome:
    """Check that each listed candidate was scored on rows that are neither trained nor tested on."""
    asked = spec.wanted()
    if any(model.task == "unsupervised" for wanted in asked for model in case.candidates(wanted)):
        return worst_of(met(label) if case.candidates(w) else _never_tried(w, label, case) for w in asked)
    validations = {wanted: [m for m in case.candidates(wanted) if m.validation] for wanted in asked}
    if not any(validations.values()) and any(map(case.chose_on_test, asked)):
        model = next(m for wanted in reversed(asked) for m in case.candidates(wanted) if m.on("test"))
        return _on_the_test_rows(label, case.place_of(model), case, is_proved=True)
    return worst_of(
        best_of(_check_validation(model, spec, label, case) for model in found)
        if found
        else _never_tried(w, label, case)
        for w, found in validations.items()
    )


def _on_the_test_rows(label: Message, place: Place | None, case: Case, *, is_proved: bool) -> Outcome:
    """The fault of choosing on the test rows. If no split is asked for, they may be meant to validate."""
    basis: Basis = "derived" if is_proved and case.rubric.specs(Split) else "read"
    why = say("checks.chosen_on_test")
    (item,) = missing(label, "test_set_selection", why, place, cause="test_set_selection").items
    return Outcome((replace(item, basis=basis),))


def _never_tried(wanted: Wanted, label: Message, case: Case) -> Outcome:
    if doubt := case.doubt(wanted, "validation"):
        return unsure(label, doubt, likely=True)
    why = say("checks.candidate_not_validated", model=wanted_name(wanted))
    return missing(label, "missing_configuration", why)


def _check_validation(model: Model, spec: Choose, label: Message, case: Case) -> Outcome:
    place, test = case.place_of(model), case.test_rows(model)
    if model.trace is None:
        return unsure(label, say("checks.rows_unknown"), place, likely=True)
    if test and test.share_in(model.trace) > 0:
        why, basis = say("checks.validated_with_test"), test.basis_beside(model.trace)
        later = (other for other in case.all_models if other.cell >= model.cell and not other.on("test"))
        if any(other.perturbed for other in later):  # the true test rows may be among those not traced
            basis = "read"
        return fault(label, "test_set_selection", why, place, basis=basis, cause="test_set_selection")
    return in_folds(spec.folds, label, case, model)


def _searched(spec: Choose, models: Sequence[Model]) -> list[str]:
    """The settings to judge; for `any`, each that was varied. A tree's limit is its `max_depth`."""
    if spec.setting == "depth" and all("max_depth" in model.parameters for model in models):
        return ["max_depth"]
    values = defaultdict(set)
    for model in models if spec.setting == "any" else ():
        for name, value in (model.parameters or model.settings).items():
            values[name].add(value)
    return [name for name in values if len(values[name]) > 1 and name != "random_state"] or [spec.setting]


def _from_a_range(
    spec: Choose, name: str, models: Sequence[Model], reported: Sequence[Model], label: Message, case: Case
) -> Outcome:
    if all(model.task == "unsupervised" for model in models):
        return _without_a_response(models, name, label, case)
    validations = [model for model in models if model.validation]
    used, winners = _values_in_use(reported, name, case), _winners(validations, name)
    if picked := [model for model in winners if any(_is_near(model, name, value) for value in used)]:
        return best_of(_check_validation(model, spec, label, case) for model in picked)
    place = case.place_of(reported[-1]) if reported else None
    if used.keys() & _best_on_test(models, name, case):
        # Beside a validation with a few candidates, it may be the best on the test rows by chance.
        is_proved = (not winners or name == "trees") and not _compares_out_of_bag(models, case)
        return _on_the_test_rows(label, place, case, is_proved=is_proved)
    if winners:
        return _another_than_the_winner(spec, name, validations, winners, used, label, case)
    return _without_a_winner(spec, name, models, label, place, case)


def _compares_out_of_bag(models: Sequence[Model], case: Case) -> bool:
    scores = (each for each in case.values_of(models) if each.rows == "oob")
    return len({each.model for each in scores if case.linker.is_plainly_shown(each)}) > 1


def _without_a_winner(
    spec: Choose, name: str, models: Sequence[Model], label: Message, place: Place | None, case: Case
) -> Outcome:
    validations = [model for model in models if model.validation]
    unread = [model for model in validations if name not in settings_of(model) or _chose_by_itself(model)]
    staged_on_test = any(p.kind == "stages" for model in models for p in model.on("test"))
    if unread and not staged_on_test:
        return best_of(_check_validation(model, spec, label, case) for model in unread)
    if staged_on_test or any(map(_may_have_chosen_unseen, models)):
        return unsure(label, say("checks.choice_unclear"), place, likely=not staged_on_test)
    if validations or len({settings_of(model).get(name) for model in models}) >= FEWEST_CANDIDATES:
        return fault(label, "missing_configuration", say("checks.not_validated"), place, basis="read")
    return missing(label, "missing_configuration", say("checks.not_validated"), place)


def _without_a_response(models: Sequence[Model], name: str, label: Message, case: Case) -> Outcome:
    """Judge an unsupervised choice. An elbow is read by eye, so trying several values is enough."""
    place = case.place_of(models[0])
    if len({settings_of(model).get(name) for model in models} - {None}) >= FEWEST_CANDIDATES:
        return met(label, place=place)
    why = say("checks.too_few_tried", setting=setting_name(name))
    return fault(label, "missing_configuration", why, place, basis="read")


def _another_than_the_winner(
    spec: Choose, name: str, validations: Sequence[Model], winners: Sequence[Model],
    used: dict[Setting, Model], label: Message, case: Case,
) -> Outcome:  # fmt: skip
    values = {"setting": setting_name(name), "best": settings_of(winners[0])[name]}
    if not used:
        tests_others = any(model.on("test") for model in case.all_models)
        why = say("checks.never_used", **values)
        return unsure(label, why, case.place_of(winners[0]), likely=not tests_others)
    value, final = list(used.items())[-1]
    tried = [model for model in validations if _is_near(model, name, value)]
    if tried and tried[-1] is validations[-1] and final.cell == tried[-1].cell:
        why = say("checks.left_over", **values, used=value)
        return fault(label, "missing_configuration", why, case.place_of(final), basis="read")
    if tried and _may_have_won_there(tried[0], winners[0], case):
        return _check_validation(tried[0], spec, label, case)
    why = say("checks.not_the_chosen", **values, used=value)
    return fault(label, "missing_configuration", why, case.place_of(final), basis="read")


def _may_have_won_there(candidate: Model, winner: Model, case: Case) -> bool:
    """Whether a candidate within a standard error of the winner may have won on the student's machine."""
    if not (candidate.validation and winner.validation and candidate.validation.scores and candidate.trace):
        return False
    (metric, score), (_, best) = candidate.validation.scores[0], winner.validation.scores[0]
    rows = len(candidate.trace.rows) / (5 if candidate.validation.folds == 1 else 1)
    error = (
        math.sqrt(abs(best * (1 - best)) / rows) if metric_type(metric).is_share else best / math.sqrt(rows)
    )
    return case.may_differ(winner) and abs(score - best) <= error


def _chose_by_itself(model: Model) -> bool:
    """Whether the model searched by itself and gave no scores, as `RidgeCV` does."""
    return model.validation is not None and not model.validation.scores


def _may_have_chosen_unseen(model: Model) -> bool:
    stopped_at, cap = model.learned.stopped_at, model.settings.get("trees", 0)
    return model.known_by == "hand" or bool(stopped_at and stopped_at < float(cap))


def _value_behind(measurement: Measurement, name: str) -> Setting | None:
    own = measurement.prediction.settings if measurement.prediction else {}
    return (settings_of(measurement.model) | own).get(name)


def _values_in_use(models: Sequence[Model], name: str, case: Case) -> dict[Setting, Model]:
    """The setting's values for which the most test metrics are shown, each with its model."""
    shown: dict[Setting, set[Metric]] = defaultdict(set)
    owners: dict[Setting, Model] = {}
    for each in case.values_of(models):
        value = _value_behind(each, name)
        if each.rows == "test" and each.metric != "trees" and value is not None:
            owners[value] = each.model
            shown[value] |= {each.metric} if case.linker.is_plainly_shown(each) else set()
    most = max(map(len, shown.values()), default=0)
    return {value: owners[value] for value, metrics in shown.items() if len(metrics) == most}


def _winners(validations: Sequence[Model], name: str) -> list[Model]:
    """The models that won a search: a library's best, or the best of those scored one by one."""
    known = [model for model in validations if name in settings_of(model)]
    found = [m for m in known if m.validation and (m.validation.cap or m.validation.is_recommended)]
    searches: dict[tuple[int, Metric], list[tuple[float, Model]]] = defaultdict(list)
    for model in known:
        if model.validation and model.validation.scores and not model.validation.cap:
            metric, score = model.validation.scores[0]
            loss = score if metric_type(metric).better == "lower" else -score
            for cell in (0, model.cell):  # a search may be one loop, or spread over cells
                searches[cell, metric].append((loss, model))
    for losses in searches.values():
        if len({settings_of(model)[name] for _, model in losses}) > 1:
            least = min(loss for loss, _ in losses)
            found += [model for loss, model in losses if loss <= least + 1e-9]
    return found


def _is_near(model: Model, name: str, value: Setting) -> bool:
    """Whether the model has this value. Counting stages from 0 leaves the number of trees one short."""
    own = settings_of(model).get(name)
    return same_setting(own, value) or (name == "trees" and same_setting(own, float(value) + 1))


def _best_on_test(models: Sequence[Model], name: str, case: Case) -> set[Setting]:
    curves = [stage_errors(p) for model in models for p in model.on("test") if p.kind == "stages"]
    if curves:
        return {float(curve.argmin() + shift) for curve in curves if curve is not None for shift in (0, 1)}
    losses: dict[tuple[Metric, str], dict[Setting, float]] = defaultdict(dict)
    for each in case.values_of(models):
        better, value = metric_type(each.metric).better, _value_behind(each, name)
        if each.rows == "test" and each.metric in ("mse", "accuracy") and value is not None:
            losses[each.metric, each.of][value] = each.numbers[0] * (1 if better == "lower" else -1)
    searches = (by_value for by_value in losses.values() if len(by_value) >= FEWEST_CANDIDATES)
    return {value for by_value in searches for value in by_value if by_value[value] == min(by_value.values())}


CHOOSE = CheckType(
    "choose", Choose, "method", check_choose, "A setting was chosen without the test rows, and then used."
)
