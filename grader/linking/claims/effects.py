"""Whether a sentence gives an effect the direction that its coefficient has."""

import math
import re
from collections.abc import Iterator, Sequence

from grader.facts.lineage.features import response_name
from grader.language import say
from grader.linking.claim import Verdict
from grader.linking.claims.values import Value
from grader.linking.claims.work import Work, nearest_first
from grader.reading.prose.sentences import Sentence, Token
from grader.reading.prose.statements import NEAR, Statement, measure_of

STEM = 4  # letters
_SAYING_NOTHING = ("filler", "because", "significant", "columns", "and", "adverb")
_OF_THE_RESPONSE = ("mean", "median", "min", "max", "loss", "gain", "weights")  # `raises the mean length`


def judge_direction(sentence: Sentence, statement: Statement, coefficient: Value) -> Verdict | None:
    """`lowers len by 9.76`. None if the words give the quoted coefficient no direction."""
    number, stretch = statement.number, sentence.stretch(statement.at)
    term = _term_at(sentence, coefficient)
    told = [at for at in range(stretch.start, statement.at + 3) if _sign_of(sentence.at(at))]
    told = [at for at in told if at < stretch.stop and not _is_of_predictor(sentence, at)]
    if term is None or not told or number.value < 0 or statement.sign == "minus" or not statement.change:
        return None
    turns = [
        _sign_of(sentence.at(at)) for at in range(len(sentence.tokens)) if _is_of_predictor(sentence, at)
    ]
    is_compared = sentence.says("compared", start=max(term - NEAR, 0), stop=term)
    sign = _sign_of(sentence.at(told[-1])) * math.prod(turns[-1:]) * (-1 if is_compared else 1)
    return None if sign * coefficient.number.value > 0 else _reversed(coefficient)


def judge_effect(sentence: Sentence, work: Work) -> Iterator[tuple[Token, Verdict]]:
    """With no number: `wt has a negative effect`, `a higher dose decreases the length`."""
    if any(token.number or token.cues("not", "compared") or _is_a_score(token) for token in sentence.tokens):
        return
    for at, token in enumerate(sentence.tokens):
        stretch = sentence.stretch(at)
        told = [near for near in stretch if _sign_of(sentence.at(near))]
        is_signed = token.cues("positive", "negative") and sentence.says("effect", start=at - 2, stop=at + 3)
        is_paired = len(told) == 2 and at == told[1] and "name" in sentence.at(told[0] + 1).meaning
        coefficients = of_named_term(sentence, at, "coefficient", work) if is_signed or is_paired else []
        sign = math.prod(_sign_of(sentence.at(near)) for near in told) if is_paired else _sign_of(token)
        if verdict := _judge_sign(sign, coefficients):
            yield token, verdict


def _judge_sign(sign: int, coefficients: Sequence[Value]) -> Verdict | None:
    """None unless all the coefficients have one sign."""
    signs = {value.number.value > 0 for value in coefficients}
    if len(signs) != 1:
        return None
    return Verdict("supported", coefficients[0].place) if (sign > 0) in signs else _reversed(coefficients[0])


def judge_cause(
    sentence: Sentence, statements: Sequence[Statement], work: Work
) -> Iterator[tuple[Token, Verdict]]:
    """As in `smoking raises the risk`: a bare term, a verb with a direction, and the response."""
    for at, token in enumerate(sentence.tokens):
        stretch = sentence.stretch(at)
        if not (token.cues("verb") and _names_the_response(sentence.between(at + 1, stretch.stop), work)):
            continue
        subject = [t for t in sentence.between(stretch.start, at) if not t.cues(*_SAYING_NOTHING)]
        states_a_change = any(each.change and each.at in stretch and not each.is_firm for each in statements)
        is_bare = len(subject) == 1 and "name" in subject[0].meaning and not states_a_change
        coefficients = of_named_term(sentence, at, "coefficient", work) if is_bare else []
        if verdict := _judge_sign(_sign_of(token), coefficients):
            yield token, verdict


def judge_ratio(sentence: Sentence, statements: Sequence[Statement]) -> Iterator[tuple[Token, Verdict]]:
    """As in `the odds ratio of smoking is 4, so smokers have lower odds`."""
    ratios = [each for each in statements if each.is_firm and each.metrics[0] == "odds_ratio"]
    if len(ratios) != 1 or ratios[0].number.value == 1 or ratios[0].change:
        return
    ratio, count = ratios[0], len(sentence.tokens)
    start = next((at for at in range(ratio.at, count) if sentence.at(at).cues("because")), count)
    stop = next((at + 1 for at in range(start, count) if sentence.at(at).cues("compared")), count)
    named = [t for t in sentence.between(sentence.stretch(ratio.at).start, ratio.at) if not measure_of(t)]
    reading = sentence.between(start + 1, min(stop, sentence.stretch(start + 1).stop))
    told = [token for token in reading if _sign_of(token)]
    is_plain = len(told) == 1 and not any(token.cues("not", "without") or token.number for token in reading)
    subject = reading[: reading.index(told[0])][:2] if is_plain else []
    if any(_share_a_stem(word, token) for word in subject for token in named):
        is_right = (_sign_of(told[0]) > 0) == (ratio.number.value > 1)
        key = "claims.ratio_above_one" if ratio.number.value > 1 else "claims.ratio_below_one"
        yield (
            told[0],
            Verdict("supported")
            if is_right
            else Verdict("contradicted", None, say(key, ratio=ratio.number.text)),
        )


