"""The `best` check: the winner is named in the prose or, failing that, in an output."""

from grader.checks.case import Case
from grader.checks.matching import names_other_model
from grader.checks.model import Outcome
from grader.checks.showing import best_models
from grader.checks.wording import fault, met, unsure
from grader.course.specs import Best, Wanted
from grader.evidence.models import Model
from grader.evidence.statements import Subject
from grader.language import say


def check_best(spec: Best, case: Case) -> Outcome:
    label = say("checks.best_label", metric=say(f"terms.{spec.by}"))
    claims = [claim for claim in case.claims if claim.kind == "winner"]
    for claim in claims:
        if claim.verdict == "contradicted" and claim.reason:
            return fault(label, "wrong_best_model", claim.reason, claim.place, claim.sentence)
    asked = case.rubric.select(spec)
    best = best_models(asked, spec.by, case)
    # Unseeded work has another winner on each run, so only the outputs of this run can be held to it.
    same_run = case.evidence.first_unseeded is None
    for claim in claims:
        if claim.verdict == "supported" or (same_run and _names_one_of(claim.subject, best, asked)):
            return met(label, place=claim.place)
    if claims:
        return unsure(label, say("checks.best_unconfirmed"), claims[0].place)
    for shown in case.evidence.printed:
        reading = case.evidence.vocabulary.read(shown.quote)
        if reading.cues("best") and _names_one_of(reading.subject, best, asked):
            return met(label, place=shown.place)
    return unsure(label, say("checks.best_not_found"))


def _names_one_of(subject: Subject, best: dict[Wanted, list[Model]], asked: list[Wanted]) -> bool:
    """The words fit a best model, and no other."""
    stand_ins = {wanted: Model(wanted.family, wanted.settings, 0, "unsupervised") for wanted in asked}
    named = {wanted for wanted, model in stand_ins.items() if not names_other_model(subject, model)}
    return bool(named) and named <= best.keys() and (len(named) < len(asked) or len(asked) == 1)
