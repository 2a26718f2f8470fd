"""Judge what the prose names as best, worst, highest or lowest."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean
from typing import cast

from grader.evidence.claims.binding import Thread, names_in, rows_in_scope, rows_near, rule_in
from grader.evidence.claims.facts import RULE_MEASURES, Fact, Facts
from grader.evidence.claims.models import ANY_MODEL, Phrase, is_led_by, is_model, likeness
from grader.evidence.claims.precision import are_same
from grader.evidence.claims.runs import measure_of
from grader.evidence.claims.sentences import Sentence
from grader.evidence.claims.verdict import UNVERIFIED, Verdict, contradicted, supported
from grader.evidence.statements import Subject
from grader.evidence.vocabulary import merged
from grader.language import say
from grader.terms import Metric, Rows

_LOWER_IS_BETTER = ("mse", "rmse", "mae", "mape")
_HIGHER_IS_BETTER = ("r2", "accuracy", "auc", "f1", "precision", "recall", "specificity")
_RANKS_MODELS = (*_LOWER_IS_BETTER, *_HIGHER_IS_BETTER, "silhouette")
_RANKS_NAMES = (*RULE_MEASURES, "importance", "correlation")


@dataclass(frozen=True)
class Ranking:
    """A model, rule or variable that a sentence puts first or last."""

    start: int  # of its name in the sentence
    end: int
    subject: Subject
    is_best: bool
    verdict: Verdict


@dataclass(frozen=True)
class Superlative:
    at: int
    is_best: bool
    measure: str | None = None  # by which it ranks, when that is said
    rows: str | None = None
    is_choice: bool = False  # `chosen` gives no reason, so it is wrong only where validation chose


def read_rankings(sentence: Sentence, phrases: list[Phrase], thread: Thread, facts: Facts) -> list[Ranking]:
    found: dict[tuple[int, bool], Ranking] = {}
    superlatives = list(_superlatives(sentence))
    for superlative in sorted(superlatives, key=lambda each: (each.is_choice, each.measure is None)):
        others = [each.at for each in superlatives if each.is_best != superlative.is_best]
        if superlative.measure in _RANKS_NAMES:
            ranking = _of_name(superlative, sentence, facts)
        else:
            ranking = _of_model(superlative, sentence, phrases, others, thread, facts)
        if ranking:
            earlier = found.setdefault((ranking.start, ranking.is_best), ranking)
            if (
                ranking.verdict.word == "contradicted"
                and superlative.measure
                and earlier.verdict.word != "contradicted"
            ):
                found[ranking.start, ranking.is_best] = ranking
    return sorted(found.values(), key=lambda ranking: ranking.start)


def _superlatives(sentence: Sentence) -> Iterator[Superlative]:
    for at, token in enumerate(sentence.tokens):
        clause = sentence.clause(at)
        is_denied = sentence.says("not", start=max(at - 5, clause.start), end=at) or sentence.at(at + 1).cues(
            "not"
        )
        counts_trees = any(
            sentence.at(near).name("setting") in ("trees", "iterations")
            and not sentence.at(near - 1).number
            and "family" not in sentence.at(near).meaning
            for near in (at - 1, at + 1)
        )
        if is_denied or counts_trees or sentence.is_heading:
            continue
        if token.cues("most_important"):
            yield Superlative(at, True, "importance")
        elif token.cues("best", "worst", "chosen"):
            by = _criterion(sentence, at)
            rows = (rows_near(sentence, by) if by is not None else None) or rows_in_scope(sentence, at)
            measure = measure_of(sentence.at(by)) if by is not None else None
            if measure in (None, *_RANKS_MODELS):
                yield Superlative(at, not token.cues("worst"), measure, rows, token.cues("chosen"))
        elif (
            token.cues("least", "most")
            and not token.cues("cap", "floor")
            and (extreme := _extreme(sentence, at))
        ):
            yield extreme


def _criterion(sentence: Sentence, at: int) -> int | None:
    """The metric in `best by RMSE` or `the best accuracy`."""
    metrics = [index for index, token in enumerate(sentence.tokens) if token.name("metric") in _RANKS_MODELS]
    for index in metrics:
        lead = index - 1
        while (
            sentence.at(lead).cues("filler")
            and not sentence.at(lead).cues("by", "with", "and")
            or "rows" in sentence.at(lead).meaning
        ):
            lead -= 1
        is_listed = sentence.at(index + 1).cues("and") or (
            sentence.at(index + 1).key == "," and index + 2 in metrics
        )
        if not is_listed and (sentence.at(lead).cues("by") or lead == at or index == at - 1):
            return index
    return None


def _extreme(sentence: Sentence, at: int) -> Superlative | None:
    """`lowest test RMSE`, `akurasi uji tertinggi`, `kinerja terendah`"""
    is_most = sentence.tokens[at].cues("most")
    for step in (-1, 1):
        for index in range(at + step, at + 6 * step, step):
            token, measure = sentence.at(index), measure_of(sentence.at(index))
            if measure in (*_RANKS_MODELS, *_RANKS_NAMES):
                rows = rows_near(sentence, index) or rows_in_scope(sentence, at)
                is_other = sentence.says("change", "foreign", start=index - 2, end=index)
                return (
                    None
                    if is_other
                    else Superlative(at, is_most != (measure in _LOWER_IS_BETTER), measure, rows)
                )
            if token.cues("performance", "error"):
                return Superlative(at, is_most != token.cues("error"), None, rows_in_scope(sentence, at))
            is_glue = (
                token.cues("filler", "same")
                or "rows" in token.meaning
                or (token.is_unknown and index == at - 1)
            )
            if not is_glue or token.cues("and", "with", "is"):
                break
    return None


def _of_model(
    superlative: Superlative,
    sentence: Sentence,
    phrases: list[Phrase],
    others: list[int],
    thread: Thread,
    facts: Facts,
) -> Ranking | None:
    named, field = _named(superlative.at, sentence, phrases, others)
    if named is None:
        refers = (
            sentence.says("same", end=min(superlative.at, 3)) and thread.model and not superlative.is_choice
        )
        if not refers or field != ANY_MODEL or any(phrase.is_named for phrase in phrases):
            return None
        named = Phrase(superlative.at, superlative.at, (thread.model or ANY_MODEL,))
    model = merged(named.models[0], field) if likeness(field, named.models[0]) != "other" else named.models[0]
    if len(named.models) > 1 or (superlative.is_choice and not model.settings and not sentence.says("best")):
        return None
    verdict = _judge(superlative, model, field, sentence, facts)
    is_validated = any(token.name("rows") == "validation" for token in sentence.tokens) and not sentence.says(
        "person"
    )
    if verdict.word == "contradicted" and superlative.is_choice and not (is_validated or superlative.measure):
        verdict = UNVERIFIED
    names_one = bool(model.settings) or len(facts.code.families) > 1 or not facts.outputs
    is_announced = sentence.section == "conclusion" or (
        sentence.tokens[superlative.at].cues("best") and model.settings
    )
    if verdict == UNVERIFIED and not (names_one and is_announced):
        return None
    subject = replace(
        model, metric=cast(Metric | None, superlative.measure), rows=cast(Rows | None, superlative.rows)
    )
    start, end = sentence.tokens[named.first].start, sentence.tokens[named.last].end
    end += (
        sentence.text.count("(", start, end) > sentence.text.count(")", start, end)
        and sentence.text[end : end + 1] == ")"
    )
    return Ranking(start, end, subject, superlative.is_best, verdict)


def _named(
    at: int, sentence: Sentence, phrases: list[Phrase], others: list[int]
) -> tuple[Phrase | None, Subject]:
    """The model that a superlative is said of, and the field that it is best in."""
    clause = sentence.clause(at)
    start = max([clause.start, *(other for other in others if other < at)])
    stop = min([clause.stop, *(other for other in others if other > at)])
    field, before, after = ANY_MODEL, None, None
    for phrase in phrases:
        if not phrase.is_named or not start <= phrase.first < stop:
            continue
        touches = (
            phrase.last == at - 1
            or all(
                t.cues("filler") and not t.cues("is", "for", "with")
                for t in sentence.tokens[at + 1 : phrase.first]
            )
            and phrase.first > at
        )
        if is_led_by("among", phrase, sentence) or (touches and not phrase.models[0].settings):
            field = phrase.models[0] if len(phrase.models) == 1 else field
        elif is_led_by("compared", phrase, sentence):
            stop = stop if phrase.first < at else phrase.first
        elif phrase.last < at:
            before = phrase
        elif after is None:
            after = phrase
    if after is None:
        is_far = before is not None and at - before.last > 14
        return (None if is_far else before), field
    gap = sentence.tokens[at + 1 : after.first]
    is_joined = any(token.cues("and", "means") and not token.cues("is") for token in gap)
    is_equated = any(token.cues("is", "for") or token.key in (":", "(") for token in gap) or len(gap) <= 2
    if before is None:
        return (after if is_equated and len(gap) <= 12 and not (is_joined and len(gap) > 6) else None), field
    narrows = bool(after.models[0].settings) and likeness(before.models[0], after.models[0]) != "other"
    if narrows and not is_joined and len(before.models) == 1:
        return after, before.models[0]
    is_copula = (
        any(token.cues("is") for token in gap) and not is_joined and not any(token.number for token in gap)
    )
    return (after if is_copula else before), field


def _judge(
    superlative: Superlative, model: Subject, field: Subject, sentence: Sentence, facts: Facts
) -> Verdict:
    """Supported if the model leads by any reading of the words, contradicted if it leads by none."""
    measures = [superlative.measure] if superlative.measure else [*_LOWER_IS_BETTER, *_HIGHER_IS_BETTER]
    is_mean = any(token.name("quantity") == "mean" for token in sentence.tokens)
    against, is_doubtful = UNVERIFIED, False
    for measure in measures:
        sign = 1 if (measure in _LOWER_IS_BETTER) == superlative.is_best else -1
        pool = [fact for fact in facts.measuring(measure) if _is_of_rows(fact, superlative.rows)]
        for rivals in _contests(pool, model, field):
            own = [fact for fact in rivals if likeness(model, fact.subject) == "same"]
            if not own or len(own) == len(rivals):
                continue
            mine, top = (min(each, key=lambda fact: sign * _fraction(fact)) for each in (own, rivals))
            if _ties(mine, top) or (is_mean and _leads_on_average(own, rivals, model, sign)):
                return supported(mine.place)
            unnamed = [fact for fact in pool if not is_model(fact.subject) and not fact.is_repeat]
            is_doubtful = is_doubtful or any(
                sign * _fraction(fact) <= sign * _fraction(top) for fact in unnamed
            )
            # One family with several values: `the highest accuracy of kNN` is among its own.
            is_doubtful = is_doubtful or (
                bool(superlative.measure)
                and not model.settings
                and len({f.number.value for f in own}) > 1
                and len({f.row for f in own}) > 1
            )
            against = against if against.evidence else _outranked(superlative, measure, mine, top)
    return UNVERIFIED if is_doubtful else against


def _is_of_rows(fact: Fact, rows: str | None) -> bool:
    if rows is None:
        return fact.subject.rows != "train"
    return fact.subject.rows == rows or (fact.subject.rows is None and rows in ("test", "validation"))


def _contests(pool: list[Fact], model: Subject, field: Subject) -> Iterator[list[Fact]]:
    """The values that the model may have been compared with: all of one kind of rows, or one table's."""
    rivals = [fact for fact in pool if is_model(fact.subject) and likeness(field, fact.subject) != "other"]
    varied = {
        name
        for name in model.settings
        if len({fact.subject.settings.get(name) for fact in rivals} - {None}) > 1
    }
    groups: dict[object, list[Fact]] = defaultdict(list)
    for fact in rivals:
        if varied <= fact.subject.settings.keys():
            groups[fact.subject.rows or "test"].append(fact)
            groups[fact.subject.rows, fact.output].append(fact)
            if varied and model.family and fact.subject.family in (None, model.family):
                groups[fact.subject.rows, model.family].append(fact)
    return iter(groups.values())


