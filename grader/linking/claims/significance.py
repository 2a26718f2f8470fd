"""Whether a sentence reads a p-value the right way round."""

from collections.abc import Iterator, Sequence

from grader.language import say
from grader.linking.claim import Verdict
from grader.linking.claims.effects import of_named_term
from grader.linking.claims.values import Value
from grader.linking.claims.work import Work
from grader.reading.mention import Number
from grader.reading.prose.sentences import Sentence, Token
from grader.reading.prose.statements import NEAR, Statement

USUAL_LEVEL = 0.05
LEVELS = (0.001, 0.01, 0.05, 0.1)


def judge_significance(
    sentence: Sentence, statements: Sequence[Statement], work: Work
) -> Iterator[tuple[Token, Verdict]]:
    """Each `significant` or `they differ` that a p-value of its own settles: quoted, or else printed."""
    quoted = [each for each in statements if each.is_firm and each.metrics[0] == "p_value"]
    level = _level(sentence, quoted)
    answers = ((at, _says_significant(sentence, at)) for at in range(len(sentence.tokens)))
    said = {at: answer for at, answer in answers if answer is not None} or _findings(sentence, quoted, work)
    settled: list[list[Number]] = []
    for at, says_significant in said.items():
        token = sentence.at(at)
        shown = [] if quoted else _printed_p_values(sentence, at, level, work)
        others = [sentence.stretch(other) for other in said if other not in sentence.stretch(at)]
        free = [each for each in quoted if not any(each.at in stretch for stretch in others)]
        numbers = _quoted_p_values(sentence, at, free) or [value.number for value in shown]
        found = {_as_fraction(number) <= level for number in numbers}
        if len(found) != 1 or numbers in settled or (settled and not _has_its_own(sentence, at, quoted)):
            continue
        settled.append(numbers)
        place = shown[0].place if shown else None
        if says_significant in found:
            yield token, Verdict("supported", place)
        else:
            key = "claims.not_significant" if says_significant else "claims.is_significant"
            yield token, Verdict("contradicted", place, say(key, p=numbers[0].text, level=level))


def _has_its_own(sentence: Sentence, at: int, quoted: Sequence[Statement]) -> bool:
    return any(each.at in sentence.stretch(at) for each in quoted)


def _findings(sentence: Sentence, quoted: Sequence[Statement], work: Work) -> dict[int, bool]:
    """Words such as `differ` and `is normally distributed`, which decide a test beside its quoted p-value.

    Each is given with whether it calls the result significant. Of several, each needs a p-value of its own.
    """
    found = [at for at, token in enumerate(sentence.tokens) if token.cues("finds_effect", "finds_none")]
    if not quoted or sentence.says("null", "alternative", "whether", "source") or _turns_the_null(work):
        return {}
    own = (at for at in found if len(found) == 1 or _has_its_own(sentence, at, quoted))
    return {at: answer for at in own if (answer := _finds_an_effect(sentence, at)) is not None}


def _finds_an_effect(sentence: Sentence, at: int) -> bool | None:
    """None for `groups that differ` and `differ slightly`, and where a far `not` may belong to it or not."""
    start = sentence.stretch(at).start
    near = max(start, at - 2)
    is_hedged = sentence.at(at - 1).cues("whose") or sentence.says("slight", start=near, stop=at + NEAR)
    if is_hedged or sentence.says("not", start=start, stop=near):
        return None
    return sentence.at(at).cues("finds_effect") != sentence.says("not", start=near, stop=at)


def _turns_the_null(work: Work) -> bool:
    """The KPSS test takes for its null what the other tests of stationarity look for."""
    return any("kpss" in block.text.lower() for document in work.documents for block in document.code)


def _as_fraction(number: Number) -> float:
    return number.value / 100 if number.percent else number.value


def _quoted_p_values(sentence: Sentence, at: int, quoted: Sequence[Statement]) -> list[Number]:
    in_clause = [each for each in quoted if each.at in sentence.clause(at)]
    in_stretch = [each for each in in_clause if each.at in sentence.stretch(at)]
    return [each.number for each in in_stretch or in_clause]


def _printed_p_values(sentence: Sentence, at: int, level: float, work: Work) -> list[Value]:
    """Those of the term that the words around `at` name, or else of the tests above."""
    if sentence.says("partly", start=sentence.stretch(at).start, stop=at):
        return []
    if of_term := of_named_term(sentence, at, "p_value", work):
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
        sentence.says("not", start=start, stop=at) or _is_lacking(sentence, at),
        token.cues("reject", "accept") and not is_null and sentence.says("alternative", **near),
    ]
    return sum(turns) % 2 == 0


def _is_lacking(sentence: Sentence, at: int) -> bool:
    """As in `without a significant interaction`, which Indonesian says with the noun first."""
    return sentence.says("without", start=max(at - 3, sentence.stretch(at).start - 1), stop=at)
