"""Let a run speak for the prose: what its models really had or give is never held against the student."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from grader.facts.events import RandomEvent
from grader.facts.measurement import Measurement
from grader.facts.measuring import true_quantities
from grader.facts.models import Model
from grader.linking.claim import Claim
from grader.linking.claims.models import likeness
from grader.linking.claims.precision import covers
from grader.linking.claims.results import RATES
from grader.linking.evidence import Evidence
from grader.reading.mention import Number, Subject
from grader.reading.numbers import read_numbers
from grader.terms import Setting

_FEWEST_DIGITS = 3  # a shorter score agrees with one of many models by chance


def vouched(claims: Sequence[Claim], run: Evidence) -> list[Claim]:
    """The claims, with those unverified that were contradicted although the run bears them out."""
    quantities = cache(true_quantities)

    def is_borne_out(claim: Claim) -> bool:
        numbers = read_numbers(claim.text, prose=True)
        if len(numbers) != 1:
            return False
        number = numbers[0]
        if claim.setting:
            return not {number.value, number.grouped}.isdisjoint(_values_used(claim, run))
        if claim.kind != "number" or not claim.subject.metric or number.digits < _FEWEST_DIGITS:
            return False
        named = (model for model in run.models if likeness(claim.subject, _subject(model)) == "same")
        return any(_is_stated(each, number, claim.subject) for model in named for each in quantities(model))

    return [
        replace(claim, verdict="unverified", evidence=None, reason=None)
        if claim.verdict == "contradicted" and is_borne_out(claim)
        else claim
        for claim in claims
    ]


def _subject(model: Model) -> Subject:
    return Subject(family=model.family, settings=model.settings)


def _values_used(claim: Claim, run: Evidence) -> set[Setting]:
    used: list[Setting | None]
    if claim.setting == "seed":
        used = [draw.seed for draw in run.record.of(RandomEvent)]
    elif claim.setting == "folds":
        used = [model.validation.folds for model in run.models if model.validation]
    else:  # a report also speaks of the trees of an ensemble
        models = [model for model in run.models if claim.subject.family in (None, "tree", model.family)]
        used = [model.settings.get(claim.setting) for model in models]
    return {value for value in used if value is not None}


def _is_stated(quantity: Measurement, number: Number, said: Subject) -> bool:
    """A score with no rows named is the test score."""
    if quantity.metric != said.metric or quantity.rows not in (None, said.rows or "test"):
        return False
    scale = 100 if said.metric in RATES and (number.percent or number.value > 1) else 1
    return len(quantity.numbers) == 1 and covers(number, (scale * quantity.numbers[0],) * 2)