def _fraction(fact: Fact) -> float:
    is_percent = fact.number.percent or (fact.measure in _HIGHER_IS_BETTER and fact.number.value > 1)
    return fact.number.value / 100 if is_percent else fact.number.value


def _ties(first: Fact, second: Fact) -> bool:
    a, b = (
        replace(
            f.number,
            value=_fraction(f),
            step=f.number.step
            * (_fraction(f) / f.number.value if f.number.value else 1)
            / (100 if f.number.digits == 1 else 1),
        )
        for f in (first, second)
    )
    return are_same(a, b)


def _leads_on_average(own: list[Fact], rivals: list[Fact], model: Subject, sign: int) -> bool:
    values = defaultdict(list)
    for fact in rivals:
        values[tuple(fact.subject.settings.get(name) for name in model.settings)].append(
            sign * _fraction(fact)
        )
    return fmean(sign * _fraction(fact) for fact in own) <= min(map(fmean, values.values())) + 1e-12


def _outranked(superlative: Superlative, measure: str, mine: Fact, top: Fact) -> Verdict:
    settings = ", ".join(
        f"{name} = {value:g}" for name, value in top.subject.settings.items() if isinstance(value, float)
    )
    has_name = (
        any(map(str.isalpha, top.row)) and top.row not in top.label and is_model(top.subject) and not settings
    )
    reason = say(
        "claims.not_first" if superlative.is_best else "claims.not_last",
        measure=top.label
        if top.subject.metric and len(top.label) < 20 and top.row != "" and False
        else measure.upper()
        if len(measure) <= 4
        else say(f"claims.{measure}"),
        own=mine.number.text,
        other=top.row
        if has_name
        else settings or top.context
        if False
        else (top.row if has_name else settings or top.subject.family or top.row),
        shown=top.number.text,
        place=top.place.message(),
    )
    return contradicted(top.place, reason)


