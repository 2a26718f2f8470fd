"""Judge what the prose names as best, worst, highest or lowest."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean
from typing import cast

from grader.language import say
from grader.linking.claims.fact import Fact
from grader.linking.claims.facts import Facts
from grader.linking.claims.models import ANY_MODEL, Phrase, is_model, likeness
from grader.linking.claims.plain import reach, unread_words
from grader.linking.claims.precision import interval
from grader.linking.claims.sentences import Sentence, names_in, rule_in
from grader.linking.claims.statement import Thread
from grader.linking.claims.superlatives import (
    HIGHER_IS_BETTER,
    RANKS_NAMES,
    Superlative,
    field_size,
    may_narrow,
    model_named,
    ranks_by_score,
    read_superlatives,
    unread_around,
)
from grader.linking.claims.verdict import UNVERIFIED, Verdict, contradicted, supported
from grader.reading.mention import Subject
from grader.reading.vocabulary import merged
from grader.terms import LOSSES, Rows

_ONE_SIDED = (
    "precision",
    "recall",
    "specificity",
)  # sharing the lead in one of these makes no model the best


@dataclass(frozen=True)
class Ranking:
    """A model, rule or variable that a sentence puts first or last."""

    start: int  # of its name in the sentence
    end: int
    subject: Subject
    is_best_model: bool
    verdict: Verdict
    is_overall: bool = False  # later sentences may mean it by `the best model`
    suspicion: Verdict | None = None  # what the outputs say of an unverified winner that nothing narrows


def read_rankings(sentence: Sentence, phrases: list[Phrase], thread: Thread, facts: Facts) -> list[Ranking]:
    """One for each name. Where a sentence ranks it twice, the superlative with a metric decides."""
    found: dict[tuple[int, bool], Ranking] = {}
    superlatives = list(read_superlatives(sentence))
    for each in sorted(superlatives, key=lambda each: (each.measure is None, each.is_choice)):
        if each.measure in RANKS_NAMES:
            ranking = _of_name(each, sentence, facts)
        else:
            opposite = [other.at for other in superlatives if other.is_best != each.is_best]
            named, field = model_named(each.at, sentence, phrases, opposite)
            named = named or _referred_to(each, sentence, phrases, thread)
            ranking = _of_model(each, sentence, named, field, phrases, thread, facts) if named else None
        if ranking:
            found.setdefault((ranking.start, ranking.is_best_model), ranking)
    return sorted(found.values(), key=lambda ranking: ranking.start)


def _referred_to(
    superlative: Superlative, sentence: Sentence, phrases: list[Phrase], thread: Thread
) -> Phrase | None:
    """`This model is the best.`"""
    refers = sentence.says("same", end=min(superlative.at, 2)) and not any(
        phrase.is_named for phrase in phrases
    )
    if refers and thread.model and not superlative.is_choice:
        return Phrase(superlative.at, superlative.at, (thread.model,))
    return None


def _of_model(
    superlative: Superlative,
    sentence: Sentence,
    named: Phrase,
    field: Subject,
    phrases: list[Phrase],
    thread: Thread,
    facts: Facts,
) -> Ranking | None:
    rivals = [model for phrase in phrases if phrase.is_named and phrase != named for model in phrase.models]
    is_listed = len(rivals) > 1 and not field.settings  # `among kNN and SVM` is no family
    model, field = named.models[0], ANY_MODEL if is_listed and not named.models[0].settings else field
    model = model if likeness(field, model) == "other" else merged(model, field)
    is_concluded = sentence.section == "conclusion"
    is_candidate = superlative.is_choice and not model.settings and (bool(rivals) or not is_concluded)
    if len(named.models) > 1 or is_candidate or sentence.says("not", start=superlative.at, end=named.first):
        return None
    if (
        is_concluded
        and field.settings
        and _judge(superlative, model, [ANY_MODEL], sentence, facts).word == "supported"
    ):
        field = ANY_MODEL  # `rate 0.05 is best with 400 trees` names the winner of all
    found = _judge(superlative, model, [field], sentence, facts)
    is_ranked = ranks_by_score(superlative, named, sentence, phrases)
    if is_ranked and found.word == "contradicted":
        fields = _narrower_fields(model, superlative.at, sentence, phrases, thread)
        is_ranked = all(
            _judge(superlative, model, each, sentence, facts).word != "supported" for each in fields
        )
    unread = unread_around(superlative.at, named, sentence)
    is_sure = is_ranked and not unread
    verdict = found if is_sure or found.word == "supported" else UNVERIFIED
    # In boosting, `the best number of trees` is what a search found for one rate.
    is_searched = set(model.settings) in ({"trees"}, {"iterations"}) and "boosting" in facts.code.families
    names_one = bool(model.settings) or len(facts.code.families) > 1 or not facts.outputs
    is_announced = is_concluded or (bool(model.settings) and not superlative.is_choice)
    is_announced = is_announced or (found != UNVERIFIED and not superlative.is_choice)
    if verdict == UNVERIFIED and (is_searched or not (names_one and is_announced)):
        return None
    # Others may judge an unverified winner by the models' true scores, or show it to a person.
    is_whole = is_sure and not _may_be_among_own(superlative, model, named, sentence)
    is_winner = superlative.is_best and not field.settings and (is_whole or found != UNVERIFIED)
    start, end = sentence.tokens[named.first].start, sentence.tokens[named.last].end
    is_open = sentence.text.count("(", start, end) > sentence.text.count(")", start, end)
    end += is_open and sentence.text[end : end + 1] == ")"
    metric, rows = (superlative.measure), cast(Rows | None, superlative.rows)
    subject = replace(model, metric=metric, rows=rows)
    is_suspect = is_winner and is_ranked and is_concluded and not may_narrow(unread, superlative.at, sentence)
    is_open_to_a_run = is_whole and field_size(sentence, superlative.at) != 2
    suspicion = (
        found if is_suspect and verdict == UNVERIFIED and (found != verdict or is_open_to_a_run) else None
    )
    return Ranking(start, end, subject, is_winner, verdict, is_winner and is_sure, suspicion)


def _narrower_fields(
    model: Subject, at: int, sentence: Sentence, phrases: list[Phrase], thread: Thread
) -> list[list[Subject]]:
    """The few models that may be all that is compared: those of this sentence, or of the one before."""
    is_only = len(list(read_superlatives(sentence))) == 1
    near = range(len(sentence.tokens)) if is_only else reach(sentence, at, at)
    named = [each for phrase in phrases if phrase.is_named and phrase.first in near for each in phrase.models]
    return [
        [model, *(each for each in named if each.settings.keys() == model.settings.keys())],
        [model, *thread.listed] if sentence.at(at).cues("beats") and thread.listed[1:] else thread.listed,
    ]


def _may_be_among_own(superlative: Superlative, model: Subject, named: Phrase, sentence: Sentence) -> bool:
    """`The highest accuracy of kNN is 0.96` compares kNN with itself."""
    is_equated = sentence.says("is", start=superlative.at, end=named.first)
    return (
        bool(superlative.measure) and not model.settings and named.first > superlative.at and not is_equated
    )


def _judge(
    superlative: Superlative, model: Subject, field: list[Subject], sentence: Sentence, facts: Facts
) -> Verdict:
    """Supported if the model leads by some reading of the words, contradicted if it leads by none."""
    is_mean = any(token.name("quantity") == "mean" for token in sentence.tokens)
    size = field_size(sentence, superlative.at)
    against, is_doubtful = UNVERIFIED, not superlative.measure and bool(facts.crowded)
    for measure in [superlative.measure] if superlative.measure else [*LOSSES, *HIGHER_IS_BETTER]:
        sign = 1 if (measure in LOSSES) == superlative.is_best else -1
        pool = _scores([fact for fact in facts.measuring(measure) if _is_of_rows(fact, superlative.rows)])
        unnamed = [sign * _middle(fact) for fact in pool if not is_model(fact.subject) and not fact.is_repeat]
        for rivals in _contests(pool, model, field):
            own = [fact for fact in rivals if likeness(model, fact.subject) == "same"]
            others = [fact for fact in rivals if likeness(model, fact.subject) != "same"]
            if not own or not others:
                continue
            mine, top = (min(each, key=lambda fact: sign * _middle(fact)) for each in (own, others))
            is_tie = _overlap(mine, top)
            if is_tie and not superlative.measure and measure in _ONE_SIDED:
                continue
            if is_tie or sign * _middle(mine) < sign * _middle(top):
                return supported(mine.place)
            if is_mean and _leads_on_average(own, rivals, model, sign):
                return supported(mine.place)
            # A value without a model may be this model's; and `the highest accuracy of kNN` is among its own.
            is_among_own = (
                superlative.measure and not model.settings and len({(f.row, f.number.value) for f in own}) > 1
            )
            is_among_own = is_among_own and len({fact.number.value for fact in own}) > 1
            is_doubtful = (
                is_doubtful or bool(is_among_own) or any(value <= sign * _middle(top) for value in unnamed)
            )
            is_whole_field = size is None or len({fact.model for fact in rivals}) <= size
            is_comparable = mine.output == top.output or not (mine.is_guess or top.is_guess)
            if is_whole_field and is_comparable and not against.evidence:
                against = _outranked(superlative, measure, mine, top, facts)
    return UNVERIFIED if is_doubtful else against


def _scores(pool: list[Fact]) -> list[Fact]:
    """A whole number among decimals is a count that strayed into their row."""
    numbers = ((fact, fact.number) for fact in pool)
    return [fact for fact, each in numbers if each.step < 1 or each.percent or each.value <= 1] or pool


def _is_of_rows(fact: Fact, rows: str | None) -> bool:
    if rows is None:
        return fact.subject.rows != "train"
    return fact.subject.rows == rows or (fact.subject.rows is None and rows in ("test", "validation"))


def _contests(pool: list[Fact], model: Subject, field: list[Subject]) -> Iterable[list[Fact]]:
    """The values that the model may have been compared with: of one kind of rows, one table or its family.

    A model named by a setting competes with those that have that setting, so the best ensemble need not
    beat a single tree.
    """
    rivals = [
        fact
        for fact in pool
        if is_model(fact.subject) and any(likeness(each, fact.subject) != "other" for each in field)
    ]
    values = {name: {fact.subject.settings.get(name) for fact in rivals} - {None} for name in model.settings}
    varied = {name for name in values if len(values[name]) > 1}
    groups: dict[object, list[Fact]] = defaultdict(list)
    for fact in rivals:
        if varied <= fact.subject.settings.keys():
            groups[fact.subject.rows or "test"].append(fact)
            groups[fact.subject.rows, fact.output].append(fact)
            if varied and model.family and fact.subject.family in (None, model.family):
                groups[fact.subject.rows, model.family].append(fact)
    return groups.values()


def _scale(fact: Fact) -> float:
    is_percent = fact.number.percent or (fact.measure in HIGHER_IS_BETTER and fact.number.value > 1)
    return 0.01 if is_percent else 1


def _middle(fact: Fact) -> float:
    return fact.number.value * _scale(fact)


def _overlap(first: Fact, second: Fact) -> bool:
    """Whether the two may be equal, as far as they are printed."""
    (a, b), (c, d) = ([end * _scale(fact) for end in interval(fact.number)] for fact in (first, second))
    return min(b, d) - max(a, c) > 0.01 * min(b - a, d - c)


def _leads_on_average(own: list[Fact], rivals: list[Fact], model: Subject, sign: int) -> bool:
    values = defaultdict(list)
    for fact in rivals:
        values[tuple(fact.subject.settings.get(name) for name in model.settings)].append(sign * _middle(fact))
    return bool(model.settings) and fmean(sign * _middle(fact) for fact in own) <= min(
        map(fmean, values.values())
    )


def _outranked(superlative: Superlative, measure: str, mine: Fact, top: Fact, facts: Facts) -> Verdict:
    reason = say(
        "claims.not_first" if superlative.is_best else "claims.not_last",
        measure=measure.upper() if measure in (*LOSSES, "r2", "auc", "f1") else say(f"claims.{measure}"),
        own=mine.number.text,
        other=facts.title(top),
        shown=top.number.text,
        place=top.place.message(),
    )
    return contradicted(top.place, reason)


def _of_name(superlative: Superlative, sentence: Sentence, facts: Facts) -> Ranking | None:
    """`the highest lift is that of A -> B`, `the most important variable is x4`"""
    measure, at, clause = superlative.measure or "", superlative.at, sentence.clause(superlative.at)
    pool = facts.measuring(measure)
    tokens = sentence.tokens[clause.start : min(clause.stop, at + 10)]
    names = [fact.names for fact in pool]
    known = frozenset().union(*names) - frozenset.intersection(*names or [frozenset()])
    said = known.intersection(names_in(tokens) + rule_in(tokens))
    is_of_several = any(token.name("number") for token in tokens)  # `the three most important`
    if (
        len(said) != 1
        or is_of_several
        or not superlative.is_best
        or sentence.says("compared", "among", "not")
    ):
        return None
    (name,) = said
    parts = [token for token in tokens if token.key in name.split(">")]
    verdict = UNVERIFIED
    for mine in (fact for fact in pool if name in fact.names):
        rivals = [fact for fact in facts.outputs[mine.output] if fact.measure == measure]
        if measure == "correlation" and any(fact.number.value == 1 for fact in rivals):
            return None  # a whole matrix
        top = max(rivals, key=lambda fact: fact.number.value)
        if _overlap(mine, top) or all(abs(mine.number.value) >= abs(fact.number.value) for fact in rivals):
            verdict = supported(mine.place) if len(rivals) > 1 else UNVERIFIED
            break
        verdict = _outranked(superlative, measure, mine, top, facts)
    is_unread = verdict.word == "contradicted" and unread_words(sentence, at, at, name.split(">"))
    verdict = UNVERIFIED if is_unread else verdict
    return Ranking(parts[0].start, parts[-1].end, Subject(), False, verdict) if parts else None
