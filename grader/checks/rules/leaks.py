"""The `standardise` and `no_leak` checks."""

from typing import Literal

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import best_of, fault, joined, met, unsure, worst_of
from grader.checks.rules.data import for_each_model
from grader.course.spec import AtLeastOne, Named, Yes
from grader.facts.models import Model
from grader.facts.scaling import fitted_before_split, is_as_loaded, leak_in, scaling_of
from grader.language import Message, say
from grader.terms import Family


def check_standardised(families: tuple[Family, ...], case: Case) -> Outcome:
    outcomes = []
    for family in families:
        label = say("checks.standardised_label", model=say(f"terms.{family}"))
        asked = [wanted for wanted in case.rubric.wanted if wanted.family == family]
        if not case.observed:
            same = asked and all(case.reproduces(case.candidates(wanted)) for wanted in asked)
            outcomes.append(met(label) if same else unsure(label, case.why_not_run))
        elif groups := [versions for versions in case.graded if versions[0].family == family]:
            outcomes.append(
                worst_of(best_of(_is_standardised(m, label, case) for m in group) for group in groups)
            )
        elif doubt := next(filter(None, map(case.doubt, asked)), None):
            outcomes.append(unsure(label, doubt))
    return joined(outcomes) if outcomes else unsure(say("terms.standardising"), say("checks.no_model"))


def _is_standardised(model: Model, label: Message, case: Case) -> Outcome:
    scaling, place = scaling_of(model), case.place_of(model)
    if scaling == "unknown" and is_as_loaded(model, case.evidence.record):
        scaling = "raw"
    if scaling == "standardised":
        return met(label, place=place)
    why = say(f"checks.scaling_{scaling}", model=say(f"terms.{model.family}"))
    return (
        fault(label, "missing_scaling", why, place)
        if scaling in ("raw", "test_raw")
        else unsure(label, why, place)
    )


def check_no_leak(spec: Literal[True], case: Case) -> Outcome:
    target, statistics = say("checks.target_label"), say("checks.statistics_label")

    def without_target(model: Model) -> Outcome:
        if case.label_among_features(model):
            return fault(target, "target_leak", say("checks.target_leak"), case.place_of(model))
        seen = model.x is not None or model.known_by == "hand"
        return met(target) if seen else unsure(target, say("checks.rows_unknown"), case.place_of(model))

    outcomes = [for_each_model(target, case, without_target)]
    if any(model.on("test") for versions in case.graded for model in versions):
        outcomes.append(for_each_model(statistics, case, lambda model: _kept_apart(model, statistics, case)))
    return joined(outcomes)


def _kept_apart(model: Model, label: Message, case: Case) -> Outcome:
    record, place_of = case.evidence.record, case.evidence.code.place
    test = next((prediction.trace for prediction in model.on("test") if prediction.trace), None)
    if (
        model.trace
        and test
        and test.share_in(model.trace) == 0
        and (leak := leak_in(model, model.trace, test, record))
    ):
        return fault(label, "preprocessing_leak", say(f"checks.leak_{leak[0]}"), place_of(leak[1]))
    if cell := fitted_before_split(model, record):
        return fault(label, "preprocessing_leak", say("checks.leak_all"), place_of(cell))
    if model.x is None and model.known_by != "hand":
        return unsure(label, say("checks.rows_unknown"), case.place_of(model))
    return met(label)


STANDARDISE = CheckType(
    "standardise",
    AtLeastOne[Named[Family]],
    "method",
    check_standardised,
    "These families got standardised features.",
)
NO_LEAK = CheckType(
    "no_leak", Yes, "method", check_no_leak, "No label among the features; no transform saw test rows."
)
