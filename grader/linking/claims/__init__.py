"""Checks what a report states against the code and the results of the same work.

A number is tied to a value by its digits first. The words of its own sentence only choose among equal values,
or show that it is another model's. All of it rests on reading, so a contradiction is only a suggestion.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from grader.catalog.metrics import metric_type
from grader.document.code import is_program, looks_like_code
from grader.document.labels import split_number
from grader.document.model import Block, Document, Place
from grader.linking.claim import Claim, Verdict
from grader.linking.claims.correction import judge_unsupported
from grader.linking.claims.printed import printed_values
from grader.linking.claims.question import Question
from grader.linking.claims.sentence import BACKGROUND, SentenceChecker
from grader.linking.claims.steps import with_named_step
from grader.linking.claims.support import supporting_value
from grader.linking.claims.typed import cells_of, printed_sentences
from grader.linking.claims.values import Value
from grader.linking.claims.work import Work
from grader.reading.handout import Handout
from grader.reading.mention import Mention
from grader.reading.numbers import read_numbers
from grader.reading.outline import section_of
from grader.reading.prose.comments import read_comments
from grader.reading.prose.models import read_phrases
from grader.reading.prose.sentences import Sentence, read_sentences
from grader.reading.prose.settings import THRESHOLDS, read_lists
from grader.reading.prose.statements import DESCRIPTIVE, Statement, measure_of

_UNCHECKED = ("bibliography", "contents")
_PASTED = re.compile(r"\[={5}|^\W*(?:Residual standard error|Multiple R-squared|F-statistic): .* \d")
_LONG_SENTENCE = 8  # words. A shorter printed line is a label


def read_claims(report: Document, work: Work, handout: Handout | None = None) -> list[Claim]:
    """The claims of `report`, in order. What the handout gave is nobody's claim."""
    handout, claims = handout or Handout(), []
    given = {text for each in handout.documents for code in each.code for text, _ in read_comments(code)}
    for at, (block, section) in enumerate(zip(report.blocks, section_of(report), strict=True)):
        if section in _UNCHECKED:
            continue
        if block.kind in ("prose", "heading"):
            neighbours = _code_beside(report.blocks, at)
            text = split_number(block.text).title if block.kind == "heading" else block.text
            for sentence in _sentences(text, block.place, work):
                if not handout.gave_text(sentence.text):
                    found = SentenceChecker(sentence, work, section, neighbours).claims()
                    claims += [each for each in found if block.kind == "prose" or _fits_a_heading(each)]
        elif block.kind == "code":
            claims += _printed_claims(report, block, section, work)
            claims += _comment_claims(block, section, work, given)
        elif block.kind == "table" and work.has_typed_tables(report) and section not in BACKGROUND:
            cells = [
                each for each in cells_of(report, at, work.vocabulary) if not handout.gave_text(each.quote)
            ]
            claims += _cell_claims(report, cells, section, work)
    return claims


def check_claim(work: Work, quotation: str, model: str, metric: str, value: str, place: Place) -> Claim:
    """One claim that another reader proposes, with its `model` and `metric` in any words."""
    numbers = read_numbers(value, prose=True)
    said = next(_sentences(f"{model}; {metric}", place, work), Sentence("", (), place))
    phrases = read_phrases(said, read_lists(said))
    metrics = tuple(filter(None, map(measure_of, said.tokens)))
    subject = work.vocabulary.subject(f"{model}; {metric}")
    if len(numbers) != 1 or numbers[0].text not in quotation:
        return Claim(value, "unverified", place, quotation, subject)
    owners = tuple(owner for phrase in phrases for owner in phrase.owners)
    statement = Statement(numbers[0], metrics, owners, bool(metrics), subject.rows, subject.average)
    verdict, text = _judged(statement, place, work), numbers[0].text
    # The proposer may have dropped a sign or a group that the sentence has in words.
    if verdict.word == "contradicted" and (
        not set(metrics).isdisjoint(DESCRIPTIVE) or work.equal_to(numbers[0], [-1])
    ):
        verdict = Verdict()
    stated = (text, verdict.word, place, quotation, subject)
    return Claim(*stated, "number", verdict.evidence, verdict.reason, quotation.index(text))


def _sentences(text: str, place: Place, work: Work) -> Iterator[Sentence]:
    """Without pasted code and output."""
    for sentence in read_sentences(text, place, work.vocabulary, work.learned):
        are_numbers = "".join("n" if token.number else "-" for token in sentence.tokens)
        is_output = "nnn" in are_numbers or _PASTED.search(sentence.text)
        if not is_output and not (looks_like_code(sentence.text) and is_program(sentence.text)):
            yield sentence


