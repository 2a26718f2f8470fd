"""What the checks of the data share: which models they judge, and where a fault points."""

from collections.abc import Callable, Sequence

from grader.checks.case import Case
from grader.checks.lines import locate
from grader.checks.lineup import by_method
from grader.checks.model import Outcome
from grader.checks.observing import best_of, fault, met, suggested, unsure, worst_of
from grader.facts.lineage.features import response_name
from grader.facts.lineage.sites import Site
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model
from grader.language import Message, say
from grader.terms import Basis

Groups = Sequence[Sequence[Model]]  # for each model, the student's versions of it


def judged(case: Case) -> Groups:
    """The models that a data check judges: the reported ones, or else the validated ones."""
    validated = [model for model in case.all_models if model.validation]
    unreported = (wanted for wanted in case.rubric.wanted if not case.reported(wanted))
    only_validated = [model for wanted in unreported for model in case.candidates(wanted) if model.validation]
    groups = [*case.graded, *by_method(only_validated if case.graded else validated)]
    groups = [kept for group in groups if (kept := [model for model in group if model.task != "test"])]
    on_task = [[model for model in group if is_on_task(model, case)] for group in groups]
    if case.trouble.hides_models or (any(on_task) and not case.rubric.wanted):
        return list(filter(None, on_task))
    return [kept or group for kept, group in zip(on_task, groups, strict=True)]


def is_on_task(model: Model, case: Case) -> bool:
    """Whether the model may be of the rubric's data and response, unlike a side experiment."""
    response = case.data_spec.response
    return not case.is_on_other_data(model) and (not response or response_name(model) in ("", response))


def for_each_model(
    label: Message, case: Case, judge: Callable[[Model], Outcome], groups: Groups | None = None, *,
    spares_may_differ: bool = False,
) -> Outcome:  # fmt: skip
    """Judge all the models, and give one verdict. With no run, matching the reference passes.

    One sound version is enough, so a fault is only suggested while another version may not have run.
    With `spares_may_differ`, a fault is also only suggested if as many models as were asked for are sound.
    """
    if not case.observed:
        return met(label) if case.reproduces_reference else unsure(label, case.why_not_run, likely=True)
    groups = judged(case) if groups is None else groups
    if not groups:
        blind = case.blind()
        return unsure(label, blind or say("checks.no_model"), likely=bool(blind or case.all_models))
    outcomes = [best_of(map(judge, versions)) for versions in groups]
    own = [outcome for outcome in outcomes if not _is_the_handouts_fault(outcome, case)]
    worst = worst_of(sorted(own or outcomes, key=lambda outcome: outcome.items[0].place is None))
    sound = sum(all(item.met for item in outcome.items) for outcome in outcomes)
    asked = sum(wanted.count for wanted in case.rubric.wanted) or 1
    is_in_doubt = case.trouble.hides_models or (spares_may_differ and sound >= asked)
    return suggested(worst) if is_in_doubt else worst


def _is_the_handouts_fault(outcome: Outcome, case: Case) -> bool:
    """A fault in the handout's code costs nothing, so it must not hide one in the student's own."""
    return all(item.met is False and item.place and case.is_given(item.place.cell) for item in outcome.items)


def fault_at(
    site: Site | None, case: Case, label: Message, kind: str, why: Message, *,
    hint: str = "", basis: Basis = "observed", cause: str = "",
) -> Outcome:  # fmt: skip
    place, quote = locate(site, case.evidence.code, hint)
    return fault(label, kind, why, place, quote, basis=basis, cause=cause)


def tested_rows(model: Model, case: Case) -> Trace | None:
    """The rows behind the model's shown test scores, or else any rows that it was tested on."""
    scores = (each for each in case.measurements(model) if each.rows == "test")
    tests = [prediction for prediction in model.on("test") if prediction.trace]
    if len(tests) > 1:
        tests = [s.prediction for s in scores if s.prediction and case.linker.is_plainly_shown(s)] + tests
    rows = next((prediction.trace for prediction in tests if prediction.trace), None)
    return case.evidence.sources.within(rows, model.trace) if rows and model.trace else rows
