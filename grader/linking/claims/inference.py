"""Whether a sentence reads a p-value or a coefficient the right way round."""

import math
from collections.abc import Iterator, Sequence

from grader.language import say
from grader.linking.claim import Verdict
from grader.linking.claims.values import Value
from grader.linking.claims.work import Work, nearest_first
from grader.reading.mention import Number
from grader.reading.prose.sentences import Sentence, Token
from grader.reading.prose.statements import NEAR, Statement, measure_of

USUAL_LEVEL = 0.05
LEVELS = (0.001, 0.01, 0.05, 0.1)

_OF_THE_RESPONSE = ("mean", "median", "min", "max", "loss", "gain", "weights")  # `raises the mean length`


def judge_significance(
    sentence: Sentence, statements: Sequence[Statement], work: Work
) -> Iterator[tuple[Token, Verdict]]:
    """The first `significant` or `H0 is rejected` that a p-value settles: one quoted, or else one printed."""
    quoted = [each for each in statements if each.is_firm and each.metrics[0] == "p_value"]
    level = _level(sentence, quoted)
    for at, token in enumerate(sentence.tokens):
        if (says_significant := _says_significant(sentence, at)) is None:
            continue
        shown = [] if quoted else _printed_p_values(sentence, at, level, work)
        numbers = _quoted_p_values(sentence, at, quoted) or [value.number for value in shown]
        found = {_as_fraction(number) <= level for number in numbers}
        if len(found) != 1:
            continue
        place = shown[0].place if shown else None
        if says_significant in found:
            yield token, Verdict("supported", place)
        else:
            key = "claims.not_significant" if says_significant else "claims.is_significant"
            yield token, Verdict("contradicted", place, say(key, p=numbers[0].text, level=level))
        return


def _as_fraction(number: Number) -> float:
    return number.value / 100 if number.percent else number.value


def _quoted_p_values(sentence: Sentence, at: int, quoted: Sequence[Statement]) -> list[Number]:
    in_clause = [each for each in quoted if each.at in sentence.clause(at)]
    in_stretch = [each for each in in_clause if each.at in sentence.stretch(at)]
    return [each.number for each in in_stretch or in_clause]


def _printed_p_values(sentence: Sentence, at: int, level: float, work: Work) -> list[Value]:
    """Those of the term that the words around `at` name, or else of the tests above."""
    if of_term := _of_named_term(sentence, at, "p_value", work):
        return of_term
    above, says_significant = _of_tests_above(sentence, work), _says_significant(sentence, at)
    # Of several tests, the sentence may be about any. A lone `significant` may be meant loosely.
    agreeing = [value for value in above if (value.number.value <= level) == says_significant]
    is_a_rule = sentence.says("bound") or any(each.key in ("<", ">") for each in sentence.tokens)
    is_a_decision = sentence.at(at).cues("reject", "accept") and not is_a_rule
    return agreeing or (above if is_a_decision else [])


def _of_tests_above(sentence: Sentence, work: Work) -> list[Value]:
    """The p-values of the code just above, printed or else only measured. Not those of a model's terms."""
    last = work.value_above(sentence.place)
    terms = (value for value in work.measuring(["coefficient"]) if value.owner.name)
    if last is None or any(value.output == last.output for value in terms):
        return []
    cell = (last.place.file, last.place.cell)
    own = [v for v in work.measuring(["p_value"]) if v.is_theirs and (v.place.file, v.place.cell) == cell]
    return [value for value in own if value.is_seen] or [value for value in own if not value.owner.family]


def _level(sentence: Sentence, quoted: Sequence[Statement]) -> float:
    p_values = {each.number.start for each in quoted}
    numbers = (token.number for token in sentence.tokens if token.number and token.start not in p_values)
    shares = map(_as_fraction, numbers)
    levels = (level for share in shares for level in LEVELS if level in (share, round(1 - share, 3)))
    return next(levels, USUAL_LEVEL)


def _says_significant(sentence: Sentence, at: int) -> bool | None:
    """None if the token says nothing of it. To accept the alternative is to reject the null."""
    token, stretch = sentence.at(at), sentence.stretch(at)
    if not token.cues("significant", "insignificant", "reject", "accept") or sentence.at(at + 1).cues(
        "level"
    ):
        return None
    near = {"start": max(stretch.start, at - NEAR), "stop": min(stretch.stop, at + NEAR)}
    is_null = sentence.says("null", **near)
    if token.cues("accept") and not (is_null or sentence.says("alternative", **near)):
        return None
    start = max([stretch.start, *(n for n in range(at) if sentence.at(n).cues("reject", "accept", "and"))])
    turns = [
        token.cues("insignificant", "accept"),
        sentence.says("not", start=start, stop=at),
        token.cues("reject", "accept") and not is_null and sentence.says("alternative", **near),
    ]
    return sum(turns) % 2 == 0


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
        coefficients = _of_named_term(sentence, at, "coefficient", work) if is_signed or is_paired else []
        signs = {value.number.value > 0 for value in coefficients}
        if len(signs) == 1:
            sign = math.prod(_sign_of(sentence.at(near)) for near in told) if is_paired else _sign_of(token)
            is_right = (sign > 0) in signs
            yield (
                token,
                Verdict("supported", coefficients[0].place) if is_right else _reversed(coefficients[0]),
            )


def _is_a_score(token: Token) -> bool:
    """It names something else than the effect that may be what rises or falls."""
    return measure_of(token) not in (None, "coefficient", *_OF_THE_RESPONSE)


def _of_named_term(sentence: Sentence, at: int, metric: str, work: Work) -> list[Value]:
    """The values of the one term that the words around `at` name."""
    terms = {value.owner.name for value in work.measuring(["coefficient"])} - {""}
    named = {sentence.at(near).name("name") for near in sentence.stretch(at)} & terms
    values = [v for v in work.measuring([metric]) if v.owner.name in named and v.is_theirs]
    seen = [value for value in values if value.is_seen]
    return nearest_first(seen or values, sentence.place) if len(named) == 1 else []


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