def judge_trend(
    sentence: Sentence, statements: Sequence[Statement], work: Work
) -> Iterator[tuple[Token, Verdict]]:
    """As in `the higher the dose, the lower the risk`, against a coefficient or a quoted correlation."""
    told = [at for at, token in enumerate(sentence.tokens) if token.cues("ever_more", "ever_less")]
    if len(told) != 2 or sentence.says("not", "without", start=told[0]):
        return
    first, second = map(sentence.at, told)
    effect = sentence.between(told[0] + 2, len(sentence.tokens))
    is_of_the_response = any(_names_the_response(effect[at:], work) for at in range(len(effect)))
    name = sentence.at(told[0] + 1).name("name")
    values = [v for v in work.measuring(["coefficient"]) if name and v.owner.name == name and v.is_theirs]
    sign = 1 if first.cues("ever_more") == second.cues("ever_more") else -1
    quoted = [each for each in statements if each.is_firm and each.metrics[0] == "correlation"]
    if len(quoted) == 1 and quoted[0].sign == "written" and sentence.says("because", start=quoted[0].at):
        why = say("claims.other_trend", shown=quoted[0].number.text)
        is_right = sign * quoted[0].number.value > 0
        yield second, Verdict("supported") if is_right else Verdict("contradicted", None, why)
    elif is_of_the_response and (verdict := _judge_sign(sign, nearest_first(values, sentence.place))):
        yield second, verdict


def _share_a_stem(one: Token, other: Token) -> bool:
    """As `smoking` and `smokers` do, and `merokok` and `perokok`."""
    if one.key == other.key and (one.is_unknown or "name" in one.meaning):
        return True
    return min(len(one.key), len(other.key)) >= STEM and (
        one.key[:STEM] == other.key[:STEM] or one.key[-STEM:] == other.key[-STEM:]
    )


def _names_the_response(tokens: Sequence[Token], work: Work) -> bool:
    """Its risk or its odds will do, unless they are those of not having it."""
    words = {word for model in work.models for word in re.split(r"[\W_]+", response_name(model).lower())}
    is_named = any(token.key in words or token.cues("risk") for token in tokens[:NEAR])
    return is_named and not any(token.cues("not", "without") or _is_a_score(token) for token in tokens[:NEAR])


def _is_a_score(token: Token) -> bool:
    """It names something else than the effect that may be what rises or falls."""
    return measure_of(token) not in (None, "coefficient", *_OF_THE_RESPONSE)


def _term_at(sentence: Sentence, coefficient: Value) -> int | None:
    """A factor's term ends with its level: `amManual`."""
    name = coefficient.owner.name
    for at, token in enumerate(sentence.tokens):
        if (
            name
            and token.is_word
            and (token.key == name or (len(token.key) > 3 and name.endswith(token.key)))
        ):
            return at
    return None


def _sign_of(token: Token) -> int:
    return token.cues("up", "positive") - token.cues("down", "negative")


def _is_of_predictor(sentence: Sentence, at: int) -> bool:
    """The `decrease` of `for each 1000 lb decrease in weight`."""
    cues = [near for near in range(max(at - NEAR, 0), at) if sentence.at(near).cues("each", "unreal")]
    is_first = bool(cues) and not any(map(_sign_of, sentence.between(cues[-1], at)))
    return is_first and bool(_sign_of(sentence.at(at))) and not sentence.at(at).cues("verb")


def _reversed(coefficient: Value) -> Verdict:
    key = "claims.effect_is_positive" if coefficient.number.value > 0 else "claims.effect_is_negative"
    values = {
        "term": coefficient.label,
        "shown": coefficient.number.text,
        "place": coefficient.place.message(),
    }
    return Verdict("contradicted", coefficient.place, say(key, **values))


def of_named_term(sentence: Sentence, at: int, metric: str, work: Work) -> list[Value]:
    """The values of the one term that the words around `at` name."""
    terms = {value.owner.name for value in work.measuring(["coefficient"])} - {""}
    named = {sentence.at(near).name("name") for near in sentence.stretch(at)} & terms
    values = [v for v in work.measuring([metric]) if v.owner.name in named and v.is_theirs]
    seen = [value for value in values if value.is_seen]
    return nearest_first(seen or values, sentence.place) if len(named) == 1 else []
