"""A value that the sentence gives a second time: `0.3202, or 32.02%`."""

from grader.evidence.claims.binding import Statement
from grader.evidence.claims.precision import covers, is_slip, matches
from grader.evidence.claims.runs import Run
from grader.evidence.claims.sentences import Sentence
from grader.evidence.claims.verdict import UNVERIFIED, Verdict, contradicted
from grader.language import say


def judge_restatement(
    statement: Statement, run: Run, sentence: Sentence, earlier: list[tuple[Statement, Verdict]]
) -> Verdict | None:
    """None when the number is no restatement, and has to be judged by itself."""
    number = statement.number
    if not earlier or len(run.numbers) > 1:
        return None
    last, verdict = earlier[-1]
    gap = [token for token in sentence.tokens[: run.first] if token.start >= last.number.end]
    links = [
        token
        for token in gap
        if not (token.cues("about", "link") and not token.cues("or")) and token.key != ","
    ]
    is_converted = (
        len(links) == 1 and (links[0].cues("or") or links[0].key in ("(", "=")) and not statement.is_change
    )
    is_converted = (
        is_converted and number.percent != last.number.percent and number.value * last.number.value > 0
    )
    is_converted = is_converted and abs((last.number if number.percent else number).value) < 1
    is_vague = not statement.is_firm or statement.measure in ("mean", "prediction")
    is_explained = is_vague and any(token.cues("means") or token.key == ":" for token in gap)
    if not (is_converted or is_explained):
        return None
    for before, its_verdict in reversed(earlier):
        is_rest = (
            number.percent and before.number.percent and covers(number, (100 - before.number.value,) * 2)
        )
        if is_rest or matches(number, before.number, scaled=True, hedged=statement.is_hedged):
            return its_verdict if its_verdict.word == "supported" else UNVERIFIED
    slipped = [
        pair
        for pair in earlier
        if pair[1].word == "supported" and is_slip(number, pair[0].number, scaled=True)
    ]
    if verdict.word == "contradicted" or not (is_converted or slipped):
        return None
    last, verdict = (last, verdict) if is_converted else slipped[-1]
    reason = say("claims.restated_wrongly", stated=number.text, earlier=last.number.text)
    return contradicted(verdict.evidence or sentence.place, reason, by_code=is_converted)
