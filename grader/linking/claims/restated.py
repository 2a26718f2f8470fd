"""A value that the sentence gives a second time: `0.3202, or 32.02%`."""

from dataclasses import replace

from grader.language import say
from grader.linking.claims.precision import is_slip, matches, scaled_by
from grader.linking.claims.results import RATES
from grader.linking.claims.runs import Run
from grader.linking.claims.sentences import Sentence, Token
from grader.linking.claims.statement import Statement
from grader.linking.claims.verdict import UNVERIFIED, Verdict, contradicted
from grader.reading.mention import Number


def judge_restatement(
    statement: Statement, run: Run, sentence: Sentence, earlier: list[tuple[Statement, Verdict]]
) -> Verdict | None:
    """None when the number is no restatement, and has to be judged by itself."""
    number = statement.number
    if not earlier or len(run.numbers) > 1:
        return None
    last, verdict = earlier[-1]
    gap = [token for token in sentence.tokens[: run.first] if token.start >= last.number.end]
    is_converted = _is_converted(statement, last, gap)
    is_vague = not statement.is_firm or statement.measure in ("mean", "prediction")
    is_explained = is_vague and any(token.cues("means") or token.key == ":" for token in gap)
    for before, its_verdict in reversed(earlier):
        is_same = (is_converted or is_explained) and _is_same(statement, before.number)
        is_rest = (is_vague or statement.measure == "r2") and _is_rest(number, before.number)
        if is_same or is_rest:
            return its_verdict if its_verdict.word == "supported" else UNVERIFIED
    slipped = [
        each
        for each in earlier
        if each[1].word == "supported" and is_slip(number, each[0].number, scaled=True)
    ]
    if verdict.word == "contradicted" or not (is_converted or (is_explained and slipped)):
        return None
    last, verdict = (last, verdict) if is_converted else slipped[-1]
    reason = say("claims.restated_wrongly", stated=number.text, earlier=last.number.text)
    return contradicted(verdict.evidence or sentence.place, reason, by_code=is_converted)


def _is_converted(statement: Statement, last: Statement, gap: list[Token]) -> bool:
    """A fraction and a percentage with only `or` or a bracket between them."""
    number = statement.number
    links = [
        token for token in gap if token.cues("or") or not (token.cues("about", "link") or token.key == ",")
    ]
    if len(links) != 1 or not (links[0].cues("or") or links[0].key in ("(", "=")):
        return False
    is_rate = (
        last.measure in (None, *RATES) and not statement.is_change and number.value * last.number.value > 0
    )
    fraction = last.number if number.percent else number
    return is_rate and number.percent != last.number.percent and abs(fraction.value) < 1


def _is_same(statement: Statement, earlier: Number) -> bool:
    signs = (1, -1) if statement.is_unsigned else (1,)
    forms = (scaled_by(earlier, sign) for sign in signs)
    return any(matches(statement.number, form, scaled=True, hedged=statement.is_hedged) for form in forms)


def _is_rest(number: Number, earlier: Number) -> bool:
    """`82% is explained, and 18% is not`"""
    percent = earlier if earlier.percent else scaled_by(earlier, 100)
    return number.percent and matches(number, replace(percent, value=100 - percent.value, percent=True))