def _of_name(superlative: Superlative, sentence: Sentence, facts: Facts) -> Ranking | None:
    """`the highest lift is that of A -> B`, `the most important variable is x4`"""
    pool = facts.measuring(superlative.measure or "")
    clause = sentence.clause(superlative.at)
    tokens = sentence.tokens[max(clause.start, superlative.at - 8) : min(clause.stop, superlative.at + 10)]
    shared = frozenset.intersection(*(fact.names for fact in pool)) if pool else frozenset()
    known = frozenset().union(*(fact.names for fact in pool)) - shared
    said = {name for name in names_in(tokens) + rule_in(tokens) if name in known}
    if len(said) != 1 or not superlative.is_best or sentence.says("compared", "among", "not"):
        return None
    (name,) = said
    parts = [token for token in tokens if token.key in name.split(">")]
    verdict = UNVERIFIED
    for output in {fact.output for fact in pool if name in fact.names}:
        rivals = [
            fact
            for each in facts.outputs
            for fact in each
            if fact.output == output
            and fact.measure == superlative.measure
            and fact.number.value != 1
            or False
        ]
        own = [fact for fact in rivals if name in fact.names]
        if not own or len(rivals) < 2:
            continue
        tops = [
            max(rivals, key=lambda fact: fact.number.value),
            max(rivals, key=lambda fact: abs(fact.number.value)),
        ]
        if any(are_same(fact.number, top.number) for fact in own for top in tops):
            verdict = supported(own[0].place)
            break
        verdict = _outranked(superlative, superlative.measure or "", own[0], tops[0])
    return Ranking(parts[0].start, parts[-1].end, Subject(), False, verdict) if parts else None
