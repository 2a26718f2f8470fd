"""What a sentence names as best, worst, highest or lowest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from grader.reading.prose.models import STEP, Owner, Phrase
from grader.reading.prose.sentences import NOTHING, Sentence, Token, only_one
from grader.reading.prose.statements import DESCRIPTIVE, NEAR, measure_of
from grader.terms import Metric, Rows

Direction = Literal["best", "worst", "most", "least"]

_ENDS = ("best", "worst", "other")  # what stands beyond one of these belongs to it


@dataclass(frozen=True)
class Superlative:
    direction: Direction
    owners: tuple[Owner, ...]  # every fair reading, the likeliest first
    phrase: Phrase  # the words of the first
    metrics: tuple[Metric, ...] = ()
    names_criterion: bool = False  # else `metrics` are only those that it quotes
    rows: Rows | None = None
    average: str | None = None
    among: tuple[Owner, ...] = ()
    is_choice: bool = False  # `we chose`, which may have had other reasons; or one of several named
    is_of_error: bool = False  # `the lowest error`
    is_of_two: bool = False  # `X is better`, which is plain only where the work compares just two


def read_superlatives(sentence: Sentence, phrases: Sequence[Phrase]) -> Iterator[Superlative]:
    for at, token in enumerate(sentence.tokens):
        is_superlative = token.cues("best", "worst", "most", "least", "chosen", "most_important")
        if token.cues("loses"):
            yield from _beaten_by(sentence, phrases, at)
        if not (is_superlative or _beats(sentence, at) or _is_the_better(sentence, at)):
            continue
        stretch = sentence.stretch(at)
        is_denied = sentence.says("not", "runner_up", start=stretch.start, stop=at)
        is_second = sentence.at(at + 1).cues("runner_up", "not") or sentence.at(at + 2).cues("not")
        is_second = is_second or _is_of_another_noun(sentence, at)
        is_limit = token.meaning.keys() & {"quantity", "setting"}  # `maximum depth`
        found = None if is_denied or is_second or is_limit else _superlative(sentence, phrases, at)
        yield from filter(None, [found])


def _beaten_by(sentence: Sentence, phrases: Sequence[Phrase], at: int) -> Iterator[Superlative]:
    """`A loses to B` says that B is the better of the two."""
    stretch = sentence.stretch(at)
    losers = [phrase for phrase in phrases if phrase.first in stretch and phrase.last < at]
    winners = [phrase for phrase in phrases if at < phrase.first <= at + 2]
    if len(phrases) == 2 and not winners and sentence.says("contrast", start=at):  # `A loses, while B ...`
        winners = [phrase for phrase in phrases if phrase.first > at]
    if len(losers) == len(winners) == 1 and not sentence.says("not", start=stretch.start, stop=at):
        quoted = tuple(dict.fromkeys(filter(None, (token.name("metric") for token in sentence.tokens))))
        (winner,), among = winners, (*winners[0].owners, *losers[0].owners)
        yield Superlative("best", winner.owners, winner, quoted, among=among)


def _is_of_another_noun(sentence: Sentence, at: int) -> bool:
    """`SVR seeks the best hyperplane`, unlike `SVR is the best approach`."""
    noun = sentence.at(at - 1 if sentence.at(at).cues("attributive") else at + 1)
    stretch = sentence.stretch(at)
    around = (near for near in range(max(stretch.start, at - NEAR - 1), at + NEAR) if near != at)
    is_linked = at < 2 or any(sentence.at(near).cues("link", "chosen") for near in around)
    return noun.is_unknown and not is_linked and sentence.at(at).cues("best")


def _beats(sentence: Sentence, at: int) -> bool:
    """`is better than`, `outperforms`, `, so it is better`, `has a higher accuracy than`"""
    token = sentence.at(at)
    if not token.cues("comparative") or sentence.at(at + 1).cues("by") or sentence.at(at - 1).number:
        return False
    if sentence.at(at - 1).cues("whose") and _is_the_better(sentence, at) and at + 1 in sentence.stretch(at):
        return False  # `yang lebih baik adalah X`
    if token.cues("better"):
        is_concluded = sentence.at(sentence.stretch(at).start - 1).cues("because")
        return is_concluded or sentence.says("compared", start=at, stop=at + 2)
    measure_at = _measure_beside(sentence, at) if token.cues("up", "down") else None
    is_of_a_score = measure_at is not None and "metric" in sentence.at(measure_at).meaning
    return is_of_a_score and sentence.says("compared", start=at, stop=sentence.stretch(at).stop)


def _is_the_better(sentence: Sentence, at: int) -> bool:
    """`X is the better choice`, with no rival and no `better at ...` to narrow it."""
    token, following = sentence.at(at), sentence.at(at + 1)
    is_whole = at + 1 >= sentence.stretch(at).stop or sentence.says("chosen", start=at - 2, stop=at + 2)
    # `on the test rows, with an AUC of 0.9` narrows nothing.
    rest = sentence.between(at + 1, sentence.stretch(at).stop)
    is_scored = any(each.number for each in rest) and not any(each.is_unknown for each in rest)
    is_whole = (
        is_whole or following.key == "(" or (is_scored and not any(each.cues("compared") for each in rest))
    )
    is_whole = is_whole or following.cues("link", "a_model", "and")  # `the better model is X`
    is_better = token.cues("better") and token.cues("comparative") and not following.number
    return is_better and is_whole and not token.cues("compared")


def _superlative(sentence: Sentence, phrases: Sequence[Phrase], at: int) -> Superlative | None:
    token, measure_at = sentence.at(at), _measure_beside(sentence, at)
    measure = NOTHING if measure_at is None else sentence.at(measure_at)
    by_words = _by_words(sentence, sentence.clause(at))
    criterion = tuple(filter(None, map(measure_of, [measure] if measure_of(measure) else by_words)))
    criterion = ("importance",) if token.cues("most_important") else criterion
    direction = _direction(token, measure)
    named, among = _field(sentence, phrases, at)
    if not direction or not named or any(metric in DESCRIPTIVE for metric in criterion):
        return None
    stretch = (
        sentence.stretch(at) if criterion or measure_at is not None or token.cues("chosen") else range(0)
    )
    words = [*sentence.between(stretch.start, stretch.stop), *by_words]
    rows, quoted = only_one("rows", words), (each.name("metric") for each in sentence.tokens)
    is_validated = rows == "validation" and bool(named[0].owners[0].settings)
    return Superlative(
        direction,
        tuple(owner for phrase in named for owner in phrase.owners),
        named[0],
        metrics=criterion or tuple(dict.fromkeys(filter(None, quoted))),
        names_criterion=bool(criterion),
        rows=cast(Rows | None, rows),
        average=only_one("average", words),
        among=among,
        is_choice=(token.cues("chosen") and not is_validated) or _ends_a_list(sentence, phrases, named[0]),
        is_of_error=measure.cues("error"),
        is_of_two=not among and _is_the_better(sentence, at),
    )


def _ends_a_list(sentence: Sentence, phrases: Sequence[Phrase], phrase: Phrase) -> bool:
    link = sentence.at(phrase.first - 1)
    return link.cues("and") or (link.key == "," and any(each.last == phrase.first - 2 for each in phrases))


def _direction(token: Token, measure: Token) -> Direction | None:
    """`lowest error` and `highest score` say `best`. `highest` with no measure says nothing."""
    if token.cues("most_important"):
        return "most"
    if token.cues("up", "down") and not token.cues("better"):
        return "most" if token.cues("up") else "least"
    if not token.cues("most", "least"):
        return "worst" if token.cues("worst") else "best"
    if measure_of(measure):
        return "most" if token.cues("most") else "least"
    if measure is NOTHING:
        return None
    return "best" if token.cues("least") == measure.cues("error") else "worst"


def _field(sentence: Sentence, phrases: Sequence[Phrase], at: int) -> tuple[list[Phrase], tuple[Owner, ...]]:
    """What is named, and all that compete with it if the sentence lists them: `A is better than B`."""
    named = _named(sentence, phrases, at)
    if not _beats(sentence, at) or sentence.at(at).cues("best"):
        return named, _among(sentence, phrases)
    named = [phrase for phrase in named if phrase.last < at]
    if sentence.says("rest", start=at, stop=at + NEAR + 2):
        return named, ()
    rivals = [phrase for phrase in phrases if at < phrase.first < sentence.stretch(at).stop]
    if not sentence.says("compared", start=at, stop=sentence.stretch(at).stop):  # then of all that it names
        rivals = [phrase for phrase in phrases if named and phrase.owners != named[0].owners]
    if not rivals:
        return named if _is_the_better(sentence, at) else [], ()
    return named, tuple(owner for phrase in (*named, *rivals) for owner in phrase.owners)


def _measure_beside(sentence: Sentence, at: int) -> int | None:
    """`the highest test accuracy`, `RMSE data uji terkecil`"""
    for step in (1, -1):
        for near in range(at + step, at + step * (NEAR + 1), step):
            token = sentence.at(near)
            if measure_of(token) or token.cues("error", "performance"):
                return near
            if step < 0 and token.meaning.keys() & {"family", STEP}:  # `akurasi SVM lebih tinggi`
                continue
            if not (token.meaning.keys() & {"rows", "average"} or token.cues("filler", "link", "whose")):
                break
            if token.cues("and", "with", "by") or token.key.startswith("model"):
                break
    return None


def _by_words(sentence: Sentence, clause: range) -> list[Token]:
    """`judged by test RMSE`, up to the metric."""
    for at in clause:
        if sentence.at(at).cues("according"):
            words = list(sentence.between(at + 1, min(at + NEAR + 2, sentence.stretch(at).stop)))
            ends = [index for index, token in enumerate(words) if measure_of(token)]
            if ends and not sentence.at(at + ends[-1] + 2).number:
                return words[: ends[-1] + 3]
    return []


def _named(sentence: Sentence, phrases: Sequence[Phrase], at: int) -> list[Phrase]:
    """The phrase that the superlative is said of: `X is the best`, `the best is X`."""
    clause = sentence.clause(at)
    free = [p for p in phrases if p.first in clause and not _is_set_aside(sentence, phrases, p, at)]
    before = [phrase for phrase in free if phrase.last < at][-1:]
    after = [phrase for phrase in free if phrase.last > at][:1]
    before = [p for p in before if not sentence.says(*_ENDS, start=p.last + 1, stop=at)]
    after = [p for p in after if not sentence.says(*_ENDS, "compared", start=at + 1, stop=p.first)]
    is_linked = after and sentence.says("link", "for", "with", start=at + 1, stop=after[0].first + 1)
    is_linked = is_linked or (
        after and (after[0].first <= at + 2 or sentence.at(after[0].first - 1).key in ":=(")
    )
    after = after if is_linked else []
    stretch = sentence.stretch(at)
    if before and before[0].first in stretch:
        return [*before, *after]
    is_predicate = sentence.says("link", "chosen", start=stretch.start, stop=at)  # `, so it is the best`
    is_concluded = sentence.at(at).cues("chosen") and sentence.at(stretch.start - 1).cues("because")
    is_predicate = is_predicate or (is_concluded and len(phrases) == 1)  # `, so we chose this model`
    return [*after, *before] if is_predicate else after


def _is_set_aside(sentence: Sentence, phrases: Sequence[Phrase], phrase: Phrase, at: int) -> bool:
    """It is compared with, or one of a list, or only the kind of the winner: `the best tree`."""
    owner, stretch = phrase.owners[0], sentence.stretch(phrase.first)
    start = max([stretch.start, *(p.last for p in phrases if p.last < phrase.first - 2)])
    is_compared = sentence.says("compared", "among", start=start, stop=phrase.first)
    is_beside = phrase.last == at - 1 if sentence.at(at).cues("attributive") else phrase.first == at + 1
    is_kind = (
        (is_beside or _is_narrowed(phrases, phrase))
        and not owner.settings
        and not sentence.at(at).cues("chosen")
    )
    return is_compared or is_kind or len(phrase.owners) > 1


def _is_narrowed(phrases: Sequence[Phrase], phrase: Phrase) -> bool:
    """`the bagging model with the lowest RMSE is bagging with 50 trees`"""
    later = (other.owners for other in phrases if other.first > phrase.last)
    return any(
        len(each) == 1 and each[0].settings and each[0].family == phrase.owners[0].family for each in later
    )


def _among(sentence: Sentence, phrases: Sequence[Phrase]) -> tuple[Owner, ...]:
    """`Between the tree and kNN, ...`"""
    for at, token in enumerate(sentence.tokens):
        named = [phrase for phrase in phrases if at < phrase.first < sentence.stretch(at).stop]
        if token.cues("among") and len(named) > 1:
            return tuple(owner for phrase in named for owner in phrase.owners)
    return ()
