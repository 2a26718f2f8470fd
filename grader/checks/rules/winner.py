"""The `best` check: the winner is named in the prose or, failing that, in an output."""

from typing import cast

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.matching import names_other_model
from grader.checks.model import Outcome
from grader.checks.observing import fault, met, unsure
from grader.checks.rules.prose import conclusion_blocks
from grader.checks.rules.showing import best_models
from grader.checks.wording import wanted_name
from grader.course.specs import Best, Wanted
from grader.facts.models import Model
from grader.language import Message, say
from grader.linking.claim import Claim
from grader.linking.claims.precision import are_same
from grader.reading.mention import Mention, Subject
from grader.terms import OF_A_CLASSIFIER, OF_A_REGRESSION, Metric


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
    for claim in claims:
        if why := _outrun(claim, asked, spec.by, case):
            return fault(label, "wrong_best_model", why, claim.place, claim.sentence)
    if claims:
        return unsure(label, say("checks.best_unconfirmed"), claims[0].place)
    for shown in case.evidence.printed:
        reading = case.evidence.vocabulary.read(shown.quote)
        if reading.cues("best") and _names_one_of(reading.subject, best, asked):
            return met(label, place=shown.place)
    return unsure(label, say("checks.best_not_found"))


def _named(subject: Subject, asked: list[Wanted]) -> set[Wanted]:
    stand_ins = {wanted: Model(wanted.family, wanted.settings, 0, "unsupervised") for wanted in asked}
    return {wanted for wanted, model in stand_ins.items() if not names_other_model(subject, model)}


def _names_one_of(subject: Subject, best: dict[Wanted, list[Model]], asked: list[Wanted]) -> bool:
    """The words fit a best model, and no other."""
    named = _named(subject, asked)
    return bool(named) and named <= best.keys() and (len(named) < len(asked) or len(asked) == 1)


def _outrun(claim: Claim, asked: list[Wanted], metric: Metric, case: Case) -> Message | None:
    """Why the winner is wrong, where the outputs show the scores and only the run tells whose they are."""
    named = _named(claim.subject, asked)
    if not (
        claim.stands_alone and len(named) == 1 and case.evidence.repeats_exactly and _is_by_test(claim, case)
    ):
        return None
    (one,) = named
    usual = cast(tuple[Metric, ...], OF_A_REGRESSION if metric in OF_A_REGRESSION else OF_A_CLASSIFIER)
    measures = (claim.subject.metric,) if claim.subject.metric else usual
    if metric not in measures or any(one in best_models(asked, each, case) for each in measures):
        return None
    own = _shown_score(one, metric, case)
    for rival in best_models(asked, metric, case):
        top = _shown_score(rival, metric, case)
        if own and top and not are_same(own.number, top.number):
            values = {"own": own.number.text, "shown": top.number.text, "place": top.place.message()}
            return say("claims.not_first", measure=say(f"terms.{metric}"), other=wanted_name(rival), **values)
    return None


def _is_by_test(claim: Claim, case: Case) -> bool:
    """Its sentence speaks of the test rows, and the conclusion of no validation."""

    def rows_in(text: str) -> set[str | None]:
        return {word.name("rows") for word in case.evidence.vocabulary.prose.words(text)}

    concluded = rows_in("\n".join(block.text for block in conclusion_blocks(case.report)))
    return "test" in rows_in(claim.sentence) and concluded.isdisjoint(("validation", "oob"))


def _shown_score(wanted: Wanted, metric: Metric, case: Case) -> Mention | None:
    """Its test score, as the run shows it and as the student saw it."""
    found = case.matcher.find(
        quantity
        for model in case.reported(wanted)
        for quantity in case.quantities(model)
        if (quantity.metric, quantity.rows) == (metric, "test")
    )
    is_seen = found and (case.handed_in is None or case.handed_in.holds(found[0].numbers[0]))
    return found[1][0] if found and is_seen else None


BEST = CheckType("best", Best, "report", check_best, "The best model is named.")
