"""The `best` check: the winner is named in the prose or, failing that, in an output."""

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import fault, met, unsure
from grader.checks.rules.showing import best_models
from grader.checks.wording import term, wanted_name
from grader.course.specs import Best, Wanted
from grader.facts.models import Model
from grader.language import say
from grader.linking.labels import names_other_model
from grader.reading.mention import Subject


def check_best(spec: Best, case: Case) -> Outcome:
    label = say("checks.best_label", metric=term(spec.by))
    claims = [claim for claim in case.claims if claim.kind == "winner"]
    for claim in claims:
        if claim.verdict == "contradicted" and claim.reason:
            return fault(label, "wrong_best_model", claim.reason, claim.place, claim.sentence, basis="read")
    asked = case.rubric.select(spec)
    best = set(best_models(asked, spec.by, case, spec.average))
    # Unseeded work has another winner on each run, so this run can only confirm.
    for claim in claims:
        if claim.verdict == "supported" or _names_one_of(claim.subject, best, asked):
            return met(label, place=claim.place)
    if claims:
        is_another = (
            bool(best) and case.evidence.repeats_exactly and len(_named(claims[0].subject, asked)) == 1
        )
        names = [wanted_name(wanted) for wanted in asked if wanted in best]
        why = say("claims.run_has_another", best=names) if is_another else say("checks.best_unconfirmed")
        return unsure(label, why, claims[0].place, likely=not is_another)
    for mention in case.evidence.printed:
        reading = case.evidence.vocabulary.read(mention.quote)
        if reading.cues("best") and _names_one_of(reading.subject, best, asked):
            return met(label, place=mention.place)
    return unsure(label, say("checks.best_not_found"), likely=False)


def _named(subject: Subject, asked: list[Wanted]) -> set[Wanted]:
    stand_ins = {wanted: Model(wanted.family, wanted.settings, 0, "unsupervised") for wanted in asked}
    return {wanted for wanted, model in stand_ins.items() if not names_other_model(subject, model)}


def _names_one_of(subject: Subject, best: set[Wanted], asked: list[Wanted]) -> bool:
    """Whether the words name a best model, and no other."""
    named = _named(subject, asked)
    return bool(named) and named <= best and (len(named) < len(asked) or len(asked) == 1)


BEST = CheckType("best", Best, "report", check_best, "The best model is named.")
