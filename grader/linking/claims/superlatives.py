"""Find where a sentence says `best`, `worst`, `highest` or `lowest`, and of which model."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from grader.linking.claims.fact import RULE_MEASURES
from grader.linking.claims.models import ANY_MODEL, Phrase, is_led_by, likeness
from grader.linking.claims.plain import reach, unread_words
from grader.linking.claims.rows import rows_in_scope, rows_near
from grader.linking.claims.runs import measure_of
from grader.linking.claims.sentences import Sentence, Token
from grader.reading.mention import Subject
from grader.terms import LOSSES

HIGHER_IS_BETTER = ("r2", "accuracy", "auc", "f1", "precision", "recall", "specificity")
RANKS_MODELS = (*LOSSES, *HIGHER_IS_BETTER, "silhouette")
RANKS_NAMES = (*RULE_MEASURES, "importance", "correlation")

_FARTHEST = 14  # tokens between a superlative and its model
_MOST_ASIDES = 3  # unknown words that may be mere flourish


@dataclass(frozen=True)
class Superlative:
    at: int
    is_best: bool
    measure: str | None = None  # by which it ranks, when that is said
    rows: str | None = None
    is_choice: bool = False  # `chosen` gives no reason, so it is wrong only where validation chose


def read_superlatives(sentence: Sentence) -> Iterator[Superlative]:
    for at, token in enumerate(() if sentence.is_heading else sentence.tokens):
        if not token.cues("best", "worst", "chosen", "least", "most", "most_important") or _is_denied(
            sentence, at
        ):
            continue
        if token.cues("most_important"):
            yield Superlative(at, True, "importance")
        elif token.cues("best", "worst", "chosen"):
            by = _criterion(sentence, at)
            rows = (None if by is None else rows_near(sentence, by)) or rows_in_scope(sentence, at)
            measure = None if by is None else measure_of(sentence.at(by))
            yield Superlative(at, not token.cues("worst"), measure, rows, token.cues("chosen"))
        elif not token.cues("cap", "floor") and (extreme := _extreme(sentence, at)):
            yield extreme


def unread_around(at: int, named: Phrase, sentence: Sentence) -> list[int]:
    """The words that may change what the superlative at `at` says of the model."""
    unread = unread_words(sentence, min(at, named.first), max(at, named.last))
    return [index for index in unread if not _is_name(index, named, sentence)]


def may_narrow(unread: list[int], at: int, sentence: Sentence) -> bool:
    """Whether such words stand where a purpose, a reason or a kind of model would."""

    def is_qualifier(index: int) -> bool:
        is_governed = sentence.says(
            "for", "among", "by", "with", "of", "to", "because", start=index - 3, end=index
        )
        return not sentence.at(index).is_unknown or is_governed or abs(index - at) == 1

    return len(unread) > _MOST_ASIDES or any(map(is_qualifier, unread))


def ranks_by_score(
    superlative: Superlative, named: Phrase, sentence: Sentence, phrases: list[Phrase]
) -> bool:
    """Whether the words that were understood say no less than that the model has the best score."""
    at, settings = superlative.at, named.models[0].settings
    first, last = min(at, named.first), max(at, named.last)
    tokens = [sentence.at(index) for index in reach(sentence, first, last)]
    is_validated = any(token.name("rows") == "validation" for token in sentence.tokens)
    is_taste = superlative.is_choice and not superlative.measure
    return not (
        (is_taste and (sentence.says("person") or not is_validated))
        or any(token.name("rows") == "train" != superlative.rows for token in tokens)
        or any(token.cues("kind") and not settings for token in tokens)
        or any(token.cues("group") and "k" not in settings for token in tokens)
        or _is_within(at, named, sentence)
        or _is_paired(superlative, sentence, phrases)
    )


def _is_within(at: int, named: Phrase, sentence: Sentence) -> bool:
    """The name only says where to look: `at 20 trees, the lowest RMSE is`, `the best 30-neuron net has`."""
    stretch = sentence.stretch(named.first)
    if at >= stretch.stop:
        return sentence.says("for", "with", start=stretch.start, end=named.first)
    gap = sentence.tokens[min(at, named.last) + 1 : max(at, named.first)]
    is_equated = any(token.cues("is", "link") or not token.is_word for token in gap)
    if is_equated or named.first < at < named.last or sentence.at(at).cues("predicate", "chosen"):
        return False
    rest = sentence.tokens[max(at, named.last) + 1 : stretch.stop]
    words = takewhile(lambda token: token.is_word and not token.cues("with", "and", "because"), rest)
    return any(token.cues("is", "link") and not token.cues("for") for token in words)


def _is_paired(superlative: Superlative, sentence: Sentence, phrases: list[Phrase]) -> bool:
    """`best and worst`, with no name between the two."""
    clause, names = sentence.clause(superlative.at), [each.first for each in phrases if each.is_named]
    opposite = [each.at for each in read_superlatives(sentence) if each.is_best != superlative.is_best]
    spans = (sorted((superlative.at, at)) for at in opposite if at in clause)
    return any(not any(start < name < stop for name in names) for start, stop in spans)


def _is_name(at: int, named: Phrase, sentence: Sentence) -> bool:
    """Whatever the models are called: `B100`, `the committee of 25 trees`, `of the six designs`."""
    is_short = named.first <= at <= named.last and not sentence.at(at).key.isalpha()
    is_head = (
        at == named.first - 2 and sentence.at(at + 1).cues("of", "with") and bool(named.models[0].settings)
    )
    is_head = is_head and (at == 0 or sentence.at(at - 1).cues("filler", "best", "worst"))
    is_counted = bool(sentence.at(at - 1).name("number"))
    return sentence.at(at).is_unknown and (is_short or is_head or is_counted)


def field_size(sentence: Sentence, at: int) -> int | None:
    """`of the three models`"""
    counts = (sentence.at(index).name("number") for index in reach(sentence, at, at))
    return min(map(int, filter(None, counts)), default=None)


def model_named(
    at: int, sentence: Sentence, phrases: list[Phrase], opposite: list[int]
) -> tuple[Phrase | None, Subject]:
    """The model that the superlative at `at` is said of, and the field that it leads.

    `opposite` holds the superlatives of the other direction, which have models of their own.
    """
    clause = sentence.clause(at)
    start = max([clause.start, *(other for other in opposite if other < at)])
    stop = min([clause.stop, *(other for other in opposite if other > at)])
    field, before, after = ANY_MODEL, None, None
    for phrase in phrases:
        if not phrase.is_named or not start <= phrase.first < stop:
            continue
        is_of = sentence.at(at + 1).cues("of") and at < phrase.first <= at + 3
        if is_of or is_led_by("among", phrase, sentence) or _is_attribute(at, phrase, sentence):
            field = phrase.models[0] if len(phrase.models) == 1 else field
        elif is_led_by("compared", phrase, sentence):
            stop = stop if phrase.first < at else phrase.first
        elif phrase.last < at:
            field = before.models[0] if before and _narrows(phrase, before) else field
            before = phrase
        elif after is None:
            after = phrase
    if after is None:
        return (before if before and at - before.last <= _FARTHEST else None), field
    gap = sentence.tokens[at + 1 : after.first]
    goes_on = any(token.cues("and", "means") and not token.cues("is") for token in gap)
    if before is None:
        is_equated = len(gap) <= 2 or any(token.cues("is", "for") or token.key in (":", "(") for token in gap)
        is_equated = is_equated or (bool(after.models[0].settings) and len(gap) <= 4 and gap[-1].cues("with"))
        return (after if is_equated and len(gap) <= (6 if goes_on else _FARTHEST) else None), field
    if len(before.models) > 1 and not gap:  # `... for rates 0.01 and 0.1, so the best rate is 0.1`
        return after, field
    if _is_apposed(gap) and after.models[0].settings:
        return after, field
    is_aside = bool(before.models[0].settings) and any(
        token.number or token.key in (",", ":") for token in gap
    )
    if _narrows(after, before) and not goes_on and not is_aside:
        return after, before.models[0]
    is_copula = any(token.cues("is") for token in gap) and not any(token.number for token in gap)
    return (after if is_copula and not goes_on else before), field


def _is_apposed(gap: tuple[Token, ...]) -> bool:
    """`the best ensemble, the one with` ..."""
    is_short = 3 <= len(gap) <= 5 and not any(token.number for token in gap)
    return is_short and gap[0].cues("some_model") and gap[1].key == "," and gap[-1].cues("with")


def _narrows(phrase: Phrase, wider: Phrase) -> bool:
    is_one = len(wider.models) == 1 and bool(
        phrase.models[0].settings.keys() - wider.models[0].settings.keys()
    )
    return is_one and likeness(wider.models[0], phrase.models[0]) != "other"


def _is_attribute(at: int, phrase: Phrase, sentence: Sentence) -> bool:
    """`the best network` does not say that networks are best."""
    gap = sentence.tokens[at + 1 : phrase.first]
    follows = phrase.first > at and all(
        t.cues("filler") and not t.cues("is", "for", "with", "and") for t in gap
    )
    is_said_of = sentence.at(at).cues("predicate") or sentence.says("is", start=phrase.first, end=at)
    return not phrase.models[0].settings and (follows or (phrase.last == at - 1 and not is_said_of))


def _is_denied(sentence: Sentence, at: int) -> bool:
    start = max(at - 5, sentence.clause(at).start)
    return sentence.says("not", start=start, end=at) or sentence.at(at + 1).cues("not")


def _is_glue(token: Token) -> bool:
    return "rows" in token.meaning or (
        token.cues("filler", "same") and not token.cues("by", "with", "and", "is")
    )


def _criterion(sentence: Sentence, at: int) -> int | None:
    """The metric in `best by RMSE` or `the best accuracy`."""
    metrics = [index for index, token in enumerate(sentence.tokens) if token.name("metric") in RANKS_MODELS]
    for index in metrics:
        lead = index - 1
        while _is_glue(sentence.at(lead)):
            lead -= 1
        after = sentence.at(index + 1)
        is_listed = (after.cues("and") or after.key == ",") and index + 2 in metrics
        is_before = index < at and all(map(_is_glue, sentence.tokens[index + 1 : at]))
        if not is_listed and (sentence.at(lead).cues("by") or lead == at or is_before):
            return index
    return None


def _extreme(sentence: Sentence, at: int) -> Superlative | None:
    """`lowest test RMSE`, `akurasi uji tertinggi`, `kinerja terendah`"""
    is_most = sentence.tokens[at].cues("most")
    for step in (-1, 1):
        for index in range(at + step, at + 6 * step, step):
            token, measure = sentence.at(index), measure_of(sentence.at(index))
            if measure in (*RANKS_MODELS, *RANKS_NAMES):
                if sentence.says("change", "foreign", start=index - 2, end=index):
                    return None
                rows = rows_near(sentence, index) or rows_in_scope(sentence, at)
                return Superlative(at, is_most != (measure in LOSSES), measure, rows)
            if token.cues("performance", "error"):
                return Superlative(at, is_most != token.cues("error"), None, rows_in_scope(sentence, at))
            is_of_another = step == 1 and token.cues("whose")  # `the smallest whose accuracy is highest`
            if is_of_another or not (_is_glue(token) or (token.is_unknown and index == at - 1)):
                break
    return None
