"""The `best` check: the winner is named in the prose or, failing that, in an output."""

from collections.abc import Iterator
from itertools import pairwise

from grader.catalog.metrics import ANY_SCORE, is_result
from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import fault, met, unsure
from grader.checks.rules.showing import best_models
from grader.checks.wording import term, wanted_name
from grader.checks.written import own_prose
from grader.course.specs import Best, Wanted
from grader.document.model import Place
from grader.facts.models import Model
from grader.language import Message, say
from grader.linking.labels import names_other_model
from grader.reading.mention import Subject
from grader.terms import Metric

LONGEST_LABEL = 6  # words
MOST_LINES, LONGEST_LINE = 100, 400  # that are read of one text, from its end; and characters of each


def check_best(spec: Best, case: Case) -> Outcome:
    is_open = spec.by == ANY_SCORE
    label = say("checks.best_by_any_label") if is_open else say("checks.best_label", metric=term(spec.by))
    claims = [claim for claim in case.claims if claim.kind == "winner"]
    for claim in claims:
        if claim.verdict == "contradicted" and claim.reason:
            return fault(label, "wrong_best_model", claim.reason, claim.place, claim.sentence, basis="read")
    asked = case.rubric.select(spec)
    deciders = _scores_shown(asked, case) if is_open else [spec.by]
    best = {wanted for metric in deciders for wanted in best_models(asked, metric, case, spec.average)}
    # Unseeded work has another winner on each run, so this run can only confirm.
    for claim in claims:
        if claim.verdict == "supported" or _names_one_of(claim.subject, best, asked):
            return met(label, place=claim.place)
    if claims:
        is_another = (
            bool(best) and case.evidence.repeats_exactly and len(_named(claims[0].subject, asked)) == 1
        )
        names = [wanted_name(wanted) for wanted in asked if wanted in best]
        if is_another:
            why = say("claims.run_has_another", best=names)
            return fault(label, "wrong_best_model", why, claims[0].place, claims[0].sentence, basis="read")
        return unsure(label, say("checks.best_unconfirmed"), claims[0].place, likely=True)
    return _without_a_claim(label, best, asked, case)


def _without_a_claim(label: Message, best: set[Wanted], asked: list[Wanted], case: Case) -> Outcome:
    """A line such as `Best model: SVM` will do. For another that speaks of the best, nothing is suggested."""
    for mention in case.evidence.printed:
        reading = case.evidence.vocabulary.read(mention.quote)
        if reading.cues("best") and _names_one_of(reading.subject, best, asked):
            return met(label, place=mention.place)
    read, places = case.evidence.vocabulary.prose.read, []
    for line, following, place in _lines(case):
        lead, colon, rest = line.partition(":")
        is_a_label = colon and read(lead).cues("best") and not read(lead).cues("worst", "runner_up", "not")
        named = read(rest if any(map(str.isalpha, rest)) else following).subject
        if is_a_label and len(lead.split()) <= LONGEST_LABEL and _names_one_of(named, best, asked):
            return met(label, place=place)
        places += [place] * (read(line).cues("best", "better") and not case.handout.gave_text(line))
    if places:
        return unsure(label, say("checks.best_perhaps", place=places[-1].message()), places[-1])
    return unsure(label, say("checks.best_not_found"), likely=False)


def _lines(case: Case) -> Iterator[tuple[str, str, Place]]:
    """Those of the outputs and of the student's prose, each with the next."""
    texts = [
        (each.text, b.place) for b in case.evidence.document.code for each in b.outputs if each.kind == "text"
    ]
    texts += [(b.text, b.place) for b in own_prose(case.report, case.handout).blocks if b.kind == "prose"]
    for text, place in texts:
        lines = [line for line in text.splitlines()[-MOST_LINES:] if line.strip()]
        yield from (
            (line[:LONGEST_LINE], following[:LONGEST_LINE], place)
            for line, following in pairwise([*lines, ""])
        )


def _scores_shown(asked: list[Wanted], case: Case) -> set[Metric]:
    """Those that every model shows. Between versions of one model, only a verified claim tells the best."""
    shown = [
        {
            each.metric
            for model in case.reported(wanted)
            for each in case.measurements(model)
            if each.rows == "test" and is_result(each.metric) and case.linker.is_shown_as_itself(each)
        }
        for wanted in asked
    ]
    return set.intersection(*shown) if shown[1:] else set()


def _named(subject: Subject, asked: list[Wanted]) -> set[Wanted]:
    stand_ins = {wanted: Model(wanted.family, wanted.settings, 0, "unsupervised") for wanted in asked}
    return {wanted for wanted, model in stand_ins.items() if not names_other_model(subject, model)}


def _names_one_of(subject: Subject, best: set[Wanted], asked: list[Wanted]) -> bool:
    """Whether the words name a best model, and no other."""
    named = _named(subject, asked)
    return bool(named) and named <= best and (len(named) < len(asked) or len(asked) == 1)


BEST = CheckType("best", Best, "report", check_best, "The best model is named.")