def _fits_a_heading(claim: Claim) -> bool:
    """Its other numbers are mostly those of sections."""
    if claim.kind == "winner":
        return claim.evidence is not None
    return claim.kind == "setting" or (claim.kind == "number" and claim.subject.metric is not None)


def _code_beside(blocks: Sequence[Block], at: int) -> list[Place]:
    """The chunk that the paragraph leads to, and the one that it follows unless it ends with a colon."""
    sides = [
        blocks[at + 1 : at + 2],
        [] if blocks[at].text.rstrip().endswith(":") else blocks[max(at - 1, 0) : at],
    ]
    is_heading = blocks[at].kind == "heading"
    return [
        b.place for side in sides[: 2 - is_heading] for b in side if b.kind == "code" and not b.options.inline
    ]


def _comment_claims(block: Block, section: str | None, work: Work, given: Collection[str]) -> Iterator[Claim]:
    """`given` are the handout's comments."""
    for text, place in read_comments(block):
        for sentence in () if text in given else _sentences(text, place, work):
            claims = SentenceChecker(sentence, work, section).claims()
            yield from (each for each in claims if _fits_a_comment(sentence, each))


def _fits_a_comment(sentence: Sentence, claim: Claim) -> bool:
    """A score or a p-value, or the winner of a full sentence. The rest are mostly notes on the code."""
    if claim.kind in ("winner", "ranking"):
        return _is_a_sentence(sentence, claim) and sentence.text.endswith(".")
    metric = claim.subject.metric or ""
    is_a_result = metric == "p_value" or (metric_type(metric).better and metric not in THRESHOLDS)
    return claim.kind == "number" and bool(is_a_result) and len(claim.text) > 1


def _printed_claims(report: Document, block: Block, section: str | None, work: Work) -> list[Claim]:
    """What the code only prints: typed-in scores, winners, and a conclusion's sentences."""
    typed = [
        each for each in work.typed if (each.place.file, each.place.cell) == (report.name, block.place.cell)
    ]
    claims, lines = [], list(printed_sentences(block))
    for sentence in (each for line in lines for each in _sentences(line, block.place, work)):
        is_closing = section == "conclusion" or sentence.says("concludes")
        for claim in SentenceChecker(sentence, work, "conclusion" if is_closing else section).claims():
            is_typed = claim.kind in ("number", "winner") and claim.text in block.text
            is_prose = is_closing or (_is_a_sentence(sentence, claim) and claim.kind == "number")
            claims += [claim] if is_typed or (is_prose and claim.verdict == "supported") else []
    in_tables = [each for each in typed if not any(each.quote in line for line in lines)]
    return claims + _cell_claims(report, in_tables, section, work)


def _is_a_sentence(sentence: Sentence, claim: Claim) -> bool:
    is_label = sentence.text[: claim.start].rstrip().endswith((":", "="))
    return not is_label and sum(token.is_word for token in sentence.tokens) >= _LONG_SENTENCE


def _cell_claims(report: Document, cells: Sequence[Mention], section: str | None, work: Work) -> list[Claim]:
    claims = []
    results = [each for each in cells if not each.is_setting]
    for cell, value in zip(
        results, printed_values(replace(report, blocks=()), results, work.vocabulary), strict=True
    ):
        if statement := _statement_of(cell, value, work):
            verdict = _judged(statement, cell.place, work)
            subject = replace(cell.subject, metric=value.metric)
            stated = (cell.number.text, verdict.word, cell.place, cell.quote, subject)
            start = max(cell.quote.find(cell.number.text), 0)
            claims.append(Claim(*stated, "number", verdict.evidence, verdict.reason, start, section))
    return claims


def _statement_of(cell: Mention, value: Value, work: Work) -> Statement | None:
    """A heading that is in no word list is a metric if the work prints something under it."""
    headings = (
        token
        for text in (cell.label, cell.row)
        for s in _sentences(text, cell.place, work)
        for token in s.tokens
    )
    metric = value.metric or next(filter(None, map(measure_of, headings)), None)
    if not metric or (cell.number.step >= 1 and not (cell.number.percent or metric_type(metric).better)):
        return None
    owners = (with_named_step(value.owner, work.steps),) if value.owner else ()
    is_hedged = bool(re.search(f"[~≈] ?{re.escape(cell.number.text)}", cell.quote))
    return Statement(cell.number, (metric,), owners, True, cell.subject.rows, cell.subject.average, is_hedged)


def _judged(statement: Statement, place: Place, work: Work) -> Verdict:
    question = Question(statement, place, work)
    value = supporting_value(question)
    return Verdict("supported", value.place) if value else judge_unsupported(question, [])
